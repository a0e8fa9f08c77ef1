//! From pixels to what a player sees: cells, NEXT pairs, the falling pair and the change of turn.
//!
//! Nothing here does any I/O. Frames and times are passed in.

mod banner;
pub(crate) mod colour;
pub(crate) mod falling;
pub(crate) mod orbs;
pub(crate) mod patch;
mod reader;
mod reading;
mod rect;
pub(crate) mod turn;
pub(crate) mod vote;

pub(crate) use reader::{Layout, LayoutError, Reader};
pub(crate) use reading::{Picture, Reading};
pub(crate) use rect::Rect;

/// A picture of the game's window.
pub(crate) type Frame = image::RgbaImage;
