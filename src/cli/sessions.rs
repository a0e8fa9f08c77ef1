//! `sessions`

use super::failure::{self, Failure, Outcome, note, say};
use super::show;
use crate::files;
use crate::files::text;
use crate::profile::puyo::GameName;
use crate::review::{Played, best_chain};
use crate::session::pad::PadLog;
use crate::session::{Log, game_of};
use serde::Serialize;
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Logs, or folders of them [default: the folder that `play` and `demo` log to]
    #[arg(value_name = "LOG|FOLDER")]
    places: Vec<PathBuf>,
    /// List the best first, not the oldest
    #[arg(long)]
    best: bool,
}

#[derive(Serialize)]
struct Entry {
    log: String,
    started: String,
    /// It has its last line.
    whole: bool,
    #[serde(flatten)]
    totals: Totals,
}

#[derive(Serialize)]
#[serde(tag = "game", rename_all = "lowercase")]
enum Totals {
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

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let usual = files::folders::sessions();
    let places = match &args.places[..] {
        [] if usual.exists() => std::slice::from_ref(&usual),
        places => places,
    };
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    for place in places {
        for path in logs_in(place)? {
            match entry(&path) {
                Ok(entry) => entries.push(entry),
                Err(Failure::Input(cause)) => faults.push((path, cause)),
                Err(failure) => return Err(failure),
            }
        }
    }
    // Parsed, since a change of time zone upsets the order of the text.
    entries.sort_by_cached_key(|entry| chrono::DateTime::parse_from_rfc3339(&entry.started).ok());
    if args.best {
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.totals.merit()));
    }
    if json {
        entries.iter().try_for_each(|entry| say(json!(entry)))?;
        let fault =
            |(path, cause): &(PathBuf, _)| json!({ "log": path.to_string_lossy(), "error": cause });
        return faults.iter().map(fault).try_for_each(say);
    }
    if !entries.is_empty() {
        say(format!("{:<16}  {:<10} {:>6}  {:<34} log", "started", "game", "turns", "best"))?;
        entries.iter().map(Entry::line).try_for_each(say)?;
    } else if args.places.is_empty() {
        say(format!(
            "There are no sessions in {} yet; `rensaku demo` plays one.",
            files::shown(&usual)
        ))?;
    } else {
        say("There are no sessions there.")?;
    }
    faults.iter().for_each(|(_, cause)| note(format!("Left out {cause}.")));
    Ok(())
}

/// The `.jsonl` files in a folder, or the one file.
fn logs_in(place: &Path) -> Outcome<Vec<PathBuf>> {
    if place.is_file() {
        return Ok(vec![place.into()]);
    }
    let listed = fs::read_dir(place)
        .map_err(|error| files::FileError::unreadable("folder", place, error))?;
    let is_log = |path: &PathBuf| {
        path.is_file()
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"))
    };
    let mut logs: Vec<_> = listed.flatten().map(|file| file.path()).filter(is_log).collect();
    logs.sort();
    Ok(logs)
}

fn entry(path: &Path) -> Outcome<Entry> {
    let text = files::read("log", path, files::LOG)?;
    let fault = |error| failure::in_file("log", path, error);
    let (totals, started, whole) = if game_of(&text) == GameName::Pad {
        let log = PadLog::parse(&text).map_err(fault)?;
        let end = log.totals();
        let [boards, combos, max_combos] =
            [end.boards, end.combos, end.max_combos].map(|count| count as u64);
        (Totals::Pad { boards, combos, max_combos }, log.header.started, log.end.is_some())
    } else {
        let log = Log::parse(&text).map_err(fault)?;
        (puyo(&log), log.header.started, log.end.is_some())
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

impl Entry {
    fn line(&self) -> String {
        let (game, turns, best) = match self.totals {
            Totals::Puyo { hint, pairs, max_chain, chain_score, turn, .. } => {
                let chain = |turn| {
                    format!("{max_chain}-chain, {} at turn {turn}", show::number(chain_score))
                };
                (
                    if hint { "puyo, hint" } else { "puyo" },
                    pairs as u64,
                    turn.map_or("no chain".into(), chain),
                )
            }
            Totals::Pad { boards, max_combos, .. } => {
                ("pad", boards, format!("{max_combos} combos"))
            }
        };
        let started = text::printable(&self.started.replacen('T', " ", 1));
        let cut = if self.whole { "" } else { " (cut short)" };
        format!(
            "{started:<16.16}  {game:<10} {turns:>6}  {best:<34} {}{cut}",
            text::printable(&self.log)
        )
    }
}
