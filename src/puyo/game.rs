//! One player's game. A turn is written here once, for all code that plays or follows a game.

use super::queue::Queue;
use super::{Board, Chain, Pair, Placement, Resolution, Rules};
use crate::base::random::Random;

/// The field between two turns, the pairs to come, and the score so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game {
    rules: Rules,
    board: Board,
    queue: Queue,
    /// The falling pair's place in the queue.
    turn: usize,
    score: u64,
}

/// What happened when a pair was placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub pair: Pair,
    pub placement: Placement,
    /// The field that the pair fell on.
    pub before: Board,
    /// Starts from the field with the pair on it.
    pub resolution: Resolution,
}

impl Turn {
    pub(crate) fn chain(&self) -> Chain {
        self.resolution.chain()
    }

    /// The field with the pair on it, before anything pops.
    pub(crate) fn landed(&self) -> Board {
        self.resolution.before
    }

    /// The field once the chain has run.
    pub(crate) fn after(&self) -> Board {
        self.resolution.after
    }
}

impl Game {
    pub(crate) fn new(rules: Rules, board: Board, queue: Queue) -> Self {
        Self { rules, board, queue, turn: 0, score: 0 }
    }

    /// For code that follows a game, and knows the falling pair and nothing of the queue.
    pub(crate) fn with_pair(rules: Rules, board: Board, pair: Pair) -> Self {
        Self::new(rules, board, Queue::only(pair))
    }

    pub(crate) fn board(&self) -> Board {
        self.board
    }

    /// The pairs that have been placed.
    pub(crate) fn turn(&self) -> usize {
        self.turn
    }

    /// By Tsu's rules, without the soft-drop and all-clear bonuses.
    pub(crate) fn score(&self) -> u64 {
        self.score
    }

    /// The `count` pairs that the player sees, the falling one first.
    pub(crate) fn visible(&self, count: usize) -> Vec<Pair> {
        self.queue.visible(self.turn, count)
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.rules.is_dead(&self.board)
    }

    /// Drops the falling pair and runs its chain. Reach is not checked, since a person or another
    /// game may get a pair to places that these rules don't offer.
    pub(crate) fn play(&mut self, placement: Placement) -> Turn {
        let (pair, before) = (self.queue.get(self.turn), self.board);
        self.board.place(pair, placement);
        let resolution = Resolution::of(self.board, &self.rules);
        self.board = resolution.after;
        self.score += u64::from(resolution.chain().score);
        self.turn += 1;
        Turn { pair, placement, before, resolution }
    }

    pub(crate) fn drop_garbage(&mut self, pieces: usize, random: &mut Random) {
        self.board.drop_garbage(pieces, random);
    }

    /// Drops the garbage that may follow a pair, where `rate` pieces fall for each hundred pairs.
    pub(crate) fn drop_random_garbage(&mut self, rate: u32, random: &mut Random) {
        self.board.drop_random_garbage(rate, random);
    }

    /// Starts again from this field, with no score. The queue goes on.
    pub(crate) fn restart(&mut self, board: Board) {
        (self.board, self.score) = (board, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_takes_the_next_pair_runs_its_chain_and_adds_its_score() {
        let queue = Queue::parse_all("1 BY RG YY").unwrap().remove(0);
        let mut game = Game::new(Rules::TSU, Board::EMPTY, queue);
        assert_eq!(game.play(Placement::new(5, 0).unwrap()).chain(), Chain::default());
        assert_eq!(game.visible(2), ["RG".parse().unwrap(), "YY".parse().unwrap()]);
        let mut game = Game { board: ".GG.../.RRG../.RGB..".parse().unwrap(), ..game };
        let turn = game.play(Placement::new(0, 0).unwrap());
        assert_eq!(turn.landed().to_string(), ".GG.../GRRG../RRGB..");
        assert_eq!(turn.chain(), Chain { links: 2, score: 40 + 50 * (8 + 2) });
        assert_eq!(
            (game.board().to_string(), game.score(), game.turn()),
            ("...B..".into(), 540, 2)
        );
    }
}
