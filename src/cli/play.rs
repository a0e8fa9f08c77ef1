//! `play`

use super::failure::{self, Outcome, input};
use super::planning::{self, Planning};
use super::recorder::Recorder;
use super::{read, stop};
use crate::calibrate::Profile;
use crate::desktop::{self, Listed, Target};
use crate::live::{Bot, Report, Waiting, threads};
use crate::planner::Planner;
use crate::vision::turn::Signal;
use clap::builder::RangedU64ValueParser as Ranged;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// With `--pairs`, a wait this long is a failure: a script must not hang on a game that is over.
const PATIENCE: Duration = Duration::from_secs(60);
/// A window that is just opening gets this long to show.
const OPENING: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A built-in or saved profile, or a profile file
    #[arg(long, value_name = "NAME|FILE")]
    profile: String,
    /// The game window's title, or a part of it [default: the profile's]
    #[arg(long, value_name = "TITLE")]
    window: Option<String>,
    /// Stop once this many pairs have landed, and fail after a minute with nothing to play
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..))]
    pairs: Option<usize>,
    /// Where the session log goes [default: a new file in the user's data folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// In place of the profile's turn signals: background, change, spawn
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    signals: Vec<Signal>,
    #[command(flatten)]
    planning: Planning,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let mut profile = read::load_profile(&args.profile)?;
    if !args.signals.is_empty() {
        profile.turn.signals.clone_from(&args.signals);
    }
    if profile.screen.next.is_empty() {
        return Err(input(
            "the profile has no NEXT box, and play needs one; run `rensaku setup` with --next",
        ));
    }
    args.planning.settings()?;
    let title = args.window.as_ref().or(profile.window.as_ref());
    let title = title
        .ok_or_else(|| input("the profile names no window; give the game's title with --window"))?;
    let window =
        retry(OPENING, || desktop::find(title, Some(profile.screen.size))).map_err(input)?;
    profile.screen.resized(window.size).map_err(|error| {
        input(format!("the window `{}`: {error}", crate::text::excerpt(&window.title)))
    })?;
    play(&profile, window, &args.planning, args.pairs, args.log.as_deref(), json)
}

pub(super) fn retry<T>(
    limit: Duration,
    mut attempt: impl FnMut() -> Result<T, String>,
) -> Result<T, String> {
    let end = Instant::now() + limit;
    loop {
        match attempt() {
            Err(_) if Instant::now() < end && desktop::has_display() => {
                std::thread::sleep(Duration::from_millis(30))
            }
            result => return result,
        }
    }
}

pub(super) fn play(
    profile: &Profile,
    window: Listed,
    planning: &Planning,
    pairs: Option<usize>,
    log: Option<&Path>,
    json: bool,
) -> Outcome {
    let settings = planning.settings_for(profile)?;
    let mut recorder = Recorder::start(log, profile, &settings, json)?;
    // The game and the capture need a core too, or keys get lost.
    let planner = Planner::with(settings, planning.threads_or((planning::all_cores() - 1).max(1)));
    let mut bot = Bot::new(profile, pairs);
    let (mut outcome, mut waiting) = (Ok(()), None::<(Waiting, Instant)>);
    let watch = |report: Option<Report>| {
        if let Some(report) = report {
            outcome = recorder.report(&report);
            waiting = match (report, waiting.take()) {
                (Report::Waiting(why), before) => {
                    Some((why, before.map_or_else(Instant::now, |before| before.1)))
                }
                (Report::Turn(..), _) => None,
            };
        }
        if let Some((why, _)) =
            waiting.as_ref().filter(|(_, since)| pairs.is_some() && since.elapsed() > PATIENCE)
        {
            outcome = Err(failure::run(format!("there was nothing to play for a minute: {why}")));
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let target = Target { window, keys: profile.keys };
    let ended =
        threads::run(&mut bot, profile, (planner, planning.budget()), &target, stop::flag(), watch);
    let finished = recorder.finish(bot.totals());
    ended.map_err(failure::run).and(outcome).and(finished)
}
