//! The colours at points of a board's cells, as they would be if the board were not dimmed.

use super::{Frame, Grid, Rgb, brightness, distance, floor, mean, quantile};
use crate::pad::Cell;

/// Samples along the side of a cell.
const SAMPLES: usize = 18;
/// The brightest part of an orb that isn't dimmed, of 255.
const BRIGHT: f32 = 245.0;
/// Below this the floor may show through the orbs.
const FADING: f32 = 215.0;
/// Below this the orbs count as dimmed.
const DIM: f32 = 175.0;
/// No point of a dimmed orb is this bright.
const HIGHLIGHT: f32 = 200.0;
/// A hazard's eyes are at least this much brighter than the rest of it.
const EYES: f32 = 30.0;
/// The game dims its orbs by drawing them a quarter opaque, so this much of their colour is the floor's.
const MOST_FLOOR: f32 = 0.75;
/// How many times as bright as the floor orbs are when none of it shows through them, and at most
/// when [`MOST_FLOOR`] does.
const OVER_FLOOR: (f32, f32) = (3.1, 2.0);
/// Orbs are brightened as if their peak were at least this, so that noise is not taken for them.
const DARKEST: f32 = 30.0;
/// A cell nearer than this to the floor's colour holds no orb.
const FAINTEST: f32 = 15.0;

/// A board in a picture, and how it is lit.
pub(super) struct Samples<'a> {
    frame: &'a Frame,
    grid: &'a Grid,
    /// Each cell's colours at [`spots`], as the picture has them.
    bodies: Vec<Vec<Rgb>>,
    floor: [Rgb; 2],
    /// How much of the floor shows through an orb.
    floor_share: f32,
    /// Brings what is left of an orb's colour to a scale from 0 to about 1.
    gain: f32,
    pub dimmed: bool,
}

impl<'a> Samples<'a> {
    pub(super) fn new(frame: &'a Frame, grid: &'a Grid) -> Self {
        let floor = floor(grid.size, |cell, at| sample(frame, grid, cell, at));
        let body = |cell| spots().map(|at| sample(frame, grid, cell, at)).collect();
        let bodies = grid.size.cells().map(body).collect();
        let mut board =
            Self { frame, grid, bodies, floor, floor_share: 0.0, gain: 1.0, dimmed: false };
        let mut peak = board.brightest(0.9);
        // A board of jammers or bombs is dark without being dimmed, as their eyes show.
        if board.brightest(1.0) > HIGHLIGHT.max(peak + EYES) {
            peak = BRIGHT;
        }
        board.dimmed = peak < DIM;
        if peak < FADING {
            let ((opaque, faint), floor) = (OVER_FLOOR, mean(floor.map(brightness)).max(1.0));
            let fade = ((opaque - peak / floor) / (opaque - faint)).clamp(0.0, 1.0);
            board.floor_share = MOST_FLOOR * fade;
            // Dark hazards alone must not be brightened until they pass for colours.
            let least = (BRIGHT * (1.0 - MOST_FLOOR)).min(floor).max(DARKEST);
            peak = board.brightest(0.93).max(least);
        }
        board.gain = BRIGHT / peak / 255.0;
        board
    }

    /// The brightness at this rank among a cell's samples, in one of the brightest cells.
    fn brightest(&self, rank: f32) -> f32 {
        let peak = |cell| quantile(self.body(cell).map(brightness), rank);
        quantile(self.grid.size.cells().map(peak), 0.9).max(1.0)
    }

    fn under(&self, [x, y]: Cell) -> Rgb {
        self.floor[(x + y) % 2]
    }

    fn seen(&self, [x, y]: Cell) -> impl Iterator<Item = Rgb> {
        self.bodies[y * self.grid.size.width() + x].iter().copied()
    }

    fn restored(&self, cell: Cell, colour: Rgb) -> Rgb {
        let floor = self.under(cell);
        [0, 1, 2].map(|c| (colour[c] - self.floor_share * floor[c]).max(0.0) * self.gain)
    }

    /// An orb's own colours at [`spots`].
    pub(super) fn body(&self, cell: Cell) -> impl Iterator<Item = Rgb> {
        self.seen(cell).map(move |colour| self.restored(cell, colour))
    }

    /// How far the colours of a cell's body are from the floor's, or `None` if it is bare.
    pub(super) fn contrast(&self, cell: Cell) -> Option<f32> {
        let contrast = mean(self.seen(cell).map(|colour| distance(colour, self.under(cell))));
        (contrast >= FAINTEST).then_some(contrast)
    }

    /// How far the colour at a point of a cell is from the floor's.
    pub(super) fn off_floor(&self, cell: Cell, at: [f32; 2]) -> f32 {
        distance(sample(self.frame, self.grid, cell, at), self.under(cell))
    }
}

/// Points on an orb, from its middle, clear of a lock at its top left and a plus at its bottom right.
pub(super) fn spots() -> impl Iterator<Item = [f32; 2]> {
    let along = |n: usize| (n as f32 + 0.5) / SAMPLES as f32 - 0.5;
    let points = (0..SAMPLES * SAMPLES).map(move |n| [along(n % SAMPLES), along(n / SAMPLES)]);
    points
        .filter(|&[x, y]| x * x + y * y < 0.37 * 0.37 && x.min(y) < 0.11 && (x > -0.08 || y > 0.0))
}

/// The mean of four pixels about a point of a cell. Off the picture it is black.
fn sample(frame: &Frame, grid: &Grid, [column, row]: Cell, [x, y]: [f32; 2]) -> Rgb {
    let (rect, size) = (grid.rect, grid.size);
    let pitch = [rect.w as f32 / size.width() as f32, rect.h as f32 / size.height() as f32];
    let mut sum = [0.0; 3];
    for [dx, dy] in [[0.486, 0.486], [0.514, 0.486], [0.486, 0.514], [0.514, 0.514]] {
        let x = rect.x as f32 + (column as f32 + x + dx) * pitch[0];
        let y = rect.y as f32 + (row as f32 + y + dy) * pitch[1];
        if let Some(pixel) = frame.get_pixel_checked(x as u32, y as u32) {
            sum = [0, 1, 2].map(|c| sum[c] + f32::from(pixel[c]) / 4.0);
        }
    }
    sum
}
