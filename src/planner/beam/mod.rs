//! Beam search, for many independent lines of play at once.
//!
//! Each line has its own pairs and keeps its own best boards, but all share the vectors, so a
//! hundred narrow beams run as fast as one wide one.

mod expand;
mod select;
#[cfg(test)]
mod tests;

use super::eval::features::Features;
use super::eval::{Evaluator, POINTS_PER_UNIT, Scratch, likeness};
use super::form::Form;
use super::reward::{Goal, Reward};
use super::setting::Setting;
use crate::puyo::lanes::{BoardBatch, Cascade, MAX_LANES, PLANE_ROWS};
use crate::puyo::{Board, Chain, Pair, Placement, Rules};

/// The most boards that the lines of one beam may keep between them.
pub(crate) const MAX_NODES: usize = 1024;
const MAX_CHILDREN: usize = MAX_NODES * 22;

/// Further rows: the codes of the axis and the child that each board is to take.
type Parents = BoardBatch<{ PLANE_ROWS + 2 }, { MAX_NODES + MAX_LANES }>;
/// Further rows: the tag (parent and placement), and the hash.
pub(crate) type Children = BoardBatch<{ PLANE_ROWS + 2 }, { MAX_CHILDREN + MAX_LANES }>;
const TAG: usize = PLANE_ROWS;
const HASH: usize = PLANE_ROWS + 1;
/// A tag holds the placement's index in this many low bits.
const PLACEMENT_BITS: u32 = 5;

/// How a beam searches.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub setting: &'a Setting,
    pub evaluator: &'a Evaluator,
    pub form: Option<&'a Form>,
    /// Boards kept in each line.
    pub width: usize,
    /// A chain this short only tidies the field, and its line goes on. A longer one ends it.
    pub tidy_links: u32,
    /// What a chain is worth. With none, the longest is best.
    pub reward: Option<Reward>,
    pub goal: Goal,
}

impl<'a> Policy<'a> {
    /// With no form and no goal.
    pub(crate) fn plain(
        setting: &'a Setting,
        evaluator: &'a Evaluator,
        width: usize,
        tidy_links: u32,
        reward: Option<Reward>,
    ) -> Self {
        Self { setting, evaluator, form: None, width, tidy_links, reward, goal: Goal::NONE }
    }
}

/// A board in the beam.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub line: u16,
    /// The label of the seed that it descends from.
    pub origin: u16,
    pub value: u16,
}

/// The best chain that a line has fired.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fired {
    /// The score is the search's estimate (see `Tally::Score`).
    pub chain: Chain,
    /// Points after the discount, or a rank by length where there is none.
    pub worth: u32,
    pub origin: u16,
    pub before: Board,
    pub pair: Pair,
    pub placement: Placement,
    /// Pairs placed since the seeds, this one included.
    pub depth: usize,
    /// Breaks ties, so that the order in which lanes finish doesn't matter.
    tag: u16,
}

pub(crate) struct Beam {
    parents: Parents,
    /// Ordered by line, and best first within each.
    nodes: Vec<Node>,
    fired: Vec<Option<Fired>>,
    depth: usize,
    placed: u64,
    /// The points that one unit of value stands for.
    unit: f32,
    children: Children,
    values: Vec<u16>,
    cascade: Cascade,
    scratch: Scratch,
    ranking: select::Ranking,
}

impl Beam {
    pub(crate) fn new() -> Self {
        Self {
            parents: BoardBatch::new(),
            nodes: Vec::with_capacity(MAX_NODES),
            fired: Vec::with_capacity(MAX_NODES),
            depth: 0,
            placed: 0,
            unit: 0.0,
            children: BoardBatch::new(),
            values: vec![0; MAX_CHILDREN + MAX_LANES],
            cascade: Cascade::new(),
            scratch: Scratch::new(),
            ranking: select::Ranking::default(),
        }
    }

    /// Starts afresh with this many lines, none of which has a board yet.
    pub(crate) fn reset(&mut self, lines: usize) {
        self.parents.len = 0;
        self.nodes.clear();
        self.fired.clear();
        self.fired.resize(lines, None);
        (self.depth, self.placed) = (0, 0);
    }

    /// Adds a board on which nothing pops and the game is not lost.
    pub(crate) fn seed(&mut self, board: &Board, line: usize, origin: usize) {
        self.parents.push(board);
        self.nodes.push(Node { line: line as u16, origin: origin as u16, value: 0 });
    }

    /// Places each line's next pair in every way, and keeps each line's best boards.
    pub(crate) fn advance(&mut self, policy: &Policy, pairs: &[Pair]) {
        assert!(self.fired.len() * policy.width <= MAX_NODES, "too many boards for one beam");
        self.depth += 1;
        self.expand(policy, pairs);
        self.rate(policy);
        self.select(policy.width);
    }

    fn rate(&mut self, Policy { setting, evaluator, form, .. }: &Policy) {
        evaluator.rate(setting, &self.children, &mut self.scratch, &mut self.values);
        if let Some(form) = form {
            likeness::favour(
                setting.level,
                form,
                &self.children,
                evaluator.is_in_points(),
                &mut self.values,
            );
        }
        // A value that is not in points may only break ties between chains.
        self.unit = if evaluator.is_in_points() { POINTS_PER_UNIT } else { 0.01 };
    }

    /// Changes each board, as falling garbage does, and drops those that are then lost.
    pub(crate) fn disturb(&mut self, rules: &Rules, mut change: impl FnMut(usize, &mut Board)) {
        let (mut index, parents) = (0, &mut self.parents);
        parents.len = 0;
        self.nodes.retain(|node| {
            let mut board = parents.board(index);
            index += 1;
            change(node.line.into(), &mut board);
            let alive = !rules.is_dead(&board);
            if alive {
                parents.push(&board);
            }
            alive
        });
    }

    /// Gives the seeds their values, where no pair is to be placed first.
    pub(crate) fn rate_seeds(&mut self, policy: &Policy) {
        self.seeds_as_children();
        self.rate(policy);
        self.nodes.iter_mut().zip(&self.values).for_each(|(node, &value)| node.value = value);
    }

    /// The features of each seed.
    pub(crate) fn describe_seeds(&mut self, setting: &Setting) -> Vec<Features> {
        self.seeds_as_children();
        let mut described = Vec::new();
        self.scratch.describe(setting, &self.children, |_, block| {
            described.extend((0..MAX_LANES).map(|lane| block.of(lane)));
        });
        described.truncate(self.nodes.len());
        described
    }

    fn seeds_as_children(&mut self) {
        self.children.len = 0;
        (0..self.parents.len).for_each(|index| self.children.push(&self.parents.board(index)));
    }

    /// A line's boards, best first.
    pub(crate) fn boards(&self, line: usize) -> impl Iterator<Item = Board> {
        let own = move |&index: &usize| usize::from(self.nodes[index].line) == line;
        let first = self.leader(line).unwrap_or(self.nodes.len());
        (first..self.nodes.len()).take_while(own).map(|index| self.board(index))
    }

    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The board of `nodes()[index]`.
    pub(crate) fn board(&self, index: usize) -> Board {
        self.parents.board(index)
    }

    pub(crate) fn fired(&self, line: usize) -> Option<&Fired> {
        self.fired[line].as_ref()
    }

    /// The index of a line's best node, unless the line has run out of moves.
    pub(crate) fn leader(&self, line: usize) -> Option<usize> {
        let index = self.nodes.partition_point(|node| usize::from(node.line) < line);
        self.nodes.get(index).filter(|node| usize::from(node.line) == line).map(|_| index)
    }

    /// What a line is worth in points, seen from its seeds: the better of the chain it has fired
    /// and the board it has come to.
    pub(crate) fn worth(&self, line: usize, reward: Reward) -> f32 {
        let fired = self.fired(line).map_or(0.0, |fired| fired.worth as f32);
        fired.max(self.prospect(line, reward))
    }

    /// What a line's best board is worth in points, seen from its seeds.
    pub(crate) fn prospect(&self, line: usize, reward: Reward) -> f32 {
        let value = self.leader(line).map_or(0, |index| self.nodes[index].value);
        f32::from(value) * self.unit * reward.after(self.depth)
    }

    /// Placements simulated since the reset.
    pub(crate) fn placed(&self) -> u64 {
        self.placed
    }
}
