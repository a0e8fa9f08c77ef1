//! `read`

use super::failure::{self, Failure, Outcome, input};
use super::{pad, pictures, show};
use crate::files;
use crate::profile::puyo::GameName;
use crate::profile::{self, AnyProfile, ProfileError};
use crate::vision::{
    FoundField, Frame, FrameReader, Layout, LayoutError, NoField, Reading, Rect, find_fields, orbs,
};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// PNG, JPEG, BMP, GIF or WebP files
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// A built-in or saved profile, or a profile file [default: none; every field is found and read]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// The game in the pictures: puyo or pad
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// Read this field only. If it is the other player's in a profile, NEXT is read on that side too
    #[arg(long, value_name = "X,Y,W,H")]
    field: Option<Rect>,
    /// Read these NEXT boxes, not the profile's or those that are found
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
    let profile = match (args.game, args.profile.as_deref().map(profile::load).transpose()?) {
        (GameName::Puyo, Some(AnyProfile::Puyo(profile))) => Some(profile),
        (GameName::Puyo, None) => None,
        _ => return pad::read::run(&args.images, args.field, json),
    };
    pictures::print_each(&args.images, json, |path| {
        let frame = files::picture::open(path)?;
        let Some(profile) = &profile else {
            let fields =
                fields(args, &frame).map_err(|cause| failure::in_file("picture", path, cause))?;
            let answers =
                fields.iter().map(|found| answer(path, Some(found), &found.read(&frame), json));
            return Ok(answers.collect::<Vec<_>>().join("\n"));
        };
        let layout = profile.screen.overridden(frame.dimensions().into(), args.field, &args.next);
        let reading =
            layout.and_then(|layout| FrameReader::new(layout, Some(&profile.colours)).read(&frame));
        let reading = reading.map_err(|error| failure::in_file("picture", path, error))?;
        Ok(answer(path, None, &reading, json))
    })
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("{0}, or say where it is with --field")]
    NoField(NoField),
    #[error("it shows Puzzle & Dragons, and no Puyo field; add --game pad")]
    OtherGame,
    #[error(transparent)]
    Layout(#[from] LayoutError),
}

/// The fields that are found. With rectangles given, only the one field that those belong to.
fn fields(args: &Args, frame: &Frame) -> Result<Vec<FoundField>, Unreadable> {
    let mut fields = find_fields(frame);
    if let Some(field) = args.field {
        let is_given = |found: &FoundField| found.layout.field.x.abs_diff(field.x) < field.w / 2;
        let layout = Layout::new(frame.dimensions().into(), field, Vec::new());
        let mut given = fields.into_iter().find(is_given).unwrap_or(FoundField {
            side: 1,
            layout,
            edition: None,
        });
        given.layout.field = field;
        fields = vec![given];
    }
    let Some(first) = fields.first_mut() else {
        let is_other_game = orbs::find(frame).is_some();
        return Err(if is_other_game {
            Unreadable::OtherGame
        } else {
            Unreadable::NoField(NoField::AtAll)
        });
    };
    if !args.next.is_empty() {
        first.layout.next.clone_from(&args.next);
        fields.truncate(1);
    }
    fields[0].layout.check()?;
    Ok(fields)
}

fn answer(path: &Path, found: Option<&FoundField>, reading: &Reading, json: bool) -> String {
    if !json {
        let heading = found.map_or(String::new(), |found| {
            let edition =
                found.edition.map_or(String::new(), |edition| format!(" of {}", edition.title()));
            format!(", side {}{edition}, at {}", found.side, found.layout.field)
        });
        return format!("{}{heading}\n{}\n", files::shown(path), show::reading(reading));
    }
    let mut line = json!({ "file": path.to_string_lossy() });
    if let Some(FoundField { side, layout, edition }) = found {
        let Rect { x, y, w, h } = layout.field;
        (line["side"], line["field"]) = (json!(side), json!([x, y, w, h]));
        edition.inspect(|edition| line["edition"] = json!(edition.to_string()));
    }
    (line["board"], line["pairs"]) = (json!(reading.field.rows()), json!(reading.pairs()));
    line.to_string()
}
