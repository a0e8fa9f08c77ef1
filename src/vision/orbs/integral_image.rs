//! Running sums over a picture, from which the mean colour of any box comes at once.

use super::{Frame, Rgb};

/// Larger pictures are shrunk to this many pixels on their long side.
const LONGEST: u32 = 1400;

pub(super) struct IntegralImage {
    /// The picture's pixels to one of these, along each side.
    pub shrink: usize,
    pub width: usize,
    pub height: usize,
    /// For each corner between pixels, the sum of all above and to the left of it.
    sums: Vec<[u32; 3]>,
}

impl IntegralImage {
    pub(super) fn new(frame: &Frame) -> Self {
        let shrink = frame.width().max(frame.height()).div_ceil(LONGEST).max(1) as usize;
        let (width, height) = (frame.width() as usize / shrink, frame.height() as usize / shrink);
        let mut sums = vec![[0; 3]; (width + 1) * (height + 1)];
        let pixels = frame.as_raw().as_chunks::<4>().0;
        for y in 0..height {
            let mut along = [0; 3];
            for x in 0..width {
                for line in y * shrink..(y + 1) * shrink {
                    for pixel in &pixels[line * frame.width() as usize + x * shrink..][..shrink] {
                        along = [0, 1, 2].map(|c| along[c] + u32::from(pixel[c]));
                    }
                }
                let above: [u32; 3] = sums[y * (width + 1) + x + 1];
                sums[(y + 1) * (width + 1) + x + 1] =
                    [0, 1, 2].map(|c| above[c].wrapping_add(along[c]));
            }
        }
        Self { shrink, width, height, sums }
    }

    /// The pixels along one axis within `half` of `at`: at least one, and all in the picture.
    pub(super) fn span(at: f32, half: f32, length: usize) -> [usize; 2] {
        let start = ((at - half.max(0.5) + 0.5) as usize).min(length - 1);
        [start, ((at + half.max(0.5) + 0.5) as usize).clamp(start + 1, length)]
    }

    pub(super) fn within(&self, [left, right]: [usize; 2], [top, bottom]: [usize; 2]) -> Rgb {
        let at = |x: usize, y: usize| self.sums[y * (self.width + 1) + x];
        let (a, b, c, d) = (at(left, top), at(right, top), at(left, bottom), at(right, bottom));
        let share = 1.0 / ((right - left) * (bottom - top) * self.shrink * self.shrink) as f32;
        let sum =
            |k: usize| d[k].wrapping_add(a[k]).wrapping_sub(b[k]).wrapping_sub(c[k]) as f32 * share;
        [sum(0), sum(1), sum(2)]
    }

    /// The mean colour within `half` of a point.
    pub(super) fn around(&self, [x, y]: [f32; 2], half: f32) -> Rgb {
        self.within(Self::span(x, half, self.width), Self::span(y, half, self.height))
    }
}
