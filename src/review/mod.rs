//! Reviews a game as chess players do: each move is graded against the planner's.
//!
//! A game is a list of [`Played`] turns, whatever it came from, and [`review`] grades one.

mod game;
mod grade;
pub(crate) mod page;
#[cfg(test)]
mod tests;

pub(crate) use game::{Played, best_chain, potential};
pub(crate) use grade::{Grade, Mark};

use crate::planner::{Budget, Planner, Position, Settings};
use crate::puyo::Placement;
use crate::puyo::link::{Shared, Step};
use grade::Judge;

/// The pairs in a better line.
const LINE: usize = 4;

pub(crate) struct Options {
    pub settings: Settings,
    pub threads: usize,
    pub budget: Budget,
    /// The most moves to mark as the costliest.
    pub worst: usize,
}

#[derive(Debug)]
pub(crate) struct Review {
    /// One for each turn; `None` where the move was not seen, or the game was already lost.
    pub grades: Vec<Option<Grade>>,
    /// The moves that cost most, the worst first.
    pub worst: Vec<Lesson>,
}

/// A costly move, and what the planner would have done.
#[derive(Debug)]
pub(crate) struct Lesson {
    /// Its place in the game's list.
    pub index: usize,
    /// The board, and the planner's moves from it with the pairs that really came.
    pub line: Shared,
}

impl Review {
    /// A move's place among the costliest, from 1, and its better line.
    pub(crate) fn lesson(&self, index: usize) -> Option<(usize, &Shared)> {
        let found = (1..).zip(&self.worst).find(|(_, lesson)| lesson.index == index);
        found.map(|(place, lesson)| (place, &lesson.line))
    }
}

/// Grades each move, and finds the costliest. `done` hears of each turn as it is graded.
pub(crate) fn review(game: &[Played], options: &Options, mut done: impl FnMut()) -> Review {
    let planner = Planner::with(options.settings.clone(), options.threads);
    let mut judge = Judge { planner, budget: options.budget, seed: options.settings.seed };
    let grades: Vec<_> =
        game.iter().map(|played| judge.grade(played)).inspect(|_| done()).collect();
    let cost = |index: usize| grades[index].map_or((false, 0), |grade| (grade.fatal, grade.loss));
    let mut costly: Vec<_> = (0..game.len()).filter(|&index| cost(index) > (false, 0)).collect();
    costly.sort_by_key(|&index| std::cmp::Reverse(cost(index)));
    let lesson = |index: usize| {
        Some(Lesson { index, line: line(&mut judge, &game[index..], grades[index]?.best) })
    };
    Review { worst: costly.into_iter().take(options.worst).filter_map(lesson).collect(), grades }
}

/// The planner's own play from the first of these turns. It sees only what the player saw.
fn line(judge: &mut Judge, turns: &[Played], first: Placement) -> Shared {
    let mut position = turns[0].position.clone();
    let mut line = Shared { board: position.board, moves: Vec::new() };
    let mut later = turns[1..].iter().map(|played| &played.position.pairs);
    let mut chosen = Some(first);
    while let Some(placement) = chosen {
        let Position { board, ref pairs, rules, garbage, .. } = position;
        line.moves.push(Step { pair: pairs[0], placement: chosen });
        let (after, chain) = board.after(pairs[0], placement, &rules);
        if chain.links > 1 || line.moves.len() == LINE {
            break;
        }
        let next = later.next().map_or(&pairs[1..], Vec::as_slice);
        position = Position { garbage, ..Position::under(rules, after, next) };
        chosen = judge.plan(&position).ok().map(|plan| plan.placement);
    }
    line
}
