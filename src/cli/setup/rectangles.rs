//! The field and the NEXT boxes where setup can't find them by playing: from flags, from the profile
//! that is there, as found in the picture, by two clicks on a picture, or typed.

use super::{Args, Asker};
use crate::cli::failure::{Outcome, input, note};
use crate::profile::Profile;
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::{FoundField, Frame, Layout, LayoutError, NotARectangle, Rect};

const BOXES: [&str; 2] = ["The coming pair's NEXT box", "The NEXT box after that"];

/// What the flags say, if they give the field.
pub(super) fn given(args: &Args, frame: &Frame) -> Outcome<Option<Layout>> {
    let layout =
        args.field.map(|field| Layout::new(frame.dimensions().into(), field, args.next.clone()));
    layout.map(checked).transpose().map_err(input)
}

/// The rectangles of the profile that is there, if they suit the frame. Otherwise, unless the field was
/// given, those that `search` finds.
pub(super) fn earlier(
    args: &Args,
    frame: &Frame,
    profile: Option<&Profile>,
    search: impl FnOnce() -> Option<FoundField>,
) -> Option<Layout> {
    let stored = profile.and_then(|profile| profile.screen.resized(frame.dimensions().into()).ok());
    stored.or_else(|| {
        let layout = args.field.is_none().then(search)??.layout;
        note(format!("Found the field at {}. To use another, give it with --field.", layout.field));
        Some(layout)
    })
}

/// `earlier` is from a profile or a search. `hint` says where to measure, before anything has to be
/// typed.
pub(super) fn obtain(
    args: &Args,
    asker: &Asker,
    frame: &Frame,
    earlier: Option<Layout>,
    hint: impl FnOnce(),
) -> Outcome<Layout> {
    let size = frame.dimensions().into();
    let mut clicking = asker.may_click();
    let mut layout = match (args.field, earlier) {
        (field, Some(earlier)) => Layout::new(size, field.unwrap_or(earlier.field), earlier.next),
        (Some(field), None) => Layout::new(size, field, Vec::new()),
        (None, None) => {
            asker.needs("--field X,Y,W,H")?;
            let fits = |field| checked(Layout::new(size, field, Vec::new()));
            let clicked = clicking
                .then(|| click(frame, "The field's 6 by 12 cells", [WIDTH, VISIBLE]))
                .flatten();
            match clicked.and_then(|field| fits(field).ok()) {
                Some(layout) => layout,
                None => {
                    clicking = false;
                    hint();
                    asker.ask("The field's 6 by 12 cells, as x,y,w,h", |answer| {
                        fits(answer.parse()?)
                    })?
                }
            }
        }
    };
    if !args.next.is_empty() {
        layout.next.clone_from(&args.next);
    }
    for which in
        BOXES.into_iter().take(if layout.next.is_empty() && asker.may_ask() { 2 } else { 0 })
    {
        let with = |rect: Rect| {
            checked(Layout { next: [&layout.next[..], &[rect]].concat(), ..layout.clone() })
        };
        let more = if clicking {
            click(frame, which, [1, 2]).and_then(|rect| with(rect).ok())
        } else {
            let typed =
                |answer: &str| (!answer.is_empty()).then(|| with(answer.parse()?)).transpose();
            asker.ask(&format!("{which}, as x,y,w,h (Enter if none)"), typed)?
        };
        let Some(more) = more else { break };
        layout = more;
    }
    checked(layout).map_err(input)
}

#[cfg(feature = "desktop")]
fn click(frame: &Frame, what: &str, parts: [usize; 2]) -> Option<Rect> {
    let request = format!("{what}: click two opposite corners, or press Escape");
    note(format!("{request}."));
    crate::cli::stop::asking(|| crate::desktop::pick(frame, &request, parts)).ok()?
}

#[cfg(not(feature = "desktop"))]
fn click(_: &Frame, _: &str, _: [usize; 2]) -> Option<Rect> {
    None
}

#[derive(Debug, thiserror::Error)]
enum BadRectangle {
    #[error(transparent)]
    Syntax(#[from] NotARectangle),
    #[error(transparent)]
    Layout(#[from] LayoutError),
}

fn checked(layout: Layout) -> Result<Layout, BadRectangle> {
    layout.check()?;
    Ok(layout)
}
