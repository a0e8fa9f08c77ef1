//! Trains the network on its own games, by fitted value iteration: a board should be worth what
//! a short search from it finds, with the network itself judging where that search ends.

mod descent;
mod training_samples;

pub(crate) use training_samples::TargetSearch;

use super::checkpoint::{Figures, Run, RunError};
use crate::base::random::Random;
use crate::files::toml::{FormatError, require, within};
use crate::planner::eval::Evaluator;
use crate::planner::eval::network::UNITS_PER_GROUP;
use crate::planner::eval::weights::Weights;
use crate::planner::workers::Workers;
use descent::TrainableNetwork;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use training_samples::SampleGroup;

/// Jobs of a few games each in one generation.
const JOBS: usize = 16;
/// Sample groups in a batch.
const BATCH: usize = 64;
/// How often each group is learned from, on average.
const REUSE: usize = 12;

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
    /// The samples of recent generations. They are not stored, so a resumed run gathers new ones.
    #[serde(skip)]
    samples: VecDeque<Vec<SampleGroup>>,
}

#[derive(Deserialize)]
struct UncheckedTraining {
    #[serde(rename = "course")]
    options: TrainOptions,
    generation: usize,
    #[serde(rename = "student")]
    network: TrainableNetwork,
}

impl TryFrom<UncheckedTraining> for Training {
    type Error = FormatError;

    fn try_from(
        UncheckedTraining { options, generation, network }: UncheckedTraining,
    ) -> Result<Self, FormatError> {
        options.check()?;
        require(
            generation <= options.generations,
            "it has done more generations than it has in all",
        )?;
        require(network.has_valid_shape(), "its network has the wrong number of weights")?;
        Ok(Self { options, generation, network, samples: VecDeque::new() })
    }
}

impl Run for Training {
    type Request = TrainRequest;

    fn start(
        &TrainRequest { options, units }: &TrainRequest,
        from: Option<Weights>,
    ) -> Result<Self, RunError> {
        let random = &mut Random::new(options.seed);
        let network = match from {
            None => TrainableNetwork::random(units.unwrap_or(UNITS_PER_GROUP), random),
            Some(Weights::Linear(_)) => return Err(RunError::NotANetwork),
            Some(Weights::Win(_)) => return Err(RunError::WinNetwork),
            Some(Weights::Network(start)) => {
                let units = units.unwrap_or(start.units());
                if units < start.units() {
                    return Err(RunError::FewerUnits(start.units()));
                }
                TrainableNetwork::starting_from(&descent::widened(&start, units, random))
            }
        };
        Ok(Self { options, generation: 0, network, samples: VecDeque::new() })
    }

    fn answers(&self, request: &TrainRequest) -> bool {
        self.options == request.options
            && request.units.is_none_or(|units| units == self.network.units())
    }

    fn progress(&self) -> (usize, usize) {
        (self.generation, self.options.generations)
    }

    fn weights(&self) -> Weights {
        Weights::Network(self.network.weights())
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
                &mut Random::stream(seed, &[generation, job as u64]),
                beam,
            )
        });
        let fresh = fresh.concat();
        let targets = fresh.iter().map(|group| group.targets[0]);
        let mean_worth = targets.sum::<f32>() / fresh.len().max(1) as f32;
        let steps = (fresh.len() * REUSE).div_ceil(BATCH);
        self.samples.push_front(fresh);
        // Early samples are out of date within a few generations. Later samples stay useful for longer.
        self.samples.truncate((4 + self.generation / 8).min(64));

        let all: Vec<_> = self.samples.iter().flatten().collect();
        let mut random = Random::stream(seed, &[generation]);
        let rate = rate * (1.0 - 0.98 * self.generation as f32 / generations as f32);
        let mut loss = 0.0;
        for _ in 0..steps {
            let batch: Vec<_> = (0..BATCH).map(|_| random.pick(&all)).collect();
            loss += self.network.learn(&batch, rate);
        }
        self.generation += 1;
        vec![("mean_worth", mean_worth), ("error", (loss / steps.max(1) as f32).sqrt())]
    }
}
