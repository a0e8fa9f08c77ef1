//! The method for versus games: each move is worth its chance of winning.
//!
//! Every move is first searched on the pairs that are known. The best few are then searched further,
//! on the same sampled continuations, and drop out as they fall behind.

pub(crate) mod inputs;
mod lines;
pub(crate) mod network;
mod node;
mod rating;

pub(crate) use inputs::Horizons;
pub(crate) use lines::{Line, LineSearch};
pub(crate) use rating::{Inputs, Networks, Rater};

use super::budget::{Meter, OutOfTime};
use super::conditions::Conditions;
use super::preset::VersusSearch;
use super::race;
use super::workers::Workers;
use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::puyo::versus::Situation;
use crate::puyo::{Board, Moves, Pair, Placement};
use std::ops::Range;

/// Lines in one job: enough to fill the vectors.
const JOB_LINES: usize = 12;
/// The continuations that each round adds. A move drops out only after the first round.
const ROUND: usize = 8;
/// A move also drops out if it can hardly beat the leader by this much.
const INDIFFERENCE: f32 = 2e-5;
/// While garbage hangs over the field, the known pairs are searched on this many choices of its columns.
const GARBAGE_SAMPLES: usize = 4;
/// The fewest nodes that a line keeps in the search of the known pairs.
const KNOWN_WIDTH: usize = 8;

/// One move's search.
pub(super) struct Search<'a> {
    pub options: VersusSearch,
    /// Nodes kept in each line.
    pub width: usize,
    pub networks: Networks<'a>,
    pub conditions: &'a Conditions,
    pub situation: &'a Situation,
    pub board: Board,
    pub pairs: &'a [Pair],
    pub seed: u64,
}

struct RatedMove {
    placement: Placement,
    /// The chance of winning by the known pairs alone.
    known: f32,
    /// That chance, mixed with the chance on each continuation so far.
    results: Vec<f32>,
}

impl RatedMove {
    fn mean(&self) -> f32 {
        if self.results.is_empty() { self.known } else { race::mean(&self.results) }
    }

    /// On the continuations that both were searched on.
    fn gap_to(&self, leader: &Self) -> f32 {
        match self.results.len() {
            0 => leader.known - self.known,
            count => race::mean(&leader.results[..count]) - self.mean(),
        }
    }
}

fn by_mean(a: &RatedMove, b: &RatedMove) -> std::cmp::Ordering {
    b.mean().total_cmp(&a.mean())
}

impl Search<'_> {
    /// The moves, best first, each with its chance of beating an equal. The best move's is by the known pairs
    /// alone, since continuations flatter whoever knows them. The others' are less by as much as they trail.
    pub(super) fn run(
        &self,
        moves: Moves,
        workers: &mut Workers,
        meter: &mut Meter,
    ) -> Vec<(Placement, f32)> {
        let odds = self.odds_at_start(workers);
        let mut moves = self.first_pass(moves, workers, meter);
        moves.sort_by(by_mean);
        let VersusSearch { candidates, depth, margin, hindsight, aggression, .. } = self.options;
        let width = self.width;
        let mut out = moves.split_off(candidates.min(moves.len()));
        let horizons = Horizons { own: depth, opponent: self.options.opponent_depth };
        let rater = self.rater(horizons, workers);
        let search = LineSearch { rater: &rater, width, aggression, deadline: meter.deadline };
        while moves.len() > 1 && depth > self.pairs.len() && meter.allows_round() {
            let done = moves[0].results.len();
            let placements: Vec<_> = moves.iter().map(|rated| rated.placement).collect();
            let Ok((chances, nodes)) =
                self.chances(search, &placements, done..done + ROUND, workers)
            else {
                break;
            };
            meter.count(nodes);
            for (rated, chances) in moves.iter_mut().zip(chances.chunks(ROUND)) {
                let mixed = |chance: &f32| rated.known + hindsight * (chance - rated.known);
                rated.results.extend(chances.iter().map(mixed));
            }
            moves.sort_by(by_mean);
            for index in (1..moves.len()).rev() {
                if race::trails(&moves[index].results, &moves[0].results, margin, INDIFFERENCE) {
                    out.insert(0, moves.remove(index));
                }
            }
        }
        let chance = |rated: &RatedMove| {
            let chance = (moves[0].known - rated.gap_to(&moves[0]).max(0.0)).max(0.0);
            chance / (chance + odds * (1.0 - chance))
        };
        moves.iter().chain(&out).map(|rated| (rated.placement, chance(rated))).collect()
    }

    fn rater(&self, horizons: Horizons, workers: &mut Workers) -> Rater<'_> {
        let beam = &mut workers.beams(1)[0];
        Rater::new(self.networks, self.conditions, self.situation, horizons, beam)
    }

    /// Searches the known pairs. If time runs out first, the falling pair alone decides.
    fn first_pass(&self, moves: Moves, workers: &mut Workers, meter: &mut Meter) -> Vec<RatedMove> {
        let placements: Vec<_> = moves.iter().collect();
        let mut search = |known: usize, samples: usize, deadline: Deadline| {
            let rater = self.rater(Horizons { own: known, opponent: known }, workers);
            let aggression = self.options.aggression;
            let search = LineSearch { rater: &rater, width: KNOWN_WIDTH, aggression, deadline };
            self.chances(search, &placements, 0..samples, workers)
        };
        let samples = if self.situation.tray().total() > 0 { GARBAGE_SAMPLES } else { 1 };
        let whole =
            (meter.first_pass_steps > 0).then(|| search(self.known(), samples, meter.deadline));
        let (chances, nodes) = whole.and_then(Result::ok).unwrap_or_else(|| {
            meter.cut_first_pass(0);
            search(1, 1, Deadline::NEVER).expect("there is no deadline")
        });
        meter.count(nodes);
        let rated = |(&placement, chances): (&Placement, &[f32])| RatedMove {
            placement,
            known: race::mean(chances),
            results: Vec::new(),
        };
        placements.iter().zip(chances.chunks(chances.len() / placements.len())).map(rated).collect()
    }

    fn known(&self) -> usize {
        self.pairs.len().min(self.options.depth)
    }

    /// The odds that the network gives at the start of a game. They are better than even, since it
    /// was trained against weaker players too.
    fn odds_at_start(&self, workers: &mut Workers) -> f32 {
        let pairs: Vec<_> =
            (0..self.known()).map(|depth| self.conditions.sampled_pair(0, 0, depth)).collect();
        let situation =
            Situation { rules: self.situation.rules, ..Situation::even(Board::EMPTY, &pairs) };
        let (horizons, beam) =
            (Horizons { own: pairs.len(), opponent: pairs.len() }, &mut workers.beams(1)[0]);
        let rater = Rater::new(self.networks, self.conditions, &situation, horizons, beam);
        let search = LineSearch {
            rater: &rater,
            width: KNOWN_WIDTH,
            aggression: 0.0,
            deadline: Deadline::NEVER,
        };
        let line =
            Line { first: self.conditions.rules.moves(&Board::EMPTY), pairs: &pairs, seed: 0 };
        let chance = search.run_to_end(Board::EMPTY, &[line], beam).chance(0).clamp(0.01, 0.99);
        chance / (1.0 - chance)
    }

    /// For each placement in turn, its chance on each of these continuations; and the nodes searched.
    fn chances(
        &self,
        search: LineSearch,
        placements: &[Placement],
        samples: Range<usize>,
        workers: &mut Workers,
    ) -> Result<(Vec<f32>, u64), OutOfTime> {
        let continuation = |sample: usize| {
            let sampled = (0..).map(|depth| self.conditions.sampled_pair(self.seed, sample, depth));
            let pairs = self.pairs.iter().copied().chain(sampled).take(search.rater.horizons.own);
            (pairs.collect::<Vec<_>>(), Random::stream(!self.seed, &[sample as u64]).next())
        };
        let continuations: Vec<_> = samples.map(continuation).collect();
        let mut lines = Vec::new();
        for &placement in placements {
            let first = Moves::from_iter([placement]);
            lines.extend(continuations.iter().map(|(pairs, seed)| Line {
                first,
                pairs,
                seed: *seed,
            }));
        }
        let jobs: Vec<_> = lines.chunks(JOB_LINES).collect();
        race::joined(workers.map(jobs.len(), |job, beam| {
            let searched = search.run(self.board, jobs[job], beam)?;
            Ok(((0..jobs[job].len()).map(|line| searched.chance(line)).collect(), searched.nodes))
        }))
    }
}
