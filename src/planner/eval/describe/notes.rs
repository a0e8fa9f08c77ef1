//! What a detailed description notes of each board, so that the move policy need not play the
//! board's chain out again.

use super::Seen;
use crate::planner::children::{MAX_BOARDS, MAX_CHILDREN};
use crate::puyo::WIDTH;
use crate::puyo::lanes::{self, BoardBatch, MAX_LANES, PLANE_ROWS};
use fearless_simd::{Simd, prelude::*};

/// A row for each column: `last pop << 12 | first pop << 8 | links << 3 | colour code`. The first two
/// count pieces, and the others are of the column's longest latent chain.
pub(in crate::planner::eval) const COLUMNS: usize = PLANE_ROWS;
/// The chain that was played out: `links << 9 | need << 6 | column << 3 | colour code`.
pub(in crate::planner::eval) const BEST: usize = COLUMNS + WIDTH;
const ROWS: usize = BEST + 1;

/// The boards are those that the chains leave.
pub(crate) struct Notes(pub BoardBatch<ROWS, { MAX_CHILDREN + MAX_LANES }>);
/// The notes on the boards that a beam has kept.
pub(crate) type KeptNotes = BoardBatch<ROWS, { MAX_BOARDS + MAX_LANES }>;

impl Notes {
    #[inline(always)]
    pub(super) fn write<S: Simd>(&mut self, seen: &Seen<S>, at: usize) {
        for x in 0..WIDTH {
            for bit in 0..3 {
                lanes::store::<S>(seen.left.planes[bit][x], self.0.row_mut(bit * WIDTH + x), at);
            }
            let first = (seen.chain.first[x] & seen.fields.occupied(x)).count_ones();
            let column = (seen.chain.last[x] << 12) | (first << 8) | seen.by_column[x];
            lanes::store::<S>(column, self.0.row_mut(COLUMNS + x), at);
        }
        let best = &seen.best;
        let coded = (best.links << 9) | (best.need << 6) | (best.column << 3) | best.code;
        lanes::store::<S>(coded, self.0.row_mut(BEST), at);
    }
}
