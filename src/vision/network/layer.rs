//! One convolution of a network.

use super::Map;
use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use std::borrow::Cow;

/// The output channels in one vector. Every layer has a multiple of this.
const LANES: usize = 16;

pub(super) struct Layer {
    /// Width and height.
    kernel: [usize; 2],
    inputs: usize,
    stride: usize,
    dilation: usize,
    padding: usize,
    /// The mean of the whole map follows each point's own channels.
    takes_mean: bool,
    /// The input is added to the output.
    adds_input: bool,
    /// The output is the answer, and so is neither rounded nor limited.
    is_last: bool,
    /// For each vector of outputs: by the kernel's row, its column and the input channel.
    weights: Vec<Vec<[f32; LANES]>>,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Layer {
    /// Takes a layer off the front of a file, as scripts/sight/networks.py wrote it.
    pub(super) fn parse(file: &mut &[u8]) -> Self {
        let mut take = |bytes: usize| file.split_off(..bytes).expect("the file is whole");
        let head = take(20).as_chunks().0;
        let [height, width, inputs, outputs, stride, dilation, padding, mean, skip, last] =
            std::array::from_fn(|index| usize::from(u16::from_le_bytes(head[index])));
        let stored = take(height * width * inputs * outputs);
        let vector = |first: usize| {
            let lanes = |all: &[u8]| std::array::from_fn(|lane| f32::from(all[first + lane] as i8));
            stored.chunks(outputs).map(lanes).collect()
        };
        let mut floats =
            || take(4 * outputs).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Self {
            kernel: [width, height],
            inputs,
            stride,
            dilation,
            padding,
            takes_mean: mean != 0,
            adds_input: skip != 0,
            is_last: last != 0,
            weights: (0..outputs).step_by(LANES).map(vector).collect(),
            scales: floats(),
            biases: floats(),
        }
    }

    pub(super) fn run(&self, level: Level, map: &Map) -> Map {
        let (input, mut output) = self.prepare(map);
        dispatch!(level, simd => self.fill(simd, &input, &mut output));
        output
    }

    /// Several points are worked out together. Below 512 bits, the sums of more than four would spill
    /// out of the registers.
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, input: &Map, output: &mut Map) {
        let is_wide = <S::f32s as SimdBase<S>>::LEN == LANES;
        let (count, step) = (output.width * output.height, if is_wide { 6 } else { 4 });
        let in_tiles = count - count % step;
        for first in (0..in_tiles).step_by(step) {
            if is_wide {
                self.tile::<_, 6>(simd, input, first, output);
            } else {
                self.tile::<_, 4>(simd, input, first, output);
            }
        }
        for first in in_tiles..count {
            self.tile::<_, 1>(simd, input, first, output);
        }
    }

    /// The input with its padding and its mean, and the output that the sums are added to.
    fn prepare<'a>(&self, map: &'a Map) -> (Cow<'a, Map>, Map) {
        let size = [map.width, map.height].map(|side| side + 2 * self.padding);
        let mut input = Cow::Borrowed(map);
        if self.takes_mean {
            let mut sums = vec![0.0; map.channels];
            for point in map.values.chunks(map.channels) {
                sums.iter_mut().zip(point).for_each(|(sum, value)| *sum += value);
            }
            let count = (map.width * map.height) as f32;
            let mean: Vec<f32> = sums.iter().map(|sum| (sum / count).round()).collect();
            let points: Vec<&[f32]> =
                map.values.chunks(map.channels).flat_map(|own| [own, &mean]).collect();
            input = Cow::Owned(Map { channels: self.inputs, values: points.concat(), ..*map });
        }
        if self.padding > 0 {
            let mut padded = Map::zeros(size, self.inputs);
            for y in 0..map.height {
                let row = padded.run_mut([self.padding, y + self.padding], map.width);
                row.copy_from_slice(input.run([0, y], map.width));
            }
            input = Cow::Owned(padded);
        }
        let fitting = |axis: usize| {
            (size[axis] - 1 - self.dilation * (self.kernel[axis] - 1)) / self.stride + 1
        };
        let output = if self.adds_input {
            map.clone()
        } else {
            Map::zeros([0, 1].map(fitting), self.scales.len())
        };
        (input, output)
    }

    /// Works out `N` points of the output, from the one with index `first`.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    fn tile<S: Simd, const N: usize>(&self, simd: S, input: &Map, first: usize, output: &mut Map) {
        let mut corners = [0; N];
        for n in 0..N {
            let (x, y) = ((first + n) % output.width, (first + n) / output.width);
            corners[n] = (y * input.width + x) * self.stride;
        }
        // With no dilation, the inputs under one row of the kernel lie side by side.
        let columns = if self.dilation == 1 { 1 } else { self.kernel[0] };
        let length = self.kernel[0] / columns * self.inputs;
        for vector in 0..self.weights.len() {
            let mut sums = [f32x16::splat(simd, 0.0); N];
            for part in 0..columns * self.kernel[1] {
                let offset = (part / columns * input.width + part % columns) * self.dilation;
                let weights = &self.weights[vector][part * length..][..length];
                let mut runs = [&[][..]; N];
                for n in 0..N {
                    runs[n] = &input.values[(corners[n] + offset) * self.inputs..][..length];
                }
                for index in 0..length {
                    let weight = f32x16::from_slice(simd, &weights[index]);
                    for n in 0..N {
                        sums[n] = weight.mul_add(runs[n][index], sums[n]);
                    }
                }
            }
            let scale = f32x16::from_slice(simd, &self.scales[vector * LANES..][..LANES]);
            let bias = f32x16::from_slice(simd, &self.biases[vector * LANES..][..LANES]);
            for n in 0..N {
                let place =
                    &mut output.values[(first + n) * output.channels + vector * LANES..][..LANES];
                let mut value = sums[n] * scale + bias + f32x16::from_slice(simd, place);
                if !self.is_last {
                    value = value.max(0.0).min(255.0).round_ties_even();
                }
                value.store_slice(place);
            }
        }
    }

    /// The same as `run`, in whole numbers and with no vectors.
    #[cfg(test)]
    pub(super) fn run_plainly(&self, map: &Map) -> Map {
        let (input, mut output) = self.prepare(map);
        let (width, channels) = (output.width, output.channels);
        for (index, value) in output.values.iter_mut().enumerate() {
            let (point, channel) = (index / channels, index % channels);
            let (x, y) = (point % width * self.stride, point / width * self.stride);
            let taps = (0..self.kernel[1])
                .flat_map(|row| (0..self.kernel[0]).map(move |column| (column, row)));
            let inputs = taps.flat_map(|(column, row)| {
                input.at(x + column * self.dilation, y + row * self.dilation)
            });
            let products = inputs.zip(&self.weights[channel / LANES]);
            let sum: i32 = products
                .map(|(&input, weights)| input as i32 * weights[channel % LANES] as i32)
                .sum();
            *value += sum as f32 * self.scales[channel] + self.biases[channel];
            if !self.is_last {
                *value = value.clamp(0.0, 255.0).round_ties_even();
            }
        }
        output
    }
}
