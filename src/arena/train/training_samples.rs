//! Makes training data by self-play: boards, each with the worth that a short search finds in it.
//!
//! Boards come in groups. The boards of a group are from one step of a beam, and are searched on the same
//! continuations. Luck then cancels out of their differences, which are what a search needs to know.

use crate::base::random::Random;
use crate::files::toml::{FormatError, within};
use crate::planner::Reward;
use crate::planner::beam::{Beam, MoveSample, Policy};
use crate::planner::conditions::Conditions;
use crate::planner::eval::Evaluator;
use crate::planner::eval::features::{DETAILED, Detail};
use crate::planner::form::{self, Form};
use crate::puyo::{Board, Cell, Colour, Pair, Rules, WIDTH};
use serde::{Deserialize, Serialize};

pub(super) const GROUP_SIZE: usize = 4;
/// Games played side by side in one job.
const GAMES: usize = 8;
const LONGEST_GAME: usize = 80;
/// Boards in the beam while worths are measured.
const BATCH_BOARDS: usize = 256;

/// The moves that the games make for each board kept. While worths are measured, all are made.
const MOVES_PER_BOARD: f32 = 5.0;
/// The share of its worth that a board loses for each piece cleared on the way to it, for each unit of
/// optimism. Without it, a line that tidies for ever would gain worth with every pair.
const TIDYING_COST: f32 = 0.01;
/// The share of jobs whose games open with a built-in form.
const FORM_SHARE: f32 = 0.25;
/// The share of steps whose moves become samples for the policy.
const MOVE_SHARE: f32 = 0.12;

/// Boards that compete in one step of a beam, and the worths in points that the network should give them.
#[derive(Clone)]
pub(super) struct SampleGroup {
    pub features: [[u8; DETAILED]; GROUP_SIZE],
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
    /// How much the better continuations count beyond their share. A search that goes deeper than this
    /// one has more pairs to choose its luck from, and optimism stands in for that.
    #[serde(default)]
    pub optimism: f32,
}

impl TargetSearch {
    pub(super) fn check(self) -> Result<(), FormatError> {
        // A group's continuations must fit in one beam.
        within("samples", self.samples, 1..=16)?;
        within("width", self.width, 1..=16)?;
        within("depth", self.depth, 1..=32)?;
        within("tidy_links", self.tidy_links, 0..=19)?;
        within("optimism", self.optimism, 0.0..=2.0)?;
        self.reward.check()
    }
}

/// Plays a few games of one random kind, and returns training samples from them.
pub(super) fn gather(
    evaluator: &Evaluator,
    search: TargetSearch,
    prunes: bool,
    random: &mut Random,
    beam: &mut Beam,
) -> (Vec<SampleGroup>, Vec<MoveSample>) {
    let colours = random.pick(&[4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 3]);
    let garbage = random.chance(0.12);
    let conditions = Conditions::new(Rules::TSU, Colour::ALL[..colours].to_vec(), garbage);
    let TargetSearch { width, tidy_links, reward, .. } = search;
    let policy = Policy::plain(&conditions, evaluator, width, tidy_links, Some(reward));
    // GTR is the form that players ask for most.
    let form = (!garbage && colours > 3 && random.chance(FORM_SHARE)).then(|| {
        Form::from_toml(form::BUILT_IN[random.pick(&[0, 0, 0, 1, 2])].1).expect("it is built in")
    });
    // Beams of many widths give boards of every skill. On a known queue, a wide beam beats any player.
    let player = Policy {
        width: random.pick(&[1, 2, 3, 4, 6, 8, 12, 24]),
        form: form.as_ref(),
        moves: (prunes && form.is_none()).then_some(MOVES_PER_BOARD),
        ..policy
    };
    let (boards, moves) = play(&player, reward, random, beam);
    let groups =
        (BATCH_BOARDS / (GROUP_SIZE * continuations(&conditions, search, 0).len() * width)).max(1);
    let batches = boards.chunks(groups * GROUP_SIZE);
    (batches.flat_map(|boards| measure(boards, &policy, search, random, beam)).collect(), moves)
}

/// Boards met on the way, a group at a time, and some of the moves that were tried.
fn play(
    policy: &Policy,
    reward: Reward,
    random: &mut Random,
    beam: &mut Beam,
) -> (Vec<Board>, Vec<MoveSample>) {
    let conditions = policy.conditions;
    let (mut boards, mut moves) = (Vec::new(), Vec::new());
    let start = |_| if policy.form.is_some() { Board::EMPTY } else { opening(conditions, random) };
    let mut games: Vec<_> = (0..GAMES).map(start).collect();
    // Every few pairs each game commits to its best board, as a player must.
    let stretch_pairs = 3 + random.below(8);
    for stretch in 0..LONGEST_GAME / stretch_pairs {
        beam.reset(games.len());
        games.iter().enumerate().for_each(|(line, board)| beam.add_root(board, line, 0));
        for step in 0..stretch_pairs {
            let pairs: Vec<_> = games.iter().map(|_| conditions.random_pair(random)).collect();
            if policy.evaluator.move_policy().is_some()
                && policy.form.is_none()
                && random.chance(MOVE_SHARE)
            {
                moves.extend(beam.advance_and_sample(policy, &pairs));
            } else {
                beam.advance(policy, &pairs);
            }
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
    (boards, moves)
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

struct Continuation {
    pairs: Vec<Pair>,
    chance: f32,
}

/// Continuations of one pair are few, so all are taken, and the worth has no luck in it.
fn continuations(conditions: &Conditions, search: TargetSearch, seed: u64) -> Vec<Continuation> {
    if search.depth == 1 {
        let share = (conditions.colours.len().pow(2) as f32).recip();
        let single = |(pair, ways): (Pair, usize)| Continuation {
            pairs: vec![pair],
            chance: share * ways as f32,
        };
        return conditions.distinct_pairs().map(single).collect();
    }
    let sampled = |sample: usize| Continuation {
        pairs: (0..search.depth)
            .map(|depth| conditions.sampled_pair(seed, sample, depth))
            .collect(),
        chance: (search.samples as f32).recip(),
    };
    (0..search.samples).map(sampled).collect()
}

fn measure(
    boards: &[Board],
    policy: &Policy,
    search: TargetSearch,
    random: &mut Random,
    beam: &mut Beam,
) -> Vec<SampleGroup> {
    beam.reset(boards.len());
    boards.iter().enumerate().for_each(|(line, board)| beam.add_root(board, line, 0));
    let detail =
        if policy.evaluator.move_policy().is_some() { Detail::Full } else { Detail::Basic };
    let features = beam.describe_roots(policy.conditions, detail);

    let continuations: Vec<_> = boards
        .chunks(GROUP_SIZE)
        .map(|_| continuations(policy.conditions, search, random.next()))
        .collect();
    let each = continuations[0].len();
    let lines = boards.len() * each;
    beam.reset(lines);
    (0..lines).for_each(|line| beam.add_root(&boards[line / each], line, 0));
    let of = |line: usize| &continuations[line / each / GROUP_SIZE][line % each];
    for depth in 0..search.depth {
        beam.advance(policy, &(0..lines).map(|line| of(line).pairs[depth]).collect::<Vec<_>>());
    }
    let reached = |line: usize| {
        let placed = boards[line / each].count() + 2 * search.depth;
        let cleared = beam.boards(line).next().map_or(0, |board| placed - board.count());
        let board = beam.best_board_worth(line, search.reward)
            * (1.0 - TIDYING_COST * search.optimism * cleared as f32);
        beam.fired(line).map_or(0.0, |fired| fired.worth as f32).max(board)
    };
    let worths: Vec<_> = (0..lines).map(reached).collect();
    let worth = |board: usize| {
        let lines = board * each..(board + 1) * each;
        let mean = |value: &dyn Fn(f32) -> f32| -> f32 {
            lines.clone().map(|line| of(line).chance * value(worths[line])).sum()
        };
        let usual = mean(&|worth| worth);
        usual + search.optimism * mean(&|worth| (worth - usual).max(0.0))
    };
    let group = |group: usize| SampleGroup {
        features: std::array::from_fn(|member| features[group * GROUP_SIZE + member]),
        targets: std::array::from_fn(|member| worth(group * GROUP_SIZE + member)),
    };
    (0..boards.len() / GROUP_SIZE).map(group).collect()
}
