//! Learns a picture behind the field, from a game that was watched while its field was still empty.

use super::Shot;
use super::background::Shades;
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::backdrop::Backdrop;
use crate::vision::colour::Rgb;
use crate::vision::patch::{Patch, SAMPLES, SIDE, distance};

/// The first shots, among which each cell is likely to be seen bare.
const EARLY: usize = 8;
/// Shades further apart than this are more than a pattern, and could hide a piece.
const WIDEST_PATTERN: f32 = 130.0;
/// Two looks at a cell that are nearer than this show the same thing.
const ALIKE: f32 = 16.0;

/// `None` if `shades` describe the field well enough, or what lies behind it moves.
pub(super) fn backdrop(shots: &[Shot], shades: &Shades) -> Option<Backdrop> {
    let cells = || (0..WIDTH).flat_map(|x| (0..VISIBLE).map(move |y| (x, y)));
    // A pair or its ghost that passes adds edges.
    let barest = |(x, y): (usize, usize)| {
        let looks = shots.iter().take(EARLY).map(|shot| shot.field[x][y]);
        looks.min_by_key(|look| roughness(look) as u32)
    };
    let looks: Vec<Patch> = cells().map(barest).collect::<Option<_>>()?;
    let look = |x: usize, y: usize| &looks[x * VISIBLE + y];
    let later = || shots.iter().rev().step_by(shots.len().div_ceil(12));
    let arrived =
        later().flat_map(|shot| cells().map(move |(x, y)| (&shot.field[x][y], look(x, y))));
    let pieces: Vec<_> =
        arrived.filter(|(now, bare)| middle_distance(now, bare) > 4.0 * ALIKE).collect();
    let is_piece = |look: &Patch| {
        roughness(look) > ALIKE / 2.0
            && pieces.iter().any(|piece| middle_distance(piece.0, look) < ALIKE)
    };
    let tops: [usize; WIDTH] =
        std::array::from_fn(|x| (0..VISIBLE).take_while(|&y| is_piece(look(x, y))).count());

    let strange = cells().filter(|&(x, y)| {
        let bare = y >= VISIBLE / 2 || roughness(look(x, y)) < ALIKE / 2.0;
        y >= tops[x] && bare && shades.share(look(x, y)) < 0.89
    });
    let high = || {
        later().flat_map(|shot| {
            cells().filter(|cell| cell.1 >= VISIBLE / 2).map(move |cell| (shot, cell))
        })
    };
    let still =
        high().filter(|&(shot, (x, y))| distance(&shot.field[x][y], look(x, y)) < ALIKE / 2.0);
    let needed = strange.count() >= 3 || shades.spread() > WIDEST_PATTERN;
    (needed && 2 * still.count() > high().count())
        .then(|| Backdrop::from_fn(|x, y| (y >= tops[x]).then(|| *look(x, y))))
}

/// The mean step between samples that lie side by side.
fn roughness(patch: &Patch) -> f32 {
    let steps =
        patch.chunks(SIDE).flat_map(|row| row.windows(2).map(|two| two[0].distance(two[1])));
    steps.sum::<f32>() / SAMPLES as f32
}

/// Over the middle 4 by 4 samples, which a piece covers whatever lies behind it.
fn middle_distance(a: &Patch, b: &Patch) -> f32 {
    let places = (2..6).flat_map(|row| (2..6).map(move |column| row * SIDE + column));
    places.map(|place| Rgb::distance(a[place], b[place])).sum::<f32>() / 16.0
}
