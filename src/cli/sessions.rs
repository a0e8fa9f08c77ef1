//! `sessions`

use super::failure::{Failure, Outcome, note, say};
use super::{files, show};
use crate::review::{Played, best_chain};
use crate::session::Log;
use crate::text;
use serde::Serialize;
use serde_json::{Value, json};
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
    let usual = files::sessions_folder();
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
    let listed = fs::read_dir(place).map_err(|error| files::unreadable("folder", place, &error))?;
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
    let mut lines = text.lines().filter_map(|line| line.parse::<Value>().ok());
    let header = lines.next().unwrap_or_default();
    let (totals, whole) = if header["game"] == "pad" {
        pad(lines)
    } else {
        let log = Log::parse(&text).map_err(|error| files::fault("log", path, error))?;
        (puyo(&log), log.end.is_some())
    };
    let started = header["started"].as_str().unwrap_or_default().into();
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

/// The totals of the last line or, where it is missing, of the turns; and whether it is there.
fn pad(lines: impl Iterator<Item = Value>) -> (Totals, bool) {
    let (mut boards, mut combos, mut max_combos) = (0, 0u64, 0);
    for line in lines {
        if let Some(end) = line.get("end") {
            let [boards, combos, max_combos] =
                ["boards", "combos", "max_combos"].map(|key| end[key].as_u64().unwrap_or(0));
            return (Totals::Pad { boards, combos, max_combos }, true);
        }
        let made = line["combos"].as_u64().unwrap_or(0);
        (boards, combos, max_combos) =
            (boards + 1, combos.saturating_add(made), max_combos.max(made));
    }
    (Totals::Pad { boards, combos, max_combos }, false)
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
