//! A board, and its one text form: rows of letters from the top.

use super::bits::{self, Lattice, Planes};
use super::{Cell, Error, Orb, Route, Rules, Size};
use crate::base::random::Random;
use crate::files::text;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

/// The orbs on a board of one of the four sizes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) size: Size,
    pub(super) planes: Planes,
}

impl Board {
    /// Asks for each cell's orb, in reading order.
    pub fn from_fn(size: Size, mut orb: impl FnMut(Cell) -> Orb) -> Self {
        let mut board = Self { size, planes: [0; 4] };
        size.cells().for_each(|cell| board.set(cell, orb(cell)));
        board
    }

    /// A board of the six colours with no match on it, as the game deals one.
    pub(crate) fn dealt(size: Size, random: &mut Random) -> Self {
        loop {
            let board = Self::from_fn(size, |_| random.pick(&Orb::COLOURS));
            if board.wave(&Rules::default(), true).is_none() {
                return board;
            }
        }
    }

    /// Its columns and rows.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What a cell holds. Off the board there is nothing.
    pub fn get(&self, cell: Cell) -> Orb {
        if self.size.holds(cell) {
            bits::orb_at(&self.planes, self.size.bit(cell))
        } else {
            Orb::Empty
        }
    }

    pub(crate) fn set(&mut self, cell: Cell, orb: Orb) {
        let bit = self.size.bit(cell);
        for (digit, plane) in self.planes.iter_mut().enumerate() {
            *plane = *plane & !(1 << bit) | (orb as u64 >> digit & 1) << bit;
        }
    }

    pub(crate) fn swap(&mut self, a: Cell, b: Cell) {
        self.planes = bits::swapped(self.planes, self.size.bit(a), self.size.bit(b));
    }

    pub(crate) fn count(&self, orb: Orb) -> usize {
        self.size.cells().filter(|&cell| self.get(cell) == orb).count()
    }

    pub(super) fn lattice(&self) -> &'static Lattice {
        Lattice::of(self.size)
    }

    /// The board once the orb at the route's first cell has been carried along it.
    pub fn dragged(&self, route: &Route) -> Result<Self, Error> {
        route
            .cells()
            .iter()
            .try_for_each(|&cell| self.size.require("a cell of the route", cell))?;
        let mut board = *self;
        route.cells().windows(2).for_each(|step| board.swap(step[0], step[1]));
        Ok(board)
    }

    /// The rows, top to bottom.
    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..self.size.width()).map(|x| self.get([x, y]).letter()).collect();
        (0..self.size.height()).map(row).collect()
    }

    /// Reads rows, top to bottom, or one row that holds the whole board. Letter case, spaces,
    /// commas and blank rows are ignored.
    pub fn from_rows<T: AsRef<str>>(rows: impl IntoIterator<Item = T>) -> Result<Self, Error> {
        let rows = rows.into_iter().map(|row| letters(row.as_ref()));
        let mut rows: Vec<Vec<char>> = rows.filter(|row| !row.is_empty()).collect();
        if let [whole] = &rows[..]
            && let Some(size) = Size::ALL.iter().find(|size| size.area() == whole.len())
        {
            rows = whole.chunks(size.width()).map(<[char]>::to_vec).collect();
        }
        let orbs = orbs(&rows)?;
        if rows.len() < 2 {
            return Err(Error::Length(rows.first().map_or(0, Vec::len)));
        }
        let mut lengths: Vec<_> = rows.iter().map(Vec::len).collect();
        lengths.sort_unstable();
        let usual = lengths[lengths.len() / 2];
        if let Some(odd) = rows.iter().position(|row| row.len() != usual) {
            return Err(Error::Ragged { row: odd + 1, cells: rows[odd].len(), usual });
        }
        Ok(Self::from_fn(Size::new(usual, rows.len())?, |[x, y]| orbs[y][x]))
    }
}

fn letters(row: &str) -> Vec<char> {
    let is_spacing = |c: &char| c.is_whitespace() || ",;|\"'[]".contains(*c);
    text::plain(row).chars().filter(|c| !is_spacing(c)).collect()
}

fn orbs(rows: &[Vec<char>]) -> Result<Vec<Vec<Orb>>, Error> {
    // The pndopt family writes Y for light and P for dark, so a Y with no L or D gives it away.
    let all = || rows.iter().flatten().map(char::to_ascii_uppercase);
    let pndopt = all().any(|c| c == 'Y') && all().all(|c| "RGBYPHJ".contains(c));
    let orb = |letter: char, row| match letter.to_ascii_uppercase() {
        'Y' if pndopt => Ok(Orb::Light),
        'P' if pndopt => Ok(Orb::Dark),
        _ => Orb::from_letter(letter).ok_or(Error::UnknownLetter { letter, row }),
    };
    (1..).zip(rows).map(|(row, letters)| letters.iter().map(|&c| orb(c, row)).collect()).collect()
}

/// Rows are separated by `/` or line breaks. Without them, the count of letters gives the size.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_rows(text::plain(text).split(['/', '\n', '\r']))
    }
}

/// Rows joined by `/`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("/"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

/// A board as JSON holds it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "write a board as an array of rows, or as one string")]
pub(super) enum Written {
    Rows(Vec<String>),
    Text(String),
}

impl Written {
    pub(super) fn text(self) -> String {
        match self {
            Self::Rows(rows) => rows.join("/"),
            Self::Text(text) => text,
        }
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer)?.text().parse().map_err(de::Error::custom)
    }
}
