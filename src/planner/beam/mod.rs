//! Beam search, for many independent lines of play at once.
//!
//! Each line has its own pairs and keeps its own best boards, but all share the vectors, so a
//! hundred narrow beams run as fast as one wide one.

mod expand;
mod prune;
mod rated_boards;
mod select;
#[cfg(test)]
mod tests;

use super::budget::{OutOfTime, in_time};
use super::children::{Children, MAX_BOARDS, MAX_CHILDREN};
use super::conditions::Conditions;
use super::eval::describe::by_colour::ColourBlock;
use super::eval::describe::notes::KeptNotes;
use super::eval::features::{Block, DETAILED, Detail};
use super::eval::network::Network;
use super::eval::{Evaluator, POINTS_PER_UNIT, Scratch, chunks, form_cost};
use super::form::Form;
use super::reward::{Goal, Reward};
use crate::base::clock::Deadline;
use crate::puyo::lanes::{BoardBatch, Cascade, MAX_LANES, PLANE_ROWS};
use crate::puyo::{Board, Chain, Pair, Placement, Rules};
use rated_boards::RatedBoards;
use std::ops::Range;

pub(crate) use prune::MoveSample;

/// Further rows: the codes of the axis and the child that each board is to take.
type Parents = BoardBatch<{ PLANE_ROWS + 2 }, { MAX_BOARDS + MAX_LANES }>;
const AXIS: usize = PLANE_ROWS;
const CHILD: usize = PLANE_ROWS + 1;
/// A tag holds the placement's index in this many low bits.
const PLACEMENT_BITS: u32 = 5;

/// How a beam searches.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub conditions: &'a Conditions,
    pub evaluator: &'a Evaluator,
    pub form: Option<&'a Form>,
    /// Boards kept in each line.
    pub width: usize,
    /// If the evaluator has a move policy, only about this many moves are made for each board that is
    /// kept. With `None`, all are.
    pub moves: Option<f32>,
    /// A chain this short only tidies the field, and play goes on after it. Play ends with a
    /// longer chain.
    pub tidy_links: u32,
    /// What a chain is worth. With no reward, the longest chain is best.
    pub reward: Option<Reward>,
    pub goal: Goal,
}

impl<'a> Policy<'a> {
    /// With no form and no goal.
    pub(crate) fn plain(
        conditions: &'a Conditions,
        evaluator: &'a Evaluator,
        width: usize,
        tidy_links: u32,
        reward: Option<Reward>,
    ) -> Self {
        Self {
            conditions,
            evaluator,
            form: None,
            width,
            moves: None,
            tidy_links,
            reward,
            goal: Goal::NONE,
        }
    }
}

/// A board in the beam.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub line: u16,
    /// The label of the root that it descends from.
    pub origin: u16,
    pub value: u16,
}

/// The best chain that a line has fired.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fired {
    /// The score is the search's estimate (see `Tally::Score`).
    pub chain: Chain,
    /// Points after the discount, or a rank by length if the policy has no reward.
    pub worth: u32,
    pub origin: u16,
    pub before: Board,
    pub pair: Pair,
    pub placement: Placement,
    /// Pairs placed since the roots, this one included.
    pub depth: usize,
    /// Breaks ties, so that the order in which lanes finish doesn't matter.
    tag: u16,
}

pub(crate) struct Beam {
    parents: Parents,
    /// Ordered by line, and best first within each.
    entries: Vec<Entry>,
    /// On each entry, if the last rating made notes and no board has changed since. Otherwise it is empty.
    notes: KeptNotes,
    pruning: prune::Pruning,
    fired: Vec<Option<Fired>>,
    depth: usize,
    placed: u64,
    /// The points that one unit of value stands for.
    unit: f32,
    children: Children,
    values: Vec<u16>,
    cascade: Cascade,
    scratch: Scratch,
    /// It is made when it is first needed.
    rated: Option<RatedBoards>,
    ranking: select::Ranking,
}

impl Beam {
    pub(crate) fn new() -> Self {
        Self {
            parents: BoardBatch::new(),
            entries: Vec::with_capacity(MAX_BOARDS),
            notes: BoardBatch::new(),
            pruning: prune::Pruning::new(),
            fired: Vec::with_capacity(MAX_BOARDS),
            depth: 0,
            placed: 0,
            unit: 0.0,
            children: BoardBatch::new(),
            values: vec![0; MAX_CHILDREN + MAX_LANES],
            cascade: Cascade::new(),
            scratch: Scratch::new(),
            rated: None,
            ranking: select::Ranking::default(),
        }
    }

    /// Starts afresh with this many lines, none of which has a board yet.
    pub(crate) fn reset(&mut self, lines: usize) {
        (self.parents.len, self.notes.len) = (0, 0);
        self.entries.clear();
        self.fired.clear();
        self.fired.resize(lines, None);
        (self.depth, self.placed) = (0, 0);
    }

    /// Adds a root: a board for a line to start from. Nothing pops on it, and the game is not lost.
    pub(crate) fn add_root(&mut self, board: &Board, line: usize, origin: usize) {
        self.parents.push(board);
        self.entries.push(Entry { line: line as u16, origin: origin as u16, value: 0 });
    }

    /// Places each line's next pair in every way, and keeps each line's best boards.
    pub(crate) fn advance(&mut self, policy: &Policy, pairs: &[Pair]) {
        self.advance_before(policy, pairs, Deadline::NEVER).expect("there is no deadline");
    }

    /// As `advance`, but it gives up soon after the deadline. The chains fired so far can then still
    /// be read, but the beam must be reset before it advances again.
    pub(super) fn advance_before(
        &mut self,
        policy: &Policy,
        pairs: &[Pair],
        deadline: Deadline,
    ) -> Result<(), OutOfTime> {
        assert!(self.fired.len() * policy.width <= MAX_BOARDS, "too many boards for one beam");
        in_time(deadline)?;
        self.depth += 1;
        self.deal(pairs);
        let is_pruned = self.prune(policy);
        self.expand(policy, pairs, is_pruned);
        self.rate(policy, deadline)?;
        self.finish_rating(policy);
        self.select(policy);
        Ok(())
    }

    /// Gives each board its line's pair.
    fn deal(&mut self, pairs: &[Pair]) {
        for (index, entry) in self.entries.iter().enumerate() {
            let pair = pairs[usize::from(entry.line)];
            self.parents.row_mut(AXIS)[index] = pair.axis.code();
            self.parents.row_mut(CHILD)[index] = pair.child.code();
        }
    }

    /// Rating takes most of a search's time, so the clock is read before each chunk.
    fn rate(&mut self, policy: &Policy, deadline: Deadline) -> Result<(), OutOfTime> {
        let Self { children, values, scratch, rated, .. } = self;
        let Policy { conditions, evaluator, .. } = *policy;
        let mut rate = |boards: &Children, chunk: Range<usize>, values: &mut [u16]| {
            evaluator.rate(conditions, boards, chunk, scratch, values);
        };
        // A move policy needs the notes on each board too, and the other evaluators are quick.
        if let Evaluator::Network(network) = evaluator {
            let rated = rated.get_or_insert_with(RatedBoards::new);
            return rated.rate((conditions, network), (children, values), deadline, rate);
        }
        chunks(children)
            .try_for_each(|chunk| in_time(deadline).map(|()| rate(children, chunk, values)))
    }

    /// Takes the form's cost off the values, and notes their unit.
    fn finish_rating(&mut self, Policy { conditions, evaluator, form, .. }: &Policy) {
        if let Some(form) = form {
            form_cost::apply(conditions.level, form, &self.children, evaluator, &mut self.values);
        }
        // A value that is not in points may only break ties between chains.
        self.unit = if evaluator.is_in_points() { POINTS_PER_UNIT } else { 0.01 };
    }

    /// Changes each board, as falling garbage does, and drops those that are then lost.
    pub(crate) fn change_boards(
        &mut self,
        rules: &Rules,
        mut change: impl FnMut(usize, &mut Board),
    ) {
        let (mut index, parents) = (0, &mut self.parents);
        (parents.len, self.notes.len) = (0, 0);
        self.entries.retain(|entry| {
            let mut board = parents.board(index);
            index += 1;
            change(entry.line.into(), &mut board);
            let alive = !rules.is_dead(&board);
            if alive {
                parents.push(&board);
            }
            alive
        });
    }

    /// Gives the roots their values, where no pair is to be placed first.
    pub(crate) fn rate_roots(&mut self, policy: &Policy) {
        self.roots_as_children();
        self.rate(policy, Deadline::NEVER).expect("there is no deadline");
        self.finish_rating(policy);
        self.entries.iter_mut().zip(&self.values).for_each(|(entry, &value)| entry.value = value);
        self.notes.len = 0;
        if let (Some(_), Some(notes)) = (policy.evaluator.move_policy(), &self.scratch.notes) {
            (0..self.entries.len()).for_each(|index| self.notes.push_from(&notes.0, index));
        }
    }

    /// The features of each root. In a basic description, those past the basic ones mean nothing.
    pub(crate) fn describe_roots(
        &mut self,
        conditions: &Conditions,
        detail: Detail,
    ) -> Vec<[u8; DETAILED]> {
        self.roots_as_children();
        let mut described = Vec::new();
        for chunk in chunks(&self.children) {
            self.scratch.describe(conditions, &self.children, chunk, detail, |_, block| {
                described.extend((0..MAX_LANES).map(|lane| block.of(lane)));
            });
        }
        described.truncate(self.entries.len());
        described
    }

    /// Hands `use_block` the features of each block of these boards, with the index of its first board
    /// and the network's values.
    pub(super) fn describe_boards<'b>(
        &mut self,
        conditions: &Conditions,
        network: &Network,
        boards: impl IntoIterator<Item = &'b Board>,
        mut use_block: impl FnMut(usize, &Block, &[u16]),
    ) {
        self.children.len = 0;
        boards.into_iter().for_each(|board| self.children.push(board));
        for chunk in chunks(&self.children) {
            self.scratch.describe(conditions, &self.children, chunk, Detail::Basic, |at, block| {
                network.rate(conditions.level, block, &mut self.values);
                use_block(at, block, &self.values);
            });
        }
    }

    /// See [`Scratch::describe_by_colour`].
    pub(super) fn describe_by_colour(
        &mut self,
        conditions: &Conditions,
        boards: &[Board],
        use_board: impl FnMut(usize, usize, &Block, &ColourBlock),
    ) {
        self.children.len = 0;
        boards.iter().for_each(|board| self.children.push(board));
        self.scratch.describe_by_colour(conditions, &self.children, use_board);
    }

    fn roots_as_children(&mut self) {
        self.children.len = 0;
        (0..self.parents.len).for_each(|index| self.children.push(&self.parents.board(index)));
    }

    /// A line's boards, best first.
    pub(crate) fn boards(&self, line: usize) -> impl Iterator<Item = Board> {
        let own = move |&index: &usize| usize::from(self.entries[index].line) == line;
        let first = self.leader(line).unwrap_or(self.entries.len());
        (first..self.entries.len()).take_while(own).map(|index| self.board(index))
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The board of `entries()[index]`.
    pub(crate) fn board(&self, index: usize) -> Board {
        self.parents.board(index)
    }

    pub(crate) fn fired(&self, line: usize) -> Option<&Fired> {
        self.fired[line].as_ref()
    }

    /// The index of a line's best entry, unless the line has run out of moves.
    pub(crate) fn leader(&self, line: usize) -> Option<usize> {
        let index = self.entries.partition_point(|entry| usize::from(entry.line) < line);
        self.entries.get(index).filter(|entry| usize::from(entry.line) == line).map(|_| index)
    }

    /// What a line is worth in points, seen from its roots: the better of the chain it has fired
    /// and the board it has come to.
    pub(crate) fn worth(&self, line: usize, reward: Reward) -> f32 {
        let fired = self.fired(line).map_or(0.0, |fired| fired.worth as f32);
        fired.max(self.best_board_worth(line, reward))
    }

    /// What a line's best board is worth in points, seen from its roots.
    pub(crate) fn best_board_worth(&self, line: usize, reward: Reward) -> f32 {
        let value = self.leader(line).map_or(0, |index| self.entries[index].value);
        f32::from(value) * self.unit * reward.after(self.depth)
    }

    /// Placements simulated since the reset.
    pub(crate) fn placed(&self) -> u64 {
        self.placed
    }
}
