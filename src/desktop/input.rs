//! Sends keys and the mouse to the desktop, and never leaves one held.

use super::key_releaser::{KeyReleaser, MOUSE_BUTTON};
use super::system::{Input, NativeInput};
use crate::devices::DeviceError;
use crate::devices::keys::Key;

/// When this is dropped, whatever is still held is released.
pub(super) struct InputSender {
    input: NativeInput,
    releaser: KeyReleaser,
    keys_down: Vec<Key>,
    mouse_down: bool,
}

/// Checks that input can be sent at all.
pub(crate) fn check_input() -> Result<(), DeviceError> {
    NativeInput::open().map(drop)
}

impl InputSender {
    pub(super) fn open() -> Result<Self, DeviceError> {
        let input = NativeInput::open()?;
        Ok(Self { input, releaser: KeyReleaser::start(), keys_down: Vec::new(), mouse_down: false })
    }

    pub(super) fn set_key(&mut self, key: Key, down: bool) -> Result<(), DeviceError> {
        self.keys_down.retain(|&held| held != key);
        if down {
            self.keys_down.push(key);
            self.releaser.now_held(&key.to_string());
        }
        let sent = self.input.set_key(key, down);
        if !down {
            self.releaser.now_held("");
        }
        sent.map_err(|cause| DeviceError::KeyNotSent { key, cause })
    }

    /// The point is in the desktop's coordinates.
    pub(super) fn move_pointer(&mut self, to: [i32; 2]) -> Result<(), DeviceError> {
        self.input.move_pointer(to).map_err(DeviceError::MouseNotDriven)
    }

    pub(super) fn set_mouse_button(&mut self, down: bool) -> Result<(), DeviceError> {
        if std::mem::replace(&mut self.mouse_down, down) == down {
            return Ok(());
        }
        self.releaser.now_held(if down { MOUSE_BUTTON } else { "" });
        self.input.set_mouse_button(down).map_err(DeviceError::MouseNotDriven)
    }
}

impl Drop for InputSender {
    fn drop(&mut self) {
        while let Some(key) = self.keys_down.pop() {
            drop(self.set_key(key, false));
        }
        drop(self.set_mouse_button(false));
    }
}
