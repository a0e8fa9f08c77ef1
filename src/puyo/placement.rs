//! Where a pair is put, and sets of such places.

use super::{Error, Pair, WIDTH};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The axis's column and the side that the child is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Placement {
    x: u8,
    rot: u8,
}

#[derive(Deserialize)]
struct Unchecked {
    x: i64,
    rot: i64,
}

impl TryFrom<Unchecked> for Placement {
    type Error = Error;

    fn try_from(Unchecked { x, rot }: Unchecked) -> Result<Self, Error> {
        let inside = (0..6).contains(&x) && (0..4).contains(&rot);
        if inside && (x, rot) != (0, 3) && (x, rot) != (5, 1) {
            Ok(Self { x: x as u8, rot: rot as u8 })
        } else {
            Err(Error::Placement { x, rot })
        }
    }
}

impl Placement {
    /// `x` is 0 to 5. `rot` is where the child is: 0 above, 1 right, 2 below, 3 left.
    pub fn new(x: usize, rot: usize) -> Result<Self, Error> {
        Unchecked { x: x as i64, rot: rot as i64 }.try_into()
    }

    /// The axis's column, from 0.
    pub fn x(self) -> usize {
        self.x.into()
    }

    /// Where the child is: 0 above, 1 right, 2 below, 3 left.
    pub fn rot(self) -> usize {
        self.rot.into()
    }

    pub(crate) fn child_x(self) -> usize {
        match self.rot {
            1 => self.x() + 1,
            3 => self.x() - 1,
            _ => self.x(),
        }
    }

    /// The placement that fills the same two cells with axis and child exchanged.
    pub(crate) fn swapped(self) -> Self {
        Self { x: self.child_x() as u8, rot: (self.rot + 2) % 4 }
    }

    /// A number below 24 that orders placements by column, then rotation.
    pub(crate) fn index(self) -> usize {
        self.x() * 4 + self.rot()
    }

    pub(crate) fn from_index(index: usize) -> Self {
        debug_assert!(Moves::ALL.0 >> index & 1 == 1);
        Self { x: (index / 4) as u8, rot: (index % 4) as u8 }
    }
}

/// For people, who count columns from 1.
impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = ["above", "right", "below", "left"][self.rot()];
        write!(f, "column {}, child {side}", self.x + 1)
    }
}

/// A set of placements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub struct Moves(u32);

impl Moves {
    /// The 22 placements inside the walls.
    pub(crate) const ALL: Self = Self(((1 << (WIDTH * 4)) - 1) & !(1 << 3) & !(1 << 21));

    /// Whether `placement` is in the set.
    pub fn contains(self, placement: Placement) -> bool {
        self.0 >> placement.index() & 1 == 1
    }

    /// How many placements there are.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The placements, by column and then rotation.
    pub fn iter(self) -> impl Iterator<Item = Placement> {
        (0..WIDTH * 4).filter(move |index| self.0 >> index & 1 == 1).map(Placement::from_index)
    }

    /// Without the placements that repeat another's result when both pieces are of one colour.
    pub(crate) fn distinct_for(self, pair: Pair) -> Self {
        if !pair.is_double() {
            return self;
        }
        self.iter().filter(|p| p.rot < 2 || !self.contains(p.swapped())).collect()
    }
}

/// Bit `4 * x + rot` stands for a placement.
impl From<u32> for Moves {
    fn from(bits: u32) -> Self {
        Self(bits & Self::ALL.0)
    }
}

impl From<Moves> for u32 {
    fn from(moves: Moves) -> Self {
        moves.0
    }
}

impl FromIterator<Placement> for Moves {
    fn from_iter<T: IntoIterator<Item = Placement>>(placements: T) -> Self {
        Self(placements.into_iter().fold(0, |bits, placement| bits | 1 << placement.index()))
    }
}
