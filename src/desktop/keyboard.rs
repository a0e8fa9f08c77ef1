//! Pressing a game's keys, through enigo.

use super::GameWindow;
use crate::calibrate::keys::{Button, Key, Keys};
use crate::live::threads::{Keyboard, Screen};
use enigo::{Direction, Enigo, Keyboard as _};

/// Whatever is still held when this is dropped, enigo lets go.
pub(super) struct GameKeys {
    enigo: Enigo,
    window: GameWindow,
    keys: Keys,
}

impl GameKeys {
    pub(super) fn open(window: GameWindow, keys: Keys) -> Result<Self, String> {
        let enigo = Enigo::new(&enigo::Settings::default()).map_err(|error| {
            format!("keys can't be sent: {error}; X11 needs its XTEST extension, and macOS the Accessibility permission")
        })?;
        Ok(Self { enigo, window, keys })
    }
}

impl Keyboard for GameKeys {
    fn set(&mut self, button: Button, down: bool) -> Result<(), String> {
        let Some(key) = self.keys.get(button) else { return Ok(()) };
        let direction = if down { Direction::Press } else { Direction::Release };
        self.enigo.key(system_key(key), direction).map_err(|error| {
            format!("the key {key} can't be sent: {error}; choose another in the profile")
        })
    }

    fn is_focused(&self) -> bool {
        self.window.is_focused()
    }
}

fn system_key(key: Key) -> enigo::Key {
    use enigo::Key as System;
    match key {
        Key::Char(letter) => System::Unicode(letter),
        Key::Keypad(digit) => keypad(digit.into()),
        Key::Left => System::LeftArrow,
        Key::Right => System::RightArrow,
        Key::Up => System::UpArrow,
        Key::Down => System::DownArrow,
        Key::Space => System::Space,
        Key::Return => System::Return,
        Key::Tab => System::Tab,
        Key::Backspace => System::Backspace,
        Key::LeftShift => System::LShift,
        Key::RightShift => System::RShift,
        Key::LeftControl => System::LControl,
        Key::RightControl => System::RControl,
        Key::Alt => System::Alt,
    }
}

/// On X11 enigo looks only at a key's unshifted symbol. Asked for `KP_3`, it would bind a spare
/// keycode that emulators don't know, so the keys go by their other names: `KP_Next` and so on.
#[cfg(not(any(windows, target_os = "macos")))]
fn keypad(digit: usize) -> enigo::Key {
    enigo::Key::Other(
        [0xFF9E, 0xFF9C, 0xFF99, 0xFF9B, 0xFF96, 0xFF9D, 0xFF98, 0xFF95, 0xFF97, 0xFF9A][digit],
    )
}

#[cfg(any(windows, target_os = "macos"))]
fn keypad(digit: usize) -> enigo::Key {
    use enigo::Key::*;
    [Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9]
        [digit]
}
