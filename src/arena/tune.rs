//! Tunes the linear evaluator by self-play, with SPSA: every weight is nudged one way and the
//! other at once, both versions play the same queues, and the weights move toward the winner.
//!
//! A game here is one beam on a known queue. That is a hundred times cheaper than a planner's
//! game, and tests the one thing that an evaluator does: choosing which boards to keep.

use super::checkpoint::{Figures, Run, RunError};
use crate::base::random::Random;
use crate::files::toml::{FormatError, require};
use crate::planner::Reward;
use crate::planner::beam::{Beam, Policy};
use crate::planner::conditions::Conditions;
use crate::planner::eval::Evaluator;
use crate::planner::eval::features::{self, COUNT};
use crate::planner::eval::linear::{LARGEST_WEIGHT, Linear};
use crate::planner::eval::weights::{LINEAR, Weights};
use crate::planner::workers::Workers;
use crate::puyo::{Board, Colour, Rules};
use serde::{Deserialize, Serialize};

/// Each version plays this many jobs of `GAMES` games in a step.
const JOBS: usize = 4;
const GAMES: usize = 24;
const WIDTH: usize = 8;
const PAIRS: usize = 42;
/// How far the two versions lie from the weights, in units of value for a typical feature.
const NUDGE: f32 = 14.0;
/// How far the weights move when one version wins by 10,000 points, in the same units.
const STRIDE: f32 = 5.0;

pub(crate) struct TuneRequest {
    pub seed: u64,
    pub steps: usize,
}

/// A run of tuning, as far as it has come.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedTuning")]
pub(crate) struct Tuning {
    seed: u64,
    steps: usize,
    /// The steps that are done.
    step: usize,
    weights: Vec<f32>,
}

#[derive(Deserialize)]
struct UncheckedTuning {
    seed: u64,
    steps: usize,
    step: usize,
    weights: Vec<f32>,
}

impl TryFrom<UncheckedTuning> for Tuning {
    type Error = FormatError;

    fn try_from(
        UncheckedTuning { seed, steps, step, weights }: UncheckedTuning,
    ) -> Result<Self, FormatError> {
        require(step <= steps, "it has done more steps than it has in all")?;
        require(weights.len() == COUNT, "it doesn't have one weight for each feature")?;
        Ok(Self { seed, steps, step, weights })
    }
}

fn rounded(weights: impl Fn(usize) -> f32) -> Linear {
    Linear(std::array::from_fn(|feature| {
        (weights(feature).round() as i16).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    }))
}

impl Run for Tuning {
    type Request = TuneRequest;

    fn start(
        &TuneRequest { seed, steps }: &TuneRequest,
        from: Option<Weights>,
    ) -> Result<Self, RunError> {
        match from.as_ref().unwrap_or(&LINEAR) {
            Weights::Linear(start) => {
                Ok(Self { seed, steps, step: 0, weights: start.0.map(f32::from).into() })
            }
            Weights::Network(_) => Err(RunError::NotLinear),
        }
    }

    fn answers(&self, request: &TuneRequest) -> bool {
        (self.seed, self.steps) == (request.seed, request.steps)
    }

    fn progress(&self) -> (usize, usize) {
        (self.step, self.steps)
    }

    fn weights(&self) -> Weights {
        Weights::Linear(Box::new(rounded(|feature| self.weights[feature])))
    }

    fn step(&mut self, workers: &mut Workers) -> Figures {
        let (seed, step) = (self.seed, self.step as u64);
        let mut random = Random::stream(seed, &[step]);
        let direction: Vec<f32> =
            features::typical().map(|size| random.pick(&[-1.0, 1.0]) / size.max(2.0)).collect();
        let version = |sign: f32| {
            Evaluator::Linear(Box::new(rounded(|f| self.weights[f] + sign * NUDGE * direction[f])))
        };
        let versions = [version(1.0), version(-1.0)];
        let scores = workers.map(2 * JOBS, |job, beam| {
            play(
                &versions[job / JOBS],
                &mut Random::stream(seed, &[step, (job % JOBS) as u64]),
                beam,
            )
        });
        let [plus, minus] = [&scores[..JOBS], &scores[JOBS..]]
            .map(|scores| scores.iter().sum::<f32>() / JOBS as f32);
        let stride = STRIDE
            * (1.0 - 0.9 * self.step as f32 / self.steps as f32)
            * ((plus - minus) / 10_000.0).clamp(-2.0, 2.0);
        self.weights
            .iter_mut()
            .zip(direction)
            .for_each(|(weight, direction)| *weight += stride * direction);
        self.step += 1;
        vec![("mean_score", (plus + minus) / 2.0)]
    }
}

/// The mean of some games' best scores.
fn play(evaluator: &Evaluator, random: &mut Random, beam: &mut Beam) -> f32 {
    let conditions = Conditions::new(Rules::TSU, Colour::ALL[..4].to_vec(), false);
    let reward = Some(Reward { discount: 1.0, favour_length: 0.0, aim: 0 });
    let policy = Policy::plain(&conditions, evaluator, WIDTH, 2, reward);
    beam.reset(GAMES);
    (0..GAMES).for_each(|game| beam.add_root(&Board::EMPTY, game, 0));
    for _ in 0..PAIRS {
        beam.advance(&policy, &[(); GAMES].map(|()| conditions.random_pair(random)));
    }
    (0..GAMES)
        .filter_map(|game| beam.fired(game))
        .map(|fired| fired.chain.score as f32)
        .sum::<f32>()
        / GAMES as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuning_is_the_same_on_any_number_of_threads() {
        let start = || Tuning::start(&TuneRequest { seed: 3, steps: 2 }, None).unwrap();
        let tuned = |threads| {
            let mut tuning = start();
            tuning.step(&mut Workers::new(threads));
            tuning
        };
        let on_one = tuned(1);
        assert_eq!(on_one, tuned(2));
        assert_ne!(on_one.weights, start().weights);
    }
}
