//! `Rules::moves` on a vector of boards.

use super::{Cells, Fields, Mask, splat};
use crate::puyo::{Placement, Rules, VISIBLE, WIDTH};
use fearless_simd::{Simd, prelude::*};

const TALL: u16 = VISIBLE as u16;

pub(crate) struct Reach<S: Simd> {
    pub heights: Cells<S>,
    /// The boards on which a pair can get to each column.
    pub columns: [Mask<S>; WIDTH],
    overflow: bool,
}

impl<S: Simd> Reach<S> {
    /// For boards on which the game is not lost.
    #[inline(always)]
    pub(crate) fn of(fields: &Fields<S>, rules: &Rules) -> Self {
        let simd = fields.simd;
        let (spawn, yes) = (rules.spawn(), <Mask<S>>::splat(simd, true));
        let mut heights = fields.no_cells();
        let mut low = [yes; WIDTH];
        for x in 0..WIDTH {
            heights[x] = fields.height(x);
            low[x] = heights[x].simd_lt(TALL);
        }
        let mut lifted = !yes;
        if rules.climbs {
            let (left, right) = (spawn.wrapping_sub(1), spawn + 1);
            lifted = !(*low.get(left).unwrap_or(&!yes) | *low.get(right).unwrap_or(&!yes));
            let run = outward::<S>(low, spawn);
            for x in 0..WIDTH {
                lifted |= run[x] & heights[x].simd_eq(TALL - 1);
            }
        }
        let mut open = [yes; WIDTH];
        for x in 0..WIDTH {
            let ceiling = lifted.select(splat(simd, TALL), splat(simd, rules.ceilings[x].into()));
            open[x] = heights[x].simd_le(ceiling);
        }
        open[spawn] = yes;
        Self { heights, columns: outward::<S>(open, spawn), overflow: rules.overflow }
    }

    #[inline(always)]
    pub(crate) fn allows(&self, placement: Placement) -> Mask<S> {
        let reached = self.columns[placement.x()] & self.columns[placement.child_x()];
        if placement.rot() == 2 || (placement.rot() == 0 && !self.overflow) {
            reached & self.heights[placement.x()].simd_lt(TALL)
        } else {
            reached
        }
    }
}

/// For each column, whether every column from `start` to it is open.
#[inline(always)]
fn outward<S: Simd>(mut open: [Mask<S>; WIDTH], start: usize) -> [Mask<S>; WIDTH] {
    for x in (0..start).rev() {
        open[x] &= open[x + 1];
    }
    for x in start + 1..WIDTH {
        open[x] &= open[x - 1];
    }
    open
}
