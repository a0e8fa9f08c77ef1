//! Fits the network to training samples, by gradient descent (Adam).

#![allow(clippy::needless_range_loop)]

use super::training_samples::{GROUP_SIZE, SampleGroup};
use crate::base::adam::{Adam, Tuning};
use crate::base::dense::{accumulate, activate};
use crate::base::random::Random;
use crate::planner::eval::features::{self, COUNT, Features};
use crate::planner::eval::network::{self, Layers, OUTPUT_POINTS, SECOND, UNITS_PER_GROUP, shape};
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

/// How much the mean error of a sample group counts, beside the errors of its boards against each other.
const COMMON_WEIGHT: f32 = 0.25;
/// Errors beyond this, in outputs, count no more, so that a few hopeless boards don't decide the fit.
const ERROR_CLIP: f32 = 0.5;
/// Layers stay within this, which the network's fixed point has room for.
const WEIGHT_CLIP: f32 = 4.0;
const ADAM: Tuning = Tuning { forgetting: 0.005, epsilon: 1e-7, weight_decay: 0.003 };

/// The weights that each unit of the first layer brings, and those that are there besides.
const PER_UNIT: usize = COUNT + 1 + SECOND;
const BESIDES: usize = 2 * SECOND + 1;

/// All weights in one list, layer by layer and row by row, with Adam's running moments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TrainableNetwork {
    weights: Vec<f32>,
    #[serde(flatten)]
    adam: Adam,
}

/// What each layer gave for one board. A last 1 is the input of the next layer's biases.
#[derive(Clone)]
struct Pass {
    input: [f32; COUNT + 1],
    first: Vec<f32>,
    second: [f32; SECOND + 1],
    output: f32,
}

impl Pass {
    fn new(units: usize) -> Self {
        Self { input: [1.0; _], first: vec![1.0; units + 1], second: [1.0; _], output: 0.0 }
    }
}

fn random_layers(units: usize, random: &mut Random) -> Layers {
    Layers(shape(units).map(|(inputs, outputs)| {
        let size = if outputs == 1 { 0.05 } else { (3.0 / inputs as f32).sqrt() };
        let mut row = || (0..outputs).map(|_| size * (2.0 * random.unit() - 1.0)).collect();
        (0..=inputs).map(|_| row()).collect()
    }))
}

/// The same network with more units in its first layer, which have no effect until they are trained.
pub(super) fn widened(layers: &Layers, units: usize, random: &mut Random) -> Layers {
    let (had, Layers([fresh, ..])) = (layers.units(), random_layers(units, random));
    let Layers([mut first, mut second, last]) = layers.clone();
    first.iter_mut().zip(fresh).for_each(|(row, fresh)| row.extend(fresh.iter().skip(had)));
    second.splice(had..had, (had..units).map(|_| vec![0.0; SECOND]));
    Layers([first, second, last])
}

impl TrainableNetwork {
    pub(super) fn random(units: usize, random: &mut Random) -> Self {
        Self::starting_from(&random_layers(units, random))
    }

    pub(super) fn starting_from(weights: &Layers) -> Self {
        let weights: Vec<_> = weights.0.iter().flatten().flatten().copied().collect();
        Self { adam: Adam::new(weights.len(), 1e-3), weights }
    }

    /// Whether a stored network has the right number of weights and moments.
    pub(super) fn has_valid_shape(&self) -> bool {
        let count = self.units() * PER_UNIT + BESIDES;
        network::check_units(self.units()).is_ok()
            && self.weights.len() == count
            && self.adam.fits(count)
    }

    /// The units in the first layer.
    pub(super) fn units(&self) -> usize {
        self.weights.len() / PER_UNIT
    }

    /// Where the second and the last layer start in the list.
    fn starts(&self) -> [usize; 2] {
        [(COUNT + 1) * self.units(), self.weights.len() - (SECOND + 1)]
    }

    pub(super) fn weights(&self) -> Layers {
        let mut all = self.weights.iter().copied();
        Layers(shape(self.units()).map(|(inputs, outputs)| {
            (0..=inputs).map(|_| all.by_ref().take(outputs).collect()).collect()
        }))
    }

    /// One step on a batch. Returns the mean squared error within the groups, in points squared.
    pub(super) fn learn(&mut self, batch: &[&SampleGroup], rate: f32) -> f32 {
        dispatch!(crate::base::simd::level(), _ => self.learn_inline(batch, rate))
    }

    #[inline(always)]
    fn learn_inline(&mut self, batch: &[&SampleGroup], rate: f32) -> f32 {
        let scales: Vec<f32> = features::typical().map(f32::recip).collect();
        let mut gradient = vec![0.0; self.weights.len()];
        let (mut loss, boards) = (0.0, (batch.len() * GROUP_SIZE) as f32);
        let mut passes = vec![Pass::new(self.units()); GROUP_SIZE];
        for group in batch {
            let mut errors = [0.0; GROUP_SIZE];
            for member in 0..GROUP_SIZE {
                self.forward(&group.features[member], &scales, &mut passes[member]);
                errors[member] = passes[member].output - group.targets[member] / OUTPUT_POINTS;
            }
            let common = errors.iter().sum::<f32>() / GROUP_SIZE as f32;
            for (pass, error) in passes.iter().zip(errors) {
                let own = error - common;
                loss += own * own;
                let delta = own.clamp(-ERROR_CLIP, ERROR_CLIP) + COMMON_WEIGHT * common;
                self.backward(pass, delta / boards, &mut gradient);
            }
        }
        self.adam.step(ADAM, &mut self.weights, &gradient, rate);
        self.weights
            .iter_mut()
            .for_each(|weight| *weight = weight.clamp(-WEIGHT_CLIP, WEIGHT_CLIP));
        loss / boards * OUTPUT_POINTS * OUTPUT_POINTS
    }

    #[inline(always)]
    fn forward(&self, features: &Features, scales: &[f32], pass: &mut Pass) {
        for index in 0..COUNT {
            pass.input[index] = f32::from(features[index]) * scales[index] - 1.0;
        }
        let (units, [second, last]) = (self.units(), self.starts());
        for start in (0..units).step_by(UNITS_PER_GROUP) {
            let group = activate::<UNITS_PER_GROUP>(&pass.input, &self.weights[start..], units);
            pass.first[start..][..UNITS_PER_GROUP].copy_from_slice(&group);
        }
        let hidden = activate::<SECOND>(&pass.first, &self.weights[second..], SECOND);
        pass.second[..SECOND].copy_from_slice(&hidden);
        let terms = pass.second.iter().zip(&self.weights[last..]);
        pass.output = terms.map(|(input, weight)| input * weight).sum();
    }

    #[inline(always)]
    fn backward(&self, pass: &Pass, delta: f32, gradient: &mut [f32]) {
        let (units, [second, last]) = (self.units(), self.starts());
        let mut second_deltas = [0.0; SECOND];
        for unit in 0..SECOND {
            let onward = delta * self.weights[last + unit];
            second_deltas[unit] = if pass.second[unit] > 0.0 { onward } else { 0.0 };
        }
        for start in (0..units).step_by(UNITS_PER_GROUP) {
            let mut deltas = [0.0; UNITS_PER_GROUP];
            for unit in 0..UNITS_PER_GROUP {
                let row = &self.weights[second + (start + unit) * SECOND..][..SECOND];
                let sum: f32 = row.iter().zip(&second_deltas).map(|(w, delta)| w * delta).sum();
                deltas[unit] = if pass.first[start + unit] > 0.0 { sum } else { 0.0 };
            }
            accumulate(&pass.input, deltas, &mut gradient[start..], units);
        }
        accumulate(&pass.first, second_deltas, &mut gradient[second..], SECOND);
        accumulate(&pass.second, [delta], &mut gradient[last..], 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::beam::{Beam, Policy};
    use crate::planner::conditions::Conditions;
    use crate::planner::eval::network::Network;
    use crate::planner::eval::weights::{LONG, NETWORK, Weights};
    use crate::planner::eval::{Evaluator, POINTS_PER_UNIT};
    use crate::puyo::{Colour, Rules, plain};
    use proptest::prelude::*;

    fn output(network: &TrainableNetwork, features: &Features) -> f32 {
        let scales: Vec<f32> = features::typical().map(f32::recip).collect();
        let mut pass = Pass::new(network.units());
        network.forward(features, &scales, &mut pass);
        pass.output
    }

    #[test]
    fn widening_changes_no_value_and_every_unit_group_then_learns() {
        let mut random = Random::new(2);
        let Weights::Network(narrow) = &*NETWORK else { unreachable!() };
        let mut wide =
            TrainableNetwork::starting_from(&widened(narrow, 3 * UNITS_PER_GROUP, &mut random));
        assert!(wide.has_valid_shape());
        let features = [(); GROUP_SIZE].map(|_| [(); COUNT].map(|_| random.below(4) as u8));
        for board in &features {
            assert_eq!(
                output(&wide, board),
                output(&TrainableNetwork::starting_from(narrow), board)
            );
        }
        wide.learn(&[&SampleGroup { features, targets: [0.0, 3e4, 6e4, 9e4] }], 0.01);
        let Layers([_, second, _]) = wide.weights();
        let is_used = |group: &[Vec<f32>]| group.iter().flatten().any(|weight| weight.abs() > 1e-4);
        assert_eq!(
            second.chunks_exact(UNITS_PER_GROUP).map(is_used).collect::<Vec<_>>(),
            [true; 3]
        );
    }

    #[test]
    fn the_network_learns_a_target_that_depends_on_one_feature() {
        let mut random = Random::new(1);
        let mut network = TrainableNetwork::random(2 * UNITS_PER_GROUP, &mut random);
        let mut group = || {
            let features = [(); GROUP_SIZE].map(|_| [(); COUNT].map(|_| random.below(4) as u8));
            SampleGroup { features, targets: features.map(|board| 8000.0 * f32::from(board[3])) }
        };
        let mut step = || {
            let batch: Vec<_> = (0..16).map(|_| group()).collect();
            network.learn(&batch.iter().collect::<Vec<_>>(), 0.01)
        };
        let errors: Vec<_> = (0..600).map(|_| step()).collect();
        assert!(errors[599] < errors[0] / 50.0, "{} then {}", errors[0], errors[599]);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(30))]

        #[test]
        fn fixed_point_agrees_with_floating_point(boards in prop::collection::vec(plain::boards(), 1..50), long: bool) {
            let Weights::Network(weights) = &**(if long { &LONG } else { &NETWORK }) else { unreachable!() };
            let network = TrainableNetwork::starting_from(weights);
            let evaluator = Evaluator::Network(Box::new(Network::new(weights)));
            let mut beam = Beam::new();
            let mut values = Vec::new();
            for level in crate::base::simd::levels() {
                let conditions = Conditions { level, ..Conditions::new(Rules::TSU, Colour::ALL.to_vec(), true) };
                beam.reset(1);
                boards.iter().for_each(|board| beam.add_root(&plain::resolve(board, &Rules::TSU).after, 0, 0));
                beam.rate_roots(&Policy::plain(&conditions, &evaluator, 1, 0, None));
                for (features, node) in beam.describe_roots(&conditions).iter().zip(beam.entries()) {
                    let exact = (output(&network, features) * OUTPUT_POINTS).max(0.0);
                    let fixed = f32::from(node.value) * POINTS_PER_UNIT;
                    prop_assert!((exact - fixed).abs() < 1500.0, "{exact} against {fixed}");
                }
                values.push(beam.entries().iter().map(|node| node.value).collect::<Vec<_>>());
            }
            prop_assert!(values.iter().all(|level| *level == values[0]));
        }
    }
}
