//! Describes each move on a board before it is made, for the move policy.
//!
//! A piece is described by the cells of its own colour around the place where it lands, both on the board
//! and on what the board's chain would leave. So it doesn't matter which colour is which.

use super::describe::details::rise;
use super::describe::notes::{BEST, COLUMNS, KeptNotes};
use crate::planner::conditions::Conditions;
use crate::puyo::lanes::{self, Cells, Fields, Lanes, Padded, flag, splat};
use crate::puyo::{Placement, VISIBLE, WIDTH};
use fearless_simd::{Simd, prelude::*};

/// The features of the whole board, of one column, and of one piece.
pub(super) const GENERAL: usize = 8;
pub(super) const COLUMN: usize = 12;
pub(super) const PIECE: usize = 10;
/// A move has those of its board, of two columns and of two pieces. An upright pair's second column
/// is all zeros.
pub(crate) const INPUTS: usize = GENERAL + 2 * COLUMN + 2 * PIECE;

/// Where a move's two pieces land, as the policy sees the board.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    /// The column of the lower or the left piece.
    pub x: usize,
    pub is_flat: bool,
    /// 0 if that piece is the axis, and 1 if it is the child.
    pub first: usize,
}

impl Landing {
    /// The placement that lands in this way.
    #[inline(always)]
    pub(super) fn placement(self, mirrored: bool) -> Placement {
        let x = self.x + if self.is_flat { self.first } else { 0 };
        let rot = 2 * self.first + usize::from(self.is_flat);
        let (x, rot) = if mirrored { (WIDTH - 1 - x, (4 - rot) % 4) } else { (x, rot) };
        Placement::from_index(x * 4 + rot)
    }
}

/// A vector of boards of a beam, each with the pair that it is to take.
pub(in crate::planner) struct Turn<S: Simd> {
    pub fields: Fields<S>,
    /// The codes of the axis and of the child.
    pub codes: [Lanes<S>; 2],
    /// How far each board's value lies below the best of its line.
    pub gap: Lanes<S>,
    /// Each board's rank in its line, in eighths of the width.
    pub rank: Lanes<S>,
}

/// Every number is small: few pass 8.
pub(in crate::planner) struct MoveFeatures<S: Simd> {
    pub(super) general: [Lanes<S>; GENERAL],
    pub(super) columns: [[Lanes<S>; COLUMN]; WIDTH],
    /// For the axis and the child, each column, and a landing on the column or on the other piece.
    pub(super) pieces: [[[[Lanes<S>; PIECE]; 2]; WIDTH]; 2],
}

impl<S: Simd> MoveFeatures<S> {
    #[inline(always)]
    pub(in crate::planner) fn new(simd: S) -> Self {
        let zero = splat(simd, 0);
        Self { general: [zero; _], columns: [[zero; _]; _], pieces: [[[[zero; _]; _]; _]; _] }
    }

    /// The boards' notes are those from `at` on.
    #[inline(always)]
    pub(in crate::planner) fn describe(
        &mut self,
        turn: &Turn<S>,
        notes: &KeptNotes,
        at: usize,
        conditions: &Conditions,
    ) {
        let simd = turn.fields.simd;
        let (mut fields, mut left) = (turn.fields, notes.fields(simd, at));
        let best = lanes::load(simd, notes.row(BEST), at);
        let (links, need, mut trigger) = (best >> 9, (best >> 6) & 7, (best >> 3) & 7);
        let mut noted = fields.no_cells();
        for x in 0..WIDTH {
            noted[x] = lanes::load(simd, notes.row(COLUMNS + x), at);
        }
        if conditions.is_mirrored() {
            for bit in 0..3 {
                fields.planes[bit].reverse();
                left.planes[bit].reverse();
            }
            noted.reverse();
            trigger = splat(simd, WIDTH as u16 - 1) - trigger;
        }
        // With no chain, no column is the trigger's or lies beside it.
        let trigger = need.simd_eq(0).select(splat(simd, 99), trigger);
        let mut heights = [splat(simd, 2 * VISIBLE as u16); WIDTH + 2];
        let (mut count, mut left_count, mut triggers) =
            (splat(simd, 0), splat(simd, 0), splat(simd, 0));
        for x in 0..WIDTH {
            heights[x + 1] = fields.height(x);
        }
        for x in 0..WIDTH {
            let (height, left_height) = (heights[x + 1], left.height(x));
            let shorter = links.saturating_sub((noted[x] >> 3) & 31);
            (count, left_count) = (count + height, left_count + left_height);
            triggers += flag(simd, shorter.simd_lt(2));
            self.columns[x] = [
                height >> 1,
                height.saturating_sub(VISIBLE as u16 - 4),
                rise::<S>(height, heights[x]),
                rise::<S>(height, heights[x + 2]),
                flag(simd, trigger.simd_eq(x as u16)),
                flag(simd, (trigger + 1).simd_eq(x as u16) | trigger.simd_eq(x as u16 + 1)),
                shorter.min(3),
                (noted[x] >> 8) & 15,
                noted[x] >> 12,
                left_height.min(6),
                height.saturating_sub(left_height).min(3),
                splat(simd, x as u16),
            ];
        }
        self.general = [
            (turn.gap >> 6).min(4),
            (turn.gap >> 8).min(8),
            turn.rank,
            need,
            count >> 3,
            left_count >> 2,
            triggers,
            flag(simd, turn.codes[0].simd_eq(turn.codes[1])),
        ];
        for piece in 0..2 {
            let (code, pieces) = (turn.codes[piece], &mut self.pieces[piece]);
            for x in 0..WIDTH {
                for level in 0..2 {
                    pieces[x][level][0] = flag(simd, (best & 7).simd_eq(code));
                    pieces[x][level][1] = flag(simd, (noted[x] & 7).simd_eq(code));
                }
            }
        }
        self.describe_landings(&fields, &left, turn.codes, conditions);
    }

    #[inline(always)]
    fn describe_landings(
        &mut self,
        fields: &Fields<S>,
        left: &Fields<S>,
        codes: [Lanes<S>; 2],
        conditions: &Conditions,
    ) {
        let (groups, left_groups) = (Groups::of(fields, conditions), Groups::of(left, conditions));
        for piece in 0..2 {
            let (own, left_own) =
                (fields.padded_holding(codes[piece]), left.padded_holding(codes[piece]));
            for x in 0..WIDTH {
                for level in 0..2 {
                    let out = &mut self.pieces[piece][x][level];
                    let (cell, sides) = (fields.top(x) << level as u32, own[x] | own[x + 2]);
                    out[2] = groups.joined(&own, x, cell);
                    out[3] = (own[x] & (cell >> 1)).min(1) + (own[x + 2] & (cell >> 1)).min(1);
                    out[4] =
                        (sides & (cell >> 2)).min(1) + (sides & ((cell >> 2) | (cell >> 3))).min(1);
                    out[5] = (sides & ((cell << 1) | (cell << 2))).min(1);
                    out[6] = (own[x + 1] & (cell >> 2)).min(1)
                        + (own[x + 1] & ((cell >> 2) | (cell >> 3))).min(1);
                    let (cell, sides) =
                        (left.top(x) << level as u32, left_own[x] | left_own[x + 2]);
                    out[7] = left_groups.joined(&left_own, x, cell);
                    out[8] = (sides & ((cell >> 1) | (cell >> 2))).min(1)
                        + (left_own[x + 1] & (cell >> 2)).min(1);
                    out[9] = (sides & (cell << 1)).min(1);
                }
            }
        }
    }

    /// The features of a move's first piece and of its second.
    #[inline(always)]
    pub(super) fn pieces_of(
        &self,
        Landing { x, is_flat, first }: Landing,
    ) -> [&[Lanes<S>; PIECE]; 2] {
        let second = &self.pieces[1 - first];
        [&self.pieces[first][x][0], if is_flat { &second[x + 1][0] } else { &second[x][1] }]
    }

    /// One board's inputs for a placement, for training.
    pub(in crate::planner) fn inputs(&self, lane: usize, placement: Placement) -> [u8; INPUTS] {
        let (x, rot) = (placement.x().min(placement.child_x()), placement.rot());
        let landing = Landing { x, is_flat: rot % 2 == 1, first: rot / 2 };
        let [first, second] = self.pieces_of(landing);
        let beside = if landing.is_flat { &self.columns[x + 1][..] } else { &[] };
        let mut inputs = [0; INPUTS];
        let all = [&self.general[..], first, second, &self.columns[x], beside];
        inputs
            .iter_mut()
            .zip(all.into_iter().flatten())
            .for_each(|(input, lanes)| *input = lanes[lane] as u8);
        inputs
    }
}

/// The pieces in groups of at least two, and in groups of three.
struct Groups<S: Simd> {
    twos: Padded<S>,
    threes: Padded<S>,
}

impl<S: Simd> Groups<S> {
    #[inline(always)]
    fn of(fields: &Fields<S>, conditions: &Conditions) -> Self {
        let connections = fields.connections(conditions.physics.pop_rows);
        let threes: Cells<S> = connections.threes();
        let zeros = [splat(fields.simd, 0); WIDTH + 2];
        let mut groups = Self { twos: zeros, threes: zeros };
        for x in 0..WIDTH {
            (groups.twos[x + 1], groups.threes[x + 1]) = (connections.connected(x), threes[x]);
        }
        groups
    }

    /// About how many pieces a piece in this cell joins. From 3 on it would pop, which is so unlike
    /// joining fewer that it gives 5.
    #[inline(always)]
    fn joined(&self, own: &Padded<S>, x: usize, cell: Lanes<S>) -> Lanes<S> {
        let (left, below, right) = (own[x] & cell, own[x + 1] & (cell >> 1), own[x + 2] & cell);
        let two = (left & self.twos[x]) | (below & self.twos[x + 1]) | (right & self.twos[x + 2]);
        let three =
            (left & self.threes[x]) | (below & self.threes[x + 1]) | (right & self.threes[x + 2]);
        let joined = (left.min(1) + below.min(1) + right.min(1) + two.min(1) + three.min(1)).min(3);
        joined + (joined.saturating_sub(2) << 1)
    }
}
