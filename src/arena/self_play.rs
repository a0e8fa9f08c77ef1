//! The planner plays one game on a given queue.

use crate::base::random::Random;
use crate::planner::placements_simulated;
use crate::planner::{Budget, History, Planner, Position};
use crate::puyo::queue::Queue;
use crate::puyo::{Board, Chain, Game, Rules};

/// How a game is set up and when it ends. The planner is told none of the limits.
/// Results files hold a fingerprint of these fields, so their names and order must stay.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct GameOptions {
    /// Pairs that the planner sees, the falling one included.
    pub visible: usize,
    pub max_pairs: usize,
    /// The game ends with the first chain worth this many points.
    pub stop_at: u32,
    /// The game also ends with the first chain of this many links.
    pub stop_chain: Option<u32>,
    /// Pieces of garbage that fall for each hundred pairs.
    pub garbage: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    /// The chain with the highest score.
    pub best: Chain,
    pub pairs: usize,
    pub died: bool,
    pub nodes: u64,
}

/// Before each move it asks `abandon`, and returns `None` if the game is no longer wanted.
pub(crate) fn play(
    planner: &mut Planner,
    queue: &Queue,
    options: &GameOptions,
    budget: Budget,
    abandon: &dyn Fn() -> bool,
) -> Option<Outcome> {
    let mut random = Random::stream(queue.id, &[]);
    let mut game = Game::new(Rules::TSU, Board::EMPTY, queue.clone());
    let (mut best, mut nodes, mut history) = (Chain::default(), 0, History::default());
    while game.turn() < options.max_pairs && !game.is_lost() {
        if abandon() {
            return None;
        }
        history.add_turn(&game.board(), 0);
        let position = history.position(Rules::TSU, game.board(), &game.visible(options.visible));
        let Ok(plan) = planner.plan(&Position { garbage: options.garbage, ..position }, budget)
        else {
            break;
        };
        nodes += placements_simulated(plan.nodes);
        let chain = game.play(plan.placement).chain();
        if chain.score > best.score {
            best = chain;
        }
        game.drop_random_garbage(options.garbage, &mut random);
        if chain.score >= options.stop_at
            || options.stop_chain.is_some_and(|links| chain.links >= links)
        {
            break;
        }
    }
    Some(Outcome { best, pairs: game.turn(), died: game.is_lost(), nodes })
}
