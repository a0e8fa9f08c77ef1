//! What a player remembers of the latest turns: how much garbage fell, and how long the field has been filled.

use super::Position;
use crate::puyo::{Board, Pair, Rules};

/// The rate of garbage is a running mean over about this many pairs.
const MEMORY_PAIRS: f32 = 20.0;
/// A main chain leaves fewer pieces than this.
const HALF_FULL: usize = 36;

#[derive(Clone, Copy, Default)]
pub(crate) struct History {
    garbage_per_pair: f32,
    waited: u32,
}

impl History {
    /// Adds a turn that starts on this board, and before which this many pieces of garbage fell.
    pub(crate) fn add_turn(&mut self, board: &Board, garbage: usize) {
        self.garbage_per_pair += (garbage as f32 - self.garbage_per_pair) / MEMORY_PAIRS;
        self.waited = if board.count() < HALF_FULL { 0 } else { self.waited + 1 };
    }

    /// The position of the latest turn, or one that is expected next.
    pub(crate) fn position(self, rules: Rules, board: Board, pairs: &[Pair]) -> Position {
        Position {
            garbage: (self.garbage_per_pair * 100.0) as u32,
            waited: if board.count() < HALF_FULL { 0 } else { self.waited },
            ..Position::under(rules, board, pairs)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_counts_turns_on_a_half_full_field_and_ends_with_the_main_chain() {
        let half: Board = ["RGBYRG/BYRGBY"; 3].join("/").parse().unwrap();
        let waited = |history: History, board| history.position(Rules::TSU, board, &[]).waited;
        let mut history = History::default();
        for board in [Board::EMPTY, half, half, half] {
            history.add_turn(&board, 0);
        }
        assert_eq!(waited(history, half), 3);
        assert_eq!(waited(history, Board::EMPTY), 0, "for a plan that is made ahead");
        history.add_turn(&Board::EMPTY, 0);
        history.add_turn(&half, 0);
        assert_eq!(waited(history, half), 1);
    }
}
