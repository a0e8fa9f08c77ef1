//! A cell as a small grid of samples, whatever its size on the screen.

use super::colour::Rgb;
use super::{Frame, Rect};

/// Samples along each side of a cell.
pub(crate) const SIDE: usize = 8;
pub(crate) const SAMPLES: usize = SIDE * SIDE;

/// Row by row, from the top left.
pub(crate) type Patch = [Rgb; SAMPLES];

/// The sample at one place of the grid: the mean of 2 by 2 pixels, which evens out scanlines and
/// interlacing. `cell` must lie in the frame and be 2 pixels or more each way.
#[inline]
pub(crate) fn sample(frame: &Frame, cell: Rect, place: usize) -> Rgb {
    // The grid keeps clear of the edges, where neighbours and grid lines lie.
    let offset = |length: u32, index: usize| {
        let centre = length as usize * (2 * index + 2) / (2 * SIDE + 2);
        centre.clamp(1, length as usize - 1) - 1
    };
    let x = cell.x as usize + offset(cell.w, place % SIDE);
    let y = cell.y as usize + offset(cell.h, place / SIDE);
    let two = |y: usize| &frame.as_raw()[(y * frame.width() as usize + x) * 4..][..8];
    let (upper, lower) = (two(y), two(y + 1));
    let sum = |c: usize| {
        [upper[c], upper[c + 4], lower[c], lower[c + 4]].map(u16::from).iter().sum::<u16>()
    };
    Rgb([0, 1, 2].map(|channel| (sum(channel) / 4) as u8))
}

pub(crate) fn patch(frame: &Frame, cell: Rect) -> Patch {
    std::array::from_fn(|place| sample(frame, cell, place))
}
