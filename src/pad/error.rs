//! What can be wrong with a board, a route, a link or a request.

use super::{Cell, Size};

/// Bad Puzzle & Dragons input. Each message names the cause and the fix. Rows count from 1 at the
/// top; a cell is `x,y` from 0 at the top left.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the board has {0} cells; write 12 (4x3), 20 (5x4), 30 (6x5) or 42 (7x6)")]
    Length(usize),
    #[error("row {row} has {cells} cells, and other rows have {usual}; make all rows equally long")]
    Ragged { row: usize, cells: usize, usual: usize },
    #[error("the board is {width} wide and {height} tall; the sizes are 4x3, 5x4, 6x5 and 7x6")]
    Size { width: usize, height: usize },
    #[error(
        "unknown letter {letter:?} in row {row}; use R, B, G, L, D, H (or 0 to 5), J (jammer), \
         P (poison), M (mortal poison), X (bomb), `?` (unknown) or `.` (empty)"
    )]
    UnknownLetter { letter: char, row: usize },
    #[error(
        "{what} is at {},{}, off the {size} board; x is 0 to {} and y is 0 to {}, from the top left",
        cell[0], cell[1], size.width() - 1, size.height() - 1
    )]
    OffBoard { what: &'static str, cell: Cell, size: Size },
    #[error(
        "step {step} of the route jumps from {},{} to {},{}; each step goes to a neighbouring cell",
        from[0], from[1], to[0], to[1]
    )]
    Jump { step: usize, from: Cell, to: Cell },
    #[error("{0}")]
    Route(String),
    #[error("{0}")]
    Link(String),
    /// A setting is out of range, or settings contradict each other.
    #[error("{0}")]
    Request(String),
    #[error("this board can't meet {goal}: {cause}; ask for less, or add --if-possible")]
    Unreachable { goal: String, cause: String },
    #[error(
        "an exact search of {moves} moves is too large to finish: it has about {routes} routes; \
         give --max-moves {feasible} or fewer, give --time-ms for the best found in that time, or \
         leave out --exact"
    )]
    TooLarge { moves: usize, routes: String, feasible: usize },
}
