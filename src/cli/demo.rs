//! `demo`

use super::failure::{self, Outcome, note};
use super::pad::play::{PadFlags, PadSession};
use super::planning::Planning;
use super::recorder::Recorder;
use super::stop::{self, StopKey};
use crate::calibrate::probe::probe;
use crate::devices::keys::Keys;
use crate::live::{Bot, Limits, Player};
use crate::planner::{Planner, Settings, load_preset};
use crate::practice::lockstep::{Lockstep, SimulatedGame};
use crate::practice::pad::game as orbs;
use crate::practice::pad::simulated::SimulatedPad;
use crate::practice::{Look, Options, PracticeGame, Skin};
use crate::profile::Profile;
use crate::profile::pad::PadProfile;
use crate::profile::puyo::GameName;
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Args {
    /// puyo, or pad for Puzzle & Dragons
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// Stop once this many pairs have landed [default: 60, or 10 boards]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..))]
    pairs: Option<usize>,
    /// Play against a second bot, of this level: beginner, casual, club, expert or versus
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "club")]
    versus: Option<String>,
    /// With --versus: stop after this many rounds [default: 1]
    #[arg(long, value_name = "N", requires = "versus", value_parser = Ranged::<usize>::new().range(1..))]
    rounds: Option<usize>,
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
    pad: PadFlags,
    #[command(flatten)]
    planning: Planning,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    match args.game {
        GameName::Puyo if args.pad.are_given() => {
            Err(failure::input("--boards, --want and --max-moves need --game pad"))
        }
        GameName::Puyo => puyo(args, json),
        GameName::Pad if args.versus.is_some() => {
            Err(failure::input("--versus is for Puyo; leave out --game"))
        }
        GameName::Pad => pad(args, json),
    }
}

/// Starts the practice game in a window, unless it can't or shouldn't be.
#[cfg(feature = "desktop")]
fn on_screen(args: &Args, flags: &[String]) -> Option<(window::Running, crate::desktop::Source)> {
    let flags =
        [&[format!("--game={}", args.game), format!("--seed={}", args.planning.seed)], flags]
            .concat();
    let opened = (!args.headless).then(|| window::open(&flags))?;
    opened.inspect_err(|cause| note(format!("Playing in memory, since {cause}."))).ok()
}

fn pad(args: &Args, json: bool) -> Outcome {
    let plan = args.pad.plan(PadProfile::practice(), &args.planning, false)?;
    let (threads, boards) = (args.planning.threads(), args.pad.boards.or(args.pairs).or(Some(10)));
    let session = PadSession { plan, threads, boards, log: args.log.as_deref(), json };
    #[cfg(feature = "desktop")]
    if let Some((_game, source)) = on_screen(args, &[]) {
        return session.play(&source, args.stop);
    }
    session.run(
        &mut SimulatedPad::new(orbs::Game::new(orbs::Options::plain(args.planning.seed))),
        |_| true,
    )
}

fn puyo(args: &Args, json: bool) -> Outcome {
    let (seed, colours, skin) =
        (args.planning.seed, args.planning.colours.unwrap_or(4), Skin::of(args.look));
    let new_game = |skin: &Skin| {
        let game =
            PracticeGame::new(Options { colours, handling: skin.handling, ..Options::plain(seed) });
        SimulatedGame::new(game, skin, seed)
    };
    let profile = match args.look {
        Look::Clean => Profile::built_in("practice"),
        Look::Analog => Profile::built_in("practice-analog"),
        Look::Skin(_) if args.versus.is_some() => {
            return Err(failure::input(
                "--versus works in the looks clean and analog; choose one of them",
            ));
        }
        Look::Skin(_) => {
            note("Learning the skin from a copy of the game in memory, as setup would...");
            probe(&mut new_game(&skin), None, Keys::default()).map_err(failure::run)?.0
        }
    };
    let level = args.versus.as_deref().map(load_preset).transpose()?;
    let (profile, limits) = match level {
        None => (profile.with_versus(None), Limits::pairs(args.pairs.or(Some(60)))),
        Some(_) => {
            let rounds = args.rounds.or(args.pairs.is_none().then_some(1));
            (profile.in_versus(), Limits { pairs: args.pairs, rounds })
        }
    };
    let settings = args.planning.settings_for(&profile)?;
    #[cfg(feature = "desktop")]
    if let Some((_game, source)) = on_screen(args, &practice_flags(args, colours)) {
        let (profile, planning, log) = (&profile, &args.planning, args.log.as_deref());
        let (hint, record_frames, stop) = (false, None, args.stop);
        return super::play::Session {
            profile,
            settings,
            planning,
            limits,
            log,
            hint,
            record_frames,
            stop,
            plans: false,
            json,
        }
        .play(&source);
    }
    let mut recorder = Recorder::start(args.log.as_deref(), &profile, &settings, false, json)?;
    let planner = (Planner::with(settings, args.planning.threads()), args.planning.budget());
    let game = match level {
        None => new_game(&skin),
        Some(level) => {
            new_game(&skin.clone().for_two()).against(Settings { seed, colours, ..level.into() })
        }
    };
    let mut lockstep = Lockstep::new(Bot::new(&profile, limits), &profile, planner, game);
    let (start, stop, mut outcome) = (Instant::now(), stop::flag(), Ok(()));
    while !lockstep.offline.player.is_done() && !stop.load(Ordering::Relaxed) && outcome.is_ok() {
        outcome = lockstep.step(|_| {}).iter().try_for_each(|report| recorder.report(report));
        lockstep.simulated.truths.clear();
        // Twice as fast as life is as much as a viewer can follow.
        if recorder.is_watched() {
            std::thread::sleep((lockstep.simulated.now / 2).saturating_sub(start.elapsed()));
        }
    }
    recorder.finish(lockstep.offline.player.totals()).and(outcome)
}

#[cfg(feature = "desktop")]
fn practice_flags(args: &Args, colours: usize) -> Vec<String> {
    let level = args.versus.as_ref().map(|level| format!("--versus={level}"));
    [format!("--look={}", args.look), format!("--colours={colours}")]
        .into_iter()
        .chain(level)
        .collect()
}

#[cfg(feature = "desktop")]
mod window {
    use crate::desktop::{self, Followed, Listed, Source};
    use crate::devices::DeviceError;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    #[derive(Debug, thiserror::Error)]
    pub(super) enum OpenError {
        #[error("there is no display")]
        NoDisplay,
        #[error("no window manager answers on the display")]
        NoWindowManager,
        #[error(transparent)]
        NoPermission(DeviceError),
        #[error("the practice game can't start ({0})")]
        NotStarted(#[from] std::io::Error),
        #[error("the practice game's window didn't open")]
        NotOpened,
    }

    /// The practice game's process, which ends when this is dropped.
    pub(super) struct Running(Child);

    impl Drop for Running {
        fn drop(&mut self) {
            drop(self.0.kill().and_then(|()| self.0.wait()));
        }
    }

    /// Starts the practice game, and finds its window among any others like it.
    pub(super) fn open(flags: &[String]) -> Result<(Running, Source), OpenError> {
        if !desktop::has_display() {
            return Err(OpenError::NoDisplay);
        }
        let before = desktop::list().map_err(|error| match error {
            DeviceError::NoPermission(_) => OpenError::NoPermission(error),
            _ => OpenError::NoWindowManager,
        })?;
        let spawned = std::env::current_exe().and_then(|program| {
            Command::new(program).arg("practice").args(flags).stderr(Stdio::null()).spawn()
        });
        let game = Running(spawned?);
        let is_ours = |window: &Listed| {
            let new = || !before.iter().any(|old| old.is_same(window));
            window.title == crate::practice::TITLE
                && window.process.map_or_else(new, |process| process == game.0.id())
        };
        let find = || {
            desktop::list()?.into_iter().find(is_ours).ok_or(DeviceError::NoSuchWindow {
                title: crate::practice::TITLE.into(),
                open: Vec::new(),
            })
        };
        let window =
            desktop::retry(Duration::from_secs(10), find).map_err(|_| OpenError::NotOpened)?;
        Ok((game, Source::Window(Followed::new(window, Duration::ZERO))))
    }
}
