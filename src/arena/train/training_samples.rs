//! Makes training data by self-play: boards, each with the worth that a short search finds in it.
//!
//! Boards come in groups. The boards of a group are from one step of a beam, and are searched on the same
//! continuations. Luck then cancels out of their differences, which are what a search needs to know.

use crate::base::random::Random;
use crate::files::toml::{FormatError, within};
use crate::planner::Reward;
use crate::planner::beam::{Beam, Policy};
use crate::planner::conditions::Conditions;
use crate::planner::eval::Evaluator;
use crate::planner::eval::features::Features;
use crate::puyo::{Board, Cell, Colour, Rules, WIDTH};
use serde::{Deserialize, Serialize};

pub(super) const GROUP_SIZE: usize = 4;
/// Games played side by side in one job.
const GAMES: usize = 8;
const LONGEST_GAME: usize = 80;
/// Boards in the beam while worths are measured.
const BATCH_BOARDS: usize = 256;

/// Boards that compete in one step of a beam, and the worths in points that the network should give them.
#[derive(Clone)]
pub(super) struct SampleGroup {
    pub features: [Features; GROUP_SIZE],
    pub targets: [f32; GROUP_SIZE],
}

/// The search that measures a board's worth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TargetSearch {
    /// Continuations from each board.
    pub samples: usize,
    /// Pairs in each continuation.
    pub depth: usize,
    pub width: usize,
    pub reward: Reward,
    pub tidy_links: u32,
}

impl TargetSearch {
    pub(super) fn check(self) -> Result<(), FormatError> {
        // A group's continuations must fit in one beam.
        within("samples", self.samples, 1..=16)?;
        within("width", self.width, 1..=16)?;
        within("depth", self.depth, 1..=32)?;
        within("tidy_links", self.tidy_links, 0..=19)?;
        self.reward.check()
    }
}

/// Plays a few games of one random kind, and returns training samples from them.
pub(super) fn gather(
    evaluator: &Evaluator,
    search: TargetSearch,
    random: &mut Random,
    beam: &mut Beam,
) -> Vec<SampleGroup> {
    let colours = random.pick(&[4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 3]);
    let garbage = random.chance(0.12);
    let conditions = Conditions::new(Rules::TSU, Colour::ALL[..colours].to_vec(), garbage);
    let TargetSearch { width, tidy_links, reward, .. } = search;
    let policy = Policy::plain(&conditions, evaluator, width, tidy_links, Some(reward));
    // Beams of many widths give boards of every skill. On a known queue, a wide beam beats any player.
    let player = Policy { width: random.pick(&[1, 2, 3, 4, 6, 8, 12, 24]), ..policy };
    let boards = play(&player, reward, random, beam);
    let groups = (BATCH_BOARDS / (GROUP_SIZE * search.samples * width)).max(1);
    let batches = boards.chunks(groups * GROUP_SIZE);
    batches.flat_map(|boards| measure(boards, &policy, search, random, beam)).collect()
}

/// Boards met on the way, a group at a time.
fn play(policy: &Policy, reward: Reward, random: &mut Random, beam: &mut Beam) -> Vec<Board> {
    let conditions = policy.conditions;
    let mut boards = Vec::new();
    let mut games: Vec<_> = (0..GAMES).map(|_| opening(conditions, random)).collect();
    // Every few pairs each game commits to its best board, as a player must.
    let stretch_pairs = 3 + random.below(8);
    for stretch in 0..LONGEST_GAME / stretch_pairs {
        beam.reset(games.len());
        games.iter().enumerate().for_each(|(line, board)| beam.add_root(board, line, 0));
        for step in 0..stretch_pairs {
            let pairs: Vec<_> = games.iter().map(|_| conditions.random_pair(random)).collect();
            beam.advance(policy, &pairs);
            // Openings are alike and matter less.
            let share = if stretch * stretch_pairs + step < 12 { 0.2 } else { 0.4 };
            for line in 0..games.len() {
                if random.chance(share) {
                    let best = 1.0 / (20.0 * policy.width as f32);
                    let ranks = [best, 0.1, 0.3, 1.0]
                        .map(|range| range * random.unit() * random.unit().sqrt());
                    boards
                        .extend(ranks.into_iter().filter_map(|rank| beam.ranked_child(line, rank)));
                }
            }
        }
        // A game is over some pairs after it should have fired.
        let going =
            |&line: &usize| beam.best_board_worth(line, reward) > 0.85 * beam.worth(line, reward);
        games =
            (0..games.len()).filter(going).filter_map(|line| beam.boards(line).next()).collect();
        if conditions.physics.garbage {
            games
                .iter_mut()
                .for_each(|board| board.drop_garbage(random.below(5).saturating_sub(1), random));
            games.retain(|board| !conditions.rules.is_dead(board));
        }
    }
    boards
}

/// Mostly an empty field; sometimes a floor of garbage, or a heap that someone left.
fn opening(conditions: &Conditions, random: &mut Random) -> Board {
    let mut board = Board::EMPTY;
    if conditions.physics.garbage {
        board.drop_garbage(WIDTH * random.below(4), random);
    }
    if random.chance(if conditions.physics.garbage { 0.4 } else { 0.08 }) {
        for _ in 0..random.below(60) {
            let is_garbage = conditions.physics.garbage && random.chance(0.2);
            let cell = if is_garbage {
                Cell::Garbage
            } else {
                Cell::Piece(random.pick(&conditions.colours))
            };
            board.push(random.below(WIDTH), cell);
            board.resolve(&conditions.rules);
        }
    }
    if conditions.rules.is_dead(&board) { Board::EMPTY } else { board }
}

fn measure(
    boards: &[Board],
    policy: &Policy,
    search: TargetSearch,
    random: &mut Random,
    beam: &mut Beam,
) -> Vec<SampleGroup> {
    let samples = search.samples;
    beam.reset(boards.len());
    boards.iter().enumerate().for_each(|(line, board)| beam.add_root(board, line, 0));
    let features = beam.describe_roots(policy.conditions);

    let lines = boards.len() * samples;
    beam.reset(lines);
    (0..lines).for_each(|line| beam.add_root(&boards[line / samples], line, 0));
    let seeds: Vec<_> = boards.chunks(GROUP_SIZE).map(|_| random.next()).collect();
    for depth in 0..search.depth {
        let pairs = seeds.iter().flat_map(|&seed| {
            let drawn: Vec<_> =
                (0..samples).map(|n| policy.conditions.sampled_pair(seed, n, depth)).collect();
            drawn.repeat(GROUP_SIZE)
        });
        beam.advance(policy, &pairs.collect::<Vec<_>>());
    }
    let worth = |board: usize| {
        let lines = board * samples..(board + 1) * samples;
        lines.map(|line| beam.worth(line, search.reward)).sum::<f32>() / samples as f32
    };
    let group = |group: usize| SampleGroup {
        features: std::array::from_fn(|member| features[group * GROUP_SIZE + member]),
        targets: std::array::from_fn(|member| worth(group * GROUP_SIZE + member)),
    };
    (0..boards.len() / GROUP_SIZE).map(group).collect()
}
