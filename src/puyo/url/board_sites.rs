//! The links that hold only a board: those of Puyo Nexus, inosendo and pndsng.

use super::{CELLS, field};
use crate::puyo::error::UrlError;
use crate::puyo::{Board, Cell, pasted};

/// `rest` follows `chainsim`.
pub(super) fn puyo_nexus(rest: &str) -> Result<Board, UrlError> {
    // A link copied from a page's source has `&amp;` between its parameters.
    let parameters = || rest.split(['?', '&', ';']).filter_map(|part| part.split_once('='));
    let value = |name: &str| {
        parameters().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|found| found.1)
    };
    let is_tsu = |&(name, usual): &(&str, &str)| value(name).is_none_or(|given| given == usual);
    if ![("w", "6"), ("h", "12"), ("hr", "1")].iter().all(is_tsu) {
        return Err(UrlError::FieldSize);
    }
    digits(value("chain").ok_or(UrlError::StoredOnServer)?)
}

/// One digit for each cell. 2, 3, A, B and C are special blocks.
pub(super) fn digits(data: &str) -> Result<Board, UrlError> {
    match data.chars().find(|letter| !letter.is_ascii_hexdigit()) {
        Some(letter) => Err(UrlError::Digit(letter)),
        None => field(data.chars().map(pasted::cell_of_digit)),
    }
}

/// A letter from `a` for each run of equal cells, and then the run's length unless that is 1.
pub(super) fn run_lengths(mut data: &str) -> Result<Board, UrlError> {
    let mut cells = Vec::new();
    while let Some(letter) = data.chars().next() {
        if !letter.is_ascii_alphabetic() {
            return Err(UrlError::Digit(letter));
        }
        let rest = data[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let length = &data[1..data.len() - rest.len()];
        let length = if length.is_empty() { Some(1) } else { length.parse().ok() };
        let length =
            length.filter(|&length| length <= CELLS - cells.len()).ok_or(UrlError::Field)?;
        let kind = ".RBYGP#".chars().nth(letter.to_ascii_lowercase() as usize - 'a' as usize);
        cells.resize(cells.len() + length, kind.and_then(Cell::from_letter));
        data = rest;
    }
    field(cells)
}
