//! Expectimax search, best first.
//!
//! A board has a worth for each pair that may be placed on it next. At first that is the network's estimate.
//! Once the pair has been placed in every way, it is the mean, over the pair after it, of the best child's worth.
//! Each round places the pairs that are likeliest to be met after the moves that may still be the best.
//! Moves that leave the same board in another order share one node.

use super::game::{CHANCES, DISCOUNT, Game, LOST_POINTS, Outcome};
use super::network::{ByPair, PAIRS};
use crate::base::clock::Deadline;
use crate::planner::Candidate;
use crate::planner::beam::Beam;
use crate::planner::budget::{Meter, OutOfTime, in_time};
use crate::planner::workers::Workers;
use crate::puyo::{Board, Pair};
use std::collections::HashMap;
use std::ops::Range;

/// The boards that one job rates.
const JOB_BOARDS: usize = 80;
/// A round makes this many expansions, and one more for every `GROWTH` that there are.
const FEWEST_EXPANSIONS: usize = 3;
const GROWTH: usize = 6;
/// In points: how far the worths of two first moves are usually off against each other, and those of later ones.
const FIRST_DOUBT: f32 = 1500.0;
const LATER_DOUBT: f32 = 900.0;
/// The share of its weight that a branch keeps for each further pair. Breadth pays more than depth.
const DEPTH_FACTOR: f32 = 0.7;
/// The search ends once it holds this many boards, which take about 200 MB.
const MOST_BOARDS: usize = 400_000;

/// A move, which leads to a node of the next layer unless it ends the game.
type Edge = Outcome<u32>;

/// One pair, placed on one board in every way.
struct Expansion {
    node: usize,
    pair: usize,
    /// Among those of the next layer.
    edges: Range<usize>,
}

/// The boards after some number of pairs. A node is a place in the first four lists.
#[derive(Default)]
struct Layer {
    boards: Vec<Board>,
    worths: Vec<ByPair>,
    /// How much each worth matters to the choice of move.
    weights: Vec<ByPair>,
    /// A bit for each pair that has been placed on it.
    expanded: Vec<u16>,
    nodes: HashMap<Board, u32>,
    /// The moves that lead here.
    edges: Vec<Edge>,
    expansions: Vec<Expansion>,
}

impl Layer {
    fn edge_for(&mut self, outcome: Outcome<Board>) -> Edge {
        match outcome {
            Outcome::Ends(points) => Edge::Ends(points),
            Outcome::GoesOn(board) => Edge::GoesOn(*self.nodes.entry(board).or_insert_with(|| {
                self.boards.push(board);
                self.expanded.push(0);
                self.boards.len() as u32 - 1
            })),
        }
    }

    fn worths_after(&self, edge: Edge) -> ByPair {
        match edge {
            Edge::Ends(points) => [points; _],
            Edge::GoesOn(node) => self.worths[node as usize],
        }
    }

    /// For each pair that may come next, the worth of the best of these moves.
    fn best_of(&self, edges: &Range<usize>) -> ByPair {
        let mut best = [LOST_POINTS; _];
        for &edge in &self.edges[edges.clone()] {
            for (best, worth) in best.iter_mut().zip(self.worths_after(edge)) {
                *best = if worth > *best { worth } else { *best };
            }
        }
        best
    }

    /// For each pair that may come next, shares its weight among these moves by their promise.
    fn share_out(&mut self, weights: ByPair, edges: &Range<usize>) {
        let best = self.best_of(edges);
        let promises = |layer: &Self, edge: Edge| -> ByPair {
            let worths = layer.worths_after(edge);
            std::array::from_fn(|pair| promise(best[pair] - worths[pair], LATER_DOUBT))
        };
        let mut totals = [0.0; _];
        self.edges[edges.clone()].iter().for_each(|&edge| add(&mut totals, promises(self, edge)));
        for index in edges.clone() {
            let own = promises(self, self.edges[index]);
            let share = |pair: usize| weights[pair] * own[pair] / totals[pair];
            self.add_weights(self.edges[index], std::array::from_fn(share));
        }
    }

    fn add_weights(&mut self, edge: Edge, weights: ByPair) {
        if let Edge::GoesOn(node) = edge {
            add(&mut self.weights[node as usize], weights);
        }
    }
}

/// A node, and a pair to place on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    depth: u16,
    node: u32,
    pair: u8,
}

pub(in crate::planner) struct Tree<'a> {
    game: &'a Game,
    /// The visible pairs after the falling one, by their places in `PAIRS`.
    known: Vec<usize>,
    /// Those of the falling pair.
    moves: Vec<Edge>,
    layers: Vec<Layer>,
    expansions: usize,
}

/// How much a move deserves to be searched that lies `gap` behind the best. It falls slowly, because
/// the network is now and then far off.
fn promise(gap: f32, doubt: f32) -> f32 {
    let nearness = 1.0 / (1.0 + (gap / doubt) * (gap / doubt));
    nearness * (nearness + 0.5)
}

fn add(sums: &mut ByPair, numbers: ByPair) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
}

pub(super) fn mean(worths: ByPair, chances: ByPair) -> f32 {
    worths.iter().zip(chances).map(|(worth, chance)| worth * chance).sum()
}

impl<'a> Tree<'a> {
    /// Rates what each candidate leaves. `next` has the visible pairs after the falling one.
    pub(in crate::planner) fn new(
        game: &'a Game,
        candidates: &[Candidate],
        next: &[Pair],
        beam: &mut Beam,
    ) -> Self {
        let mut first = Layer::default();
        let outcomes = candidates.iter().map(|it| game.outcome((it.after, it.chain)));
        let moves = outcomes.map(|outcome| first.edge_for(outcome)).collect();
        first.worths = game.estimates(&first.boards, beam);
        let known = next.iter().map(|&pair| game.index_of(pair)).collect();
        Self { game, known, moves, layers: vec![first], expansions: 0 }
    }

    /// The worths after as many rounds as the meter allows. Each board that is rated counts as `cost` nodes.
    /// The first round is the first pass, which only the deadline can cut.
    pub(super) fn search(
        mut self,
        cost: u64,
        workers: &mut Workers,
        meter: &mut Meter,
    ) -> Vec<f32> {
        let mut counted = 0;
        while counted == 0 || (counted < MOST_BOARDS && meter.allows_round()) {
            let wanted = self.most_wanted();
            if wanted.is_empty() {
                break;
            }
            if meter.first_pass_steps == 0 || self.expand(&wanted, workers, meter.deadline).is_err()
            {
                if counted == 0 {
                    meter.cut_first_pass(0);
                }
                break;
            }
            // A round counts even if it meets only known boards, or the count would not repeat this search.
            meter.count(cost * (self.boards() - counted).max(1) as u64);
            counted = self.boards();
        }
        self.worths()
    }

    /// The worths once at least this many boards are rated. It gives no answer if the deadline comes first.
    pub(in crate::planner) fn search_whole(
        mut self,
        boards: usize,
        workers: &mut Workers,
        deadline: Deadline,
    ) -> Result<Vec<f32>, OutOfTime> {
        while self.boards() < boards {
            let wanted = self.most_wanted();
            if wanted.is_empty() {
                break;
            }
            self.expand(&wanted, workers, deadline)?;
        }
        Ok(self.worths())
    }

    fn boards(&self) -> usize {
        self.layers.iter().map(|layer| layer.boards.len()).sum()
    }

    /// The chance of each pair to be placed on the boards of this layer.
    fn chances(&self, depth: usize) -> ByPair {
        let sure = |&known: &usize| std::array::from_fn(|pair| f32::from(pair == known));
        self.known.get(depth).map_or(CHANCES, sure)
    }

    /// Of each first move, in points.
    pub(super) fn worths(&self) -> Vec<f32> {
        self.moves
            .iter()
            .map(|&edge| mean(self.layers[0].worths_after(edge), self.chances(0)))
            .collect()
    }

    /// Works out every node's weights.
    fn weigh(&mut self) {
        let worths = self.worths();
        for layer in &mut self.layers {
            layer.weights.clear();
            layer.weights.resize(layer.boards.len(), [0.0; _]);
        }
        let mut sorted = worths.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let (best, second, chances) = (sorted[0], sorted[1.min(sorted.len() - 1)], self.chances(0));
        for (&edge, worth) in self.moves.iter().zip(worths) {
            // The best move matters just as much as its nearest rival.
            let weight = promise(best - worth.min(second), FIRST_DOUBT)
                / promise(best - second, FIRST_DOUBT);
            self.layers[0].add_weights(edge, chances.map(|chance| chance * weight));
        }
        for depth in 1..self.layers.len() {
            let chances = self.chances(depth);
            let [parents, layer] =
                self.layers.get_disjoint_mut([depth - 1, depth]).expect("they differ");
            for Expansion { node, pair, edges } in &parents.expansions {
                let weight = DEPTH_FACTOR * parents.weights[*node][*pair];
                layer.share_out(chances.map(|chance| chance * weight), edges);
            }
        }
    }

    /// The branches for the next round.
    fn most_wanted(&mut self) -> Vec<Branch> {
        self.weigh();
        let count = FEWEST_EXPANSIONS + self.expansions / GROWTH;
        // Most branches weigh far too little ever to be chosen, and are not even listed.
        let least = 1e-5 / (self.expansions + FEWEST_EXPANSIONS) as f32;
        let mut wanted = Vec::new();
        for (depth, layer) in (0..).zip(&self.layers) {
            for (node, (weights, expanded)) in (0..).zip(layer.weights.iter().zip(&layer.expanded))
            {
                let is_open = |&pair: &usize| weights[pair] > least && expanded >> pair & 1 == 0;
                let branch =
                    |pair: usize| (weights[pair], Branch { depth, node, pair: pair as u8 });
                wanted.extend((0..PAIRS.len()).filter(is_open).map(branch));
            }
        }
        if count < wanted.len() {
            wanted.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }
        let mut wanted: Vec<_> = wanted.iter().take(count).map(|it| it.1).collect();
        wanted.sort_unstable();
        wanted
    }

    /// After an error the worths of the first moves are as they were, but the tree can grow no more.
    fn expand(
        &mut self,
        wanted: &[Branch],
        workers: &mut Workers,
        deadline: Deadline,
    ) -> Result<(), OutOfTime> {
        for branch in wanted {
            in_time(deadline)?;
            let (depth, node, pair) =
                (usize::from(branch.depth), branch.node as usize, usize::from(branch.pair));
            self.layers.resize_with(self.layers.len().max(depth + 2), Layer::default);
            let [parents, layer] =
                self.layers.get_disjoint_mut([depth, depth + 1]).expect("they differ");
            let start = layer.edges.len();
            for outcome in self.game.outcomes(parents.boards[node], pair) {
                let edge = layer.edge_for(outcome);
                layer.edges.push(edge);
            }
            parents.expanded[node] |= 1 << pair;
            parents.expansions.push(Expansion { node, pair, edges: start..layer.edges.len() });
        }
        self.expansions += wanted.len();
        let unrated = self.layers.iter().flat_map(|layer| &layer.boards[layer.worths.len()..]);
        let unrated: Vec<_> = unrated.copied().collect();
        let jobs: Vec<_> = unrated.chunks(JOB_BOARDS).collect();
        let rated = workers.map(jobs.len(), |job, beam| {
            in_time(deadline).map(|()| self.game.estimates(jobs[job], beam))
        });
        let mut rated = rated.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
        for layer in &mut self.layers {
            layer.worths.extend(rated.by_ref().take(layer.boards.len() - layer.worths.len()));
        }
        self.back_up();
        Ok(())
    }

    fn back_up(&mut self) {
        for depth in (1..self.layers.len()).rev() {
            let chances = self.chances(depth);
            let [parents, layer] =
                self.layers.get_disjoint_mut([depth - 1, depth]).expect("they differ");
            for Expansion { node, pair, edges } in &parents.expansions {
                parents.worths[*node][*pair] = DISCOUNT * mean(layer.best_of(edges), chances);
            }
        }
    }
}
