//! Colours, cells and pairs.

use super::Error;
use crate::files::text;
use std::{fmt, str::FromStr};

/// The colour of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Colour {
    Red,
    Green,
    Blue,
    Yellow,
    Purple,
}

impl Colour {
    /// Every colour, in the order `RGBYP`.
    pub const ALL: [Self; 5] = [Self::Red, Self::Green, Self::Blue, Self::Yellow, Self::Purple];

    /// The colour's letter in the board notation.
    pub fn letter(self) -> char {
        b"RGBYP"[self as usize] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|colour| colour.letter() == letter.to_ascii_uppercase())
    }

    /// The three bits that stand for this colour in a board's planes.
    pub(crate) const fn code(self) -> u16 {
        self as u16 + 2
    }
}

/// What one cell of the field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Cell {
    Empty,
    Garbage,
    Piece(Colour),
}

impl Cell {
    /// Every kind of cell, indexed by its code.
    pub(crate) const ALL: [Self; 7] = [
        Self::Empty,
        Self::Garbage,
        Self::Piece(Colour::Red),
        Self::Piece(Colour::Green),
        Self::Piece(Colour::Blue),
        Self::Piece(Colour::Yellow),
        Self::Piece(Colour::Purple),
    ];

    /// The cell's character in the board notation.
    pub fn letter(self) -> char {
        match self {
            Self::Empty => '.',
            Self::Garbage => '#',
            Self::Piece(colour) => colour.letter(),
        }
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|cell| cell.letter() == letter.to_ascii_uppercase())
    }

    pub(crate) fn colour(self) -> Option<Colour> {
        match self {
            Self::Piece(colour) => Some(colour),
            _ => None,
        }
    }

    /// Empty is 0 and garbage 1, so a cell is coloured exactly when bit 1 or bit 2 is set.
    pub(crate) const fn code(self) -> u16 {
        match self {
            Self::Empty => 0,
            Self::Garbage => 1,
            Self::Piece(colour) => colour.code(),
        }
    }
}

/// Two pieces that fall together, written as two letters, axis first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// The piece that the other turns round.
    pub axis: Colour,
    /// The piece that turns.
    pub child: Colour,
}

impl Pair {
    pub(crate) fn is_double(self) -> bool {
        self.axis == self.child
    }

    pub(crate) fn colours(self) -> [Colour; 2] {
        [self.axis, self.child]
    }
}

impl FromStr for Pair {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let colours: Option<Vec<_>> = text::letters(text).map(Colour::from_letter).collect();
        match colours.as_deref() {
            Some(&[axis, child]) => Ok(Self { axis, child }),
            _ => Err(Error::Pair(text::excerpt(text))),
        }
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.axis.letter(), self.child.letter())
    }
}

crate::files::text::serde_as_text!(Pair);
