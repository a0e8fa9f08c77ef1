//! `setup`

mod ask;
mod destination;
#[cfg(feature = "desktop")]
mod live;
mod pad;
mod rectangles;

use super::failure::{self, Outcome, input, note, say};
use super::show;
use super::source::Where;
use super::stop::StopKey;
use crate::calibrate::{self, Shot, Sightings};
use crate::devices::keys::{Key, Keys};
use crate::files;
use crate::profile::Profile;
use crate::profile::puyo::GameName;
use crate::vision::{Frame, Layout, Rect};
use ask::Asker;
use destination::Destination;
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
    /// Press no key: learn while you play. That is enough for --hint, and needs the rectangles
    #[arg(long)]
    watch: bool,
    /// The 6 by 12 visible cells [default: found by playing]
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
    /// Where the profile goes. One that is there is updated [default: the user's profiles folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    stop: StopKey,
    #[command(flatten)]
    source: Where,
}

/// What watching a game or its pictures came to.
struct Learned {
    profile: Profile,
    /// The picture to show a reading of.
    sample: Frame,
    warnings: Vec<String>,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if args.game == GameName::Pad {
        return pad::run(args, &Asker::new(args.yes), json);
    }
    if args.next.len() > 2 {
        return Err(input("--next was given more than twice; give the first two boxes only"));
    }
    // A slip in a flag should not come to light only after half a minute of play.
    amended(args, Profile::built_in("practice"), None)?;
    let asker = Asker::new(args.yes);
    let (destination, learned) =
        if args.image.is_empty() { from_game(args, &asker)? } else { from_pictures(args, &asker)? };
    let Learned { profile, sample, mut warnings } = learned;
    let profile = amended(args, profile, destination.profile())?;
    let text = match &destination.existing {
        None => crate::profile::document::render(&profile),
        Some((source, _)) => {
            let (text, kept) = crate::profile::document::updated(source, &profile, &given(args))
                .map_err(|error| failure::in_file("profile", &destination.path, error))?;
            warnings.extend((!kept.is_empty()).then(|| {
                format!(
                    "your own values of {} were kept; delete them to have them learned",
                    kept.join(", ")
                )
            }));
            text
        }
    };
    let profile = Profile::from_toml(&text).map_err(input)?;
    warnings.extend(calibrate::warnings(&profile.colours));
    let reading = profile.frame_reader().read(&sample).map_err(input)?;
    let preview =
        format!("It reads this, with `?` where it is unsure:\n{}", show::reading(&reading));
    destination.offer(&text, &preview, &warnings, "check the rectangles", &asker, json)?;
    if json {
        let file = destination.path.to_string_lossy();
        return say(
            json!({ "profile": file, "board": reading.field.rows(), "pairs": reading.pairs(), "warnings": warnings }),
        );
    }
    let command = match (&args.source.video, profile.window.is_some() || profile.region.is_some()) {
        (Some(_), _) => "play --video FILE",
        _ if args.watch || profile.device.is_some() => "play --hint",
        (None, true) => "play",
        (None, false) => "read IMAGE",
    };
    say(format!(
        "Saved {}. Next: rensaku {command} --profile {}",
        files::shown(&destination.path),
        destination.name
    ))
}

/// With what no game shows: from the flags, or else from the profile that was there `before`.
fn amended(args: &Args, mut profile: Profile, before: Option<&Profile>) -> Outcome<Profile> {
    if let Some(before) = before {
        profile.fire_chain = before.fire_chain.or(profile.fire_chain);
        if !before.restart.is_empty() {
            profile.restart.clone_from(&before.restart);
        }
    }
    if !args.restart.is_empty() {
        profile.restart.clone_from(&args.restart);
    }
    let edit =
        |profile: Profile, setting: &String| crate::profile::document::edited(&profile, setting);
    args.set.iter().try_fold(profile, edit).map_err(input)
}

/// The parts of a profile that flags set, and that so replace even the user's own edits.
fn given(args: &Args) -> Vec<String> {
    let flags = [
        (args.source.window.is_some(), "window"),
        (args.source.region.is_some(), "region"),
        (args.source.device.is_some(), "device"),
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
    let first = &args.image[0];
    let destination = Destination::choose(
        args.out.as_deref(),
        &args
            .source
            .window
            .clone()
            .unwrap_or_else(|| first.file_stem().unwrap_or_default().to_string_lossy().into()),
        Profile::from_toml,
    )?;
    let sample = files::picture::open(first)?;
    let layout = rectangles::obtain(args, asker, &sample, destination.profile(), || {
        note(format!("Measure in {}, from its top left corner.", files::shown(first)))
    })?;
    let shot = |path: &Path| {
        Shot::of(&files::picture::open(path)?, &layout)
            .map_err(|error| failure::in_file("picture", path, error))
    };
    let shots = args.image.iter().map(|path| shot(path)).collect::<Outcome<Vec<_>>>()?;
    let learned =
        calibrate::learn(&layout, &Sightings { shots, ..Sightings::default() }).map_err(input)?;
    // Pictures show nothing of how a game moves, so what a profile knew of that stays.
    let mut profile = destination.profile().unwrap_or(&learned).clone();
    profile.screen = Layout { axis_above: profile.screen.axis_above, ..learned.screen };
    profile.colours = crate::vision::colour::Palette {
        next_background: profile.colours.next_background,
        ..learned.colours
    };
    profile.keys = args.keys.unwrap_or(profile.keys);
    profile.window = args.source.window.clone().or(profile.window);
    Ok((destination, Learned { profile, sample, warnings: Vec::new() }))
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
