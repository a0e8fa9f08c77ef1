//! The move policy: a tiny network that tells, before a move is made, how likely the beam is to keep
//! the board that it leads to. Rating a board costs some forty times as much as asking the policy.

use super::move_features::{COLUMN, GENERAL, INPUTS, Landing, MoveFeatures, PIECE};
use super::network::{Layer, broadcast};
use crate::puyo::WIDTH;
use crate::puyo::lanes::{self, Lanes};
use fearless_simd::{Simd, prelude::*};
use serde::{Deserialize, Serialize};

/// The hidden units, and how many of their sums fit in the registers together.
pub(crate) const UNITS: usize = 16;
const TILE: usize = 8;
/// An input is a feature times this.
pub(crate) const INPUT_SCALE: f32 = 0.5;
/// A hidden unit's output stops here.
pub(crate) const MOST_ACTIVE: f32 = 8.0;
/// Scores run from 1 to one less than this, so that 0 is left for a move that can't be made.
pub(in crate::planner) const SCORES: usize = 128;

/// 1 in the hidden sums, and in the last layer's weights. `ACTIVE_SHIFT` makes room for their products.
const HIDDEN_ONE: f32 = 512.0;
const LAST_ONE: f32 = 32.0;
const ACTIVE_SHIFT: u32 = 5;
/// Turns the output into eighths of a logit. The score of even odds is `EVEN`.
const SCORE_SHIFT: u32 = 6;
const EVEN: i16 = 96;

/// The policy as it is stored: a hidden and a last layer for upright pairs, then the same for flat ones.
/// The output is the logit of the chance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[Layer; 4]")]
pub(crate) struct PolicyLayers(pub [Layer; 4]);

/// The inputs and outputs of each layer.
pub(crate) const SHAPE: [(usize, usize); 4] =
    [(INPUTS, UNITS), (UNITS, 1), (INPUTS, UNITS), (UNITS, 1)];

impl TryFrom<[Layer; 4]> for PolicyLayers {
    type Error = super::network::LayersError;

    fn try_from(layers: [Layer; 4]) -> Result<Self, Self::Error> {
        super::network::check_shape(&layers, &SHAPE).map(|()| Self(layers))
    }
}

/// The policy in fixed point, for upright pairs and for flat ones.
#[derive(Clone, Debug)]
pub(crate) struct MovePolicy([Half; 2]);

#[derive(Clone, Debug)]
struct Half {
    tiles: [Tile; UNITS / TILE],
    bias: i16,
}

/// Each weight is held twice over, since 32 bits broadcast faster than 16.
#[derive(Clone, Debug)]
struct Tile {
    /// The last row is the biases.
    hidden: [[u32; TILE]; INPUTS + 1],
    last: [u32; TILE],
}

impl MovePolicy {
    pub(crate) fn new(PolicyLayers(layers): &PolicyLayers) -> Self {
        Self([Half::new(&layers[0], &layers[1]), Half::new(&layers[2], &layers[3])])
    }

    /// Each placement's score, by its index.
    #[inline(always)]
    pub(in crate::planner) fn score<S: Simd>(
        &self,
        simd: S,
        features: &MoveFeatures<S>,
        mirrored: bool,
    ) -> [Lanes<S>; 4 * WIDTH] {
        let mut scores = [lanes::splat(simd, 0); 4 * WIDTH];
        for (is_flat, half) in [false, true].into_iter().zip(&self.0) {
            let columns = WIDTH - usize::from(is_flat);
            let mut outputs = [[S::i16s::splat(simd, half.bias); 2]; WIDTH];
            for tile in &half.tiles {
                tile.add_outputs(simd, features, is_flat, &mut outputs[..columns]);
            }
            for x in 0..columns {
                for first in 0..2 {
                    let score =
                        ((outputs[x][first] >> SCORE_SHIFT) + EVEN).max(1).min(SCORES as i16 - 1);
                    scores[Landing { x, is_flat, first }.placement(mirrored).index()] =
                        score.cast_unsigned();
                }
            }
        }
        scores
    }
}

impl Half {
    fn new(hidden: &Layer, last: &Layer) -> Self {
        let twice = |weight: f32| u32::from(weight.round() as i16 as u16) * 0x1_0001;
        let tile = |tile: usize| Tile {
            hidden: std::array::from_fn(|input| {
                let one = HIDDEN_ONE * if input < INPUTS { INPUT_SCALE } else { 1.0 };
                std::array::from_fn(|unit| twice(hidden[input][tile * TILE + unit] * one))
            }),
            last: std::array::from_fn(|unit| twice(last[tile * TILE + unit][0] * LAST_ONE)),
        };
        let one = HIDDEN_ONE / (1 << ACTIVE_SHIFT) as f32 * LAST_ONE;
        Self { tiles: std::array::from_fn(tile), bias: (last[UNITS][0] * one) as i16 }
    }
}

impl Tile {
    /// Moves share the sums of the features that they have in common.
    #[inline(always)]
    fn add_outputs<S: Simd>(
        &self,
        simd: S,
        features: &MoveFeatures<S>,
        is_flat: bool,
        outputs: &mut [[S::i16s; 2]],
    ) {
        const COLUMNS_START: usize = GENERAL + 2 * PIECE;
        let mut general = [S::i16s::splat(simd, 0); TILE];
        for unit in 0..TILE {
            general[unit] = broadcast(simd, self.hidden[INPUTS][unit]);
        }
        let general = self.added(simd, general, &features.general, 0);
        for x in 0..outputs.len() {
            let mut shared = self.added(simd, general, &features.columns[x], COLUMNS_START);
            if is_flat {
                shared = self.added(simd, shared, &features.columns[x + 1], COLUMNS_START + COLUMN);
            }
            for first in 0..2 {
                let [one, other] = features.pieces_of(Landing { x, is_flat, first });
                let sums = self.added(simd, shared, one, GENERAL);
                let sums = self.added(simd, sums, other, GENERAL + PIECE);
                for unit in 0..TILE {
                    let active =
                        sums[unit].max(0).min((MOST_ACTIVE * HIDDEN_ONE) as i16) >> ACTIVE_SHIFT;
                    outputs[x][first] += active * broadcast(simd, self.last[unit]);
                }
            }
        }
    }

    #[inline(always)]
    fn added<S: Simd>(
        &self,
        simd: S,
        mut sums: [S::i16s; TILE],
        inputs: &[Lanes<S>],
        start: usize,
    ) -> [S::i16s; TILE] {
        // Hiding the count keeps the loop rolled. Unrolled, it holds its weights in memory a second time.
        for (input, weights) in std::hint::black_box(inputs).iter().zip(&self.hidden[start..]) {
            for unit in 0..TILE {
                sums[unit] += input.cast_signed() * broadcast(simd, weights[unit]);
            }
        }
        sums
    }
}
