//! Runs many chains at once. A board is removed when its chain ends, and the others are packed
//! together, so the vectors stay full although chains differ in length.

use super::{BoardBatch, Cells, Fields, Lanes, MAX_LANES, Mask, PLANE_ROWS, Physics};
use super::{before, count, load, only, splat, total};
use crate::puyo::WIDTH;
use fearless_simd::{Simd, prelude::*};

/// What is summed up along a chain, besides its length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tally {
    Nothing,
    /// The score in tens of points. It is exact unless a step pops 8 pieces or more; such a step
    /// is taken for two colours, which is within a few percent on any long chain.
    Score,
    /// The most pieces that one step pops.
    LargestPop,
}

/// How far each board's chain has come.
#[derive(Clone, Copy)]
pub(crate) struct Progress<S: Simd> {
    /// The caller's name for the board.
    pub tag: Lanes<S>,
    pub links: Lanes<S>,
    pub tally: Lanes<S>,
}

impl<S: Simd> Progress<S> {
    #[inline(always)]
    pub(crate) fn start(simd: S, tag: Lanes<S>) -> Self {
        Self { tag, links: splat(simd, 0), tally: splat(simd, 0) }
    }

    /// After one more step on the boards that are `popping`.
    #[inline(always)]
    pub(crate) fn stepped(
        self,
        simd: S,
        popped: &Cells<S>,
        popping: Mask<S>,
        tally: Tally,
    ) -> Self {
        let tally = match tally {
            Tally::Nothing => self.tally,
            Tally::LargestPop => self.tally.max(total::<S>(popped)),
            Tally::Score => {
                let pieces = total::<S>(popped);
                let power = (self.links << 3).max(self.links.saturating_sub(2) << 5);
                let group = only(simd, pieces.simd_gt(4), pieces - 3);
                let bonus = pieces.simd_lt(8).select(group, pieces - 5);
                self.tally.saturating_add(pieces * (power + bonus).max(1))
            }
        };
        Self { tag: self.tag, links: self.links + only(simd, popping, splat(simd, 1)), tally }
    }
}

const HOLES: usize = PLANE_ROWS;
const PROGRESS: usize = HOLES + WIDTH;
/// Small enough to stay in the first-level cache.
type Pending = BoardBatch<{ PROGRESS + 3 }, { 384 + MAX_LANES }>;

/// Boards in mid-chain, each about to lose its holes.
pub(crate) struct Cascade(Pending);

impl Cascade {
    pub(crate) fn new() -> Self {
        Self(BoardBatch::new())
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// Whether `step` must be called before another vector is offered.
    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.0.len >= Pending::CAPACITY
    }

    /// Takes in those of the boards `among` that pop, and returns the others.
    #[inline(always)]
    pub(crate) fn offer<S: Simd>(
        &mut self,
        fields: &Fields<S>,
        among: Mask<S>,
        progress: Progress<S>,
        physics: Physics,
        tally: Tally,
    ) -> Mask<S> {
        let (popped, popping) = fields.pops(physics.pop_rows);
        let Progress { tag, links, tally } = progress.stepped(fields.simd, &popped, popping, tally);
        let [a, b, c, d, e, f] = fields.holes(&popped, physics);
        self.0.append(fields, [a, b, c, d, e, f, tag, links, tally], among & popping);
        among & !popping
    }

    /// Advances every chain by one link, and hands those that ended to `ended`.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(
        &mut self,
        simd: S,
        physics: Physics,
        tally: Tally,
        mut ended: impl FnMut(&Fields<S>, Mask<S>, Progress<S>),
    ) {
        // Survivors are written back over the boards already read.
        let end = std::mem::take(&mut self.0.len);
        for at in (0..end).step_by(count::<S>()) {
            let present = before(simd, at, end);
            let mut fields = self.0.fields(simd, at);
            let mut holes = fields.no_cells();
            for x in 0..WIDTH {
                holes[x] = only(simd, present, load(simd, self.0.row(HOLES + x), at));
            }
            let progress = Progress {
                tag: load(simd, self.0.row(PROGRESS), at),
                links: load(simd, self.0.row(PROGRESS + 1), at),
                tally: load(simd, self.0.row(PROGRESS + 2), at),
            };
            fields.fall(holes);
            let still = self.offer(&fields, present, progress, physics, tally);
            ended(&fields, still, progress);
        }
    }
}
