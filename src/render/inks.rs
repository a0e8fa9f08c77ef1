//! The colours of our own Puyo art, in diagrams and in the practice game's clean look.

use super::canvas::Ink;

pub(crate) const WALL: Ink = [58, 62, 84];
pub(crate) const FLOOR: Ink = [24, 26, 38];
pub(crate) const GARBAGE: Ink = [190, 195, 205];
pub(crate) const PIECES: [Ink; 5] =
    [[238, 62, 70], [70, 205, 90], [62, 122, 245], [248, 205, 50], [180, 90, 235]];
/// A popping piece, in every look.
pub(crate) const FLASH: Ink = [250; 3];
