//! What a cell can hold.

use crate::files::text;
use std::{fmt, str::FromStr};

/// The content of a cell. Each kind matches only itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Orb {
    Empty,
    /// An orb that couldn't be read. It moves and falls, and matches nothing.
    Unknown,
    Red,
    Blue,
    Green,
    Light,
    Dark,
    Heart,
    Jammer,
    Poison,
    Mortal,
    Bomb,
}

use Orb::*;

/// Text that doesn't name the kind of orb that was wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ColourError {
    #[error("`{typed}` is not a colour; use R, B, G, L, D, H, J, P, M or X, or a name such as red")]
    Unknown { typed: String },
    #[error("`{typed}` is several colours; give one here")]
    Several { typed: String },
}

impl Orb {
    /// Every kind, in the order of its code in a board's planes.
    pub(crate) const ALL: [Self; 12] =
        [Empty, Unknown, Red, Blue, Green, Light, Dark, Heart, Jammer, Poison, Mortal, Bomb];
    /// The kinds that can match.
    pub(crate) const KINDS: [Self; 10] =
        [Red, Blue, Green, Light, Dark, Heart, Jammer, Poison, Mortal, Bomb];
    /// The kinds that fall from the sky.
    pub(crate) const COLOURS: [Self; 6] = [Red, Blue, Green, Light, Dark, Heart];

    /// One of `RBGLDHJPMX`, `?` or `.`.
    pub fn letter(self) -> char {
        char::from(b".?RBGLDHJPMX"[self as usize])
    }

    /// Reads a letter in either case, a digit from 0 to 5, or a letter that other tools use: `E` or
    /// `O` (bomb), `T` (mortal poison) and `Z` (unknown).
    pub fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            digit @ '0'..='5' => Some(Self::COLOURS[digit as usize - '0' as usize]),
            'E' | 'O' => Some(Bomb),
            'Z' => Some(Unknown),
            'T' => Some(Mortal),
            letter => Self::ALL.into_iter().find(|orb| orb.letter() == letter),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Reads one kind by its name, or several by their letters.
    pub(crate) fn several(typed: &str) -> Result<Vec<Self>, ColourError> {
        let word = text::plain(typed).trim().to_lowercase();
        let named = match word.as_str() {
            "fire" => Some(Red),
            "water" => Some(Blue),
            "wood" => Some(Green),
            "heal" | "hearts" => Some(Heart),
            word => Self::KINDS.into_iter().find(|orb| orb.name() == word),
        };
        let lettered = |c: char| Self::KINDS.into_iter().find(|orb| orb.letter() == c);
        let orbs = named.map(|orb| vec![orb]);
        let orbs = orbs.or_else(|| word.to_uppercase().chars().map(lettered).collect());
        orbs.filter(|orbs| !orbs.is_empty())
            .ok_or_else(|| ColourError::Unknown { typed: text::excerpt(typed) })
    }
}

impl fmt::Display for Orb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.letter())
    }
}

/// Reads a kind that can match, by its letter or its name.
impl FromStr for Orb {
    type Err = ColourError;

    fn from_str(typed: &str) -> Result<Self, ColourError> {
        match Self::several(typed)?[..] {
            [orb] => Ok(orb),
            _ => Err(ColourError::Several { typed: text::excerpt(typed) }),
        }
    }
}

text::serde_as_text!(Orb);
