//! Measures what one move cost. The move's rank in the planner's order is precise, but is not in
//! points. Quick games from the move and from the planner's move give points, but are noisy.

use super::Played;
use crate::files::text::typed_by_name;
use crate::planner::{Budget, Plan, PlanError, Planner, Position};
use crate::puyo::{Chain, Placement};
use std::sync::atomic::{AtomicBool, Ordering};

/// The share of the chain to come that a move loses, on average, for each place down the order.
const LOSS_A_PLACE: f32 = 0.0025;
/// Quick games from each of the two moves, in the first set and in the second.
const GAMES: [usize; 2] = [16, 64];
/// The noise of the first set of games, as a share of the chain to come. The second set has half as
/// much.
const NOISE: f32 = 0.05;
/// If the first set differs from the usual loss by this share, no second set is needed.
const CLEAR_DIFFERENCE: f32 = 0.3;
/// A loss is a share of at least this many points, even if the best move promises fewer.
const LEAST_STAKE: u32 = 2000;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Mark {
    /// The planner's own move.
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

typed_by_name!(Mark, "grade");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grade {
    /// The planner's choice, or the played move if the two come to the same board.
    pub best: Placement,
    /// The played move's place in the planner's order, from 1; `None` if it was ruled out.
    pub rank: Option<usize>,
    /// In points of the chain to come.
    pub loss: u32,
    /// `None` for the planner's own move.
    pub games: Option<QuickGames>,
    /// The games showed the loss beyond their noise. If not, it is the usual one for the rank.
    pub measured: bool,
    /// It lost the game, and the planner's move would not have.
    pub fatal: bool,
}

/// The mean chains of the quick games from each move, on the same sampled pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QuickGames {
    pub played: Chain,
    pub best: Chain,
    /// What each is worth to the planner, in points: its score, unless the objective favours length.
    played_worth: u32,
    best_worth: u32,
}

impl QuickGames {
    fn stake(self) -> f32 {
        self.best_worth.max(LEAST_STAKE) as f32
    }

    /// As a share of the stake. It is below 0 where the played move did better.
    fn loss(self) -> f32 {
        (self.best_worth as f32 - self.played_worth as f32) / self.stake()
    }
}

impl Grade {
    pub(crate) fn mark(&self) -> Mark {
        match self.games.map(|games| self.loss as f32 / games.stake()) {
            None => Mark::Best,
            Some(_) if self.fatal => Mark::Blunder,
            Some(..0.02) => Mark::Good,
            Some(..0.08) => Mark::Inaccuracy,
            Some(..0.25) => Mark::Mistake,
            Some(_) => Mark::Blunder,
        }
    }
}

pub(super) struct Grader<'a> {
    pub planner: Planner,
    pub budget: Budget,
    pub seed: u64,
    pub stop: &'a AtomicBool,
}

impl Grader<'_> {
    pub(super) fn plan(&mut self, position: &Position) -> Result<Plan, PlanError> {
        self.planner.set_seed(self.seed);
        self.planner.plan_until(position, self.budget, &|| self.stop.load(Ordering::Relaxed))
    }

    pub(super) fn grade(&mut self, turn: &Played) -> Option<Grade> {
        let (mut position, played) = (turn.position.clone(), turn.placement?);
        let Position { board, rules, allowed, .. } = position;
        if rules.is_dead(&board) {
            return None;
        }
        // A person may steer to places that the bot doesn't risk.
        position.allowed = allowed.iter().chain([played]).collect();
        let plan = self.plan(&position).ok()?;
        let after = |placement| {
            let outcome = turn.outcome_of(placement);
            (outcome.after(), outcome.chain())
        };
        let place = plan.ranking.iter().position(|&other| after(other) == after(played));
        let rank = place.map(|place| place + 1);
        let own = Grade { best: played, rank, loss: 0, games: None, measured: false, fatal: false };
        if place == Some(0) {
            return Some(own);
        }

        let (best, usual) =
            (plan.placement, LOSS_A_PLACE * place.unwrap_or(plan.ranking.len()) as f32);
        // The order stands unless the games show a larger loss, or that the move is the better one.
        let surprise = |games: QuickGames| (games.loss() - usual).max(-games.loss());
        let mut games = self.games(&position, [played, best], 0);
        // The second set uses other pairs, because the first set's result was partly luck.
        if (NOISE..CLEAR_DIFFERENCE).contains(&surprise(games)) {
            games = self.games(&position, [played, best], 1);
        }
        let measured = surprise(games) >= NOISE;
        let share = if measured { games.loss().max(0.0) } else { usual };
        let fatal = rules.is_dead(&after(played).0) && !rules.is_dead(&after(best).0);
        Some(Grade {
            best,
            loss: (share * games.stake()).round() as u32,
            games: Some(games),
            measured,
            fatal,
            ..own
        })
    }

    fn games(&mut self, position: &Position, moves: [Placement; 2], set: usize) -> QuickGames {
        self.planner.set_seed(self.seed.wrapping_add(1 + set as u64));
        let outlooks = self.planner.outlooks(position, &moves, GAMES[set]);
        let [played, best] = [outlooks[0], outlooks[1]];
        QuickGames {
            played: played.rounded(),
            best: best.rounded(),
            played_worth: played.reward as u32,
            best_worth: best.reward as u32,
        }
    }
}
