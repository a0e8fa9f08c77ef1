//! Setup for Puzzle & Dragons, which has only to find the board. It sends no input.

use super::{Args, Asker, Destination};
use crate::cli::failure::{Outcome, input, say};
use crate::cli::pad::show;
use crate::files;
use crate::profile::pad::{PadProfile, Place};
use crate::vision::Frame;
use crate::vision::orbs::{self, Grid};
use serde_json::json;

pub(super) fn run(args: &Args, asker: &Asker, json: bool) -> Outcome {
    if args.keys.is_some() || !args.next.is_empty() || args.source.video.is_some() {
        return Err(input("--keys, --next and --video are for Puyo; leave them out"));
    }
    let (frame, window) = match args.image.first() {
        Some(path) => (files::picture::open(path)?, args.source.window.clone()),
        None => snapshot(args, asker)?,
    };
    let destination = Destination::choose(
        args.out.as_deref(),
        window.as_deref().unwrap_or("pad"),
        PadProfile::from_toml,
    )?;
    let size = frame.dimensions().into();
    let grid = match args.field {
        Some(field) if field.fits(size) => Grid::in_rect(&frame, field),
        Some(field) => return Err(input(format!("the field {field} reaches outside the picture, which is {}x{}", size[0], size[1]))),
        None => orbs::find(&frame).ok_or_else(|| input("no board can be seen; open a dungeon, or say where the board is with --field X,Y,W,H"))?,
    };
    let mut profile = destination.profile().cloned().unwrap_or_default();
    if window.is_some() || args.image.is_empty() {
        (profile.window, profile.region, profile.device) =
            (window, args.source.region, args.source.device.clone());
    }
    profile.screen = Some(Place { size, field: grid.rect, board: grid.size });
    for setting in &args.set {
        let timing = &mut profile.timing;
        let (slot, value) = match setting
            .to_lowercase()
            .replace(' ', "")
            .trim_start_matches("timing.")
            .split_once('=')
        {
            Some(("drag_ms", value)) => (Some(&mut timing.drag_ms), value.parse().ok()),
            Some(("step_ms", value)) => (Some(&mut timing.step_ms), value.parse().ok()),
            Some(("settle_ms", value)) => (Some(&mut timing.settle_ms), value.parse().ok()),
            _ => (None, None),
        };
        let (slot, value) = slot.zip(value).ok_or_else(|| input("--set takes timing.drag_ms, timing.step_ms or timing.settle_ms, and a whole number"))?;
        *slot = value;
    }
    profile.check().map_err(input)?;

    let seen = orbs::read(&frame, &grid).seen;
    let preview = format!(
        "It reads this at {}, with `?` where it is unsure:\n{}",
        grid.rect,
        show::board(&seen, |_| false).join("\n")
    );
    let text = profile.render(destination.existing.as_ref().map(|existing| existing.0.as_str()));
    destination.offer(&text, &preview, &[], "give the board's place with --field", asker, json)?;
    if json {
        return say(
            json!({ "profile": destination.path.to_string_lossy(), "board": seen, "field": grid.rect, "warnings": [] }),
        );
    }
    let shown = files::shown(&destination.path);
    say(format!("Saved {shown}. Next: rensaku play --profile {}", destination.name))
}

/// A frame with a board in it, if one shows soon, and the window's title.
#[cfg(feature = "desktop")]
fn snapshot(args: &Args, asker: &Asker) -> Outcome<(Frame, Option<String>)> {
    use crate::calibrate::probe::Console;
    use crate::cli::failure::{self, note};
    let source = super::live::source(args, asker)?;
    let title =
        args.source.window.clone().or(source.window().map(|window| window.first.title.clone()));
    let mut console =
        crate::desktop::LiveConsole::open(&source, None, crate::cli::stop::flag(), |news| {
            note(news)
        })
        .map_err(failure::run)?;
    loop {
        let (at, frame) = console.look().map_err(failure::run)?;
        if args.field.is_some() || at.as_secs() >= 5 || orbs::find(&frame).is_some() {
            return Ok((frame, title));
        }
    }
}

#[cfg(not(feature = "desktop"))]
fn snapshot(_: &Args, _: &Asker) -> Outcome<(Frame, Option<String>)> {
    Err(input("this build has no desktop support; give a picture with --image"))
}
