//! Puzzle & Dragons: the rules, and the search for the best route. The rules and the searches do no I/O.
//!
//! ```
//! use rensaku::pad::{Board, Request, Solver};
//!
//! let board: Board = "BLGB/BGBG/LBLB".parse()?;
//! let mut request = Request::default();
//! request.exact = true;
//! request.max_moves = Some(10);
//!
//! let best = Solver::new(1).solve(&board, &request, None)?;
//! assert!(best.proven);
//! assert_eq!((best.combos, best.route.moves()), (4, 8));
//!
//! let outcome = board.dragged(&best.route)?.resolve(&request.rules());
//! assert_eq!(outcome.cleared(), 12);
//! # Ok::<(), rensaku::pad::Error>(())
//! ```

mod bits;
mod board;
mod error;
mod goal;
mod notation;
mod orb;
#[cfg(test)]
pub(crate) mod plain;
pub(crate) mod preset;
mod request;
pub(crate) mod route;
mod rules;
mod search;
mod shape;
mod size;
#[cfg(test)]
mod tests;
pub(crate) mod url;

pub use board::Board;
pub use error::{Error, GoalError, LinkError, RequestError, RouteError, Shortage};
pub use goal::Goal;
pub use orb::{ColourError, Orb};
pub(crate) use request::MAX_MOVES;
pub use request::{Most, Request};
pub use route::Route;
pub use rules::{Combo, Outcome, Rules, Wave};
pub(crate) use search::train;
pub use search::{Solution, Solver};
pub(crate) use shape::Shape;
pub use size::{Size, UnknownSize};

/// `[x, y]`, from 0 at the top left.
pub type Cell = [usize; 2];
