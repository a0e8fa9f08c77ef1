//! A small neural network that estimates, from a board's features, the score it will lead to.
//!
//! It is stored and trained in floating point, and run in whole numbers, so that every processor
//! gives the same values.

mod dense;
mod incremental;
mod layers;

pub(crate) use layers::{Layer, Layers, LayersError, OUTPUT_POINTS, SECOND, UNITS_PER_GROUP};
pub(crate) use layers::{check_shape, check_units, shape};

use super::POINTS_PER_UNIT;
use super::features::{self, Block, Detail};
use crate::puyo::lanes;
use dense::Dense;
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use incremental::Incremental;
use std::sync::atomic::{AtomicU64, Ordering};

/// 1 in the first layer's sums and in both layers' outputs; sums have room for -32 to 32.
const ACTIVE_ONE: f32 = 1024.0;
/// 1 in the second layer's weights, as a shift.
const SECOND_SHIFT: u32 = 11;
const SECOND_ONE: f32 = (1 << SECOND_SHIFT) as f32;
/// How far the last layer's sum is shifted to give a value.
const OUTPUT_SHIFT: u32 = 9;

/// The network in fixed point.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// No other network of this process has it, but for its clones.
    pub(in crate::planner) id: u64,
    inputs: usize,
    units: usize,
    /// Two ways to run it, which give the same values.
    dense: Dense,
    incremental: Incremental,
    ends: Ends,
}

/// The weights of the first two layers.
struct FixedPoint {
    /// A row for each feature as it is written, and a last row of biases.
    first: Vec<Vec<i16>>,
    second: Vec<[i16; SECOND]>,
}

/// The second layer's biases, and the last layer.
#[derive(Clone, Debug)]
struct Ends {
    second_bias: [i32; SECOND],
    last: [i32; SECOND],
    last_bias: i32,
}

impl Network {
    pub(crate) fn new(layers: &Layers) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (Layers([_, second, last]), weights) = (layers, FixedPoint::new(layers));
        let scale = OUTPUT_POINTS / POINTS_PER_UNIT * (1 << OUTPUT_SHIFT) as f32;
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            inputs: layers.inputs(),
            units: layers.units(),
            dense: Dense::new(&weights),
            incremental: Incremental::new(&weights),
            ends: Ends {
                second_bias: std::array::from_fn(|unit| {
                    (second[layers.units()][unit] * SECOND_ONE * ACTIVE_ONE) as i32
                }),
                last: std::array::from_fn(|unit| {
                    (last[unit][0] * scale / ACTIVE_ONE).round() as i32
                }),
                last_bias: (last[SECOND][0] * scale) as i32,
            },
        }
    }

    pub(super) fn detail(&self) -> Detail {
        Detail::of(self.inputs)
    }

    /// Each value is at least 1, since a board on which the game goes on is worth more than a lost one.
    pub(in crate::planner) fn rate(&self, level: Level, block: &Block, values: &mut [u16]) {
        if dispatch!(level, simd => incremental::pays(self.units, lanes::count_of(simd))) {
            dispatch!(level, simd => self.incremental.rate(simd, &self.ends, block, values));
        } else {
            dispatch!(level, simd => self.dense.rate(simd, &self.ends, block, values));
        }
    }
}

impl FixedPoint {
    fn new(layers: &Layers) -> Self {
        let Layers([first, second, _]) = layers;
        // Sums wrap, so a bias outside 16 bits still gives the right total.
        let wrapped = |weight: f32| weight.round() as i32 as i16;
        let (biases, first) = first.split_last().expect("a layer has biases");
        let mut biases: Vec<f32> = biases.iter().map(|bias| bias * ACTIVE_ONE).collect();
        let mut rows = Vec::new();
        for (row, typical) in first.iter().zip(features::typical()) {
            let scaled = |(weight, bias): (&f32, &mut f32)| {
                let weight = (weight * ACTIVE_ONE / typical).round();
                *bias -= weight * typical;
                wrapped(weight)
            };
            rows.push(row.iter().zip(&mut biases).map(scaled).collect());
        }
        rows.push(biases.into_iter().map(wrapped).collect());
        let fixed =
            |row: &Vec<f32>| std::array::from_fn(|unit| (row[unit] * SECOND_ONE).round() as i16);
        Self { first: rows, second: second[..layers.units()].iter().map(fixed).collect() }
    }
}

#[inline(always)]
pub(in crate::planner) fn broadcast<S: Simd>(simd: S, two: u32) -> S::i16s {
    S::u32s::splat(simd, two).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::puyo::lanes::MAX_LANES;
    use features::{COUNT, DETAILED};

    /// Each board has some features of the board before.
    fn random_block(random: &mut Random) -> Block {
        Block([(); DETAILED].map(|()| {
            let mut feature = 0;
            [(); MAX_LANES].map(|()| {
                if random.below(3) == 0 {
                    feature = random.below(8) as u16;
                }
                feature
            })
        }))
    }

    #[test]
    fn both_ways_give_the_same_values_at_every_size_and_level() {
        let mut random = Random::new(1);
        for units in (UNITS_PER_GROUP..=layers::MOST_UNITS).step_by(UNITS_PER_GROUP) {
            // The sums of the largest weights wrap.
            for (inputs, most) in [(COUNT, 0.3), (DETAILED, 0.3), (DETAILED, 15.0)] {
                let mut weight = || most * (random.below(2001) as f32 / 1000.0 - 1.0);
                let mut layers = Layers(shape(inputs, units).map(|(inputs, outputs)| {
                    (0..=inputs).map(|_| (0..outputs).map(|_| weight()).collect()).collect()
                }));
                layers.0[2][SECOND][0] = 8.0;
                let (network, block) = (Network::new(&layers), random_block(&mut random));
                for level in crate::base::simd::levels() {
                    let (mut dense, mut incremental) = ([0; MAX_LANES], [0; MAX_LANES]);
                    dispatch!(level, simd => {
                        network.dense.rate(simd, &network.ends, &block, &mut dense);
                        network.incremental.rate(simd, &network.ends, &block, &mut incremental);
                    });
                    assert_eq!(dense, incremental, "{units} units, {inputs} inputs");
                    assert!(dense.iter().any(|&value| value != dense[0]), "{dense:?}");
                }
            }
        }
    }
}
