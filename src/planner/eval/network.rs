//! A small neural network that estimates, from a board's features, the score it will lead to.
//!
//! It is stored and trained in floating point, and run in whole numbers, so that every processor
//! gives the same values.

use super::POINTS_PER_UNIT;
use super::features::{self, Block, Detail};
use crate::puyo::lanes::{self, MAX_LANES};
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering};

/// The first layer is made of groups of this many units.
pub(crate) const UNITS_PER_GROUP: usize = 48;
const MOST_UNITS: usize = 8 * UNITS_PER_GROUP;
pub(crate) const SECOND: usize = 16;
/// The points that an output of 1 stands for.
pub(crate) const OUTPUT_POINTS: f32 = 16384.0;

/// One layer: a row of weights for each input, and a last row of biases.
pub(crate) type Layer = Vec<Vec<f32>>;

/// The inputs and outputs of each layer, with this many features, and units in the first layer.
pub(crate) fn shape(inputs: usize, units: usize) -> [(usize, usize); 3] {
    [(inputs, units), (units, SECOND), (SECOND, 1)]
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the first layer has {0} units, not a multiple of {UNITS_PER_GROUP} up to {MOST_UNITS}")]
pub(crate) struct UnitsError(usize);

/// Why stored numbers are not a network.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LayersError {
    #[error("{0}; make the file again with `rensaku puyo train`")]
    Units(#[from] UnitsError),
    #[error(
        "layer {number} must have {rows} rows of {outputs} numbers; make the file again with `rensaku puyo train`"
    )]
    Shape { number: usize, rows: usize, outputs: usize },
}

/// Fails unless the first layer can have this many units.
pub(crate) fn check_units(units: usize) -> Result<(), UnitsError> {
    let fits = units.is_multiple_of(UNITS_PER_GROUP) && (1..=MOST_UNITS).contains(&units);
    if fits { Ok(()) } else { Err(UnitsError(units)) }
}

/// The network as it is stored. An input is a feature divided by its typical size, less one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[Layer; 3]")]
pub(crate) struct Layers(pub [Layer; 3]);

impl Layers {
    /// The units in the first layer.
    pub(crate) fn units(&self) -> usize {
        self.0[0].first().map_or(0, Vec::len)
    }

    /// The features that it takes.
    pub(crate) fn inputs(&self) -> usize {
        if self.0[0].len() == features::DETAILED + 1 { features::DETAILED } else { features::COUNT }
    }
}

impl TryFrom<[Layer; 3]> for Layers {
    type Error = LayersError;

    fn try_from(layers: [Layer; 3]) -> Result<Self, LayersError> {
        let layers = Self(layers);
        let units = layers.units();
        check_units(units)?;
        check_shape(&layers.0, &shape(layers.inputs(), units)).map(|()| layers)
    }
}

/// Fails unless each layer has these inputs and outputs, and only finite weights.
pub(super) fn check_shape(layers: &[Layer], shape: &[(usize, usize)]) -> Result<(), LayersError> {
    for (number, (layer, &(inputs, outputs))) in (1..).zip(layers.iter().zip(shape)) {
        let sound = |row: &Vec<f32>| row.len() == outputs && row.iter().all(|w| w.is_finite());
        if layer.len() != inputs + 1 || !layer.iter().all(sound) {
            return Err(LayersError::Shape { number, rows: inputs + 1, outputs });
        }
    }
    Ok(())
}

/// 1 in the first layer's sums and in both layers' outputs; sums have room for -32 to 32.
const ACTIVE_ONE: f32 = 1024.0;
/// 1 in the second layer's weights, as a shift.
const SECOND_SHIFT: u32 = 11;
const SECOND_ONE: f32 = (1 << SECOND_SHIFT) as f32;
/// How far the last layer's sum is shifted to give a value.
const OUTPUT_SHIFT: u32 = 9;
/// The units of each layer whose sums fit in the registers together.
const TILE: usize = 12;
const SECOND_TILE: usize = 4;

/// The outputs of one group, two units side by side, for each half of the lanes.
type Hidden<S> = [[<S as Simd>::i16s; 2]; UNITS_PER_GROUP / 2];
/// They take 32 bits, so each half of the lanes has its own.
type SecondSums<S> = [[<S as Simd>::i32s; 2]; SECOND];

/// The network in fixed point.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// No other network of this process has it, but for its clones.
    pub(in crate::planner) id: u64,
    groups: Vec<UnitGroup>,
    second_bias: [i32; SECOND],
    last: [i32; SECOND],
    last_bias: i32,
}

/// `UNITS_PER_GROUP` units of the first layer, and their weights in the second.
#[derive(Clone, Debug)]
struct UnitGroup {
    /// Each weight twice over, since 32 bits broadcast faster than 16. The last row is the biases.
    first: Vec<[u32; UNITS_PER_GROUP]>,
    /// The weights of two neighbouring units side by side.
    second: Vec<[u32; SECOND]>,
}

impl Network {
    pub(crate) fn new(layers: &Layers) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let Layers([first, second, last]) = layers;
        let units = OUTPUT_POINTS / POINTS_PER_UNIT * (1 << OUTPUT_SHIFT) as f32;
        let starts = (0..layers.units()).step_by(UNITS_PER_GROUP);
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            groups: starts.map(|start| UnitGroup::new(first, second, start)).collect(),
            second_bias: std::array::from_fn(|unit| {
                (second[layers.units()][unit] * SECOND_ONE * ACTIVE_ONE) as i32
            }),
            last: std::array::from_fn(|unit| (last[unit][0] * units / ACTIVE_ONE).round() as i32),
            last_bias: (last[SECOND][0] * units) as i32,
        }
    }

    pub(super) fn detail(&self) -> Detail {
        Detail::of(self.groups[0].first.len() - 1)
    }

    pub(in crate::planner) fn rate(&self, level: Level, block: &Block, values: &mut [u16]) {
        dispatch!(level, simd => self.rate_with(simd, block, values));
    }

    #[inline(always)]
    fn rate_with<S: Simd>(&self, simd: S, block: &Block, values: &mut [u16]) {
        for lane in (0..MAX_LANES).step_by(lanes::count::<S>()) {
            let mut sums = [[S::i32s::splat(simd, 0); 2]; SECOND];
            for unit in 0..SECOND {
                sums[unit] = [S::i32s::splat(simd, self.second_bias[unit]); 2];
            }
            let mut hidden = [[S::i16s::splat(simd, 0); 2]; UNITS_PER_GROUP / 2];
            for group in &self.groups {
                group.activate(simd, block, lane, &mut hidden);
                group.add_to_second(simd, &hidden, &mut sums);
            }
            let output = self.finish(simd, &sums, 0).saturating_narrow(self.finish(simd, &sums, 1));
            // A board on which the game goes on is always worth more than a lost one.
            lanes::store::<S>(output.max(1), values, lane);
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, sums: &SecondSums<S>, half: usize) -> S::u32s {
        let mut output = S::i32s::splat(simd, self.last_bias);
        for unit in 0..SECOND {
            output += (sums[unit][half] >> SECOND_SHIFT).max(0) * self.last[unit];
        }
        (output >> OUTPUT_SHIFT).max(0).cast_unsigned()
    }
}

impl UnitGroup {
    /// Of the units from `start` on.
    fn new(first: &Layer, second: &Layer, start: usize) -> Self {
        let fixed = |weight: f32| u32::from((weight * SECOND_ONE).round() as i16 as u16);
        // Sums wrap, so a bias outside 16 bits still gives the right total.
        let twice = |weight: f32| u32::from(weight.round() as i32 as u16) * 0x1_0001;
        let (biases, first) = first.split_last().expect("a layer has biases");
        let mut bias: [f32; UNITS_PER_GROUP] =
            std::array::from_fn(|unit| biases[start + unit] * ACTIVE_ONE);
        let mut rows = Vec::new();
        for (row, typical) in first.iter().zip(features::typical()) {
            rows.push(std::array::from_fn(|unit| {
                let weight = (row[start + unit] * ACTIVE_ONE / typical).round();
                bias[unit] -= weight * typical;
                twice(weight)
            }));
        }
        rows.push(bias.map(twice));
        let paired = |two: &[Vec<f32>]| {
            std::array::from_fn(|unit| fixed(two[0][unit]) | fixed(two[1][unit]) << 16)
        };
        Self {
            first: rows,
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

#[inline(always)]
pub(in crate::planner) fn broadcast<S: Simd>(simd: S, two: u32) -> S::i16s {
    S::u32s::splat(simd, two).bitcast()
}
