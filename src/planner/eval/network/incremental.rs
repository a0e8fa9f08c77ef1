//! Runs the network one board after another, with a unit in each lane.
//!
//! Neighbouring boards of a beam differ in about a third of their features, so each board's first layer
//! is the one before, changed by those features alone. Few of its units are active, and the second layer
//! skips the others.

use super::{Ends, FixedPoint, OUTPUT_SHIFT, SECOND, SECOND_SHIFT};
use crate::planner::eval::features::{Block, DETAILED};
use crate::puyo::lanes::{self, MAX_LANES, each_bit, only, splat};
use fearless_simd::{Simd, i16x16, i16x32, i32x8, i32x16, prelude::*};
use std::array::from_fn;

/// The units in one vector, and the vectors in one tile.
const RUN: usize = 16;
const TILE: usize = 6;
/// A set of features is stored in words of 16 bits.
const WORD: usize = u16::BITS as usize;
const FEATURES: usize = DETAILED.next_multiple_of(64);

/// Whether to prefer this to the dense way, with so many units and so many lanes in a vector. Finding the
/// changes costs as much as it saves on three vectors of units, and this way uses no more than `RUN` lanes.
pub(super) fn pays(units: usize, lanes: usize) -> bool {
    lanes <= RUN && units > 3 * lanes
}

/// The weights of `TILE * RUN` units. Where the network has fewer units or features, they are zero.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Tile {
    first: [[[i16; RUN]; TILE]; FEATURES],
    biases: [[i16; RUN]; TILE],
    /// The weights of two neighbouring units side by side.
    second: [[i16; 2 * SECOND]; TILE * RUN / 2],
}

#[derive(Clone, Debug)]
pub(super) struct Incremental {
    tiles: Vec<Tile>,
    inputs: usize,
    units: usize,
}

/// How each board's features differ from those of the board before. The first board's differ from zero.
#[repr(align(64))]
struct Changes {
    by: [[u16; MAX_LANES]; FEATURES],
    /// A bit for each feature that differs.
    features: [[u16; MAX_LANES]; FEATURES / WORD],
}

impl Incremental {
    pub(super) fn new(FixedPoint { first, second }: &FixedPoint) -> Self {
        let (biases, first) = first.split_last().expect("a layer has biases");
        let tile = |start: usize| {
            let runs = |row: &[i16]| {
                from_fn(|run| from_fn(|unit| *row.get(start + run * RUN + unit).unwrap_or(&0)))
            };
            let weight = |unit: usize, to: usize| second.get(start + unit).map_or(0, |row| row[to]);
            Tile {
                first: from_fn(|feature| runs(first.get(feature).map_or(&[], |row| row))),
                biases: runs(biases),
                second: from_fn(|two| from_fn(|at| weight(2 * two + at % 2, at / 2))),
            }
        };
        let units = second.len();
        Self {
            tiles: (0..units).step_by(TILE * RUN).map(tile).collect(),
            inputs: first.len(),
            units,
        }
    }

    #[inline(always)]
    pub(super) fn rate<S: Simd>(&self, simd: S, ends: &Ends, block: &Block, values: &mut [u16]) {
        let mut changes = Changes { by: [[0; _]; _], features: [[0; _]; _] };
        changes.find(simd, &block.0[..self.inputs]);
        let mut sums = [i32x16::load_array_ref(simd, &ends.second_bias); MAX_LANES];
        let mut done = 0;
        // As many units at a time as the registers have room for.
        while done < self.units {
            let (tiles, runs) = (&self.tiles[done / (TILE * RUN)..], (self.units - done) / RUN);
            done += if runs > TILE && lanes::count::<S>() >= RUN {
                add_to_second::<S, { 2 * TILE }>(simd, tiles, &changes, &mut sums)
            } else if runs > TILE / 2 {
                add_to_second::<S, TILE>(simd, tiles, &changes, &mut sums)
            } else {
                add_to_second::<S, { TILE / 2 }>(simd, tiles, &changes, &mut sums)
            };
        }
        let last = i32x16::load_array_ref(simd, &ends.last);
        for board in 0..MAX_LANES {
            let output = ((sums[board] >> SECOND_SHIFT).max(0) * last).reduce_sum();
            let output = output.wrapping_add(ends.last_bias) >> OUTPUT_SHIFT;
            values[board] = output.clamp(1, u16::MAX.into()) as u16;
        }
    }
}

/// Adds the share of the first `RUNS` vectors of units to each board's sums in the second layer. Returns the
/// number of those units.
#[inline(always)]
fn add_to_second<S: Simd, const RUNS: usize>(
    simd: S,
    tiles: &[Tile],
    changes: &Changes,
    second_sums: &mut [i32x16<S>; MAX_LANES],
) -> usize {
    let tiles = &tiles[..RUNS.div_ceil(TILE)];
    let mut sums = [i16x16::splat(simd, 0); RUNS];
    for run in 0..RUNS {
        sums[run] = i16x16::load_array_ref(simd, &tiles[run / TILE].biases[run % TILE]);
    }
    // For each board and tile: the outputs of each two units, and a bit for those that are not both zero.
    let mut outputs = [[[0; RUN / 2]; RUNS]; MAX_LANES];
    let mut active = [[0; 2]; MAX_LANES];
    for board in 0..MAX_LANES {
        for start in (0..FEATURES).step_by(64) {
            for bit in each_bit(changes.features_from(start, board)) {
                let change = i16x16::splat(simd, changes.by[start + bit][board] as i16);
                for run in 0..RUNS {
                    let weights = &tiles[run / TILE].first[start + bit][run % TILE];
                    sums[run] += change * i16x16::load_array_ref(simd, weights);
                }
            }
        }
        for run in 0..RUNS {
            let twos: i32x8<S> = sums[run].max(0).bitcast();
            twos.store_array(&mut outputs[board][run]);
            active[board][run / TILE] |= twos.simd_gt(0).to_bitmask() << (run % TILE * RUN / 2);
        }
    }
    for board in 0..MAX_LANES {
        let mut sum = second_sums[board];
        for (index, tile) in tiles.iter().enumerate() {
            let outputs = outputs[board][index * TILE..].as_flattened();
            for two in each_bit(active[board][index]) {
                let both: i16x32<S> = i32x16::splat(simd, outputs[two]).bitcast();
                sum += both.pairwise_dot_product(i16x32::load_array_ref(simd, &tile.second[two]));
            }
        }
        second_sums[board] = sum;
    }
    RUNS * RUN
}

impl Changes {
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, features: &[[u16; MAX_LANES]]) {
        for lane in (0..MAX_LANES).step_by(lanes::count::<S>()) {
            for (word, rows) in features.chunks(WORD).enumerate() {
                let (mut set, mut bit) = (splat(simd, 0), splat(simd, 1));
                for (index, row) in rows.iter().enumerate() {
                    let now = lanes::load(simd, row, lane);
                    let before = match lane {
                        0 => now.shift_elements_right::<1>(0),
                        _ => lanes::load(simd, row, lane - 1),
                    };
                    lanes::store::<S>(now - before, &mut self.by[word * WORD + index], lane);
                    set |= only(simd, now.simd_ne(before), bit);
                    bit += bit;
                }
                lanes::store::<S>(set, &mut self.features[word], lane);
            }
        }
    }

    /// A bit for each of 64 features that differs.
    #[inline(always)]
    fn features_from(&self, start: usize, board: usize) -> u64 {
        let word = |bit: usize| u64::from(self.features[(start + bit) / WORD][board]) << bit;
        word(0) | word(WORD) | word(2 * WORD) | word(3 * WORD)
    }
}
