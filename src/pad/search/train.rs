//! Trains the beam's network on its own routes. The beam solves random boards, and at each step
//! of the route that it finds, the network learns to tell the route's position from others that the
//! beam kept beside it.

use super::beam::{Beam, Width};
use super::crew::{Crew, Deadline};
use super::network::{self, COMBO, Inputs, Network, ONE, Sight, UNITS};
use super::passes;
use super::problem::Problem;
use super::rack::{Node, Word};
use crate::base::random::Random;
use crate::files::toml::FormatError;
use crate::pad::{Board, Error, Orb, Request, Size};

pub(crate) use super::network::MAGIC;

/// The other positions in a lesson.
const RIVALS: usize = 15;
/// Boards solved with the same weights.
const ROUND: usize = 64;
/// The most recent lessons, from which each batch is drawn.
const MEMORY: usize = 100_000;
/// How often a lesson is drawn, on average.
const REPEATS: usize = 3;
const BATCH: usize = 128;

/// What to train, and for how long.
pub(crate) struct Course {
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

/// The route's position, and then its rivals.
struct Lesson {
    kinds: Vec<Orb>,
    sights: Vec<Sight>,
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

    pub(super) fn from_stored(size: Size, rows: &[[i16; UNITS]]) -> Self {
        let rows = rows.iter().map(|row| row.map(|weight| f32::from(weight) / ONE as f32));
        Self { inputs: Inputs(size), rows: rows.collect() }
    }

    fn stored(&self) -> Vec<[i16; UNITS]> {
        self.rows.iter().map(|row| row.map(|weight| (weight * ONE as f32).round() as i16)).collect()
    }

    /// The plain twin of the beam's rating. For each kind, it also appends how the rating changes
    /// with each unit's sum.
    pub(super) fn rate(&self, sight: &Sight, kinds: &[Orb], slopes: &mut Vec<Units>) -> f32 {
        let (mut shared, mut total) = ([0.0; UNITS], [0.0; UNITS]);
        self.inputs.shared(sight).for_each(|row| add(&mut shared, &self.rows[row]));
        for &orb in kinds {
            let mut sums = shared;
            self.inputs.own(sight, orb).for_each(|row| add(&mut sums, &self.rows[row]));
            let slope: Units = std::array::from_fn(|unit| {
                if sums[unit] > 0.0 { network::sign(unit).into() } else { 0.0 }
            });
            add(&mut total, &std::array::from_fn(|unit| sums[unit] * slope[unit]));
            slopes.push(slope);
        }
        total.iter().sum::<f32>() + f32::from(sight.combos) * (COMBO / ONE) as f32
    }

    /// Adds a lesson's gradient, and returns its loss.
    fn study(&self, Lesson { kinds, sights }: &Lesson, gradient: &mut [Units]) -> f32 {
        let mut slopes = Vec::with_capacity(sights.len() * kinds.len());
        let ratings: Vec<_> =
            sights.iter().map(|sight| self.rate(sight, kinds, &mut slopes)).collect();
        let top = ratings.iter().copied().fold(f32::MIN, f32::max);
        let odds: f32 = ratings.iter().map(|rating| (rating - top).exp()).sum();
        for (index, (sight, slopes)) in sights.iter().zip(slopes.chunks(kinds.len())).enumerate() {
            let error = (ratings[index] - top).exp() / odds - f32::from(index == 0);
            let mut shared = [0.0; UNITS];
            for (&orb, slope) in kinds.iter().zip(slopes) {
                let change = slope.map(|slope| slope * error);
                self.inputs.own(sight, orb).for_each(|row| add(&mut gradient[row], &change));
                add(&mut shared, &change);
            }
            self.inputs.shared(sight).for_each(|row| add(&mut gradient[row], &shared));
        }
        odds.ln() + top - ratings[0]
    }
}

/// Adam's running means of the gradient and of its square.
struct Descent {
    means: Vec<[f32; 2]>,
    steps: i32,
}

impl Descent {
    fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let rate =
            rate * (1.0 - 0.999f32.powi(self.steps)).sqrt() / (1.0 - 0.9f32.powi(self.steps));
        for ((weight, slope), [mean, square]) in
            weights.iter_mut().zip(gradient).zip(&mut self.means)
        {
            // The tiny terms keep unused weights' means from becoming subnormal, which is slow.
            *mean += 0.1 * (slope + 1e-20 - *mean);
            *square += 0.001 * (slope * slope + 1e-20 - *square);
            *weight -= rate * (*mean / (square.sqrt() + 0.05) + 0.01 * *weight);
        }
    }
}

/// Mostly boards as the game deals them; also ones with other numbers of kinds, and hard ones on
/// which nearly every orb must be used.
fn board(course: &Course, random: &mut Random) -> Board {
    let (size, kinds) = (course.size, &Orb::KINDS[..random.pick(&[3, 4, 5, 6, 6, 6, 7, 8, 8])]);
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

/// Solves one board. Returns its lessons and its combos.
fn play<W: Word>(
    course: &Course,
    network: &Network,
    number: usize,
) -> Result<(Vec<Lesson>, i32), Error> {
    let mut random = Random::stream(course.seed, &[number as u64]);
    let request = Request::default();
    let problem = Problem::new(&board(course, &mut random), &request, crate::base::simd::level())?;
    let (alone, unhurried) = (Crew::new(1), Deadline::after(None));
    let (mut best, mut layers) = (problem.first_answer(), Vec::new());
    let sample = |layer: &[Node<W>]| {
        layers.extend((!layer.is_empty()).then(|| [(); RIVALS].map(|()| random.pick(layer))));
    };
    let width = Width { most: course.width, until: unhurried };
    Beam::new(&problem, network, &alone, unhurried).run(
        &passes::starts(&problem),
        width,
        &mut best,
        sample,
    );
    let lesson = |(moves, rivals): (usize, [Node<W>; RIVALS])| {
        let nodes = [Node::after(&problem, &best.path[..=moves])].into_iter().chain(rivals);
        Lesson {
            kinds: problem.stock.kinds.iter().map(|kind| kind.0).collect(),
            sights: nodes.map(|node| Sight::new(&problem, node.board(), node.at)).collect(),
        }
    };
    Ok(((1..best.rank.moves.0).zip(layers).map(lesson).collect(), best.rank.worth))
}

/// Returns a network file, trained on from the file `start` or from nothing.
pub(crate) fn run(
    course: &Course,
    start: Option<&[u8]>,
    mut report: impl FnMut(Progress),
) -> Result<Vec<u8>, Error> {
    let (size, mut random) = (course.size, Random::new(course.seed));
    let misfit = |fault: FormatError| Error::Request(fault.to_string());
    let mut weights = match start {
        Some(bytes) => Weights::from_stored(size, &network::decode(size, bytes).map_err(misfit)?),
        None => Weights::random(size, &mut random),
    };
    let mut descent = Descent { means: vec![[0.0; 2]; weights.rows.len() * UNITS], steps: 0 };
    let (crew, mut lessons) = (Crew::new(course.threads), std::collections::VecDeque::new());
    let play = if size.area() <= 32 { play::<u32> } else { play::<u64> };
    for first in (0..course.boards).step_by(ROUND) {
        let (network, numbers) =
            (Network::new(size, &weights.stored()), first..course.boards.min(first + ROUND));
        let (mut combos, mut fresh, mut loss) = (0, 0, 0.0);
        for game in crew.map(numbers.clone(), || (), |(), number| play(course, &network, number)) {
            let (more, made) = game?;
            (combos, fresh) = (combos + made, fresh + more.len());
            lessons.extend(more);
        }
        lessons.drain(..lessons.len().saturating_sub(MEMORY));
        let (batches, rate) = (
            (REPEATS * fresh).div_ceil(BATCH),
            course.rate * (1.0 - first as f32 / course.boards as f32),
        );
        for _ in 0..batches {
            let mut gradient = vec![[0.0; UNITS]; weights.rows.len()];
            for _ in 0..BATCH {
                loss +=
                    f64::from(weights.study(&lessons[random.below(lessons.len())], &mut gradient));
            }
            descent.step(weights.rows.as_flattened_mut(), gradient.as_flattened(), rate);
        }
        report(Progress {
            boards: numbers.end,
            combos: f64::from(combos) / numbers.len() as f64,
            moves: 1.0 + fresh as f64 / numbers.len() as f64,
            loss: loss / (batches * BATCH).max(1) as f64,
        });
    }
    Ok(network::encode(size, &weights.stored()))
}
