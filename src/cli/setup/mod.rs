//! `setup`

mod ask;
mod destination;
#[cfg(feature = "desktop")]
mod live;
mod pad;
mod rectangles;

use super::failure::{self, Failure, Outcome, input, note};
use super::overwrite::OverwriteFlag;
use super::show;
use super::source::SourceFlags;
use super::stop::StopKey;
use crate::calibrate::recognise::opponent_among;
use crate::calibrate::{self, CellSamples, Observations};
use crate::devices::keys::{Key, Keys};
use crate::files;
use crate::profile::VersusScreen;
use crate::profile::file::ProfileFile;
use crate::profile::puyo::GameName;
use crate::profile::{Profile, document};
use crate::vision::{Frame, Rect, find_fields};
use ask::Asker;
use destination::Draft;
use serde_json::json;
use std::path::{Path, PathBuf};

/// Pictures that one run may be given.
const MOST_PICTURES: usize = 500;

#[derive(clap::Args)]
pub(super) struct Args {
    /// puyo, or pad for Puzzle & Dragons
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// Learn from these pictures, all of one size, instead of from a window
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["region", "device", "video"])]
    image: Vec<PathBuf>,
    /// Press no key: learn while you play. That is enough for --hint
    #[arg(long)]
    watch: bool,
    /// The 6 by 12 visible cells [default: found]
    #[arg(long, value_name = "X,Y,W,H")]
    field: Option<Rect>,
    /// A NEXT box, with the axis below. Give the coming pair's first, and the one after if there is one
    #[arg(long, value_name = "X,Y,W,H")]
    next: Vec<Rect>,
    /// The game's keys [default: the emulator's if it is known, else left=Left,right=Right,down=Down,cw=x,ccw=z]
    #[arg(long, value_name = "BUTTON=KEY,...")]
    keys: Option<Keys>,
    /// The keys that start the next game once one is lost
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    restart: Vec<Key>,
    /// Set any value of the profile, such as rules.hidden_pops=true
    #[arg(long, value_name = "TABLE.KEY=VALUE")]
    set: Vec<String>,
    /// Ask nothing
    #[arg(long, short)]
    yes: bool,
    /// Where the profile goes. A profile that is already there is updated [default: the user's profiles folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    stop: StopKey,
    #[command(flatten)]
    source: SourceFlags,
}

type Destination = ProfileFile<Profile>;

/// What was learned from a game or its pictures.
struct Learned {
    profile: Profile,
    /// The picture to show a reading of.
    sample: Frame,
    warnings: Vec<String>,
    /// Why a recording ended early. The profile is from the part before that, and is still saved.
    fault: Option<Failure>,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if args.game == GameName::Pad {
        return pad::run(args, &Asker::new(args.yes), json);
    }
    if args.next.len() > 2 {
        return Err(input("--next was given more than twice; give the first two boxes only"));
    }
    // A mistake in a flag should be reported now, not after half a minute of play.
    amended(args, Profile::built_in("practice"), None)?;
    let asker = Asker::new(args.yes);
    let (destination, learned) =
        if args.image.is_empty() { from_game(args, &asker)? } else { from_pictures(args, &asker)? };
    let merge = |file: &Destination| draft(args, &learned, file);
    let saved = destination::offer(destination, merge, "check the rectangles", &asker, json);
    learned.fault.map_or(saved, Err)
}

/// Merges what was learned, and the flags, into the profile that is in the file.
fn draft(args: &Args, learned: &Learned, file: &Destination) -> Outcome<Draft> {
    let profile = with_opponent(learned, file.profile());
    let (profile, mut warnings) =
        (amended(args, profile, file.profile())?, learned.warnings.clone());
    let (text, kept) = match file.text() {
        None => (document::render(&profile), Vec::new()),
        Some(source) => document::updated(source, &profile, &given(args))
            .map_err(|error| failure::in_file("profile", file.path(), error))?,
    };
    if !kept.is_empty() {
        let kept = kept.join(", ");
        warnings
            .push(format!("your own values of {kept} were kept; delete them to have them learned"));
    }
    let profile = Profile::from_toml(&text).map_err(input)?;
    warnings.extend(calibrate::warnings(&profile.colours));
    let reading = profile.frame_reader().read(&learned.sample).map_err(input)?;
    let preview = format!(
        "The profile reads this, with `?` where it is unsure:\n{}",
        show::reading(&reading)
    );
    let next_command =
        match (&args.source.video, profile.window.is_some() || profile.region.is_some()) {
            (Some(_), _) => "play --video FILE",
            _ if args.watch || profile.device.is_some() => "play --hint",
            (None, true) => "play",
            (None, false) => "read IMAGE",
        };
    let reading = json!({ "board": reading.field.rows(), "pairs": reading.pairs() });
    Ok(Draft { text, preview, reading, warnings, next_command })
}

/// Adds the opponent's field, if the game shows one. Otherwise what the profile knew of it `before` stays.
fn with_opponent(Learned { profile, sample, .. }: &Learned, before: Option<&Profile>) -> Profile {
    let known = before.and_then(|before| before.versus.as_ref());
    let found = opponent_among(find_fields(sample), profile.screen.field)
        .filter(|found| found.layout.size == profile.screen.size)
        .map(|found| VersusScreen::of(&found.layout, known.or(profile.versus.as_ref())));
    let fits =
        |versus: &VersusScreen| profile.clone().with_versus(Some(versus.clone())).check().is_ok();
    profile.clone().with_versus(found.or(known.cloned()).filter(fits))
}

/// Adds the values that no game shows: from the flags, or else from the profile that was there `before`.
fn amended(args: &Args, mut profile: Profile, before: Option<&Profile>) -> Outcome<Profile> {
    before.inspect(|before| profile.keep_choices_of(before));
    if !args.restart.is_empty() {
        profile.restart.clone_from(&args.restart);
    }
    let edit = |profile: Profile, setting: &String| document::edited(&profile, setting);
    args.set.iter().try_fold(profile, edit).map_err(input)
}

/// The parts of a profile that flags set, and that so replace even the user's own edits.
fn given(args: &Args) -> Vec<String> {
    let flags = [
        (args.source.window.is_some(), "window"),
        (args.source.region.is_some(), "region"),
        (args.source.device.is_some(), "device"),
        (args.source.device_mode.is_some(), "device_mode"),
        (!args.restart.is_empty(), "restart"),
        (args.field.is_some(), "screen.field"),
        (args.field.is_some(), "screen.size"),
        (!args.next.is_empty(), "screen.next"),
        (args.keys.is_some(), "keys"),
    ];
    let set = args.set.iter().map(|setting| {
        let path = setting.split('=').next().unwrap_or_default().trim();
        path.split('.').take(2).collect::<Vec<_>>().join(".").to_lowercase()
    });
    flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.into()).chain(set).collect()
}

fn from_pictures(args: &Args, asker: &Asker) -> Outcome<(Destination, Learned)> {
    if args.image.len() > MOST_PICTURES {
        return Err(input(format!(
            "{} pictures were given; a few will do, and the limit is {MOST_PICTURES}",
            args.image.len()
        )));
    }
    #[cfg(feature = "desktop")]
    if asker.may_click() {
        args.stop.arm();
    }
    let first = &args.image[0];
    let name = first.file_stem().unwrap_or_default().to_string_lossy();
    let destination = destination::open(
        args,
        args.source.window.as_deref().unwrap_or(&name),
        Profile::from_toml,
    )?;
    let sample = files::picture::open(first)?;
    let search = || find_fields(&sample).into_iter().next();
    let earlier = rectangles::earlier(args, &sample, destination.profile(), search);
    let layout = rectangles::obtain(args, asker, &sample, earlier, || {
        note(format!("Measure in {}, from its top left corner.", files::shown(first)))
    })?;
    let sample_cells = |path: &Path| {
        CellSamples::of(&files::picture::open(path)?, &layout)
            .map_err(|error| failure::in_file("picture", path, error))
    };
    let frames = args.image.iter().map(|path| sample_cells(path)).collect::<Outcome<Vec<_>>>()?;
    let learned = calibrate::learn(&layout, &Observations { frames, ..Observations::default() })
        .map_err(input)?;
    let mut profile = match destination.profile() {
        Some(earlier) => earlier.with_look_of(learned),
        None => learned,
    };
    profile.keys = args.keys.unwrap_or(profile.keys);
    profile.window = args.source.window.clone().or(profile.window);
    Ok((destination, Learned { profile, sample, warnings: Vec::new(), fault: None }))
}

#[cfg(feature = "desktop")]
use live::from_game;

#[cfg(not(feature = "desktop"))]
fn from_game(_: &Args, _: &Asker) -> Outcome<(Destination, Learned)> {
    Err(input("this build has no desktop support; give pictures with --image"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::{Cli, Command};
    use clap::Parser;

    #[test]
    fn what_no_game_shows_outlasts_another_setup_unless_a_flag_changes_it() {
        let mut before = Profile::built_in("practice");
        (before.restart, before.fire_chain) = (vec![Key::Space], Some(6));
        let after = |line: &str| {
            let Command::Setup(args) = Cli::parse_from(line.split(' ')).command else {
                unreachable!("the line names setup")
            };
            let profile = amended(&args, Profile::built_in("practice"), Some(&before)).unwrap();
            (profile.restart, profile.fire_chain)
        };
        assert_eq!(after("rensaku setup"), (vec![Key::Space], Some(6)));
        let changed = after("rensaku setup --restart Return --set fire_chain=7");
        assert_eq!(changed, (vec![Key::Return], Some(7)));
    }
}
