//! Saves a game as a page or a GIF, for `replay`, `review` and the `puyo` commands.

use crate::cli::failure::{Outcome, input, note};
use crate::cli::overwrite::OverwriteFlag;
use crate::files;
use crate::files::{Format, Output};
use crate::render::puyo_gif;
use crate::review::Played;
use std::path::Path;

/// The output for a flag's path, if the flag was given. `source` is what the command reads.
pub(in crate::cli) fn output(
    path: Option<&Path>,
    format: Format,
    source: &Path,
    overwrite: OverwriteFlag,
) -> Outcome<Option<Output>> {
    Ok(path.map(|path| Output::apart_from(source, path, format, overwrite.get())).transpose()?)
}

pub(in crate::cli) fn save(output: &Output, content: &[u8]) -> Outcome {
    output.save(content)?;
    note(format!("Saved {}.", files::shown(output.path())));
    Ok(())
}

pub(in crate::cli) fn save_gif(output: &Output, game: &[Played]) -> Outcome {
    match game.len() {
        0 => Err(input("there is no move to show; give a game in which a pair is placed")),
        turns if turns > puyo_gif::MOST_TURNS => Err(input(format!(
            "the game has {turns} turns, over a GIF's limit of {}; choose some, as in --turns 0-99",
            puyo_gif::MOST_TURNS
        ))),
        _ => save(output, &puyo_gif::game(&game.iter().map(Played::shown).collect::<Vec<_>>())),
    }
}
