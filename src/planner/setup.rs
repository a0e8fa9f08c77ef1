//! The settings and the evaluator that a search uses, which depend on the kind of game.

use super::beam::Policy;
use super::conditions::Conditions;
use super::eval::Evaluator;
use super::{Position, Settings};

/// About this many nodes take as long with no move policy as one takes with it.
const UNPRUNED_NODES: u64 = 4;

pub(super) struct Setup {
    pub settings: Settings,
    evaluator: Evaluator,
}

pub(super) struct Setups {
    usual: Setup,
    /// `None` if falling garbage changes nothing.
    under_garbage: Option<Setup>,
    pub solo: Option<Setup>,
}

impl Setups {
    pub(super) fn new(settings: &Settings) -> Self {
        let setup = |settings: Settings| Setup { evaluator: settings.evaluator(), settings };
        Self {
            usual: setup(settings.clone()),
            under_garbage: settings.under_garbage().map(setup),
            solo: settings.for_solo_race().map(setup),
        }
    }

    pub(super) fn at(&self, position: &Position) -> &Setup {
        self.under_garbage.as_ref().filter(|_| position.garbage > 0).unwrap_or(&self.usual)
    }
}

impl Setup {
    /// The preset's limit. If it counts on a move policy that the evaluator lacks, it is raised to
    /// take about the same time.
    pub(super) fn nodes(&self) -> Option<u64> {
        let preset = &self.settings.preset;
        let lacks_policy = preset.moves.is_some() && self.evaluator.move_policy().is_none();
        preset
            .nodes
            .map(|nodes| nodes.saturating_mul(if lacks_policy { UNPRUNED_NODES } else { 1 }))
    }

    pub(super) fn policy<'a>(
        &'a self,
        conditions: &'a Conditions,
        position: &Position,
    ) -> Policy<'a> {
        self.settings.policy(conditions, &self.evaluator, &position.board)
    }
}
