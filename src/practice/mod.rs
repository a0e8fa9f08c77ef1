//! A small Puyo game of our own. It is drawn to pixels and driven by keys, and a bot that plays it
//! gets nothing else. `pad` is the same for Puzzle & Dragons.

mod analog;
mod draw;
mod faults;
mod game;
pub(crate) mod lockstep;
pub(crate) mod pad;
mod scenery;
#[cfg(test)]
pub(crate) mod self_player;
mod skin;
mod sparring;
mod steering;
#[cfg(test)]
mod tests;
mod tray;

pub(crate) use draw::Painter;
pub(crate) use faults::{Fault, Faults};
pub(crate) use game::{Buttons, FRAME, Options, PracticeGame, Truth};
pub(crate) use skin::{Look, Skin};
pub(crate) use sparring::Sparring;

/// The title of the game's window.
pub(crate) const TITLE: &str = "rensaku practice";
