//! Makes puzzles: from the chains that a player missed, or from the planner's own games.

use super::Played;
use crate::base::random::Random;
use crate::base::thread_pool::ThreadPool;
use crate::planner::{Budget, Planner, Position, Preset};
use crate::puyo::puzzle::{Goal, Puzzle, longest_chain};
use crate::puyo::queue::Queue;
use crate::puyo::{Colour, Game, Pair, Rules, WIDTH};

/// A missed chain has at least this many links, and needs at most this many pairs.
const FEWEST_LINKS: u32 = 3;
const MOST_PAIRS: usize = 3;
/// The games that are played in search of a puzzle, and the sets of pairs that are tried on each board.
const GAMES: usize = 300;
const TRIES: usize = 4;
/// A column may stand this many rows above the mean. The planner builds towers, which people don't.
/// It is raised as the search goes on, since a long chain needs tall columns.
const TALLEST: usize = 3;

/// Puzzles with the turns that they start at. Between two chains of the player's there is at most one:
/// the longest chain that the real pairs could have fired, if the player went on to fire a shorter one.
pub(crate) fn missed_chains(game: &[Played]) -> Vec<(usize, Puzzle)> {
    let stretches = game.split_inclusive(|turn| turn.chain().links >= FEWEST_LINKS);
    let missed = |stretch: &[Played]| {
        let fired = stretch.last()?.chain().links;
        let chance = |(index, turn): (usize, &Played)| {
            let pairs: Vec<_> =
                stretch[index..].iter().take(MOST_PAIRS).map(Played::pair).collect();
            let board = turn.position.board;
            let links = longest_chain(&board, &pairs);
            let needed =
                (1..=pairs.len()).find(|&n| longest_chain(&board, &pairs[..n]) == links)?;
            Some((
                links,
                turn.turn,
                Puzzle { board, pairs: pairs[..needed].to_vec(), goal: Goal::chain(links) },
            ))
        };
        let chances = stretch.iter().enumerate().rev().filter_map(chance);
        let (links, turn, puzzle) = chances.max_by_key(|chance| chance.0)?;
        // A game that ends while its chain is still being built has missed nothing.
        let last = stretch.last()?.outcome();
        let is_kept = last.is_none_or(|last| {
            !Rules::TSU.is_dead(&last.after())
                && last.after().potential(&Rules::TSU).links + 1 >= links
        });
        (links >= FEWEST_LINKS && links > fired && !is_kept).then_some((turn, puzzle))
    };
    stretches.filter_map(missed).collect()
}

/// A puzzle that asks for a chain of this many links with this many pairs, and has one solution.
pub(crate) fn generate(
    seed: u64,
    links: u32,
    pairs: usize,
    is_stopped: &(dyn Fn() -> bool + Sync),
) -> Option<Puzzle> {
    let (random, pool) = (&mut Random::new(seed), ThreadPool::new(1));
    let mut preset = Preset::named("fast")?;
    preset.fire_chain = Some(links + 1);
    let mut planner = Planner::new(preset, 1);
    for number in (0..GAMES).take_while(|_| !is_stopped()) {
        let mut game =
            Game::new(Rules::TSU, Default::default(), Queue::dealt(random.next() as u16, 4));
        while game.turn() < 4 * links as usize {
            let plan =
                planner.plan(&Position::new(game.board(), &game.visible(2)), Budget::nodes(1));
            let (Ok(plan), board) = (plan, game.board()) else { break };
            let may_do = board.count() + 2 * pairs >= 4 * links as usize
                && board
                    .heights()
                    .iter()
                    .all(|&height| height <= board.count() / WIDTH + TALLEST + number / 20)
                && board.potential(&Rules::TSU).links < links;
            for _ in 0..if may_do { TRIES } else { 0 } {
                let mut colour = || random.pick(&Colour::ALL[..4]);
                let pairs = (0..pairs).map(|_| Pair { axis: colour(), child: colour() }).collect();
                let puzzle = Puzzle { board, pairs, goal: Goal::chain(links) };
                let solutions = puzzle.solutions(&pool, is_stopped).ok()?;
                if matches!(&solutions[..], [only] if only.len() == puzzle.pairs.len()) {
                    return Some(puzzle);
                }
            }
            if game.play(plan.placement).chain().links >= FEWEST_LINKS {
                break;
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::Placement;

    #[test]
    fn a_generated_puzzle_has_one_solution_which_needs_every_pair() {
        for (seed, links, pairs) in [(1, 3, 2), (2, 5, 3), (3, 8, 2)] {
            let puzzle = generate(seed, links, pairs, &|| false).unwrap();
            let solutions = puzzle.solutions(&ThreadPool::new(1), &|| false).unwrap();
            let turns = puzzle.with_moves(&solutions[0]).turns(Rules::TSU);
            assert_eq!((solutions.len(), turns.len()), (1, pairs));
            assert!(turns[pairs - 1].chain().links >= links);
        }
        assert_eq!(generate(1, 3, 2, &|| true), None);
    }

    #[test]
    fn a_chain_that_was_buried_is_a_puzzle_and_one_that_was_fired_or_kept_is_not() {
        let missed = |x: usize, rot: usize| {
            let board = ".GBYR./.RGBYR/#RGBYR/#RGBYR".parse().unwrap();
            let position = Position::new(board, &["RP".parse().unwrap()]);
            missed_chains(&[Played { turn: 7, position, placement: Placement::new(x, rot).ok() }])
        };
        assert_eq!((missed(0, 0), missed(3, 0)), (vec![], vec![]));
        let buried = missed(0, 2);
        assert_eq!((buried[0].0, buried[0].1.goal), (7, Goal::chain(5)));
    }
}
