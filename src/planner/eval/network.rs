//! A small neural network that estimates, from a board's features, the score it will lead to.
//!
//! It is stored and trained in floating point, and run in whole numbers, so that every processor
//! gives the same values.

use super::POINTS_PER_UNIT;
use super::features::{self, Block};
use crate::puyo::lanes::{self, MAX_LANES};
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use serde::{Deserialize, Serialize};

pub(crate) const FIRST: usize = 48;
pub(crate) const SECOND: usize = 16;
/// The points that an output of 1 stands for.
pub(crate) const OUTPUT_POINTS: f32 = 16384.0;

/// One layer: a row of weights for each input, and a last row of biases.
pub(crate) type Layer = Vec<Vec<f32>>;
/// The inputs and outputs of each layer.
pub(crate) const SHAPE: [(usize, usize); 3] =
    [(features::COUNT, FIRST), (FIRST, SECOND), (SECOND, 1)];

/// The network as it is stored. An input is a feature divided by its typical size, less one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[Layer; 3]")]
pub(crate) struct Layers(pub [Layer; 3]);

impl TryFrom<[Layer; 3]> for Layers {
    type Error = String;

    fn try_from(layers: [Layer; 3]) -> Result<Self, String> {
        for (number, (layer, (inputs, outputs))) in (1..).zip(layers.iter().zip(SHAPE)) {
            let sound = |row: &Vec<f32>| row.len() == outputs && row.iter().all(|w| w.is_finite());
            if layer.len() != inputs + 1 || !layer.iter().all(sound) {
                let rows = inputs + 1;
                return Err(format!(
                    "layer {number} must have {rows} rows of {outputs} numbers; make the file again \
                     with `rensaku puyo train`"
                ));
            }
        }
        Ok(Self(layers))
    }
}

/// 1 in the first layer's sums and in both layers' outputs; sums have room for -32 to 32.
const ACTIVE_ONE: f32 = 1024.0;
/// 1 in the second layer's weights, as a shift.
const SECOND_SHIFT: u32 = 11;
/// How far the last layer's sum is shifted to give a value.
const OUTPUT_SHIFT: u32 = 9;
/// Sums kept in registers at a time.
const TILE: usize = 12;

/// The network in fixed point.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// Each weight twice over, since 32 bits broadcast faster than 16. The last row is the biases.
    first: Vec<[u32; FIRST]>,
    /// The weights of two neighbouring inputs side by side.
    second: Vec<[u32; SECOND]>,
    second_bias: [i32; SECOND],
    last: [i32; SECOND],
    last_bias: i32,
}

impl Network {
    pub(crate) fn new(Layers([first, second, last]): &Layers) -> Self {
        let pack = |low: f32, high: f32| {
            u32::from(low.round() as i16 as u16) | u32::from(high.round() as i16 as u16) << 16
        };
        // Sums wrap, so a bias outside 16 bits still gives the right total.
        let twice = |weight: f32| u32::from(weight.round() as i32 as u16) * 0x1_0001;
        let mut bias: Vec<f32> = first[features::COUNT].iter().map(|b| b * ACTIVE_ONE).collect();
        let mut rows = Vec::new();
        for (row, typical) in first.iter().zip(features::typical()) {
            rows.push(std::array::from_fn(|unit| {
                let weight = (row[unit] * ACTIVE_ONE / typical).round();
                bias[unit] -= weight * typical;
                twice(weight)
            }));
        }
        rows.push(std::array::from_fn(|unit| twice(bias[unit])));
        let second_one = (1 << SECOND_SHIFT) as f32;
        let units = OUTPUT_POINTS / POINTS_PER_UNIT * (1 << OUTPUT_SHIFT) as f32;
        Self {
            first: rows,
            second: (second.chunks_exact(2))
                .map(|two| {
                    std::array::from_fn(|u| pack(two[0][u] * second_one, two[1][u] * second_one))
                })
                .collect(),
            second_bias: std::array::from_fn(|u| {
                (second[FIRST][u] * second_one * ACTIVE_ONE) as i32
            }),
            last: std::array::from_fn(|unit| (last[unit][0] * units / ACTIVE_ONE).round() as i32),
            last_bias: (last[SECOND][0] * units) as i32,
        }
    }

    pub(super) fn rate(&self, level: Level, block: &Block, values: &mut [u16]) {
        dispatch!(level, simd => self.rate_with(simd, block, values));
    }

    #[inline(always)]
    fn rate_with<S: Simd>(&self, simd: S, block: &Block, values: &mut [u16]) {
        for lane in (0..MAX_LANES).step_by(lanes::count::<S>()) {
            let mut hidden = [S::i16s::splat(simd, 0); FIRST];
            for start in (0..FIRST).step_by(TILE) {
                let mut sums = [S::i16s::splat(simd, 0); TILE];
                for unit in 0..TILE {
                    sums[unit] = broadcast(simd, self.first[features::COUNT][start + unit]);
                }
                for (weights, feature) in self.first.iter().zip(&block.0) {
                    let input = lanes::load(simd, feature, lane).cast_signed();
                    for unit in 0..TILE {
                        sums[unit] += input * broadcast(simd, weights[start + unit]);
                    }
                }
                for unit in 0..TILE {
                    hidden[start + unit] = sums[unit].max(0);
                }
            }
            let low = self.finish(simd, &hidden, false);
            let high = self.finish(simd, &hidden, true);
            // A board on which the game goes on is always worth more than a lost one.
            lanes::store::<S>(low.saturating_narrow(high).max(1), values, lane);
        }
    }

    /// The last two layers, in 32 bits, for one half of the lanes.
    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, hidden: &[S::i16s; FIRST], high: bool) -> S::u32s {
        let mut sums = [S::i32s::splat(simd, 0); SECOND];
        for unit in 0..SECOND {
            sums[unit] = S::i32s::splat(simd, self.second_bias[unit]);
        }
        for (weights, two) in self.second.iter().zip(hidden.chunks_exact(2)) {
            let inputs = if high { two[0].zip_high(two[1]) } else { two[0].zip_low(two[1]) };
            for unit in 0..SECOND {
                sums[unit] += inputs.pairwise_dot_product(broadcast(simd, weights[unit]));
            }
        }
        let mut output = S::i32s::splat(simd, self.last_bias);
        for unit in 0..SECOND {
            output += (sums[unit] >> SECOND_SHIFT).max(0) * self.last[unit];
        }
        (output >> OUTPUT_SHIFT).max(0).cast_unsigned()
    }
}

#[inline(always)]
fn broadcast<S: Simd>(simd: S, two: u32) -> S::i16s {
    S::u32s::splat(simd, two).bitcast()
}
