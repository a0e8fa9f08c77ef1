//! Puzzles (nazo puyo): a board, its pairs and a goal, as ishikawapuyo's links state them.

mod goal;
mod solve;
#[cfg(test)]
mod tests;

pub(crate) use goal::Goal;
pub(crate) use solve::longest_chain;

use super::error::UrlError;
use super::url::{ListedMove, SharedGame, Site, ishikawa_query};
use super::{Board, Game, Pair, Placement, Rules};
use goal::Popped;
use std::{fmt, str::FromStr};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Puzzle {
    pub board: Board,
    /// There is at least one.
    pub pairs: Vec<Pair>,
    pub goal: Goal,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PuzzleError {
    #[error("that is not a puzzle's link; give one from ishikawapuyo.net/simu/pn.html")]
    NotAPuzzle,
    #[error(transparent)]
    Url(#[from] UrlError),
    #[error("the puzzle has no pairs; add some on the site, and copy the new link")]
    NoPairs,
    #[error(transparent)]
    Goal(#[from] goal::UnknownGoal),
}

/// How an attempt stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    Open,
    Solved,
    /// The pairs have run out, or the game is lost.
    Failed,
}

impl Puzzle {
    /// The pairs, of which the first have these placements.
    pub(crate) fn with_moves(&self, moves: &[Placement]) -> SharedGame {
        let listed = |(index, &pair)| ListedMove { pair, placement: moves.get(index).copied() };
        SharedGame { board: self.board, moves: self.pairs.iter().enumerate().map(listed).collect() }
    }

    /// Moves after the end of the attempt are ignored.
    pub(crate) fn standing(&self, moves: &[Placement]) -> Standing {
        let (mut board, mut popped) = (self.board, Popped::default());
        for (&pair, &placement) in self.pairs.iter().zip(moves) {
            let turn = Game::with_pair(Rules::TSU, board, pair).play(placement);
            (board, popped) = (turn.after(), popped.and(&turn.landed(), &turn.after()));
            if Rules::TSU.is_dead(&board) {
                return Standing::Failed;
            }
            if self.goal.is_met(&turn.landed(), turn.chain(), &board, popped) {
                return Standing::Solved;
            }
        }
        if moves.len() < self.pairs.len() { Standing::Open } else { Standing::Failed }
    }
}

impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(link: &str) -> Result<Self, PuzzleError> {
        let query = ishikawa_query(link).ok_or(PuzzleError::NotAPuzzle)?;
        let goal = query.split('_').nth(3).ok_or(PuzzleError::NotAPuzzle)?.parse()?;
        let SharedGame { board, moves } = SharedGame::from_url(link)?;
        let pairs: Vec<_> = moves.iter().map(|step| step.pair).collect();
        if pairs.is_empty() { Err(PuzzleError::NoPairs) } else { Ok(Self { board, pairs, goal }) }
    }
}

/// The puzzle's link.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.with_moves(&[]).to_url(Site::Ishikawa).replace("/ps.html?", "/pn.html?");
        write!(f, "{game}__{}", self.goal.code())
    }
}
