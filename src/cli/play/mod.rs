//! `play`

mod hints;
mod no_setup;
mod plans;
mod session;

pub(super) use session::Session;

use super::failure::{Outcome, input};
use super::overwrite::OverwriteFlag;
use super::pad::play::{PadFlags, PadSession};
use super::planning::Planning;
use super::source::{ProfileSource, SourceFlags};
use super::stop::{self, StopKey};
use crate::desktop::{DesktopGame, Source};
use crate::devices::keys::Keys;
use crate::devices::{DeviceError, Screen};
use crate::live::Limits;
use crate::profile::pad::PadProfile;
use crate::profile::puyo::GameName;
use crate::profile::{self, AnyProfile, Profile};
use crate::puyo::versus::VersusRules;
use crate::vision::turn::Signal;
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A built-in or saved profile, or a profile file [default: none; a known edition is recognised]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// With no profile: the player to follow, where 1 is the left [default: 1; in Amoebax, 2]
    #[arg(long, value_name = "1|2", conflicts_with = "profile", value_parser = clap::value_parser!(u8).range(1..=4))]
    side: Option<u8>,
    /// The game's keys [default: the profile's, or the emulator's if it is known]
    #[arg(long, value_name = "BUTTON=KEY,...")]
    keys: Option<Keys>,
    /// puyo or pad [default: the profile's, or else puyo]
    #[arg(long)]
    game: Option<GameName>,
    /// Send no input: show where to put each pair, and follow what the player does
    #[arg(long)]
    hint: bool,
    /// Stop once this many pairs have landed, and fail after a minute with nothing to play
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..))]
    pairs: Option<usize>,
    /// Play against the opponent on the screen, with the preset `versus`
    #[arg(long)]
    versus: bool,
    /// With --versus: stop after this many rounds
    #[arg(long, value_name = "N", requires = "versus", value_parser = Ranged::<usize>::new().range(1..))]
    rounds: Option<usize>,
    /// With --versus: whose rules for garbage: tsu, puyoai, puyovnes or amoebax [default: the profile's, or tsu]
    #[arg(long, value_name = "NAME", requires = "versus")]
    rules: Option<VersusRules>,
    /// Where the session log goes [default: a new file in the user's data folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Keep the pictures around each resync in a folder beside the log, up to 50 MB
    #[arg(long)]
    record_frames: bool,
    /// Used by the app: with --json, also print each plan and each reading
    #[arg(long, hide = true)]
    plans: bool,
    /// Use these turn signals, not the profile's: background, change, spawn
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    signals: Vec<Signal>,
    /// Frames to capture a second [default: the profile's, about 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5..=240))]
    fps: Option<u32>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    stop: StopKey,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    pad: PadFlags,
    #[command(flatten)]
    planning: Planning,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    match (args.profile.as_deref().map(profile::load).transpose()?, args.game) {
        (Some(AnyProfile::Puyo(profile)), None | Some(GameName::Puyo)) => {
            puyo(args, Some(profile::playable(*profile)?), json)
        }
        (Some(AnyProfile::Pad(profile)), None | Some(GameName::Pad)) => pad(args, profile, json),
        (None, Some(GameName::Pad)) => pad(args, PadProfile::default(), json),
        (None, _) => puyo(args, None, json),
        (Some(_), _) => Err(input("the profile is for the other game; leave out --game")),
    }
}

fn source(args: &Args, usual: ProfileSource) -> Outcome<Source> {
    match args.source.live(usual)? {
        None => {
            Err(input("no window is named; give the game's title with --window, or its --profile"))
        }
        Some(source) if source.window().is_none() && !args.hint => {
            Err(DeviceError::NoWindowForInput.into())
        }
        Some(source) => Ok(source),
    }
}

fn pad(args: &Args, profile: PadProfile, json: bool) -> Outcome {
    if args.source.video.is_some() || args.record_frames || args.versus {
        return Err(input(
            "--video, --record-frames and --versus are for Puyo; for a picture of a board, use `rensaku pad solve`",
        ));
    }
    let PadProfile { window, region, device, device_mode, screen, .. } = profile.clone();
    let plan = args.pad.plan(profile, &args.planning, args.hint)?;
    let source = source(
        args,
        ProfileSource { window, region, device, device_mode, size: screen.map(|place| place.size) },
    )?;
    let (threads, boards) = (args.planning.threads(), args.pad.boards.or(args.pairs));
    PadSession { plan, threads, boards, log: args.log.as_deref(), json }.play(&source, args.stop)
}

fn puyo(args: &Args, profile: Option<Profile>, json: bool) -> Outcome {
    if args.pad.are_given() {
        return Err(input(
            "--boards, --want and --max-moves are for Puzzle & Dragons; for Puyo, use --pairs",
        ));
    }
    let for_session = |profile: Profile| {
        if args.versus { profile.in_versus() } else { profile.with_versus(None) }
    };
    // A mistake in a flag should be reported now, not once the game has been found.
    args.planning.settings_for(&for_session(Profile::built_in("practice")))?;
    let profile = profile.map(for_session);
    let is_whole = |profile: &Profile| !args.versus || profile.versus.is_some();
    if let Some(mut video) = args.source.video()? {
        let profile = match profile {
            Some(profile) if is_whole(&profile) => profile,
            given => searched(args, given, &mut video, None, None)?,
        };
        return session(args, &with_flags(args, profile), json)?.follow(video);
    }
    let usual =
        profile.clone().map(|Profile { window, region, device, device_mode, screen, .. }| {
            ProfileSource { window, region, device, device_mode, size: Some(screen.size) }
        });
    let source = source(args, usual.unwrap_or_default())?;
    let profile = match profile {
        Some(profile) if is_whole(&profile) => profile,
        given => {
            let mut game = DesktopGame::open(&source, false, stop::flag())?;
            let limit = args.pairs.or(args.rounds).map(|_| stop::LONGEST_WAIT);
            searched(args, given, &mut game, limit, Some(&source).filter(|_| !args.hint))?
        }
    };
    session(args, &with_flags(args, profile), json)?.play(&source)
}

/// Finds in the game's picture what the `given` profile lacks. The bot is to play in `steered`.
fn searched(
    args: &Args,
    given: Option<Profile>,
    game: &mut impl Screen,
    limit: Option<Duration>,
    steered: Option<&Source>,
) -> Outcome<Profile> {
    if let Some(profile) = given {
        return no_setup::with_opponent(profile, game, limit);
    }
    let (found, profile) = no_setup::find(game, args.side, args.versus, limit)?;
    match steered {
        Some(source) => no_setup::steerable(&found, profile, source, args.keys.is_some()),
        None => Ok(profile),
    }
}

fn with_flags(args: &Args, mut profile: Profile) -> Profile {
    if !args.signals.is_empty() {
        profile.turn.signals.clone_from(&args.signals);
    }
    if let Some((versus, rules)) = profile.versus.as_mut().zip(args.rules) {
        versus.garbage = rules;
    }
    if let Some(keys) = args.keys {
        no_setup::use_keys(&mut profile, keys);
    }
    profile.timing.frame_ms = args.fps.map_or(profile.timing.frame_ms, |fps| 1000 / fps);
    profile
}

fn session<'a>(args: &'a Args, profile: &'a Profile, json: bool) -> Outcome<Session<'a>> {
    Ok(Session {
        profile,
        settings: args.planning.settings_for(profile)?,
        planning: &args.planning,
        limits: Limits { pairs: args.pairs, rounds: args.rounds },
        log: args.log.as_deref(),
        // No key can reach a recording.
        hint: args.hint || args.source.video.is_some(),
        record_frames: args.record_frames.then(|| args.overwrite.get()),
        stop: args.stop,
        plans: args.plans,
        json,
    })
}
