//! Finds every solution of a puzzle, depth first. It skips boards that have too few pieces for the
//! goal, and boards that it has already found to lead nowhere.

use super::Puzzle;
use super::goal::Popped;
use crate::base::thread_pool::ThreadPool;
use crate::puyo::{Board, Pair, Placement, Rules};
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each further pair makes the search up to 22 times as long.
const MOST_PAIRS: usize = 8;
const MOST_SOLUTIONS: usize = 100_000;
/// The dead ends that each thread remembers: about 70 MB.
const MOST_DEAD_ENDS: usize = 800_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SolveError {
    #[error(
        "the puzzle has {0} pairs, and only one of up to {MOST_PAIRS} can be solved; place its first pairs yourself"
    )]
    TooManyPairs(usize),
    #[error(
        "the puzzle has over {MOST_SOLUTIONS} solutions; give it fewer pairs, or a harder goal"
    )]
    TooManySolutions,
    #[error("the search was stopped")]
    Stopped,
}

/// A pair of one colour is never turned with its child below or on the left, which would change nothing.
fn moves(board: &Board, pair: Pair) -> impl Iterator<Item = Placement> + use<> {
    Rules::TSU.moves(board).iter().filter(move |it| !pair.is_double() || it.rot() < 2)
}

/// The most links that one of these pairs can fire, where the pairs before it pop nothing.
pub(crate) fn longest_chain(board: &Board, pairs: &[Pair]) -> u32 {
    let Some((&pair, later)) = pairs.split_first() else { return 0 };
    let links = |placement| match board.after(pair, placement, &Rules::TSU) {
        (after, _) if Rules::TSU.is_dead(&after) => 0,
        (after, chain) if chain.links == 0 => longest_chain(&after, later),
        (_, chain) => chain.links,
    };
    moves(board, pair).map(links).max().unwrap_or(0)
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    /// For each pair, the pieces of each colour in it and in those after it.
    coming: &'a [[u32; 5]],
    is_stopped: &'a (dyn Fn() -> bool + Sync),
    /// The solutions of all threads.
    count: &'a AtomicUsize,
    dead_ends: &'a mut HashSet<(Board, u8, Popped)>,
    made: Vec<Placement>,
    solutions: Vec<Vec<Placement>>,
}

impl Search<'_> {
    fn try_move(&mut self, board: &Board, before: Popped, to: Placement) -> Result<(), SolveError> {
        let (Puzzle { pairs, goal, .. }, depth) = (self.puzzle, self.made.len());
        let mut landed = *board;
        landed.place(pairs[depth], to);
        let mut after = landed;
        let chain = after.resolve(&Rules::TSU);
        if Rules::TSU.is_dead(&after) {
            return Ok(());
        }
        let popped =
            if chain.links > 0 && goal.adds_up() { before.and(&landed, &after) } else { before };
        if goal.is_met(&landed, chain, &after, popped) {
            self.solutions.push([&self.made[..], &[to]].concat());
            let is_too_many = self.count.fetch_add(1, Ordering::Relaxed) >= MOST_SOLUTIONS;
            return if is_too_many { Err(SolveError::TooManySolutions) } else { Ok(()) };
        }
        if depth + 1 < pairs.len() && goal.is_within_reach(&after, self.coming[depth + 1], popped) {
            self.made.push(to);
            self.go_on(&after, popped)?;
            self.made.pop();
        }
        Ok(())
    }

    fn go_on(&mut self, board: &Board, popped: Popped) -> Result<(), SolveError> {
        let (depth, found) = (self.made.len(), self.solutions.len());
        // The last pair's moves cost less than a look at the table.
        let is_costly = depth + 1 < self.puzzle.pairs.len();
        if is_costly && (self.is_stopped)() {
            return Err(SolveError::Stopped);
        }
        let key = (*board, depth as u8, popped);
        if is_costly && self.dead_ends.contains(&key) {
            return Ok(());
        }
        moves(board, self.puzzle.pairs[depth])
            .try_for_each(|to| self.try_move(board, popped, to))?;
        if is_costly && self.solutions.len() == found {
            if self.dead_ends.len() >= MOST_DEAD_ENDS {
                self.dead_ends.clear();
            }
            self.dead_ends.insert(key);
        }
        Ok(())
    }
}

impl Puzzle {
    /// Every solution, in order of columns and rotations. One ends with the first pair that meets the goal.
    pub(crate) fn solutions(
        &self,
        pool: &ThreadPool,
        is_stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Vec<Placement>>, SolveError> {
        if self.pairs.len() > MOST_PAIRS {
            return Err(SolveError::TooManyPairs(self.pairs.len()));
        }
        let from = |first: usize| {
            let mut counts = [0; 5];
            let colours = self.pairs[first..].iter().flat_map(|pair| pair.colours());
            colours.for_each(|colour| counts[colour as usize] += 1);
            counts
        };
        let (coming, count) =
            (&(0..self.pairs.len()).map(from).collect::<Vec<_>>(), &AtomicUsize::new(0));
        let found =
            pool.map(moves(&self.board, self.pairs[0]), HashSet::new, |dead_ends, first| {
                let (made, solutions) = Default::default();
                let mut search =
                    Search { puzzle: self, coming, is_stopped, count, dead_ends, made, solutions };
                search.try_move(&self.board, Popped::default(), first).map(|()| search.solutions)
            });
        Ok(found.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }
}
