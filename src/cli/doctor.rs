//! `doctor`

use super::failure::{self, Outcome, say};
use super::source::SourceFlags;
use crate::files;
use console::style;
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Check that this window can be captured too
    #[arg(long, value_name = "TITLE")]
    window: Option<String>,
}

/// What was found, and what to do about it.
enum Verdict {
    Fine(String),
    /// Some uses won't work.
    Warning(String),
    /// Playing won't work.
    Fault(String),
}

use Verdict::{Fault, Fine, Warning};

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let mut checks =
        desktop::checks(&SourceFlags { window: args.window.clone(), ..SourceFlags::default() });
    checks.push(("folders", folders()));
    for (check, verdict) in &checks {
        let (status, text) = match verdict {
            Fine(text) => (style("ok").green(), text),
            Warning(text) => (style("warning").yellow(), text),
            Fault(text) => (style("failed").red(), text),
        };
        // A fault's text is its cause, a semicolon and its fix.
        let parts = text.split_once("; ").filter(|_| !matches!(verdict, Fine(_)));
        let (found, fix) = parts.map_or((text.as_str(), None), |(found, fix)| (found, Some(fix)));
        if json {
            let (status, ok) =
                (status.force_styling(false).to_string(), !matches!(verdict, Fault(_)));
            say(json!({ "check": check, "ok": ok, "status": status, "found": found, "fix": fix }))?;
        } else {
            say(format!("{status:<8}{check:<13}{found}"))?;
            fix.iter().try_for_each(|fix| say(format!("{:21}To fix it: {fix}", "")))?;
        }
    }
    match checks.iter().filter(|check| matches!(check.1, Fault(_))).count() {
        0 => Ok(()),
        faults => Err(failure::run(format!(
            "{faults} of the checks failed, so playing through the screen won't work yet"
        ))),
    }
}

fn folders() -> Verdict {
    let (profiles, sessions) = (files::folders::config("profiles"), files::folders::sessions());
    for folder in [&profiles, &sessions] {
        let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(".".as_ref());
        if let Err(error) = tempfile::tempfile_in(existing) {
            let folder = files::shown(folder);
            return Warning(format!(
                "{folder} can't be written ({error}); change its permissions, or use --out and --log"
            ));
        }
    }
    Fine(format!("profiles in {}, logs in {}", files::shown(&profiles), files::shown(&sessions)))
}

#[cfg(not(feature = "desktop"))]
mod desktop {
    use super::*;

    pub(super) fn checks(_: &SourceFlags) -> Vec<(&'static str, Verdict)> {
        vec![(
            "display",
            Fault("this build has no desktop support; install it with the default features".into()),
        )]
    }
}

#[cfg(feature = "desktop")]
mod desktop {
    use super::*;
    use crate::cli::failure::Failure;
    use crate::cli::source::{ProfileSource, with_advice};
    use crate::desktop::{self, DesktopGame, Followed, Listed, Source, video};
    use crate::devices::{Screen, whole_frame};
    use crate::files::text::excerpt;
    use std::sync::atomic::AtomicBool;
    use std::time::{Duration, Instant};

    /// A whole window that takes longer to capture leaves too few frames to play by.
    const SLOW: Duration = Duration::from_millis(60);

    pub(super) fn checks(wanted: &SourceFlags) -> Vec<(&'static str, Verdict)> {
        let mut checks = match desktop::list() {
            Ok(windows) => vec![
                ("display", Fine(format!("{} windows are open", windows.len()))),
                ("capture", capture(wanted, &windows)),
                (
                    "input",
                    desktop::check_input().map_or_else(
                        |error| Fault(error.to_string()),
                        |()| Fine("keys and the mouse can be driven".into()),
                    ),
                ),
                ("permissions", permissions(&windows)),
            ],
            Err(cause) => vec![("display", Fault(with_advice(&cause)))],
        };
        checks.extend([("wayland", wayland()), ("ffmpeg", ffmpeg())]);
        checks
    }

    fn capture(wanted: &SourceFlags, windows: &[Listed]) -> Verdict {
        let front = windows.iter().find(|window| !window.minimised);
        let source = match wanted.live(ProfileSource::default()) {
            Err(Failure::Input(cause) | Failure::Run(cause)) => return Fault(cause),
            named => named
                .ok()
                .flatten()
                .or_else(|| Some(Source::Window(Followed::new(front?.clone(), Duration::ZERO)))),
        };
        let Some(source) = source else {
            return Warning(
                "no window is open to try a capture on; start the game, and run this again".into(),
            );
        };
        let title = source.window().map_or(String::new(), |window| excerpt(&window.first.title));
        let never_stopped = AtomicBool::new(false);
        let mut screen = match DesktopGame::open(&source, false, &never_stopped) {
            Ok(screen) => screen,
            Err(error) => return Fault(error.to_string()),
        };
        // The front window may be anything, so only the one that was asked about must pass.
        let bad = if wanted.window.is_some() { Fault } else { Warning };
        let start = Instant::now();
        match screen.capture(&whole_frame).map(|(_, frame)| frame) {
            Err(error) => bad(error.to_string()),
            Ok(frame) if frame.pixels().all(|pixel| pixel.0[..3] == [0; 3]) => bad(format!(
                "`{title}` captures as black, as windows drawn by the GPU may; use --region, or choose a software video driver in the game"
            )),
            Ok(_) if start.elapsed() > SLOW => Warning(format!(
                "`{title}` took {} ms to capture; make its window smaller",
                start.elapsed().as_millis()
            )),
            Ok(frame) => Fine(format!(
                "`{title}`, {}x{}, in {:.1} ms",
                frame.width(),
                frame.height(),
                start.elapsed().as_secs_f64() * 1e3
            )),
        }
    }

    /// Without the permission to record the screen, macOS hides other programs' titles.
    fn permissions(windows: &[Listed]) -> Verdict {
        let is_system = |window: &Listed| {
            ["Window Server", "Control Center", "Dock"].contains(&window.program.as_str())
        };
        if cfg!(target_os = "macos") && windows.iter().all(is_system) {
            Fault("the screen can't be recorded; allow this terminal under System Settings, Privacy & Security, Screen Recording".into())
        } else if cfg!(windows) {
            Fine("none is needed, but a game run as administrator takes keys only from a program that is too".into())
        } else {
            Fine("nothing more is needed".into())
        }
    }

    fn wayland() -> Verdict {
        let set = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        if set("WAYLAND_DISPLAY").is_none() && set("XDG_SESSION_TYPE").as_deref() != Some("wayland")
        {
            return Fine("not in use".into());
        }
        Warning(
            "only windows under XWayland can be seen and driven; start the game with WAYLAND_DISPLAY unset, \
             SDL_VIDEODRIVER=x11 or QT_QPA_PLATFORM=xcb, and use --window rather than --region"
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
}
