//! `demo`

use super::failure::{self, Outcome, note};
use super::planning::Planning;
use super::recorder::Recorder;
use super::stop::{self, StopKey};
use crate::calibrate::Profile;
use crate::calibrate::keys::Keys;
use crate::calibrate::probe::probe;
use crate::calibrate::profile::GameName;
use crate::live::lockstep::{Cabinet, Lockstep};
use crate::live::{Bot, Player};
use crate::planner::Planner;
use crate::practice::{Game, Look, Options, Skin};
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
    /// clean; analog, a console through a noisy capture card; or skin-N, a random game
    #[arg(long, value_name = "NAME", default_value = "clean")]
    look: Look,
    /// Where the session log goes [default: a new file in the user's data folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    stop: StopKey,
    #[command(flatten)]
    planning: Planning,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let (seed, colours, skin) =
        (args.planning.seed, args.planning.colours.unwrap_or(4), Skin::of(args.look));
    let cabinet = || {
        let game = Game::new(Options { colours, handling: skin.handling, ..Options::plain(seed) });
        Cabinet::new(game, &skin, seed)
    };
    let profile = match args.look {
        Look::Clean => Profile::built_in("practice"),
        Look::Analog => Profile::built_in("practice-analog"),
        Look::Skin(_) => {
            note("Learning the skin from a copy of the game in memory, as setup would...");
            probe(&mut cabinet(), None, Keys::default()).map_err(failure::run)?.0
        }
    };
    let settings = args.planning.settings_for(&profile)?;
    if !args.headless {
        #[cfg(feature = "desktop")]
        let opened = window::open(&[
            format!("--seed={seed}"),
            format!("--look={}", args.look),
            format!("--colours={colours}"),
        ]);
        #[cfg(not(feature = "desktop"))]
        let opened = Err::<std::convert::Infallible, _>("this build has no desktop support");
        match opened {
            #[cfg(feature = "desktop")]
            Ok((_game, source)) => {
                let (planning, pairs, log) =
                    (&args.planning, Some(args.pairs), args.log.as_deref());
                let session = super::play::Session {
                    profile: &profile,
                    settings,
                    planning,
                    pairs,
                    log,
                    hint: false,
                    record_frames: false,
                    stop: args.stop,
                    json,
                };
                return session.play(&source);
            }
            Err(cause) => note(format!("Playing in memory, since {cause}.")),
        }
    }
    let mut recorder = Recorder::start(args.log.as_deref(), &profile, &settings, false, json)?;
    let planner = (Planner::with(settings, args.planning.threads()), args.planning.budget());
    let mut table =
        Lockstep::new(Bot::new(&profile, Some(args.pairs)), &profile, planner, cabinet());
    let (start, stop, mut outcome) = (Instant::now(), stop::flag(), Ok(()));
    while !table.offline.player.is_done() && !stop.load(Ordering::Relaxed) && outcome.is_ok() {
        outcome = table.step(|_| {}).iter().try_for_each(|report| recorder.report(report));
        table.cabinet.truths.clear();
        // Twice as fast as life is as much as an onlooker can follow.
        if recorder.is_watched() {
            std::thread::sleep((table.cabinet.now / 2).saturating_sub(start.elapsed()));
        }
    }
    recorder.finish(table.offline.player.totals()).and(outcome)
}

#[cfg(feature = "desktop")]
mod window {
    use crate::cli::source::retry;
    use crate::desktop::{self, Followed, Listed, Source};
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
    pub(super) fn open(flags: &[String]) -> Result<(Running, Source), String> {
        if !desktop::has_display() {
            return Err("there is no display".into());
        }
        let before = desktop::list().map_err(|_| "no window manager answers on the display")?;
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
        Ok((game, Source::Window(Followed::new(window, Duration::ZERO))))
    }
}
