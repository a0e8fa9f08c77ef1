//! One dense layer of a small network in floating point, as training needs it. In a list of
//! weights, each input's weights start a `stride` after those of the input before.

#![allow(clippy::needless_range_loop)]

/// The layer's outputs, none of which is below 0.
#[inline(always)]
pub(crate) fn activate<const OUTPUTS: usize>(
    inputs: &[f32],
    weights: &[f32],
    stride: usize,
) -> [f32; OUTPUTS] {
    let mut sums = [0.0f32; OUTPUTS];
    for (index, input) in inputs.iter().enumerate() {
        let row = &weights[index * stride..][..OUTPUTS];
        for unit in 0..OUTPUTS {
            sums[unit] += input * row[unit];
        }
    }
    for sum in &mut sums {
        *sum = sum.max(0.0);
    }
    sums
}

/// Adds one sample's share to the gradient of the layer's weights.
#[inline(always)]
pub(crate) fn accumulate<const OUTPUTS: usize>(
    inputs: &[f32],
    deltas: [f32; OUTPUTS],
    gradient: &mut [f32],
    stride: usize,
) {
    for (index, input) in inputs.iter().enumerate() {
        let row = &mut gradient[index * stride..][..OUTPUTS];
        let mut sums = [0.0; OUTPUTS];
        sums.copy_from_slice(row);
        for unit in 0..OUTPUTS {
            sums[unit] += input * deltas[unit];
        }
        row.copy_from_slice(&sums);
    }
}
