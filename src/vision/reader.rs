//! Reads the cells of one frame.
//!
//! The first stage takes five points of a cell, drops an odd one, averages the rest and classes
//! the mean by hue. That settles most pieces. Whatever it doesn't (empty cells, see-through
//! garbage, pieces that an eye or a banner spoils) goes to the second, which counts the whole cell.

use super::colour::{Classifier, Palette, Pixel, Rgb};
use super::patch::{SAMPLES, SIDE, sample};
use super::{Frame, Picture, Reading, Rect};
use crate::puyo::{Cell, Colour, VISIBLE, WIDTH};
use serde::{Deserialize, Serialize};

/// The smallest cell that can be read, in pixels each way.
const SMALLEST_CELL: u32 = 4;
/// Of a cell's samples: this many of one colour make a piece.
const PIECE_SAMPLES: usize = 12;
/// This many that are neither background nor a piece make garbage.
const GARBAGE_SAMPLES: usize = 10;
/// An empty cell has at most this many that are not background.
const STRAY_SAMPLES: usize = 7;

/// Where things are in a game's picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layout {
    /// The width and height of the picture in which the rectangles were measured.
    pub size: [u32; 2],
    /// The 6 by 12 visible cells.
    pub field: Rect,
    /// The NEXT boxes, the coming pair's first.
    #[serde(default)]
    pub next: Vec<Rect>,
    /// Whether a box shows the axis above the child.
    #[serde(default)]
    pub axis_above: bool,
    /// The first stage's points, as column and row of a cell's 8 by 8 samples.
    #[serde(default = "Layout::plain_points")]
    pub points: [[u8; 2]; 5],
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LayoutError {
    #[error("the {what} {rect} reaches outside the picture, which is {}x{}; give a rectangle inside it", size[0], size[1])]
    Outside { what: &'static str, rect: Rect, size: [u32; 2] },
    #[error(
        "the {what} {rect} is too small to read; give x,y,w,h with {SMALLEST_CELL} pixels a cell or more"
    )]
    Tiny { what: &'static str, rect: Rect },
    #[error(
        "the picture is {}x{}, and the profile was made for another shape, {}x{}; restore that size, \
         or run `rensaku setup` for this one", size[0], size[1], made[0], made[1]
    )]
    Shape { size: [u32; 2], made: [u32; 2] },
}

impl Layout {
    pub(crate) fn new(size: [u32; 2], field: Rect, next: Vec<Rect>) -> Self {
        Self { size, field, next, axis_above: false, points: Self::plain_points() }
    }

    fn plain_points() -> [[u8; 2]; 5] {
        [[4, 4], [4, 1], [1, 4], [6, 4], [4, 6]]
    }

    pub(crate) fn check(&self) -> Result<(), LayoutError> {
        let boxes = self.next.iter().map(|&rect| ("NEXT box", rect, [1, 2]));
        for (what, rect, [columns, rows]) in boxes.chain([("field", self.field, [6, 12])]).rev() {
            if !rect.fits(self.size) {
                return Err(LayoutError::Outside { what, rect, size: self.size });
            }
            if rect.w < columns * SMALLEST_CELL || rect.h < rows * SMALLEST_CELL {
                return Err(LayoutError::Tiny { what, rect });
            }
        }
        Ok(())
    }

    /// For a picture of the same shape at another scale.
    pub(crate) fn resized(&self, size: [u32; 2]) -> Result<Self, LayoutError> {
        let ratio = |[width, height]: [u32; 2]| f64::from(width) / f64::from(height);
        if !(0.98..1.02).contains(&(ratio(size) / ratio(self.size))) {
            return Err(LayoutError::Shape { size, made: self.size });
        }
        let scaled = |rect: &Rect| rect.scaled(self.size, size);
        let layout = Self {
            size,
            field: scaled(&self.field),
            next: self.next.iter().map(scaled).collect(),
            ..*self
        };
        layout.check().map(|()| layout)
    }

    /// With another field. If that is the other player's, NEXT is taken from the other side too.
    pub(crate) fn with_field(&self, field: Rect) -> Self {
        let opposite = field.x >= self.field.right() || field.right() <= self.field.x;
        let mirrored = |rect: &Rect| {
            Some(Rect { x: (self.field.x + field.right()).checked_sub(rect.right())?, ..*rect })
        };
        let next =
            self.next.iter().map_while(|rect| if opposite { mirrored(rect) } else { Some(*rect) });
        Self { field, next: next.take_while(|rect| rect.fits(self.size)).collect(), ..*self }
    }

    /// Row 0 is on the floor.
    pub(crate) fn cell(&self, x: usize, y: usize) -> Rect {
        self.field.part([x, VISIBLE - 1 - y], [WIDTH, VISIBLE])
    }

    /// The axis's and the child's half of each NEXT box.
    pub(crate) fn previews(&self) -> impl Iterator<Item = [Rect; 2]> {
        let rows = if self.axis_above { [0, 1] } else { [1, 0] };
        self.next.iter().map(move |rect| rows.map(|row| rect.part([0, row], [1, 2])))
    }
}

pub(crate) struct Reader {
    layout: Layout,
    field: Classifier,
    next: Classifier,
}

/// A cell's samples by what they are taken for.
#[derive(Default)]
struct Census {
    colours: [usize; 5],
    background: usize,
    other: usize,
}

impl Census {
    fn of(frame: &Frame, cell: Rect, classifier: &Classifier) -> Self {
        let mut census = Self::default();
        for place in 0..SAMPLES {
            match classifier.pixel(sample(frame, cell, place)) {
                Pixel::Piece(colour) => census.colours[colour as usize] += 1,
                Pixel::Background => census.background += 1,
                Pixel::Other => census.other += 1,
            }
        }
        census
    }

    /// The commonest colour and its count, if it is common enough for a piece.
    fn piece(&self) -> Option<(Colour, usize)> {
        let counted = Colour::ALL.into_iter().zip(self.colours);
        counted.max_by_key(|&(_, count)| count).filter(|&(_, count)| count >= PIECE_SAMPLES)
    }

    fn in_field(&self) -> Option<Cell> {
        let coloured: usize = self.colours.iter().sum();
        match self.piece() {
            Some((colour, count)) if 5 * count >= 2 * self.other => Some(Cell::Piece(colour)),
            _ if coloured + self.other <= STRAY_SAMPLES => Some(Cell::Empty),
            _ if self.other >= GARBAGE_SAMPLES && self.other > coloured => Some(Cell::Garbage),
            _ => None,
        }
    }

    /// A NEXT box holds no garbage, and may show much of its own frame.
    fn in_next(&self) -> Option<Cell> {
        let empty = (self.background >= SAMPLES - STRAY_SAMPLES).then_some(Cell::Empty);
        self.piece().map(|(colour, _)| Cell::Piece(colour)).or(empty)
    }
}

impl Reader {
    pub(crate) fn new(layout: Layout, palette: &Palette) -> Self {
        let behind_next = if palette.next_background.is_empty() {
            &palette.background
        } else {
            &palette.next_background
        };
        Self {
            layout,
            field: Classifier::new(palette, &palette.background),
            next: Classifier::new(palette, behind_next),
        }
    }

    pub(crate) fn read(&self, frame: &Frame) -> Result<Reading, LayoutError> {
        let layout = self.layout.resized([frame.width(), frame.height()])?;
        let mut fingerprint = 0u64;
        let mut field = Picture::from_fn(|x, y| {
            let cell = layout.cell(x, y);
            let points = layout
                .points
                .map(|[x, y]| sample(frame, cell, usize::from(y) * SIDE + usize::from(x)));
            fingerprint = points[0]
                .0
                .iter()
                .fold(fingerprint, |sum, &c| sum.wrapping_mul(257) ^ u64::from(c));
            let piece = self.by_five_points(points).map(Cell::Piece);
            piece.or_else(|| Census::of(frame, cell, &self.field).in_field())
        });
        super::banner::see_through(&mut field);
        let preview =
            |halves: [Rect; 2]| halves.map(|half| Census::of(frame, half, &self.next).in_next());
        Ok(Reading { field, next: layout.previews().map(preview).collect(), fingerprint })
    }

    fn by_five_points(&self, points: [Rgb; 5]) -> Option<Colour> {
        let on_piece = || {
            points.into_iter().filter(|&point| matches!(self.field.pixel(point), Pixel::Piece(_)))
        };
        if on_piece().count() < 4 {
            return None;
        }
        // The mean of two colours can have a third's hue, so the points must bear it out.
        let colour = self.field.by_hue(Rgb::mean(on_piece()))?;
        (on_piece().filter(|&point| self.field.pixel(point) == Pixel::Piece(colour)).count() >= 3)
            .then_some(colour)
    }
}
