//! Whole games with no screen.

use crate::base::random::Random;
use crate::planner::{Budget, Planner, Position};
use crate::puyo::queue::Queue;
use crate::puyo::{Board, Chain, Rules};

/// How a game is set up and when it ends. The planner is told none of the limits.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Protocol {
    pub visible: usize,
    pub max_pairs: usize,
    /// The game ends with the first chain worth this many points.
    pub stop_at: u32,
    /// Or with the first of this many links.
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

pub(crate) fn play(
    planner: &mut Planner,
    queue: &Queue,
    protocol: &Protocol,
    budget: Budget,
) -> Outcome {
    let rules = Rules::TSU;
    let mut random = Random::stream(queue.id, &[]);
    let (mut board, mut outcome) = (Board::EMPTY, Outcome::default());
    while outcome.pairs < protocol.max_pairs {
        let pairs = queue.visible(outcome.pairs, protocol.visible);
        let Ok(plan) = planner
            .plan(&Position { garbage: protocol.garbage, ..Position::new(board, &pairs) }, budget)
        else {
            break;
        };
        let chain;
        (board, chain) = board.after(pairs[0], plan.placement, &rules);
        outcome.pairs += 1;
        outcome.nodes += plan.simulated();
        if chain.score > outcome.best.score {
            outcome.best = chain;
        }
        board.drop_random_garbage(protocol.garbage, &mut random);
        outcome.died = rules.is_dead(&board);
        let long = protocol.stop_chain.is_some_and(|links| chain.links >= links);
        if outcome.died || long || chain.score >= protocol.stop_at {
            break;
        }
    }
    outcome
}
