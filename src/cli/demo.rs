//! `demo`

use super::failure::{Outcome, note};
use super::planning::Planning;
use super::recorder::Recorder;
use super::stop;
use crate::calibrate::Profile;
use crate::calibrate::profile::GameName;
use crate::live::Bot;
use crate::live::lockstep::{Cabinet, Lockstep};
use crate::planner::Planner;
use crate::practice::{Game, Look, Options};
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to play
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// Stop once this many pairs have landed
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = Ranged::<usize>::new().range(1..))]
    pairs: usize,
    /// Open no window: the game and the bot share frames in memory
    #[arg(long)]
    headless: bool,
    /// clean, or analog: a console through a noisy capture card
    #[arg(long, value_name = "NAME", default_value = "clean")]
    look: Look,
    /// Where the session log goes [default: a new file in the user's data folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    planning: Planning,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let profile =
        Profile::built_in(if args.look == Look::Clean { "practice" } else { "practice-analog" });
    let colours = args.planning.colours.unwrap_or(4);
    args.planning.settings()?;
    if !args.headless {
        #[cfg(feature = "desktop")]
        let opened = window::open(args, colours);
        #[cfg(not(feature = "desktop"))]
        let opened = Err::<std::convert::Infallible, _>("this build has no desktop support");
        match opened {
            #[cfg(feature = "desktop")]
            Ok((_game, window)) => {
                return super::play::play(
                    &profile,
                    window,
                    &args.planning,
                    Some(args.pairs),
                    args.log.as_deref(),
                    json,
                );
            }
            Err(cause) => note(format!("Playing in memory, since {cause}.")),
        }
    }
    let settings = args.planning.settings_for(&profile)?;
    let mut recorder = Recorder::start(args.log.as_deref(), &profile, &settings, json)?;
    let seed = args.planning.seed;
    let cabinet =
        Cabinet::new(Game::new(Options { colours, ..Options::plain(seed) }), args.look, seed);
    let planner = (Planner::with(settings, args.planning.threads()), args.planning.budget());
    let mut table = Lockstep::new(Bot::new(&profile, Some(args.pairs)), &profile, planner, cabinet);
    let (start, stop, mut outcome) = (Instant::now(), stop::flag(), Ok(()));
    while !table.bot.is_done() && !stop.load(Ordering::Relaxed) && outcome.is_ok() {
        outcome = table.step(|_| {}).iter().try_for_each(|report| recorder.report(report));
        table.cabinet.truths.clear();
        // Twice as fast as life is as much as an onlooker can follow.
        if recorder.is_watched() {
            std::thread::sleep((table.cabinet.now / 2).saturating_sub(start.elapsed()));
        }
    }
    recorder.finish(table.bot.totals()).and(outcome)
}

#[cfg(feature = "desktop")]
mod window {
    use crate::cli::play::retry;
    use crate::desktop::{self, Listed};
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    /// The practice game's process, which ends when this is dropped.
    pub(super) struct Running(Child);

    impl Drop for Running {
        fn drop(&mut self) {
            drop(self.0.kill().and_then(|()| self.0.wait()));
        }
    }

    /// Starts the practice game, and finds its window among any others like it.
    pub(super) fn open(args: &super::Args, colours: usize) -> Result<(Running, Listed), String> {
        if !desktop::has_display() {
            return Err("there is no display".into());
        }
        let before = desktop::list().map_err(|_| "no window manager answers on the display")?;
        let flags = [
            format!("--seed={}", args.planning.seed),
            format!("--look={}", args.look),
            format!("--colours={colours}"),
        ];
        let spawned = std::env::current_exe().and_then(|program| {
            Command::new(program).arg("practice").args(flags).stderr(Stdio::null()).spawn()
        });
        let game =
            Running(spawned.map_err(|error| format!("the practice game can't start ({error})"))?);
        let is_ours = |window: &Listed| {
            let new = || !before.iter().any(|old| old.is_same(window));
            window.title == crate::practice::TITLE
                && window.process.map_or_else(new, |process| process == game.0.id())
        };
        let find = || {
            desktop::list()?
                .into_iter()
                .find(is_ours)
                .ok_or("the practice game's window didn't open".into())
        };
        let window = retry(Duration::from_secs(10), find)?;
        Ok((game, window))
    }
}
