//! `replay`

use super::failure::{self, Outcome, say};
use super::{files, planning, show, watch};
use crate::live;
use crate::session::Log;
use console::{Key, Term};
use serde_json::json;
use std::io::IsTerminal;
use std::path::PathBuf;

/// About 200,000 turns.
const LONGEST_LOG: u64 = 256 << 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A session log that `play` or `demo` wrote
    log: PathBuf,
    /// Work out every turn again, and fail at the first that comes out otherwise
    #[arg(long)]
    verify: bool,
}

pub(super) fn load(path: &std::path::Path) -> Outcome<Log> {
    Log::parse(&files::read("log", path, LONGEST_LOG)?)
        .map_err(|error| files::fault("log", path, error))
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let log = load(&args.log)?;
    let (turns, whole) = (log.turns.len(), log.end.is_some());
    let ending = if whole { "" } else { " The log was cut short after them." };
    if args.verify {
        let bar = show::progress(turns, 0);
        let verdict = live::verify(&log, planning::all_cores(), || bar.inc(1));
        bar.finish_and_clear();
        if json {
            let differs = verdict.as_ref().err().map(|difference| difference.turn);
            say(
                json!({ "turns": turns, "whole": whole, "verified": verdict.is_ok(), "differs": differs }),
            )?;
        }
        verdict.map_err(failure::run)?;
        return if json {
            Ok(())
        } else {
            say(format!("All {turns} turns come out the same.{ending}"))
        };
    }
    if json {
        return log.turns.iter().try_for_each(|turn| say(json!(turn)));
    }
    if turns > 0 && std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return step_through(&log);
    }
    log.turns.iter().try_for_each(|turn| say(watch::turn(turn) + "\n"))?;
    say(format!("{turns} turns.{ending}"))
}

fn step_through(log: &Log) -> Outcome {
    let (mut screen, mut index, last) = (watch::Panel::default(), 0, log.turns.len() - 1);
    loop {
        screen.show(&format!(
            "{}\nTurn {index} of 0 to {last}. Arrows step, PgUp and PgDn skip ten, q quits.",
            watch::turn(&log.turns[index])
        ));
        index = match Term::stdout().read_key() {
            Ok(Key::ArrowRight | Key::ArrowDown | Key::Enter | Key::Char(' ')) => index + 1,
            Ok(Key::ArrowLeft | Key::ArrowUp) => index.saturating_sub(1),
            Ok(Key::PageDown) => index + 10,
            Ok(Key::PageUp) => index.saturating_sub(10),
            Ok(Key::Home) => 0,
            Ok(Key::End) => last,
            Ok(Key::Char('q') | Key::Escape | Key::CtrlC) | Err(_) => return Ok(()),
            Ok(_) => index,
        }
        .min(last);
    }
}
