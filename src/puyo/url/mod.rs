//! A field with the moves played from it, and the simulators' links that players share one by.

mod board_sites;
mod game_sites;
#[cfg(test)]
mod tests;

pub(crate) use game_sites::Site;

use super::error::UrlError;
use super::queue::Queue;
use super::{Board, Cell, Error, Game, HEIGHT, Pair, Placement, Rules, Turn, WIDTH, pasted};
use crate::files::text;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::str::FromStr;

const CELLS: usize = WIDTH * HEIGHT;

/// A pair, and where it goes if it has been placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub(crate) struct ListedMove {
    pub pair: Pair,
    pub placement: Option<Placement>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    pair: Pair,
    x: Option<usize>,
    rot: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
enum MoveError {
    #[error("the move of {0} has only one of `x` and `rot`; give both, or neither")]
    HalfPlaced(Pair),
    #[error(transparent)]
    Placement(#[from] Error),
}

impl TryFrom<Written> for ListedMove {
    type Error = MoveError;

    fn try_from(Written { pair, x, rot }: Written) -> Result<Self, MoveError> {
        let placement = match (x, rot) {
            (Some(x), Some(rot)) => Some(Placement::new(x, rot)?),
            (None, None) => None,
            _ => return Err(MoveError::HalfPlaced(pair)),
        };
        Ok(Self { pair, placement })
    }
}

impl From<ListedMove> for Written {
    fn from(ListedMove { pair, placement }: ListedMove) -> Self {
        Self { pair, x: placement.map(Placement::x), rot: placement.map(Placement::rot) }
    }
}

/// What a link holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct SharedGame {
    pub board: Board,
    pub moves: Vec<ListedMove>,
}

/// Whether some text is meant as a link, not as rows.
pub(crate) fn is_url(text: &str) -> bool {
    let text = text::plain(text).to_lowercase();
    ["://", "puyop.com", "/simu/", "puyonexus.com", "inosendo.com", "pndsng.com"]
        .iter()
        .any(|sign| text.contains(sign))
}

/// A link without the quotes, escapes and fragment that it may have been pasted with.
fn cleaned(link: &str) -> String {
    let link = text::plain(link);
    let link = link.trim().trim_matches(['<', '>', '"', '\'', '`']).split('#').next();
    percent_encoding::percent_decode_str(link.unwrap_or_default()).decode_utf8_lossy().into()
}

/// What follows `sign`, whatever the letter case.
fn after<'a>(link: &'a str, sign: &str) -> Option<&'a str> {
    link.to_ascii_lowercase().find(sign).map(|at| &link[at + sign.len()..])
}

/// The data in a link of ishikawapuyo; `None` for any other link.
pub(super) fn ishikawa_query(link: &str) -> Option<String> {
    after(&cleaned(link), "/simu/").map(|page| query(page).into())
}

impl SharedGame {
    pub(crate) fn from_url(link: &str) -> Result<Self, UrlError> {
        let link = cleaned(link);
        let after = |sign: &str| after(&link, sign);
        if let Some(rest) = after("puyop.com/s/") {
            Site::Puyop.read(rest.split(['?', '/']).next().unwrap_or_default())
        } else if let Some(page) = after("/simu/") {
            Site::Ishikawa.read(query(page))
        } else if let Some(rest) = after("puyonexus.com/chainsim") {
            board_sites::puyo_nexus(rest).map(Self::from)
        } else if let Some(page) = after("inosendo.com/puyo/rensim") {
            board_sites::digits(query(page)).map(Self::from)
        } else if let Some(page) = after("pndsng.com/puyo") {
            board_sites::run_lengths(query(page)).map(Self::from)
        } else {
            Err(UrlError::UnknownSite)
        }
    }

    /// Plays the moves, up to the first pair that is not placed.
    pub(crate) fn turns(&self, rules: Rules) -> Vec<Turn> {
        let queue = Queue::listed(0, self.moves.iter().map(|step| step.pair).collect());
        let Some(mut game) = queue.map(|queue| Game::new(rules, self.board, queue)) else {
            return Vec::new();
        };
        self.moves.iter().map_while(|step| Some(game.play(step.placement?))).collect()
    }

    /// The field as the last placed pair lands, before anything pops.
    pub(crate) fn last_landing(&self, rules: Rules) -> Board {
        self.turns(rules).last().map_or(self.board, Turn::landed)
    }

    /// The rest of the game, once its first `count` moves are played by Tsu's rules.
    pub(crate) fn after(&self, count: usize) -> Result<Self, TooFewMoves> {
        let turns = self.turns(Rules::TSU);
        let played = turns.get(..count).ok_or(TooFewMoves(turns.len()))?;
        Ok(Self {
            board: played.last().map_or(self.board, Turn::after),
            moves: self.moves[count..].to_vec(),
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the board comes with {0} placed moves")]
pub(crate) struct TooFewMoves(usize);

/// What follows a page's `?` or `??`, without any parameters that were added to it.
fn query(page: &str) -> &str {
    let query = page.split_once('?').map_or("", |(_, query)| query.trim_start_matches('?'));
    query.split(['?', '&']).next().unwrap_or_default()
}

/// The field whose last cells these are, going from the top left. `None` stands for a special block.
fn field(cells: impl IntoIterator<Item = Option<Cell>>) -> Result<Board, UrlError> {
    let cells = cells.into_iter().skip_while(|&cell| cell == Some(Cell::Empty)).take(CELLS + 1);
    let cells = cells
        .collect::<Option<Vec<_>>>()
        .filter(|cells| cells.len() <= CELLS)
        .ok_or(UrlError::Field)?;
    let cells = [vec![Cell::Empty; CELLS - cells.len()], cells].concat();
    Board::from_cells(cells.as_chunks().0).map_err(|error| UrlError::Board(Box::new(error)))
}

impl From<Board> for SharedGame {
    fn from(board: Board) -> Self {
        Self { board, moves: Vec::new() }
    }
}

/// A link, or the rows of a board.
impl FromStr for SharedGame {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if is_url(text) {
            Ok(Self::from_url(text)?)
        } else {
            Board::from_rows(pasted::rows_of(text)).map(Self::from)
        }
    }
}

/// Rows that are separated by `/`, by line breaks or by nothing; or a simulator's link, whose first
/// field is taken.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().map(|shared: SharedGame| shared.board)
    }
}

/// From an array of rows, or from any text that `FromStr` reads.
impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SharedGame::deserialize(deserializer).map(|shared| shared.board)
    }
}

/// An array of rows, or the text of a link or of rows.
impl<'de> Deserialize<'de> for SharedGame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "a board must be a link or an array of rows, such as [\"RRG...\"]"
        )]
        enum Given {
            Rows(Vec<String>),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Rows(rows) => Board::from_rows(rows).map(Self::from).map_err(de::Error::custom),
            Given::Text(text) => text.parse().map_err(de::Error::custom),
        }
    }
}
