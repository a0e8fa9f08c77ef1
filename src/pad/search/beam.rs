//! One pass of beam search: every kept position takes every step, and the best rated of the
//! results are kept in turn.

use super::bench::{Bench, CLOSED, Finalist, shortlist};
use super::crew::{Crew, Deadline};
use super::guide::Guide;
use super::network::Network;
use super::problem::{Found, Problem};
use super::rack::{Node, Word};
use crate::pad::bits;
use std::mem::take;
use std::time::Instant;

/// Parents in one job.
const JOB: usize = 512;
/// With skyfall, the steps taken beyond the shortest route.
const SKYFALL_STEPS: usize = 4;
/// The narrowest beam that the clock may force.
const NARROWEST: usize = 48;

/// How wide a pass is.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub most: usize,
    /// It narrows as needed to end about then.
    pub until: Deadline,
}

/// How a pass went.
#[derive(Clone, Copy, Default)]
pub(super) struct Report {
    /// Whether it had to drop any position. If not, a wider pass would find no more.
    pub was_full: bool,
    /// Whether the clock made it narrower than it might have been.
    pub was_hurried: bool,
}

pub(super) struct Beam<'a, W> {
    pub problem: &'a Problem<'a>,
    pub guide: Guide<'a>,
    network: &'a Network,
    crew: &'a Crew,
    deadline: Deadline,
    layer: Vec<Node<W>>,
    next: Vec<Node<W>>,
    /// A slot for each heading of each node of the layer: the child's rating, and its hash.
    ratings: Vec<i16>,
    hashes: Vec<u32>,
    /// The hashes of recently kept positions. A newer one may push out an older.
    seen: Vec<u32>,
    /// For each node of each past layer, the set of headings whose children were kept. Children
    /// stay in their parents' order, so this byte a node is enough to trace any route back.
    kept: Vec<Vec<u8>>,
    /// Seconds for one node of a layer, as last measured.
    pace: f64,
    /// Positions rated.
    pub nodes: u64,
}

impl<'a, W: Word> Beam<'a, W> {
    pub(super) fn new(
        problem: &'a Problem,
        network: &'a Network,
        crew: &'a Crew,
        deadline: Deadline,
    ) -> Self {
        Self {
            problem,
            guide: Guide::new(problem),
            network,
            crew,
            deadline,
            layer: Vec::new(),
            next: Vec::new(),
            ratings: Vec::new(),
            hashes: Vec::new(),
            seen: Vec::new(),
            kept: Vec::new(),
            pace: 1e-7,
            nodes: 0,
        }
    }

    /// Searches on from `roots`, paths of one length, and improves `best`. `watch` sees each layer.
    pub(super) fn run(
        &mut self,
        roots: &[Vec<u8>],
        width: Width,
        best: &mut Found,
        mut watch: impl FnMut(&[Node<W>]),
    ) -> Report {
        let (problem, begun) = (self.problem, roots[0].len() - 1);
        self.layer.clear();
        self.layer.extend(roots.iter().map(|path| Node::after(problem, path)));
        self.kept.clear();
        self.seen.clear();
        let room = 4 * self.affordable(width, best, begun);
        self.seen.resize(room.next_power_of_two().max(1 << 12), 0);
        // The most worth that this pass has met, and at which move.
        let (mut peak, mut peaked) = (i32::MIN, begun);
        let mut report = Report::default();
        for moves in begun + 1.. {
            let patience = if peak >= problem.ceiling && problem.request.skyfall > 0 {
                SKYFALL_STEPS
            } else {
                problem.size.area()
            };
            if moves > problem.horizon(best.rank).min(peaked + patience) || self.layer.is_empty() {
                break;
            }
            let (began, parents) = (Instant::now(), self.layer.len());
            let Some(finalists) = self.rate_children() else { break };
            if let Some(top) = finalists.first().filter(|top| top.worth > peak) {
                (peak, peaked) = (top.worth, moves);
            }
            finalists.iter().for_each(|finalist| self.offer(roots, finalist, moves, best));
            if moves >= problem.horizon(best.rank) {
                break;
            }
            let affordable = self.affordable(width, best, moves);
            let is_full = self.select(affordable);
            report.was_full |= is_full;
            report.was_hurried |= is_full && affordable < width.most;
            self.advance();
            watch(&self.layer);
            if parents >= NARROWEST {
                self.pace = 0.5 * (self.pace + began.elapsed().as_secs_f64() / parents as f64);
            }
        }
        report
    }

    /// The width at which the steps still to come would use up the time.
    fn affordable(&self, width: Width, best: &Found, moves: usize) -> usize {
        let Some(left) = width.until.left() else { return width.most };
        let horizon = self.problem.horizon(best.rank);
        let likely = horizon.min(best.rank.moves.0.max(moves) + self.problem.size.area() / 2);
        let steps = likely.saturating_sub(moves).max(1);
        ((left.as_secs_f64() / steps as f64 / self.pace) as usize).max(NARROWEST).min(width.most)
    }

    /// Fills the slots, and returns the children of most worth. `None` if the time ran out.
    fn rate_children(&mut self) -> Option<Vec<Finalist>> {
        let Self { problem, network, deadline, .. } = *self;
        let headings = problem.exits.len();
        let (mut ratings, mut hashes) = (take(&mut self.ratings), take(&mut self.hashes));
        let guide = &self.guide;
        ratings.resize(self.layer.len() * headings, CLOSED);
        hashes.resize(ratings.len(), 0);
        let slots = ratings.chunks_mut(JOB * headings).zip(hashes.chunks_mut(JOB * headings));
        let bench = || Bench::new(network, guide);
        let jobs = self.layer.chunks(JOB).zip(slots).enumerate();
        let done = self.crew.map(jobs, bench, |bench, (job, (parents, (ratings, hashes)))| {
            // The first steps are always taken, so that there is a fair answer however short the time.
            let may_stop = self.nodes > 4096 && deadline.has_passed();
            (!may_stop)
                .then(|| bench.rate(problem, guide, parents, ratings, hashes, job * JOB * headings))
        });
        (self.ratings, self.hashes) = (ratings, hashes);
        let mut finalists = Vec::new();
        for job in done {
            let (count, more) = job?;
            self.nodes += count;
            more.into_iter().for_each(|finalist| shortlist(problem, &mut finalists, finalist));
        }
        Some(finalists)
    }

    fn offer(&self, roots: &[Vec<u8>], finalist: &Finalist, moves: usize, best: &mut Found) {
        let (problem, headings) = (self.problem, self.problem.exits.len());
        if finalist.worth < problem.floor(best.rank, moves) {
            return;
        }
        let parent = finalist.slot.0 / headings;
        let child = self.layer[parent].stepped(problem, (finalist.slot.0 % headings) as u8);
        let rank = problem.rank(child.board(), finalist.worth, moves, child.turns.into());
        if rank > best.rank {
            let mut path = self.path(roots, parent);
            path.push(child.at);
            *best = Found { rank, path };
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
        let (cut, mut ties) = threshold(&self.ratings, width);
        let (headings, mask) = (self.problem.exits.len(), self.seen.len() - 1);
        let mut kept = vec![0; self.layer.len()];
        let mut chosen = [0; 1024];
        // In two loops without branches, so that reads of the table overlap.
        for (block, ratings) in self.ratings.chunks(chosen.len()).enumerate() {
            let mut count = 0;
            for (slot, &rating) in (block * chosen.len()..).zip(ratings) {
                let is_lucky = (rating == cut) & (ties > 0);
                ties -= usize::from(is_lucky);
                chosen[count % 1024] = slot;
                count += usize::from((rating > cut) | is_lucky);
            }
            for &slot in &chosen[..count] {
                let hash = self.hashes[slot];
                let is_new = std::mem::replace(&mut self.seen[hash as usize & mask], hash) != hash;
                kept[slot >> headings.trailing_zeros()] |=
                    u8::from(is_new) << (slot & (headings - 1));
            }
        }
        self.kept.push(kept);
        cut != CLOSED
    }

    /// Makes the kept children the layer.
    fn advance(&mut self) {
        let (problem, kept) = (self.problem, &self.kept[self.kept.len() - 1]);
        let count = |kept: &[u8]| kept.iter().map(|set| set.count_ones() as usize).sum::<usize>();
        self.next.resize(count(kept), self.layer[0]);
        let mut rest = &mut self.next[..];
        let jobs = self.layer.chunks(8 * JOB).zip(kept.chunks(8 * JOB)).map(|(parents, kept)| {
            (parents, kept, rest.split_off_mut(..count(kept)).expect("the counts add up"))
        });
        self.crew.map(
            jobs,
            || (),
            |(), (parents, kept, children)| {
                let (mut parent, mut set) = (0, kept[0]);
                for child in children {
                    while set == 0 {
                        parent += 1;
                        set = kept[parent];
                    }
                    *child = parents[parent].stepped(problem, set.trailing_zeros() as u8);
                    set &= set - 1;
                }
            },
        );
        std::mem::swap(&mut self.layer, &mut self.next);
    }
}

/// The rating above which fewer than `width` lie, and how many of its equals make up the width.
fn threshold(ratings: &[i16], width: usize) -> (i16, usize) {
    const BINS: usize = 2048;
    let top = ratings.iter().fold(CLOSED, |top, &rating| top.max(rating));
    // Several tables, so that runs of closed slots don't wait on one counter. The last bin gathers
    // all that are hopeless.
    let mut counts = [[0u32; BINS]; 4];
    for slots in ratings.as_chunks::<4>().0 {
        for (counts, &rating) in counts.iter_mut().zip(slots) {
            counts[usize::from(top.abs_diff(rating)).min(BINS - 1)] += 1;
        }
    }
    let mut room = width;
    for below in 0..BINS - 1 {
        let count = counts.iter().map(|counts| counts[below] as usize).sum::<usize>();
        let rating = top.saturating_sub(below as i16);
        if count > room && rating != CLOSED {
            return (rating, room);
        }
        room = room.saturating_sub(count);
    }
    let hopeless = top.saturating_sub(BINS as i16 - 1);
    let open = ratings.iter().filter(|&&rating| rating != CLOSED).count();
    if open > width { (hopeless, 0) } else { (CLOSED, 0) }
}
