//! What one move cost: the planner plays on from it and from its own choice, with the same sampled
//! pairs, and the chains that they come to are compared.

use super::Played;
use crate::planner::{Budget, Plan, PlanError, Planner, Position};
use crate::puyo::{Chain, Placement};
use crate::text::named;

/// Quick games from each of the two moves at the first look, and in each round of the second.
const FIRST_GAMES: usize = 32;
const ROUND_GAMES: usize = 64;
const ROUNDS: u64 = 2;
/// Points. Where even the best move promises less, a loss is taken as a share of this much.
const LEAST_STAKE: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    /// The planner's own move.
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

named!(
    Mark,
    "grade",
    Best = "best",
    Good = "good",
    Inaccuracy = "inaccuracy",
    Mistake = "mistake",
    Blunder = "blunder"
);

impl Mark {
    pub(crate) const ALL: [Self; 5] =
        [Self::Best, Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grade {
    pub played: Placement,
    /// The planner's choice. It is `played` if the two fill the same cells with the same colours.
    pub best: Placement,
    /// The played move's place in the planner's order, from 1; `None` if it was ruled out.
    pub rank: Option<usize>,
    /// The mean chain that the played move leads to.
    pub expected: Chain,
    pub best_expected: Chain,
    /// It lost the game, and the planner's move would not have.
    pub fatal: bool,
}

impl Grade {
    /// In points of the chain to come.
    pub(crate) fn loss(&self) -> u32 {
        self.best_expected.score.saturating_sub(self.expected.score)
    }

    pub(crate) fn mark(&self) -> Mark {
        match 100 * self.loss() / self.best_expected.score.max(LEAST_STAKE) {
            _ if self.played == self.best => Mark::Best,
            _ if self.fatal => Mark::Blunder,
            ..5 => Mark::Good,
            5..12 => Mark::Inaccuracy,
            12..30 => Mark::Mistake,
            _ => Mark::Blunder,
        }
    }
}

pub(super) struct Judge {
    pub planner: Planner,
    pub budget: Budget,
    pub seed: u64,
}

impl Judge {
    pub(super) fn plan(&mut self, position: &Position) -> Result<Plan, PlanError> {
        self.planner.set_seed(self.seed);
        self.planner.plan(position, self.budget)
    }

    pub(super) fn grade(&mut self, turn: &Played) -> Option<Grade> {
        let (position, played) = (&turn.position, turn.placement?);
        let plan = self.plan(position).ok()?;
        let after = |placement| position.board.after(turn.pair(), placement, &position.rules);
        let dies = |placement| position.rules.is_dead(&after(placement).0);
        let rank = plan.ranking.iter().position(|&other| after(other) == after(played));
        let best = if rank == Some(0) { played } else { plan.placement };
        let moves = if best == played { &[played][..] } else { &[played, best] };
        let outlooks = self.planner.outlooks(position, moves, FIRST_GAMES);
        Some(Grade {
            played,
            best,
            rank: rank.map(|rank| rank + 1),
            expected: outlooks[0].rounded(),
            best_expected: outlooks[moves.len() - 1].rounded(),
            fatal: dies(played) && !dies(best),
        })
    }

    /// Replaces a grade's chains with the means of more games, on other pairs than the first look's.
    pub(super) fn look_again(&mut self, position: &Position, grade: &mut Grade) {
        let mut sums = [(0.0, 0.0); 2];
        for round in 1..=ROUNDS {
            self.planner.set_seed(self.seed.wrapping_add(round));
            let outlooks =
                self.planner.outlooks(position, &[grade.played, grade.best], ROUND_GAMES);
            for ((links, score), outlook) in sums.iter_mut().zip(outlooks) {
                *links += outlook.chain / ROUNDS as f32;
                *score += outlook.score / ROUNDS as f32;
            }
        }
        [grade.expected, grade.best_expected] =
            sums.map(|(links, score)| Chain { links: links.round() as u32, score: score as u32 });
    }
}
