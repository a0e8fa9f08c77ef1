//! Where a move leads: quick games are played on from it, each to the end of its chain.

use super::Position;
use super::beam::{Beam, Fired, Policy};
use super::budget::{OutOfTime, in_time};
use super::workers::Workers;
use crate::base::clock::Deadline;
use crate::puyo::{Board, Chain, Placement};
use std::ops::Range;

/// On a known queue a beam this wide does about as well as `default` does on an unknown one.
const WIDTH: usize = 16;
/// The width for the rough game that stands in when there is no time for a proper one.
const ROUGH_WIDTH: usize = 4;
/// The most pairs in a game.
const LONGEST: usize = 48;
/// The most games that fit in one beam.
const MOST_SAMPLES: usize = 64;
/// Under a time limit, the most games that each move adds at a time. An unfinished batch is wasted.
const LARGEST_BATCH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outlook {
    /// The mean length and score of the chain.
    pub chain: f32,
    pub score: f32,
    /// The field of the game with the median score, with the pair that fires it placed.
    pub heading_for: Board,
    /// The games behind the means. It is the same for all the moves that were compared. With 0, the
    /// time was too short for any: the figures are from one rough game, and are usually too low.
    pub games: usize,
}

impl Outlook {
    pub(crate) fn rounded(&self) -> Chain {
        Chain { links: self.chain.round() as u32, score: self.score as u32 }
    }
}

/// A game's best chain, and the field as that chain starts.
type Ending = (Chain, Board);

/// The games that can be played on from one position.
pub(super) struct QuickGames<'a> {
    pub position: &'a Position,
    pub policy: Policy<'a>,
    pub seed: u64,
    pub deadline: Deadline<'a>,
}

impl QuickGames<'_> {
    /// Plays every move on the same `samples` continuations, or on as many as there is time for.
    pub(super) fn outlooks(
        &self,
        moves: &[Placement],
        samples: usize,
        workers: &mut Workers,
    ) -> Vec<Outlook> {
        let (samples, timed) = (samples.clamp(1, MOST_SAMPLES), self.deadline.left().is_some());
        let rough = timed.then(|| {
            let lines: Vec<_> = moves.iter().map(|&placement| (placement, 0)).collect();
            self.play(&lines, ROUGH_WIDTH, &mut workers.beams(1)[0]).0
        });
        let (mut endings, mut games) = (vec![Vec::new(); moves.len()], 0);
        while games < samples {
            let size = if timed { games.clamp(1, LARGEST_BATCH) } else { samples };
            let batch = games..samples.min(games + size);
            let Ok(more) = self.play_batch(moves, batch.clone(), workers) else { break };
            endings.iter_mut().zip(more).for_each(|(endings, more)| endings.extend(more));
            games = batch.end;
        }
        if let (0, Some(rough)) = (games, rough) {
            endings = rough.into_iter().map(|ending| vec![ending]).collect();
        }
        endings.into_iter().map(|endings| self.outlook(endings, games)).collect()
    }

    /// For each move, its endings on these continuations.
    fn play_batch(
        &self,
        moves: &[Placement],
        samples: Range<usize>,
        workers: &mut Workers,
    ) -> Result<Vec<Vec<Ending>>, OutOfTime> {
        in_time(self.deadline)?;
        let played = workers.map(moves.len(), |index, beam| {
            let lines: Vec<_> = samples.clone().map(|sample| (moves[index], sample)).collect();
            let (endings, finished) = self.play(&lines, WIDTH, beam);
            finished.map(|()| endings)
        });
        played.into_iter().collect()
    }

    /// Plays each line, which is a move and a continuation. If the deadline comes first, the endings
    /// are the best chains so far.
    fn play(
        &self,
        lines: &[(Placement, usize)],
        width: usize,
        beam: &mut Beam,
    ) -> (Vec<Ending>, Result<(), OutOfTime>) {
        let (policy, conditions) = (Policy { width, ..self.policy }, self.policy.conditions);
        let Position { board, pairs, rules, .. } = self.position;
        let fire = |mut board: Board, pair, placement| {
            board.place(pair, placement);
            ({ board }.resolve(rules), board)
        };
        beam.reset(lines.len());
        for (line, &(placement, _)) in lines.iter().enumerate() {
            let (after, chain) = board.after(pairs[0], placement, rules);
            if chain.links <= policy.tidy_links && !rules.is_dead(&after) {
                beam.add_root(&after, line, 0);
            }
        }
        let finished = (0..LONGEST).try_for_each(|depth| {
            let pair = |&(_, sample): &(Placement, usize)| match pairs.get(1 + depth) {
                Some(&visible) => visible,
                None => conditions.sampled_pair(self.seed, sample, depth),
            };
            let pairs: Vec<_> = lines.iter().map(pair).collect();
            beam.advance_before(&policy, &pairs, self.deadline)
        });
        let ending = |(line, &(first, _)): (usize, &(Placement, usize))| match beam.fired(line) {
            Some(&Fired { before, pair, placement, .. }) => fire(before, pair, placement),
            None => fire(*board, pairs[0], first),
        };
        (lines.iter().enumerate().map(ending).collect(), finished)
    }

    fn outlook(&self, mut endings: Vec<Ending>, games: usize) -> Outlook {
        endings.sort_by_key(|ending| ending.0.score);
        let mean = |value: &dyn Fn(Chain) -> f64| {
            endings.iter().map(|ending| value(ending.0)).sum::<f64>() as f32 / endings.len() as f32
        };
        Outlook {
            chain: mean(&|chain| chain.links.into()),
            score: mean(&|chain| chain.score.into()),
            heading_for: endings[endings.len() / 2].1,
            games,
        }
    }
}
