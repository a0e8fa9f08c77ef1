//! The keys that a game listens to.

use crate::files::text::{self, typed_by_name};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// What a key does in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Button {
    Left,
    Right,
    Down,
    #[strum(serialize = "cw")]
    Clockwise,
    #[strum(serialize = "ccw")]
    Anticlockwise,
}

typed_by_name!(Button, "button");

/// A key of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// A lower-case letter, a digit or a punctuation mark.
    Char(char),
    /// The key that is where a US keyboard has this lower-case letter, whatever the layout.
    Place(char),
    Keypad(u8),
    /// F1 to F12.
    Function(u8),
    Escape,
    Left,
    Right,
    Up,
    Down,
    Space,
    Return,
    Tab,
    Backspace,
    LeftShift,
    RightShift,
    LeftControl,
    RightControl,
    Alt,
}

/// Each key's names, which are X11's or common ones. rensaku writes the first name. The comma is an
/// exception: it is written as itself, and has a name only so that a list of keys can hold it.
const NAMES: [(Key, &[&str]); 15] = [
    (Key::Left, &["Left", "LeftArrow", "ArrowLeft", "←"]),
    (Key::Right, &["Right", "RightArrow", "ArrowRight", "→"]),
    (Key::Up, &["Up", "UpArrow", "ArrowUp", "↑"]),
    (Key::Down, &["Down", "DownArrow", "ArrowDown", "↓"]),
    (Key::Space, &["Space"]),
    (Key::Return, &["Return", "Enter"]),
    (Key::Escape, &["Escape", "Esc"]),
    (Key::Tab, &["Tab"]),
    (Key::Backspace, &["BackSpace"]),
    (Key::LeftShift, &["Shift_L", "Shift", "LShift", "LeftShift"]),
    (Key::RightShift, &["Shift_R", "RShift", "RightShift"]),
    (
        Key::LeftControl,
        &["Control_L", "Ctrl", "Control", "LCtrl", "LControl", "LeftCtrl", "LeftControl", "Ctrl_L"],
    ),
    (Key::RightControl, &["Control_R", "RCtrl", "RControl", "RightCtrl", "RightControl", "Ctrl_R"]),
    (Key::Alt, &["Alt_L", "Alt", "LAlt", "LeftAlt"]),
    (Key::Char(','), &["Comma"]),
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum KeyError {
    #[error(
        "unknown key `{typed}`; use a letter, a digit, KeyA to KeyZ, KP_0 to KP_9, F1 to F12, or one of {}",
        NAMES.map(|(_, names)| names[0]).join(", ")
    )]
    UnknownKey { typed: String },
    #[error(transparent)]
    UnknownButton(#[from] text::UnknownName),
    #[error("`{typed}` is not a button and its key; write, for example, left=a,cw=x")]
    NotAnAssignment { typed: String },
    #[error("the key {0} has two jobs; give each of left, right, down, cw and ccw its own key")]
    UsedTwice(Key),
    #[error("no key turns the pair; add one, as in cw=x")]
    NoRotation,
}

impl FromStr for Key {
    type Err = KeyError;

    fn from_str(typed: &str) -> Result<Self, KeyError> {
        let bare = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
        let plain = text::plain(typed).trim().to_lowercase();
        let name = bare(&plain);
        let digit = ["kp", "numpad", "keypad", "num"]
            .iter()
            .find_map(|start| name.strip_prefix(start)?.parse().ok());
        let known = NAMES.iter().find(|(_, names)| names.iter().any(|known| bare(known) == name));
        if let Some(Ok(number @ 1..=12)) = name.strip_prefix('f').map(str::parse) {
            return Ok(Self::Function(number));
        }
        if let [b'k', b'e', b'y', letter @ b'a'..=b'z'] = name.as_bytes() {
            return Ok(Self::Place((*letter).into()));
        }
        match (plain.as_bytes(), digit, known) {
            (&[one], ..) if one.is_ascii_graphic() => Ok(Self::Char(one.into())),
            (_, Some(digit @ 0..=9), _) => Ok(Self::Keypad(digit)),
            (.., Some(&(key, _))) => Ok(key),
            _ => Err(KeyError::UnknownKey { typed: text::excerpt(typed) }),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(letter) => write!(f, "{letter}"),
            Self::Place(letter) => write!(f, "Key{}", letter.to_ascii_uppercase()),
            Self::Keypad(digit) => write!(f, "KP_{digit}"),
            Self::Function(number) => write!(f, "F{number}"),
            key => f.write_str(
                NAMES.iter().find(|named| named.0 == *key).map_or("", |named| named.1[0]),
            ),
        }
    }
}

text::serde_as_text!(Key);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    pub left: Key,
    pub right: Key,
    pub down: Key,
    pub cw: Option<Key>,
    pub ccw: Option<Key>,
}

/// The keys of the practice game and of RetroArch.
impl Default for Keys {
    fn default() -> Self {
        Self {
            left: Key::Left,
            right: Key::Right,
            down: Key::Down,
            cw: Some(Key::Char('x')),
            ccw: Some(Key::Char('z')),
        }
    }
}

impl Keys {
    pub(crate) fn get(&self, button: Button) -> Option<Key> {
        [Some(self.left), Some(self.right), Some(self.down), self.cw, self.ccw][button as usize]
    }

    /// A button that turns the pair, one way or the other.
    pub(crate) fn rotation_button(&self) -> Button {
        if self.cw.is_some() { Button::Clockwise } else { Button::Anticlockwise }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Key> {
        [self.left, self.right, self.down].into_iter().chain(self.cw).chain(self.ccw)
    }

    pub(crate) fn uses(&self, key: Key) -> bool {
        self.all().any(|used| used == key)
    }

    pub(crate) fn check(&self) -> Result<(), KeyError> {
        let all: Vec<_> = self.all().collect();
        if let Some(twice) =
            all.iter().find(|key| all.iter().filter(|other| other == key).count() > 1)
        {
            return Err(KeyError::UsedTwice(*twice));
        }
        if all.len() == 3 { Err(KeyError::NoRotation) } else { Ok(()) }
    }
}

/// `left=a,right=d,down=s,cw=x`, and maybe `ccw`. Left, right and down default to the arrows.
impl FromStr for Keys {
    type Err = KeyError;

    fn from_str(typed: &str) -> Result<Self, KeyError> {
        let mut keys = Self { cw: None, ccw: None, ..Self::default() };
        for item in text::plain(typed).split(',').filter(|item| !item.trim().is_empty()) {
            let form = || KeyError::NotAnAssignment { typed: text::excerpt(item) };
            let (button, key) = item.split_once('=').ok_or_else(form)?;
            match (button.parse::<Button>()?, key.parse()?) {
                (Button::Left, key) => keys.left = key,
                (Button::Right, key) => keys.right = key,
                (Button::Down, key) => keys.down = key,
                (Button::Clockwise, key) => keys.cw = Some(key),
                (Button::Anticlockwise, key) => keys.ccw = Some(key),
            }
        }
        keys.check().map(|()| keys)
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "left={},right={},down={}", self.left, self.right, self.down)?;
        self.cw.iter().try_for_each(|key| write!(f, ",cw={key}"))?;
        self.ccw.iter().try_for_each(|key| write!(f, ",ccw={key}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_read_under_their_usual_names() {
        let keys: Keys =
            "Left=keya, right = ｄ,down=ArrowDown,cw=numpad3,CCW=right ctrl,".parse().unwrap();
        assert_eq!(keys.to_string(), "left=KeyA,right=d,down=Down,cw=KP_3,ccw=Control_R");
        assert_eq!(keys.to_string().parse(), Ok(keys));
    }

    #[test]
    fn bad_keys_are_named() {
        let fault = |typed: &str| typed.parse::<Keys>().unwrap_err().to_string();
        assert!(fault("cw=Hyper").contains("unknown key `Hyper`"));
        assert!(fault("jump=x").contains("unknown button `jump`"));
        assert!(fault("left=x,cw=x").contains("two jobs"));
        assert!(fault("left=a").contains("no key turns"));
    }
}
