//! Grades one move. The planner chooses a rival, and the two are then compared on other continuations
//! than those that chose it. A move is blamed only for a loss that the comparison shows beyond doubt.

use super::Played;
use super::comparison::Comparison;
use super::fault::Fault;
use super::versus_grade::WinChances;
use crate::files::text::typed_by_name;
use crate::planner::{Budget, Plan, PlanError, Planner, Position, Settings};
use crate::puyo::versus::Situation;
use crate::puyo::{Chain, Placement};
use std::sync::atomic::{AtomicBool, Ordering};

/// The continuations of a comparison: at first, and at most while its grade is in doubt.
const SAMPLES: [usize; 2] = [32, 256];
/// The quick games from each of the two moves, which show the chain that each leads to.
const GAMES: usize = 8;
/// How many of the planner's best moves a costly move is compared with again.
const RIVALS: usize = 3;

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

impl Mark {
    /// For a move that is not the planner's, and loses this share of what was at stake.
    fn of_loss(share: f32) -> Self {
        match share {
            ..0.02 => Self::Good,
            ..0.08 => Self::Inaccuracy,
            ..0.25 => Self::Mistake,
            _ => Self::Blunder,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grade {
    pub mark: Mark,
    /// The planner's choice, or the played move if the two come to the same board.
    pub best: Placement,
    /// The played move's place in the planner's order, from 1; `None` if it was ruled out.
    pub rank: Option<usize>,
    /// In points of the chain to come. It is 0 unless it was `measured`.
    pub loss: u32,
    /// `None` for the planner's own move.
    pub games: Option<QuickGames>,
    /// The comparison showed a loss beyond its noise.
    pub measured: bool,
    /// It lost the game, and the planner's move would not have.
    pub fatal: bool,
    /// What was wrong with a move that is worse than good.
    pub fault: Option<Fault>,
    /// In a versus game these judge the move, and `loss` is 0.
    pub chances: Option<WinChances>,
}

/// The mean chains of the quick games from each move, on the same sampled pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QuickGames {
    pub played: Chain,
    pub best: Chain,
}

impl Grade {
    /// For ranking the moves of one game.
    pub(super) fn cost(&self) -> u32 {
        self.chances.map_or(self.loss, |chances| (chances.loss() * 1e4) as u32)
    }

    /// With the mark and the fault for a move that loses this share of what was at stake.
    fn losing(self, share: f32, turn: &Played) -> Self {
        let mark = if self.fatal { Mark::Blunder } else { Mark::of_loss(share) };
        let played = turn.placement.filter(|_| mark > Mark::Good);
        Self { mark, fault: played.map(|played| Fault::of(turn, [played, self.best])), ..self }
    }

    /// With the loss that a comparison shows.
    pub(super) fn by(self, comparison: &Comparison, turn: &Played) -> Self {
        let [least, loss, _] = comparison.loss();
        let loss = if least > 0.0 { loss.min(comparison.stake()) } else { 0.0 };
        Self { best: comparison.best(), loss: loss.round() as u32, measured: least > 0.0, ..self }
            .losing(loss / comparison.stake(), turn)
    }
}

pub(crate) struct Grader<'a> {
    planner: Planner,
    /// It has another seed than `planner`, whose choice was partly luck.
    pub(super) measurer: Planner,
    budget: Budget,
    stop: &'a AtomicBool,
}

/// A person may steer to places that the bot doesn't risk.
fn with_move(position: &Position, played: Placement) -> Position {
    Position { allowed: position.allowed.iter().chain([played]).collect(), ..position.clone() }
}

impl<'a> Grader<'a> {
    pub(crate) fn new(
        settings: &Settings,
        threads: usize,
        budget: Budget,
        stop: &'a AtomicBool,
    ) -> Self {
        let is_versus = settings.preset.versus().is_some();
        let measuring = if is_versus { settings.clone() } else { settings.for_measuring() };
        let measurer = Planner::with(Settings { seed: !settings.seed, ..measuring }, threads);
        Self { planner: Planner::with(settings.clone(), threads), measurer, budget, stop }
    }

    pub(super) fn plan(&mut self, position: &Position) -> Result<Plan, PlanError> {
        self.planner.plan_until(position, self.budget, &|| self.stop.load(Ordering::Relaxed))
    }

    /// `None` if the move was not seen, or the game was already lost.
    pub(crate) fn grade(&mut self, turn: &Played) -> Option<Grade> {
        let played =
            turn.placement.filter(|_| !turn.position.rules.is_dead(&turn.position.board))?;
        let position = with_move(&turn.position, played);
        let plan = self.plan(&position).ok()?;
        let rank =
            plan.ranking.iter().position(|&other| turn.is_same(other, played)).map(|at| at + 1);
        let best = if rank == Some(1) { played } else { plan.placement };
        let [by_played, by_best] = [played, best].map(|placement| turn.outcome_of(placement));
        let fatal =
            position.rules.is_dead(&by_played.after()) && !position.rules.is_dead(&by_best.after());
        let mut grade = Grade {
            mark: Mark::Best,
            best,
            rank,
            loss: 0,
            games: None,
            measured: false,
            fatal,
            fault: None,
            chances: None,
        };
        if let Some(&chance) = plan.win_chances.first() {
            let loss = if fatal { chance } else { self.chance_lost(&position, [played, best]) };
            let chances = WinChances::of(
                position.versus.as_ref().unwrap_or(&Situation::default()),
                ((chance - loss).max(0.0), by_played.chain()),
                (chance, by_best.chain()),
            );
            grade = Grade { measured: true, chances: Some(chances), ..grade };
            return Some(if best == played { grade } else { grade.losing(chances.loss(), turn) });
        }
        if best == played {
            return Some(grade);
        }
        let mut comparison = Comparison::new(played, &[best]);
        comparison.extend_to(SAMPLES[0], &mut self.measurer, &position);
        while comparison.samples() < SAMPLES[1] && is_in_doubt(&comparison) {
            comparison.extend_to(2 * comparison.samples(), &mut self.measurer, &position);
        }
        Some(self.with_games(grade.by(&comparison, turn), turn))
    }

    /// A comparison with the planner's best few moves, for a closer look at a costly move.
    pub(super) fn closer_comparison(&mut self, turn: &Played) -> Option<Comparison> {
        let played = turn.placement?;
        let plan = self.plan(&with_move(&turn.position, played)).ok()?;
        let others = plan.ranking.into_iter().filter(|&other| !turn.is_same(other, played));
        let mut comparison = Comparison::new(played, &others.take(RIVALS).collect::<Vec<_>>());
        comparison.extend_to(SAMPLES[1], &mut self.measurer, &turn.position);
        Some(comparison)
    }

    pub(super) fn with_games(&mut self, grade: Grade, turn: &Played) -> Grade {
        let games = turn.placement.map(|played| {
            let outlooks = self.measurer.outlooks(&turn.position, &[played, grade.best], GAMES);
            QuickGames { played: outlooks[0].rounded(), best: outlooks[1].rounded() }
        });
        Grade { games, ..grade }
    }

    /// Searches these two moves alone.
    fn chance_lost(&mut self, position: &Position, [played, best]: [Placement; 2]) -> f32 {
        let both = Position { allowed: [played, best].into_iter().collect(), ..position.clone() };
        match self.measurer.plan(&both, self.budget) {
            Ok(Plan { placement, win_chances, .. }) if placement == best => {
                win_chances[0] - win_chances[win_chances.len() - 1]
            }
            _ => 0.0,
        }
    }
}

fn is_in_doubt(comparison: &Comparison) -> bool {
    let [least, _, most] = comparison.loss().map(|loss| Mark::of_loss(loss / comparison.stake()));
    least != most
}
