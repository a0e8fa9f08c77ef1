//! The beam search of a versus game, for several lines at once.
//!
//! A line places pairs up to the horizon, or until it attacks. The win network rates both kinds of
//! ending, so building, harassing, countering and digging compete on one scale.

use super::network::chance;
use super::node::Node;
use super::rating::{Inputs, Rater};
use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::planner::beam::Beam;
use crate::planner::budget::{OutOfTime, in_time};
use crate::puyo::{Board, Moves, Pair, Placement};

/// The output that stands for death. A later death is a little better, since the opponent may die first.
const DEAD: f32 = -1000.0;
/// The nodes between two looks at the clock.
const RATED_AT_ONCE: usize = 512;

/// One search from the present board.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// The placements to try for the first pair.
    pub first: Moves,
    /// A pair for each step up to the horizon.
    pub pairs: &'a [Pair],
    /// Chooses the columns of any garbage that falls.
    pub seed: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    output: f32,
    line: usize,
    first: Placement,
    /// An index into `Searched::kept`.
    parent: Option<usize>,
}

/// The best ending of each line.
pub(crate) struct Searched {
    kept: Vec<Entry>,
    best: Vec<Option<Entry>>,
    pub nodes: u64,
}

/// How the lines are searched.
#[derive(Clone, Copy)]
pub(crate) struct LineSearch<'a> {
    pub rater: &'a Rater<'a>,
    /// Nodes kept in each line.
    pub width: usize,
    /// Added to the output of an attack that answers none.
    pub aggression: f32,
    pub deadline: Deadline<'a>,
}

impl LineSearch<'_> {
    pub(in crate::planner) fn run(
        &self,
        board: Board,
        lines: &[Line],
        beam: &mut Beam,
    ) -> Result<Searched, OutOfTime> {
        let mut searched = Searched { kept: Vec::new(), best: vec![None; lines.len()], nodes: 0 };
        let root = Node::root(board, self.rater.context.situation);
        let (mut children, mut parents) = (Vec::new(), 0..0);
        for depth in 0..self.rater.horizons.own {
            children.clear();
            if depth == 0 {
                (0..lines.len()).for_each(|n| self.expand(&root, None, lines, n, &mut children));
            }
            for index in parents {
                let Entry { node, line, first, .. } = &searched.kept[index];
                self.expand(node, Some((index, *first)), lines, *line, &mut children);
            }
            searched.nodes += children.len() as u64;
            for children in children.chunks_mut(RATED_AT_ONCE) {
                in_time(self.deadline)?;
                self.rate(children, beam);
            }
            let start = searched.kept.len();
            for line in children.chunk_by(|a, b| a.line == b.line) {
                self.select(line, &mut searched);
            }
            parents = start..searched.kept.len();
        }
        Ok(searched)
    }

    /// As `run`, with no time limit.
    pub(crate) fn run_to_end(self, board: Board, lines: &[Line], beam: &mut Beam) -> Searched {
        let search = Self { deadline: Deadline::NEVER, ..self };
        search.run(board, lines, beam).expect("there is no deadline")
    }

    fn expand(
        &self,
        node: &Node,
        parent: Option<(usize, Placement)>,
        lines: &[Line],
        line: usize,
        children: &mut Vec<Entry>,
    ) {
        let (rules, situation) = (&self.rater.conditions.rules, self.rater.context.situation);
        let (depth, Line { first, pairs, seed }) = (usize::from(node.depth), lines[line]);
        let moves = if parent.is_none() { first } else { rules.moves(&node.board) };
        let columns = Random::stream(seed, &[depth as u64]);
        children.extend(moves.distinct_for(pairs[depth]).iter().map(|placement| Entry {
            node: node.after((pairs[depth], placement), rules, situation, &columns),
            output: 0.0,
            line,
            first: parent.map_or(placement, |parent| parent.1),
            parent: parent.map(|parent| parent.0),
        }));
    }

    fn rate(&self, children: &mut [Entry], beam: &mut Beam) {
        let nodes: Vec<_> = children.iter().map(|child| child.node).collect();
        let is_calm = self.rater.context.situation.tray().total() == 0;
        for (child, output) in children.iter_mut().zip(self.rater.rate(&nodes, beam)) {
            child.output = if self.rater.conditions.rules.is_dead(&child.node.board) {
                DEAD + 10.0 * f32::from(child.node.depth)
            } else if is_calm && child.node.is_attack() {
                output + self.aggression
            } else {
                output
            };
        }
    }

    /// Keeps the best of one line's children, and credits the line with those that end it.
    fn select(&self, children: &[Entry], searched: &mut Searched) {
        let mut going_on: Vec<&Entry> = Vec::with_capacity(self.width + 1);
        for child in children {
            let Node { board, depth, .. } = child.node;
            let ends = usize::from(depth) == self.rater.horizons.own
                || child.node.is_attack()
                || self.rater.conditions.rules.is_dead(&board);
            if ends {
                let best = &mut searched.best[child.line];
                if best.is_none_or(|best| child.output > best.output) {
                    *best = Some(*child);
                }
                continue;
            }
            let rank = going_on.partition_point(|other| other.output >= child.output);
            if rank >= self.width || going_on[..rank].iter().any(|it| it.node.board == board) {
                continue;
            }
            going_on.retain(|other| other.node.board != board);
            going_on.insert(rank, child);
            going_on.truncate(self.width);
        }
        searched.kept.extend(going_on);
    }
}

impl Searched {
    /// The line's chance of winning. It is 0 if the pair has nowhere to go.
    pub(crate) fn chance(&self, line: usize) -> f32 {
        self.best[line].map_or(0.0, |best| chance(best.output))
    }

    /// The move that the line's best ending begins with.
    pub(crate) fn first_move(&self, line: usize) -> Option<Placement> {
        self.best[line].map(|best| best.first)
    }

    /// The network's inputs for the line's best ending, and for one node on the way there.
    pub(crate) fn samples(
        &self,
        line: usize,
        rater: &Rater,
        random: &mut Random,
        beam: &mut Beam,
    ) -> Vec<Inputs> {
        let parent = |entry: &Entry| entry.parent.map(|index| self.kept[index]);
        let mut path: Vec<_> = std::iter::successors(self.best[line], parent).collect();
        if path.len() > 2 {
            path = vec![path[0], random.pick(&path[1..])];
        }
        path.retain(|entry| !rater.conditions.rules.is_dead(&entry.node.board));
        path.iter().map(|entry| rater.inputs(&entry.node, beam)).collect()
    }
}
