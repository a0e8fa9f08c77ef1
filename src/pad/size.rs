//! The sizes of board, and where each cell lies in a set of bits.

use super::Cell;
use crate::files::text;
use std::{fmt, str::FromStr};

/// 4x3, 5x4, 6x5 or 7x6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    height: u8,
}

impl Size {
    /// 6 wide and 5 tall.
    pub const USUAL: Self = Self { height: 5 };
    pub(crate) const ALL: [Self; 4] =
        [Self { height: 3 }, Self { height: 4 }, Self::USUAL, Self { height: 6 }];

    /// The columns.
    pub fn width(self) -> usize {
        self.height() + 1
    }

    /// The rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    /// The size's place in [`Self::ALL`].
    pub(crate) fn index(self) -> usize {
        self.height() - 3
    }

    pub(crate) fn area(self) -> usize {
        self.width() * self.height()
    }

    /// Every cell, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.area()).map(move |index| [index % self.width(), index / self.width()])
    }

    pub(crate) fn holds(self, [x, y]: Cell) -> bool {
        x < self.width() && y < self.height()
    }

    /// A cell's bit. Columns follow one another, each from the floor up.
    pub(crate) fn bit(self, [x, y]: Cell) -> u8 {
        (x * self.height() + self.height() - 1 - y) as u8
    }

    pub(crate) fn cell(self, bit: u8) -> Cell {
        [usize::from(bit / self.height), usize::from(self.height - 1 - bit % self.height)]
    }

    /// The set of the cells that pass a test.
    pub(crate) fn mask(self, test: impl Fn(Cell) -> bool) -> u64 {
        self.cells().filter(|&cell| test(cell)).fold(0, |mask, cell| mask | 1 << self.bit(cell))
    }

    /// The cells of a set, in reading order.
    pub(crate) fn cells_in(self, mask: u64) -> Vec<Cell> {
        self.cells().filter(|&cell| mask >> self.bit(cell) & 1 == 1).collect()
    }
}

/// Text that is not one of the four sizes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{typed}` is not a size; use 4x3, 5x4, 6x5 or 7x6")]
pub struct UnknownSize {
    typed: String,
}

/// Reads `6x5`.
impl FromStr for Size {
    type Err = UnknownSize;

    fn from_str(typed: &str) -> Result<Self, UnknownSize> {
        let plain = text::plain(typed).trim().to_lowercase().replace('×', "x");
        Self::ALL
            .into_iter()
            .find(|size| size.to_string() == plain)
            .ok_or_else(|| UnknownSize { typed: text::excerpt(typed) })
    }
}

text::serde_as_text!(Size);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width(), self.height())
    }
}
