//! `sessions`

use super::failure::{Outcome, note, say};
use super::show;
use crate::files::{self, FileError, text};
use crate::review::sessions::{Entry, Sessions, Totals};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Logs, or folders of them [default: the folder that `play` and `demo` log to]
    #[arg(value_name = "LOG|FOLDER")]
    places: Vec<PathBuf>,
    /// List the best first, not the oldest
    #[arg(long)]
    best: bool,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let mut sessions = Sessions::find(&args.places)?;
    if args.best {
        sessions.sort_best_first();
    }
    let Sessions { entries, unreadable: faults } = sessions;
    if json {
        entries.iter().try_for_each(|entry| say(json!(entry)))?;
        let fault = |(path, cause): &(PathBuf, FileError)| json!({ "log": path.to_string_lossy(), "error": cause.to_string() });
        return faults.iter().map(fault).try_for_each(say);
    }
    if !entries.is_empty() {
        say(format!("{:<16}  {:<10} {:>6}  {:<34} log", "started", "game", "turns", "best"))?;
        entries.iter().map(line).try_for_each(say)?;
    } else if args.places.is_empty() {
        say(format!(
            "There are no sessions in {} yet; `rensaku demo` plays one.",
            files::shown(&files::folders::sessions())
        ))?;
    } else {
        say("There are no sessions there.")?;
    }
    faults.iter().for_each(|(_, cause)| note(format!("Left out {cause}.")));
    Ok(())
}

fn line(entry: &Entry) -> String {
    let (game, turns, best) = match entry.totals {
        Totals::Puyo { hint, pairs, max_chain, chain_score, turn, .. } => {
            let chain =
                |turn| format!("{max_chain}-chain, {} at turn {turn}", show::number(chain_score));
            (
                if hint { "puyo, hint" } else { "puyo" },
                pairs as u64,
                turn.map_or("no chain".into(), chain),
            )
        }
        Totals::Pad { boards, max_combos, .. } => ("pad", boards, format!("{max_combos} combos")),
    };
    let started = text::printable(&entry.started.replacen('T', " ", 1));
    let cut = if entry.whole { "" } else { " (cut short)" };
    format!(
        "{started:<16.16}  {game:<10} {turns:>6}  {best:<34} {}{cut}",
        text::printable(&entry.log)
    )
}
