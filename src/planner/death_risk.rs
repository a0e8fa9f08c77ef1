//! The chance that a move loses the game within the next few pairs.
//!
//! A beam knows its continuation, so on a full field it nearly always finds a way out that a player
//! would not have kept open. Here the pairs come unseen, to a player who wants only to survive.

use super::budget::{OutOfTime, in_time};
use super::conditions::Conditions;
use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::puyo::{Board, Cell, Colour, Pair, VISIBLE, WIDTH};
use std::collections::HashMap;

/// A field with this many empty cells that a pair can get to is taken as safe.
const SAFE_ROOM: usize = 22;
/// A pop of this many pieces is taken to save the game.
const SAVING_POP: usize = 8;
/// Games that are played on from a board, and the most pairs in each.
const GAMES: u64 = 16;
const PAIRS: usize = 8;
/// A game that has become less likely than this is dropped.
const NEGLIGIBLE: f32 = 1e-4;

enum PairOutcome {
    Saved,
    Lost,
    /// The game goes on, from this board.
    Open(Board),
}

/// For the board after a move, and the pairs that are known to follow.
pub(super) fn of(
    board: &Board,
    next: &[Pair],
    conditions: &Conditions,
    seed: u64,
    deadline: Deadline,
) -> Result<f32, OutOfTime> {
    if room(board, conditions) >= SAFE_ROOM {
        return Ok(0.0);
    }
    in_time(deadline)?;
    let mut board = *board;
    for &pair in next {
        match outcome(&board, pair, conditions) {
            PairOutcome::Saved => return Ok(0.0),
            PairOutcome::Lost => return Ok(1.0),
            PairOutcome::Open(after) => board = after,
        }
    }
    // The games often meet the same boards.
    let mut known = HashMap::new();
    let game =
        |game| play_on(board, &mut known, conditions, Random::stream(seed, &[game]), deadline);
    Ok((0..GAMES).map(game).sum::<Result<f32, _>>()? / GAMES as f32)
}

/// What the next pair does to a board, over all pairs.
struct NextPairOdds {
    lost: f32,
    /// One board for each pair that neither saves nor loses the game.
    open: Vec<Board>,
    /// The chance of one pair.
    share: f32,
}

impl NextPairOdds {
    fn at(board: &Board, conditions: &Conditions) -> Self {
        let share = 1.0 / conditions.colours.len().pow(2) as f32;
        let mut odds = Self { lost: 0.0, open: Vec::new(), share };
        for (pair, ways) in conditions.distinct_pairs() {
            match outcome(board, pair, conditions) {
                PairOutcome::Saved => {}
                PairOutcome::Lost => odds.lost += share * ways as f32,
                PairOutcome::Open(after) => odds.open.extend(std::iter::repeat_n(after, ways)),
            }
        }
        odds
    }
}

/// The chance of losing along one sampled game. The game follows only pairs that leave it open, and is
/// weighted by how likely those pairs were. So 16 games can measure a chance far below 1 in 16.
fn play_on(
    mut board: Board,
    known: &mut HashMap<Board, NextPairOdds>,
    conditions: &Conditions,
    mut random: Random,
    deadline: Deadline,
) -> Result<f32, OutOfTime> {
    let (mut lost, mut weight) = (0.0, 1.0);
    for _ in 0..PAIRS {
        in_time(deadline)?;
        let odds = known.entry(board).or_insert_with(|| NextPairOdds::at(&board, conditions));
        lost += weight * odds.lost;
        weight *= odds.share * odds.open.len() as f32;
        if weight < NEGLIGIBLE {
            break;
        }
        board = random.pick(&odds.open);
    }
    Ok(lost)
}

fn outcome(board: &Board, pair: Pair, conditions: &Conditions) -> PairOutcome {
    let rules = &conditions.rules;
    let moves = rules.moves(board).distinct_for(pair);
    let mut alive = Vec::with_capacity(moves.len());
    for placement in moves.iter() {
        let (after, chain) = board.after(pair, placement, rules);
        if rules.is_dead(&after) {
            continue;
        }
        if chain.links > 0 && after.count() + SAVING_POP <= board.count() + 2 {
            return PairOutcome::Saved;
        }
        alive.push(after);
    }
    alive
        .into_iter()
        .max_by_key(|after| survival_value(after, conditions))
        .map_or(PairOutcome::Lost, PairOutcome::Open)
}

/// Ranks boards by their room, with a bonus for each colour of which one piece would pop something.
/// The bonus is larger for a pop that saves the game.
fn survival_value(board: &Board, conditions: &Conditions) -> usize {
    // For each colour, the most pieces that one piece of it clears.
    let (pieces, mut cleared) = (board.count() + 1, [0; Colour::ALL.len()]);
    for x in open_columns(board, conditions) {
        let y = board.height(x);
        let beside = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1))]
            .map(|(x, y)| board.get(x, y));
        for (&colour, most) in conditions.colours.iter().zip(&mut cleared) {
            if *most < SAVING_POP && beside.contains(&Cell::Piece(colour)) {
                let mut after = *board;
                after.push(x, Cell::Piece(colour));
                if after.resolve(&conditions.rules).links > 0 {
                    *most = (pieces - after.count()).max(*most);
                }
            }
        }
    }
    let bonus = |cleared| match cleared {
        0 => 0,
        1..SAVING_POP => 2,
        _ => 5,
    };
    room(board, conditions) + cleared.map(bonus).iter().sum::<usize>()
}

/// The columns that a pair gets to without climbing.
fn open_columns(board: &Board, conditions: &Conditions) -> impl Iterator<Item = usize> {
    let spawn = conditions.rules.spawn();
    let low = move |&x: &usize| board.height(x) < VISIBLE;
    (0..spawn).rev().take_while(low).chain((spawn..WIDTH).take_while(low))
}

fn room(board: &Board, conditions: &Conditions) -> usize {
    open_columns(board, conditions).map(|x| VISIBLE - board.height(x)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::Rules;

    /// `top` stands on ten rows of garbage.
    fn risk(top: &str, next: &str) -> f32 {
        let board = format!("{top}{}", "/######".repeat(10)).parse().unwrap();
        let conditions = Conditions::new(Rules::TSU, Colour::ALL[..4].to_vec(), true);
        of(&board, &[next.parse().unwrap()], &conditions, 1, Deadline::NEVER).unwrap()
    }

    #[test]
    fn the_risk_grows_as_the_ways_out_close() {
        assert_eq!(risk("RRR...", "RG"), 0.0);
        let (one_colour, none) = (risk("RRR...", "GB"), risk("###...", "GB"));
        assert!(0.0 < one_colour && one_colour < none && none < 1.0, "{one_colour} {none}");
        assert_eq!(risk("##.###/##.###/######", "GB"), 1.0);
    }

    #[test]
    fn a_roomy_field_is_safe() {
        let conditions = Conditions::new(Rules::TSU, Colour::ALL[..4].to_vec(), false);
        assert_eq!(
            of(&"RGBYRG/GBYRGB".parse().unwrap(), &[], &conditions, 1, Deadline::NEVER).unwrap(),
            0.0
        );
    }
}
