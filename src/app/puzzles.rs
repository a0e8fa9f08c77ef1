//! Trying, solving and making puzzles.

use super::call::{Answer, Call, Refusal};
use super::turn_view;
use crate::base::thread_pool::ThreadPool;
use crate::files::toml::within;
use crate::puyo::puzzle::{Puzzle, Standing};
use crate::puyo::{Placement, Rules};
use crate::review::puzzles;
use serde::Deserialize;
use serde_json::json;

/// The page is sent this many solutions, and the count of all.
const SENT: usize = 200;

#[derive(Deserialize)]
struct Attempt {
    link: String,
    #[serde(default)]
    moves: Vec<Placement>,
}

/// The puzzle as it stands after some moves.
pub(super) fn attempt(call: &Call) -> Answer {
    let Attempt { link, moves } = call.request()?;
    let puzzle: Puzzle = link.parse()?;
    let (turns, standing) = (puzzle.with_moves(&moves).turns(Rules::TSU), puzzle.standing(&moves));
    let board = turns.last().map_or(puzzle.board, |turn| turn.after());
    Ok(json!({
        "link": puzzle.to_string(),
        "goal": puzzle.goal,
        "board": board.to_string(),
        "pairs": puzzle.pairs[turns.len()..],
        "reach": if standing == Standing::Open { turn_view::reach(&board) } else { Vec::new() },
        "last": turns.last().map(|turn| turn_view::chain(&turn.resolution)),
        "standing": standing,
    }))
}

/// The solutions that go on from the moves so far come first.
pub(super) fn solve(call: &Call) -> Answer {
    let Attempt { link, moves } = call.request()?;
    let puzzle: Puzzle = link.parse()?;
    call.progress(json!({}));
    let mut solutions =
        puzzle.solutions(&ThreadPool::new(call.threads()), &|| call.is_stopped())?;
    let boards = |moves: &[Placement]| {
        puzzle.with_moves(moves).turns(Rules::TSU).pop().map(|it| it.landed())
    };
    let goes_on = |solution: &[Placement]| {
        solution.len() > moves.len()
            && (1..=moves.len()).all(|n| boards(&solution[..n]) == boards(&moves[..n]))
    };
    let first = solutions.iter().position(|solution| goes_on(solution));
    first.inspect(|&first| solutions[..=first].rotate_right(1));
    Ok(json!({
        "count": solutions.len(),
        "next": first.map(|_| solutions[0][moves.len()]),
        "solutions": solutions[..solutions.len().min(SENT)],
    }))
}

pub(super) fn generate(call: &Call) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        seed: u64,
        links: u32,
        pairs: usize,
    }
    let Request { seed, links, pairs } = call.request()?;
    within("links", links, 2..=12).and(within("pairs", pairs, 2..=4))?;
    call.progress(json!({}));
    let puzzle = puzzles::generate(seed, links, pairs, &|| call.is_stopped());
    let puzzle = puzzle.ok_or_else(|| {
        Refusal::input("no such puzzle was found; try again, or ask for fewer pairs")
    })?;
    Ok(puzzle.to_string().into())
}
