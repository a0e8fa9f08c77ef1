//! The Adam optimiser with weight decay, which trains the networks of both games.

use serde::{Deserialize, Serialize};

/// How the steps are sized.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    /// The share of the mean squared gradient that each step replaces.
    pub forgetting: f32,
    /// Added to the gradient's usual size, so that a weight with tiny gradients moves little.
    pub epsilon: f32,
    /// The pull of each weight toward zero, as a share of the learning rate.
    pub weight_decay: f32,
}

/// For each weight, the running means of its gradient and of that gradient's square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adam {
    mean: Vec<f32>,
    square: Vec<f32>,
}

impl Adam {
    /// A large first `square` makes the first steps gentle.
    pub(crate) fn new(weights: usize, square: f32) -> Self {
        Self { mean: vec![0.0; weights], square: vec![square; weights] }
    }

    /// Whether a stored state has the means for this many weights.
    pub(crate) fn fits(&self, weights: usize) -> bool {
        self.mean.len() == weights && self.square.len() == weights
    }

    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        tuning: Tuning,
        weights: &mut [f32],
        gradient: &[f32],
        rate: f32,
    ) {
        let Tuning { forgetting, epsilon, weight_decay } = tuning;
        let means = self.mean.iter_mut().zip(&mut self.square);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradient).zip(means) {
            // The tiny terms keep the means of idle weights from going subnormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * gradient + 1e-20;
            *square = (1.0 - forgetting) * *square + forgetting * gradient * gradient + 1e-20;
            *weight -= rate * (*mean / (square.sqrt() + epsilon) + weight_decay * *weight);
        }
    }
}
