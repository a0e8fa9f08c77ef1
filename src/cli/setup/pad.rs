//! Setup for Puzzle & Dragons. It only has to find the board, and sends no input.

use super::destination::{self, Draft};
use super::{Args, Asker};
use crate::cli::failure::{Outcome, input};
use crate::cli::pad::show;
use crate::files;
use crate::profile::file::ProfileFile;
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
    let file = destination::open(args, window.as_deref().unwrap_or("pad"), PadProfile::from_toml)?;
    let size = frame.dimensions().into();
    let grid = match args.field {
        Some(field) if field.fits(size) => Grid::in_rect(&frame, field),
        Some(field) => return Err(input(format!("the field {field} reaches outside the picture, which is {}x{}", size[0], size[1]))),
        None => orbs::find(&frame).ok_or_else(|| input("no board can be seen; open a dungeon, or say where the board is with --field X,Y,W,H"))?,
    };
    let seen = orbs::read(&frame, &grid).seen;
    let warning = show::unread_places(&seen).map(|places| {
        format!(
            "{places}. `play` waits until every orb reads. If they show plainly, correct the board's \
             place with --field X,Y,W,H, or choose the game's own orbs in place of a skin"
        )
    });
    let merge = |file: &ProfileFile<PadProfile>| {
        let mut profile = file.profile().cloned().unwrap_or_default();
        if window.is_some() || args.image.is_empty() {
            (profile.window, profile.region, profile.device) =
                (window.clone(), args.source.region, args.source.device.clone());
            profile.device_mode = args.source.device_mode;
        }
        profile.screen = Some(Place { size, field: grid.rect, board: grid.size });
        args.set.iter().try_for_each(|setting| profile.set(setting)).map_err(input)?;
        profile.check().map_err(input)?;
        let rows = show::board(&seen, |_| false).join("\n");
        Ok(Draft {
            text: profile.render(file.text()),
            preview: format!(
                "The profile reads this at {}, with `?` where it is unsure:\n{rows}",
                grid.rect
            ),
            reading: json!({ "board": seen, "field": grid.rect }),
            warnings: warning.iter().cloned().collect(),
            next_command: "play",
        })
    };
    destination::offer(file, merge, "give the board's place with --field", asker, json)
}

/// A frame with a board in it, if one shows soon, and the window's title.
#[cfg(feature = "desktop")]
fn snapshot(args: &Args, asker: &Asker) -> Outcome<(Frame, Option<String>)> {
    use crate::calibrate::probe::Prober;
    use crate::cli::failure::note;
    let source = super::live::source(args, asker)?;
    let title =
        args.source.window.clone().or(source.window().map(|window| window.first.steady_title()));
    let mut game = crate::desktop::DesktopGame::open(&source, false, crate::cli::stop::flag())?;
    let mut prober = Prober::watching(&mut game, |progress| note(progress));
    loop {
        let (at, frame) = prober.next_frame()?;
        if args.field.is_some() || at.as_secs() >= 5 || orbs::find(&frame).is_some() {
            return Ok((frame, title));
        }
    }
}

#[cfg(not(feature = "desktop"))]
fn snapshot(_: &Args, _: &Asker) -> Outcome<(Frame, Option<String>)> {
    Err(input("this build has no desktop support; give a picture with --image"))
}
