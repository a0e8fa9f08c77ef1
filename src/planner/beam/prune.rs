//! Asks the move policy which moves are worth making, so that most boards are never rated.

#![allow(clippy::needless_range_loop)]

use super::expand::distinct;
use super::{AXIS, Beam, CHILD, PLACEMENT_BITS, Parents, Policy};
use crate::planner::children::{MAX_BOARDS, TAG};
use crate::planner::eval::move_features::{INPUTS, MoveFeatures, Turn};
use crate::planner::eval::move_policy::{MovePolicy, SCORES};
use crate::puyo::lanes::{self, MAX_LANES, Mask, Reach, only};
use crate::puyo::{Moves, Pair, Placement, WIDTH};
use fearless_simd::{Simd, dispatch, prelude::*};

/// One number for each board of the beam.
type Row = [u16; MAX_BOARDS + MAX_LANES];

pub(super) struct Pruning {
    /// By the placement's index. A move that can't be made has 0.
    scores: Box<[Row; 4 * WIDTH]>,
    /// The lowest score that the board's line wants.
    lowest: Box<Row>,
    /// See [`Turn`].
    gaps: Box<Row>,
    ranks: Box<Row>,
}

/// A move, and how the beam took to it.
#[derive(Clone)]
pub(crate) struct MoveSample {
    pub inputs: [u8; INPUTS],
    pub is_flat: bool,
    /// How far the value of its board lies above that of the worst board that the line kept.
    pub lead: i32,
}

impl Pruning {
    pub(super) fn new() -> Self {
        let row = || Box::new([0; _]);
        Self { scores: Box::new([[0; _]; _]), lowest: row(), gaps: row(), ranks: row() }
    }

    /// The boards from `at` on for which this placement is worth making.
    #[inline(always)]
    pub(super) fn wants<S: Simd>(&self, simd: S, placement: Placement, at: usize) -> Mask<S> {
        let score = lanes::load(simd, &self.scores[placement.index()], at);
        score.simd_ge(lanes::load(simd, &self.lowest[..], at))
    }

    #[inline(always)]
    fn turn<S: Simd>(&self, simd: S, parents: &Parents, at: usize) -> Turn<S> {
        Turn {
            fields: parents.fields(simd, at),
            codes: [
                lanes::load(simd, parents.row(AXIS), at),
                lanes::load(simd, parents.row(CHILD), at),
            ],
            gap: lanes::load(simd, &self.gaps[..], at),
            rank: lanes::load(simd, &self.ranks[..], at),
        }
    }
}

impl Beam {
    /// Chooses each line's most promising moves. Returns `false` if every move is to be made.
    pub(super) fn prune(&mut self, policy: &Policy) -> bool {
        let (Some(moves), Some(move_policy)) = (policy.moves, policy.evaluator.move_policy())
        else {
            return false;
        };
        self.note_standings(policy);
        dispatch!(policy.conditions.level, simd => self.score_moves(simd, policy, move_policy));
        let (wanted, mut start) = ((moves * policy.width as f32) as u16, 0);
        for line in self.entries.chunk_by(|a, b| a.line == b.line) {
            let boards = start..start + line.len();
            let mut counts = [0u16; SCORES];
            for row in &*self.pruning.scores {
                row[boards.clone()]
                    .iter()
                    .for_each(|&score| counts[usize::from(score) % SCORES] += 1);
            }
            let (mut lowest, mut taken) = (SCORES, 0);
            while lowest > 1 && taken < wanted {
                lowest -= 1;
                taken += counts[lowest];
            }
            start = boards.end;
            self.pruning.lowest[boards].fill(lowest as u16);
        }
        true
    }

    /// Works out how each board stands in its line.
    fn note_standings(&mut self, policy: &Policy) {
        if self.notes.len != self.entries.len() {
            self.rate_roots(policy);
        }
        let (eighth, mut index) = ((8 << 16) / policy.width, 0);
        for line in self.entries.chunk_by(|a, b| a.line == b.line) {
            for (rank, entry) in line.iter().enumerate() {
                self.pruning.gaps[index] = line[0].value.saturating_sub(entry.value);
                self.pruning.ranks[index] = ((rank * eighth) >> 16).min(8) as u16;
                index += 1;
            }
        }
    }

    #[inline(always)]
    fn score_moves<S: Simd>(&mut self, simd: S, policy: &Policy, move_policy: &MovePolicy) {
        let (conditions, mut features) = (policy.conditions, MoveFeatures::new(simd));
        for at in (0..self.parents.len).step_by(lanes::count::<S>()) {
            let turn = self.pruning.turn(simd, &self.parents, at);
            features.describe(&turn, &self.notes, at, conditions);
            let scores = move_policy.score(simd, &features, conditions.is_mirrored());
            let reach = Reach::of(&turn.fields, &conditions.rules);
            for index in lanes::each_bit(u32::from(Moves::ALL).into()) {
                let legal =
                    distinct(&reach, turn.codes[0], turn.codes[1], Placement::from_index(index));
                lanes::store::<S>(
                    only(simd, legal, scores[index]),
                    &mut self.pruning.scores[index],
                    at,
                );
            }
        }
    }

    /// Advances with every move made, and returns them all for training the move policy. The
    /// evaluator must have one, and the game must not be mirrored.
    pub(crate) fn advance_and_sample(
        &mut self,
        policy: &Policy,
        pairs: &[Pair],
    ) -> Vec<MoveSample> {
        self.deal(pairs);
        self.note_standings(policy);
        let (mut samples, mut lines) = (Vec::new(), Vec::new());
        // By tag.
        let mut places = vec![0; self.entries.len() << PLACEMENT_BITS];
        dispatch!(policy.conditions.level, simd => {
            let (mut features, count) = (MoveFeatures::new(simd), lanes::count_of(simd));
            for (parent, entry) in self.entries.iter().enumerate() {
                if parent % count == 0 {
                    let turn = self.pruning.turn(simd, &self.parents, parent);
                    features.describe(&turn, &self.notes, parent, policy.conditions);
                }
                let line = usize::from(entry.line);
                let moves = policy.conditions.rules.moves(&self.parents.board(parent));
                for placement in moves.distinct_for(pairs[line]).iter() {
                    places[parent << PLACEMENT_BITS | placement.index()] = samples.len();
                    let inputs = features.inputs(parent % count, placement);
                    samples.push(MoveSample { inputs, is_flat: placement.rot() % 2 == 1, lead: i32::MIN });
                    lines.push(line);
                }
            }
        });
        self.advance(&Policy { moves: None, ..*policy }, pairs);
        let mut worst = vec![0; pairs.len()];
        self.entries.iter().for_each(|entry| worst[usize::from(entry.line)] = entry.value);
        for (&tag, &value) in self.children.row(TAG)[..self.children.len].iter().zip(&self.values) {
            let place = places[usize::from(tag)];
            samples[place].lead = i32::from(value) - i32::from(worst[lines[place]]);
        }
        samples
    }
}
