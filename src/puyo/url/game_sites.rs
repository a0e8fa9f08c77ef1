//! The links that hold a board and moves: those of puyop.com and ishikawapuyo.

use super::{ListedMove, SharedGame, field};
use crate::puyo::error::UrlError;
use crate::puyo::{Board, Cell, Colour, Pair, Placement, WIDTH};

const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// Cells in the order in which links number them.
const KINDS: &str = ".RGBYP#";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Puyop,
    Ishikawa,
}

fn values(digits: &str) -> Result<Vec<usize>, UrlError> {
    digits.chars().map(|digit| DIGITS.find(digit).ok_or(UrlError::Digit(digit))).collect()
}

impl SharedGame {
    pub(crate) fn to_url(&self, site: Site) -> String {
        let letter = |value: usize| char::from(DIGITS.as_bytes()[value]);
        let kinds: Vec<_> =
            self.board.rows().concat().chars().filter_map(|cell| KINDS.find(cell)).collect();
        let field: String = kinds.chunks(2).map(|two| letter(8 * two[0] + two[1])).collect();
        let moves: String =
            self.moves.iter().flat_map(|&step| site.digits(step)).map(letter).collect();
        let start = match site {
            Site::Puyop => "https://www.puyop.com/s/",
            Site::Ishikawa => "https://ishikawapuyo.net/simu/ps.html?",
        };
        format!(
            "{start}{}{}{moves}",
            field.trim_start_matches('0'),
            if moves.is_empty() { "" } else { "_" }
        )
    }
}

/// Two cells to a digit; or, after `=` or `~`, one. After `~`, rows run from the left and `.` ends one.
fn board(data: &str) -> Result<Board, UrlError> {
    let mut kinds = Vec::new();
    if let Some(rows) = data.strip_prefix('~') {
        for row in rows.split_terminator('.') {
            kinds.extend(values(row)?);
            kinds.resize(
                kinds.len().next_multiple_of(WIDTH) + if row.is_empty() { WIDTH } else { 0 },
                0,
            );
        }
    } else if let Some(cells) = data.strip_prefix('=') {
        kinds = values(cells)?;
    } else {
        kinds = values(data)?.into_iter().flat_map(|two| [two / 8, two % 8]).collect();
    }
    field(kinds.into_iter().map(|kind| KINDS.chars().nth(kind).and_then(Cell::from_letter)))
}

impl Site {
    /// `data` is the board and then, each after a `_`, the moves and a puzzle's goal.
    pub(super) fn read(self, data: &str) -> Result<SharedGame, UrlError> {
        let mut parts = data.split('_');
        let board = board(parts.next().unwrap_or_default())?;
        let digits = values(parts.next().unwrap_or_default())?;
        let moves = (1..).zip(digits.chunks(2)).map(|(number, two)| self.step(number, two));
        Ok(SharedGame { board, moves: moves.collect::<Result<_, _>>()? })
    }

    fn step(self, number: usize, digits: &[usize]) -> Result<ListedMove, UrlError> {
        let &[pair, place] = digits else { return Err(UrlError::Move(number)) };
        let (axis, child, place) = match self {
            Self::Puyop => (
                pair / 5,
                pair % 5,
                (place != 0).then(|| ((place / 8).wrapping_sub(1), place % 8 / 2)),
            ),
            Self::Ishikawa if pair / 2 % 6 == 5 => return Err(UrlError::GarbageDrop(number)),
            Self::Ishikawa => {
                (pair / 2 % 6, pair / 12, (place != 1).then_some((place / 2 % 6, place / 12)))
            }
        };
        let placement = place.map(|(x, rot)| Placement::new(x, rot)).transpose();
        match (Colour::ALL.get(axis), Colour::ALL.get(child), placement) {
            (Some(&axis), Some(&child), Ok(placement)) => {
                Ok(ListedMove { pair: Pair { axis, child }, placement })
            }
            _ => Err(UrlError::Move(number)),
        }
    }

    fn digits(self, ListedMove { pair, placement }: ListedMove) -> [usize; 2] {
        let (axis, child) = (pair.axis as usize, pair.child as usize);
        match self {
            Self::Puyop => {
                [5 * axis + child, placement.map_or(0, |p| 8 * (p.x() + 1) + 2 * p.rot())]
            }
            Self::Ishikawa => {
                [2 * (axis + 6 * child), placement.map_or(1, |p| 2 * (p.x() + 6 * p.rot()))]
            }
        }
    }
}
