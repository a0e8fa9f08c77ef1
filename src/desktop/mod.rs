//! The only code that touches the system's screen, keyboard and windows.

mod console;
mod keyboard;
mod practice;
mod window;

pub(crate) use console::WindowConsole;
pub(crate) use practice::PracticeWindow;
pub(crate) use window::{GameWindow, Listed, find, list};

use crate::calibrate::keys::Keys;
use crate::live::threads::{Desktop, Keyboard, Screen};

/// Whether there is a desktop to open windows on.
pub(crate) fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

/// A game's window and its keys.
pub(crate) struct Target {
    pub window: Listed,
    pub keys: Keys,
}

impl Desktop for Target {
    fn screen(&self) -> Result<impl Screen, String> {
        GameWindow::open(&self.window)
    }

    fn keyboard(&self) -> Result<impl Keyboard, String> {
        keyboard::GameKeys::open(GameWindow::open(&self.window)?, self.keys)
    }
}
