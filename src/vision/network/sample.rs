//! Resizes a part of a frame to what a network takes.

use super::Map;
use crate::base::simd;
use crate::vision::{Frame, Rect};
use fearless_simd::{Simd, dispatch, f32x4, prelude::*};

/// A rectangle in fractions of a pixel, which may reach beyond the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::vision) struct Area {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl From<Rect> for Area {
    fn from(Rect { x, y, w, h }: Rect) -> Self {
        Self { x: x as f32, y: y as f32, w: w as f32, h: h as f32 }
    }
}

impl Area {
    pub(in crate::vision) fn around([x, y]: [f32; 2], [w, h]: [f32; 2]) -> Self {
        Self { x: x - w / 2.0, y: y - h / 2.0, w, h }
    }

    pub(in crate::vision) fn middle(self) -> [f32; 2] {
        [self.x + self.w / 2.0, self.y + self.h / 2.0]
    }

    /// With these shares of its width and height added on every side.
    pub(in crate::vision) fn grown(self, [across, down]: [f32; 2]) -> Self {
        Self::around(self.middle(), [self.w * (1.0 + 2.0 * across), self.h * (1.0 + 2.0 * down)])
    }

    /// The share of the smaller of the two that both cover.
    pub(in crate::vision) fn overlap(self, other: Self) -> f32 {
        let across = (self.x + self.w).min(other.x + other.w) - self.x.max(other.x);
        let down = (self.y + self.h).min(other.y + other.h) - self.y.max(other.y);
        across.max(0.0) * down.max(0.0) / (self.w * self.h).min(other.w * other.h)
    }

    pub(in crate::vision) fn is_mostly_in(self, frame: &Frame) -> bool {
        let Rect { w, h, .. } = self.rect(frame.dimensions().into());
        w as f32 * h as f32 > 0.8 * self.w * self.h
    }

    /// The nearest whole pixels that lie in a frame of this size.
    pub(in crate::vision) fn rect(self, [width, height]: [u32; 2]) -> Rect {
        let [left, right] = [self.x, self.x + self.w].map(|x| (x.round() as u32).min(width));
        let [top, bottom] = [self.y, self.y + self.h].map(|y| (y.round() as u32).min(height));
        Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
    }

    /// Each point is the mean of the pixels that it covers, and so a blend of its neighbours if it is
    /// smaller than one. Its fourth channel is 255, and beyond the frame all four are 0.
    pub(in crate::vision) fn sample(self, frame: &Frame, size: [usize; 2]) -> Map {
        let columns = spans(self.x, self.w, size[0], frame.width());
        let rows = spans(self.y, self.h, size[1], frame.height());
        let mut map = Map::zeros(size, 4);
        dispatch!(simd::level(), simd => blend(simd, frame, &columns, &rows, &mut map));
        map
    }
}

/// A point's first pixel along one side, and the share of that pixel and of each next one.
type Span = (usize, Vec<f32>);

/// Blends the rows under each row of points into one line, and then that line's pixels.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
fn blend<S: Simd>(simd: S, frame: &Frame, columns: &[Span], rows: &[Span], map: &mut Map) {
    let left = columns[0].0;
    let right = columns.iter().map(|(first, shares)| first + shares.len()).max().unwrap_or(0);
    let inside = |(_, shares): &Span| shares.iter().sum::<f32>();
    let columns_inside: Vec<f32> = columns.iter().map(inside).collect();
    let mut line = vec![0.0f32; 4 * (right - left)];
    for (row, span @ (top, shares)) in rows.iter().enumerate() {
        line.fill(0.0);
        for (y, share) in shares.iter().enumerate() {
            let start = 4 * ((top + y) * frame.width() as usize + left);
            let levels = &frame.as_raw()[start..][..line.len()];
            for index in 0..line.len() {
                line[index] += share * f32::from(levels[index]);
            }
        }
        let (pixels, row_inside) = (line.as_chunks::<4>().0, 255.0 * inside(span));
        let points = map.run_mut([0, row], columns.len()).as_chunks_mut::<4>().0;
        for (column, (first, shares)) in columns.iter().enumerate() {
            let mut sum = f32x4::splat(simd, 0.0);
            for index in 0..shares.len() {
                sum += f32x4::from_slice(simd, &pixels[first - left + index]) * shares[index];
            }
            sum.round_ties_even().store_slice(&mut points[column]);
            // A screen's own fourth channel may hold anything.
            points[column][3] = (row_inside * columns_inside[column]).round_ties_even();
        }
    }
}

/// The spans of `count` points along a side.
fn spans(start: f32, length: f32, count: usize, pixels: u32) -> Vec<Span> {
    let step = length / count as f32;
    let reach = step.max(1.0);
    let span = |index: usize| {
        let from = start + (index as f32 + 0.5) * step - reach / 2.0;
        let [first, end] =
            [from, (from + reach).ceil()].map(|at| (at as usize).min(pixels as usize));
        let share = |pixel: usize| {
            ((pixel as f32 + 1.0).min(from + reach) - (pixel as f32).max(from)) / reach
        };
        (first, (first..end).map(share).collect())
    };
    (0..count).map(span).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_means_of_pixels_and_zero_beyond_the_frame() {
        let frame = Frame::from_fn(4, 2, |x, y| [20 * x as u8, 100 * y as u8, 7, 0].into());
        let map = Area { x: -2.0, y: 0.0, w: 10.0, h: 2.0 }.sample(&frame, [5, 1]);
        let inside = [[10.0, 50.0, 7.0, 255.0], [50.0, 50.0, 7.0, 255.0]];
        assert_eq!(map.values, [[0.0; 4], inside[0], inside[1], [0.0; 4], [0.0; 4]].concat());
        let enlarged = Area { x: 1.0, y: 0.0, w: 1.0, h: 1.0 }.sample(&frame, [2, 1]);
        assert_eq!([enlarged.at(0, 0)[0], enlarged.at(1, 0)[0]], [15.0, 25.0]);
    }
}
