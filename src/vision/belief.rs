//! How likely each kind of cell is, where a `Reading` only gives the answer.

use super::{Picture, Reading};
use crate::puyo::{Cell, VISIBLE, WIDTH};

/// A cell whose likeliest kind has less than this probability is `?`.
const SURE: f32 = 0.6;

/// A probability for each kind of cell, in the order of [`Cell::ALL`]. They sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Belief(pub [f32; Cell::ALL.len()]);

impl Belief {
    pub(crate) const UNKNOWN: Self = Self([1.0 / Cell::ALL.len() as f32; Cell::ALL.len()]);

    pub(crate) fn of(self, cell: Cell) -> f32 {
        self.0[usize::from(cell.code())]
    }

    /// The likeliest kind, unless it is in doubt.
    pub(crate) fn cell(self) -> Option<Cell> {
        Cell::ALL.into_iter().find(|&cell| self.of(cell) >= SURE)
    }
}

/// What the classifier makes of one field in one frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Beliefs {
    /// By column, then by row from the floor. A falling piece is in the row below once it has sunk
    /// 0.3 of a cell.
    pub field: [[Belief; VISIBLE]; WIDTH],
    /// The axis and the child of each NEXT box. `Cell::Empty` stands for "no piece".
    pub next: Vec<[Belief; 2]>,
    /// The same for frames that are the same, noise and all.
    pub fingerprint: u64,
}

impl Beliefs {
    pub(crate) fn reading(&self) -> Reading {
        Reading {
            field: Picture::from_fn(|x, y| self.field[x][y].cell()),
            next: self.next.iter().map(|preview| preview.map(Belief::cell)).collect(),
            fingerprint: self.fingerprint,
        }
    }
}
