//! A small Puyo game of our own. It is drawn to pixels and driven by keys, and a bot that plays it
//! gets nothing else.

mod analog;
mod canvas;
mod draw;
mod font;
mod game;
pub(crate) mod pad;
mod sprite;
#[cfg(test)]
mod tests;

pub(crate) use draw::{Look, Painter, SIZE};
pub(crate) use game::{Buttons, FRAME, Game, Options, Truth};

/// The title of the game's window.
pub(crate) const TITLE: &str = "rensaku practice";
