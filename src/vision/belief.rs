//! How likely each kind of cell is, where a `Reading` only gives the answer.

use super::{Picture, Reading};
use crate::puyo::{Cell, VISIBLE, WIDTH};

/// A cell whose likeliest kind has less than this probability is `?`.
const SURE: f32 = 0.6;
/// A piece on top of an empty cell is this much less likely than any other two cells of a column.
const IN_MID_AIR: f32 = 0.1;

/// A probability for each kind of cell, in the order of [`Cell::ALL`]. They sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Belief(pub [f32; Cell::ALL.len()]);

impl Belief {
    pub(crate) const UNKNOWN: Self = Self([1.0 / Cell::ALL.len() as f32; Cell::ALL.len()]);

    pub(super) fn from_odds(odds: [f32; Cell::ALL.len()]) -> Self {
        let sum: f32 = odds.iter().sum();
        Self(odds.map(|odds| odds / sum))
    }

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
    /// Weighs each cell by those above and below it, since few pieces are in mid-air. This settles
    /// doubts in a single picture, where no later frame can.
    pub(super) fn with_gravity(mut self) -> Self {
        for column in &mut self.field {
            let empty = column.map(|belief| belief.of(Cell::Empty));
            let weight = |hanging: f32| 1.0 - (1.0 - IN_MID_AIR) * hanging;
            for (y, belief) in column.iter_mut().enumerate() {
                let if_piece = y.checked_sub(1).map_or(1.0, |below| weight(empty[below]));
                let if_empty = empty.get(y + 1).map_or(1.0, |above| weight(1.0 - above));
                let odds = Cell::ALL.map(|cell| {
                    belief.of(cell) * if cell == Cell::Empty { if_empty } else { if_piece }
                });
                *belief = Belief::from_odds(odds);
            }
        }
        self
    }

    pub(crate) fn picture(&self) -> Picture {
        Picture::from_fn(|x, y| self.field[x][y].cell())
    }

    pub(crate) fn reading(&self) -> Reading {
        Reading {
            field: self.picture(),
            next: self.next.iter().map(|preview| preview.map(Belief::cell)).collect(),
            fingerprint: self.fingerprint,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gravity_settles_a_doubtful_cell_and_keeps_a_clear_piece_in_mid_air() {
        let garbage = |probability: f32| {
            Belief(Cell::ALL.map(|cell| match cell {
                Cell::Garbage => probability,
                Cell::Empty => 1.0 - probability,
                _ => 0.0,
            }))
        };
        let column = [1.0, 0.5, 1.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.99, 0.0, 0.0, 0.0].map(garbage);
        let beliefs = Beliefs { field: [column; WIDTH], next: Vec::new(), fingerprint: 0 };
        let cells = beliefs.with_gravity().field[0].map(Belief::cell);
        assert_eq!(
            [1, 5, 8].map(|y| cells[y]),
            [Cell::Garbage, Cell::Empty, Cell::Garbage].map(Some)
        );
    }
}
