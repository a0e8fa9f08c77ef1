//! Puzzle & Dragons in pictures: finding the board, and reading its orbs with no profile.
//!
//! Both rest on what every skin and screen has in common: a lattice of round or square orbs on a
//! darker, chequered floor that shows at the corners of the cells.

mod classify;
mod find;
mod fit;
mod hazard;
mod integral_image;
mod look;
mod open;
mod samples;
#[cfg(test)]
mod tests;

use super::{Frame, Rect};
use crate::pad::{Board, Cell, Orb, Size};

pub(crate) use classify::read;
pub(crate) use find::find;
pub(crate) use open::{OpenError, Opened, open, read_picture};

/// Red, green and blue, from 0 to 255.
type Rgb = [f32; 3];

/// Where a board lies in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub rect: Rect,
    pub size: Size,
}

impl Grid {
    /// The board in a given rectangle, in the size that fits best. A rectangle that is a little off
    /// is moved onto the orbs.
    pub(crate) fn in_rect(frame: &Frame, rect: Rect) -> Self {
        fit::near(frame, rect)
    }

    pub(crate) fn cell(&self, cell: Cell) -> Rect {
        self.rect.part(cell, [self.size.width(), self.size.height()])
    }

    /// The middle of a cell, in pixels.
    pub(crate) fn centre(&self, cell: Cell) -> [u32; 2] {
        let Rect { x, y, w, h } = self.cell(cell);
        [x + w / 2, y + h / 2]
    }
}

/// What a picture shows in each cell. A cell that is empty or unclear holds `Orb::Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub seen: Board,
    /// Whether the orbs are dimmed, as they are while the game takes no input.
    pub dimmed: bool,
}

impl Reading {
    pub(crate) fn unsure(&self) -> usize {
        self.seen.count(Orb::Unknown)
    }

    /// The board, if every cell is sure.
    #[cfg(test)]
    pub(crate) fn board(&self) -> Option<Board> {
        (self.unsure() == 0).then_some(self.seen)
    }
}

fn distance(a: Rgb, b: Rgb) -> f32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs() + (a[2] - b[2]).abs()
}

fn brightness([red, green, blue]: Rgb) -> f32 {
    red.max(green).max(blue)
}

/// The value with this share of the others below it; 0 if there are none.
fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    sum / f32::max(count, 1.0)
}

/// From the middle of a cell to where the floor shows in its corners, in cells.
const CORNERS: [[f32; 2]; 4] = [[-0.44, -0.44], [0.44, -0.44], [-0.44, 0.44], [0.44, 0.44]];

/// The floor's two colours, by the parity of `x + y`. `corner` gives a colour within a cell.
fn floor(size: Size, corner: impl Fn(Cell, [f32; 2]) -> Rgb) -> [Rgb; 2] {
    [0, 1].map(|parity| {
        let cells = size.cells().filter(|[x, y]| (x + y) % 2 == parity);
        let colours: Vec<_> = cells.flat_map(|cell| CORNERS.map(|at| corner(cell, at))).collect();
        // Below the median, since square orbs and marks cover some corners and are brighter.
        [0, 1, 2].map(|channel| quantile(colours.iter().map(|colour| colour[channel]), 0.4))
    })
}
