//! A cell as a small grid of samples, whatever its size on the screen.

use super::colour::Rgb;
use super::{Frame, Rect};

/// Samples along each side of a cell.
pub(crate) const SIDE: usize = 8;
pub(crate) const SAMPLES: usize = SIDE * SIDE;

pub(crate) const CORNERS: [usize; 4] = [0, SIDE - 1, SAMPLES - SIDE, SAMPLES - 1];
/// The middle 4 by 4 samples, which a piece covers whatever lies behind it.
pub(crate) const MIDDLE: [usize; 16] =
    [18, 19, 20, 21, 26, 27, 28, 29, 34, 35, 36, 37, 42, 43, 44, 45];

/// Row by row, from the top left.
pub(crate) type Patch = [Rgb; SAMPLES];

/// Each sample is the mean of 2 by 2 pixels, which evens out scanlines and interlacing. `cell` must
/// lie in the frame and be 2 pixels or more each way.
pub(crate) fn patch(frame: &Frame, cell: Rect) -> Patch {
    // The grid keeps clear of the edges, where neighbours and grid lines lie.
    let offsets = |start: u32, length: u32| -> [usize; SIDE] {
        std::array::from_fn(|index| {
            let centre = length as usize * (index + 1) / (SIDE + 1);
            start as usize + centre.clamp(1, length as usize - 1) - 1
        })
    };
    let (columns, rows) = (offsets(cell.x, cell.w), offsets(cell.y, cell.h));
    let (pixels, width) = (frame.as_raw().as_chunks::<4>().0, frame.width() as usize);
    let mut patch = [Rgb::default(); SAMPLES];
    for (samples, y) in patch.as_chunks_mut::<SIDE>().0.iter_mut().zip(rows) {
        let (upper, lower) = pixels[y * width..][..2 * width].split_at(width);
        for (sample, x) in samples.iter_mut().zip(columns) {
            // Each channel gets 16 bits of one number, so one sum serves all three.
            let spread = |pixel: [u8; 4]| {
                let pixel = u64::from(u32::from_le_bytes(pixel));
                (pixel | pixel << 24) & 0x00FF_00FF_00FF
            };
            let sum =
                spread(upper[x]) + spread(upper[x + 1]) + spread(lower[x]) + spread(lower[x + 1]);
            *sample = Rgb([2, 34, 18].map(|shift| (sum >> shift) as u8));
        }
    }
    patch
}

/// The mean distance between two patches' samples.
pub(crate) fn distance(a: &Patch, b: &Patch) -> f32 {
    a.iter().zip(b).map(|(a, &b)| a.distance(b)).sum::<f32>() / SAMPLES as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_the_mean_of_four_pixels() {
        let frame =
            Frame::from_fn(18, 18, |x, y| [10 * x as u8, 255, 200 * (y % 2) as u8, 255].into());
        let patch = patch(&frame, Rect::new(0, 0, 18, 18));
        assert_eq!((patch[0], patch[SAMPLES - 1]), (Rgb([15, 255, 100]), Rgb([155, 255, 100])));
    }
}
