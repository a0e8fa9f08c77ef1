//! Keeps track of the board. It is predicted from the rules and the move that was sent, and the
//! prediction is compared with the vote.
//!
//! A flicker never overrides the prediction. A steady difference does, at once if a misdrop or
//! garbage explains it, and otherwise only when it has outlasted any banner.

mod compare;
mod explain;

use crate::puyo::{Board, Cell, Chain, Game, HEIGHT, Pair, Placement, Rules, VISIBLE, WIDTH};
use crate::tracker::{Landing, Look, Observation, Resync};
use crate::vision::Picture;
use crate::vision::vote::Tally;
use compare::differences;

/// A difference is steady after this long.
const STEADY_MS: u64 = 90;

/// The board at the start of a turn, and how it came about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub board: Board,
    pub read: Picture,
    pub predicted: Option<Board>,
    pub last: Option<Landing>,
    pub resync: Option<Resync>,
    /// Pieces of garbage that were seen to have fallen.
    pub garbage: usize,
    /// How long the vote ran.
    pub watched_ms: u64,
}

/// One way in which the board may have come about, and how many cells of the picture disagree.
struct Explanation {
    board: Board,
    last: Option<Landing>,
    garbage: [usize; WIDTH],
    disagreeing: usize,
}

pub(crate) struct Tracker {
    rules: Rules,
    /// The board before the last move. `None` until a first look.
    board: Option<Board>,
    /// The pair that is falling or has just landed, and where it went, if that is known.
    last_move: Option<(Pair, Option<Placement>)>,
    /// Turns in a row that ended with a difference unsettled.
    doubts: u32,
    /// Columns whose hidden cell may hold something that was never seen.
    suspect: [bool; WIDTH],
    /// The board without the garbage that was seen last turn, which may only have been text.
    before_garbage: Board,
    /// For the log.
    observations: Vec<Observation>,
}

impl Tracker {
    pub(crate) fn new(rules: Rules) -> Self {
        Self {
            rules,
            board: None,
            last_move: None,
            doubts: 0,
            suspect: [false; WIDTH],
            before_garbage: Board::EMPTY,
            observations: Vec::new(),
        }
    }

    /// Tells it which pair comes down before the next look, and where, if that is known.
    pub(crate) fn expect_move(&mut self, pair: Pair, placement: Option<Placement>) {
        self.last_move = Some((pair, placement));
    }

    /// Forgets the board, because a new game begins.
    pub(crate) fn forget(&mut self) {
        *self =
            Self { observations: std::mem::take(&mut self.observations), ..Self::new(self.rules) };
    }

    /// The best guess before a look.
    pub(crate) fn expected(&self) -> Board {
        let board = self.board.unwrap_or_default();
        self.prediction().map_or(board, |explanation| explanation.board)
    }

    /// The chain that the last move should have fired, until a look has confirmed it.
    pub(crate) fn expected_chain(&self) -> Chain {
        self.prediction()
            .and_then(|explanation| explanation.last)
            .map(|last| last.chain)
            .unwrap_or_default()
    }

    /// The heights to steer by, with doubtful hidden cells taken for filled.
    pub(crate) fn heights(&self, board: &Board) -> [usize; WIDTH] {
        std::array::from_fn(|x| match board.height(x) {
            VISIBLE if self.suspect[x] && x != self.rules.spawn() => HEIGHT,
            height => height,
        })
    }

    fn prediction(&self) -> Option<Explanation> {
        let (pair, placement) = self.last_move?;
        Some(self.placed(self.board?, pair, placement?))
    }

    fn placed(&self, board: Board, pair: Pair, placement: Placement) -> Explanation {
        let turn = Game::with_pair(self.rules, board, pair).play(placement);
        Explanation {
            board: turn.after(),
            last: Some(Landing { placement, chain: turn.chain() }),
            garbage: [0; WIDTH],
            disagreeing: 0,
        }
    }

    /// The board at the start of a turn, or `None` if more frames are needed.
    pub(crate) fn settle(&mut self, tally: &Tally, look: Look) -> Option<Finding> {
        let &Tally { likely, safe, frames } = tally;
        let prediction = self.prediction();
        let predicted = prediction.as_ref().map(|explanation| explanation.board);
        let legible = frames >= 2 && likely.unknown() < WIDTH * VISIBLE / 2;
        let (explanation, resync) = match prediction {
            Some(explanation) if legible && differences(&explanation.board, &likely, look) == 0 => {
                self.doubts = 0;
                (explanation, None)
            }
            _ if look.watched_ms < STEADY_MS || (!look.late && (!legible || safe != likely)) => {
                return None;
            }
            _ => self.reconsider(&likely, &safe, look)?,
        };
        for (x, suspect) in self.suspect.iter_mut().enumerate() {
            *suspect = explanation.board.height(x) >= VISIBLE
                && (*suspect
                    || resync.is_some_and(|why| why != Resync::Misdrop)
                    || explanation.garbage != [0; WIDTH]);
        }
        let (read, safe) = (Some(likely.rows()), (safe != likely).then(|| safe.rows()));
        self.observations.push(Observation {
            first: self.board.is_none(),
            last_move: self.last_move.take(),
            look,
            frames,
            read,
            safe,
        });
        self.board = Some(explanation.board);
        let Explanation { board, last, garbage, .. } = explanation;
        self.before_garbage = stacked(|x| board.column(x).take(board.height(x) - garbage[x]));
        let garbage = garbage.iter().sum();
        Some(Finding {
            board,
            read: likely,
            predicted,
            last,
            resync,
            garbage,
            watched_ms: look.watched_ms,
        })
    }

    /// What it has settled on since this was last asked.
    pub(crate) fn take_observations(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.observations)
    }

    /// Runs a logged turn's observations again. `read` has the rows of the last observation.
    pub(crate) fn repeat(
        &mut self,
        observations: &[Observation],
        read: &[String],
    ) -> Option<Finding> {
        let mut finding = None;
        for observation in observations {
            let likely = Picture::from_rows(observation.read.as_deref().unwrap_or(read));
            let safe = observation.safe.as_deref().map_or(likely, Picture::from_rows);
            if observation.first {
                self.forget();
            }
            self.last_move = observation.last_move;
            finding = Some(
                self.settle(&Tally { likely, safe, frames: observation.frames }, observation.look)?,
            );
        }
        self.observations.clear();
        finding
    }
}

fn stacked<I: Iterator<Item = Cell>>(column: impl Fn(usize) -> I) -> Board {
    let mut board = Board::EMPTY;
    (0..WIDTH).for_each(|x| column(x).for_each(|cell| board.push(x, cell)));
    board
}

#[cfg(test)]
mod tests;
