//! Runs many chains at once. A board is removed when its chain ends, and the others are packed
//! together, so the vectors stay full although chains differ in length.

use super::fields::{Column, fallen};
use super::{BoardBatch, Cells, Fields, Lanes, MAX_LANES, Mask, PLANE_ROWS, Physics, flag};
use super::{before, count, each_column, load, only, splat, total};
use crate::base::pack::Packer;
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
        Self { tag: self.tag, links: self.links + flag(simd, popping), tally }
    }
}

const PROGRESS: usize = PLANE_ROWS;
/// Small enough to stay in the first-level cache.
type Pending = BoardBatch<{ PROGRESS + 3 }, { Cascade::ROOM }>;

/// Boards in mid-chain, each just fallen.
pub(crate) struct Cascade(Pending);

impl Cascade {
    /// The most boards that it ever holds.
    pub(crate) const ROOM: usize = 384 + MAX_LANES;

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
        if (among & popping).any_true() {
            let link = Link { popped, holes: fields.holes(&popped, physics), on: among & popping };
            self.add(
                fields.simd,
                link,
                progress,
                tally,
                #[inline(always)]
                |_, x| fields.column(x),
            );
        }
        among & !popping
    }

    /// Takes in the boards `among`, as if `group` popped on them.
    #[inline(always)]
    pub(crate) fn offer_popping<S: Simd>(
        &mut self,
        fields: &Fields<S>,
        group: &Cells<S>,
        among: Mask<S>,
        progress: Progress<S>,
        physics: Physics,
    ) {
        let link = Link { popped: *group, holes: fields.holes(group, physics), on: among };
        self.add(
            fields.simd,
            link,
            progress,
            Tally::Nothing,
            #[inline(always)]
            |_, x| fields.column(x),
        );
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
            let (fields, present) = (self.0.fields(simd, at), before(simd, at, end));
            let (popped, popping) = fields.pops(physics.pop_rows);
            let link =
                Link { popped, holes: fields.holes(&popped, physics), on: present & popping };
            let progress = Progress {
                tag: load(simd, self.0.row(PROGRESS), at),
                links: load(simd, self.0.row(PROGRESS + 1), at),
                tally: match tally {
                    Tally::Nothing => splat(simd, 0),
                    _ => load(simd, self.0.row(PROGRESS + 2), at),
                },
            };
            ended(&fields, present & !popping, progress);
            // A board takes more registers than AVX2 has, so each column is read again when its turn comes.
            self.add(
                simd,
                link,
                progress,
                tally,
                #[inline(always)]
                |pending, x| pending.column(simd, x, at),
            );
        }
    }

    /// Appends boards as a link leaves them.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        link: Link<S>,
        progress: Progress<S>,
        tally: Tally,
        column: impl Fn(&Pending, usize) -> Column<S>,
    ) {
        let (at, packer) = (self.0.len, Packer::new(simd, link.on));
        let progress = progress.stepped(simd, &link.popped, link.on, tally);
        packer.store(progress.tag, self.0.row_mut(PROGRESS), at);
        packer.store(progress.links, self.0.row_mut(PROGRESS + 1), at);
        if tally != Tally::Nothing {
            packer.store(progress.tally, self.0.row_mut(PROGRESS + 2), at);
        }
        each_column!(x => {
            let column = fallen::<S>(column(&self.0, x), only(simd, link.on, link.holes[x]));
            for bit in 0..3 {
                packer.store(column[bit], self.0.row_mut(bit * WIDTH + x), at);
            }
        });
        self.0.len = at + packer.count();
    }
}

/// One link of each board's chain.
struct Link<S: Simd> {
    /// The boards that have such a link.
    on: Mask<S>,
    popped: Cells<S>,
    holes: Cells<S>,
}
