//! A game as the moves that were really made, from a log or a link.

use crate::planner::Position;
use crate::puyo::url::SharedGame;
use crate::puyo::{Chain, Game, Pair, Placement, Rules, Turn};
use crate::render::puyo_gif::ShownTurn;
use crate::session::Log;

/// One turn of a game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Played {
    /// Counts from 0.
    pub turn: usize,
    /// What the player saw: at least the falling pair.
    pub position: Position,
    /// Where the pair went; `None` if that was not seen.
    pub placement: Option<Placement>,
}

impl Played {
    /// One for each turn of the log.
    pub(crate) fn from_log(log: &Log) -> Vec<Self> {
        let played = |(index, record): (usize, &crate::session::TurnRecord)| {
            let landed = log.turns.get(index + 1).and_then(|next| next.last);
            let by_bot = landed.map_or(record.placement, |landing| landing.placement);
            let placement = if log.header.hint { record.played } else { Some(by_bot) };
            Self { turn: record.turn, position: record.position(log.header.rules), placement }
        };
        log.turns.iter().enumerate().map(played).collect()
    }

    /// Up to the link's first unplaced pair. The player is taken to have seen `visible` pairs.
    pub(crate) fn from_url(shared: &SharedGame, visible: usize) -> Vec<Self> {
        let pairs: Vec<_> = shared.moves.iter().map(|step| step.pair).collect();
        let played = |(turn, Turn { before, placement, .. }): (usize, Turn)| {
            let position = Position::new(before, &pairs[turn..pairs.len().min(turn + visible)]);
            Self { turn, position, placement: Some(placement) }
        };
        shared.turns(Rules::TSU).into_iter().enumerate().map(played).collect()
    }

    pub(crate) fn pair(&self) -> Pair {
        self.position.pairs[0]
    }

    /// What the move did; `None` if it was not seen.
    pub(crate) fn outcome(&self) -> Option<Turn> {
        self.placement.map(|placement| self.outcome_of(placement))
    }

    /// What any move would have done.
    pub(crate) fn outcome_of(&self, placement: Placement) -> Turn {
        Game::with_pair(self.position.rules, self.position.board, self.pair()).play(placement)
    }

    /// Whether two placements come to the same thing.
    pub(super) fn is_same(&self, a: Placement, b: Placement) -> bool {
        let Position { board, rules, .. } = &self.position;
        board.after(self.pair(), a, rules) == board.after(self.pair(), b, rules)
    }

    /// The chain that the move fired.
    pub(crate) fn chain(&self) -> Chain {
        self.outcome().map(|turn| turn.chain()).unwrap_or_default()
    }

    pub(crate) fn shown(&self) -> ShownTurn<'_> {
        let Position { board, ref pairs, .. } = self.position;
        ShownTurn { number: self.turn, board, next: &pairs[1..], turn: self.outcome() }
    }
}

/// The turn and chain of the longest chain of a game. Between equally long ones, the score decides.
pub(crate) fn best_chain(game: &[Played]) -> Option<(usize, Chain)> {
    let chains = game.iter().rev().map(|played| (played.turn, played.chain()));
    chains.filter(|(_, chain)| chain.links > 0).max_by_key(|(_, chain)| (chain.links, chain.score))
}
