//! The boards that one step of a beam makes. The beam writes them, and an evaluator rates them.

use crate::puyo::lanes::{BoardBatch, MAX_LANES, PLANE_ROWS};

/// The most boards that the lines of one beam may keep between them.
pub(super) const MAX_BOARDS: usize = 1024;
/// A pair has at most 22 placements.
pub(super) const MAX_CHILDREN: usize = MAX_BOARDS * 22;

/// Beside the boards it has two rows, [`TAG`] and [`HASH`].
pub(crate) type Children = BoardBatch<{ PLANE_ROWS + 2 }, { MAX_CHILDREN + MAX_LANES }>;
/// The row that names each board's parent and placement.
pub(super) const TAG: usize = PLANE_ROWS;
/// The row that holds each board's hash.
pub(super) const HASH: usize = PLANE_ROWS + 1;
