//! Fits the network to lessons, by gradient descent (Adam).

#![allow(clippy::needless_range_loop)]

use super::lessons::{FAMILY, Family};
use crate::planner::eval::features::{self, COUNT, Features};
use crate::planner::eval::network::{FIRST, Layers, OUTPUT_POINTS, SECOND, SHAPE};
use crate::random::Random;
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

/// How much a family's common error counts, beside its members' errors against each other.
const COMMON_WEIGHT: f32 = 0.25;
/// Errors beyond this, in outputs, pull no harder: a few hopeless boards must not set the fit.
const ERROR_CLIP: f32 = 0.5;
/// Layers stay within this, which the network's fixed point has room for.
const WEIGHT_CLIP: f32 = 4.0;

const FIRST_LEN: usize = (COUNT + 1) * FIRST;
const SECOND_LEN: usize = (FIRST + 1) * SECOND;
const LEN: usize = FIRST_LEN + SECOND_LEN + SECOND + 1;

/// All weights in one list, layer by layer and row by row, with Adam's running moments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Student {
    weights: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
}

struct Pass {
    input: [f32; COUNT + 1],
    first: [f32; FIRST + 1],
    second: [f32; SECOND + 1],
    output: f32,
}

impl Student {
    pub(super) fn random(random: &mut Random) -> Self {
        let layer = |(inputs, outputs): (usize, usize)| {
            let size = if outputs == 1 { 0.05 } else { (3.0 / inputs as f32).sqrt() };
            let mut row = || (0..outputs).map(|_| size * (2.0 * random.unit() - 1.0)).collect();
            (0..=inputs).map(|_| row()).collect()
        };
        Self::starting_from(&Layers(SHAPE.map(layer)))
    }

    pub(super) fn starting_from(weights: &Layers) -> Self {
        let weights = weights.0.iter().flatten().flatten().copied().collect();
        // A large second moment makes the first steps gentle.
        Self { weights, mean: vec![0.0; LEN], square: vec![1e-3; LEN] }
    }

    pub(super) fn is_whole(&self) -> bool {
        [&self.weights, &self.mean, &self.square].iter().all(|list| list.len() == LEN)
    }

    pub(super) fn weights(&self) -> Layers {
        let mut all = self.weights.iter().copied();
        Layers(SHAPE.map(|(inputs, outputs)| {
            (0..=inputs).map(|_| all.by_ref().take(outputs).collect()).collect()
        }))
    }

    /// One step on a batch. Returns the mean squared error between rivals, in points squared.
    pub(super) fn learn(&mut self, batch: &[&Family], rate: f32) -> f32 {
        dispatch!(crate::simd::level(), _ => self.learn_inline(batch, rate))
    }

    #[inline(always)]
    fn learn_inline(&mut self, batch: &[&Family], rate: f32) -> f32 {
        let scales: Vec<f32> = features::typical().map(f32::recip).collect();
        let mut gradient = vec![0.0; LEN];
        let (mut loss, boards) = (0.0, (batch.len() * FAMILY) as f32);
        let mut passes = Vec::with_capacity(FAMILY);
        for family in batch {
            passes.clear();
            let mut errors = [0.0; FAMILY];
            for member in 0..FAMILY {
                passes.push(self.forward(&family.features[member], &scales));
                errors[member] = passes[member].output - family.worths[member] / OUTPUT_POINTS;
            }
            let common = errors.iter().sum::<f32>() / FAMILY as f32;
            for (pass, error) in passes.iter().zip(errors) {
                let own = error - common;
                loss += own * own;
                let pull = own.clamp(-ERROR_CLIP, ERROR_CLIP) + COMMON_WEIGHT * common;
                self.backward(pass, pull / boards, &mut gradient);
            }
        }
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((weight, gradient), (mean, square)) in
            self.weights.iter_mut().zip(gradient).zip(moments)
        {
            // The tiny terms keep the moments of idle units from going subnormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * gradient + 1e-20;
            *square = 0.995 * *square + 0.005 * gradient * gradient + 1e-20;
            let step = *mean / (square.sqrt() + 1e-7) + 0.003 * *weight;
            *weight = (*weight - rate * step).clamp(-WEIGHT_CLIP, WEIGHT_CLIP);
        }
        loss / boards * OUTPUT_POINTS * OUTPUT_POINTS
    }

    #[inline(always)]
    fn forward(&self, features: &Features, scales: &[f32]) -> Pass {
        let mut pass = Pass { input: [1.0; _], first: [1.0; _], second: [1.0; _], output: 0.0 };
        for index in 0..COUNT {
            pass.input[index] = f32::from(features[index]) * scales[index] - 1.0;
        }
        let (first, rest) = self.weights.split_at(FIRST_LEN);
        let (second, last) = rest.split_at(SECOND_LEN);
        pass.first[..FIRST].copy_from_slice(&activate::<FIRST>(&pass.input, first));
        pass.second[..SECOND].copy_from_slice(&activate::<SECOND>(&pass.first, second));
        pass.output = pass.second.iter().zip(last).map(|(input, weight)| input * weight).sum();
        pass
    }

    #[inline(always)]
    fn backward(&self, pass: &Pass, pull: f32, gradient: &mut [f32]) {
        let (second, last) = self.weights[FIRST_LEN..].split_at(SECOND_LEN);
        let mut second_pulls = [0.0; SECOND];
        for unit in 0..SECOND {
            second_pulls[unit] = if pass.second[unit] > 0.0 { pull * last[unit] } else { 0.0 };
        }
        let mut first_pulls = [0.0; FIRST];
        for unit in 0..FIRST {
            let onward = second[unit * SECOND..][..SECOND].iter().zip(&second_pulls);
            let sum: f32 = onward.map(|(weight, pull)| weight * pull).sum();
            first_pulls[unit] = if pass.first[unit] > 0.0 { sum } else { 0.0 };
        }
        accumulate(&pass.input, first_pulls, &mut gradient[..FIRST_LEN]);
        accumulate(&pass.first, second_pulls, &mut gradient[FIRST_LEN..][..SECOND_LEN]);
        accumulate(&pass.second, [pull], &mut gradient[FIRST_LEN + SECOND_LEN..]);
    }
}

#[inline(always)]
fn activate<const OUTPUTS: usize>(inputs: &[f32], weights: &[f32]) -> [f32; OUTPUTS] {
    let mut sums = [0.0f32; OUTPUTS];
    for (input, row) in inputs.iter().zip(weights.as_chunks::<OUTPUTS>().0) {
        for unit in 0..OUTPUTS {
            sums[unit] += input * row[unit];
        }
    }
    for sum in &mut sums {
        *sum = sum.max(0.0);
    }
    sums
}

#[inline(always)]
fn accumulate<const OUTPUTS: usize>(inputs: &[f32], pulls: [f32; OUTPUTS], gradient: &mut [f32]) {
    for (input, row) in inputs.iter().zip(gradient.as_chunks_mut::<OUTPUTS>().0) {
        let mut sums = *row;
        for unit in 0..OUTPUTS {
            sums[unit] += input * pulls[unit];
        }
        *row = sums;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::beam::{Beam, Policy};
    use crate::planner::eval::network::Network;
    use crate::planner::eval::weights::{NETWORK, Weights};
    use crate::planner::eval::{Evaluator, POINTS_PER_UNIT};
    use crate::planner::setting::Setting;
    use crate::puyo::{Colour, Rules, plain};
    use proptest::prelude::*;

    #[test]
    fn it_learns_a_worth_that_one_feature_gives_away() {
        let mut random = Random::new(1);
        let mut student = Student::random(&mut random);
        let mut family = || {
            let features = [(); FAMILY].map(|_| [(); COUNT].map(|_| random.below(4) as u8));
            Family { features, worths: features.map(|board| 8000.0 * f32::from(board[3])) }
        };
        let mut step = || {
            let batch: Vec<_> = (0..16).map(|_| family()).collect();
            student.learn(&batch.iter().collect::<Vec<_>>(), 0.01)
        };
        let errors: Vec<_> = (0..600).map(|_| step()).collect();
        assert!(errors[599] < errors[0] / 50.0, "{} then {}", errors[0], errors[599]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn fixed_point_agrees_with_floating_point(boards in prop::collection::vec(plain::boards(), 1..50)) {
            let Weights::Network(weights) = &*NETWORK else { unreachable!() };
            let student = Student::starting_from(weights);
            let evaluator = Evaluator::Network(Box::new(Network::new(weights)));
            let scales: Vec<f32> = features::typical().map(f32::recip).collect();
            let mut beam = Beam::new();
            let mut values = Vec::new();
            for level in crate::simd::levels() {
                let setting = Setting { level, ..Setting::new(Rules::TSU, Colour::ALL.to_vec(), true) };
                beam.reset(1);
                boards.iter().for_each(|board| beam.seed(&plain::resolve(board, &Rules::TSU).after, 0, 0));
                beam.rate_seeds(&Policy::plain(&setting, &evaluator, 1, 0, None));
                for (features, node) in beam.describe_seeds(&setting).iter().zip(beam.nodes()) {
                    let exact = (student.forward(features, &scales).output * OUTPUT_POINTS).max(0.0);
                    let fixed = f32::from(node.value) * POINTS_PER_UNIT;
                    prop_assert!((exact - fixed).abs() < 1500.0, "{exact} against {fixed}");
                }
                values.push(beam.nodes().iter().map(|node| node.value).collect::<Vec<_>>());
            }
            prop_assert!(values.iter().all(|level| *level == values[0]));
        }
    }
}
