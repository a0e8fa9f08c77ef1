//! One thread's share of a step of the beam: it makes the children of some parents, and rates them.

use super::board_batch::{BoardBatch, CAPACITY, Node, ROOM, Row, Settled, Word};
use super::goal_heuristic::GoalHeuristic;
use super::network::{Network, ONE, Rater};
use super::problem::Problem;
use crate::base::clock::Deadline;
use std::cmp::Reverse;

/// The rating of a step that isn't open.
pub(super) const CLOSED: i16 = i16::MIN;
/// What a turn of the finger takes from a rating, for each move that the turn costs.
const TURN: i32 = ONE;
/// With skyfall, the routes compared at each step.
const SKYFALL_CANDIDATES: usize = 12;
/// The parents whose children fit in one batch. The clock is read before each such group.
pub(super) const GROUP: usize = CAPACITY / 8;

/// A child that may be the best route so far. A greater candidate is more promising.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub score: i32,
    turns: Reverse<u8>,
    pub slot: Reverse<usize>,
}

pub(super) struct Expander<'a, W> {
    parents: BoardBatch<W>,
    children: BoardBatch<W>,
    hashes: Box<Row<W>>,
    settled: Box<Settled<W>>,
    rater: Rater<'a, W>,
}

impl<'a, W: Word> Expander<'a, W> {
    pub(super) fn new(network: &'a Network, heuristic: &GoalHeuristic) -> Self {
        let rater = Rater::new(network, &heuristic.kinds, heuristic.combos);
        Self {
            parents: BoardBatch::new(),
            children: BoardBatch::new(),
            hashes: Box::new(Row([W::of(0); ROOM])),
            settled: Settled::new(),
            rater,
        }
    }

    /// Releases the orb on each child, and leaves the boards as the network should see them.
    fn release_children(
        &mut self,
        problem: &Problem,
        heuristic: &GoalHeuristic,
        bonuses: &mut [i32],
    ) {
        let Self { children, settled, .. } = self;
        if problem.is_plain {
            settled.settle(problem, children);
        }
        for (index, bonus) in bonuses[..children.len].iter_mut().enumerate() {
            if problem.is_plain {
                *bonus =
                    heuristic.plain(settled.score[index], settled.combos.0[index].into() as i32);
                continue;
            }
            let (planes, at) = (children.node(index).board(), children.node(index).at);
            let evaluation = problem.evaluate(planes);
            let view = heuristic.view(planes, at, &evaluation);
            children.set_board(index, view.planes);
            settled.set(index, view.left, view.combos, evaluation.score());
            *bonus = view.bonus;
        }
    }

    /// Fills the slots of these parents. Returns the count of children and the best of them, or
    /// `None` if the deadline passed first.
    pub(super) fn rate(
        &mut self,
        heuristic: &GoalHeuristic,
        deadline: Deadline,
        parents: &[Node<W>],
        ratings: &mut [i16],
        hashes: &mut [u32],
        first_slot: usize,
    ) -> Option<(u64, Vec<Candidate>)> {
        let problem = heuristic.problem;
        let (mut count, mut candidates, mut least_score) = (0, Vec::new(), i32::MIN);
        let (mut bonuses, mut rated) = ([0; ROOM], [0; ROOM]);
        let ties_matter = problem.request.skyfall > 0 || problem.request.turn_cost > 0;
        for (group, parents) in parents.chunks(GROUP).enumerate() {
            if deadline.has_passed() {
                return None;
            }
            let headings = problem.exits.len();
            ratings[group * GROUP * headings..][..parents.len() * headings].fill(CLOSED);
            self.parents.fill(parents);
            self.children.len = 0;
            self.children.expand(problem, &self.parents, 0..parents.len());
            self.children.hash(problem, &mut self.hashes);
            self.release_children(problem, heuristic, &mut bonuses);
            self.rater.rate(problem, &self.children, &self.settled, &mut rated);
            for index in 0..self.children.len {
                let parent = group * GROUP + self.children.parent(index);
                let slot = parent * headings + usize::from(self.children.node(index).heading);
                let score = self.settled.score[index];
                hashes[slot] = self.hashes.0[index].into() as u32;
                let turns = self.children.node(index).dedup_key(problem).turns;
                let turning = TURN * problem.request.turn_cost as i32 * i32::from(turns);
                // Coarser than the network's units, to leave room for the goals' bonuses.
                ratings[slot] =
                    ((rated[index] + bonuses[index] - turning) >> 4).clamp(-32_000, 32_000) as i16;
                if score >= least_score {
                    let (turns, slot) = (Reverse(turns), Reverse(first_slot + slot));
                    keep_best(problem, &mut candidates, Candidate { score, turns, slot });
                    least_score = score + i32::from(!ties_matter);
                }
            }
            count += self.children.len as u64;
        }
        Some((count, candidates))
    }
}

/// Adds a candidate to a list of the best few, which stays in order.
pub(super) fn keep_best(problem: &Problem, candidates: &mut Vec<Candidate>, candidate: Candidate) {
    candidates.insert(candidates.partition_point(|other| *other > candidate), candidate);
    candidates.truncate(if problem.request.skyfall > 0 { SKYFALL_CANDIDATES } else { 1 });
}
