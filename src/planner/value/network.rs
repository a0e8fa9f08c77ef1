//! The value network. It rates a board once for every pair that may come next.
//!
//! The same units look at each colour in turn, so it doesn't matter which colour is which. Their sum and the
//! board's numbers go through the trunk. The pair's units then see the trunk and the pair's own two colours.
//! scripts/value/network.py has the same layers, and writes their weights.

#![allow(clippy::needless_range_loop)]

use super::description::{self, BITS, Description, NUMBERS};
use super::layer::{ACTIVE_SHIFT, Layer, WEIGHT_SHIFT};
use crate::planner::eval::describe::by_colour::{COLOURS, WORDS};
use crate::puyo::lanes::each_bit;
use fearless_simd::{Level, Simd, dispatch, i16x16, prelude::*};
use std::sync::LazyLock;

/// The colours' units also take this many of the numbers.
const CONTEXT: usize = 64;
const COLOUR_UNITS: usize = 256;
const TRUNK: [usize; 3] = [512, 384, 128];
const PAIR_UNITS: usize = 32;
/// The vectors of 16 units that fit in the registers together.
const BLOCK: usize = 8;

/// The two colours of each output, by their places among the game's colours.
pub(super) const PAIRS: [[usize; 2]; 10] =
    [[0, 0], [1, 1], [2, 2], [3, 3], [0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]];

/// A number for each of `PAIRS`.
pub(super) type ByPair = [f32; PAIRS.len()];

/// The boards whose inputs fit in the nearest cache together.
const BATCH: usize = 40;

pub(super) static BUILT_IN: LazyLock<ValueNetwork> =
    LazyLock::new(|| ValueNetwork::new(include_bytes!("../../../config/weights/value.bin")));

#[derive(Clone, Copy)]
#[repr(align(64))]
struct ColourRow([i16; COLOUR_UNITS]);

/// It runs in fixed point, so that every processor gives the same outputs.
pub(super) struct ValueNetwork {
    scales: [i32; NUMBERS],
    /// What each bit of a colour's words adds to its units.
    bits: Box<[ColourRow; BITS]>,
    context: Layer,
    trunk: [Layer; 3],
    colour_to_pair: Layer,
    /// Of the second half of its outputs, only the first is used. It is added for every pair.
    board_to_pair: Layer,
    /// For a pair of one colour, and for one of two.
    last: [[i16; PAIR_UNITS]; 2],
}

impl ValueNetwork {
    /// `file` holds the weights as little-endian numbers of 16 bits.
    fn new(file: &[u8]) -> Self {
        let weights: Vec<_> = file.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let (bits, mut rest) = weights.split_at(BITS * COLOUR_UNITS);
        let mut layer = |inputs: usize, units: usize| {
            let stored =
                rest.split_off(..(inputs + 1) * units).expect("a test plays with these weights");
            Layer::new(stored, units)
        };
        let [first, second, third] = TRUNK;
        let shift = WEIGHT_SHIFT - ACTIVE_SHIFT;
        let row = |row: &[i16; _]| ColourRow(row.map(|it| (it + (1 << shift >> 1)) >> shift));
        Self {
            context: layer(CONTEXT, COLOUR_UNITS),
            trunk: [(COLOUR_UNITS + NUMBERS, first), (first, second), (second, third)]
                .map(|(inputs, units)| layer(inputs, units)),
            colour_to_pair: layer(COLOUR_UNITS, PAIR_UNITS),
            board_to_pair: layer(third, 2 * PAIR_UNITS),
            last: rest.as_chunks().0.try_into().expect("a test plays with these weights"),
            bits: Box::new(std::array::from_fn(|bit| row(&bits.as_chunks().0[bit]))),
            scales: description::scales(),
        }
    }

    pub(super) fn rate(&self, level: Level, boards: &[Description]) -> Vec<ByPair> {
        boards.chunks(BATCH).flat_map(|batch| self.rate_batch(level, batch)).collect()
    }

    fn rate_batch(&self, level: Level, boards: &[Description]) -> Vec<ByPair> {
        let width = self.trunk[0].inputs;
        let (mut hidden, mut context) = (vec![0; boards.len() * width], Vec::new());
        let mut colours = vec![0; boards.len() * COLOURS * COLOUR_UNITS];
        dispatch!(level, _simd => for (board, row) in boards.iter().zip(hidden.chunks_exact_mut(width)) {
            let inputs = &mut row[COLOUR_UNITS..];
            for ((input, &number), scale) in inputs.iter_mut().zip(&board.numbers).zip(&self.scales) {
                *input = (i32::from(number) * scale - (1 << ACTIVE_SHIFT)).min(i16::MAX.into()) as i16;
            }
            context.extend_from_slice(&inputs[..CONTEXT]);
        });
        let context = self.context.run(level, &context, i16::MIN);
        dispatch!(level, simd => for (index, board) in boards.iter().enumerate() {
            let each = &mut colours[index * COLOURS * COLOUR_UNITS..];
            let sum = &mut hidden[index * width..];
            self.see_colours(simd, board, &context[index * COLOUR_UNITS..], each, sum);
        });
        for layer in &self.trunk {
            hidden = layer.run(level, &hidden, 0);
        }
        let of_colours = self.colour_to_pair.run(level, &colours, i16::MIN);
        let of_boards = self.board_to_pair.run(level, &hidden, i16::MIN);
        let of_colours = of_colours.as_chunks().0.as_chunks().0;
        let boards = of_colours.iter().zip(of_boards.as_chunks().0.as_chunks().0);
        let mut outputs = Vec::with_capacity(boards.len());
        dispatch!(level, _simd => for (colours, board) in boards {
            outputs.push(self.outputs(colours, board));
        });
        outputs
    }

    /// Writes each colour's units, and adds them to `sum`. Few bits are set, so their rows are simply added.
    #[inline(always)]
    fn see_colours<S: Simd>(
        &self,
        simd: S,
        board: &Description,
        context: &[i16],
        each: &mut [i16],
        sum: &mut [i16],
    ) {
        let mut room = [0; BITS];
        for (words, units) in board.words.iter().zip(each.chunks_exact_mut(COLOUR_UNITS)) {
            let set = set_bits(words, &mut room);
            for start in (0..COLOUR_UNITS).step_by(16 * BLOCK) {
                let mut sums = [i16x16::splat(simd, 0); BLOCK];
                for at in 0..BLOCK {
                    sums[at] = i16x16::from_slice(simd, &context[start + 16 * at..][..16]);
                }
                for &bit in set {
                    let row = &self.bits[usize::from(bit)].0[start..][..16 * BLOCK];
                    for at in 0..BLOCK {
                        sums[at] += i16x16::from_slice(simd, &row[16 * at..][..16]);
                    }
                }
                for at in 0..BLOCK {
                    let (active, sum) = (sums[at].max(0), &mut sum[start + 16 * at..][..16]);
                    active.store_slice(&mut units[start + 16 * at..][..16]);
                    active.saturating_add(i16x16::from_slice(simd, sum)).store_slice(sum);
                }
            }
        }
    }

    #[inline(always)]
    fn outputs(
        &self,
        colours: &[[i16; PAIR_UNITS]; COLOURS],
        [board, common]: &[[i16; PAIR_UNITS]; 2],
    ) -> ByPair {
        let mut outputs = [0.0; PAIRS.len()];
        for (output, [a, b]) in outputs.iter_mut().zip(PAIRS) {
            let (mut sum, last) =
                (i32::from(common[0]) << WEIGHT_SHIFT, &self.last[usize::from(a != b)]);
            for unit in 0..PAIR_UNITS {
                let active =
                    colours[a][unit].saturating_add(colours[b][unit]).saturating_add(board[unit]);
                sum = sum.wrapping_add(i32::from(active.max(0)) * i32::from(last[unit]));
            }
            *output = sum as f32 / (1 << (WEIGHT_SHIFT + ACTIVE_SHIFT)) as f32;
        }
        outputs
    }
}

/// Lists in `room` which of a colour's bits are set.
#[inline(always)]
fn set_bits<'a>(words: &[u16; WORDS], room: &'a mut [u8; BITS]) -> &'a [u8] {
    let mut count = 0;
    for (index, four) in words.as_chunks::<4>().0.iter().enumerate() {
        let bits = four.iter().rev().fold(0, |bits, &word| bits << 16 | u64::from(word));
        for bit in each_bit(bits) {
            room[count % BITS] = (64 * index + bit) as u8;
            count += 1;
        }
    }
    &room[..count]
}
