//! Each system's numbers for the keys. They are all compiled everywhere, so that they are tested.
#![allow(dead_code, reason = "each system uses only its own")]

use crate::devices::keys::Key;

/// The place of a key on a PC's keyboard, with characters where a US keyboard has them. 0xE000 marks
/// an extended key. `None` for a character that needs Shift there.
pub(super) fn scancode(key: Key) -> Option<u16> {
    /// Each row of characters, and the scancode of its first.
    const ROWS: [(&str, u16); 4] =
        [("1234567890-=", 2), ("qwertyuiop[]", 16), ("asdfghjkl;'`", 30), ("\\zxcvbnm,./", 43)];
    const KEYPAD: [u16; 10] = [0x52, 0x4F, 0x50, 0x51, 0x4B, 0x4C, 0x4D, 0x47, 0x48, 0x49];
    Some(match key {
        Key::Char(letter) | Key::Place(letter) => {
            ROWS.iter().find_map(|(row, first)| Some(first + row.find(letter)? as u16))?
        }
        Key::Keypad(digit) => KEYPAD[usize::from(digit)],
        Key::Function(number @ ..=10) => 0x3A + u16::from(number),
        Key::Function(number) => 0x4C + u16::from(number),
        Key::Escape => 0x01,
        Key::Left => 0xE04B,
        Key::Up => 0xE048,
        Key::Right => 0xE04D,
        Key::Down => 0xE050,
        Key::Space => 0x39,
        Key::Return => 0x1C,
        Key::Tab => 0x0F,
        Key::Backspace => 0x0E,
        Key::LeftShift => 0x2A,
        Key::RightShift => 0x36,
        Key::LeftControl => 0x1D,
        Key::RightControl => 0xE01D,
        Key::Alt => 0x38,
    })
}

/// X11's symbol for a key. enigo looks only at unshifted symbols. Asked for `KP_3`, it would bind a
/// spare keycode that emulators don't know, so the keypad goes by its other names: `KP_Next` and so on.
pub(super) fn keysym(key: Key) -> u32 {
    const KEYPAD: [u32; 10] = [0x9E, 0x9C, 0x99, 0x9B, 0x96, 0x9D, 0x98, 0x95, 0x97, 0x9A];
    0xFF00
        | match key {
            Key::Char(letter) | Key::Place(letter) => return letter.into(),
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

/// The place of a key on a Mac's keyboard, with characters where a US keyboard has them.
pub(super) fn mac_code(key: Key) -> Option<u16> {
    /// In order of their codes.
    const PLACES: &str = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `";
    const FUNCTION: [u16; 12] = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111];
    Some(match key {
        Key::Char(letter) | Key::Place(letter) => PLACES.find(letter)? as u16,
        Key::Keypad(digit) => 0x52 + u16::from(digit) + u16::from(digit >= 8),
        Key::Function(number) => FUNCTION[usize::from(number) - 1],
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
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn key(name: &str) -> Key {
        name.parse().unwrap()
    }

    /// The numbers are those of Microsoft's table of scancodes, X11's keysymdef.h and Apple's Events.h.
    #[test]
    fn keys_have_their_published_numbers() {
        let published = [
            ("KeyA", 0x1E, 0x61, 0x00),
            ("z", 0x2C, 0x7A, 0x06),
            ("l", 0x26, 0x6C, 0x25),
            ("0", 0x0B, 0x30, 0x1D),
            ("/", 0x35, 0x2F, 0x2C),
            ("`", 0x29, 0x60, 0x32),
            ("KP_3", 0x51, 0xFF9B, 0x55),
            ("KP_8", 0x48, 0xFF97, 0x5B),
            ("Up", 0xE048, 0xFF52, 0x7E),
            ("F9", 0x43, 0xFFC6, 0x65),
            ("F12", 0x58, 0xFFC9, 0x6F),
        ];
        for (name, pc, x11, mac) in published {
            let key = key(name);
            assert_eq!((scancode(key), keysym(key), mac_code(key)), (Some(pc), x11, Some(mac)));
        }
        assert_eq!((scancode(key("!")), mac_code(key("!"))), (None, None));
    }

    #[test]
    fn no_two_keys_share_a_number() {
        let named =
            "Left Right Up Down Space Return Escape Tab BackSpace Shift_L Shift_R Ctrl RCtrl Alt";
        let keys: Vec<_> = (named.split(' ').map(key))
            .chain(('a'..='z').chain('0'..='9').chain("-=[];'`\\,./".chars()).map(Key::Char))
            .chain((0..10).map(Key::Keypad).chain((1..=12).map(Key::Function)))
            .collect();
        for code in [scancode, mac_code] {
            let codes: HashSet<_> = keys.iter().map(|&key| code(key).unwrap()).collect();
            assert_eq!(codes.len(), keys.len());
        }
    }
}
