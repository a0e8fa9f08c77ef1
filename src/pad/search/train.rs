//! Trains the beam's network on its own routes. The beam solves random boards, and at each step
//! of the route that it finds, the network learns to tell the route's position from others that the
//! beam kept beside it.

use super::beam::{Beam, Width};
use super::board_batch::{Node, Word};
use super::network::{self, COMBO, Features, Inputs, Network, ONE, UNITS};
use super::network_file::{self, NetworkError};
use super::passes;
use super::problem::Problem;
use crate::base::adam::{Adam, Tuning};
use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::base::thread_pool::ThreadPool;
use crate::pad::{Board, Orb, Request, Size};

pub(crate) use super::network_file::MAGIC;

/// The other positions in a sample.
const ALTERNATIVES: usize = 15;
/// Boards solved with the same weights.
const ROUND: usize = 64;
/// The most recent samples, from which each batch is drawn.
const KEPT_SAMPLES: usize = 100_000;
/// How often a sample is drawn, on average.
const REPEATS: usize = 3;
const BATCH: usize = 128;
const TUNING: Tuning = Tuning { forgetting: 0.001, epsilon: 0.05, weight_decay: 0.01 };

/// What to train, and for how long.
pub(crate) struct Settings {
    pub size: Size,
    pub boards: usize,
    pub width: usize,
    /// The learning rate at first. It falls to nothing by the last board.
    pub rate: f32,
    pub seed: u64,
    pub threads: usize,
}

/// How one round went.
#[derive(serde::Serialize)]
pub(crate) struct Progress {
    /// Solved so far.
    pub boards: usize,
    /// The means over the round's boards.
    pub combos: f64,
    pub moves: f64,
    /// The mean cross-entropy. Guessing scores ln 16, or 2.77.
    pub loss: f64,
}

/// One step of a route: the route's own position, and then others that the beam kept at that step.
struct Sample {
    kinds: Vec<Orb>,
    positions: Vec<Features>,
}

type Units = [f32; UNITS];

/// Weights in log-odds.
#[derive(Clone)]
pub(super) struct Weights {
    inputs: Inputs,
    rows: Vec<Units>,
}

#[inline(always)]
fn add(sums: &mut Units, more: &Units) {
    let more = *more;
    *sums = std::array::from_fn(|unit| sums[unit] + more[unit]);
}

impl Weights {
    fn random(size: Size, random: &mut Random) -> Self {
        let row = |_| std::array::from_fn(|_| (random.unit() - 0.5) * 0.04);
        Self { inputs: Inputs(size), rows: (0..Inputs(size).count()).map(row).collect() }
    }

    pub(super) fn from_file(size: Size, bytes: &[u8]) -> Result<Self, NetworkError> {
        let rows = network_file::decode::<UNITS>(size, bytes, Inputs(size).count())?;
        let rows = rows.iter().map(|row| row.map(|weight| f32::from(weight) / ONE as f32));
        Ok(Self { inputs: Inputs(size), rows: rows.collect() })
    }

    fn stored(&self) -> Vec<[i16; UNITS]> {
        self.rows.iter().map(|row| row.map(|weight| (weight * ONE as f32).round() as i16)).collect()
    }

    /// The plain twin of the beam's rating. For each kind, it also appends how the rating changes
    /// with each unit's sum.
    pub(super) fn rate(&self, position: &Features, kinds: &[Orb], slopes: &mut Vec<Units>) -> f32 {
        let (mut shared, mut total) = ([0.0; UNITS], [0.0; UNITS]);
        self.inputs.shared(position).for_each(|row| add(&mut shared, &self.rows[row]));
        for &orb in kinds {
            let mut sums = shared;
            self.inputs.own(position, orb).for_each(|row| add(&mut sums, &self.rows[row]));
            let slope: Units = std::array::from_fn(|unit| {
                if sums[unit] > 0.0 { network::sign(unit).into() } else { 0.0 }
            });
            add(&mut total, &std::array::from_fn(|unit| sums[unit] * slope[unit]));
            slopes.push(slope);
        }
        total.iter().sum::<f32>() + f32::from(position.combos) * (COMBO / ONE) as f32
    }

    /// Adds a sample's gradient, and returns its loss.
    fn add_gradient(&self, Sample { kinds, positions }: &Sample, gradient: &mut [Units]) -> f32 {
        let mut slopes = Vec::with_capacity(positions.len() * kinds.len());
        let ratings: Vec<_> =
            positions.iter().map(|position| self.rate(position, kinds, &mut slopes)).collect();
        let top = ratings.iter().copied().fold(f32::MIN, f32::max);
        let odds: f32 = ratings.iter().map(|rating| (rating - top).exp()).sum();
        for (index, (position, slopes)) in
            positions.iter().zip(slopes.chunks(kinds.len())).enumerate()
        {
            let error = (ratings[index] - top).exp() / odds - f32::from(index == 0);
            let mut shared = [0.0; UNITS];
            for (&orb, slope) in kinds.iter().zip(slopes) {
                let change = slope.map(|slope| slope * error);
                self.inputs.own(position, orb).for_each(|row| add(&mut gradient[row], &change));
                add(&mut shared, &change);
            }
            self.inputs.shared(position).for_each(|row| add(&mut gradient[row], &shared));
        }
        odds.ln() + top - ratings[0]
    }
}

/// The learning rate at a step, counted from 1, corrected for Adam's means starting at zero.
fn corrected(rate: f32, step: i32) -> f32 {
    rate * (1.0 - (1.0 - TUNING.forgetting).powi(step)).sqrt() / (1.0 - 0.9f32.powi(step))
}

/// Mostly boards as the game deals them; also ones with other numbers of kinds, and hard ones on
/// which nearly every orb must be used.
fn board(settings: &Settings, random: &mut Random) -> Board {
    let (size, kinds) = (settings.size, &Orb::KINDS[..random.pick(&[3, 4, 5, 6, 6, 6, 7, 8, 8])]);
    match random.below(10) {
        0 | 1 => Board::from_fn(size, |_| random.pick(kinds)),
        2 | 3 => {
            let combos = (0..size.area()).map(|_| vec![random.pick(kinds); 3]);
            let mut orbs: Vec<_> = combos.flatten().take(size.area()).collect();
            random.shuffle(&mut orbs);
            Board::from_fn(size, |cell| orbs[usize::from(size.bit(cell))])
        }
        _ => Board::dealt(size, random),
    }
}

/// Solves one board. Returns its samples and its combos.
fn play<W: Word>(settings: &Settings, network: &Network, number: usize) -> (Vec<Sample>, i32) {
    let mut random = Random::stream(settings.seed, &[number as u64]);
    let request = Request::default();
    let problem = Problem::new(
        &board(settings, &mut random),
        &request,
        crate::base::simd::level(),
        Deadline::NEVER,
    )
    .expect("a full board suits the default request");
    let alone = ThreadPool::new(1);
    let (mut best, mut layers) = (problem.first_answer(), Vec::new());
    let pick_alternatives = |layer: &[Node<W>]| {
        layers.extend((!layer.is_empty()).then(|| [(); ALTERNATIVES].map(|()| random.pick(layer))));
    };
    let width = Width { most: settings.width, until: Deadline::NEVER };
    Beam::new(&problem, network, &alone).run(
        &passes::starts(&problem),
        width,
        &mut best,
        pick_alternatives,
    );
    let sample = |(moves, alternatives): (usize, [Node<W>; ALTERNATIVES])| {
        let nodes = [Node::after(&problem, &best.path[..=moves])].into_iter().chain(alternatives);
        Sample {
            kinds: problem.counts.kinds.iter().map(|kind| kind.0).collect(),
            positions: nodes.map(|node| Features::new(&problem, node.board(), node.at)).collect(),
        }
    };
    ((1..best.rank.moves.0).zip(layers).map(sample).collect(), best.rank.score)
}

/// Returns a network file, trained on from the file `start` or from nothing.
pub(crate) fn run(
    settings: &Settings,
    start: Option<&[u8]>,
    mut report: impl FnMut(Progress),
) -> Result<Vec<u8>, NetworkError> {
    let (size, mut random) = (settings.size, Random::new(settings.seed));
    let mut weights = match start {
        Some(bytes) => Weights::from_file(size, bytes)?,
        None => Weights::random(size, &mut random),
    };
    let (mut adam, mut steps) = (Adam::new(weights.rows.len() * UNITS, 0.0), 0i32);
    let (pool, mut samples) =
        (ThreadPool::new(settings.threads), std::collections::VecDeque::new());
    let play = if size.area() <= 32 { play::<u32> } else { play::<u64> };
    for first in (0..settings.boards).step_by(ROUND) {
        let (network, numbers) =
            (Network::new(size, &weights.stored()), first..settings.boards.min(first + ROUND));
        let (mut combos, mut fresh, mut loss) = (0, 0, 0.0);
        for (more, made) in
            pool.map(numbers.clone(), || (), |(), number| play(settings, &network, number))
        {
            (combos, fresh) = (combos + made, fresh + more.len());
            samples.extend(more);
        }
        samples.drain(..samples.len().saturating_sub(KEPT_SAMPLES));
        let (batches, rate) = (
            (REPEATS * fresh).div_ceil(BATCH),
            settings.rate * (1.0 - first as f32 / settings.boards as f32),
        );
        for _ in 0..batches {
            let mut gradient = vec![[0.0; UNITS]; weights.rows.len()];
            for _ in 0..BATCH {
                let drawn = random.below(samples.len());
                let sample: &mut Sample = &mut samples[drawn];
                // Each time that a sample is drawn, it is seen from the other side.
                sample
                    .positions
                    .iter_mut()
                    .for_each(|position| *position = position.mirrored(size));
                loss += f64::from(weights.add_gradient(sample, &mut gradient));
            }
            steps = steps.saturating_add(1);
            adam.step(
                TUNING,
                weights.rows.as_flattened_mut(),
                gradient.as_flattened(),
                corrected(rate, steps),
            );
        }
        report(Progress {
            boards: numbers.end,
            combos: f64::from(combos) / numbers.len() as f64,
            moves: 1.0 + fresh as f64 / numbers.len() as f64,
            loss: loss / (batches * BATCH).max(1) as f64,
        });
    }
    Ok(network_file::encode(size, &weights.stored()))
}
