//! Finds the NEXT boxes: the pixels whose colours predicted the pairs, one turn ahead or two.

use super::blobs::{Blob, Mask};
use super::drops::Fall;
use crate::puyo::WIDTH;
use crate::vision::Rect;
use crate::vision::colour::{Rgb, hue_gap};

/// A pixel's miss in one turn counts as no more than this many degrees of hue.
const WORST: f32 = 70.0;
/// A pixel foretells a piece if its mean miss is below this, and by `CLEARLY` the least of any
/// piece's.
const CLOSE: f32 = 16.0;
const CLEARLY: f32 = 3.0;
/// Turns that must have been predicted.
const FEWEST: usize = 3;

/// What a pixel may show.
#[derive(Clone, Copy, Default)]
struct Label {
    /// A bit for each piece that the pixel predicted about as well as any: the coming pair's lower and
    /// upper, then the next pair's.
    pieces: u8,
    /// The pixel changed, and predicted only one piece.
    sure: bool,
}

/// The coming pair's box, then the next one's if there is one. A half that was dealt one colour all
/// along proves nothing, and counts only if `lenient`, beside a half that is sure.
pub(super) fn find(falls: &[Option<Fall>], field: Rect, lenient: bool) -> Vec<Rect> {
    let Some(first) = falls.iter().flatten().next() else { return Vec::new() };
    // For one and two turns ahead, and each half: a turn, and the hue that it should have shown.
    let guesses = [(1, 0), (1, 1), (2, 0), (2, 1)].map(|(ahead, half)| {
        let unbroken =
            falls.windows(ahead + 1).enumerate().filter(|(_, run)| run.iter().all(Option::is_some));
        unbroken
            .filter_map(|(turn, run)| Some((turn, run[ahead].as_ref()?.shades[half].hue())))
            .collect::<Vec<_>>()
    });
    let predicted = |x: u32, y: u32| {
        let shown = || falls.iter().map(|fall| fall.as_ref().map(|fall| fall.still.at(x, y)));
        let inside =
            (field.x..field.right()).contains(&x) && (field.y..field.bottom()).contains(&y);
        let changed = shown().flatten().any(|shade| shade.distance(first.still.at(x, y)) >= 45.0);
        if inside || !(changed || (lenient && is_vivid(&first.still.at(x, y)))) {
            return Label::default();
        }
        let hues: Vec<_> = shown().map(|shade| shade.filter(is_vivid).map(Rgb::hue)).collect();
        let misses = guesses.each_ref().map(|guess| miss(&hues, guess));
        let least = misses.into_iter().fold(WORST, f32::min);
        let near = (0..4).filter(|&piece| least < CLOSE && misses[piece] <= least + CLEARLY);
        let pieces = near.fold(0u8, |pieces, piece| pieces | 1 << piece);
        Label { pieces, sure: changed && pieces.is_power_of_two() }
    };
    let labels: Vec<_> =
        first.still.0.enumerate_pixels().map(|(x, y, _)| predicted(x, y)).collect();
    let (size, cell) = (first.still.0.dimensions().into(), field.w as f32 / WIDTH as f32);
    let pieces = |piece: u8, sure: bool| {
        let marks = labels.iter().map(|label| label.pieces >> piece & 1 == 1 && label.sure >= sure);
        let mask = Mask::new(first.still.0.width(), marks).where_dense(1, 4);
        // Eyes and outlines cut a piece into parts.
        let mut blobs = mask.where_dense((0.1 * cell) as usize + 1, 1).blobs(&mask);
        blobs.retain(|blob| {
            blob.pixels as f32 > 0.03 * cell * cell && (blob.bounds.w as f32) < 2.0 * cell
        });
        blobs
    };
    // A rival is dealt the same pairs, so the nearest box is ours.
    let nearest = |piece: u8| {
        let tries = [[true, true], [true, false], [false, true]];
        tries[..if lenient { 3 } else { 1 }].iter().find_map(|sure| {
            let (lower, upper) = (pieces(piece, sure[0]), pieces(piece + 1, sure[1]));
            let boxes = lower.iter().flat_map(|a| upper.iter().filter_map(|b| around(a, b, size)));
            boxes.min_by_key(|rect| {
                (2 * rect.x + rect.w).abs_diff(2 * field.x + field.w) + 2 * (rect.w + rect.h)
            })
        })
    };
    let coming = nearest(0);
    let near =
        |rect: &Rect| coming.is_some_and(|coming| (rect.x.abs_diff(coming.x) as f32) < 3.0 * cell);
    coming.into_iter().chain(nearest(2).filter(near)).collect()
}

fn is_vivid(shade: &Rgb) -> bool {
    let hsv = shade.hsv();
    hsv.saturation >= 0.25 && hsv.value >= 0.15
}

/// The mean miss over the turns. If there are many, the worst is left out: something may have covered the box.
fn miss(hues: &[Option<f32>], guess: &[(usize, f32)]) -> f32 {
    let misses = guess
        .iter()
        .map(|&(turn, hue)| hues[turn].map_or(WORST, |shown| hue_gap(shown, hue).min(WORST)));
    let (sum, worst) =
        misses.fold((0.0, 0.0f32), |(sum, worst), miss| (sum + miss, worst.max(miss)));
    match guess.len() {
        ..FEWEST => WORST,
        turns @ FEWEST..7 => sum / turns as f32,
        turns => (sum - worst) / (turns - 1) as f32,
    }
}

/// The box round two pieces, if they make a pair.
fn around(a: &Blob, b: &Blob, size: [u32; 2]) -> Option<Rect> {
    let (centres, sizes) =
        ([a.centre(), b.centre()], [a, b].map(|blob| [blob.bounds.w as f32, blob.bounds.h as f32]));
    let apart = [0, 1].map(|axis| (centres[0][axis] - centres[1][axis]).abs());
    let extent = [0, 1].map(|axis| sizes[0][axis].max(sizes[1][axis]));
    let along = usize::from(apart[1] > apart[0]);
    let mut lengths = extent.map(|side| 1.15 * side);
    lengths[along] = 2.0 * apart[along];
    let [x, y] = [0, 1].map(|axis| {
        let middle = (centres[0][axis] + centres[1][axis]) / 2.0;
        [-0.5, 0.5].map(|side| ((middle + side * lengths[axis]).round() as u32).min(size[axis]))
    });
    let paired = apart[1 - along] < 0.45 * extent[1 - along]
        && (0.8..2.4).contains(&(apart[along] / extent[along]));
    paired
        .then(|| Rect::new(x[0], y[0], x[1] - x[0], y[1] - y[0]))
        .filter(|rect| rect.w >= 4 && rect.h >= 8)
}
