//! Tunes the linear evaluator by self-play, with SPSA: every weight is nudged one way and the
//! other at once, both versions play the same queues, and the weights move toward the winner.
//!
//! A game here is one beam on a known queue. That is a hundred times cheaper than a planner's
//! game, and tests the one thing that an evaluator does: choosing which boards to keep.

use super::checkpoint::{Figures, Run, RunError};
use crate::base::random::Random;
use crate::files::is_zero;
use crate::files::toml::{FormatError, require};
use crate::planner::Reward;
use crate::planner::beam::{Beam, Policy};
use crate::planner::conditions::Conditions;
use crate::planner::eval::Evaluator;
use crate::planner::eval::features::{self, COUNT};
use crate::planner::eval::linear::{LARGEST_WEIGHT, Linear};
use crate::planner::eval::weights::{DIGGING, LINEAR, Weights};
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
/// Under garbage: the most pairs in a game, and the lead in pairs that counts as 10,000 points do.
const SURVIVAL_PAIRS: usize = 120;
const CLEAR_WIN_PAIRS: f32 = 10.0;

pub(crate) struct TuneRequest {
    pub seed: u64,
    pub steps: usize,
    /// With garbage, in pieces for each hundred pairs, the weights are tuned to survive it.
    pub garbage: u32,
}

/// A run of tuning, as far as it has come.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedTuning")]
pub(crate) struct Tuning {
    seed: u64,
    steps: usize,
    #[serde(skip_serializing_if = "is_zero")]
    garbage: u32,
    /// The steps that are done.
    step: usize,
    weights: Vec<f32>,
}

#[derive(Deserialize)]
struct UncheckedTuning {
    seed: u64,
    steps: usize,
    #[serde(default)]
    garbage: u32,
    step: usize,
    weights: Vec<f32>,
}

impl TryFrom<UncheckedTuning> for Tuning {
    type Error = FormatError;

    fn try_from(
        UncheckedTuning { seed, steps, garbage, step, weights }: UncheckedTuning,
    ) -> Result<Self, FormatError> {
        require(step <= steps, "it has done more steps than it has in all")?;
        require(weights.len() == COUNT, "it doesn't have one weight for each feature")?;
        Ok(Self { seed, steps, garbage, step, weights })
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
        &TuneRequest { seed, steps, garbage }: &TuneRequest,
        from: Option<Weights>,
    ) -> Result<Self, RunError> {
        match from.as_ref().unwrap_or(if garbage > 0 { &DIGGING } else { &LINEAR }) {
            Weights::Linear(start) => {
                Ok(Self { seed, steps, garbage, step: 0, weights: start.0.map(f32::from).into() })
            }
            Weights::Network(_) | Weights::Guided(_) | Weights::Win(_) => Err(RunError::NotLinear),
        }
    }

    fn answers(&self, request: &TuneRequest) -> bool {
        (self.seed, self.steps, self.garbage) == (request.seed, request.steps, request.garbage)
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
            let random = &mut Random::stream(seed, &[step, (job % JOBS) as u64]);
            match self.garbage {
                0 => play(&versions[job / JOBS], random, beam),
                rate => survive(&versions[job / JOBS], rate, random, beam),
            }
        });
        let [plus, minus] = [&scores[..JOBS], &scores[JOBS..]]
            .map(|scores| scores.iter().sum::<f32>() / JOBS as f32);
        let (figure, clear_win) = if self.garbage > 0 {
            ("mean_pairs", CLEAR_WIN_PAIRS)
        } else {
            ("mean_score", 10_000.0)
        };
        let stride = STRIDE
            * (1.0 - 0.9 * self.step as f32 / self.steps as f32)
            * ((plus - minus) / clear_win).clamp(-2.0, 2.0);
        self.weights
            .iter_mut()
            .zip(direction)
            .for_each(|(weight, direction)| *weight += stride * direction);
        self.step += 1;
        vec![(figure, (plus + minus) / 2.0)]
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

/// The mean of the pairs that some games of five colours last, at this rate of garbage. The player sees
/// only the falling pair, so the weights alone keep it alive.
fn survive(evaluator: &Evaluator, rate: u32, random: &mut Random, beam: &mut Beam) -> f32 {
    let conditions = Conditions::new(Rules::TSU, Colour::ALL.to_vec(), true);
    let (policy, seed) =
        (Policy::plain(&conditions, evaluator, 1, u32::from(u8::MAX), None), random.next());
    beam.reset(GAMES);
    (0..GAMES).for_each(|game| beam.add_root(&Board::EMPTY, game, 0));
    let mut pairs = 0;
    for turn in 0..SURVIVAL_PAIRS as u64 {
        beam.advance(&policy, &[(); GAMES].map(|()| conditions.random_pair(random)));
        beam.change_boards(&conditions.rules, |game, board| {
            board.drop_random_garbage(rate, &mut Random::stream(seed, &[turn, game as u64]));
        });
        pairs += beam.entries().len();
    }
    pairs as f32 / GAMES as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuning_is_the_same_on_any_number_of_threads() {
        let start = || Tuning::start(&TuneRequest { seed: 3, steps: 2, garbage: 0 }, None).unwrap();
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
