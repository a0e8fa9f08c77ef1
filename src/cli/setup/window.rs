//! Setup beside a running game.

use super::{Args, Asker, Destination, Learned};
use crate::calibrate::probe::{self, Console, ProbeError};
use crate::cli::failure::{self, Failure, Outcome, input, note};
use crate::cli::{files, stop};
use crate::desktop::{self, GameWindow, Listed, Target, WindowConsole};
use crate::live::threads::{CaptureError, Screen};
use crate::text;
use crate::vision::Frame;
use std::time::Duration;

const FOCUS_WAIT: Duration = Duration::from_secs(30);

pub(super) fn from_window(args: &Args, asker: &Asker) -> Outcome<(Destination, Learned)> {
    let window = match &args.window {
        Some(title) => desktop::find(title, None).map_err(input)?,
        None => choose(asker)?,
    };
    let title = args.window.clone().unwrap_or_else(|| window.title.clone());
    let destination = Destination::choose(args, &title)?;
    let frame = GameWindow::open(&window).map_err(failure::run)?.capture();
    let frame = frame
        .map_err(|(CaptureError::Hidden(cause) | CaptureError::Gone(cause))| failure::run(cause))?;
    let layout =
        super::layout(args, asker, &frame, destination.profile(), || offer_snapshot(&frame))?;
    if layout.next.is_empty() {
        return Err(input("playing needs a NEXT box; give it with --next X,Y,W,H"));
    }
    let usual = destination.profile().map(|profile| profile.keys).unwrap_or_default();
    let keys = match args.keys {
        None if asker.may_ask() => asker.ask(&format!("The keys [{usual}]"), |answer| {
            if answer.is_empty() { Ok(usual) } else { answer.parse() }
        })?,
        given => given.unwrap_or(usual),
    };

    let target = Target { window, keys };
    let mut console = WindowConsole::open(&target, stop::flag(), |news| note(format!("{news}...")))
        .map_err(failure::run)?;
    if !console.await_focus(Duration::ZERO) {
        note("Start a game, and click its window. Setup will play a few pairs.");
    }
    if !console.await_focus(FOCUS_WAIT) {
        return Err(failure::run(
            "the game's window never got the focus; click it once setup has started",
        ));
    }
    let (mut profile, warnings) = probe::probe(&mut console, &layout, keys).map_err(failed)?;
    // The preview should not be of a frame in which NEXT is on the move.
    let reader = profile.reader();
    let mut sample = frame;
    for _ in 0..40 {
        sample = console.look().map_err(failed)?.1;
        if reader.read(&sample).is_ok_and(|reading| reading.first_pair().is_some()) {
            break;
        }
    }
    profile.window = Some(title);
    Ok((destination, Learned { profile, sample, warnings }))
}

fn failed(error: ProbeError) -> Failure {
    match error {
        ProbeError::Window(cause) => failure::run(cause),
        ProbeError::Learn(cause) => input(cause),
    }
}

fn choose(asker: &Asker) -> Outcome<Listed> {
    asker.needs("--window TITLE or --image FILE")?;
    let windows = desktop::list().map_err(input)?;
    if windows.is_empty() {
        return Err(input("no window is open; start the game, or give pictures with --image"));
    }
    for (number, window) in (1..).zip(&windows) {
        note(format!(
            "{number:>3}  {} ({}x{})",
            text::excerpt(&window.title),
            window.size[0],
            window.size[1]
        ));
    }
    asker.ask("Which is the game", |answer| match answer.parse::<usize>() {
        Ok(number) => windows
            .get(number.wrapping_sub(1))
            .cloned()
            .ok_or(format!("give a number from 1 to {}", windows.len())),
        Err(_) if answer.is_empty() => Err("give its number or its title".into()),
        Err(_) => desktop::find(answer, None),
    })
}

/// Saves the window's picture, for the user to measure the rectangles in.
fn offer_snapshot(frame: &Frame) {
    let path = files::sessions_folder().with_file_name("setup.png");
    let mut png = std::io::Cursor::new(Vec::new());
    if frame.write_to(&mut png, image::ImageFormat::Png).is_ok()
        && files::save(&path, png.get_ref()).is_ok()
    {
        note(format!(
            "The window's picture is {}. Measure in it, from its top left corner.",
            files::shown(&path)
        ));
    }
}
