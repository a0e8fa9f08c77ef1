//! `read`

use super::failure::{self, Outcome, input};
use super::{pad, pictures, show};
use crate::files;
use crate::profile::Profile;
use crate::profile::pad::PadProfile;
use crate::profile::puyo::{BUILT_IN, GameName};
use crate::vision::{FrameReader, Layout, LayoutError, Reading, Rect};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// PNG, JPEG, BMP, GIF or WebP files
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// A built-in or saved profile, or a profile file
    #[arg(long, value_name = "NAME|FILE", default_value = "practice")]
    profile: String,
    /// The game in the pictures: puyo, or pad, which needs no profile
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// In place of the profile's field. For the other player's side, NEXT is mirrored with it
    #[arg(long, value_name = "X,Y,W,H")]
    field: Option<Rect>,
    /// In place of the profile's NEXT boxes
    #[arg(long, value_name = "X,Y,W,H")]
    next: Vec<Rect>,
}

pub(super) fn load_profile(name: &str) -> Outcome<Profile> {
    match load_any(name)? {
        AnyProfile::Puyo(profile) => Ok(*profile),
        AnyProfile::Pad(_) => Err(input("that profile is for Puzzle & Dragons; give one of Puyo")),
    }
}

pub(super) enum AnyProfile {
    Puyo(Box<Profile>),
    Pad(PadProfile),
}

pub(super) fn load_any(name: &str) -> Outcome<AnyProfile> {
    let parse = |source: &str| match GameName::of_profile(source) {
        GameName::Puyo => {
            Profile::from_toml(source).map(|profile| AnyProfile::Puyo(Box::new(profile)))
        }
        GameName::Pad => PadProfile::from_toml(source).map(AnyProfile::Pad),
    };
    Ok(files::folders::load_named(
        "profile",
        name,
        &[&BUILT_IN[..], &[crate::profile::pad::BUILT_IN]].concat(),
        parse,
    )?)
}

/// A profile with all that following a game needs.
pub(super) fn playable(profile: Profile) -> Outcome<Profile> {
    let boxless = "the profile has no NEXT box, and following a game needs one; run `rensaku setup` with --next";
    Some(profile).filter(|profile| !profile.screen.next.is_empty()).ok_or_else(|| input(boxless))
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let (GameName::Puyo, AnyProfile::Puyo(profile)) = (args.game, load_any(&args.profile)?) else {
        return pad::read::run(&args.images, args.field, json);
    };
    pictures::print_each(&args.images, json, |path| {
        let (file, reading) = (path.to_string_lossy(), read(args, &profile, path)?);
        Ok(if json {
            json!({ "file": file, "board": reading.field.rows(), "pairs": reading.pairs() })
                .to_string()
        } else {
            format!("{}\n{}\n", files::shown(path), show::reading(&reading))
        })
    })
}

fn read(args: &Args, profile: &Profile, path: &Path) -> Outcome<Reading> {
    let frame = files::picture::open(path)?;
    let layout = layout(args, &profile.screen, [frame.width(), frame.height()]);
    let reading = layout.and_then(|layout| FrameReader::new(layout, &profile.colours).read(&frame));
    reading.map_err(|error| failure::in_file("picture", path, error))
}

fn layout(args: &Args, own: &Layout, size: [u32; 2]) -> Result<Layout, LayoutError> {
    if args.field.is_none() && args.next.is_empty() {
        return Ok(own.clone());
    }
    let mut layout = match (own.resized(size), args.field) {
        (Ok(layout), None) => layout,
        (Ok(layout), Some(field)) => layout.with_field(field),
        // A cropped picture: only what the flags give can be found in it.
        (Err(_), Some(field)) => Layout { size, field, next: Vec::new(), ..*own },
        (Err(error), None) => return Err(error),
    };
    if !args.next.is_empty() {
        layout.next.clone_from(&args.next);
    }
    layout.check().map(|()| layout)
}
