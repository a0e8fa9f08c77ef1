//! Fits the network to training samples, by gradient descent (Adam).

use super::perceptron::{self, Pass, random_layer};
use super::training_samples::{GROUP_SIZE, SampleGroup};
use crate::base::adam::{Adam, Tuning};
use crate::base::random::Random;
use crate::planner::eval::features::{self, COUNT, DETAILED};
use crate::planner::eval::network::{self, Layers, OUTPUT_POINTS, SECOND, shape};
use serde::{Deserialize, Serialize};

/// How much the mean error of a sample group counts, beside the errors of its boards against each other.
const COMMON_WEIGHT: f32 = 0.25;
/// Errors beyond this, in outputs, count no more, so that a few hopeless boards don't decide the fit.
const ERROR_CLIP: f32 = 0.5;
/// Layers stay within this, which the network's fixed point has room for.
pub(super) const WEIGHT_CLIP: f32 = 4.0;
pub(super) const ADAM: Tuning = Tuning { forgetting: 0.005, epsilon: 1e-7, weight_decay: 0.003 };

/// All weights in one list, layer by layer and row by row, with Adam's running moments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TrainableNetwork {
    /// The features that it takes. States of version 1 don't say, since they knew only the basic ones.
    #[serde(default = "basic_inputs")]
    inputs: usize,
    weights: Vec<f32>,
    #[serde(flatten)]
    adam: Adam,
}

fn basic_inputs() -> usize {
    COUNT
}

/// The same network with the detailed features, and with this many units in its first layer. What is
/// new has no effect until it is trained.
pub(super) fn widened(layers: &Layers, units: usize, random: &mut Random) -> Layers {
    let (had, inputs, fresh) =
        (layers.units(), layers.inputs(), random_layer((DETAILED, units), random));
    let Layers([mut first, mut second, last]) = layers.clone();
    first.splice(inputs..inputs, (inputs..DETAILED).map(|_| vec![0.0; had]));
    first.iter_mut().zip(fresh).for_each(|(row, fresh)| row.extend(fresh.iter().skip(had)));
    second.splice(had..had, (had..units).map(|_| vec![0.0; SECOND]));
    Layers([first, second, last])
}

impl TrainableNetwork {
    pub(super) fn random(units: usize, random: &mut Random) -> Self {
        Self::starting_from(&Layers(
            shape(DETAILED, units).map(|layer| random_layer(layer, random)),
        ))
    }

    pub(super) fn starting_from(layers: &Layers) -> Self {
        let weights = perceptron::flattened(&layers.0);
        Self { inputs: layers.inputs(), adam: Adam::new(weights.len(), 1e-3), weights }
    }

    /// Whether a stored network has these inputs, and the right number of weights and moments.
    pub(super) fn has_valid_shape(&self, inputs: usize) -> bool {
        self.inputs == inputs
            && network::check_units(self.units()).is_ok()
            && self.weights.len() == perceptron::weight_count(&self.shape())
            && self.adam.fits(self.weights.len())
    }

    /// The units in the first layer.
    pub(super) fn units(&self) -> usize {
        self.weights.len() / (self.inputs + 1 + SECOND)
    }

    fn shape(&self) -> [(usize, usize); 3] {
        shape(self.inputs, self.units())
    }

    pub(super) fn weights(&self) -> Layers {
        Layers(perceptron::layers(&self.weights, self.shape()))
    }

    /// One step on a batch. Returns the mean squared error within the groups, in points squared.
    pub(super) fn learn(&mut self, batch: &[&SampleGroup], rate: f32) -> f32 {
        let (shape, boards) = (self.shape(), batch.len() * GROUP_SIZE);
        let pass = self.forward(&shape, batch);
        let (mut loss, mut deltas) = (0.0, Vec::with_capacity(boards));
        for (group, outputs) in batch.iter().zip(pass.outputs.chunks(GROUP_SIZE)) {
            let errors: [f32; GROUP_SIZE] = std::array::from_fn(|member| {
                outputs[member] - group.targets[member] / OUTPUT_POINTS
            });
            let common = errors.iter().sum::<f32>() / GROUP_SIZE as f32;
            for own in errors.map(|error| error - common) {
                loss += own * own;
                deltas.push(
                    (own.clamp(-ERROR_CLIP, ERROR_CLIP) + COMMON_WEIGHT * common) / boards as f32,
                );
            }
        }
        let gradient = pass.gradient(&deltas);
        self.adam.step(ADAM, &mut self.weights, &gradient, rate);
        self.weights
            .iter_mut()
            .for_each(|weight| *weight = weight.clamp(-WEIGHT_CLIP, WEIGHT_CLIP));
        loss / boards as f32 * OUTPUT_POINTS * OUTPUT_POINTS
    }

    fn forward<'a>(&'a self, shape: &'a perceptron::Shape, batch: &[&SampleGroup]) -> Pass<'a> {
        let scales: Vec<f32> = features::typical().map(f32::recip).collect();
        Pass::forward(shape, &self.weights, batch.len() * GROUP_SIZE, |board, inputs| {
            let features = &batch[board / GROUP_SIZE].features[board % GROUP_SIZE];
            for ((input, &feature), scale) in inputs.iter_mut().zip(features).zip(&scales) {
                *input = f32::from(feature) * scale - 1.0;
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::beam::{Beam, Policy};
    use crate::planner::conditions::Conditions;
    use crate::planner::eval::features::Detail;
    use crate::planner::eval::network::UNITS_PER_GROUP;
    use crate::planner::eval::weights::{Guided, LONG, NETWORK, SCORE, Weights};
    use crate::planner::eval::{Evaluator, POINTS_PER_UNIT};
    use crate::puyo::{Colour, Rules, plain};
    use proptest::prelude::*;

    fn output(network: &TrainableNetwork, features: &[u8; DETAILED]) -> f32 {
        let group = SampleGroup { features: [*features; GROUP_SIZE], targets: [0.0; GROUP_SIZE] };
        network.forward(&network.shape(), &[&group]).outputs[0]
    }

    #[test]
    fn widening_changes_no_value_and_every_unit_group_then_learns() {
        let mut random = Random::new(2);
        let Weights::Network(narrow) = &*NETWORK else { unreachable!() };
        let mut wide =
            TrainableNetwork::starting_from(&widened(narrow, 3 * UNITS_PER_GROUP, &mut random));
        assert!(wide.has_valid_shape(DETAILED));
        let features = [(); GROUP_SIZE].map(|_| [(); DETAILED].map(|_| random.below(4) as u8));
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
            let features = [(); GROUP_SIZE].map(|_| [(); DETAILED].map(|_| random.below(4) as u8));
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
        fn fixed_point_agrees_with_floating_point(boards in prop::collection::vec(plain::boards(), 1..50), which in 0..3usize) {
            let weights = &**[&NETWORK, &LONG, &SCORE][which];
            let (Weights::Network(layers) | Weights::Guided(Guided { network: layers, .. })) = weights else { unreachable!() };
            let (network, evaluator) = (TrainableNetwork::starting_from(layers), Evaluator::from(weights));
            let mut beam = Beam::new();
            let mut values = Vec::new();
            for level in crate::base::simd::levels() {
                let conditions = Conditions { level, ..Conditions::new(Rules::TSU, Colour::ALL.to_vec(), true) };
                beam.reset(1);
                boards.iter().for_each(|board| beam.add_root(&plain::resolve(board, &Rules::TSU).after, 0, 0));
                beam.rate_roots(&Policy::plain(&conditions, &evaluator, 1, 0, None));
                for (features, node) in beam.describe_roots(&conditions, Detail::of(layers.inputs())).iter().zip(beam.entries()) {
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
