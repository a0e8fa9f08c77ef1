//! From pixels to what a player sees: cells, NEXT pairs, the falling pair and the change of turn.
//!
//! Nothing here does any I/O. Frames and times are passed in.

pub(crate) mod backdrop;
mod banner;
mod belief;
mod classifier;
pub(crate) mod colour;
mod empty_cells;
pub(crate) mod falling;
mod find;
mod first_stage;
mod frame_reader;
mod game_reader;
mod layout;
mod network;
pub(crate) mod orbs;
pub(crate) mod patch;
mod reader;
mod reading;
pub(crate) mod rect;
mod sample_counts;
mod second_stage;
mod tone;
mod tray;
pub(crate) mod turn;
pub(crate) mod vote;

pub(crate) use belief::{Belief, Beliefs};
pub(crate) use classifier::FieldClassifier;
pub(crate) use find::{Edition, FoundField, NoField, find_fields};
pub(crate) use frame_reader::FrameReader;
pub(crate) use game_reader::{GameReader, VersusReading};
pub(crate) use layout::{Layout, LayoutError};
pub(crate) use reader::Reader;
pub(crate) use reading::{Picture, Reading};
pub(crate) use rect::{NotARectangle, Rect};

/// A picture of the game's window.
pub(crate) type Frame = image::RgbaImage;
