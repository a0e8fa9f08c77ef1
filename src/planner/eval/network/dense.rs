//! Runs the network with a board in each lane, and every weight for every board.

use super::{Ends, FixedPoint, OUTPUT_SHIFT, SECOND, SECOND_SHIFT, UNITS_PER_GROUP, broadcast};
use crate::planner::eval::features::Block;
use crate::puyo::lanes::{self, MAX_LANES};
use fearless_simd::{Simd, prelude::*};

/// The units of each layer whose sums fit in the registers together.
const TILE: usize = 12;
const SECOND_TILE: usize = 4;

/// The outputs of one group, two units side by side, for each half of the lanes.
type Hidden<S> = [[<S as Simd>::i16s; 2]; UNITS_PER_GROUP / 2];
/// They take 32 bits, so each half of the lanes has its own.
type SecondSums<S> = [[<S as Simd>::i32s; 2]; SECOND];

#[derive(Clone, Debug)]
pub(super) struct Dense(Vec<UnitGroup>);

/// `UNITS_PER_GROUP` units of the first layer, and their weights in the second.
#[derive(Clone, Debug)]
struct UnitGroup {
    /// Each weight twice over, since 32 bits broadcast faster than 16. The last row is the biases.
    first: Vec<[u32; UNITS_PER_GROUP]>,
    /// The weights of two neighbouring units side by side.
    second: Vec<[u32; SECOND]>,
}

impl Dense {
    pub(super) fn new(weights: &FixedPoint) -> Self {
        let starts = (0..weights.second.len()).step_by(UNITS_PER_GROUP);
        Self(starts.map(|start| UnitGroup::new(weights, start)).collect())
    }

    #[inline(always)]
    pub(super) fn rate<S: Simd>(&self, simd: S, ends: &Ends, block: &Block, values: &mut [u16]) {
        for lane in (0..MAX_LANES).step_by(lanes::count::<S>()) {
            let mut sums = [[S::i32s::splat(simd, 0); 2]; SECOND];
            for unit in 0..SECOND {
                sums[unit] = [S::i32s::splat(simd, ends.second_bias[unit]); 2];
            }
            let mut hidden = [[S::i16s::splat(simd, 0); 2]; UNITS_PER_GROUP / 2];
            for group in &self.0 {
                group.activate(simd, block, lane, &mut hidden);
                group.add_to_second(simd, &hidden, &mut sums);
            }
            let output =
                finish(simd, ends, &sums, 0).saturating_narrow(finish(simd, ends, &sums, 1));
            lanes::store::<S>(output.max(1), values, lane);
        }
    }
}

#[inline(always)]
fn finish<S: Simd>(simd: S, ends: &Ends, sums: &SecondSums<S>, half: usize) -> S::u32s {
    let mut output = S::i32s::splat(simd, ends.last_bias);
    for unit in 0..SECOND {
        output += (sums[unit][half] >> SECOND_SHIFT).max(0) * ends.last[unit];
    }
    (output >> OUTPUT_SHIFT).max(0).cast_unsigned()
}

impl UnitGroup {
    /// Of the units from `start` on.
    fn new(FixedPoint { first, second }: &FixedPoint, start: usize) -> Self {
        let both = |low: i16, high: i16| u32::from(low as u16) | u32::from(high as u16) << 16;
        let twice =
            |row: &Vec<i16>| std::array::from_fn(|unit| both(row[start + unit], row[start + unit]));
        let paired =
            |two: &[[i16; SECOND]]| std::array::from_fn(|unit| both(two[0][unit], two[1][unit]));
        Self {
            first: first.iter().map(twice).collect(),
            second: second[start..][..UNITS_PER_GROUP].chunks_exact(2).map(paired).collect(),
        }
    }

    #[inline(always)]
    fn activate<S: Simd>(&self, simd: S, block: &Block, lane: usize, hidden: &mut Hidden<S>) {
        let (biases, first) = self.first.split_last().expect("a layer has biases");
        for start in (0..UNITS_PER_GROUP).step_by(TILE) {
            let mut sums = [S::i16s::splat(simd, 0); TILE];
            for unit in 0..TILE {
                sums[unit] = broadcast(simd, biases[start + unit]);
            }
            for (weights, feature) in first.iter().zip(&block.0) {
                let input = lanes::load(simd, feature, lane).cast_signed();
                for unit in 0..TILE {
                    sums[unit] += input * broadcast(simd, weights[start + unit]);
                }
            }
            for two in 0..TILE / 2 {
                let (a, b) = (sums[2 * two].max(0), sums[2 * two + 1].max(0));
                hidden[start / 2 + two] = [a.zip_low(b), a.zip_high(b)];
            }
        }
    }

    /// Adds its share to the second layer's sums.
    #[inline(always)]
    fn add_to_second<S: Simd>(&self, simd: S, hidden: &Hidden<S>, all: &mut SecondSums<S>) {
        for (tile, stored) in all.as_chunks_mut::<SECOND_TILE>().0.iter_mut().enumerate() {
            let mut sums = *stored;
            for (weights, &[low, high]) in self.second.iter().zip(hidden) {
                for unit in 0..SECOND_TILE {
                    let weights = broadcast(simd, weights[tile * SECOND_TILE + unit]);
                    sums[unit][0] += low.pairwise_dot_product(weights);
                    sums[unit][1] += high.pairwise_dot_product(weights);
                }
            }
            *stored = sums;
        }
    }
}
