//! The checks of the screen, the keys and ffmpeg.

use super::Verdict::{Fault, Fine, Warning};
use super::{Findings, Verdict};
use crate::cli::source::with_advice;
use crate::desktop::{self, DesktopGame, Followed, Listed, Source, video};
use crate::devices::{DeviceError, Screen, Timer, Wanted, whole_frame};
use crate::files::text::excerpt;
use crate::vision::{Frame, Rect};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// A whole window that takes longer to capture leaves too few frames to play by.
const SLOW: Duration = Duration::from_millis(60);
/// How many captures are timed, for the check and for a report.
const FEW: usize = 3;
const MANY: usize = 30;

/// The findings `for_report` name no window but the one that was asked about.
pub(super) fn examine(title: Option<&str>, for_report: bool) -> Findings {
    let mut findings = Findings::default();
    for monitor in desktop::monitors().unwrap_or_default() {
        let text = format!("{}, scaled to {:.0}%", monitor.place, monitor.scale * 100.0);
        findings.details.push(("monitor", text));
    }
    let mut checks = match desktop::list() {
        Ok(windows) => {
            let capture = match chosen(title, &windows, for_report) {
                Ok(window) => capture(&window, title.is_some(), for_report, &mut findings),
                Err(verdict) => verdict,
            };
            let (input, permissions) = input();
            let display = Fine(format!("{} windows are open", windows.len()));
            vec![
                ("display", display),
                ("capture", capture),
                ("input", input),
                ("permissions", permissions),
            ]
        }
        Err(missing @ DeviceError::NoPermission(_)) => {
            vec![("input", input().0), ("permissions", Fault(missing.to_string()))]
        }
        Err(cause) => vec![("display", Fault(with_advice(&cause)))],
    };
    checks.extend([("wayland", wayland()), ("ffmpeg", ffmpeg())]);
    Findings { checks, ..findings }
}

/// The window that was named, or else the front one.
fn chosen(title: Option<&str>, windows: &[Listed], for_report: bool) -> Result<Listed, Verdict> {
    let warning = |text: &str| Warning(text.into());
    match title {
        Some(title) => desktop::find_soon(title, None).map_err(|error| match error {
            DeviceError::NoSuchWindow { title, .. } if for_report => Fault(format!(
                "no window has `{title}` in its title; run this without --report to see the titles"
            )),
            error => Fault(with_advice(&error)),
        }),
        None if for_report => Err(warning("no window was tried; name the game with --window")),
        None => windows.iter().find(|window| !window.minimised).cloned().ok_or_else(|| {
            warning("no window is open to try a capture on; start the game, and run this again")
        }),
    }
}

/// The times of some captures, a frame apart, from the shortest.
fn times(
    game: &mut DesktopGame,
    wanted: Wanted,
    count: usize,
) -> Result<Vec<Duration>, DeviceError> {
    let mut times = Vec::new();
    for _ in 0..count {
        game.sleep(Duration::from_millis(16));
        let start = Instant::now();
        game.capture(wanted)?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times)
}

fn in_ms(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// The front window may be anything, so only one that `was_named` must pass.
fn capture(window: &Listed, was_named: bool, for_report: bool, findings: &mut Findings) -> Verdict {
    let source = Source::Window(Followed::new(window.clone(), Duration::ZERO));
    let (title, never_stopped) = (excerpt(&window.title), AtomicBool::new(false));
    let open = || DesktopGame::open(&source, false, &never_stopped);
    let mut measure = || -> Result<(Frame, Duration), DeviceError> {
        let mut game = open()?;
        let frame = game.capture(&whole_frame)?.1.clone();
        if for_report {
            // For a whole frame, another window may lie over a corner. For these halves it may not.
            let halves = |size| [0, 1].map(|row| Rect::whole(size).part([0, row], [1, 2])).to_vec();
            findings.frame = open()?.capture(&halves).ok().map(|(_, frame)| frame.clone());
            let quarter = |size| vec![Rect::whole(size).part([0, 0], [2, 2])];
            for (name, wanted) in
                [("whole captures", &whole_frame as Wanted), ("quarter captures", &quarter)]
            {
                let Ok(times) = times(&mut game, wanted, MANY) else { continue };
                let [least, median, most] = [0, MANY / 2, MANY - 1].map(|at| in_ms(times[at]));
                findings
                    .details
                    .push((name, format!("median {median} of {MANY}, from {least} to {most}")));
            }
        }
        Ok((frame, times(&mut game, &whole_frame, FEW)?[FEW / 2]))
    };
    let bad = if was_named { Fault } else { Warning };
    match measure() {
        Err(error) => bad(error.to_string()),
        Ok((frame, _)) if frame.pixels().all(|pixel| pixel.0[..3] == [0; 3]) => bad(format!(
            "`{title}` captures as black, as windows drawn by the GPU may; use --region, or choose a software video driver in the game"
        )),
        Ok((_, time)) if time > SLOW => {
            Warning(format!("`{title}` took {} to capture; make its window smaller", in_ms(time)))
        }
        Ok((frame, time)) => {
            Fine(format!("`{title}`, {}x{}, in {}", frame.width(), frame.height(), in_ms(time)))
        }
    }
}

/// The verdicts on input and on permissions.
fn input() -> (Verdict, Verdict) {
    let permissions = Fine(if cfg!(windows) {
        "none is needed, but a game run as administrator takes keys only from a program that is too"
            .into()
    } else {
        "nothing more is needed".into()
    });
    match desktop::check_input() {
        Ok(()) => (Fine("keys and the mouse can be driven".into()), permissions),
        Err(missing @ DeviceError::NoPermission(_)) => {
            (Warning("not allowed, so only hints will work".into()), Fault(missing.to_string()))
        }
        Err(error) => (Fault(error.to_string()), permissions),
    }
}

fn wayland() -> Verdict {
    if !desktop::is_wayland() {
        return Fine("not in use".into());
    }
    Warning(
        "only windows under XWayland are listed and take keys; for hints on any other window, use \
         `play --hint --device screen-cast`. To let the bot play, start the game with WAYLAND_DISPLAY \
         unset, SDL_VIDEODRIVER=x11 or QT_QPA_PLATFORM=xcb, and use --window rather than --region"
            .into(),
    )
}

fn ffmpeg() -> Verdict {
    let Some(version) = video::version() else {
        return Warning(format!(
            "ffmpeg is missing, and only --video and --device need it; {}",
            video::INSTALL
        ));
    };
    let cards: Vec<_> = (0..16)
        .map(|number| format!("/dev/video{number}"))
        .filter(|path| std::fs::exists(path).unwrap_or(false))
        .collect();
    Fine(format!(
        "version {}{}",
        excerpt(&version),
        if cards.is_empty() { String::new() } else { format!(", with {}", cards.join(", ")) }
    ))
}
