//! How falling garbage changes the game: a trigger may be buried at any time, and the spawn
//! column may be filled from above. So the planner leaves room there and fires sooner, and under
//! heavy garbage it stops building and only digs.

use super::beam::Policy;
use super::eval::Evaluator;
use super::reward::Goal;
use crate::puyo::{Board, Rules};

/// Under any garbage, chains are fired at this many points or fewer.
const FIRE_AT: f32 = 100_000.0;
/// That threshold is halved when the rate times the pieces on the field comes to this.
const HALVING_LOAD: f32 = 16.0;

pub(super) struct GarbageSafety {
    /// Pieces for each pair.
    rate: f32,
}

impl GarbageSafety {
    /// For so many pieces of garbage in a hundred pairs.
    pub(super) fn under(garbage: u32) -> Self {
        Self { rate: garbage as f32 / 100.0 }
    }

    /// Rules with a lower death row, which leaves room for garbage in the spawn column.
    pub(super) fn rules(&self, rules: Rules) -> Rules {
        let margin = (self.rate * 2.0).ceil().min(2.0) as u8;
        Rules { death_row: rules.death_row.saturating_sub(margin).max(1), ..rules }
    }

    /// Whether to stop building. Five colours pop less readily, so half as much garbage is too much.
    pub(super) fn must_dig(&self, colours: usize) -> bool {
        self.rate >= if colours >= 5 { 0.4 } else { 0.8 }
    }

    /// A policy under which every chain only tidies the field, and none is a goal.
    pub(super) fn digging<'a>(usual: Policy<'a>, evaluator: &'a Evaluator) -> Policy<'a> {
        Policy { evaluator, form: None, tidy_links: 19, goal: Goal::NONE, ..usual }
    }

    /// The threshold falls as the garbage gets heavier and the field fuller.
    pub(super) fn goal(&self, usual: Goal, board: &Board) -> Goal {
        if self.rate == 0.0 {
            return usual;
        }
        let load = self.rate * board.count() as f32 / HALVING_LOAD;
        Goal { score: usual.score.min((FIRE_AT / (1.0 + load * load * load)) as u32), ..usual }
    }
}
