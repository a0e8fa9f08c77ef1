//! A board, and the text that it is written as: rows of letters from the top.

use super::bits::{self, Masks, Planes};
use super::{Cell, Error, Orb, Route, Size};
use serde::{Serialize, Serializer};
use std::fmt;

impl Size {
    /// Fails unless the size is one of the four sizes.
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        let fits = |size: &Self| (size.width(), size.height()) == (width, height);
        Self::ALL.into_iter().find(fits).ok_or(Error::Size { width, height })
    }

    /// Fails unless `cell`, which a message calls `what`, is on the board.
    pub(crate) fn require(self, what: &'static str, cell: Cell) -> Result<(), Error> {
        if self.holds(cell) { Ok(()) } else { Err(Error::OffBoard { what, cell, size: self }) }
    }
}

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

    /// The board's columns and rows.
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

    pub(super) fn masks(&self) -> &'static Masks {
        Masks::of(self.size)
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
