//! `play`

mod hints;
mod no_setup;
mod session;

pub(super) use session::Session;

use super::failure::{Outcome, input};
use super::overwrite::OverwriteFlag;
use super::pad::play::{PadFlags, PadSession};
use super::planning::Planning;
use super::source::{ProfileSource, SourceFlags};
use super::stop::{self, StopKey};
use crate::desktop::{DesktopGame, Source};
use crate::devices::DeviceError;
use crate::devices::keys::Keys;
use crate::profile::pad::PadProfile;
use crate::profile::puyo::GameName;
use crate::profile::{self, AnyProfile, Profile};
use crate::vision::turn::Signal;
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;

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
    /// Where the session log goes [default: a new file in the user's data folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Keep the pictures around each resync in a folder beside the log, up to 50 MB
    #[arg(long)]
    record_frames: bool,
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
    if args.source.video.is_some() || args.record_frames {
        return Err(input(
            "--video and --record-frames are for Puyo; for a picture of a board, use `rensaku pad solve`",
        ));
    }
    let PadProfile { window, region, device, screen, .. } = profile.clone();
    let plan = args.pad.plan(profile, &args.planning, args.hint)?;
    let source = source(
        args,
        ProfileSource { window, region, device, size: screen.map(|place| place.size) },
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
    // A mistake in a flag should be reported now, not once the game has been found.
    args.planning.settings_for(profile.as_ref().unwrap_or(&Profile::built_in("practice")))?;
    if let Some(mut video) = args.source.video()? {
        let found =
            || no_setup::find(&mut video, args.side, None).map(|found| Profile::of_found(&found));
        let profile = with_flags(args, profile.map_or_else(found, Ok)?);
        return session(args, &profile, json)?.follow(video);
    }
    let usual = profile.clone().map(|Profile { window, region, device, screen, .. }| {
        ProfileSource { window, region, device, size: Some(screen.size) }
    });
    let source = source(args, usual.unwrap_or_default())?;
    let found = || {
        let mut game = DesktopGame::open(&source, false, stop::flag())?;
        let found = no_setup::find(&mut game, args.side, args.pairs.map(|_| stop::LONGEST_WAIT))?;
        if args.hint { Ok(Profile::of_found(&found)) } else { no_setup::steerable(&found, &source) }
    };
    let profile = with_flags(args, profile.map_or_else(found, Ok)?);
    session(args, &profile, json)?.play(&source)
}

fn with_flags(args: &Args, mut profile: Profile) -> Profile {
    if !args.signals.is_empty() {
        profile.turn.signals.clone_from(&args.signals);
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
        pairs: args.pairs,
        log: args.log.as_deref(),
        // No key can reach a recording.
        hint: args.hint || args.source.video.is_some(),
        record_frames: args.record_frames.then(|| args.overwrite.get()),
        stop: args.stop,
        json,
    })
}
