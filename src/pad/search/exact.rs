//! The exact search. It lists the distinct positions breadth first for as long as they fit in a
//! table, and then goes on from the last of them depth first, a rack at a time.

use super::columns;
use super::crew::{Crew, Deadline};
use super::problem::{Found, Problem, RANKING_SAMPLES};
use super::rack::{CAPACITY, Node, Rack, Word};
use super::sieve::{Sieve, Step};
use crate::pad::{Error, Most, bits};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// The most positions that the table holds.
pub(super) const TABLE: usize = 200_000;
/// Positions that a job searches on from.
const JOB: usize = 64;
/// Jobs in a round. Each knows the best route of the rounds before, whatever the threads do.
const ROUND: usize = 128;
/// A search with no time limit is refused past this many plain routes: a few minutes on one core.
const MOST_ROUTES: f64 = 3e10;
/// No processor's thread gets through more plain routes in a second.
const FASTEST: f64 = 5e9;

/// How an exact search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Proven,
    /// It ran out of time, or surely would have.
    Unfinished,
}

pub(super) struct Exact<'a, W> {
    problem: &'a Problem<'a>,
    crew: &'a Crew,
    deadline: Deadline,
    /// Every position listed, and the index of the one before it.
    listed: Vec<Node<W>>,
    parents: Vec<u32>,
    /// Where the last layer begins, and its moves.
    frontier: usize,
    depth: usize,
    pub nodes: u64,
}

impl<'a, W: Word> Exact<'a, W> {
    pub(super) fn new(problem: &'a Problem, crew: &'a Crew, deadline: Deadline) -> Self {
        let listed: Vec<_> =
            bits::each(problem.starts).map(|at| Node::start(problem, at)).collect();
        let parents = vec![u32::MAX; listed.len()];
        Self { problem, crew, deadline, listed, parents, frontier: 0, depth: 0, nodes: 0 }
    }

    /// Improves `best` until nothing can outrank it, with a table of `table` positions.
    pub(super) fn search(&mut self, table: usize, best: &mut Found) -> Result<Ending, Error> {
        let problem = self.problem;
        self.list(table, best);
        if self.frontier == self.listed.len() || self.depth >= problem.horizon(best.rank) {
            return Ok(Ending::Proven);
        }
        let (routes, horizon) = (routes(problem), problem.horizon(best.rank));
        // Each route costs more where it is judged singly, and more again under skyfall.
        let samples = problem.request.skyfall.min(RANKING_SAMPLES);
        let price = if problem.is_plain { 1.0 } else { 20.0 } * (1.0 + f64::from(samples) / 4.0);
        let distinct = (self.listed.len() - self.frontier) as f64 / routes[self.depth];
        let work = |moves: usize| routes[moves] * distinct * price;
        match self.deadline.left() {
            None if work(horizon) > MOST_ROUTES => {
                let feasible = (1..horizon).take_while(|&moves| work(moves) <= MOST_ROUTES).count();
                let routes = format!("{:.0e}", routes[horizon]);
                return Err(Error::TooLarge { moves: horizon, routes, feasible });
            }
            Some(left)
                if work(horizon) > left.as_secs_f64() * FASTEST * self.crew.threads() as f64 =>
            {
                return Ok(Ending::Unfinished);
            }
            _ => {}
        }
        // Routes no shorter than the best must be worth more, so the bound cuts them sooner.
        let shorter = (best.rank.cost.0 - 1).clamp(self.depth, horizon);
        let mut lengths = [self.depth + 1..=shorter, shorter + 1..=horizon].into_iter();
        let finished = lengths.all(|moves| self.deepen(moves, best));
        Ok(if finished { Ending::Proven } else { Ending::Unfinished })
    }

    /// Adds layers of distinct positions. One that was met before, by no more moves, leads to
    /// nothing new.
    fn list(&mut self, table: usize, best: &mut Found) {
        let problem = self.problem;
        let mut seen: HashSet<_> = self.listed.iter().map(|node| node.essence(problem)).collect();
        loop {
            let layer = self.frontier..self.listed.len();
            // Close to the end, the table would cost more than the repeats that it saves.
            let is_near_end = self.depth + 4 > problem.horizon(best.rank);
            let is_full = layer.end + layer.len() * (problem.exits.len() - 1) > table;
            let moves = self.depth + 1;
            if layer.is_empty() || is_near_end || is_full || !self.deepen(moves..=moves, best) {
                return;
            }
            for parent in layer.clone() {
                let node = self.listed[parent];
                for child in
                    node.children(problem).filter(|child| seen.insert(child.essence(problem)))
                {
                    self.listed.push(child);
                    self.parents.push(parent as u32);
                }
            }
            (self.frontier, self.depth) = (layer.end, self.depth + 1);
        }
    }

    /// Tries every route of so many `moves` that passes the frontier. False if the time ran out.
    fn deepen(&mut self, moves: RangeInclusive<usize>, best: &mut Found) -> bool {
        let problem = self.problem;
        for round in (self.frontier..self.listed.len()).step_by(JOB * ROUND) {
            if moves.is_empty() || *moves.start() > problem.horizon(best.rank) {
                break;
            }
            let jobs = (round..self.listed.len()).step_by(JOB).take(ROUND);
            let racks = || {
                ((self.depth..*moves.end()).map(|_| Rack::new()).collect::<Vec<_>>(), Sieve::new())
            };
            let dives = self.crew.map(jobs, racks, |(racks, sieve), first| {
                racks[0].fill(&self.listed[first..self.listed.len().min(first + JOB)]);
                let (moves, best) = (moves.clone(), best.clone());
                let mut dive = Dive { exact: self, moves, racks, sieve, first, best, nodes: 0 };
                (dive.descend(0), dive.best, dive.nodes)
            });
            let finished = dives.iter().all(|dive| dive.0);
            for (_, found, nodes) in dives {
                best.keep_better(found);
                self.nodes += nodes;
            }
            if !finished {
                return false;
            }
        }
        true
    }

    /// The path to a node of the last of a dive's racks. The first rack begins at the listed `first`.
    fn path(&self, first: usize, racks: &[Rack<W>], mut index: usize) -> Vec<u8> {
        let mut path = Vec::new();
        for rack in racks.iter().rev() {
            path.push(rack.node(index).at);
            index = rack.parent(index);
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

/// One job's way down from the frontier.
struct Dive<'a, W> {
    exact: &'a Exact<'a, W>,
    /// The lengths of the routes to judge.
    moves: RangeInclusive<usize>,
    /// One for the frontier and one for each further move but the last. A node's parent is in the
    /// rack before.
    racks: &'a mut [Rack<W>],
    sieve: &'a mut Sieve<W>,
    /// The index of the first rack's first node among those listed.
    first: usize,
    best: Found,
    nodes: u64,
}

impl<W: Word> Dive<'_, W> {
    /// Searches on from the nodes in one rack. False if the time ran out.
    fn descend(&mut self, level: usize) -> bool {
        /// So many parents' children fit in half a rack.
        const GROUP: usize = CAPACITY / 16;
        let (problem, depth) = (self.exact.problem, self.exact.depth + level);
        let (shortest, longest) = (
            *self.moves.start().max(&(depth + 1)),
            problem.horizon(self.best.rank).min(*self.moves.end()),
        );
        if self.exact.deadline.has_passed() {
            return false;
        }
        if shortest > longest {
            return true;
        }
        let floor = problem.floor(self.best.rank, shortest);
        columns::prune(problem, &mut self.racks[level], floor, longest - depth);
        if depth + 1 == shortest {
            self.judge(level, floor);
        }
        if depth + 1 == longest {
            return true;
        }
        let parents = self.racks[level].len;
        self.racks[level + 1].len = 0;
        for start in (0..parents).step_by(GROUP) {
            let (above, below) = self.racks.split_at_mut(level + 1);
            below[0].expand(problem, &above[level], start..parents.min(start + GROUP));
            if below[0].len > CAPACITY / 2 || start + GROUP >= parents {
                if !self.descend(level + 1) {
                    return false;
                }
                self.racks[level + 1].len = 0;
            }
        }
        true
    }

    /// Judges the routes that end one step on from a rack, if they may be worth `floor`.
    fn judge(&mut self, level: usize, floor: i32) {
        let (problem, rack) = (self.exact.problem, &self.racks[level]);
        let moves = self.exact.depth + level + 1;
        let mut weigh = |index: usize, leaf: Node<W>| {
            let worth = problem.verdict(leaf.board()).worth();
            if worth >= problem.floor(self.best.rank, moves) {
                let rank = problem.rank(leaf.board(), worth, moves, leaf.turns.into());
                if rank > self.best.rank {
                    let mut path = self.exact.path(self.first, &self.racks[..=level], index);
                    path.push(leaf.at);
                    self.best = Found { rank, path };
                }
            }
        };
        // A last step that changes nothing leaves a board that was judged a move earlier.
        if problem.is_plain && floor > 0 && moves > 1 {
            let orbs = if problem.request.most == Most::Orbs { floor } else { 3 * floor };
            let (hopefuls, steps) = self.sieve.sift(problem, rack, orbs as u32);
            self.nodes += steps;
            for Step { node, way } in hopefuls {
                weigh(node, rack.node(node).child(problem, way));
            }
            return;
        }
        for index in 0..rack.len {
            let node = rack.node(index);
            for leaf in
                node.children(problem).filter(|leaf| moves == 1 || leaf.planes != node.planes)
            {
                self.nodes += 1;
                weigh(index, leaf);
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
