//! Keys and the mouse on X11 and macOS, through enigo.

use super::Input;
use crate::desktop::key_codes::{keysym, mac_code, scancode};
use crate::devices::keys::Key;
use crate::devices::{Cause, DeviceError};
use enigo::{Button, Coordinate, Direction, Enigo, Keyboard, Mouse, NewConError};

/// X11 numbers the letter keys by their scancodes, plus this.
const X11_OFFSET: u16 = 8;

pub(in crate::desktop) struct EnigoInput(Enigo);

fn direction(down: bool) -> Direction {
    if down { Direction::Press } else { Direction::Release }
}

impl Input for EnigoInput {
    /// On macOS this asks for the Accessibility permission, if that is missing.
    fn open() -> Result<Self, DeviceError> {
        Enigo::new(&enigo::Settings::default()).map(Self).map_err(|error| match error {
            NewConError::NoPermission => DeviceError::NoPermission("Accessibility"),
            error => DeviceError::InputUnavailable(error.into()),
        })
    }

    fn set_key(&mut self, key: Key, down: bool) -> Result<(), Cause> {
        let code = match key {
            // macOS tells the layout only to the main thread, so letters go by their places.
            _ if cfg!(target_os = "macos") => mac_code(key),
            Key::Place(_) => scancode(key).map(|code| code + X11_OFFSET),
            _ => return Ok(self.0.key(enigo::Key::Other(keysym(key)), direction(down))?),
        };
        Ok(self.0.raw(code.ok_or("it needs Shift")?, direction(down))?)
    }

    fn move_pointer(&mut self, [x, y]: [i32; 2]) -> Result<(), Cause> {
        Ok(self.0.move_mouse(x, y, Coordinate::Abs)?)
    }

    fn set_mouse_button(&mut self, down: bool) -> Result<(), Cause> {
        Ok(self.0.button(Button::Left, direction(down))?)
    }
}
