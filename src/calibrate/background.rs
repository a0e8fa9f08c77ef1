//! Learns what an empty cell looks like, with no labels.
//!
//! Pieces rest on the floor, so empty cells are those that look alike and have only their like
//! above them.

use super::CellSamples;
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::colour::Rgb;
use crate::vision::patch::{Patch, SAMPLES};

pub(super) const MOST_SHADES: usize = 16;
/// Shades further apart than this are more than a pattern, and could hide a piece.
pub(super) const WIDEST_PATTERN: f32 = 130.0;
/// A new shade is wanted while pixels lie further than this from every one.
const CLOSE: f32 = 14.0;
/// The tolerance goes this far beyond the pixels that were seen.
const MARGIN: f32 = 12.0;

/// Shades that cover some pixels, and how far from them those lie.
#[derive(Clone, Debug, Default)]
pub(super) struct Shades {
    pub shades: Vec<Rgb>,
    pub tolerance: f32,
}

impl Shades {
    /// By k-means, adding a shade at a time where the fit is worst. The farthest hundredth of the
    /// pixels is left out as strays.
    pub(super) fn covering(pixels: impl IntoIterator<Item = Rgb>, most: usize) -> Self {
        let all: Vec<Rgb> = pixels.into_iter().collect();
        // An odd step visits every place in a cell.
        let pixels: Vec<_> = all.iter().copied().step_by((all.len() / 4000) | 1).collect();
        let mut shades = vec![Rgb::mean(pixels.iter().copied())];
        loop {
            for _ in 0..4 {
                let mut members = vec![Vec::new(); shades.len()];
                for &pixel in &pixels {
                    let distance = |&index: &usize| pixel.distance(shades[index]) as u32;
                    members[(0..shades.len()).min_by_key(distance).unwrap_or(0)].push(pixel);
                }
                shades = members.into_iter().filter(|m| !m.is_empty()).map(Rgb::mean).collect();
            }
            let mut misses: Vec<_> =
                pixels.iter().map(|&pixel| (pixel.distance_to_any(&shades), pixel)).collect();
            misses.sort_by(|a, b| a.0.total_cmp(&b.0));
            let Some(&(miss, pixel)) = misses.get(misses.len() * 99 / 100) else {
                return Self::default();
            };
            if miss <= CLOSE || shades.len() >= most {
                return Self { shades, tolerance: miss + MARGIN };
            }
            shades.push(pixel);
        }
    }

    pub(super) fn holds(&self, pixel: Rgb) -> bool {
        pixel.distance_to_any(&self.shades) <= self.tolerance
    }

    /// The distance between the two that lie furthest apart.
    pub(super) fn spread(&self) -> f32 {
        self.shades
            .iter()
            .flat_map(|a| self.shades.iter().map(|&b| a.distance(b)))
            .fold(0.0, f32::max)
    }

    /// The share of a patch that is of these shades.
    pub(super) fn share(&self, patch: &Patch) -> f32 {
        patch.iter().filter(|&&pixel| self.holds(pixel)).count() as f32 / SAMPLES as f32
    }
}

/// Shades of some empty cells, in pictures of which nothing else is known.
pub(super) fn guess(frames: &[&CellSamples]) -> Shades {
    let few: Vec<_> = frames.iter().copied().step_by(frames.len().div_ceil(8).max(1)).collect();
    // Cells to try as examples: the top row, which is emptiest, and the fourth, clear of its frame.
    // Two side by side show both colours of a chequered field.
    let places = (0..WIDTH).flat_map(|x| [1, 4].map(|down| (x, VISIBLE - down)));
    let examples = few.iter().flat_map(|samples| {
        places.clone().map(|(x, y)| (&samples.field[x][y], &samples.field[(x + 1) % WIDTH][y]))
    });
    let tried = examples.flat_map(|(cell, beside)| {
        let both = Shades::covering(cell.iter().chain(beside).copied(), 4);
        let plain = both.tolerance <= CLOSE + MARGIN && both.spread() < 90.0;
        [Some(Shades::covering(*cell, 4)), plain.then_some(both)].into_iter().flatten()
    });
    // Shades wide enough to match everything would win wherever the fields are full.
    let is_plain = |shades: &Shades| {
        shades.tolerance <= 2.0 * CLOSE + MARGIN && shades.spread() <= WIDEST_PATTERN
    };
    tried.max_by_key(|shades| (is_plain(shades), plausibility(&few, shades))).unwrap_or_default()
}

/// The shades of all the field's empty cells, from those of some.
pub(super) fn grown(frames: &[&CellSamples], mut best: Shades) -> Shades {
    // Cells that are nearly all of known shades teach a few more, which follows a gradient down.
    for _ in 0..6 {
        let columns = frames.iter().flat_map(|samples| samples.field.iter());
        let empty = columns.flat_map(|column| open_top(column, &best, 0.86));
        // The edge of a banner is far from every known shade, and must not creep in.
        let near = |pixel: &Rgb| pixel.distance_to_any(&best.shades) <= best.tolerance + CLOSE;
        let grown = Shades::covering(empty.flatten().copied().filter(near), MOST_SHADES);
        if !grown.shades.is_empty() {
            best = grown;
        }
    }
    best
}

/// The cells of a column that match, down to the last that has few others above it.
fn open_top<'a>(
    column: &'a [Patch; VISIBLE],
    shades: &Shades,
    share: f32,
) -> impl Iterator<Item = &'a Patch> {
    let mut others = 0;
    let matching: Vec<_> = (column.iter().rev().map(|patch| (patch, shades.share(patch) >= share)))
        // A falling pair or a banner takes up to three rows.
        .take_while(|&(_, matches)| {
            others += usize::from(!matches);
            others <= 3
        })
        .filter_map(|(patch, matches)| matches.then_some(patch))
        .collect();
    matching.into_iter()
}

/// Cells of these shades count for them when they are open to the top, and against them when they
/// lie under other things. An example with wide colours, such as a piece, also matches what lies
/// behind it, so narrow shades are preferred.
fn plausibility(frames: &[&CellSamples], shades: &Shades) -> i64 {
    let column = |column: &[Patch; VISIBLE]| {
        let matching = column.iter().filter(|patch| shades.share(patch) >= 0.9).count() as i64;
        let open = open_top(column, shades, 0.9).count() as i64;
        open - 2 * (matching - open)
    };
    let fit: i64 = frames.iter().flat_map(|samples| samples.field.iter()).map(column).sum();
    (fit as f32 * 1000.0 / (150.0 + shades.spread() + shades.tolerance)) as i64
}
