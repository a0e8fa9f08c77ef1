//! The rules on many boards at once, for searches.
//!
//! A vector register holds the same column of 8, 16 or 32 boards, by what the processor has, so
//! a step of a chain costs each board a few cycles and no branch. Nothing here allocates.
//!
//! Everything generic over `Simd` is `#[inline(always)]` and loops by index: code that is not
//! inlined into a `dispatch!` is compiled without the processor's vector instructions.

#![allow(clippy::needless_range_loop)]

mod board_batch;
mod cascade;
mod fields;
mod reach;

pub(crate) use board_batch::{BoardBatch, PLANE_ROWS};
pub(crate) use cascade::{Cascade, Progress, Tally};
pub(crate) use fields::{Connections, Fields, Physics, total};
pub(crate) use reach::Reach;

use super::WIDTH;
use fearless_simd::{Simd, prelude::*};

/// A loop over the columns that is always written out. The compiler keeps a long loop as a loop, and
/// then holds its arrays in memory.
macro_rules! each_column {
    ($x:ident => $body:block) => {
        $crate::puyo::lanes::each_column!($x, $body, 0 1 2 3 4 5)
    };
    ($x:ident, $body:block, $($column:literal)*) => {
        $({
            let $x: usize = $column;
            $body
        })*
    };
}
pub(crate) use each_column;

/// The most boards that any processor's vector holds.
pub(crate) const MAX_LANES: usize = 32;

/// One 16-bit number for each board.
pub(crate) type Lanes<S> = <S as Simd>::u16s;
/// One yes or no for each board.
pub(crate) type Mask<S> = <S as Simd>::mask16s;
/// A set of cells on each board: a column of bits, with the floor in bit 0, for each `x`.
pub(crate) type Cells<S> = [Lanes<S>; WIDTH];
/// Cells with a wall on each side: column `x` is at `x + 1`.
pub(crate) type Padded<S> = [Lanes<S>; WIDTH + 2];

/// Boards in one vector.
#[inline(always)]
pub(crate) fn count<S: Simd>() -> usize {
    <Lanes<S> as SimdBase<S>>::LEN
}

/// The same, where the type has no name.
#[inline(always)]
pub(crate) fn count_of<S: Simd>(_: S) -> usize {
    count::<S>()
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: u16) -> Lanes<S> {
    <Lanes<S>>::splat(simd, value)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, row: &[u16], at: usize) -> Lanes<S> {
    <Lanes<S>>::from_slice(simd, &row[at..at + count::<S>()])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(lanes: Lanes<S>, row: &mut [u16], at: usize) {
    lanes.store_slice(&mut row[at..at + count::<S>()]);
}

#[inline(always)]
pub(crate) fn nonzero<S: Simd>(lanes: Lanes<S>) -> Mask<S> {
    lanes.simd_ne(0)
}

/// `lanes` where `mask` is set, and zero elsewhere.
#[inline(always)]
pub(crate) fn only<S: Simd>(simd: S, mask: Mask<S>, lanes: Lanes<S>) -> Lanes<S> {
    mask.select(lanes, splat(simd, 0))
}

/// 1 where `mask` is set, and zero elsewhere.
#[inline(always)]
pub(crate) fn flag<S: Simd>(simd: S, mask: Mask<S>) -> Lanes<S> {
    only(simd, mask, splat(simd, 1))
}

/// `start`, `start + 1`, and so on.
#[inline(always)]
pub(crate) fn numbered<S: Simd>(simd: S, start: usize) -> Lanes<S> {
    const STEPS: [u16; MAX_LANES] = {
        let mut steps = [0; MAX_LANES];
        let mut lane = 0;
        while lane < MAX_LANES {
            steps[lane] = lane as u16;
            lane += 1;
        }
        steps
    };
    load(simd, &STEPS, 0) + start as u16
}

/// The lanes of the vector at `at` that lie before `end`.
#[inline(always)]
pub(crate) fn before<S: Simd>(simd: S, at: usize, end: usize) -> Mask<S> {
    numbered(simd, at).simd_lt(end as u16)
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
