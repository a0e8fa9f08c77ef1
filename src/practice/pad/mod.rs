//! A small Puzzle & Dragons game of our own. It is drawn to pixels and driven by the mouse, and a
//! bot that plays it gets nothing else.

pub(crate) mod draw;
pub(crate) mod game;
pub(crate) mod simulated;
#[cfg(test)]
mod tests;
