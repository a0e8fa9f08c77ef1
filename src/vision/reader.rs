//! Reads the cells of one frame by a profile's colours.
//!
//! It takes five points of a cell, drops an odd one, averages the rest and classes the mean by hue.
//! That settles most pieces. In the other cells (empty ones, see-through garbage, pieces that an eye
//! or a banner spoils) it counts all the samples. Last, the game's rules remove ghosts and banners.

use super::colour::{Classifier, Palette, Pixel, Rgb};
use super::patch::{Patch, SAMPLES, SIDE, patch};
use super::sample_counts::SampleCounts;
use super::tone::Tone;
use super::{Frame, Layout, Picture, Reading, Rect, banner};
use crate::puyo::{Cell, Colour, VISIBLE, WIDTH};

/// A ghost shows at most this much of its piece's colour over the background.
const FAINT: f32 = 0.62;
/// Over a whole cell, garbage stands out by more than this share of what any piece's colour does.
const SLIGHT: f32 = 0.3;

pub(crate) struct Reader {
    palette: Palette,
    field: Classifier,
    next: Classifier,
}

impl Reader {
    pub(crate) fn new(palette: &Palette) -> Self {
        let behind_next = if palette.next_background.is_empty() {
            &palette.background
        } else {
            &palette.next_background
        };
        Self {
            palette: palette.clone(),
            field: Classifier::new(palette, &palette.background),
            next: Classifier::new(palette, behind_next),
        }
    }

    /// `layout` is for a frame of this size.
    pub(super) fn read(&self, frame: &Frame, layout: &Layout, tone: Tone) -> Reading {
        let sampled = |rect: Rect| corrected_patch(frame, rect, tone);
        let (field, fingerprint) = self.field(layout.points, |x, y| sampled(layout.cell(x, y)));
        let preview = |halves: [Rect; 2]| {
            halves.map(|half| SampleCounts::of(&sampled(half), &self.next).in_next())
        };
        Reading { field, next: layout.previews().map(preview).collect(), fingerprint }
    }

    /// In the cells that `reading` has pieces in, the share of samples that miss them. It is least
    /// where cells lie squarely on their pieces, which tells a layout from one half a cell out.
    pub(super) fn off_target(
        &self,
        frame: &Frame,
        layout: &Layout,
        tone: Tone,
        reading: &Reading,
    ) -> f32 {
        let field = Picture::places()
            .map(|(x, y)| (layout.cell(x, y), reading.field.get(x, y), &self.field));
        let next = layout.previews().flatten().zip(reading.next.iter().flatten());
        let next = next.map(|(half, &cell)| (half, cell, &self.next));
        let (mut missed, mut taken) = (0, 0);
        for (rect, cell, classifier) in field.chain(next) {
            let Some(colour) = cell.and_then(Cell::colour) else { continue };
            missed += SampleCounts::of(&corrected_patch(frame, rect, tone), classifier)
                .other_than(colour);
            taken += SAMPLES;
        }
        missed as f32 / taken.max(1) as f32
    }

    /// The field from its cells' samples, and its fingerprint.
    pub(crate) fn field(
        &self,
        points: [[u8; 2]; 5],
        sampled: impl Fn(usize, usize) -> Patch,
    ) -> (Picture, u64) {
        let points = points.map(|[x, y]| usize::from(y) * SIDE + usize::from(x));
        let (mut field, mut fingerprint) = (Picture::default(), 0u64);
        let mut ragged = [0u16; WIDTH];
        for (x, ragged) in ragged.iter_mut().enumerate() {
            for y in 0..VISIBLE {
                let mut patch = sampled(x, y);
                let mix = |sum: u64, &channel: &u8| sum.wrapping_mul(257) ^ u64::from(channel);
                fingerprint = patch[points[0]].0.iter().fold(fingerprint, mix);
                let backdrop = self.palette.backdrop.as_ref();
                backdrop
                    .inspect(|behind| behind.erase(x, y, &mut patch, self.palette.background[0]));
                let counts = SampleCounts::of(&patch, &self.field);
                let cell = self.cell(
                    &patch,
                    points,
                    counts,
                    backdrop.and_then(|backdrop| backdrop.cell(x, y)),
                );
                *ragged |= u16::from(cell == Some(Cell::Garbage) && counts.is_ragged()) << y;
                // What lies behind is unknown, and may be taken for anything but a plain piece.
                let unknown = backdrop.is_some_and(|backdrop| backdrop.cell(x, y).is_none());
                field.0[x][y] = cell.filter(|&cell| !unknown || self.is_plainly(cell, &patch));
            }
        }
        banner::erase_text(&mut field, ragged);
        banner::erase_banners(&mut field);
        if self.palette.ghost {
            mark_lone_garbage_unknown(&mut field);
        }
        (field, fingerprint)
    }

    /// `behind` is what each sample would show with no piece there.
    fn cell(
        &self,
        patch: &Patch,
        points: [usize; 5],
        counts: SampleCounts,
        behind: Option<&Patch>,
    ) -> Option<Cell> {
        let piece = self.by_five_points(points.map(|place| patch[place]));
        let cell = piece.map(Cell::Piece).or_else(|| counts.in_field());
        if cell != Some(Cell::Empty) && self.is_ghost(patch, counts, behind) {
            Some(Cell::Empty)
        } else {
            cell
        }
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

    /// Whether the cell only marks where the pair will land: by a dot or a ring in a piece's colour,
    /// or by a see-through copy of the piece.
    fn is_ghost(&self, patch: &Patch, counts: SampleCounts, behind: Option<&Patch>) -> bool {
        let (figure, marker) = (counts.figure(), counts.is_dot_or_ring());
        if (marker && counts.is_coloured()) || !(marker || self.palette.ghost) {
            return marker;
        }
        let places =
            |inside: bool| (0..SAMPLES).filter(move |place| (figure >> place & 1 == 1) == inside);
        let around = match figure {
            u64::MAX => self.palette.background[0],
            _ => Rgb::mean(places(false).map(|place| patch[place])),
        };
        let behind = |place: usize| behind.map_or(around, |behind| behind[place]);
        let most = if marker { 1.4 } else { FAINT };
        let blends = |(_, shade): (Colour, Rgb)| {
            let on_the_way = |&place: &usize| {
                patch[place].blend(behind(place), shade).is_some_and(|share| share < most)
            };
            2 * places(true).filter(on_the_way).count() > figure.count_ones() as usize
        };
        let solid = |&place: &usize| {
            let near = |shade: Rgb| {
                patch[place].distance(shade) < (1.0 - FAINT) * shade.distance(behind(place))
            };
            self.palette.pieces().any(|piece| near(piece.1))
        };
        // Of a ghost in nearly the background's colour, only the eyes and the outline show.
        let slight = || {
            let shown: f32 = places(true).map(|place| patch[place].distance(behind(place))).sum();
            let usual = Rgb::mean((0..SAMPLES).map(behind));
            let least = |(_, shade): (Colour, Rgb)| SLIGHT * shade.distance(usual);
            self.palette.pieces().all(|piece| shown < SAMPLES as f32 * least(piece))
        };
        let faint = !marker && places(true).filter(solid).count() < 4;
        ((marker || faint) && self.palette.pieces().any(blends)) || (faint && slight())
    }

    fn is_plainly(&self, cell: Cell, patch: &Patch) -> bool {
        let shade = self.palette.pieces().find(|piece| cell == Cell::Piece(piece.0));
        shade.is_some_and(|(_, shade)| {
            patch.iter().filter(|sample| sample.distance(shade) < 40.0).count() >= 20
        })
    }
}

/// A cell's samples, as they would be under the plain tone.
fn corrected_patch(frame: &Frame, cell: Rect, tone: Tone) -> Patch {
    let patch = patch(frame, cell);
    if tone == Tone::PLAIN { patch } else { patch.map(|sample| tone.undo(sample)) }
}

/// Where the only garbage is a cell or two under a falling pair, that may be its ghost.
fn mark_lone_garbage_unknown(field: &mut Picture) {
    let garbage: Vec<_> =
        Picture::places().filter(|&(x, y)| field.get(x, y) == Some(Cell::Garbage)).collect();
    let is_under_a_pair = |&(x, y): &(usize, usize)| {
        let above = |y: usize| field.get(x, y).and_then(Cell::colour).is_some();
        !above(y + 1) && (y + 2..VISIBLE).any(above)
    };
    if garbage.len() <= 2 && garbage.iter().all(is_under_a_pair) {
        garbage.into_iter().for_each(|(x, y)| field.0[x][y] = None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_garbage_that_could_be_the_ghost_is_doubted() {
        let unknown = |rows: &str| {
            let mut field = Picture::from(rows);
            mark_lone_garbage_unknown(&mut field);
            field.unknown()
        };
        assert_eq!(unknown("..R.../....../..#.../..G..."), 1);
        assert_eq!(unknown("..R.../....../..#.../#.G..."), 0);
        assert_eq!(unknown("..R.../....../..G.../..#..."), 0);
    }
}
