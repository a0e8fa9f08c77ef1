//! One thread's share of a step of the beam: it makes the children of some parents, and rates them.

use super::guide::Guide;
use super::network::{Network, ONE, Rater};
use super::problem::Problem;
use super::rack::{CAPACITY, Node, ROOM, Rack, Settled, Word};
use std::cmp::Reverse;

/// The rating of a step that isn't open.
pub(super) const CLOSED: i16 = i16::MIN;
/// What each move's worth of turning takes from a rating.
const TURN: i32 = ONE;
/// With skyfall, the routes compared at each step.
const FINALISTS: usize = 12;
/// So many parents' children fit in a rack.
const GROUP: usize = CAPACITY / 8;

/// A child that may be the best route so far. The greater is the more promising.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Finalist {
    pub worth: i32,
    turns: Reverse<u8>,
    pub slot: Reverse<usize>,
}

pub(super) struct Bench<'a, W> {
    parents: Rack<W>,
    children: Rack<W>,
    settled: Box<Settled<W>>,
    rater: Rater<'a, W>,
}

impl<'a, W: Word> Bench<'a, W> {
    pub(super) fn new(network: &'a Network, guide: &Guide) -> Self {
        let rater = Rater::new(network, &guide.kinds, guide.combos);
        Self { parents: Rack::new(), children: Rack::new(), settled: Settled::new(), rater }
    }

    /// Lets go of the children, and leaves them as the network is to see them.
    fn show(&mut self, problem: &Problem, guide: &Guide, bonuses: &mut [i32]) {
        let Self { children, settled, .. } = self;
        if problem.is_plain {
            settled.settle(problem, children);
        }
        for (index, bonus) in bonuses[..children.len].iter_mut().enumerate() {
            if problem.is_plain {
                *bonus = guide.plain(settled.worth[index], settled.combos.0[index].into() as i32);
                continue;
            }
            let (planes, at) = (children.node(index).board(), children.node(index).at);
            let verdict = problem.verdict(planes);
            let view = guide.view(planes, at, &verdict);
            children.set_board(index, view.planes);
            settled.set(index, view.left, view.combos, verdict.worth());
            *bonus = view.bonus;
        }
    }

    /// Fills the slots of these parents. Returns the count of children, and the best of them.
    pub(super) fn rate(
        &mut self,
        problem: &Problem,
        guide: &Guide,
        parents: &[Node<W>],
        ratings: &mut [i16],
        hashes: &mut [u32],
        first_slot: usize,
    ) -> (u64, Vec<Finalist>) {
        let (mut count, mut finalists, mut bar) = (0, Vec::new(), i32::MIN);
        let (mut bonuses, mut rated) = ([0; ROOM], [0; ROOM]);
        let ties_matter = problem.request.skyfall > 0 || problem.request.turn_cost > 0;
        ratings.fill(CLOSED);
        for (group, parents) in parents.chunks(GROUP).enumerate() {
            self.parents.fill(parents);
            self.children.len = 0;
            self.children.expand(problem, &self.parents, 0..parents.len());
            let slot = |children: &Rack<W>, index| {
                let parent = group * GROUP + children.parent(index);
                parent * problem.exits.len() + usize::from(children.node(index).heading)
            };
            for index in 0..self.children.len {
                hashes[slot(&self.children, index)] =
                    hash(&self.children.node(index).essence(problem));
            }
            self.show(problem, guide, &mut bonuses);
            self.rater.rate(problem, &self.children, &self.settled, &mut rated);
            for index in 0..self.children.len {
                let (slot, worth) = (slot(&self.children, index), self.settled.worth[index]);
                let turns = self.children.node(index).essence(problem).turns;
                let turning = TURN * problem.request.turn_cost as i32 * i32::from(turns);
                // Coarser than the network's units, to leave room for the goals' bonuses.
                ratings[slot] =
                    ((rated[index] + bonuses[index] - turning) >> 4).clamp(-32_000, 32_000) as i16;
                if worth >= bar {
                    let (turns, slot) = (Reverse(turns), Reverse(first_slot + slot));
                    shortlist(problem, &mut finalists, Finalist { worth, turns, slot });
                    bar = worth + i32::from(!ties_matter);
                }
            }
            count += self.children.len as u64;
        }
        (count, finalists)
    }
}

/// Keeps the best few, in order.
pub(super) fn shortlist(problem: &Problem, finalists: &mut Vec<Finalist>, finalist: Finalist) {
    finalists.insert(finalists.partition_point(|other| *other > finalist), finalist);
    finalists.truncate(if problem.request.skyfall > 0 { FINALISTS } else { 1 });
}

#[inline(always)]
fn hash<W: Word>(node: &Node<W>) -> u32 {
    let [a, b, c, d] = node.board();
    let rest = u64::from(node.at) | u64::from(node.heading) << 6 | u64::from(node.turns) << 10;
    let fold = |x: u64, y: u64| {
        let product = u128::from(x ^ 0x9E37_79B9_7F4A_7C15) * u128::from(y ^ 0xBF58_476D_1CE4_E5B9);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(a ^ rest << 44, b), fold(c, d)) as u32
}
