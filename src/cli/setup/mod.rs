//! `setup`

mod ask;
#[cfg(feature = "desktop")]
mod window;

use super::failure::{Outcome, input, note, say};
use super::{files, pictures, show};
use crate::calibrate::keys::Keys;
use crate::calibrate::profile::GameName;
use crate::calibrate::{self, Profile, Shot};
use crate::vision::{Frame, Layout, Rect};
use ask::Asker;
use serde_json::json;
use std::path::{Path, PathBuf};

/// Pictures that one run may be given.
const MOST_PICTURES: usize = 500;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to set up
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// The game window's title, or a part of it. Setup plays a few pairs in it
    #[arg(long, value_name = "TITLE")]
    window: Option<String>,
    /// Learn from these pictures, all of one size, instead of from a window
    #[arg(long, value_name = "FILE", num_args = 1..)]
    image: Vec<PathBuf>,
    /// The 6 by 12 visible cells
    #[arg(long, value_name = "X,Y,W,H")]
    field: Option<Rect>,
    /// A NEXT box, with the axis below. Give the coming pair's first, and the one after if there is one
    #[arg(long, value_name = "X,Y,W,H")]
    next: Vec<Rect>,
    /// The game's keys [default: left=Left,right=Right,down=Down,cw=x,ccw=z]
    #[arg(long, value_name = "BUTTON=KEY,...")]
    keys: Option<Keys>,
    /// Set any value of the profile, such as rules.hidden_pops=true
    #[arg(long, value_name = "TABLE.KEY=VALUE")]
    set: Vec<String>,
    /// Ask nothing
    #[arg(long, short)]
    yes: bool,
    /// Where the profile goes. One that is there is updated [default: the user's profiles folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// What watching a game or its pictures came to.
struct Learned {
    profile: Profile,
    /// The picture to show a reading of.
    sample: Frame,
    warnings: Vec<String>,
}

/// Where the profile goes, and what is there already.
struct Destination {
    path: PathBuf,
    /// What `--profile` takes to mean this one.
    name: String,
    existing: Option<(String, Profile)>,
}

impl Destination {
    /// Without `--out`, the profile is named after `subject`.
    fn choose(args: &Args, subject: &str) -> Outcome<Self> {
        let lowered = subject.to_lowercase();
        let words: Vec<_> =
            lowered.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name: String = if words.is_empty() {
            "game".into()
        } else {
            words.join("-").chars().take(40).collect()
        };
        let (path, name) = match &args.out {
            Some(path) => (path.clone(), files::shown(path)),
            None => (files::config_folder("profiles").join(format!("{name}.toml")), name),
        };
        let source =
            path.is_file().then(|| files::read("profile", &path, files::SMALL)).transpose()?;
        let existing =
            source.filter(|source| !source.trim().is_empty()).map(
                |source| match Profile::from_toml(&source) {
                    Ok(profile) => Ok((source, profile)),
                    Err(error) => Err(files::fault(
                        "profile",
                        &path,
                        format!("{error}. It was left alone: mend it, or choose another --out"),
                    )),
                },
            );
        Ok(Self { existing: existing.transpose()?, path, name })
    }

    fn profile(&self) -> Option<&Profile> {
        self.existing.as_ref().map(|existing| &existing.1)
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if args.next.len() > 2 {
        return Err(input("--next was given more than twice; give the first two boxes only"));
    }
    // A slip in a flag should not come to light only after half a minute of play.
    args.set
        .iter()
        .try_fold(Profile::built_in("practice"), |profile, setting| {
            calibrate::edited(&profile, setting)
        })
        .map_err(input)?;
    let asker = Asker::new(args.yes);
    let (destination, learned) = if args.image.is_empty() {
        from_window(args, &asker)?
    } else {
        from_pictures(args, &asker)?
    };
    let Learned { profile, sample, mut warnings } = learned;
    let profile = args
        .set
        .iter()
        .try_fold(profile, |profile, setting| calibrate::edited(&profile, setting))
        .map_err(input)?;
    let text = match &destination.existing {
        None => calibrate::render(&profile),
        Some((source, _)) => {
            let (text, kept) = calibrate::updated(source, &profile, &given(args))
                .map_err(|error| files::fault("profile", &destination.path, error))?;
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
    let reading = profile.reader().read(&sample).map_err(input)?;
    let preview =
        format!("It reads this, with `?` where it is unsure:\n{}", show::reading(&reading));
    if json {
        note(preview)
    } else {
        say(preview)?
    }
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    if !asker.confirm(&format!("Save it as {}?", files::shown(&destination.path)))? {
        return Err(super::failure::run(
            "nothing was saved; check the rectangles, and run setup again",
        ));
    }
    files::save(&destination.path, text.as_bytes())?;
    if json {
        let file = destination.path.to_string_lossy();
        return say(
            json!({ "profile": file, "board": reading.field.rows(), "pairs": reading.pairs(), "warnings": warnings }),
        );
    }
    let command = if profile.window.is_some() { "play" } else { "read IMAGE" };
    say(format!(
        "Saved {}. Next: rensaku {command} --profile {}",
        files::shown(&destination.path),
        destination.name
    ))
}

/// The parts of a profile that flags set, and that so replace even the user's own edits.
fn given(args: &Args) -> Vec<String> {
    let flags = [
        (args.window.is_some(), "window"),
        (args.field.is_some(), "screen.field"),
        (args.field.is_some(), "screen.size"),
        (!args.next.is_empty(), "screen.next"),
        (args.keys.is_some(), "keys"),
    ];
    let set = args.set.iter().map(|setting| {
        setting.split(['.', '=']).take(2).collect::<Vec<_>>().join(".").to_lowercase()
    });
    flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.into()).chain(set).collect()
}

/// The rectangles: from the flags, else from the profile that is there, else by asking.
fn layout(
    args: &Args,
    asker: &Asker,
    frame: &Frame,
    before: Option<&Profile>,
    mut hint: impl FnMut(),
) -> Outcome<Layout> {
    let size = [frame.width(), frame.height()];
    let before = before.and_then(|profile| profile.screen.resized(size).ok());
    let mut layout = match (args.field, before) {
        (field, Some(before)) => Layout::new(size, field.unwrap_or(before.field), before.next),
        (Some(field), None) => Layout::new(size, field, Vec::new()),
        (None, None) => {
            asker.needs("--field X,Y,W,H")?;
            hint();
            let fits = |field| Layout::new(size, field, Vec::new());
            asker.ask("The field's 6 by 12 cells, as x,y,w,h", |answer| {
                checked(fits(answer.parse()?))
            })?
        }
    };
    if !args.next.is_empty() {
        layout.next.clone_from(&args.next);
    }
    for which in ["The coming pair's NEXT box", "The NEXT box after that"]
        .into_iter()
        .filter(|_| asker.may_ask())
        .take(if layout.next.is_empty() { 2 } else { 0 })
    {
        let with = |answer: &str| {
            Ok([layout.next.clone(), vec![answer.parse()?]].concat())
                .and_then(|next| checked(Layout { next, ..layout.clone() }))
        };
        match asker.ask(&format!("{which}, as x,y,w,h (Enter if none)"), |answer| {
            (!answer.is_empty()).then(|| with(answer)).transpose()
        })? {
            Some(more) => layout = more,
            None => break,
        }
    }
    checked(layout).map_err(input)
}

fn checked(layout: Layout) -> Result<Layout, String> {
    layout.check().map(|()| layout).map_err(|error| error.to_string())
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
        args,
        &args
            .window
            .clone()
            .unwrap_or_else(|| first.file_stem().unwrap_or_default().to_string_lossy().into()),
    )?;
    let sample = pictures::open(first)?;
    let layout = layout(args, asker, &sample, destination.profile(), || {
        note(format!("Measure in {}, from its top left corner.", files::shown(first)))
    })?;
    let shot = |path: &Path| {
        Shot::of(&pictures::open(path)?, &layout)
            .map_err(|error| files::fault("picture", path, error))
    };
    let shots = args.image.iter().map(|path| shot(path)).collect::<Outcome<Vec<_>>>()?;
    let learned = calibrate::learn(&layout, &shots, 0.0).map_err(input)?;
    // Pictures show nothing of how a game moves, so what a profile knew of that stays.
    let mut profile = destination.profile().unwrap_or(&learned).clone();
    profile.screen = Layout { axis_above: profile.screen.axis_above, ..learned.screen };
    profile.colours = crate::vision::colour::Palette {
        next_background: profile.colours.next_background,
        ..learned.colours
    };
    profile.keys = args.keys.unwrap_or(profile.keys);
    profile.window = args.window.clone().or(profile.window);
    Ok((destination, Learned { profile, sample, warnings: Vec::new() }))
}

#[cfg(feature = "desktop")]
use window::from_window;

#[cfg(not(feature = "desktop"))]
fn from_window(_: &Args, _: &Asker) -> Outcome<(Destination, Learned)> {
    Err(input("this build has no desktop support; give pictures with --image"))
}
