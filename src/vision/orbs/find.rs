//! Finds the board. At each size of cell in turn, it looks for a patch of the lattice, both by the
//! gaps between orbs and by the floor's squares. [`fit`] grows that into a board.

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
/// The same for points where the floor's squares cross. A clean crossing scores about 0.25.
const CROSSED: f32 = 0.09;
/// A fit this sharp is surely of the real board.
const SURE: f32 = 0.5;

/// The board in a screenshot, a window or a crop, if it shows a whole one.
pub(crate) fn find(frame: &Frame) -> Option<Grid> {
    let sums = IntegralImage::new(frame);
    let (width, height) = (sums.width as f32, sums.height as f32);
    let mut smallest = SMALLEST.0.max(width.max(height) * SMALLEST.1);
    let (mut pitch, mut best) = ((width / 5.0).min(height / 4.0), None::<(f32, Grid)>);
    while pitch >= smallest {
        let points = Points::new(&sums, pitch);
        let patches = [points.among_orbs(), points.between_squares()].into_iter().flatten();
        for (sharpness, grid) in patches.filter_map(|patch| fit::board(frame, &sums, patch)) {
            // A part of a board can fit as sharply as the whole.
            let quality = sharpness * (grid.size.area() as f32).sqrt();
            if best.is_none_or(|best| quality > best.0) {
                best = Some((quality, grid));
                // Only a closer fit to the same board could do better now.
                smallest = if sharpness > SURE { smallest.max(0.85 * pitch) } else { smallest };
            }
        }
        pitch *= SHRINK;
    }
    best.map(|best| best.1)
}

/// The points of a picture at which cells of one size may meet, row by row.
struct Points<'a> {
    sums: &'a IntegralImage,
    pitch: f32,
    across: usize,
    down: usize,
}

impl<'a> Points<'a> {
    fn new(sums: &'a IntegralImage, pitch: f32) -> Self {
        let [across, down] = [sums.width, sums.height]
            .map(|length| (length as f32 * STEPS as f32 / pitch + 0.5) as usize + 1);
        Self { sums, pitch, across, down }
    }

    /// The mean colour within `half` of a cell about each point, once moved `by` steps each way.
    fn colours(&self, by: f32, half: f32) -> Vec<Rgb> {
        let Self { sums, pitch, .. } = *self;
        let spans = |count, length| {
            let at = move |n: usize| (n as f32 + by) * pitch / STEPS as f32;
            (0..count).map(move |n| IntegralImage::span(at(n), half * pitch, length))
        };
        let columns: Vec<_> = spans(self.across, sums.width).collect();
        spans(self.down, sums.height)
            .flat_map(|row| columns.iter().map(move |&x| sums.within(x, row)))
            .collect()
    }

    /// A patch whose points are all of one colour, each among four cells of other colours.
    fn among_orbs(&self) -> Option<Lattice> {
        let (points, middles) = (self.colours(0.0, 0.07), self.colours(0.0, 0.27));
        let (right, below) = (STEPS, STEPS * self.across);
        let score = |at: usize| {
            let (point, first) = (points[at], at - (right + below) / 2);
            let cells =
                [first, first + right, first + below, first + right + below].map(|at| middles[at]);
            if cells.iter().all(|&cell| brightness(cell) <= brightness(point)) {
                return 0.0;
            }
            let contrast =
                cells.iter().fold(f32::MAX, |least, &cell| least.min(distance(point, cell)));
            let change =
                |by: usize| distance(point, points[at - by]).min(distance(point, points[at + by]));
            let variation = change(right) + change(below);
            (contrast - variation) / (contrast + variation + 25.0)
        };
        self.best_patch(score, PROMISING, |[even, odd]| even + odd)
    }

    /// A patch at whose points two light squares of the floor meet two dark ones. It is found even
    /// where the orbs are dimmed hazards, which hardly stand out.
    fn between_squares(&self) -> Option<Lattice> {
        let squares: Vec<_> = self.colours(0.5, 0.05).into_iter().map(brightness).collect();
        let score = |at: usize| {
            let [a, b, c, d] = [self.across + 1, self.across, 1, 0].map(|back| squares[at - back]);
            ((a + d - b - c) / (a + b + c + d + 20.0)).clamp(-2.0 * CROSSED, 2.0 * CROSSED)
        };
        self.best_patch(score, CROSSED, |[even, odd]| (even - odd).abs())
    }

    /// The five by four cells whose inner points score best, if their mean is over `least`. `total`
    /// is given the sums of the even and of the odd points.
    fn best_patch(
        &self,
        score: impl Fn(usize) -> f32,
        least: f32,
        total: impl Fn([f32; 2]) -> f32,
    ) -> Option<Lattice> {
        let Self { across, down, pitch, .. } = *self;
        let rows = down.checked_sub(4 * STEPS)?;
        let mut scores = vec![0.0; across * down];
        for y in STEPS..down - STEPS {
            (y * across + STEPS..(y + 1) * across - STEPS).for_each(|at| scores[at] = score(at));
        }
        let corners =
            (0..rows).flat_map(|y| (0..across.saturating_sub(5 * STEPS)).map(move |x| [x, y]));
        let rated = corners.map(|[x, y]| {
            let mut sums = [0.0; 2];
            for row in 1..4 {
                let points = &scores[(y + row * STEPS) * across + x..];
                (1..5).for_each(|column| sums[(row + column) % 2] += points[column * STEPS]);
            }
            (total(sums), [x, y])
        });
        let (score, corner) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let origin = corner.map(|at| at as f32 * pitch / STEPS as f32);
        (score > 12.0 * least).then_some(Lattice { origin, pitch: [pitch; 2] })
    }
}
