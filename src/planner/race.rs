//! The strong method. Each candidate move is played out by a narrow beam on the same sampled
//! continuations, and is worth the mean of what they come to. Candidates drop out as soon as they
//! clearly trail, so close calls get most of the time.
//!
//! Firing now is a candidate like any other, worth its score. It wins when growing the chain in
//! the room that is left is not worth the risk and the wait.

use super::beam::Beam;
use super::budget::Meter;
use super::preset::Race;
use super::workers::Workers;
use super::{Reward, Search, death_risk};
use crate::base::random::Random;
use crate::puyo::Board;
use std::ops::Range;

/// The fewest and the most boards in the beam of one job: enough to fill the vectors, few enough to
/// stay in the cache.
const JOB_NODES: [usize; 2] = [24, 160];
/// Continuations that every candidate gets before any drops out.
const FEWEST_SAMPLES: usize = 6;
/// On a field with this many pieces one unlucky pair can lose the game, so every pair is tried twice.
const CROWDED: usize = 56;
const FEWEST_WHEN_CROWDED: usize = 32;
/// Points. A candidate that can hardly be better than the leader by this much drops out too.
const INDIFFERENCE: f32 = 10.0;

const DEPTH_UNDER_GARBAGE: usize = 4;

/// What a continuation counts for when every board of its beam is lost and all that it fired was
/// worth less than `NO_REAL_CHAIN`. A lost game costs more than the chain that it didn't make.
const LOST: f32 = -200_000.0;
const NO_REAL_CHAIN: f32 = 2000.0;

struct Runner {
    candidate: usize,
    /// Its best boards once the visible pairs are placed.
    seeds: Vec<Board>,
    /// The best chain that it is sure of, in discounted points.
    sure: f32,
    /// Its worth before any continuation.
    first_look: f32,
    /// Points off for the chance that it loses the game, once that has been worked out.
    charge: Option<f32>,
    /// Its worth on each continuation so far.
    results: Vec<f32>,
}

impl Runner {
    fn mean(&self) -> f32 {
        match self.results.len() {
            0 => self.first_look - self.charge.unwrap_or(0.0),
            count => self.results.iter().sum::<f32>() / count as f32,
        }
    }

    /// Whether the results so far rule out that it is usefully better than `leader`.
    fn trails(&self, leader: &Self, margin: f32) -> bool {
        let count = self.results.len() as f32;
        let gap = leader.mean() - self.mean();
        let off = leader.results.iter().zip(&self.results).map(|(a, b)| a - b - gap);
        let error = (off.map(|off| off * off).sum::<f32>() / (count * (count - 1.0))).sqrt();
        gap + INDIFFERENCE > margin * error
    }
}

fn by_mean(a: &Runner, b: &Runner) -> std::cmp::Ordering {
    b.mean().total_cmp(&a.mean())
}

/// The one that the beams use, so that their chains and the race's are valued alike.
fn reward(search: &Search) -> Reward {
    search.policy.reward.expect("a preset with a race gives its policy a reward")
}

/// Returns the candidates' indices, best first.
pub(super) fn run(
    search: &Search,
    race: Race,
    workers: &mut Workers,
    meter: &mut Meter,
) -> Vec<usize> {
    let mut running = enter(search, workers, meter);
    running.sort_by(by_mean);
    if race.death_cost > 0.0 {
        charge_leaders(search, race, &mut running, workers);
    }
    let mut out = running.split_off(race.candidates.min(running.len()));
    let crowded = search.candidates.iter().any(|candidate| candidate.after.count() >= CROWDED);
    let fewest = if crowded { FEWEST_WHEN_CROWDED } else { FEWEST_SAMPLES };
    while running.len() > 1 && meter.allows_round() {
        round(search, race, &mut running, workers, meter);
        running.sort_by(by_mean);
        for index in (1..running.len()).rev() {
            if running[0].results.len() >= fewest && running[index].trails(&running[0], race.margin)
            {
                out.insert(0, running.remove(index));
            }
        }
    }
    running.iter().chain(&out).map(|runner| runner.candidate).collect()
}

/// Shares lines out into jobs, each for one beam. On several threads the jobs get smaller towards
/// the end, so that no thread waits long for the last. Lines don't affect each other, so the results
/// are the same however they are shared out.
fn jobs(search: &Search, lines: usize, workers: &Workers) -> Vec<Range<usize>> {
    let [least, most] = JOB_NODES.map(|nodes| (nodes / search.policy.width).max(1));
    let parts = 2 * workers.threads() - 1;
    let (mut jobs, mut start) = (Vec::new(), 0);
    while start < lines {
        let end = lines.min(start + (lines - start).div_ceil(parts).clamp(least, most));
        jobs.push(start..end);
        start = end;
    }
    jobs
}

/// Places the visible pairs after each candidate.
fn enter(search: &Search, workers: &mut Workers, meter: &mut Meter) -> Vec<Runner> {
    let Search { policy, candidates, next, .. } = search;
    let reward = reward(search);
    let jobs = jobs(search, candidates.len(), workers);
    let done = workers.map(jobs.len(), |job, beam| {
        let own = &candidates[jobs[job].clone()];
        beam.reset(own.len());
        for (line, candidate) in own.iter().enumerate() {
            if candidate.chain.links <= policy.tidy_links {
                beam.seed(&candidate.after, line, 0);
            }
        }
        if next.is_empty() {
            beam.rate_seeds(policy);
        }
        for &pair in *next {
            beam.advance(policy, &vec![pair; own.len()]);
        }
        let runner = |line: usize| {
            let fired = beam.fired(line).map_or(0, |fired| fired.worth);
            let sure = reward.of(own[line].chain).max(fired as f32);
            Runner {
                candidate: jobs[job].start + line,
                seeds: beam.boards(line).collect(),
                sure,
                first_look: sure.max(beam.prospect(line, reward)),
                charge: None,
                results: Vec::new(),
            }
        };
        ((0..own.len()).map(runner).collect::<Vec<_>>(), beam.placed())
    });
    meter.count(done.iter().map(|job| job.1).sum());
    done.into_iter().flat_map(|job| job.0).collect()
}

/// Charges the runners that lead for their peril, until those that then lead have all been charged.
fn charge_leaders(search: &Search, race: Race, running: &mut [Runner], workers: &mut Workers) {
    loop {
        let leaders = 0..race.candidates.min(running.len());
        let due: Vec<_> = leaders.filter(|&place| running[place].charge.is_none()).collect();
        if due.is_empty() {
            return;
        }
        let perils = workers.map(due.len(), |job, _| {
            let after = &search.candidates[running[due[job]].candidate].after;
            death_risk::of(after, search.next, search.policy.setting, search.seed)
        });
        for (place, peril) in due.into_iter().zip(perils) {
            running[place].charge = Some(race.death_cost * peril);
        }
        running.sort_by(by_mean);
    }
}

/// Gives every runner the same further continuations.
fn round(
    search: &Search,
    race: Race,
    running: &mut [Runner],
    workers: &mut Workers,
    meter: &mut Meter,
) {
    let first = running[0].results.len();
    let samples = first..first + (race.round / running.len()).max(1);
    let lines: Vec<_> =
        samples.flat_map(|sample| (0..running.len()).map(move |r| (r, sample))).collect();
    let jobs = jobs(search, lines.len(), workers);
    let done = workers.map(jobs.len(), |job, beam| {
        roll_out(search, race, running, &lines[jobs[job].clone()], beam)
    });
    // Every round counts for something, or a node budget could not name the round to stop after.
    meter.count(done.iter().map(|job| job.1).sum::<u64>().max(1));
    for (&(runner, _), worth) in lines.iter().zip(done.into_iter().flat_map(|job| job.0)) {
        let runner = &mut running[runner];
        runner.results.push(worth - runner.charge.unwrap_or(0.0));
    }
}

/// The worth of each line, which is a runner and a continuation, and the nodes that it all took.
fn roll_out(
    search: &Search,
    race: Race,
    running: &[Runner],
    lines: &[(usize, usize)],
    beam: &mut Beam,
) -> (Vec<f32>, u64) {
    beam.reset(lines.len());
    for (line, &(runner, _)) in lines.iter().enumerate() {
        running[runner].seeds.iter().for_each(|board| beam.seed(board, line, 0));
    }
    let mut pairs = Vec::with_capacity(lines.len());
    // Knowing where garbage will fall makes it look harmless, the more so the further ahead.
    let depths = if search.garbage > 0 { race.depth.min(DEPTH_UNDER_GARBAGE) } else { race.depth };
    for depth in 0..depths {
        pairs.clear();
        for same in lines.chunk_by(|a, b| a.1 == b.1) {
            let pair = search.policy.setting.sampled_pair(search.seed, same[0].1, depth);
            pairs.extend(same.iter().map(|_| pair));
        }
        if search.garbage > 0 {
            beam.disturb(&search.policy.setting.rules, |line, board| {
                let mut random =
                    Random::stream(!search.seed, &[lines[line].1 as u64, depth as u64]);
                board.drop_random_garbage(search.garbage, &mut random);
            });
        }
        beam.advance(&search.policy, &pairs);
    }
    let reward = reward(search);
    let ahead = reward.after(search.next.len());
    let worth = |(line, &(runner, _)): (usize, &(usize, usize))| {
        let worth = running[runner].sure.max(ahead * beam.worth(line, reward));
        let lost = worth < NO_REAL_CHAIN && beam.leader(line).is_none();
        if lost { LOST } else { worth }
    };
    (lines.iter().enumerate().map(worth).collect(), beam.placed())
}
