//! Learns what lies behind the field, from a game that was watched while its field was still empty.

use super::CellSamples;
use super::background::{MOST_SHADES, Shades, WIDEST_PATTERN};
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::Picture;
use crate::vision::backdrop::Backdrop;
use crate::vision::patch::{MIDDLE, Patch, SAMPLES, SIDE, distance};

/// The first frames, among which each cell is likely to be seen bare.
const EARLY: usize = 8;
/// More shades than this are a picture.
const PATTERN_SHADES: usize = 11;
/// Two looks at a cell that are nearer than this show the same thing.
const ALIKE: f32 = 16.0;

/// An upper cell is bare most of the time. Failing that, a pair or its ghost that passes adds edges.
fn emptiest_view(frames: &[CellSamples], x: usize, y: usize) -> Option<Patch> {
    let looks = || frames.iter().take(3 * EARLY).map(|samples| &samples.field[x][y]);
    let doubts = |look: &&Patch| {
        let alike = looks().filter(|other| distance(other, look) < ALIKE / 2.0).count();
        let steps_down: f32 = look.iter().zip(&look[SIDE..]).map(|(a, b)| a.distance(*b)).sum();
        let edges = roughness(look) + steps_down / SAMPLES as f32;
        (y < VISIBLE / 2 || 2 * alike <= looks().count(), edges as u32)
    };
    looks().take(EARLY).min_by_key(doubts).copied()
}

/// The shades of the upper rows as they first were, without any cell that a piece makes rough.
pub(super) fn first_shades(frames: &[CellSamples]) -> Shades {
    let cells = (0..WIDTH).flat_map(|x| (VISIBLE - 5..VISIBLE).map(move |y| (x, y)));
    let mut looks: Vec<_> = cells.filter_map(|(x, y)| emptiest_view(frames, x, y)).collect();
    looks.sort_by_key(|look| roughness(look) as u32);
    let usual = looks.get(looks.len() / 3).map_or(0.0, roughness);
    let bare = looks.into_iter().filter(|look| roughness(look) <= 1.5 * usual + 5.0);
    Shades::covering(bare.flatten(), MOST_SHADES)
}

/// `None` if `shades` describe the field well enough, or what lies behind it moves.
pub(super) fn backdrop(frames: &[CellSamples], shades: &Shades) -> Option<Backdrop> {
    let looks: Vec<Patch> =
        Picture::places().map(|(x, y)| emptiest_view(frames, x, y)).collect::<Option<_>>()?;
    let look = |x: usize, y: usize| &looks[x * VISIBLE + y];
    let later = || frames.iter().rev().step_by(frames.len().div_ceil(12));
    let arrived = later().flat_map(|samples| {
        Picture::places().map(move |(x, y)| (&samples.field[x][y], look(x, y)))
    });
    let pieces: Vec<_> =
        arrived.filter(|(now, bare)| middle_distance(now, bare) > 4.0 * ALIKE).collect();
    let is_piece = |look: &Patch| {
        roughness(look) > ALIKE / 2.0
            && pieces.iter().any(|piece| middle_distance(piece.0, look) < ALIKE)
    };
    let tops: [usize; WIDTH] =
        std::array::from_fn(|x| (0..VISIBLE).take_while(|&y| is_piece(look(x, y))).count());

    let strange = Picture::places().filter(|&(x, y)| {
        let bare = y >= VISIBLE / 2 || roughness(look(x, y)) < ALIKE / 2.0;
        y >= tops[x] && bare && shades.share(look(x, y)) < 0.89
    });
    let high = || {
        later().flat_map(|samples| {
            Picture::places().filter(|cell| cell.1 >= VISIBLE / 2).map(move |cell| (samples, cell))
        })
    };
    let still = high()
        .filter(|&(samples, (x, y))| distance(&samples.field[x][y], look(x, y)) < ALIKE / 2.0);
    let needed = strange.count() >= 3
        || shades.spread() > WIDEST_PATTERN
        || shades.shades.len() > PATTERN_SHADES;
    (needed && 2 * still.count() > high().count())
        .then(|| Backdrop::from_fn(|x, y| (y >= tops[x]).then(|| *look(x, y))))
}

/// The mean step between samples that lie side by side.
fn roughness(patch: &Patch) -> f32 {
    let steps =
        patch.chunks(SIDE).flat_map(|row| row.windows(2).map(|two| two[0].distance(two[1])));
    steps.sum::<f32>() / SAMPLES as f32
}

fn middle_distance(a: &Patch, b: &Patch) -> f32 {
    MIDDLE.iter().map(|&place| a[place].distance(b[place])).sum::<f32>() / MIDDLE.len() as f32
}
