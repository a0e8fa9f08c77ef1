//! Fits the move policy to the choices that beams made.

use super::descent::{ADAM, WEIGHT_CLIP};
use super::perceptron::{self, Pass, random_layer};
use crate::base::adam::Adam;
use crate::base::random::Random;
use crate::planner::beam::MoveSample;
use crate::planner::eval::move_policy::{INPUT_SCALE, PolicyLayers, SHAPE};
use serde::{Deserialize, Serialize};

/// A board counts as partly kept while its value is within a few times this of the worst one kept.
const SOFTNESS: f32 = 10.0;

/// The weights for upright pairs and then those for flat ones, with Adam's running moments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TrainablePolicy {
    weights: Vec<f32>,
    #[serde(flatten)]
    adam: Adam,
}

/// An S-shaped curve from 0 to 1.
fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit.clamp(-30.0, 30.0)).exp())
}

impl TrainablePolicy {
    pub(super) fn random(random: &mut Random) -> Self {
        Self::starting_from(&PolicyLayers(SHAPE.map(|layer| random_layer(layer, random))))
    }

    pub(super) fn starting_from(layers: &PolicyLayers) -> Self {
        let weights = perceptron::flattened(&layers.0);
        Self { adam: Adam::new(weights.len(), 1e-3), weights }
    }

    pub(super) fn has_valid_shape(&self) -> bool {
        self.weights.len() == perceptron::weight_count(&SHAPE) && self.adam.fits(self.weights.len())
    }

    pub(super) fn weights(&self) -> PolicyLayers {
        PolicyLayers(perceptron::layers(&self.weights, SHAPE))
    }

    /// One step on a batch. Returns the mean cross-entropy.
    pub(super) fn learn(&mut self, batch: &[&MoveSample], rate: f32) -> f32 {
        let (mut loss, mut gradient) = (0.0, Vec::new());
        for is_flat in [false, true] {
            let own: Vec<_> =
                batch.iter().copied().filter(|sample| sample.is_flat == is_flat).collect();
            let pass = self.forward(is_flat, &own);
            let delta = |(sample, &output): (&&MoveSample, &f32)| {
                let (kept, chance) = (logistic(sample.lead as f32 / SOFTNESS), logistic(output));
                loss -= kept * chance.ln() + (1.0 - kept) * logistic(-output).ln();
                (chance - kept) / batch.len() as f32
            };
            let deltas: Vec<_> = own.iter().zip(&pass.outputs).map(delta).collect();
            gradient.extend(pass.gradient(&deltas));
        }
        self.adam.step(ADAM, &mut self.weights, &gradient, rate);
        self.weights
            .iter_mut()
            .for_each(|weight| *weight = weight.clamp(-WEIGHT_CLIP, WEIGHT_CLIP));
        loss / batch.len() as f32
    }

    fn forward(&self, is_flat: bool, samples: &[&MoveSample]) -> Pass<'_> {
        let (upright, flat) = self.weights.split_at(self.weights.len() / 2);
        Pass::forward(
            &SHAPE[..2],
            if is_flat { flat } else { upright },
            samples.len(),
            |sample, inputs| {
                for (input, &feature) in inputs.iter_mut().zip(&samples[sample].inputs) {
                    *input = f32::from(feature) * INPUT_SCALE;
                }
            },
        )
    }
}
