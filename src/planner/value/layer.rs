//! A dense layer in fixed point, run on many boards at once. Every processor gives the same sums.

#![allow(clippy::needless_range_loop)]

use crate::puyo::lanes;
use fearless_simd::{Level, Simd, dispatch, i16x16, i16x32, i32x16, prelude::*, u32x16};

/// 1 in a weight, and in an input or an output, as shifts.
pub(super) const WEIGHT_SHIFT: u32 = 12;
pub(super) const ACTIVE_SHIFT: u32 = 10;
/// The units whose sums are worked out together.
const TILE: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct TwoInputs([i16; 2 * TILE]);

pub(super) struct Layer {
    pub inputs: usize,
    /// For each tile, for each two inputs, each unit's two weights side by side.
    weights: Vec<TwoInputs>,
    biases: Vec<[i32; TILE]>,
}

impl Layer {
    /// `stored` has a row of `units` weights for each input, and then the biases.
    pub(super) fn new(stored: &[i16], units: usize) -> Self {
        let (rows, biases) = stored.split_at(stored.len() - units);
        let tile = |start: usize| {
            rows.chunks_exact(2 * units).map(move |two| {
                TwoInputs(std::array::from_fn(|at| two[at % 2 * units + start + at / 2]))
            })
        };
        // Half a step more makes the last shift round to the nearest.
        let bias = |bias: i16| (i32::from(bias) << ACTIVE_SHIFT) + (1 << (WEIGHT_SHIFT - 1));
        Self {
            inputs: rows.len() / units,
            weights: (0..units).step_by(TILE).flat_map(tile).collect(),
            biases: biases.as_chunks().0.iter().map(|tile| tile.map(bias)).collect(),
        }
    }

    /// The sums for each row of inputs. Those below `floor` are raised to it.
    pub(super) fn run(&self, level: Level, inputs: &[i16], floor: i16) -> Vec<i16> {
        let rows = inputs.len() / self.inputs;
        let mut outputs = vec![0; rows * TILE * self.biases.len()];
        dispatch!(level, simd => {
            for tile in 0..self.biases.len() {
                // As many rows at a time as the registers have room for.
                let mut row = 0;
                if lanes::count_of(simd) > 16 {
                    row = self.run_rows::<_, 10>(simd, tile, row, inputs, floor, &mut outputs);
                }
                if lanes::count_of(simd) > 8 {
                    row = self.run_rows::<_, 5>(simd, tile, row, inputs, floor, &mut outputs);
                }
                row = self.run_rows::<_, 2>(simd, tile, row, inputs, floor, &mut outputs);
                self.run_rows::<_, 1>(simd, tile, row, inputs, floor, &mut outputs);
            }
        });
        outputs
    }

    /// Takes `ROWS` rows at a time, from `row` on. Returns the first row that is left over.
    #[inline(always)]
    fn run_rows<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        tile: usize,
        mut row: usize,
        inputs: &[i16],
        floor: i16,
        outputs: &mut [i16],
    ) -> usize {
        let twos = self.inputs / 2;
        let weights = &self.weights[tile * twos..][..twos];
        while (row + ROWS) * self.inputs <= inputs.len() {
            let mut own: [&[[i16; 2]]; ROWS] = [&[]; ROWS];
            for at in 0..ROWS {
                own[at] = &inputs[(row + at) * self.inputs..].as_chunks().0[..twos];
            }
            let mut sums = [i32x16::load_array_ref(simd, &self.biases[tile]); ROWS];
            for two in 0..twos {
                let weights = i16x32::load_array_ref(simd, &weights[two].0);
                for at in 0..ROWS {
                    let both = u32x16::splat(simd, bytemuck::cast(own[at][two]));
                    sums[at] += weights.pairwise_dot_product(both.bitcast::<i16x32<S>>());
                }
            }
            for at in 0..ROWS {
                let (low, high) = (sums[at] >> WEIGHT_SHIFT).split();
                let narrow: i16x16<S> = low.saturating_narrow(high);
                let place = (row + at) * self.biases.len() + tile;
                narrow.max(floor).store_slice(&mut outputs[place * TILE..][..TILE]);
            }
            row += ROWS;
        }
        row
    }
}
