//! How long each part of a turn takes, in frames. The figures are those of puyoai's `duel` server.

use super::VersusRules;
pub(crate) use super::rules::FRAMES_PER_SECOND;
use crate::puyo::resolution::ChainStep;
use crate::puyo::{Board, Placement, Resolution, VISIBLE, WIDTH};
use std::collections::VecDeque;

/// From the start of a game until its first pair.
pub(crate) const FIRST_PAIR: u32 = 73;
/// From the end of a turn until the next pair.
pub(crate) const DEALING: u32 = 12;
/// From a pair's appearance until the second NEXT shows.
pub(crate) const SECOND_NEXT: u32 = 16;
/// The medians of a turn with no chain, and of one step of a chain.
pub(crate) const USUAL_PAIR: u32 = 57;
pub(crate) const USUAL_STEP: u32 = 76;
/// The mean time that the last step saves, since often nothing falls after it.
pub(crate) const QUICK_LAST_STEP: u32 = 10;

/// For one row, by gravity and with Down held.
const GRAVITY: u32 = 16;
const SOFT_DROP: u32 = 2;
/// For each shift or turn. A shift and a turn can be pressed together.
const KEY: u32 = 4;
/// How long a pair that nobody steers rests on the stack before it locks.
const RESTING: u32 = 24;
/// Pieces bounce for this long after they land.
const SETTLING: u32 = 20;
const POP: u32 = 50;
const FALL_AFTER_POP: u32 = 3;
/// For half of a split pair, and for garbage, to fall 0 to 12 rows.
const FREE_FALL: [u32; 13] = [0, 11, 18, 25, 28, 33, 38, 41, 44, 49, 52, 55, 58];

/// The rows that a new pair falls before it locks.
fn rows_to_fall(board: &Board, placement: Placement) -> u32 {
    let stack = board.height(placement.x()).max(board.height(placement.child_x()));
    (VISIBLE - 1).saturating_sub(stack + usize::from(placement.rot() == 2)) as u32
}

/// From the first key until the pair locks.
pub(crate) fn steering(board: &Board, spawn: usize, placement: Placement) -> u32 {
    let keys = placement.x().abs_diff(spawn).max([0, 1, 2, 1][placement.rot()]) as u32;
    KEY * keys + SOFT_DROP * (rows_to_fall(board, placement) + 1)
}

/// From its appearance until a pair that nobody steers locks in `placement`.
pub(super) fn unsteered(board: &Board, placement: Placement) -> u32 {
    GRAVITY * rows_to_fall(board, placement) + RESTING
}

/// The points for holding Down all the way.
pub(crate) fn drop_points(board: &Board, placement: Placement) -> u32 {
    rows_to_fall(board, placement) + 2
}

/// From the lock until groups pop, or the turn goes on without a chain.
pub(crate) fn landing(board: &Board, placement: Placement) -> u32 {
    landing_between(board, [placement.x(), placement.child_x()])
}

/// The same, where only the fields before and after the pair are known.
pub(crate) fn landing_of(before: &Board, landed: &Board) -> u32 {
    let mut grown = (0..WIDTH).filter(|&x| landed.height(x) > before.height(x));
    let first = grown.next().unwrap_or(0);
    landing_between(before, [first, grown.next().unwrap_or(first)])
}

fn landing_between(board: &Board, [a, b]: [usize; 2]) -> u32 {
    1 + FREE_FALL[board.height(a).abs_diff(board.height(b)).min(VISIBLE)] + SETTLING
}

fn chain_step(step: &ChainStep) -> u32 {
    match step.falls().into_iter().flatten().max() {
        Some(rows @ 1..) => POP + FALL_AFTER_POP * u32::from(rows) + SETTLING,
        _ => POP,
    }
}

/// For this much garbage to fall on `board` and come to rest.
pub(crate) fn garbage_fall(board: &Board, pieces: u32) -> u32 {
    let lowest = (0..WIDTH).map(|x| board.height(x)).min().unwrap_or(0);
    let fall = FREE_FALL[VISIBLE.saturating_sub(lowest)];
    match pieces {
        0 => 0,
        1..=3 => fall + 8,
        4..=18 => fall + 24,
        _ => fall + 32,
    }
}

/// What is left of a turn whose pair has locked. It may have no pops at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunningChain {
    /// The frame and the score of each step that is still to pop.
    pub pops: VecDeque<(u32, u32)>,
    /// The frame at which the field is at rest, and garbage may fall.
    pub ends: u32,
    pub is_all_clear: bool,
}

impl RunningChain {
    pub(crate) fn new(resolution: &Resolution, rules: VersusRules, first_pop: u32) -> Self {
        let is_all_clear = resolution.is_all_clear();
        let mut chain = Self { pops: VecDeque::new(), ends: first_pop, is_all_clear };
        for (step, points) in resolution.steps.iter().zip(rules.step_points(resolution)) {
            chain.pops.push_back((chain.ends, points));
            chain.ends += chain_step(step);
        }
        chain
    }

    /// Speeds the chain up, if it would otherwise end after this frame.
    pub(crate) fn end_by(&mut self, frame: u32) {
        let first = self.pops.front().map_or(self.ends, |pop| pop.0).min(frame);
        let share = (frame - first) as f32 / (self.ends - first).max(1) as f32;
        self.retime(|at| first + ((at - first) as f32 * share.min(1.0)) as u32);
    }

    /// The same chain, on a clock that starts at this frame.
    pub(crate) fn counted_from(mut self, start: u32) -> Self {
        self.retime(|at| at.saturating_sub(start));
        self
    }

    fn retime(&mut self, time: impl Fn(u32) -> u32) {
        let times = self.pops.iter_mut().map(|pop| &mut pop.0).chain([&mut self.ends]);
        times.for_each(|at| *at = time(*at));
    }

    /// The next step was seen to pop at this frame, so the rest are timed from there. Returns its score.
    pub(crate) fn pop_at(&mut self, frame: u32) -> Option<u32> {
        let (expected, score) = self.pops.pop_front()?;
        self.retime(|at| frame + (at - expected));
        Some(score)
    }
}
