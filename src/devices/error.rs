//! Why a frame can't be had, or input can't be sent. Each message is a cause, a semicolon and a fix.

use super::keys::Key;
use super::region::Region;
use std::time::Duration;

/// What the system, or a library that calls it, reported.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Something that hides the game for now. Waiting may be enough.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("the window `{title}` was closed; start the game again")]
    Closed { title: String },
    #[error("the game's window is minimised; restore it")]
    Minimised,
    #[error("another window covers the game's window; move it away")]
    Covered,
    #[error("the game's window can't be captured; move all of it onto the screen")]
    OffScreen,
    #[error("the game's window doesn't have the focus; start a game, and click its window")]
    Unfocused,
    #[error("the capture card sends no picture; turn the console on")]
    NoSignal,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Wayland asks"))]
    #[error("nothing is shared yet; choose the game in the desktop's dialog")]
    NotShared,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DeviceError {
    /// There is no frame now, but a later try may give one.
    #[error(transparent)]
    Hidden(#[from] Obstacle),
    /// The obstacle outlasted the wait for it.
    #[error(transparent)]
    Gone(Obstacle),
    #[error("the recording has no more frames")]
    Ended,
    #[error("the user stopped rensaku")]
    Stopped,
    #[error(transparent)]
    Video(#[from] VideoError),
    #[error("there is no display (DISPLAY is not set); run this on a desktop with X11 or XWayland")]
    NoDisplay,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only X11 needs a connection"))]
    #[error("the display doesn't answer: {0}; check DISPLAY, or run `rensaku doctor`")]
    DisplayUnreachable(Cause),
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only X11 may lack one"))]
    #[error(
        "the windows can't be listed; check that DISPLAY is right and a window manager is running"
    )]
    NoWindowManager,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Wayland has the portal"))]
    #[error(
        "the screen cast gives no picture ({0}); share the game when the desktop asks, and check that xdg-desktop-portal and PipeWire run"
    )]
    ScreenCastEnded(String),
    #[error("no window has `{title}` in its title ({}); start the game", listed(open))]
    NoSuchWindow { title: String, open: Vec<String> },
    #[error("the region {0} is not all on the screen; give a region that is")]
    RegionOffScreen(Region),
    #[error("no window there can take input")]
    NoWindowForInput,
    #[cfg_attr(windows, allow(dead_code, reason = "Windows always takes input"))]
    #[error("input can't be sent: {0}; X11 needs its XTEST extension")]
    InputUnavailable(Cause),
    #[error("the key {key} can't be sent: {cause}; choose another key in the profile")]
    KeyNotSent { key: Key, cause: Cause },
    #[error("the mouse can't be driven: {0}; run `rensaku doctor`")]
    MouseNotDriven(Cause),
    #[error("the key {0} can't be watched on this keyboard")]
    KeyNotWatched(Key),
    #[cfg_attr(windows, allow(dead_code, reason = "Windows has no such permissions"))]
    #[error(
        "the {0} permission is missing; in System Settings, Privacy & Security, {0}, allow the terminal that runs rensaku, and then start that terminal again"
    )]
    NoPermission(&'static str),
    #[error("no window can be opened: {0}; run this on a desktop with X11 or XWayland")]
    WindowNotOpened(Cause),
    #[error("the window can't be drawn: {0}")]
    WindowNotDrawn(Cause),
}

impl DeviceError {
    /// Whether a recording broke off, so that the frames before the error are still good.
    pub(crate) fn cut_a_recording_short(&self) -> bool {
        use VideoFault::{Damaged, DecoderFailed};
        matches!(self, Self::Video(VideoError { fault: Damaged { .. } | DecoderFailed { .. }, .. }))
    }
}

fn listed(titles: &[String]) -> String {
    match titles {
        [] => "none is open".into(),
        _ => format!("open now: `{}`", titles.join("`, `")),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the {what} {name} {fault}")]
pub(crate) struct VideoError {
    /// "video" or "device".
    pub what: &'static str,
    /// The file's path or the device's name, safe to print.
    pub name: String,
    pub fault: VideoFault,
}

/// Times count from the start of the file. A `complaint` is in ffmpeg's words.
#[derive(Debug, thiserror::Error)]
pub(crate) enum VideoFault {
    #[error("can't be read: {0}; check the path")]
    Missing(std::io::Error),
    #[error("is a terminal or a device, not a recording; give a file, or a pipe with video in it")]
    NotARecording,
    #[error("can't be read, since ffmpeg can't start ({cause}); {fix}")]
    NoFfmpeg { cause: std::io::Error, fix: &'static str },
    #[error("can't be read: {complaint}; {fix}")]
    Unreadable { complaint: String, fix: &'static str },
    #[error("is {}x{}, over the limit of {limit} pixels a side; scale it down", size[0], size[1])]
    TooLarge { size: [u32; 2], limit: u32 },
    #[error(
        "ends at {:.1} s, so nothing is left after skipping {} s", last.as_secs_f64(), skipped.as_secs_f64()
    )]
    SkippedPastEnd { last: Duration, skipped: Duration },
    #[error("is damaged at {:.1} s ({complaint}); use a sound copy", at.as_secs_f64())]
    Damaged { at: Duration, complaint: String },
    #[error("was read only up to {:.1} s, where ffmpeg failed ({complaint}); try again", at.as_secs_f64())]
    DecoderFailed { at: Duration, complaint: String },
    #[error("has no such mode; choose one of {offered}")]
    NoSuchMode { offered: String },
    #[error("has stopped; check its cable")]
    Disconnected,
}
