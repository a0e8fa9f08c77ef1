//! The exact search. It lists the distinct positions breadth first for as long as they fit in a
//! table, and then goes on from the last of them depth first, a batch at a time.

use super::board_batch::{BoardBatch, CAPACITY, Node, Word};
use super::clear_filter::{ClearFilter, Step};
use super::column_bound;
use super::problem::{Problem, RANKING_SAMPLES, RankedPath};
use crate::base::thread_pool::ThreadPool;
use crate::pad::{Error, Most, bits};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// The most positions that the table holds.
pub(super) const TABLE: usize = 200_000;
/// Positions that a job searches on from.
const JOB: usize = 64;
/// Jobs in a round. A job starts from the best route of earlier rounds only, so the answer doesn't
/// depend on the threads.
const ROUND: usize = 128;
/// Positions whose children are listed between two readings of the clock.
const LISTED_AT_ONCE: usize = 256;
/// A search with no time limit is refused past this many plain routes: a few minutes on one core.
const MOST_ROUTES: f64 = 3e10;
/// No processor's thread gets through more plain routes in a second.
const FASTEST: f64 = 5e9;

/// How an exact search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Proven,
    /// The search ran out of time, or surely would have.
    Unfinished,
}

pub(super) struct Exact<'a, W> {
    problem: &'a Problem<'a>,
    pool: &'a ThreadPool,
    /// Every position listed, and the index of the one before it.
    listed: Vec<Node<W>>,
    parents: Vec<u32>,
    /// Where the last layer begins, and its moves.
    frontier: usize,
    depth: usize,
    pub nodes: u64,
}

impl<'a, W: Word> Exact<'a, W> {
    pub(super) fn new(problem: &'a Problem, pool: &'a ThreadPool) -> Self {
        let listed: Vec<_> =
            bits::each(problem.starts).map(|at| Node::start(problem, at)).collect();
        let parents = vec![u32::MAX; listed.len()];
        Self { problem, pool, listed, parents, frontier: 0, depth: 0, nodes: 0 }
    }

    /// Improves `best` until nothing can outrank it, with a table of `table` positions.
    pub(super) fn search(&mut self, table: usize, best: &mut RankedPath) -> Result<Ending, Error> {
        let problem = self.problem;
        self.list(table, best);
        if self.frontier == self.listed.len() || self.depth >= problem.move_limit(best.rank) {
            return Ok(Ending::Proven);
        }
        let (routes, move_limit) = (routes(problem), problem.move_limit(best.rank));
        // Each route costs more where it is evaluated singly, and more again under skyfall.
        let samples = problem.request.skyfall.min(RANKING_SAMPLES);
        let price = if problem.is_plain { 1.0 } else { 20.0 } * (1.0 + f64::from(samples) / 4.0);
        let distinct = (self.listed.len() - self.frontier) as f64 / routes[self.depth];
        let work = |moves: usize| routes[moves] * distinct * price;
        match problem.deadline.left() {
            None if work(move_limit) > MOST_ROUTES => {
                let feasible =
                    (1..move_limit).take_while(|&moves| work(moves) <= MOST_ROUTES).count();
                let routes = format!("{:.0e}", routes[move_limit]);
                return Err(Error::TooLarge { moves: move_limit, routes, feasible });
            }
            Some(left)
                if work(move_limit) > left.as_secs_f64() * FASTEST * self.pool.threads() as f64 =>
            {
                return Ok(Ending::Unfinished);
            }
            _ => {}
        }
        // Routes no shorter than the best must score more, so the bound cuts them sooner.
        let shorter = (best.rank.cost.0 - 1).clamp(self.depth, move_limit);
        let mut lengths = [self.depth + 1..=shorter, shorter + 1..=move_limit].into_iter();
        let finished = lengths.all(|moves| self.deepen(moves, best));
        Ok(if finished { Ending::Proven } else { Ending::Unfinished })
    }

    /// Adds layers of distinct positions. A position that was reached before, in no more moves,
    /// leads to nothing new. With a time limit, listing gets half of the time that is left.
    fn list(&mut self, table: usize, best: &mut RankedPath) {
        let (problem, until) = (self.problem, self.problem.deadline.share(0.5));
        let mut seen: HashSet<_> = self.listed.iter().map(|node| node.dedup_key(problem)).collect();
        loop {
            let layer = self.frontier..self.listed.len();
            // Close to the end, the table would cost more than the repeats that it saves.
            let is_near_end = self.depth + 4 > problem.move_limit(best.rank);
            let is_full = layer.end + layer.len() * (problem.exits.len() - 1) > table;
            let moves = self.depth + 1;
            if layer.is_empty() || is_near_end || is_full || !self.deepen(moves..=moves, best) {
                return;
            }
            for parent in layer.clone() {
                if (parent - layer.start) % LISTED_AT_ONCE == 0 && until.has_passed() {
                    // The search goes on from the last whole layer.
                    self.listed.truncate(layer.end);
                    self.parents.truncate(layer.end);
                    return;
                }
                let node = self.listed[parent];
                for child in
                    node.children(problem).filter(|child| seen.insert(child.dedup_key(problem)))
                {
                    self.listed.push(child);
                    self.parents.push(parent as u32);
                }
            }
            (self.frontier, self.depth) = (layer.end, self.depth + 1);
        }
    }

    /// Tries every route of so many `moves` that passes the frontier. False if the time ran out.
    fn deepen(&mut self, moves: RangeInclusive<usize>, best: &mut RankedPath) -> bool {
        let problem = self.problem;
        for round in (self.frontier..self.listed.len()).step_by(JOB * ROUND) {
            if moves.is_empty() || *moves.start() > problem.move_limit(best.rank) {
                break;
            }
            let jobs = (round..self.listed.len()).step_by(JOB).take(ROUND);
            let batches = || {
                (
                    (self.depth..*moves.end()).map(|_| BoardBatch::new()).collect::<Vec<_>>(),
                    ClearFilter::new(),
                )
            };
            let results = self.pool.map(jobs, batches, |(batches, filter), first| {
                batches[0].fill(&self.listed[first..self.listed.len().min(first + JOB)]);
                let (moves, best) = (moves.clone(), best.clone());
                let mut job =
                    DepthFirst { exact: self, moves, batches, filter, first, best, nodes: 0 };
                (job.descend(0), job.best, job.nodes)
            });
            let finished = results.iter().all(|job| job.0);
            for (_, found, nodes) in results {
                best.keep_better(found);
                self.nodes += nodes;
            }
            if !finished {
                return false;
            }
        }
        true
    }

    /// The path to a node of the last of a job's batches. The first batch begins at the listed `first`.
    fn path(&self, first: usize, batches: &[BoardBatch<W>], mut index: usize) -> Vec<u8> {
        let mut path = Vec::new();
        for batch in batches.iter().rev() {
            path.push(batch.node(index).at);
            index = batch.parent(index);
        }
        let mut parent = self.parents[first + index];
        while let Some(node) = self.listed.get(parent as usize) {
            path.push(node.at);
            parent = self.parents[parent as usize];
        }
        path.reverse();
        path
    }
}

/// One job: a depth-first search from some positions of the frontier.
struct DepthFirst<'a, W> {
    exact: &'a Exact<'a, W>,
    /// The lengths of the routes to evaluate.
    moves: RangeInclusive<usize>,
    /// One for the frontier and one for each further move but the last. A node's parent is in the
    /// batch before.
    batches: &'a mut [BoardBatch<W>],
    filter: &'a mut ClearFilter<W>,
    /// The index of the first batch's first node among those listed.
    first: usize,
    best: RankedPath,
    nodes: u64,
}

impl<W: Word> DepthFirst<'_, W> {
    /// Searches on from the nodes in one batch. False if the time ran out.
    fn descend(&mut self, level: usize) -> bool {
        /// So many parents' children fit in half a batch.
        const GROUP: usize = CAPACITY / 16;
        let (problem, depth) = (self.exact.problem, self.exact.depth + level);
        let (shortest, longest) = (
            *self.moves.start().max(&(depth + 1)),
            problem.move_limit(self.best.rank).min(*self.moves.end()),
        );
        if problem.deadline.has_passed() {
            return false;
        }
        if shortest > longest {
            return true;
        }
        let least_score = problem.least_score(self.best.rank, shortest);
        column_bound::prune(problem, &mut self.batches[level], least_score, longest - depth);
        if depth + 1 == shortest {
            self.evaluate_children(level, least_score);
            // Routes that were ranked after the deadline had no skyfall, so they prove nothing.
            if problem.request.skyfall > 0 && problem.deadline.has_passed() {
                return false;
            }
        }
        if depth + 1 == longest {
            return true;
        }
        let parents = self.batches[level].len;
        self.batches[level + 1].len = 0;
        for start in (0..parents).step_by(GROUP) {
            let (above, below) = self.batches.split_at_mut(level + 1);
            below[0].expand(problem, &above[level], start..parents.min(start + GROUP));
            if below[0].len > CAPACITY / 2 || start + GROUP >= parents {
                if !self.descend(level + 1) {
                    return false;
                }
                self.batches[level + 1].len = 0;
            }
        }
        true
    }

    /// Evaluates the routes that end one step on from a batch, if they may reach `least_score`.
    fn evaluate_children(&mut self, level: usize, least_score: i32) {
        let (problem, batch) = (self.exact.problem, &self.batches[level]);
        let moves = self.exact.depth + level + 1;
        let mut offer = |index: usize, leaf: Node<W>| {
            let score = problem.evaluate(leaf.board()).score();
            if score >= problem.least_score(self.best.rank, moves) {
                let rank = problem.rank(leaf.board(), score, moves, leaf.turns.into());
                if rank > self.best.rank {
                    let mut path = self.exact.path(self.first, &self.batches[..=level], index);
                    path.push(leaf.at);
                    self.best = RankedPath { rank, path };
                }
            }
        };
        // A last step that changes nothing leaves a board that was evaluated a move earlier.
        if problem.is_plain && least_score > 0 && moves > 1 {
            let orbs =
                if problem.request.most == Most::Orbs { least_score } else { 3 * least_score };
            let (passing, steps) = self.filter.passing_steps(problem, batch, orbs as u32);
            self.nodes += steps;
            for Step { node, way } in passing {
                offer(node, batch.node(node).child(problem, way));
            }
            return;
        }
        for index in 0..batch.len {
            let node = batch.node(index);
            for leaf in
                node.children(problem).filter(|leaf| moves == 1 || leaf.planes != node.planes)
            {
                self.nodes += 1;
                offer(index, leaf);
            }
        }
    }
}

/// For each count of moves, the routes that never undo a step.
pub(super) fn routes(problem: &Problem) -> Vec<f64> {
    // By the last cell and the last heading, of which 8 is none.
    let mut ends = [[0.0; 9]; 42];
    bits::each(problem.starts).for_each(|start| ends[usize::from(start)][8] = 1.0);
    let count = |_| {
        let before = std::mem::replace(&mut ends, [[0.0; 9]; 42]);
        for (from, before) in (0..).zip(&before) {
            for (heading, to) in problem.steps(from) {
                let onward = before.iter().sum::<f64>() - before[usize::from(heading ^ 1)];
                ends[usize::from(to)][usize::from(heading)] += onward;
            }
        }
        before.as_flattened().iter().sum()
    };
    (0..=problem.max_moves).map(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::clock::{Deadline, TickingClock, ms};
    use crate::pad::{Board, Request};

    #[test]
    fn listing_stops_within_a_layer_when_its_time_is_up() {
        let board: Board = "RBGRLD/HRDBRG/BLRHGR/RGDRBL/DRHLRB".parse().unwrap();
        let (request, pool, level) =
            (Request::default(), ThreadPool::new(1), crate::base::simd::level());
        let list = |time| {
            let clock = TickingClock::default();
            let problem =
                Problem::new(&board, &request, level, Deadline::after(&clock, time)).unwrap();
            let mut exact = Exact::<u32>::new(&problem, &pool);
            exact.list(20_000, &mut problem.first_answer());
            (exact.depth, exact.listed.len(), problem.deadline.has_passed())
        };
        let (depth, listed, is_late) = list(Some(ms(100)));
        assert!(
            depth > 0 && depth < list(None).0 && !is_late,
            "{depth} layers, {listed} positions"
        );
    }
}
