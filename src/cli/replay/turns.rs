//! `--turns`: a part of a game.

use crate::cli::failure::{Outcome, input};
use crate::files::text;
use crate::review::Played;
use std::ops::{Range, RangeInclusive};

#[derive(clap::Args)]
pub(in crate::cli) struct Turns {
    /// Only these turns, counted from 0: 20-45, 20- or 20
    #[arg(long, value_name = "FIRST-LAST", value_parser = range)]
    turns: Option<RangeInclusive<usize>>,
}

#[derive(Debug, thiserror::Error)]
#[error("give the first turn and then the last, as in 20-45")]
struct NotARange;

fn range(typed: &str) -> Result<RangeInclusive<usize>, NotARange> {
    let typed = text::plain(typed);
    let (first, last) = typed.split_once(['-', '–']).unwrap_or((&typed, &typed));
    let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(NotARange),
    }
}

impl Turns {
    pub(super) fn is_given(&self) -> bool {
        self.turns.is_some()
    }

    /// The places of the chosen turns in `game`.
    pub(in crate::cli) fn of(&self, game: &[Played]) -> Outcome<Range<usize>> {
        let Some(turns) = &self.turns else { return Ok(0..game.len()) };
        let chosen = |played: &Played| turns.contains(&played.turn);
        match (game.iter().position(chosen), game.iter().rposition(chosen)) {
            (Some(first), Some(last)) => Ok(first..last + 1),
            _ => Err(input(format!(
                "the game has {} turns, counted from 0, and --turns names none of them",
                game.len()
            ))),
        }
    }
}
