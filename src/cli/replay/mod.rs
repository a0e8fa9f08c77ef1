//! `replay`

pub(super) mod export;
pub(super) mod turns;

use super::failure::{self, Outcome, say};
use super::{files, planning, show, watch};
use crate::review::Played;
use crate::session::{self, Log, TurnRecord};
use crate::share::page;
use console::{Key, Term};
use export::Target;
use serde_json::json;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A session log that `play` or `demo` wrote
    log: PathBuf,
    /// Work out every turn again, and fail at the first that comes out otherwise
    #[arg(long, conflicts_with = "turns")]
    verify: bool,
    /// Save the session as one web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Save the game as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    turns: turns::Turns,
}

pub(super) fn load(path: &Path) -> Outcome<Log> {
    let text = files::read("log", path, files::LOG)?;
    Log::parse(&text).map_err(|error| files::fault("log", path, error))
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if args.html.is_some() && args.html == args.gif {
        return Err(failure::input("--html and --gif name one file; give each its own"));
    }
    let log = load(&args.log)?;
    let page = Target::page(args.html.as_deref(), &args.log)?;
    let film = Target::film(args.gif.as_deref(), &args.log)?;
    let game = Played::from_log(&log);
    let chosen = args.turns.of(&game)?;
    let (game, records) = (&game[chosen.clone()], &log.turns[chosen]);
    if let Some(film) = &film {
        film.save_film_of(game)?;
    }
    if let Some(page) = &page {
        let heading = export::heading(&args.log, &log);
        page.save(page::puyo::page(&heading, game, records, None).as_bytes())?;
    }
    let exported = page.is_some() || film.is_some();
    if args.verify {
        verify(&log, json)
    } else if exported && json {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        say(json!({ "turns": game.len(), "html": name(&args.html), "gif": name(&args.gif) }))
    } else if exported {
        Ok(())
    } else if json {
        records.iter().try_for_each(|turn| say(json!(turn)))
    } else if !game.is_empty() && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
    {
        step_through(records)
    } else {
        records.iter().try_for_each(|turn| say(watch::turn(turn) + "\n"))?;
        say(format!("{} turns.{}", records.len(), ending(&log)))
    }
}

fn ending(log: &Log) -> &'static str {
    if log.end.is_some() { "" } else { " The log was cut short after them." }
}

fn verify(log: &Log, json: bool) -> Outcome {
    let (turns, whole) = (log.turns.len(), log.end.is_some());
    let bar = show::progress(turns, 0);
    let verdict = session::verify(log, planning::all_cores(), || bar.inc(1));
    bar.finish_and_clear();
    if json {
        let differs = verdict.as_ref().err().map(|difference| difference.turn);
        say(
            json!({ "turns": turns, "whole": whole, "verified": verdict.is_ok(), "differs": differs }),
        )?;
    }
    verdict.map_err(failure::run)?;
    if json { Ok(()) } else { say(format!("All {turns} turns come out the same.{}", ending(log))) }
}

fn step_through(records: &[TurnRecord]) -> Outcome {
    let (mut screen, mut index, last) = (watch::Panel::default(), 0, records.len() - 1);
    loop {
        screen.show(&format!(
            "{}\nTurn {} of {} to {}. Arrows step, PgUp and PgDn skip ten, q quits.",
            watch::turn(&records[index]),
            records[index].turn,
            records[0].turn,
            records[last].turn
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
