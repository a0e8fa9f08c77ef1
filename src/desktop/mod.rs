//! The only code that touches the system's screen, keyboard, windows and videos.

mod fault_injection;
mod game;
mod geometry;
mod input;
mod key_codes;
mod key_releaser;
mod pixels;
mod practice;
mod screen;
mod stop_key;
mod system;
mod title;
pub(crate) mod video;
mod viewer;
#[cfg(target_os = "linux")]
mod wayland;
mod window;

pub(crate) use fault_injection::FaultyWindow;
pub(crate) use game::{Card, DesktopGame, Source};
pub(crate) use input::check_input;
pub(crate) use key_releaser::release_keys_if_abandoned;
pub(crate) use practice::PracticeWindow;
pub(crate) use stop_key::{on_stop_key, wait_until_stop_key_is_up};
pub(crate) use system::Listed;
pub(crate) use viewer::{HintWindow, pick};
pub(crate) use window::{Followed, find, find_again, find_soon, list, retry, window_at};

use crate::devices::DeviceError;
use geometry::Monitor;
use system::{Native, System};

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Whether there is a desktop to open windows on.
pub(crate) fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY")
}

/// Whether some windows may be Wayland's own, which can't be listed.
pub(crate) fn is_wayland() -> bool {
    is_set("WAYLAND_DISPLAY") || std::env::var("XDG_SESSION_TYPE").is_ok_and(|it| it == "wayland")
}

/// The main monitor comes first.
pub(crate) fn monitors() -> Result<Vec<Monitor>, DeviceError> {
    Ok(Native::open()?.monitors())
}

/// Whether the terminal was opened just for this program, as a double click does.
pub(crate) fn terminal_is_from_a_click() -> bool {
    Native::terminal_is_from_a_click()
}
