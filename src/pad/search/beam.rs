//! One pass of beam search: every kept position takes every step, and the best rated of the
//! results are kept in turn.

use super::board_batch::{Node, Word};
use super::expander::{CLOSED, Candidate, Expander, keep_best};
use super::goal_heuristic::GoalHeuristic;
use super::network::Network;
use super::problem::{Problem, RankedPath};
use crate::base::clock::Deadline;
use crate::base::thread_pool::ThreadPool;
use crate::pad::bits;
use fearless_simd::{Level, dispatch};
use std::mem::take;

/// Parents in one job.
const JOB: usize = 512;
/// With skyfall, the steps taken beyond the shortest route.
const SKYFALL_STEPS: usize = 4;
/// The narrowest beam that the clock may force.
const NARROWEST: usize = 16;
/// The positions that are rated however short the time is, so that the answer makes some combos.
pub(super) const LEAST_NODES: u64 = 1000;

/// How wide a pass is.
#[derive(Clone, Copy)]
pub(super) struct Width<'a> {
    pub most: usize,
    /// The pass narrows as needed to end at about this time.
    pub until: Deadline<'a>,
}

/// How a pass went.
#[derive(Clone, Copy, Default)]
pub(super) struct Report {
    /// Whether the pass had to drop any position. If not, a wider pass would find no more.
    pub was_full: bool,
    /// Whether the time limit made the pass narrower than `Width::most`.
    pub was_narrowed: bool,
}

pub(super) struct Beam<'a, W> {
    pub problem: &'a Problem<'a>,
    pub heuristic: GoalHeuristic<'a>,
    network: &'a Network,
    pool: &'a ThreadPool,
    /// Whether routes are compared by skyfall, if the request asks for that.
    pub samples_skyfall: bool,
    layer: Vec<Node<W>>,
    next: Vec<Node<W>>,
    /// A slot for each heading of each node of the layer: the child's rating, and its hash.
    ratings: Vec<i16>,
    hashes: Vec<u32>,
    /// The slots of the children that are kept.
    chosen: Vec<u32>,
    /// The hashes of recently kept positions. A newer one may push out an older.
    seen: Vec<u32>,
    /// For each node of each past layer, the set of headings whose children were kept. Children
    /// stay in their parents' order, so this byte a node is enough to trace any route back.
    kept: Vec<Vec<u8>>,
    /// Seconds for one node of a layer, as last measured.
    seconds_per_node: f64,
    /// Positions rated.
    pub nodes: u64,
}

impl<'a, W: Word> Beam<'a, W> {
    pub(super) fn new(problem: &'a Problem, network: &'a Network, pool: &'a ThreadPool) -> Self {
        Self {
            problem,
            heuristic: GoalHeuristic::new(problem),
            network,
            pool,
            samples_skyfall: true,
            layer: Vec::new(),
            next: Vec::new(),
            ratings: Vec::new(),
            hashes: Vec::new(),
            chosen: Vec::new(),
            seen: Vec::new(),
            kept: Vec::new(),
            seconds_per_node: 1e-7,
            nodes: 0,
        }
    }

    /// Searches on from `roots`, paths of one length, and improves `best`. `watch` sees each layer.
    pub(super) fn run(
        &mut self,
        roots: &[Vec<u8>],
        width: Width,
        best: &mut RankedPath,
        mut watch: impl FnMut(&[Node<W>]),
    ) -> Report {
        let (problem, begun) = (self.problem, roots[0].len() - 1);
        self.layer.clear();
        self.layer.extend(roots.iter().map(|path| Node::after(problem, path)));
        self.kept.clear();
        self.seen.clear();
        let room = 4 * self.affordable(width, best, begun);
        self.seen.resize(room.next_power_of_two().max(1 << 12), 0);
        // The highest score that this pass has met, and at which move.
        let (mut peak, mut peaked) = (i32::MIN, begun);
        let mut report = Report::default();
        for moves in begun + 1.. {
            let steps_without_gain = if peak >= problem.upper_bound && problem.request.skyfall > 0 {
                SKYFALL_STEPS
            } else {
                problem.size.area()
            };
            if moves > problem.move_limit(best.rank).min(peaked + steps_without_gain)
                || self.layer.is_empty()
            {
                break;
            }
            let (began, parents) = (problem.deadline.left(), self.layer.len());
            let Some(candidates) = self.rate_children() else { break };
            if let Some(top) = candidates.first().filter(|top| top.score > peak) {
                (peak, peaked) = (top.score, moves);
            }
            candidates.iter().for_each(|candidate| self.offer(roots, candidate, moves, best));
            if moves >= problem.move_limit(best.rank) || self.deadline().has_passed() {
                break;
            }
            let affordable = self.affordable(width, best, moves);
            let is_full = self.select(affordable);
            report.was_full |= is_full;
            report.was_narrowed |= is_full && affordable < width.most;
            self.advance();
            watch(&self.layer);
            if let (Some(began), Some(left), NARROWEST..) =
                (began, problem.deadline.left(), parents)
            {
                let measured = (began - left).as_secs_f64() / parents as f64;
                self.seconds_per_node = 0.5 * (self.seconds_per_node + measured);
            }
        }
        report
    }

    /// The problem's deadline, which applies once the first [`LEAST_NODES`] have been rated.
    pub(super) fn deadline(&self) -> Deadline<'a> {
        if self.nodes < LEAST_NODES { Deadline::NEVER } else { self.problem.deadline }
    }

    /// The width at which the steps still to come would use up the time.
    fn affordable(&self, width: Width, best: &RankedPath, moves: usize) -> usize {
        let Some(left) = width.until.left() else { return width.most };
        let move_limit = self.problem.move_limit(best.rank);
        let likely = move_limit.min(best.rank.moves.0.max(moves) + self.problem.size.area() / 2);
        let steps = likely.saturating_sub(moves).max(1);
        ((left.as_secs_f64() / steps as f64 / self.seconds_per_node) as usize)
            .max(NARROWEST)
            .min(width.most)
    }

    /// Fills the slots, and returns the children with the highest scores. `None` if the time ran out.
    fn rate_children(&mut self) -> Option<Vec<Candidate>> {
        let (problem, network, deadline) = (self.problem, self.network, self.deadline());
        let headings = problem.exits.len();
        let (mut ratings, mut hashes) = (take(&mut self.ratings), take(&mut self.hashes));
        let heuristic = &self.heuristic;
        ratings.resize(self.layer.len() * headings, CLOSED);
        hashes.resize(ratings.len(), 0);
        let slots = ratings.chunks_mut(JOB * headings).zip(hashes.chunks_mut(JOB * headings));
        let expander = || Expander::new(network, heuristic);
        let jobs = self.layer.chunks(JOB).zip(slots).enumerate();
        let done =
            self.pool.map(jobs, expander, |expander, (job, (parents, (ratings, hashes)))| {
                expander.rate(heuristic, deadline, parents, ratings, hashes, job * JOB * headings)
            });
        (self.ratings, self.hashes) = (ratings, hashes);
        let mut candidates = Vec::new();
        for job in done {
            let (count, more) = job?;
            self.nodes += count;
            more.into_iter().for_each(|candidate| keep_best(problem, &mut candidates, candidate));
        }
        Some(candidates)
    }

    fn offer(&self, roots: &[Vec<u8>], candidate: &Candidate, moves: usize, best: &mut RankedPath) {
        let (problem, headings) = (self.problem, self.problem.exits.len());
        if candidate.score < problem.least_score(best.rank, moves) {
            return;
        }
        let parent = candidate.slot.0 / headings;
        let child = self.layer[parent].stepped(problem, (candidate.slot.0 % headings) as u8);
        let (score, turns) = (candidate.score, child.turns.into());
        let rank = if self.samples_skyfall {
            problem.rank(child.board(), score, moves, turns)
        } else {
            problem.rank_without_skyfall(score, moves, turns)
        };
        if rank > best.rank {
            let mut path = self.path(roots, parent);
            path.push(child.at);
            *best = RankedPath { rank, path };
        }
    }

    /// The path to a node of the layer.
    fn path(&self, roots: &[Vec<u8>], mut index: usize) -> Vec<u8> {
        let mut headings = Vec::new();
        for kept in self.kept.iter().rev() {
            let mut parent = 0;
            while index >= kept[parent].count_ones() as usize {
                index -= kept[parent].count_ones() as usize;
                parent += 1;
            }
            headings.extend(bits::each(kept[parent].into()).nth(index));
            index = parent;
        }
        let mut path = roots[index].clone();
        for &heading in headings.iter().rev() {
            path.push(
                path[path.len() - 1]
                    .wrapping_add_signed(self.problem.strides[usize::from(heading)]),
            );
        }
        path
    }

    /// Marks the best `width` children as kept, less those seen before, and says if there were more.
    fn select(&mut self, width: usize) -> bool {
        let (cut, mut ties) = threshold(self.problem.level, &self.ratings, width);
        let (headings, mask) = (self.problem.exits.len(), self.seen.len() - 1);
        self.chosen.resize(width.min(self.ratings.len()) + 1, 0);
        let (chosen, mut count) = (&mut self.chosen[..], 0);
        // In two loops without branches, so that reads of the table overlap.
        for (slot, &rating) in (0..).zip(&self.ratings) {
            let is_kept_tie = (rating == cut) & (ties > 0);
            ties -= usize::from(is_kept_tie);
            chosen[count] = slot;
            count += usize::from((rating > cut) | is_kept_tie);
        }
        let (mut kept, mut new) = (vec![0; self.layer.len()], 0);
        for place in 0..count {
            let (slot, hash) = (chosen[place] as usize, self.hashes[chosen[place] as usize]);
            let is_new = std::mem::replace(&mut self.seen[hash as usize & mask], hash) != hash;
            kept[slot >> headings.trailing_zeros()] |= u8::from(is_new) << (slot & (headings - 1));
            chosen[new] = slot as u32;
            new += usize::from(is_new);
        }
        self.chosen.truncate(new);
        self.kept.push(kept);
        cut != CLOSED
    }

    /// Makes the kept children the layer.
    fn advance(&mut self) {
        let (problem, layer, headings) = (self.problem, &self.layer, self.problem.exits.len());
        self.next.resize(self.chosen.len(), layer[0]);
        let jobs = self.chosen.chunks(8 * JOB).zip(self.next.chunks_mut(8 * JOB));
        self.pool.map(
            jobs,
            || (),
            |(), (slots, children)| {
                for (&slot, child) in slots.iter().zip(children) {
                    let parent = &layer[slot as usize >> headings.trailing_zeros()];
                    *child = parent.stepped(problem, (slot as usize & (headings - 1)) as u8);
                }
            },
        );
        std::mem::swap(&mut self.layer, &mut self.next);
    }
}

/// The rating above which at most `width` lie, and how many of its equals make up the width.
fn threshold(level: Level, ratings: &[i16], width: usize) -> (i16, usize) {
    // Counts of 16 bits take the fewest vector instructions.
    let above = |cut: i16| -> usize {
        dispatch!(level, _simd => ratings.chunks(1 << 15).map(|ratings| {
            usize::from(ratings.iter().map(|&rating| u16::from(rating > cut)).sum::<u16>())
        }).sum())
    };
    let (mut low, mut high) = (CLOSED, i16::MAX);
    while low < high {
        let middle = ((i32::from(low) + i32::from(high)) >> 1) as i16;
        (low, high) = if above(middle) > width { (middle + 1, high) } else { (low, middle) };
    }
    (low, if low == CLOSED { 0 } else { width - above(low) })
}
