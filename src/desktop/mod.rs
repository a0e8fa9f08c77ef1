//! The only code that touches the system's screen, keyboard, windows and videos.

mod console;
mod fault_injection;
mod guard;
mod keyboard;
mod mouse;
mod practice;
mod screen;
mod source;
#[cfg_attr(target_os = "linux", path = "system/x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system/other.rs")]
mod system;
pub(crate) mod video;
mod viewer;
mod window;

pub(crate) use console::{LiveConsole, VideoConsole};
pub(crate) use fault_injection::FaultyWindow;
pub(crate) use guard::release_keys_if_abandoned;
pub(crate) use keyboard::GameKeys;
pub(crate) use mouse::RealTable;
pub(crate) use practice::PracticeWindow;
pub(crate) use source::{Source, Target};
pub(crate) use system::on_key;
pub(crate) use viewer::{HintWindow, pick};
pub(crate) use window::{Followed, Listed, find, list, list_at};

/// Whether there is a desktop to open windows on.
pub(crate) fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

/// Why a window can't be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trouble {
    Closed,
    Minimised,
    #[cfg(target_os = "linux")]
    Covered,
    OffScreen,
}
