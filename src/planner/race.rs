//! The race, which is the strong method. A narrow beam plays out each candidate move on the same
//! sampled continuations, and the move is worth the mean of the results. Candidates drop out as soon
//! as they are clearly worse, so close calls get most of the time.
//!
//! Firing now is a candidate like any other, worth its score. It wins when growing the chain in
//! the room that is left is not worth the risk and the wait.

use super::beam::{Beam, Policy};
use super::budget::{Meter, OutOfTime, in_time};
use super::preset::Race;
use super::workers::Workers;
use super::{Reward, Search, death_risk, value};
use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::puyo::Board;
use std::ops::Range;

/// The fewest and the most boards in the beam of one job: enough to fill the vectors, few enough to
/// stay in the cache.
const JOB_BOARDS: [usize; 2] = [24, 160];
/// Continuations that every candidate gets before any drops out.
const FEWEST_SAMPLES: usize = 6;
/// On a field with this many pieces one unlucky pair can lose the game, so every pair is tried twice.
const CROWDED: usize = 56;
const FEWEST_WHEN_CROWDED: usize = 32;
/// A candidate also drops out if it can hardly beat the leader by this many points.
const INDIFFERENCE: f32 = 10.0;

/// The most sampled pairs in a continuation while garbage falls.
const DEPTH_UNDER_GARBAGE: usize = 4;

/// What a continuation counts for when every board of its beam is lost and all that it fired was
/// worth less than `NO_REAL_CHAIN`. A lost game costs more than the chain that it didn't make.
const LOST: f32 = -200_000.0;
const NO_REAL_CHAIN: f32 = 2000.0;

/// The boards that the value search rates for a second opinion, and the nodes that take about as long.
const OPINION_BOARDS: usize = 3000;
const OPINION_NODES: u64 = 100_000;

/// The value search's say in a race. It doesn't know the coming pairs, so it sees risks that the beams don't.
#[derive(Clone, Copy)]
pub(super) struct SecondOpinion<'a> {
    pub game: &'a value::Game,
    /// This share of a move's worth in the value search is added to its worth in the race.
    pub weight: f32,
}

/// A candidate, and what is known of its worth.
#[derive(Clone)]
struct RatedMove {
    candidate: usize,
    /// The best boards once the visible pairs are placed.
    roots: Vec<Board>,
    /// The best chain that the visible pairs can fire, in discounted points.
    sure_chain: f32,
    /// The worth before any continuation.
    first_estimate: f32,
    /// Points off for the chance that the move loses the game, once that has been worked out.
    risk_cost: Option<f32>,
    /// Points from a second opinion.
    bonus: f32,
    /// The worth on each continuation so far.
    results: Vec<f32>,
}

impl RatedMove {
    fn adjusted(&self, worth: f32) -> f32 {
        worth - self.risk_cost.unwrap_or(0.0) + self.bonus
    }

    fn mean(&self) -> f32 {
        match self.results.len() {
            0 => self.adjusted(self.first_estimate),
            _ => mean(&self.results),
        }
    }
}

pub(super) fn mean(results: &[f32]) -> f32 {
    results.iter().sum::<f32>() / results.len() as f32
}

/// Whether a move's results rule out that it beats the leader, on the same continuations, by as much
/// as `indifference`.
pub(super) fn trails(results: &[f32], leader: &[f32], margin: f32, indifference: f32) -> bool {
    let (count, gap) = (results.len() as f32, mean(leader) - mean(results));
    let off = leader.iter().zip(results).map(|(a, b)| a - b - gap);
    let error = (off.map(|off| off * off).sum::<f32>() / (count * (count - 1.0))).sqrt();
    gap + indifference > margin * error
}

fn by_mean(a: &RatedMove, b: &RatedMove) -> std::cmp::Ordering {
    b.mean().total_cmp(&a.mean())
}

/// The reward that the beams use, so that their chains and the race's are valued alike.
fn reward(search: &Search) -> Reward {
    search.policy.reward.expect("a preset with a race gives its policy a reward")
}

/// Returns the candidates' indices, best first.
pub(super) fn run(
    search: &Search,
    race: Race,
    opinion: Option<SecondOpinion>,
    workers: &mut Workers,
    meter: &mut Meter,
) -> Vec<usize> {
    let mut moves = match first_pass(search, race, workers, meter) {
        FirstPass::Whole(moves) => moves,
        FirstPass::Cut { mut moves, steps } => {
            meter.cut_first_pass(steps);
            moves.sort_by(by_mean);
            return moves.iter().map(|rated| rated.candidate).collect();
        }
    };
    if let Some(opinion) = opinion {
        match with_opinion(search, race, &moves, opinion, workers, meter) {
            Some(rated) => moves = rated,
            None => return moves.iter().map(|rated| rated.candidate).collect(),
        }
    }
    let mut out = moves.split_off(race.candidates.min(moves.len()));
    let crowded = search.candidates.iter().any(|candidate| candidate.after.count() >= CROWDED);
    let fewest = if crowded { FEWEST_WHEN_CROWDED } else { FEWEST_SAMPLES };
    while moves.len() > 1 && meter.allows_round() {
        if round(search, race, &mut moves, workers, meter).is_err() {
            break;
        }
        moves.sort_by(by_mean);
        for index in (1..moves.len()).rev() {
            let (results, leader) = (&moves[index].results, &moves[0].results);
            if leader.len() >= fewest && trails(results, leader, race.margin, INDIFFERENCE) {
                out.insert(0, moves.remove(index));
            }
        }
    }
    moves.iter().chain(&out).map(|rated| rated.candidate).collect()
}

/// For each candidate, its worth on each of these continuations.
pub(super) fn worths(
    search: &Search,
    race: Race,
    samples: Range<usize>,
    workers: &mut Workers,
) -> Vec<Vec<f32>> {
    let (moves, _) =
        place_visible_pairs(search, workers, Deadline::NEVER).expect("there is no deadline");
    let (worths, _) = roll_out_all(search, race, &moves, samples, workers, Deadline::NEVER)
        .expect("there is no deadline");
    (0..moves.len())
        .map(|first| worths[first..].iter().step_by(moves.len()).copied().collect())
        .collect()
}

enum FirstPass {
    /// The moves, best first.
    Whole(Vec<RatedMove>),
    /// The moves as they were rated after this many steps.
    Cut { moves: Vec<RatedMove>, steps: usize },
}

/// The first step places the visible pairs. Each further step measures one move's risk of death.
fn first_pass(search: &Search, race: Race, workers: &mut Workers, meter: &mut Meter) -> FirstPass {
    let placed = match meter.first_pass_steps {
        0 => Err(OutOfTime),
        _ => place_visible_pairs(search, workers, meter.deadline),
    };
    let Ok((mut moves, nodes)) = placed else {
        // Rating the candidates' own boards takes microseconds, so there is always an answer.
        let rated = place_visible_pairs(&Search { next: &[], ..*search }, workers, Deadline::NEVER);
        return FirstPass::Cut { moves: rated.expect("there is no deadline").0, steps: 0 };
    };
    meter.count(nodes);
    moves.sort_by(by_mean);
    if race.death_cost == 0.0 || measure_risks(search, race, &mut moves, workers, meter).is_ok() {
        return FirstPass::Whole(moves);
    }
    // A move must not win because there was no time to measure its risk.
    let costs = moves.iter().filter_map(|rated| rated.risk_cost);
    let (steps, highest) = (1 + costs.clone().count(), costs.fold(0.0, f32::max));
    moves.iter_mut().for_each(|rated| rated.risk_cost = rated.risk_cost.or(Some(highest)));
    FirstPass::Cut { moves, steps }
}

/// Shares lines out into jobs, each for one beam. On several threads the jobs get smaller towards
/// the end, so that no thread waits long for the last. Lines don't affect each other, so the results
/// are the same however they are shared out.
fn jobs(search: &Search, lines: usize, workers: &Workers) -> Vec<Range<usize>> {
    let [least, most] = JOB_BOARDS.map(|boards| (boards / search.policy.width).max(1));
    let parts = 2 * workers.threads() - 1;
    let (mut jobs, mut start) = (Vec::new(), 0);
    while start < lines {
        let end = lines.min(start + (lines - start).div_ceil(parts).clamp(least, most));
        jobs.push(start..end);
        start = end;
    }
    jobs
}

/// Places the visible pairs after each candidate. Returns the moves, and the nodes that they took.
fn place_visible_pairs(
    search: &Search,
    workers: &mut Workers,
    deadline: Deadline,
) -> Result<(Vec<RatedMove>, u64), OutOfTime> {
    let Search { policy, candidates, next, .. } = search;
    // Every continuation starts from these boards, so none is left out to save time.
    let policy = &Policy { moves: None, ..*policy };
    let reward = reward(search);
    let jobs = jobs(search, candidates.len(), workers);
    let done = workers.map(jobs.len(), |job, beam| {
        let own = &candidates[jobs[job].clone()];
        beam.reset(own.len());
        for (line, candidate) in own.iter().enumerate() {
            if candidate.chain.links <= policy.tidy_links {
                beam.add_root(&candidate.after, line, 0);
            }
        }
        if next.is_empty() {
            beam.rate_roots(policy);
        }
        for &pair in *next {
            beam.advance_before(policy, &vec![pair; own.len()], deadline)?;
        }
        let rated = |line: usize| {
            let fired = beam.fired(line).map_or(0, |fired| fired.worth);
            let sure_chain = reward.of(own[line].chain).max(fired as f32);
            RatedMove {
                candidate: jobs[job].start + line,
                roots: beam.boards(line).collect(),
                sure_chain,
                first_estimate: sure_chain.max(beam.best_board_worth(line, reward)),
                risk_cost: None,
                bonus: 0.0,
                results: Vec::new(),
            }
        };
        Ok(((0..own.len()).map(rated).collect(), beam.placed()))
    });
    joined(done)
}

/// The results of all the jobs and the sum of their nodes, if every job was finished.
pub(super) fn joined<T>(
    jobs: Vec<Result<(Vec<T>, u64), OutOfTime>>,
) -> Result<(Vec<T>, u64), OutOfTime> {
    let jobs = jobs.into_iter().collect::<Result<Vec<_>, _>>()?;
    let nodes = jobs.iter().map(|job| job.1).sum();
    Ok((jobs.into_iter().flat_map(|job| job.0).collect(), nodes))
}

/// Takes the cost of its risk off each leading move, until all the moves that then lead have had theirs
/// taken off. Risks are accepted in a fixed order, so their number says where a deadline came.
fn measure_risks(
    search: &Search,
    race: Race,
    moves: &mut [RatedMove],
    workers: &mut Workers,
    meter: &Meter,
) -> Result<(), OutOfTime> {
    let (deadline, mut steps_left) = (meter.deadline, meter.first_pass_steps - 1);
    loop {
        let leaders = 0..race.candidates.min(moves.len());
        let due: Vec<_> = leaders.filter(|&place| moves[place].risk_cost.is_none()).collect();
        if due.is_empty() {
            return Ok(());
        }
        let mut risks = workers
            .map(due.len().min(steps_left), |job, _| {
                let after = &search.candidates[moves[due[job]].candidate].after;
                death_risk::of(after, search.next, search.policy.conditions, search.seed, deadline)
            })
            .into_iter();
        for place in due {
            let risk = risks.next().unwrap_or(Err(OutOfTime))?;
            moves[place].risk_cost = Some(race.death_cost * risk);
            steps_left -= 1;
        }
        moves.sort_by(by_mean);
    }
}

/// The first round of a race with a second opinion. Returns the moves, best first, if the meter allows the round.
fn with_opinion(
    search: &Search,
    race: Race,
    moves: &[RatedMove],
    SecondOpinion { game, weight }: SecondOpinion,
    workers: &mut Workers,
    meter: &mut Meter,
) -> Option<Vec<RatedMove>> {
    if !meter.allows_round() {
        return None;
    }
    let tree = value::Tree::new(game, search.candidates, search.next, &mut workers.beams(1)[0]);
    let worths = tree.search_whole(OPINION_BOARDS, workers, meter.deadline).ok()?;
    let mut moves = moves.to_vec();
    moves.iter_mut().for_each(|rated| rated.bonus = weight * worths[rated.candidate]);
    moves.sort_by(by_mean);
    if race.death_cost > 0.0 {
        measure_risks(search, race, &mut moves, workers, meter).ok()?;
    }
    meter.count(OPINION_NODES);
    Some(moves)
}

/// Plays every move on the same further continuations. An unfinished round changes nothing.
fn round(
    search: &Search,
    race: Race,
    moves: &mut [RatedMove],
    workers: &mut Workers,
    meter: &mut Meter,
) -> Result<(), OutOfTime> {
    let first = moves[0].results.len();
    let samples = first..first + (race.round / moves.len()).max(1);
    let (worths, nodes) = roll_out_all(search, race, moves, samples, workers, meter.deadline)?;
    // Every round counts for something, or a node budget could not name the round to stop after.
    meter.count(nodes.max(1));
    for (index, worth) in (0..moves.len()).cycle().zip(worths) {
        let rated = &mut moves[index];
        rated.results.push(rated.adjusted(worth));
    }
    Ok(())
}

/// For each continuation in turn, the worth of each move; and the nodes that they took.
fn roll_out_all(
    search: &Search,
    race: Race,
    moves: &[RatedMove],
    samples: Range<usize>,
    workers: &mut Workers,
    deadline: Deadline,
) -> Result<(Vec<f32>, u64), OutOfTime> {
    let lines: Vec<_> =
        samples.flat_map(|sample| (0..moves.len()).map(move |r| (r, sample))).collect();
    let jobs = jobs(search, lines.len(), workers);
    joined(workers.map(jobs.len(), |job, beam| {
        roll_out(search, race, moves, &lines[jobs[job].clone()], beam, deadline)
    }))
}

/// The worth of each line, which is a move and a continuation, and the nodes that the lines took.
fn roll_out(
    search: &Search,
    race: Race,
    moves: &[RatedMove],
    lines: &[(usize, usize)],
    beam: &mut Beam,
    deadline: Deadline,
) -> Result<(Vec<f32>, u64), OutOfTime> {
    // A round can have hundreds of jobs, and those that start late must cost next to nothing.
    in_time(deadline)?;
    beam.reset(lines.len());
    for (line, &(index, _)) in lines.iter().enumerate() {
        moves[index].roots.iter().for_each(|board| beam.add_root(board, line, 0));
    }
    let mut pairs = Vec::with_capacity(lines.len());
    // Knowing where garbage will fall makes it look harmless, the more so the further ahead.
    let depths = if search.garbage > 0 { race.depth.min(DEPTH_UNDER_GARBAGE) } else { race.depth };
    for depth in 0..depths {
        pairs.clear();
        for same in lines.chunk_by(|a, b| a.1 == b.1) {
            let pair = search.policy.conditions.sampled_pair(search.seed, same[0].1, depth);
            pairs.extend(same.iter().map(|_| pair));
        }
        if search.garbage > 0 {
            beam.change_boards(&search.policy.conditions.rules, |line, board| {
                let mut random =
                    Random::stream(!search.seed, &[lines[line].1 as u64, depth as u64]);
                board.drop_random_garbage(search.garbage, &mut random);
            });
        }
        beam.advance_before(&search.policy, &pairs, deadline)?;
    }
    let reward = reward(search);
    let ahead = reward.after(search.next.len());
    let worth = |(line, &(index, _)): (usize, &(usize, usize))| {
        let worth = moves[index].sure_chain.max(ahead * beam.worth(line, reward));
        let lost = worth < NO_REAL_CHAIN && beam.leader(line).is_none();
        if lost { LOST } else { worth }
    };
    Ok((lines.iter().enumerate().map(worth).collect(), beam.placed()))
}
