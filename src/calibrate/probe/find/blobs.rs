//! Connected patches of marked pixels.

use crate::vision::Rect;

/// A mark for each pixel of a picture.
pub(super) struct Mask {
    width: usize,
    marks: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Blob {
    pub bounds: Rect,
    pub pixels: usize,
}

impl Blob {
    pub(super) fn centre(&self) -> [f32; 2] {
        let Rect { x, y, w, h } = self.bounds;
        [x as f32 + w as f32 / 2.0, y as f32 + h as f32 / 2.0]
    }
}

impl Mask {
    pub(super) fn new(width: u32, marks: impl Iterator<Item = bool>) -> Self {
        Self { width: width as usize, marks: marks.collect() }
    }

    /// Marks each pixel round which at least `least` are marked, out to `reach` each way.
    pub(super) fn where_dense(&self, reach: usize, least: u32) -> Self {
        let (width, height) = (self.width, self.marks.len() / self.width);
        // The marks above and to the left of each corner.
        let mut sums = vec![0u32; (width + 1) * (height + 1)];
        for (y, line) in self.marks.chunks(width).enumerate() {
            let mut along = 0;
            for (x, &mark) in line.iter().enumerate() {
                along += u32::from(mark);
                sums[(y + 1) * (width + 1) + x + 1] = sums[y * (width + 1) + x + 1] + along;
            }
        }
        let mut marks = Vec::with_capacity(self.marks.len());
        for y in 0..height {
            let [above, below] = [y.saturating_sub(reach), (y + reach + 1).min(height)]
                .map(|y| &sums[y * (width + 1)..]);
            marks.extend((0..width).map(|x| {
                let (left, right) = (x.saturating_sub(reach), (x + reach + 1).min(width));
                below[right] + above[left] - below[left] - above[right] >= least
            }));
        }
        Self { width, marks }
    }

    /// The parts of it that hang together. Only pixels marked in `counted` count toward their sizes.
    pub(super) fn blobs(&self, counted: &Self) -> Vec<Blob> {
        let (width, mut open, mut blobs) = (self.width, self.marks.clone(), Vec::new());
        for start in 0..open.len() {
            if !std::mem::take(&mut open[start]) {
                continue;
            }
            let (mut stack, mut low, mut high, mut pixels) =
                (vec![start], [usize::MAX; 2], [0; 2], 0);
            while let Some(index) = stack.pop() {
                let (x, y) = (index % width, index / width);
                if counted.marks[index] {
                    (low, high) =
                        ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
                    pixels += 1;
                }
                let beside = [(x > 0).then(|| index - 1), (x + 1 < width).then_some(index + 1)];
                let around =
                    beside.into_iter().chain([index.checked_sub(width), Some(index + width)]);
                stack.extend(
                    around
                        .flatten()
                        .filter(|&other| open.get_mut(other).is_some_and(std::mem::take)),
                );
            }
            if pixels > 0 {
                let [x, y, w, h] = [low[0], low[1], high[0] + 1 - low[0], high[1] + 1 - low[1]]
                    .map(|at| at as u32);
                blobs.push(Blob { bounds: Rect::new(x, y, w, h), pixels });
            }
        }
        blobs
    }
}
