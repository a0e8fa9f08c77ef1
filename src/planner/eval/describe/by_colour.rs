//! What the value network is told of a board besides its features: the room at the top, and where
//! each colour lies around the places where pieces land.
//!
//! scripts/value/description.h works out the same for training.

use super::Seen;
use crate::planner::conditions::Conditions;
use crate::planner::eval::trigger::{self, MAX_NEED, Triggers, two_of};
use crate::puyo::WIDTH;
use crate::puyo::lanes::{self, Cells, Connections, Lanes, MAX_LANES, Padded, flag, only, splat};
use fearless_simd::{Simd, prelude::*};

/// The value network knows only games with this many colours.
pub(crate) const COLOURS: usize = 4;
/// The words of 16 bits that describe one colour.
pub(crate) const WORDS: usize = 16;

/// Of `MAX_LANES` boards.
#[repr(align(64))]
pub(crate) struct ColourBlock {
    /// For each column, 1 if a pair can get to it.
    pub reached: [[u16; MAX_LANES]; WIDTH],
    /// For each colour: a word for each column's surface, one for each column of what the chain leaves,
    /// a byte for each column's triggers, and a word of counts.
    pub words: [[[u16; MAX_LANES]; WORDS]; COLOURS],
}

/// `offset` is the boards' place among the triggers, and `lane` their place in the block.
#[inline(always)]
pub(super) fn describe<S: Simd>(
    seen: &Seen<S>,
    conditions: &Conditions,
    (triggers, offset): (&Triggers, usize),
    (block, lane): (&mut ColourBlock, usize),
) {
    let (simd, pop_rows) = (seen.fields.simd, conditions.physics.pop_rows);
    let roles = roles(seen, conditions);
    for x in 0..WIDTH {
        lanes::store::<S>(flag(simd, seen.reach.columns[x]), &mut block.reached[x], lane);
    }
    for (index, colour) in conditions.colours.iter().enumerate().take(COLOURS) {
        let (code, mut words) = (splat(simd, colour.code()), [splat(simd, 0); WORDS]);
        let (own, left) = (seen.fields.padded_holding(code), seen.left.padded_holding(code));
        let now = Joins::of(&own, pop_rows, &seen.connections);
        let later = Joins::of(&left, pop_rows, &seen.left_connections);
        let (mut count, mut left_count) = (splat(simd, 0), splat(simd, 0));
        for x in 0..WIDTH {
            let (top, role) = (seen.fields.top(x), roles[index][x]);
            words[x] = window::<S>(own[x + 1], top, -4..0)
                | window::<S>(own[x], top, -2..3) << 4
                | window::<S>(own[x + 2], top, -2..3) << 9
                | now.at(x, top) << 14;
            let top = seen.left.top(x);
            words[WIDTH + x] = window::<S>(left[x + 1], top, -3..0)
                | window::<S>(left[x], top, -1..2) << 3
                | window::<S>(left[x + 2], top, -1..2) << 6
                | later.at(x, top) << 9
                | (role & 15) << 11
                | (left[x + 1].count_ones() >> 1).min(1) << 15;
            let byte = chains(seen, code, x, triggers, offset) | role >> 4 << 6;
            words[2 * WIDTH + x / 2] |= byte << (x as u32 % 2 * 8);
            count += own[x + 1].count_ones();
            left_count += left[x + 1].count_ones();
        }
        let mut counts = flag(simd, seen.best.code.simd_eq(code));
        for step in 1..=8 {
            counts |= only(simd, left_count.simd_ge(step), splat(simd, 1 << step & 0xFF));
            counts |= only(simd, count.simd_ge(3 * step), splat(simd, 0x80 << step));
        }
        words[WORDS - 1] = counts;
        for word in 0..WORDS {
            lanes::store::<S>(words[word], &mut block.words[index][word], lane);
        }
    }
}

/// The rows of `column` that lie so far above the cell `top`, as low bits.
#[inline(always)]
fn window<S: Simd>(column: Lanes<S>, top: Lanes<S>, rows: std::ops::Range<i32>) -> Lanes<S> {
    let mut bits = row_bit::<S>(column, top, rows.start);
    for row in rows.start + 1..rows.end {
        bits |= row_bit::<S>(column, top, row) << (row - rows.start) as u32;
    }
    bits
}

#[inline(always)]
fn row_bit<S: Simd>(column: Lanes<S>, top: Lanes<S>, row: i32) -> Lanes<S> {
    (column & if row < 0 { top >> row.unsigned_abs() } else { top << row as u32 }).min(1)
}

/// A bit for each number of pieces of this colour that sets off a chain in the column. Three more
/// say how the longest of those compares with the board's best.
#[inline(always)]
fn chains<S: Simd>(
    seen: &Seen<S>,
    code: Lanes<S>,
    x: usize,
    triggers: &Triggers,
    offset: usize,
) -> Lanes<S> {
    let (simd, best) = (seen.fields.simd, seen.best.links);
    let (mut bits, mut longest) = (splat(simd, 0), splat(simd, 0));
    for need in 1..=MAX_NEED {
        let [links, found] = triggers.get(simd, x, need, offset);
        let links = only(simd, found.simd_eq(code), links);
        bits |= links.min(1) << (need as u32 - 1);
        longest = longest.max(links);
    }
    let any = longest.min(1);
    bits | only(simd, (longest * 2).simd_ge(best), any << 3)
        | only(simd, (longest + 1).simd_ge(best), any << 4)
        | only(simd, longest.simd_ge(best), any << 5)
}

/// The cells in which one more piece of a colour would join at least two pieces, and at least three.
struct Joins<S: Simd> {
    two: Cells<S>,
    three: Cells<S>,
}

impl<S: Simd> Joins<S> {
    #[inline(always)]
    fn of(own: &Padded<S>, pop_rows: u16, connections: &Connections<S>) -> Self {
        let (mut twos, mut threes, in_three) = (*own, *own, connections.threes());
        for x in 0..WIDTH {
            twos[x + 1] &= connections.connected(x);
            threes[x + 1] &= in_three[x];
        }
        let mut joins = Self { two: in_three, three: in_three };
        for x in 0..WIDTH {
            let (left, right) = (own[x] & pop_rows, own[x + 2] & pop_rows);
            let below = (own[x + 1] & pop_rows) << 1;
            let (sides, pair) = (two_of::<S>(below, left, right), beside::<S>(&twos, x));
            joins.two[x] = pair | sides;
            joins.three[x] = beside::<S>(&threes, x) | (below & left & right) | (sides & pair);
        }
        joins
    }

    #[inline(always)]
    fn at(&self, x: usize, cell: Lanes<S>) -> Lanes<S> {
        (self.two[x] & cell).min(1) | (self.three[x] & cell).min(1) << 1
    }
}

/// The cells of column `x` that have one of these cells below them or beside them.
#[inline(always)]
fn beside<S: Simd>(cells: &Padded<S>, x: usize) -> Lanes<S> {
    cells[x] | cells[x + 1] << 1 | cells[x + 2]
}

/// Plays the best chain out, and tells what one more piece of each colour would do in each column.
///
/// Bit 0: it joins a link. Bit 1: it makes a pop of its own before the chain's end. Bit 2: that pop comes with
/// the last link. Bits 3, 4 and 5 say that the colour pops in the column with the last link, the first and the second.
#[inline(always)]
fn roles<S: Simd>(seen: &Seen<S>, conditions: &Conditions) -> [Cells<S>; COLOURS] {
    let (mut fields, physics, simd) = (seen.fields, conditions.physics, seen.fields.simd);
    let pieces = only(simd, !seen.buried.chosen, seen.best.need);
    trigger::drop_pieces(&mut fields, seen.best.column, pieces, seen.best.code);
    let (mut roles, mut popped) = ([fields.no_cells(); COLOURS], seen.chain.first);
    for link in 0u32.. {
        let popping = lanes::nonzero::<S>(lanes::total::<S>(&popped));
        if popping.all_false() {
            break;
        }
        let connections = fields.connections(physics.pop_rows);
        for (roles, colour) in roles.iter_mut().zip(&conditions.colours) {
            let mut staying = fields.padded_holding(splat(simd, colour.code()));
            let mut going = staying;
            for x in 0..WIDTH {
                going[x + 1] &= popped[x];
                staying[x + 1] &= !popped[x];
            }
            let joins = Joins::of(&staying, physics.pop_rows, &connections);
            for x in 0..WIDTH {
                let is_waiting = (roles[x] & 3).simd_eq(0);
                let top = only(simd, is_waiting, fields.top(x) & physics.pop_rows);
                let joined = (top & beside::<S>(&going, x)).min(1);
                let pops = (top & joins.three[x]).min(1) & !joined;
                let here =
                    going[x + 1].min(1) * [0b01_1000, 0b10_1000, 0b1000][link.min(2) as usize];
                let role = (roles[x] & 0b11_0011) | joined | (pops * 0b110) | here;
                roles[x] = popping.select(role, roles[x]);
            }
        }
        fields.fall(fields.holes(&popped, physics));
        popped = fields.pops(physics.pop_rows).0;
    }
    roles
}
