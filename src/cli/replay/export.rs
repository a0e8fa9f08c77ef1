//! Saves a game as a page or a film, for `replay`, `review` and the `puyo` commands.

use crate::cli::failure::{Outcome, input, note};
use crate::cli::{files, pad, watch};
use crate::review::Played;
use crate::session::Log;
use crate::session::pad::PadLog;
use crate::share::film;
use crate::share::page::{self, Heading};
use std::path::Path;

/// A path that may be written to.
pub(in crate::cli) struct Target<'a> {
    flag: &'static str,
    path: &'a Path,
}

impl<'a> Target<'a> {
    /// For `--html`. `source` is what the command reads.
    pub(in crate::cli) fn page(path: Option<&'a Path>, source: &Path) -> Outcome<Option<Self>> {
        path.map(|path| Self { flag: "html", path }.checked(page::SIGNATURE, source)).transpose()
    }

    /// For `--gif`.
    pub(in crate::cli) fn film(path: Option<&'a Path>, source: &Path) -> Outcome<Option<Self>> {
        path.map(|path| Self { flag: "gif", path }.checked(film::SIGNATURE, source)).transpose()
    }

    /// Only a file of the same kind is replaced, so a slip on the command line loses no log.
    fn checked(self, signature: &str, source: &Path) -> Outcome<Self> {
        let refuse = |cause: &str| {
            let (path, flag) = (files::shown(self.path), self.flag);
            Err(input(format!("{path} {cause}; give --{flag} the name of a new file")))
        };
        if self.path.is_dir() || self.path == Path::new("-") {
            refuse("is not a file")
        } else if files::is_same(self.path, source) {
            refuse("is the input, which would be lost")
        } else if files::holds_other_than(signature.as_bytes(), self.path)? {
            refuse("holds something else, which would be lost")
        } else {
            Ok(self)
        }
    }

    pub(in crate::cli) fn save(&self, content: &[u8]) -> Outcome {
        files::save(self.path, content)?;
        note(format!("Saved {}.", files::shown(self.path)));
        Ok(())
    }

    pub(in crate::cli) fn save_film_of(&self, game: &[Played]) -> Outcome {
        match game.len() {
            0 => Err(input("there is no move to film; give a game in which a pair is placed")),
            turns if turns > film::MOST_TURNS => Err(input(format!(
                "the game has {turns} turns, over a GIF's limit of {}; choose some, as in --turns 0-99",
                film::MOST_TURNS
            ))),
            _ => self.save(&film::game(game)),
        }
    }
}

/// The page is for others to see, so it gets the log's name and not its folder.
fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(in crate::cli) fn heading(path: &Path, log: &Log) -> Heading {
    let name = name_of(path);
    let player = if log.header.hint { "played with hints" } else { "played by rensaku" };
    let totals = log.end.as_ref().map_or("cut short".into(), watch::totals);
    let facts = vec![name.clone(), log.header.started.clone(), player.into(), totals];
    Heading { title: log.header.profile.window.clone().unwrap_or(name), facts }
}

pub(super) fn pad_heading(path: &Path, log: &PadLog) -> Heading {
    let title = log.header.profile.window.clone().unwrap_or_else(|| "Puzzle & Dragons".into());
    let facts = vec![name_of(path), log.header.started.clone(), pad::play::summary(&log.totals())];
    Heading { title, facts }
}
