//! Where a game's cells are, and where they may be once its window has another size.

use super::Rect;
use crate::puyo::{VISIBLE, WIDTH};
use serde::{Deserialize, Serialize};

/// The smallest cell that can be read, in pixels each way.
const SMALLEST_CELL: u32 = 4;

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
    /// Whether a box shows the axis above the child, or to its right.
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
    #[error("the picture is now {}x{}, and its field has not been found again yet", size[0], size[1])]
    Resized { size: [u32; 2] },
}

impl Layout {
    pub(crate) fn new(size: [u32; 2], field: Rect, next: Vec<Rect>) -> Self {
        Self { size, field, next, axis_above: false, points: Self::plain_points() }
    }

    fn plain_points() -> [[u8; 2]; 5] {
        [[4, 4], [4, 1], [1, 4], [6, 4], [4, 6]]
    }

    pub(crate) fn check(&self) -> Result<(), LayoutError> {
        let boxes = self.next.iter().map(|&rect| ("NEXT box", rect, halves(rect)));
        for (what, rect, [columns, rows]) in boxes.chain([("field", self.field, [6, 12])]).rev() {
            if !rect.fits(self.size) {
                return Err(LayoutError::Outside { what, rect, size: self.size });
            }
            if rect.w < columns as u32 * SMALLEST_CELL || rect.h < rows as u32 * SMALLEST_CELL {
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
        let layout = self.drawn(size, Rect::whole(size));
        layout.check().map(|()| layout)
    }

    /// For a picture of `size` in which the game fills `area`.
    fn drawn(&self, size: [u32; 2], area: Rect) -> Self {
        let moved = |rect: &Rect| {
            let rect = rect.scaled(self.size, [area.w, area.h]);
            Rect { x: rect.x + area.x, y: rect.y + area.y, ..rect }
        };
        Self {
            size,
            field: moved(&self.field),
            next: self.next.iter().map(moved).collect(),
            ..*self
        }
    }

    /// As wide as the picture, and resting on its bottom edge. A title bar or a menu keeps its
    /// height at any scale, and may be in this picture, in the profile's, or in both: Windows and
    /// macOS capture a window with its title bar, and X11 without.
    fn under_a_title_bar(&self, size: [u32; 2]) -> Option<Self> {
        let height = u64::from(self.size[1]) * u64::from(size[0]) / u64::from(self.size[0]);
        let height = u32::try_from(height).ok()?;
        let moved = |rect: &Rect| {
            let rect = rect.scaled(self.size, [size[0], height]);
            Some(Rect { y: size[1].checked_sub(height.checked_sub(rect.y)?)?, ..rect })
        };
        let next = self.next.iter().map(moved).collect::<Option<_>>()?;
        Some(Self { size, field: moved(&self.field)?, next, ..*self })
    }

    /// The ways in which games fill a window of another size, the commonest first: stretched,
    /// between bars, under a title bar, by whole multiples, or not at all.
    pub(super) fn candidates(&self, size: [u32; 2]) -> Vec<Self> {
        let [across, down] = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(self.size[axis]));
        let most = across.min(down);
        let centred = |scale: f64| {
            let [w, h] = [0, 1]
                .map(|axis| ((f64::from(self.size[axis]) * scale).round() as u32).min(size[axis]));
            Rect::new((size[0] - w) / 2, (size[1] - h) / 2, w, h)
        };
        // The profile may itself have been made at one to four times the game's own size.
        let multiples = [1.0, 2.0, 3.0, 4.0].map(|made| centred((most * made).floor() / made));
        let unscaled = (most >= 1.0).then(|| centred(1.0));
        let drawn = |area: Rect| self.drawn(size, area);
        let common = [Rect::whole(size), centred(most), Rect { x: 0, y: 0, ..centred(most) }];
        let common = common.map(drawn).into_iter().chain(self.under_a_title_bar(size));
        let rare = multiples.into_iter().chain(unscaled).chain([Rect::whole(self.size)]);
        let mut candidates = Vec::new();
        for layout in common.chain(rare.map(drawn)) {
            if layout.check().is_ok() && !candidates.contains(&layout) {
                candidates.push(layout);
            }
        }
        candidates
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

    /// For a picture of `size`, with any rectangles that the user gave in place of this layout's.
    pub(crate) fn overridden(
        &self,
        size: [u32; 2],
        field: Option<Rect>,
        next: &[Rect],
    ) -> Result<Self, LayoutError> {
        if field.is_none() && next.is_empty() {
            return Ok(self.clone());
        }
        let mut layout = match (self.resized(size), field) {
            (Ok(layout), None) => layout,
            (Ok(layout), Some(field)) => layout.with_field(field),
            // In a cropped picture, only the given rectangles can be found.
            (Err(_), Some(field)) => Self { size, field, next: Vec::new(), ..*self },
            (Err(error), None) => return Err(error),
        };
        if !next.is_empty() {
            layout.next = next.into();
        }
        layout.check().map(|()| layout)
    }

    /// Row 0 is on the floor.
    pub(crate) fn cell(&self, x: usize, y: usize) -> Rect {
        self.field.part([x, VISIBLE - 1 - y], [WIDTH, VISIBLE])
    }

    /// The axis's and the child's half of each NEXT box.
    pub(crate) fn previews(&self) -> impl Iterator<Item = [Rect; 2]> {
        self.next.iter().map(move |&rect| {
            let parts = halves(rect);
            let mut places = if parts == [1, 2] { [[0, 1], [0, 0]] } else { [[0, 0], [1, 0]] };
            places.rotate_left(self.axis_above.into());
            places.map(|place| rect.part(place, parts))
        })
    }
}

/// The columns and rows of a NEXT box. In a wide one the pair lies level.
fn halves(rect: Rect) -> [usize; 2] {
    if 2 * rect.w > 3 * rect.h { [2, 1] } else { [1, 2] }
}
