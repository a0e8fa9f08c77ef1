//! The classic method: a beam search on each of a few random continuations, long enough to fill
//! the field. Each votes for the first move of the longest chain that it finds.

use super::Search;
use super::beam::Beam;
use super::budget::Meter;
use super::preset::Vote;
use super::workers::Workers;
use crate::base::random::Random;
use crate::puyo::{Chain, HEIGHT, Pair, WIDTH};
use std::cmp::Reverse;

/// Pairs that each continuation advances between two looks at the budget.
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
        let sampled = std::iter::repeat_with(|| policy.setting.random_pair(&mut random));
        next.iter().copied().chain(sampled).take(length).collect()
    };
    let continuations: Vec<_> = (0..vote.continuations).map(continuation).collect();
    for beam in workers.beams(vote.continuations) {
        beam.reset(1);
        for (index, candidate) in candidates.iter().enumerate() {
            beam.seed(&candidate.after, 0, index);
        }
    }
    let mut counted = 0;
    for start in (0..length).step_by(ROUND) {
        workers.in_own_beams(vote.continuations, |number, beam| {
            for &pair in continuations[number].iter().skip(start).take(ROUND) {
                beam.advance(policy, &[pair]);
            }
        });
        let placed: u64 = workers.beams(vote.continuations).iter().map(Beam::placed).sum();
        meter.count(placed - std::mem::replace(&mut counted, placed));
        if !meter.allows_round() {
            break;
        }
    }

    // Votes, then the links and points of the chains behind them.
    let mut tallies = vec![(0, 0, 0); candidates.len()];
    for beam in workers.beams(vote.continuations) {
        let (index, chain) = ballot(search, beam);
        let (votes, links, score) = &mut tallies[index];
        (*votes, *links, *score) = (*votes + 1, *links + chain.links, *score + chain.score);
    }
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| Reverse(tallies[index]));
    order
}

/// The candidate that one continuation votes for, and the chain that it leads to.
fn ballot(search: &Search, beam: &Beam) -> (usize, Chain) {
    let rank = |chain: Chain| (chain.links, chain.score);
    let now = search.candidates.iter().map(|candidate| candidate.chain).enumerate();
    let now = now.max_by_key(|&(_, chain)| rank(chain)).expect("there is a candidate");
    let later = beam.fired(0).map(|fired| (usize::from(fired.origin), fired.chain));
    // A chain in hand is given up only for a longer one.
    let best = later.filter(|later| later.1.links > now.1.links).unwrap_or(now);
    match beam.leader(0) {
        // With no real chain in sight, the best board decides.
        Some(leader) if best.1.links <= search.policy.tidy_links => {
            (beam.nodes()[leader].origin.into(), Chain::default())
        }
        _ => best,
    }
}
