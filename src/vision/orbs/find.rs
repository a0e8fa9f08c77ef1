//! Finds the board. At each size of cell in turn, it looks for a patch of the lattice: points that
//! are all of one colour, each among four cells of other colours. [`fit`] grows that into a board.

use super::fit::{self, Lattice};
use super::integral_image::IntegralImage;
use super::{Frame, Grid, Rgb, brightness, distance};

/// Points tried along the side of a cell.
const STEPS: usize = 10;
/// Each size of cell tried is this much of the last.
const SHRINK: f32 = 0.955;
/// The smallest cell: in pixels, and as a share of the picture's long side.
const SMALLEST: (f32, f32) = (12.0, 1.0 / 48.0);
/// The least mean score of a patch's points for it to be worth fitting.
const PROMISING: f32 = 0.2;
/// A fit this sharp is surely of the real board.
const SURE: f32 = 0.5;

/// The board in a screenshot, a window or a crop, if it shows a whole one.
pub(crate) fn find(frame: &Frame) -> Option<Grid> {
    let sums = IntegralImage::new(frame);
    let (width, height) = (sums.width as f32, sums.height as f32);
    let mut smallest = SMALLEST.0.max(width.max(height) * SMALLEST.1);
    let (mut pitch, mut best) = ((width / 5.0).min(height / 4.0), None::<(f32, Grid)>);
    while pitch >= smallest {
        if let Some((quality, grid)) =
            patch(&sums, pitch).and_then(|patch| fit::board(frame, &sums, patch))
            && best.is_none_or(|best| quality > best.0)
        {
            best = Some((quality, grid));
            // Only a closer fit to the same board could do better now.
            smallest = if quality > SURE { smallest.max(0.85 * pitch) } else { smallest };
        }
        pitch *= SHRINK;
    }
    best.map(|best| best.1)
}

/// The five by four cells of this size that look most like part of a board.
fn patch(sums: &IntegralImage, pitch: f32) -> Option<Lattice> {
    let step = pitch / STEPS as f32;
    let [across, down] =
        [sums.width, sums.height].map(|length| (length as f32 / step + 0.5) as usize + 1);
    let sampled = |half: f32| -> Vec<Rgb> {
        let spans = |count, length| {
            (0..count).map(move |n| IntegralImage::span(n as f32 * step, half * pitch, length))
        };
        let columns: Vec<_> = spans(across, sums.width).collect();
        spans(down, sums.height)
            .flat_map(|row| columns.iter().map(move |&x| sums.within(x, row)))
            .collect()
    };
    let (points, middles) = (sampled(0.07), sampled(0.27));
    let (right, below) = (STEPS, STEPS * across);
    let mut scores = vec![0.0; points.len()];
    for y in STEPS..down - STEPS {
        for at in y * across + STEPS..(y + 1) * across - STEPS {
            let (point, first) = (points[at], at - (right + below) / 2);
            let cells =
                [first, first + right, first + below, first + right + below].map(|at| middles[at]);
            let contrast =
                cells.iter().fold(f32::MAX, |least, &cell| least.min(distance(point, cell)));
            let change =
                |by: usize| distance(point, points[at - by]).min(distance(point, points[at + by]));
            let variation = change(right) + change(below);
            if cells.iter().any(|&cell| brightness(cell) > brightness(point)) {
                scores[at] = (contrast - variation) / (contrast + variation + 25.0);
            }
        }
    }
    let corners = (0..down.checked_sub(4 * STEPS)?)
        .flat_map(|y| (0..across.saturating_sub(5 * STEPS)).map(move |x| (x, y)));
    let total = |(x, y): (usize, usize)| {
        let row =
            |n: usize| (1..5).map(|m| scores[y * across + x + n * below + m * right]).sum::<f32>();
        (row(1) + row(2) + row(3), [x as f32 * step, y as f32 * step])
    };
    let (score, origin) = corners.map(total).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 12.0 * PROMISING).then_some(Lattice { origin, pitch: [pitch; 2] })
}
