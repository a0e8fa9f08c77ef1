//! The chance that a move loses the game within the next few pairs.
//!
//! A beam knows its continuation, so on a full field it nearly always finds a way out that a player
//! would not have kept open. Here the pairs come unseen, to a player who wants only to survive.

use super::setting::Setting;
use crate::base::random::Random;
use crate::puyo::{Board, Cell, Pair, VISIBLE, WIDTH};

/// A field with less room than this, in cells that a pair can get to, is worth a look.
const CRAMPED: usize = 22;
/// A pop of this many pieces is a way out.
const RELIEF: usize = 8;
/// Games that are played on from a board, and the most pairs in each.
const WALKS: u64 = 16;
const PAIRS: usize = 8;
/// A game that has become less likely than this is dropped.
const NEGLIGIBLE: f32 = 1e-4;

enum Fate {
    Saved,
    Lost,
    /// The board with the best hope.
    Open(Board),
}

/// For the board after a move, and the pairs that are known to follow.
pub(super) fn of(board: &Board, next: &[Pair], setting: &Setting, seed: u64) -> f32 {
    if room(board, setting) >= CRAMPED {
        return 0.0;
    }
    let mut board = *board;
    for &pair in next {
        match fate(&board, pair, setting) {
            Fate::Saved => return 0.0,
            Fate::Lost => return 1.0,
            Fate::Open(after) => board = after,
        }
    }
    let first = Fork::at(&board, setting);
    let walks = (0..WALKS).map(|walk| self::walk(&first, setting, Random::stream(seed, &[walk])));
    walks.sum::<f32>() / WALKS as f32
}

/// What the next pair does to a board, over all pairs.
struct Fork {
    lost: f32,
    /// One board for each pair that neither saves nor loses the game.
    open: Vec<Board>,
    /// The chance of one pair.
    share: f32,
}

impl Fork {
    fn at(board: &Board, setting: &Setting) -> Self {
        let colours = &setting.colours;
        let share = 1.0 / (colours.len() * colours.len()) as f32;
        let mut fork = Self { lost: 0.0, open: Vec::new(), share };
        for (index, &axis) in colours.iter().enumerate() {
            for &child in &colours[index..] {
                // Two colours come either way up.
                let ways = 1 + usize::from(axis != child);
                match fate(board, Pair { axis, child }, setting) {
                    Fate::Saved => {}
                    Fate::Lost => fork.lost += share * ways as f32,
                    Fate::Open(after) => fork.open.extend(std::iter::repeat_n(after, ways)),
                }
            }
        }
        fork
    }
}

/// Follows only pairs that leave the game open, and weighs the walk by how likely those were. So a
/// few walks measure a chance far below one in their number.
fn walk(first: &Fork, setting: &Setting, mut random: Random) -> f32 {
    let (mut lost, mut weight, mut later) = (first.lost, 1.0, None);
    for _ in 1..PAIRS {
        let fork = later.as_ref().unwrap_or(first);
        weight *= fork.share * fork.open.len() as f32;
        if weight < NEGLIGIBLE {
            break;
        }
        let fork = Fork::at(&random.pick(&fork.open), setting);
        lost += weight * fork.lost;
        later = Some(fork);
    }
    lost
}

fn fate(board: &Board, pair: Pair, setting: &Setting) -> Fate {
    let rules = &setting.rules;
    let moves = rules.moves(board).distinct_for(pair);
    let mut alive = Vec::with_capacity(moves.len());
    for placement in moves.iter() {
        let (after, chain) = board.after(pair, placement, rules);
        if rules.is_dead(&after) {
            continue;
        }
        if chain.links > 0 && after.count() + RELIEF <= board.count() + 2 {
            return Fate::Saved;
        }
        alive.push(after);
    }
    alive.into_iter().max_by_key(|after| hope(after, setting)).map_or(Fate::Lost, Fate::Open)
}

/// Room, and each colour of which one piece would pop something, the more so if much.
fn hope(board: &Board, setting: &Setting) -> usize {
    let pieces = board.count() + 1;
    let worth = |&colour| {
        let cleared = open_columns(board, setting).map(|x| {
            let (mut after, y) = (*board, board.height(x));
            let beside = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1))];
            after.push(x, Cell::Piece(colour));
            if beside.iter().any(|&(x, y)| board.get(x, y) == Cell::Piece(colour)) {
                after.resolve(&setting.rules);
            }
            pieces - after.count()
        });
        match cleared.max().unwrap_or(0) {
            0 => 0,
            cleared if cleared < RELIEF => 2,
            _ => 5,
        }
    };
    room(board, setting) + setting.colours.iter().map(worth).sum::<usize>()
}

/// The columns that a pair gets to without climbing.
fn open_columns(board: &Board, setting: &Setting) -> impl Iterator<Item = usize> {
    let spawn = setting.rules.spawn();
    let low = move |&x: &usize| board.height(x) < VISIBLE;
    (0..spawn).rev().take_while(low).chain((spawn..WIDTH).take_while(low))
}

fn room(board: &Board, setting: &Setting) -> usize {
    open_columns(board, setting).map(|x| VISIBLE - board.height(x)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::{Colour, Rules};

    /// `top` stands on ten rows of garbage.
    fn peril(top: &str, next: &str) -> f32 {
        let board = format!("{top}{}", "/######".repeat(10)).parse().unwrap();
        let setting = Setting::new(Rules::TSU, Colour::ALL[..4].to_vec(), true);
        of(&board, &[next.parse().unwrap()], &setting, 1)
    }

    #[test]
    fn it_grows_as_the_ways_out_close() {
        assert_eq!(peril("RRR...", "RG"), 0.0);
        let (one_colour, none) = (peril("RRR...", "GB"), peril("###...", "GB"));
        assert!(0.0 < one_colour && one_colour < none && none < 1.0, "{one_colour} {none}");
        assert_eq!(peril("##.###/##.###/######", "GB"), 1.0);
    }

    #[test]
    fn a_roomy_field_is_safe() {
        let setting = Setting::new(Rules::TSU, Colour::ALL[..4].to_vec(), false);
        assert_eq!(of(&"RGBYRG/GBYRGB".parse().unwrap(), &[], &setting, 1), 0.0);
    }
}
