//! Trains the network on its own games, by fitted value iteration: a board should be worth what
//! a short search from it finds, with the network itself judging where that search ends. The move
//! policy learns from the same games which moves the beams kept.

mod descent;
mod perceptron;
mod policy_descent;
mod training_samples;

pub(crate) use training_samples::TargetSearch;

use super::checkpoint::{Figures, Run, RunError};
use crate::base::random::Random;
use crate::files::toml::{FormatError, require, within};
use crate::planner::beam::MoveSample;
use crate::planner::eval::Evaluator;
use crate::planner::eval::features::{COUNT, DETAILED};
use crate::planner::eval::network::UNITS_PER_GROUP;
use crate::planner::eval::weights::{Guided, Weights};
use crate::planner::workers::Workers;
use descent::TrainableNetwork;
use policy_descent::TrainablePolicy;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use training_samples::SampleGroup;

/// Jobs of a few games each in one generation.
const JOBS: usize = 16;
/// Sample groups in a batch.
const BATCH: usize = 64;
/// How often each group is learned from, on average.
const REUSE: usize = 6;
/// The most generations whose samples are learned from.
const GENERATIONS_KEPT: usize = 16;

/// Moves in a batch, and the generations whose moves the policy learns from.
const POLICY_BATCH: usize = 512;
const POLICY_GENERATIONS: usize = 8;
/// The policy's learning rate, as a multiple of the network's.
const POLICY_RATE: f32 = 4.0;

/// What a run is to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrainOptions {
    pub seed: u64,
    pub generations: usize,
    #[serde(rename = "teacher")]
    pub search: TargetSearch,
    /// The learning rate at the start. It falls in a straight line to a fiftieth of that.
    pub rate: f32,
}

impl TrainOptions {
    pub(crate) fn check(self) -> Result<(), FormatError> {
        self.search.check()?;
        within("rate", self.rate, 0.0..=0.1)
    }
}

pub(crate) struct TrainRequest {
    pub options: TrainOptions,
    /// Units in the first layer. With `None` it has those of the starting network, or the fewest.
    pub units: Option<usize>,
}

/// A run of training, as far as it has come.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "UncheckedTraining")]
pub(crate) struct Training {
    #[serde(rename = "course")]
    options: TrainOptions,
    /// The generations that are done.
    generation: usize,
    #[serde(rename = "student")]
    network: TrainableNetwork,
    /// A run from a state of version 1 has none, and its network takes only the basic features.
    policy: Option<TrainablePolicy>,
    /// The samples of recent generations. They are not stored, so a resumed run gathers new ones.
    #[serde(skip)]
    samples: VecDeque<Vec<SampleGroup>>,
    #[serde(skip)]
    moves: VecDeque<Vec<MoveSample>>,
}

#[derive(Deserialize)]
struct UncheckedTraining {
    #[serde(rename = "course")]
    options: TrainOptions,
    generation: usize,
    #[serde(rename = "student")]
    network: TrainableNetwork,
    policy: Option<TrainablePolicy>,
}

impl TryFrom<UncheckedTraining> for Training {
    type Error = FormatError;

    fn try_from(
        UncheckedTraining { options, generation, network, policy }: UncheckedTraining,
    ) -> Result<Self, FormatError> {
        options.check()?;
        require(
            generation <= options.generations,
            "it has done more generations than it has in all",
        )?;
        let is_sound = match &policy {
            Some(policy) => policy.has_valid_shape() && network.has_valid_shape(DETAILED),
            None => network.has_valid_shape(COUNT),
        };
        require(is_sound, "its network has the wrong number of weights")?;
        Ok(Self {
            options,
            generation,
            network,
            policy,
            samples: VecDeque::new(),
            moves: VecDeque::new(),
        })
    }
}

impl Run for Training {
    type Request = TrainRequest;
    /// Version 2 added the policy, the detailed features and optimism.
    const VERSION: u32 = 2;

    fn start(
        &TrainRequest { options, units }: &TrainRequest,
        from: Option<Weights>,
    ) -> Result<Self, RunError> {
        let random = &mut Random::new(options.seed);
        let policy = Some(match &from {
            Some(Weights::Guided(start)) => TrainablePolicy::starting_from(&start.policy),
            _ => TrainablePolicy::random(random),
        });
        let network = match from {
            None => TrainableNetwork::random(units.unwrap_or(UNITS_PER_GROUP), random),
            Some(Weights::Linear(_)) => return Err(RunError::NotANetwork),
            Some(Weights::Win(_)) => return Err(RunError::WinNetwork),
            Some(Weights::Network(start) | Weights::Guided(Guided { network: start, .. })) => {
                let units = units.unwrap_or(start.units());
                if units < start.units() {
                    return Err(RunError::FewerUnits(start.units()));
                }
                TrainableNetwork::starting_from(&descent::widened(&start, units, random))
            }
        };
        Ok(Self {
            options,
            generation: 0,
            network,
            policy,
            samples: VecDeque::new(),
            moves: VecDeque::new(),
        })
    }

    fn answers(&self, request: &TrainRequest) -> bool {
        self.options == request.options
            && request.units.is_none_or(|units| units == self.network.units())
    }

    fn progress(&self) -> (usize, usize) {
        (self.generation, self.options.generations)
    }

    fn weights(&self) -> Weights {
        let network = self.network.weights();
        match &self.policy {
            Some(policy) => Weights::Guided(Guided { network, policy: policy.weights() }),
            None => Weights::Network(network),
        }
    }

    /// Plays some games with the network as it is, and learns from those and recent ones. The figures are
    /// in points; `error` is the root mean square error on the differences within a sample group.
    fn step(&mut self, workers: &mut Workers) -> Figures {
        let TrainOptions { seed, generations, search, rate } = self.options;
        let generation = self.generation as u64;
        let evaluator = Evaluator::from(&self.weights());
        let fresh = workers.map(JOBS, |job, beam| {
            training_samples::gather(
                &evaluator,
                search,
                // A new policy must learn something before it may prune.
                generation > 0,
                &mut Random::stream(seed, &[generation, job as u64]),
                beam,
            )
        });
        let (fresh, moves): (Vec<_>, Vec<_>) = fresh.into_iter().unzip();
        let (fresh, moves) = (fresh.concat(), moves.concat());
        let targets = fresh.iter().map(|group| group.targets[0]);
        let mean_worth = targets.sum::<f32>() / fresh.len().max(1) as f32;
        let steps = (fresh.len() * REUSE).div_ceil(BATCH);
        self.samples.push_front(fresh);
        // Early samples are out of date within a few generations. Later samples stay useful for longer.
        self.samples.truncate((4 + self.generation / 8).min(GENERATIONS_KEPT));

        let all: Vec<_> = self.samples.iter().flatten().collect();
        let mut random = Random::stream(seed, &[generation]);
        let rate = rate * (1.0 - 0.98 * self.generation as f32 / generations as f32);
        let mut loss = 0.0;
        for _ in 0..steps {
            let batch: Vec<_> = (0..BATCH).map(|_| random.pick(&all)).collect();
            loss += self.network.learn(&batch, rate);
        }
        let policy_error = self.teach_policy(moves, POLICY_RATE * rate, &mut random);
        self.generation += 1;
        let mut figures =
            vec![("mean_worth", mean_worth), ("error", (loss / steps.max(1) as f32).sqrt())];
        figures.extend(policy_error.map(|error| ("policy_error", error)));
        figures
    }
}

impl Training {
    /// Returns the mean cross-entropy in thousandths, if there is a policy.
    fn teach_policy(
        &mut self,
        fresh: Vec<MoveSample>,
        rate: f32,
        random: &mut Random,
    ) -> Option<f32> {
        let (policy, steps) = (self.policy.as_mut()?, (2 * fresh.len()).div_ceil(POLICY_BATCH));
        self.moves.push_front(fresh);
        self.moves.truncate(POLICY_GENERATIONS);
        let all: Vec<_> = self.moves.iter().flatten().collect();
        let step = |_| {
            policy.learn(&(0..POLICY_BATCH).map(|_| random.pick(&all)).collect::<Vec<_>>(), rate)
        };
        Some(1000.0 * (0..steps).map(step).sum::<f32>() / steps.max(1) as f32)
    }
}
