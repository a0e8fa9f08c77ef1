//! Trains the win network by self-play. The node that a search chose should be worth what the later
//! searches of that game found, and in the end the game's result.
//!
//! The network plays itself, its earlier selves and other styles. All the while a copy of it, the
//! challenger, plays the champion. It becomes the champion only by passing the sequential test, and only
//! champions are saved as weights.

mod descent;
mod games;

use super::score::Score;
use crate::arena::checkpoint::{Figures, Run, RunError};
use crate::arena::sequential_test::Verdict;
use crate::base::random::Random;
use crate::files::toml::{FormatError, require, within};
use crate::planner::beam::Beam;
use crate::planner::eval::weights::Weights;
use crate::planner::versus::network::WinNetwork;
use crate::planner::workers::Workers;
use descent::{Learner, Sample};
use games::{Outcome, Setting, Style};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// One game in this many is the challenger's against the champion.
const TEST_EVERY: usize = 4;
/// The gain that the sequential test looks for.
const TESTED_ELO: f64 = 25.0;
const CHAMPIONS_KEPT: usize = 6;
const BATCH: usize = 256;
/// How often each sample is learned from, on average, and for how many generations it is kept.
const REUSE: usize = 5;
const GENERATIONS_KEPT: usize = 12;

/// What a run is to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VersusTrainOptions {
    pub seed: u64,
    pub generations: usize,
    /// The games in each generation.
    pub games: usize,
    /// The learning rate at the start. It falls in a straight line to a tenth of that.
    pub rate: f32,
}

impl VersusTrainOptions {
    pub(crate) fn check(self) -> Result<(), FormatError> {
        within("games", self.games, 4..=1024)?;
        within("rate", self.rate, 0.0..=0.1)
    }
}

/// A run of training, as far as it has come.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct VersusTraining {
    options: VersusTrainOptions,
    /// The generations that are done.
    generation: usize,
    learner: Learner,
    /// The latest first.
    champions: VecDeque<WinNetwork>,
    challenger: WinNetwork,
    /// The challenger's results against the champion.
    test: Score,
    /// How many challengers have passed.
    accepted: usize,
    /// The samples of recent generations. They are not stored, so a resumed run gathers new ones.
    #[serde(skip)]
    samples: VecDeque<Vec<Sample>>,
}

impl Serialize for VersusTraining {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for VersusTraining {
    fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let run = Self::deserialize(source)?;
        let is_whole = run.generation <= run.options.generations
            && run.learner.has_valid_shape()
            && !run.champions.is_empty();
        let checked = run.options.check().and(require(is_whole, "a part of the run is missing"));
        checked.map(|()| run).map_err(serde::de::Error::custom)
    }
}

impl VersusTraining {
    /// Returns the game's queue too, if the game is part of the test.
    fn play(&self, game: usize, beam: &mut Beam) -> (Outcome, Option<u64>) {
        let random = &mut Random::stream(self.options.seed, &[self.generation as u64, game as u64]);
        let own = Style {
            network: &self.learner.average,
            aggression: 0.0,
            plays_solo: false,
            explores: true,
            teaches: true,
        };
        let other = Style { explores: false, teaches: false, ..own };
        let is_test = game.is_multiple_of(TEST_EVERY);
        let styles = match random.below(10) {
            _ if is_test => [
                Style { network: &self.challenger, teaches: true, ..other },
                Style { network: &self.champions[0], ..other },
            ],
            0 => [
                own,
                Style { network: &self.champions[random.below(self.champions.len())], ..other },
            ],
            // One that harasses at every chance, one that only builds and counters, and one that only builds.
            1 => [own, Style { aggression: 0.3 * random.unit(), ..other }],
            2 => [own, Style { aggression: -0.6 * random.unit(), ..other }],
            3 => [own, Style { aggression: -1.0, plays_solo: true, ..other }],
            _ => [own, own],
        };
        let setting = Setting::random(random, is_test);
        (games::play(&setting, styles, random, beam), is_test.then(|| setting.id()))
    }

    /// Returns the mean squared error.
    fn learn(&mut self, fresh: Vec<Sample>) -> f32 {
        let VersusTrainOptions { seed, generations, rate, .. } = self.options;
        let steps = (fresh.len() * REUSE).div_ceil(BATCH);
        self.samples.push_front(fresh);
        self.samples.truncate((2 + self.generation / 4).min(GENERATIONS_KEPT));
        let all: Vec<_> = self.samples.iter().flatten().collect();
        let mut random = Random::stream(seed, &[self.generation as u64]);
        let rate = rate * (1.0 - 0.9 * self.generation as f32 / generations as f32);
        let step = |_| self.learner.learn(&[(); BATCH].map(|()| random.pick(&all)), rate);
        (0..steps).map(step).sum::<f32>() / steps.max(1) as f32
    }

    fn judge_challenger(&mut self) {
        let Some(verdict) = self.test.verdict(TESTED_ELO) else { return };
        let tested = std::mem::replace(&mut self.challenger, self.learner.average.clone());
        self.test = Score::default();
        if verdict == Verdict::Stronger {
            self.champions.push_front(tested);
            self.champions.truncate(CHAMPIONS_KEPT);
            self.accepted += 1;
        }
    }
}

impl Run for VersusTraining {
    type Request = VersusTrainOptions;

    fn start(&options: &VersusTrainOptions, from: Option<Weights>) -> Result<Self, RunError> {
        let network = match from {
            None => descent::untrained(&mut Random::new(options.seed)),
            Some(Weights::Win(network)) => network,
            Some(_) => return Err(RunError::NotAWinNetwork),
        };
        Ok(Self {
            options,
            generation: 0,
            learner: Learner::new(network.clone()),
            champions: [network.clone()].into(),
            challenger: network,
            test: Score::default(),
            accepted: 0,
            samples: VecDeque::new(),
        })
    }

    fn answers(&self, request: &VersusTrainOptions) -> bool {
        self.options == *request
    }

    fn progress(&self) -> (usize, usize) {
        (self.generation, self.options.generations)
    }

    fn weights(&self) -> Weights {
        Weights::Win(self.champions[0].clone())
    }

    fn step(&mut self, workers: &mut Workers) -> Figures {
        let games = workers.map(self.options.games, |game, beam| self.play(game, beam));
        let mean = |figure: fn(&Outcome) -> u32| {
            games.iter().map(|game| figure(&game.0) as f32).sum::<f32>() / games.len() as f32
        };
        let (frames, chain) = (mean(|game| game.frames), mean(|game| 10 * game.longest_chain));
        // Until the network has learned something, the challenger is the champion itself.
        let is_tested = self.challenger != self.champions[0];
        let mut fresh = Vec::new();
        for (outcome, queue) in games {
            queue
                .filter(|_| is_tested)
                .inspect(|&queue| self.test.add(queue, outcome.points.into()));
            fresh.extend(outcome.samples);
        }
        let (error, challenger) = (self.learn(fresh).sqrt(), self.test.share() as f32);
        if is_tested {
            self.judge_challenger();
        } else if self.generation >= 2 {
            self.challenger = self.learner.average.clone();
        }
        self.generation += 1;
        vec![
            ("mean_frames", frames),
            ("longest_chain_tenths", chain),
            ("error_permille", 1000.0 * error),
            ("challenger_percent", 100.0 * challenger),
            ("accepted", self.accepted as f32),
        ]
    }
}
