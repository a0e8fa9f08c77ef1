//! Sends one key through enigo, by the code that each system's games listen for.

use crate::devices::keys::Key;
use enigo::{Direction, Enigo, InputResult, Keyboard};

#[cfg(target_os = "linux")]
pub(super) fn send(enigo: &mut Enigo, key: Key, direction: Direction) -> InputResult<()> {
    enigo.key(enigo::Key::Other(keysym(key)), direction)
}

/// enigo looks only at a key's unshifted symbol. Asked for `KP_3`, it would bind a spare keycode
/// that emulators don't know, so the keypad's keys go by their other names: `KP_Next` and so on.
#[cfg(target_os = "linux")]
pub(super) fn keysym(key: Key) -> u32 {
    const KEYPAD: [u32; 10] = [0x9E, 0x9C, 0x99, 0x9B, 0x96, 0x9D, 0x98, 0x95, 0x97, 0x9A];
    0xFF00
        | match key {
            Key::Char(letter) => return letter.into(),
            Key::Space => return 0x20,
            Key::Keypad(digit) => KEYPAD[usize::from(digit)],
            Key::Function(number) => 0xBD + u32::from(number),
            Key::Escape => 0x1B,
            Key::Left => 0x51,
            Key::Up => 0x52,
            Key::Right => 0x53,
            Key::Down => 0x54,
            Key::Return => 0x0D,
            Key::Tab => 0x09,
            Key::Backspace => 0x08,
            Key::LeftShift => 0xE1,
            Key::RightShift => 0xE2,
            Key::LeftControl => 0xE3,
            Key::RightControl => 0xE4,
            Key::Alt => 0xE9,
        }
}

/// Emulators that read DirectInput or raw input hear only scancodes. Letters go by the layout, as
/// the user named them, and the keypad by name, since enigo takes its scancodes for the arrows'.
#[cfg(windows)]
pub(super) fn send(enigo: &mut Enigo, key: Key, direction: Direction) -> InputResult<()> {
    const NUMPAD_0: u32 = 0x60;
    let scancode = match key {
        Key::Char(letter) => return enigo.key(enigo::Key::Unicode(letter), direction),
        Key::Keypad(digit) => {
            return enigo.key(enigo::Key::Other(NUMPAD_0 + u32::from(digit)), direction);
        }
        Key::Function(number @ ..=10) => 0x3A + u16::from(number),
        Key::Function(number) => 0x4C + u16::from(number),
        Key::Escape => 0x01,
        Key::Left => 0x4B,
        Key::Up => 0x48,
        Key::Right => 0x4D,
        Key::Down => 0x50,
        Key::Space => 0x39,
        Key::Return => 0x1C,
        Key::Tab => 0x0F,
        Key::Backspace => 0x0E,
        Key::LeftShift => 0x2A,
        Key::RightShift => 0x36,
        Key::LeftControl => 0x1D,
        Key::RightControl => 0xE01D,
        Key::Alt => 0x38,
    };
    enigo.raw(scancode, direction)
}

/// Asking the layout for a letter crashes off the main thread, so letters go by their places on a US
/// keyboard.
#[cfg(target_os = "macos")]
pub(super) fn send(enigo: &mut Enigo, key: Key, direction: Direction) -> InputResult<()> {
    /// In order of their codes.
    const PLACES: &str = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `";
    let code = match key {
        Key::Char(letter) => {
            PLACES.find(letter).ok_or(enigo::InputError::InvalidInput("it needs Shift"))? as u16
        }
        Key::Keypad(digit) => 0x52 + u16::from(digit) + u16::from(digit >= 8),
        Key::Function(number) => {
            [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111][usize::from(number) - 1]
        }
        Key::Escape => 0x35,
        Key::Left => 0x7B,
        Key::Right => 0x7C,
        Key::Down => 0x7D,
        Key::Up => 0x7E,
        Key::Space => 0x31,
        Key::Return => 0x24,
        Key::Tab => 0x30,
        Key::Backspace => 0x33,
        Key::LeftShift => 0x38,
        Key::RightShift => 0x3C,
        Key::LeftControl => 0x3B,
        Key::RightControl => 0x3E,
        Key::Alt => 0x3A,
    };
    enigo.raw(code, direction)
}
