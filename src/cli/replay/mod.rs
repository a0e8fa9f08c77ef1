//! `replay`

pub(super) mod export;
pub(super) mod turns;

use super::failure::{self, Outcome, say};
use super::{pad, show, watch};
use crate::cli::overwrite::OverwriteFlag;
use crate::files::Format;
use crate::live::{self, Difference};
use crate::pad::Solver;
use crate::review::Played;
use crate::review::page;
use crate::session::AnyLog;
use crate::session::pad::PadLog;
use console::{Key, Term};
use serde_json::json;
use std::io::IsTerminal;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A session log that `play` or `demo` wrote
    log: PathBuf,
    /// Work out every turn again, and fail at the first one that differs from the log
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
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if args.html.is_some() && args.html == args.gif {
        return Err(failure::input("--html and --gif name one file; give each its own"));
    }
    let log = match AnyLog::open(&args.log)? {
        AnyLog::Puyo(log) => log,
        AnyLog::Pad(log) => return of_pad(args, &log, json),
    };
    let page = export::output(args.html.as_deref(), Format::Markup, &args.log, args.overwrite)?;
    let gif = export::output(args.gif.as_deref(), Format::Gif, &args.log, args.overwrite)?;
    let game = Played::from_log(&log);
    let chosen = args.turns.of(&game)?;
    let (game, records) = (&game[chosen.clone()], &log.turns[chosen]);
    if let Some(gif) = &gif {
        export::save_gif(gif, game)?;
    }
    if let Some(page) = &page {
        let heading = page::Heading::of_log(&args.log, &log);
        export::save(page, page::puyo::page(&heading, game, records, None).as_bytes())?;
    }
    let (threads, whole) = (crate::base::thread_pool::all_cores(), log.end.is_some());
    conclude(args, records, whole, json, watch::turn, |done| live::verify(&log, threads, done))
}

fn of_pad(args: &Args, log: &PadLog, json: bool) -> Outcome {
    if args.gif.is_some() || args.turns.is_given() {
        return Err(failure::input(
            "--gif and --turns are for logs of Puyo; for a route's GIF, give its board to `rensaku pad solve`",
        ));
    }
    if let Some(target) =
        export::output(args.html.as_deref(), Format::Markup, &args.log, args.overwrite)?
    {
        let heading = page::Heading::of_pad_log(&args.log, log);
        export::save(&target, page::pad::page(&heading, &log.turns).as_bytes())?;
    }
    let verify = |done: &dyn Fn()| {
        live::pad::verify(log, &Solver::new(crate::base::thread_pool::all_cores()), done)
    };
    conclude(args, &log.turns, log.end.is_some(), json, pad::play::picture, verify)
}

/// What is left to do once any files are saved.
fn conclude<T: serde::Serialize>(
    args: &Args,
    records: &[T],
    whole: bool,
    json: bool,
    shown: impl Fn(&T) -> String,
    verify: impl FnOnce(&dyn Fn()) -> Result<(), Difference>,
) -> Outcome {
    let (turns, ending) = (records.len(), if whole { "" } else { " The log was cut short." });
    if args.verify {
        let bar = show::progress(turns, 0);
        let verdict = verify(&|| bar.inc(1));
        bar.finish_and_clear();
        if json {
            let differs = verdict.as_ref().err().map(|difference| difference.turn);
            say(
                json!({ "turns": turns, "whole": whole, "verified": verdict.is_ok(), "differs": differs }),
            )?;
        }
        verdict.map_err(failure::run)?;
        if json { Ok(()) } else { say(format!("All {turns} turns come out the same.{ending}")) }
    } else if args.html.is_some() || args.gif.is_some() {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        if json {
            say(json!({ "turns": turns, "html": name(&args.html), "gif": name(&args.gif) }))
        } else {
            Ok(())
        }
    } else if json {
        records.iter().try_for_each(|turn| say(json!(turn)))
    } else if turns > 0 && std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        step_through(turns, |index| shown(&records[index]));
        Ok(())
    } else {
        records.iter().try_for_each(|turn| say(shown(turn) + "\n"))?;
        say(format!("{turns} turns.{ending}"))
    }
}

fn step_through(turns: usize, shown: impl Fn(usize) -> String) {
    let (mut screen, mut index, last) = (watch::Panel::default(), 0, turns - 1);
    loop {
        screen.show(&format!(
            "{}\n{} of {turns}. Arrows step, PgUp and PgDn skip ten, q quits.",
            shown(index),
            index + 1
        ));
        index = match Term::stdout().read_key() {
            Ok(Key::ArrowRight | Key::ArrowDown | Key::Enter | Key::Char(' ')) => index + 1,
            Ok(Key::ArrowLeft | Key::ArrowUp) => index.saturating_sub(1),
            Ok(Key::PageDown) => index + 10,
            Ok(Key::PageUp) => index.saturating_sub(10),
            Ok(Key::Home) => 0,
            Ok(Key::End) => last,
            Ok(Key::Char('q') | Key::Escape | Key::CtrlC) | Err(_) => return,
            Ok(_) => index,
        }
        .min(last);
    }
}
