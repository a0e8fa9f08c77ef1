//! The rules of Puyo Puyo Tsu: boards, pairs, reach, chains and score.
//!
//! ```
//! use rensaku::puyo::{Board, Placement, Rules};
//!
//! let mut board: Board = "G...../RGG.../RRG...".parse()?;
//! board.place("RB".parse()?, Placement::new(3, 0)?);
//! assert_eq!(board.resolve(&Rules::TSU).links, 0);
//! assert_eq!(Rules::TSU.moves(&board).len(), 22);
//! # Ok::<(), rensaku::puyo::Error>(())
//! ```

mod board;
mod cell;
mod chain;
mod error;
mod game;
mod garbage;
pub(crate) mod lanes;
mod notation;
mod pasted;
mod placement;
#[cfg(test)]
pub(crate) mod plain;
pub(crate) mod puzzle;
pub(crate) mod queue;
mod resolution;
mod rules;
mod score;
pub(crate) mod steer;
pub(crate) mod url;
pub(crate) mod versus;

pub use board::Board;
pub(crate) use board::CellSet;
pub use cell::{Cell, Colour, Pair};
pub use chain::Chain;
pub use error::Error;
pub(crate) use game::{Game, Turn};
pub use placement::{Moves, Placement};
pub(crate) use resolution::{CellNumbers, Resolution};
pub use rules::Rules;
pub(crate) use rules::StoredRules;

/// Columns in the field.
pub const WIDTH: usize = 6;
/// Rows in the field, the hidden one included.
pub const HEIGHT: usize = 13;
/// Rows that a player sees.
pub const VISIBLE: usize = 12;
