//! Reviews a game as chess players do: each move is graded against the planner's.
//!
//! A game is a list of [`Played`] turns, whatever it came from, and [`review`] grades one.

mod game;
mod grade;
pub(crate) mod page;
pub(crate) mod report;
pub(crate) mod sessions;
pub(crate) mod source;
#[cfg(test)]
mod tests;

pub(crate) use game::{Played, best_chain, potential};
pub(crate) use grade::{Grade, Mark};

use crate::files::FileError;
use crate::planner::{Budget, Overrides, Planner, Position, Preset, Settings};
use crate::puyo::url::{ListedMove, SharedGame};
use crate::puyo::{Game, Placement};
use grade::Grader;
use std::sync::atomic::{AtomicBool, Ordering};

/// The pairs in a better line.
const LINE: usize = 4;

pub(crate) struct Options<'a> {
    pub settings: Settings,
    pub threads: usize,
    pub budget: Budget,
    /// The most moves to mark as the costliest.
    pub worst: usize,
    /// Setting it, from any thread, ends the review.
    pub stop: &'a AtomicBool,
}

#[derive(Debug, thiserror::Error)]
#[error("the review was stopped")]
pub(crate) struct Stopped;

#[derive(Debug)]
pub(crate) struct Review {
    /// One for each turn; `None` where the move was not seen, or the game was already lost.
    pub grades: Vec<Option<Grade>>,
    /// The moves that cost most, the worst first.
    pub worst: Vec<CostlyMove>,
}

/// A costly move, and what the planner would have done.
#[derive(Debug)]
pub(crate) struct CostlyMove {
    /// Its place in the game's list.
    pub index: usize,
    /// The board, and the planner's moves from it with the pairs that really came.
    pub line: SharedGame,
}

impl Review {
    /// A move's place among the costliest, from 1, and its better line.
    pub(crate) fn costly_move(&self, index: usize) -> Option<(usize, &SharedGame)> {
        let found = (1..).zip(&self.worst).find(|(_, costly_move)| costly_move.index == index);
        found.map(|(place, costly_move)| (place, &costly_move.line))
    }
}

/// The settings to judge a game by. The search is as thorough as `preset`'s. A game that was `played`
/// with known settings is judged by their objective, form and colours, unless the overrides give others.
pub(crate) fn settings(
    preset: Preset,
    overrides: Overrides,
    played: Option<&Settings>,
) -> Result<Settings, FileError> {
    let mut settings = Settings::from(preset.clone());
    if let Some(played) = played {
        settings = Settings {
            colours: played.colours,
            form: played.form.clone(),
            ..settings.with_objective_of(played)
        };
        // A new rule for firing replaces the whole logged rule: both its score and its length.
        if overrides.fire_at.or(overrides.fire_chain).or(preset.fire_chain).is_some() {
            (settings.preset.fire_at, settings.preset.fire_chain) =
                (preset.fire_at, preset.fire_chain);
        }
    }
    overrides.applied_to(settings)
}

/// Grades each move, and finds the costliest. `done` is called for each turn as it is graded.
pub(crate) fn review(
    game: &[Played],
    options: &Options,
    mut done: impl FnMut(),
) -> Result<Review, Stopped> {
    let planner = Planner::with(options.settings.clone(), options.threads);
    let mut grader =
        Grader { planner, budget: options.budget, seed: options.settings.seed, stop: options.stop };
    let go_on = || if options.stop.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) };
    let grade = |played| go_on().map(|()| grader.grade(played)).inspect(|_| done());
    let grades = game.iter().map(grade).collect::<Result<Vec<_>, _>>()?;
    let cost = |index: usize| grades[index].map_or((false, 0), |grade| (grade.fatal, grade.loss));
    let mut costly: Vec<_> = (0..game.len()).filter(|&index| cost(index) > (false, 0)).collect();
    costly.sort_by_key(|&index| std::cmp::Reverse(cost(index)));
    let costly_move = |index: usize| {
        Some(CostlyMove { index, line: line(&mut grader, &game[index..], grades[index]?.best) })
    };
    let worst = costly.into_iter().take(options.worst).filter_map(costly_move).collect();
    go_on().map(|()| Review { worst, grades })
}

/// The planner's own play from the first of these turns. It sees only what the player saw.
fn line(grader: &mut Grader, turns: &[Played], first: Placement) -> SharedGame {
    let mut position = turns[0].position.clone();
    let mut line = SharedGame { board: position.board, moves: Vec::new() };
    let mut later = turns[1..].iter().map(|played| &played.position.pairs);
    let mut chosen = Some(first);
    while let Some(placement) = chosen {
        let Position { board, ref pairs, rules, garbage, .. } = position;
        line.moves.push(ListedMove { pair: pairs[0], placement: chosen });
        let turn = Game::with_pair(rules, board, pairs[0]).play(placement);
        if turn.chain().links > 1 || line.moves.len() == LINE {
            break;
        }
        let next = later.next().map_or(&pairs[1..], Vec::as_slice);
        position = Position { garbage, ..Position::under(rules, turn.after(), next) };
        chosen = grader.plan(&position).ok().map(|plan| plan.placement);
    }
    line
}
