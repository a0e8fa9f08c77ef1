//! `read`

use super::failure::{self, Failure, Outcome, input};
use super::{pad, pictures, show};
use crate::files;
use crate::profile::puyo::GameName;
use crate::profile::{self, AnyProfile, Profile, ProfileError};
use crate::vision::{FrameReader, Reading, Rect};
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
    /// Read this field, not the profile's. If it is the other player's, NEXT is read on that side too
    #[arg(long, value_name = "X,Y,W,H")]
    field: Option<Rect>,
    /// Read these NEXT boxes, not the profile's
    #[arg(long, value_name = "X,Y,W,H")]
    next: Vec<Rect>,
}

impl From<ProfileError> for Failure {
    fn from(error: ProfileError) -> Self {
        match error {
            ProfileError::NoNextBox => input(format!("{error}; run `rensaku setup` with --next")),
            _ => input(error),
        }
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let (GameName::Puyo, AnyProfile::Puyo(profile)) = (args.game, profile::load(&args.profile)?)
    else {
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
    let layout = profile.screen.overridden(frame.dimensions().into(), args.field, &args.next);
    let reading = layout.and_then(|layout| FrameReader::new(layout, &profile.colours).read(&frame));
    reading.map_err(|error| failure::in_file("picture", path, error))
}
