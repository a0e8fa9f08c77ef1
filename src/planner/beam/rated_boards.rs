//! Remembers the values that a network gave. About a fifth of a race's boards come again: by moves in
//! another order, in another continuation, or in the search for the next pair.

use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::planner::budget::{OutOfTime, in_time};
use crate::planner::children::{Children, MAX_CHILDREN};
use crate::planner::conditions::Conditions;
use crate::planner::eval::chunks;
use crate::planner::eval::network::{Network, broadcast};
use crate::puyo::lanes::{self, MAX_LANES, PLANE_ROWS};
use fearless_simd::{Simd, dispatch, prelude::*};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::{black_box, select_unpredictable};
use std::ops::Range;

/// The low bits of a board's key choose its slot, and the slot holds the other 47. In place of the low bits
/// it has the board's value, or `PENDING` and the board's place among the new ones.
const SLOTS: usize = 1 << 17;
const LOW_BITS: u64 = SLOTS as u64 - 1;
const PENDING: u64 = 1 << 16;
/// A key is made from this many sums of a board's rows, each with other random factors. Two boards that
/// differ share one such sum at most once in 65,536 times.
const SUMS: usize = 4;

pub(super) struct RatedBoards {
    slots: Vec<u64>,
    /// For each two rows.
    factors: [[u32; SUMS]; PLANE_ROWS / 2],
    /// For each child: its key, and what its slot then held.
    keys: Vec<u64>,
    found: Vec<u64>,
    /// The children that must be rated, and their values.
    new: Children,
    new_values: Vec<u16>,
}

impl RatedBoards {
    pub(super) fn new() -> Self {
        let (mut random, room) = (Random::new(1), MAX_CHILDREN + MAX_LANES);
        Self {
            slots: vec![0; SLOTS],
            factors: [[(); _]; _].map(|row| row.map(|()| random.next() as u32)),
            keys: vec![0; room],
            found: vec![0; room],
            new: Children::new(),
            new_values: vec![0; room],
        }
    }

    /// Writes each child's value. `rate` is given chunks of the boards that are new, and must rate them by `network`.
    pub(super) fn rate(
        &mut self,
        (conditions, network): (&Conditions, &Network),
        (children, values): (&Children, &mut [u16]),
        deadline: Deadline,
        mut rate: impl FnMut(&Children, Range<usize>, &mut [u16]),
    ) -> Result<(), OutOfTime> {
        let salt = salt(conditions, network);
        dispatch!(conditions.level, simd => {
            self.make_keys(simd, children, salt);
            self.find_new(simd, children);
        });
        for chunk in chunks(&self.new) {
            in_time(deadline).inspect_err(|_| self.slots.fill(0))?;
            rate(&self.new, chunk, &mut self.new_values);
        }
        let (slots, new_values) = (&mut self.slots[..SLOTS], &self.new_values[..]);
        for ((value, &key), &found) in
            values[..children.len].iter_mut().zip(&self.keys).zip(&self.found)
        {
            let is_pending = found & PENDING != 0;
            let place = select_unpredictable(is_pending, found as u16, 0);
            *value = select_unpredictable(is_pending, new_values[usize::from(place)], found as u16);
            slots[(key & LOW_BITS) as usize] = key & !LOW_BITS | u64::from(*value);
        }
        Ok(())
    }

    #[inline(always)]
    fn make_keys<S: Simd>(&mut self, simd: S, children: &Children, salt: u64) {
        let half = lanes::count::<S>() / 2;
        for at in (0..children.len).step_by(2 * half) {
            let mut sums = [[S::i32s::splat(simd, 0); 2]; SUMS];
            for (two, factors) in self.factors.iter().enumerate() {
                let first = lanes::load(simd, children.row(2 * two), at).cast_signed();
                let second = lanes::load(simd, children.row(2 * two + 1), at).cast_signed();
                let (low, high) = (first.zip_low(second), first.zip_high(second));
                for (sums, &factors) in sums.iter_mut().zip(factors) {
                    sums[0] += low.pairwise_dot_product(broadcast(simd, factors));
                    sums[1] += high.pairwise_dot_product(broadcast(simd, factors));
                }
            }
            for (lane, key) in self.keys[at..at + 2 * half].iter_mut().enumerate() {
                let sum = |index: usize| u64::from(sums[index][lane / half][lane % half] as u32);
                let folded = (sum(2) << 32 | sum(3)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                    ^ (sum(0) << 32 | sum(1));
                // A piece high in a column changes only the high bits of a sum.
                *key = salt ^ folded ^ folded >> 40;
            }
        }
    }

    #[inline(always)]
    fn find_new<S: Simd>(&mut self, simd: S, children: &Children) {
        let (slots, mut count, mut is_new) = (&mut self.slots[..SLOTS], 0, [0; MAX_LANES]);
        // In so short a loop, many misses of the cache overlap.
        let keys = &self.keys[..children.len];
        black_box(keys.iter().fold(0, |all, key| all | slots[(key & LOW_BITS) as usize]));
        self.new.len = 0;
        for at in (0..children.len).step_by(lanes::count::<S>()) {
            let own = at..children.len.min(at + lanes::count::<S>());
            is_new.fill(0);
            for ((&key, found), is_new) in
                keys[own.clone()].iter().zip(&mut self.found[own]).zip(&mut is_new)
            {
                let slot = &mut slots[(key & LOW_BITS) as usize];
                *is_new = u16::from(*slot ^ key > LOW_BITS);
                *slot =
                    select_unpredictable(*is_new == 1, key & !LOW_BITS | PENDING | count, *slot);
                (*found, count) = (*slot, count + u64::from(*is_new));
            }
            let new = lanes::nonzero::<S>(lanes::load(simd, &is_new, 0));
            self.new.append(&children.fields(simd, at), [], new);
        }
    }
}

/// Stands for all that a value depends on, besides the board. The level is there so that tests can compare levels.
fn salt(Conditions { rules, colours, physics, level }: &Conditions, network: &Network) -> u64 {
    let mut hasher = DefaultHasher::new();
    (network.id, rules, colours, physics.garbage, std::mem::discriminant(level)).hash(&mut hasher);
    hasher.finish()
}
