//! Where a move leads: it is played on, to the end of the chain, on a few continuations.

use super::Position;
use super::beam::{Beam, Fired, Policy};
use crate::puyo::{Board, Chain, Placement};

/// On a known queue a beam this wide does about as well as `default` does on an unknown one.
const WIDTH: usize = 16;
const LONGEST: usize = 48;
/// The most continuations that fit in one beam.
pub(super) const MOST_SAMPLES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Outlook {
    /// The mean length and score of the chain.
    pub chain: f32,
    pub score: f32,
    /// The field on the middling continuation, with the pair that fires it placed.
    pub heading_for: Board,
}

impl Outlook {
    pub(crate) fn rounded(&self) -> Chain {
        Chain { links: self.chain.round() as u32, score: self.score as u32 }
    }
}

pub(super) fn of(
    position: &Position,
    placement: Placement,
    policy: &Policy,
    (seed, samples): (u64, usize),
    beam: &mut Beam,
) -> Outlook {
    let (policy, rules) = (Policy { width: WIDTH, ..*policy }, policy.setting.rules);
    let (mut placed, next) = (position.board, &position.pairs[1..]);
    placed.place(position.pairs[0], placement);
    let mut after = placed;
    let now = (after.resolve(&rules), placed);
    let mut ends = vec![now; samples];
    if now.0.links <= policy.tidy_links && !rules.is_dead(&after) {
        beam.reset(samples);
        (0..samples).for_each(|line| beam.seed(&after, line, 0));
        for depth in 0..LONGEST {
            let pair = |sample| {
                next.get(depth)
                    .copied()
                    .unwrap_or_else(|| policy.setting.sampled_pair(seed, sample, depth))
            };
            beam.advance(&policy, &(0..samples).map(pair).collect::<Vec<_>>());
        }
        let exactly = |&Fired { mut before, pair, placement, .. }: &Fired| {
            before.place(pair, placement);
            ({ before }.resolve(&rules), before)
        };
        ends = (0..samples).map(|line| beam.fired(line).map_or(now, exactly)).collect();
    }
    ends.sort_by_key(|end| end.0.score);
    let mean = |value: fn(Chain) -> u32| {
        ends.iter().map(|end| value(end.0)).sum::<u32>() as f32 / samples as f32
    };
    Outlook {
        chain: mean(|chain| chain.links),
        score: mean(|chain| chain.score),
        heading_for: ends[samples / 2].1,
    }
}
