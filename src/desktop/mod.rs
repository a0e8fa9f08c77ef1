//! The only code that touches the system's screen, keyboard, windows and videos.

mod fault_injection;
mod game;
mod input;
mod key_codes;
mod key_releaser;
mod practice;
mod screen;
#[cfg_attr(target_os = "linux", path = "system/x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system/other.rs")]
mod system;
pub(crate) mod video;
mod viewer;
mod window;

pub(crate) use fault_injection::FaultyWindow;
pub(crate) use game::{DesktopGame, Source};
pub(crate) use input::check_input;
pub(crate) use key_releaser::release_keys_if_abandoned;
pub(crate) use practice::PracticeWindow;
pub(crate) use system::on_key;
pub(crate) use viewer::{HintWindow, pick};
pub(crate) use window::{Followed, Listed, find, list, retry, window_at};

/// Whether there is a desktop to open windows on.
pub(crate) fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

/// Why a window can't be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CaptureFault {
    Closed,
    Minimised,
    #[cfg(target_os = "linux")]
    Covered,
    OffScreen,
}
