//! A network of dense layers with one output, run on a whole batch and trained by backpropagation.
//!
//! Its weights are one list, layer by layer. A layer has a row for each input, and a last row of biases.

#![allow(clippy::needless_range_loop)]

use crate::base::random::Random;
use crate::planner::eval::network::Layer;
use fearless_simd::{Simd, dispatch, f32x16, prelude::*};

/// Hidden layers have a multiple of this many units.
const VECTOR: usize = 16;

/// The inputs and outputs of each layer.
pub(super) type Shape = [(usize, usize)];

pub(super) fn weight_count(shape: &Shape) -> usize {
    shape.iter().map(|(inputs, outputs)| (inputs + 1) * outputs).sum()
}

pub(super) fn random_layer((inputs, outputs): (usize, usize), random: &mut Random) -> Layer {
    let size = if outputs == 1 { 0.05 } else { (3.0 / inputs as f32).sqrt() };
    let mut row = || (0..outputs).map(|_| size * (2.0 * random.unit() - 1.0)).collect();
    (0..=inputs).map(|_| row()).collect()
}

pub(super) fn flattened(layers: &[Layer]) -> Vec<f32> {
    layers.iter().flatten().flatten().copied().collect()
}

pub(super) fn layers<const N: usize>(weights: &[f32], shape: [(usize, usize); N]) -> [Layer; N] {
    let mut all = weights.iter().copied();
    shape.map(|(inputs, outputs)| {
        (0..=inputs).map(|_| all.by_ref().take(outputs).collect()).collect()
    })
}

/// One batch on its way through a network.
pub(super) struct Pass<'a> {
    shape: &'a Shape,
    weights: &'a [f32],
    /// For each layer, a row of inputs for each sample. A last 1 is the input of the biases.
    inputs: Vec<Vec<f32>>,
    pub outputs: Vec<f32>,
}

impl<'a> Pass<'a> {
    /// `fill` writes the inputs of the sample with the given number.
    pub(super) fn forward(
        shape: &'a Shape,
        weights: &'a [f32],
        samples: usize,
        fill: impl Fn(usize, &mut [f32]),
    ) -> Self {
        let mut inputs: Vec<_> =
            shape.iter().map(|layer| vec![1.0; (layer.0 + 1) * samples]).collect();
        for (sample, row) in inputs[0].chunks_exact_mut(shape[0].0 + 1).enumerate() {
            fill(sample, &mut row[..shape[0].0]);
        }
        let (hidden, mut rest) = (shape.len() - 1, weights);
        for (number, &(count, units)) in shape[..hidden].iter().enumerate() {
            let own;
            (own, rest) = rest.split_at((count + 1) * units);
            let [from, to] = inputs.get_disjoint_mut([number, number + 1]).expect("they differ");
            let left = Left { numbers: from, rows: samples, row_step: count + 1, column_step: 1 };
            multiply(left, own, units, to, units + 1);
            to.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        }
        let output = |row: &[f32]| row.iter().zip(rest).map(|(input, weight)| input * weight).sum();
        let outputs = inputs[hidden].chunks_exact(rest.len()).map(output).collect();
        Self { shape, weights, inputs, outputs }
    }

    /// The gradient of the weights, given that of each sample's output.
    pub(super) fn gradient(&self, deltas: &[f32]) -> Vec<f32> {
        let (mut gradient, mut deltas) = (vec![0.0; self.weights.len()], deltas.to_vec());
        let mut end = gradient.len();
        for (number, &(count, units)) in self.shape.iter().enumerate().rev() {
            let (own, inputs) = (end - (count + 1) * units..end, &self.inputs[number]);
            end = own.start;
            if units == 1 {
                for (row, delta) in inputs.chunks_exact(count + 1).zip(&deltas) {
                    gradient[own.clone()]
                        .iter_mut()
                        .zip(row)
                        .for_each(|(sum, input)| *sum += input * delta);
                }
            } else {
                let left =
                    Left { numbers: inputs, rows: count + 1, row_step: 1, column_step: count + 1 };
                multiply(left, &deltas, units, &mut gradient[own.clone()], units);
            }
            if number > 0 {
                deltas = earlier_deltas(&deltas, &self.weights[own], inputs, (count, units));
            }
        }
        gradient
    }
}

/// From the gradient of a layer's sums to that of the layer before.
fn earlier_deltas(
    deltas: &[f32],
    weights: &[f32],
    inputs: &[f32],
    (count, units): (usize, usize),
) -> Vec<f32> {
    let samples = deltas.len() / units;
    let turned: Vec<_> =
        (0..count * units).map(|at| weights[at % count * units + at / count]).collect();
    let mut earlier = vec![0.0; samples * count];
    let left = Left { numbers: deltas, rows: samples, row_step: units, column_step: 1 };
    multiply(left, &turned, count, &mut earlier, count);
    for (deltas, inputs) in earlier.chunks_exact_mut(count).zip(inputs.chunks_exact(count + 1)) {
        for (delta, &input) in deltas.iter_mut().zip(inputs) {
            *delta = if input > 0.0 { *delta } else { 0.0 };
        }
    }
    earlier
}

/// The left matrix of a product, which may be stored by rows or by columns.
#[derive(Clone, Copy)]
struct Left<'a> {
    numbers: &'a [f32],
    rows: usize,
    row_step: usize,
    column_step: usize,
}

/// Writes the product with `right`, whose rows have `width` numbers. The rows of `out` start `out_step` apart.
fn multiply(left: Left, right: &[f32], width: usize, out: &mut [f32], out_step: usize) {
    dispatch!(crate::base::simd::level(), simd => {
        if width.is_multiple_of(3 * VECTOR) {
            multiply_in_tiles::<_, 4, 3>(simd, left, right, width, out, out_step);
        } else {
            multiply_in_tiles::<_, 6, 1>(simd, left, right, width, out, out_step);
        }
    });
}

/// Every sum is taken in order and with no fused multiplication, so all processors agree.
#[inline(always)]
fn multiply_in_tiles<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    left: Left,
    right: &[f32],
    width: usize,
    out: &mut [f32],
    out_step: usize,
) {
    for start in (0..width).step_by(VECTORS * VECTOR) {
        for top in (0..left.rows).step_by(ROWS) {
            // A tile that passes the last row works that row out again.
            let rows: [usize; ROWS] = std::array::from_fn(|row| (top + row).min(left.rows - 1));
            let mut sums = [[f32x16::splat(simd, 0.0); VECTORS]; ROWS];
            for (index, numbers) in right.chunks_exact(width).enumerate() {
                let numbers = &numbers[start..][..VECTORS * VECTOR];
                for row in 0..ROWS {
                    let factor = left.numbers[rows[row] * left.row_step + index * left.column_step];
                    for vector in 0..VECTORS {
                        sums[row][vector] +=
                            f32x16::from_slice(simd, &numbers[vector * VECTOR..][..VECTOR])
                                * factor;
                    }
                }
            }
            for row in 0..ROWS {
                for vector in 0..VECTORS {
                    sums[row][vector].store_slice(
                        &mut out[rows[row] * out_step + start + vector * VECTOR..][..VECTOR],
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_equals_the_change_that_a_small_step_makes() {
        let (mut random, shape) = (Random::new(1), [(5, 48), (48, 16), (16, 1)]);
        let weights = flattened(&shape.map(|layer| random_layer(layer, &mut random)));
        let inputs: Vec<_> = (0..35).map(|_| random.unit()).collect();
        let fill = |sample: usize, row: &mut [f32]| row.copy_from_slice(&inputs[sample * 5..][..5]);
        let deltas = [1.0, -2.0, 0.5, 3.0, 1.0, -1.0, 2.0];
        let loss = |weights: &[f32]| -> f32 {
            Pass::forward(&shape, weights, 7, fill)
                .outputs
                .iter()
                .zip(deltas)
                .map(|(a, b)| a * b)
                .sum()
        };
        let gradient = Pass::forward(&shape, &weights, 7, fill).gradient(&deltas);
        assert!(gradient[..6 * 48].iter().any(|slope| slope.abs() > 0.05));
        for index in 0..weights.len() {
            // A step may cross the point where a unit turns on, but not on both sides.
            let slopes = [2e-4, -2e-4].map(|step| {
                let mut stepped = weights.clone();
                stepped[index] += step;
                (loss(&stepped) - loss(&weights)) / step
            });
            let agrees = slopes.iter().any(|slope| (slope - gradient[index]).abs() < 0.01);
            assert!(agrees, "weight {index}: {slopes:?} against {}", gradient[index]);
        }
    }
}
