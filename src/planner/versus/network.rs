//! The win network, which estimates a player's chance of winning.
//!
//! It runs in floating point, but only adds and multiplies, and in a fixed order. So every processor
//! gives the same values.

#![allow(clippy::needless_range_loop)]

use super::inputs::{INPUTS, NODE_INPUTS};
use crate::planner::eval::network::Layer;
use crate::puyo::lanes::MAX_LANES;
use fearless_simd::{Simd, prelude::*};
use serde::{Deserialize, Serialize};

/// The units in the two hidden layers.
pub(crate) const FIRST: usize = 64;
pub(crate) const SECOND: usize = 32;
/// The inputs and outputs of each layer.
pub(crate) const SHAPE: [(usize, usize); 3] = [(INPUTS, FIRST), (FIRST, SECOND), (SECOND, 1)];
/// Where the second and the last layer start in the list of weights, and the length of that list.
pub(crate) const SECOND_START: usize = (INPUTS + 1) * FIRST;
pub(crate) const LAST_START: usize = SECOND_START + (FIRST + 1) * SECOND;
pub(crate) const WEIGHTS: usize = LAST_START + SECOND + 1;
/// No sum overflows while the weights stay within this.
pub(crate) const LARGEST_WEIGHT: f32 = 100.0;
/// Sums kept in registers at a time.
const TILE: usize = 8;

/// One input or unit, for a block of nodes.
pub(super) type Row = [f32; MAX_LANES];

/// The chance of winning that an output stands for. The curve is like the logistic one, but needs only
/// a square root, which every processor rounds alike.
pub(crate) fn chance(output: f32) -> f32 {
    0.5 + 0.5 * output / (1.0 + output * output).sqrt()
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not a whole win network; make the file again with `rensaku puyo train-versus`")]
pub(crate) struct NotAWinNetwork;

/// All weights in one list, layer by layer. A layer has a row for each input, and then its biases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[Layer; 3]", into = "[Layer; 3]")]
pub(crate) struct WinNetwork(pub Vec<f32>);

impl TryFrom<[Layer; 3]> for WinNetwork {
    type Error = NotAWinNetwork;

    fn try_from(layers: [Layer; 3]) -> Result<Self, NotAWinNetwork> {
        let fits = layers.iter().zip(SHAPE).all(|(layer, (inputs, outputs))| {
            layer.len() == inputs + 1 && layer.iter().all(|row| row.len() == outputs)
        });
        let weights = layers.concat().concat();
        let is_sound = weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT);
        if fits && is_sound { Ok(Self(weights)) } else { Err(NotAWinNetwork) }
    }
}

impl From<WinNetwork> for [Layer; 3] {
    fn from(network: WinNetwork) -> Self {
        let mut all = network.0.into_iter();
        SHAPE.map(|(inputs, outputs)| {
            (0..=inputs).map(|_| all.by_ref().take(outputs).collect()).collect()
        })
    }
}

impl WinNetwork {
    /// The first layer's sums over the inputs that all nodes of a search share.
    pub(super) fn shared_sums(&self, inputs: impl Iterator<Item = f32>) -> [f32; FIRST] {
        let (rows, _) = self.0[NODE_INPUTS * FIRST..SECOND_START].as_chunks::<FIRST>();
        let mut sums = [0.0; FIRST];
        for (input, row) in inputs.chain([1.0]).zip(rows) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
        }
        sums
    }

    /// Adds the network's output to each of the first `count` values.
    #[inline(always)]
    pub(super) fn add_outputs<S: Simd>(
        &self,
        simd: S,
        shared: &[f32; FIRST],
        inputs: &[Row; NODE_INPUTS],
        count: usize,
        values: &mut Row,
    ) {
        let (first, _) = self.0[..NODE_INPUTS * FIRST].as_chunks::<FIRST>();
        let (second, _) = self.0[SECOND_START..LAST_START].as_chunks::<SECOND>();
        let last = &self.0[LAST_START..];
        let lanes = <S::f32s as SimdBase<S>>::LEN;
        for lane in (0..count).step_by(lanes) {
            let mut loaded = [S::f32s::splat(simd, 0.0); NODE_INPUTS];
            for index in 0..NODE_INPUTS {
                loaded[index] = S::f32s::from_slice(simd, &inputs[index][lane..lane + lanes]);
            }
            let hidden = layer(simd, &loaded, first, shared);
            let hidden = layer(simd, &hidden, second, &second[FIRST]);
            let mut output = S::f32s::from_slice(simd, &values[lane..lane + lanes]) + last[SECOND];
            for unit in 0..SECOND {
                output += hidden[unit] * last[unit];
            }
            output.store_slice(&mut values[lane..lane + lanes]);
        }
    }
}

#[inline(always)]
fn layer<S: Simd, const OUTPUTS: usize>(
    simd: S,
    inputs: &[S::f32s],
    weights: &[[f32; OUTPUTS]],
    biases: &[f32; OUTPUTS],
) -> [S::f32s; OUTPUTS] {
    let zero = S::f32s::splat(simd, 0.0);
    let mut outputs = [zero; OUTPUTS];
    for tile in 0..OUTPUTS / TILE {
        let mut sums = [zero; TILE];
        for unit in 0..TILE {
            sums[unit] = S::f32s::splat(simd, biases[tile * TILE + unit]);
        }
        for (&input, row) in inputs.iter().zip(weights) {
            for unit in 0..TILE {
                sums[unit] += input * row[tile * TILE + unit];
            }
        }
        for unit in 0..TILE {
            outputs[tile * TILE + unit] = sums[unit].max(zero);
        }
    }
    outputs
}
