//! Sends keys and the mouse to the desktop, through enigo.

use super::key_codes;
use super::key_releaser::{KeyReleaser, MOUSE_BUTTON};
use crate::devices::DeviceError;
use crate::devices::keys::Key;
use enigo::{Button, Coordinate, Direction, Enigo, Mouse};

/// When this is dropped, whatever is still held is released: keys by enigo, the mouse by `drop`.
pub(super) struct InputSender {
    enigo: Enigo,
    releaser: KeyReleaser,
    mouse_down: bool,
}

fn connect() -> Result<Enigo, DeviceError> {
    Enigo::new(&enigo::Settings::default())
        .map_err(|error| DeviceError::InputUnavailable(error.into()))
}

/// Checks that input can be sent at all.
pub(crate) fn check_input() -> Result<(), DeviceError> {
    connect().map(drop)
}

fn direction(down: bool) -> Direction {
    if down { Direction::Press } else { Direction::Release }
}

impl InputSender {
    pub(super) fn open() -> Result<Self, DeviceError> {
        Ok(Self { enigo: connect()?, releaser: KeyReleaser::start(), mouse_down: false })
    }

    pub(super) fn set_key(&mut self, key: Key, down: bool) -> Result<(), DeviceError> {
        if down {
            self.releaser.now_held(&key.to_string());
        }
        let sent = key_codes::send(&mut self.enigo, key, direction(down));
        if !down {
            self.releaser.now_held("");
        }
        sent.map_err(|error| DeviceError::KeyNotSent { key, cause: error.into() })
    }

    /// `x` and `y` are in the desktop's coordinates.
    pub(super) fn move_pointer(&mut self, [x, y]: [i32; 2]) -> Result<(), DeviceError> {
        let moved = self.enigo.move_mouse(x, y, Coordinate::Abs);
        moved.map_err(|error| DeviceError::MouseNotDriven(error.into()))
    }

    pub(super) fn set_mouse_button(&mut self, down: bool) -> Result<(), DeviceError> {
        if std::mem::replace(&mut self.mouse_down, down) == down {
            return Ok(());
        }
        self.releaser.now_held(if down { MOUSE_BUTTON } else { "" });
        let sent = self.enigo.button(Button::Left, direction(down));
        sent.map_err(|error| DeviceError::MouseNotDriven(error.into()))
    }
}

impl Drop for InputSender {
    fn drop(&mut self) {
        drop(self.set_mouse_button(false));
    }
}
