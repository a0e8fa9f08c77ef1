//! Reviews a game as chess players do: each move is graded against the planner's.
//!
//! A game is a list of [`Played`] turns, whatever it came from, and [`review`] grades one.

mod comparison;
pub(crate) mod fault;
mod game;
mod grade;
pub(crate) mod page;
pub(crate) mod puzzles;
pub(crate) mod report;
pub(crate) mod sessions;
pub(crate) mod source;
#[cfg(test)]
mod tests;
pub(crate) mod versus_grade;

pub(crate) use game::{Played, best_chain};
pub(crate) use grade::{Grade, Grader, Mark};

use crate::files::FileError;
use crate::planner::{Budget, Overrides, Position, Preset, Settings};
use crate::puyo::url::{ListedMove, SharedGame};
use crate::puyo::{Game, Placement};
use comparison::Comparison;
use std::sync::atomic::{AtomicBool, Ordering};

/// The pairs in a better line.
const LINE: usize = 4;
/// The most moves that may still be the worst, and the most continuations that each of them gets.
const CONTENDERS: usize = 6;
const MOST_SAMPLES: usize = 2048;
/// A move is a contender if its first loss is this share of the largest.
const NEAR: f32 = 0.85;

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
        // In versus the objective is to win, whatever level the game was played at.
        if preset.versus().or(played.preset.versus()).is_some() {
            return overrides.applied_to(Settings { colours: played.colours, ..settings });
        }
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
    let mut grader = Grader::new(&options.settings, options.threads, options.budget, options.stop);
    let go_on = || if options.stop.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) };
    let grade = |played| go_on().map(|()| grader.grade(played)).inspect(|_| done());
    let mut grades = game.iter().map(grade).collect::<Result<Vec<_>, _>>()?;
    if options.worst > 0 {
        settle_worst(game, &mut grades, &mut grader, &go_on)?;
    }
    let costly = costliest(&grades);
    let costly_move = |index: usize| {
        Some(CostlyMove { index, line: line(&mut grader, &game[index..], grades[index]?.best) })
    };
    let worst = costly.into_iter().take(options.worst).filter_map(costly_move).collect();
    go_on().map(|()| Review { worst, grades })
}

/// The indices of the moves that cost anything, the worst first.
fn costliest(grades: &[Option<Grade>]) -> Vec<usize> {
    let cost = |index: usize| grades[index].map_or((false, 0), |grade| (grade.fatal, grade.cost()));
    let mut costly: Vec<_> = (0..grades.len()).filter(|&index| cost(index) > (false, 0)).collect();
    costly.sort_by_key(|&index| std::cmp::Reverse(cost(index)));
    costly
}

/// Measures the costliest moves of a solo game again, until it is clear which is the worst.
fn settle_worst(
    game: &[Played],
    grades: &mut [Option<Grade>],
    grader: &mut Grader,
    go_on: &dyn Fn() -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let graded = costliest(grades).into_iter().filter_map(|index| Some((index, grades[index]?)));
    let mut costly: Vec<_> =
        graded.filter(|it| !it.1.fatal && it.1.loss > 0).take(CONTENDERS).collect();
    let largest = costly.first().map_or(0.0, |it| it.1.loss as f32);
    costly.retain(|it| it.1.loss as f32 >= NEAR * largest);
    if costly.len() < 2 {
        return Ok(());
    }
    let mut contenders: Vec<(usize, Comparison)> = Vec::new();
    for &(index, _) in &costly {
        go_on()?;
        contenders.extend(grader.closer_comparison(&game[index]).map(|it| (index, it)));
    }
    loop {
        let bar = contenders.iter().map(|it| it.1.loss()[0]).fold(f32::MIN, f32::max);
        let mut open: Vec<_> = contenders.iter_mut().filter(|it| it.1.loss()[2] > bar).collect();
        let is_clear = open.len() < 2;
        open.retain(|it| it.1.samples() < MOST_SAMPLES);
        if is_clear || open.is_empty() {
            break;
        }
        for (index, comparison) in open {
            go_on()?;
            comparison.extend_to(
                comparison.samples() + 256,
                &mut grader.measurer,
                &game[*index].position,
            );
        }
    }
    for (index, comparison) in contenders {
        let turn = &game[index];
        grades[index] =
            grades[index].map(|grade| grader.with_games(grade.by(&comparison, turn), turn));
    }
    Ok(())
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
        // An opponent would have answered another move in another way.
        if turn.chain().links > 1 || line.moves.len() == LINE || position.versus.is_some() {
            break;
        }
        let next = later.next().map_or(&pairs[1..], Vec::as_slice);
        position = Position { garbage, ..Position::under(rules, turn.after(), next) };
        chosen = grader.plan(&position).ok().map(|plan| plan.placement);
    }
    line
}
