//! The classic method: a beam search on each of a few random continuations, long enough to fill
//! the field. Each continuation votes for the first move of the longest chain that it finds.

use super::Search;
use super::beam::Beam;
use super::budget::{Meter, OutOfTime};
use super::preset::Vote;
use super::workers::Workers;
use crate::base::random::Random;
use crate::puyo::{Chain, HEIGHT, Pair, WIDTH};
use std::cmp::Reverse;

/// Pairs that each continuation advances in one round.
const ROUND: usize = 4;

/// Returns the candidates' indices, best first.
pub(super) fn run(
    search: &Search,
    vote: Vote,
    workers: &mut Workers,
    meter: &mut Meter,
) -> Vec<usize> {
    let Search { policy, candidates, next, seed, .. } = search;
    let pieces = candidates.iter().map(|candidate| candidate.after.count()).max().unwrap_or(0);
    let length = ((WIDTH * HEIGHT - pieces) / 2).max(next.len()).max(1);
    let continuation = |number: usize| -> Vec<Pair> {
        let mut random = Random::stream(*seed, &[number as u64]);
        let sampled = std::iter::repeat_with(|| policy.conditions.random_pair(&mut random));
        next.iter().copied().chain(sampled).take(length).collect()
    };
    let continuations: Vec<_> = (0..vote.continuations).map(continuation).collect();
    for beam in workers.beams(vote.continuations) {
        start_from_candidates(search, beam);
    }
    let (deadline, mut counted, mut ballots) = (meter.deadline, 0, None);
    // The first round is the first pass, and is one step.
    let starts =
        (0..length).step_by(ROUND).take(if meter.first_pass_steps == 0 { 0 } else { length });
    for start in starts {
        let finished = workers.in_own_beams(vote.continuations, |number, beam| {
            let mut pairs = continuations[number].iter().skip(start).take(ROUND);
            pairs.try_for_each(|&pair| beam.advance_before(policy, &[pair], deadline))
        });
        if finished.contains(&Err(OutOfTime)) {
            break;
        }
        let beams = workers.beams(vote.continuations);
        ballots = Some(beams.iter().map(|beam| ballot(search, beam)).collect::<Vec<_>>());
        let placed: u64 = beams.iter().map(Beam::placed).sum();
        meter.count(placed - std::mem::replace(&mut counted, placed));
        if !meter.allows_round() {
            break;
        }
    }
    let Some(ballots) = ballots else {
        meter.cut_first_pass(0);
        return by_own_boards(search, &mut workers.beams(1)[0]);
    };

    // Votes, then the links and points of the chains behind them.
    let mut tallies = vec![(0, 0, 0); candidates.len()];
    for (index, chain) in ballots {
        let (votes, links, score) = &mut tallies[index];
        (*votes, *links, *score) = (*votes + 1, *links + chain.links, *score + chain.score);
    }
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| Reverse(tallies[index]));
    order
}

fn start_from_candidates(search: &Search, beam: &mut Beam) {
    beam.reset(1);
    for (index, candidate) in search.candidates.iter().enumerate() {
        beam.add_root(&candidate.after, 0, index);
    }
}

/// The candidates in the order of their own boards' values, for when there is no time to search.
fn by_own_boards(search: &Search, beam: &mut Beam) -> Vec<usize> {
    start_from_candidates(search, beam);
    beam.rate_roots(&search.policy);
    let mut order: Vec<_> = (0..search.candidates.len()).collect();
    order.sort_by_key(|&index| Reverse(beam.entries()[index].value));
    order
}

/// The candidate that one continuation votes for, and the chain that it leads to.
fn ballot(search: &Search, beam: &Beam) -> (usize, Chain) {
    let rank = |chain: Chain| (chain.links, chain.score);
    let now = search.candidates.iter().map(|candidate| candidate.chain).enumerate();
    let now = now.max_by_key(|&(_, chain)| rank(chain)).expect("there is a candidate");
    let later = beam.fired(0).map(|fired| (usize::from(fired.origin), fired.chain));
    // A chain that can be fired now is passed over only for a longer chain.
    let best = later.filter(|later| later.1.links > now.1.links).unwrap_or(now);
    match beam.leader(0) {
        // With no real chain in sight, the best board decides.
        Some(leader) if best.1.links <= search.policy.tidy_links => {
            (beam.entries()[leader].origin.into(), Chain::default())
        }
        _ => best,
    }
}
