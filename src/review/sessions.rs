//! Finds past sessions, and sums each up.

use super::{Played, best_chain};
use crate::files::{FileError, folders};
use crate::session::{AnyLog, Log};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub(crate) struct Entry {
    pub log: String,
    pub started: String,
    /// The log has its last line, so it was not cut short.
    pub whole: bool,
    #[serde(flatten)]
    pub totals: Totals,
}

#[derive(Serialize)]
#[serde(tag = "game", rename_all = "lowercase")]
pub(crate) enum Totals {
    Puyo {
        hint: bool,
        pairs: usize,
        score: u64,
        max_chain: u32,
        chain_score: u32,
        turn: Option<usize>,
    },
    Pad {
        boards: u64,
        combos: u64,
        max_combos: u64,
    },
}

#[derive(Default)]
pub(crate) struct Sessions {
    /// The oldest first.
    pub entries: Vec<Entry>,
    /// The `.jsonl` files that are damaged, or are not logs.
    pub unreadable: Vec<(PathBuf, FileError)>,
}

impl Sessions {
    /// `places` are logs, or folders of logs. With none, the user's own folder is searched.
    pub(crate) fn find(places: &[PathBuf]) -> Result<Self, FileError> {
        let logs = match places {
            [] => usual_logs()?,
            _ => places.iter().map(|place| logs_in(place)).collect::<Result<Vec<_>, _>>()?.concat(),
        };
        let mut sessions = Self::default();
        for path in logs {
            match entry(&path) {
                Ok(entry) => sessions.entries.push(entry),
                Err(error) => sessions.unreadable.push((path, error)),
            }
        }
        // Parsed, since a change of time zone upsets the order of the text.
        sessions
            .entries
            .sort_by_cached_key(|entry| chrono::DateTime::parse_from_rfc3339(&entry.started).ok());
        Ok(sessions)
    }

    pub(crate) fn sort_best_first(&mut self) {
        self.entries.sort_by_key(|entry| std::cmp::Reverse(entry.totals.merit()));
    }
}

/// The logs in the user's own folder.
pub(crate) fn usual_logs() -> Result<Vec<PathBuf>, FileError> {
    let folder = folders::sessions();
    if folder.exists() { logs_in(&folder) } else { Ok(Vec::new()) }
}

/// The `.jsonl` files in a folder, or the one file.
fn logs_in(place: &Path) -> Result<Vec<PathBuf>, FileError> {
    if place.is_file() {
        return Ok(vec![place.into()]);
    }
    let listed =
        fs::read_dir(place).map_err(|error| FileError::unreadable("folder", place, error))?;
    let is_log = |path: &PathBuf| {
        path.is_file()
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"))
    };
    let mut logs: Vec<_> = listed.flatten().map(|file| file.path()).filter(is_log).collect();
    logs.sort();
    Ok(logs)
}

fn entry(path: &Path) -> Result<Entry, FileError> {
    let (totals, started, whole) = match AnyLog::open(path)? {
        AnyLog::Puyo(log) => (puyo(&log), log.header.started, log.end.is_some()),
        AnyLog::Pad(log) => {
            let end = log.totals();
            let [boards, combos, max_combos] =
                [end.boards, end.combos, end.max_combos].map(|count| count as u64);
            (Totals::Pad { boards, combos, max_combos }, log.header.started, log.end.is_some())
        }
    };
    Ok(Entry { log: path.to_string_lossy().into(), started, whole, totals })
}

fn puyo(log: &Log) -> Totals {
    let game = Played::from_log(log);
    let best = best_chain(&game);
    let chain = best.unwrap_or_default().1;
    Totals::Puyo {
        hint: log.header.hint,
        pairs: game.len(),
        score: game.iter().map(|played| u64::from(played.chain().score)).sum(),
        max_chain: chain.links,
        chain_score: chain.score,
        turn: best.map(|(turn, _)| turn),
    }
}

impl Totals {
    /// Orders the sessions of each game, with Puyo's above.
    fn merit(&self) -> (bool, u64, u64) {
        match *self {
            Self::Puyo { max_chain, chain_score, .. } => {
                (true, max_chain.into(), chain_score.into())
            }
            Self::Pad { combos, max_combos, .. } => (false, max_combos, combos),
        }
    }
}
