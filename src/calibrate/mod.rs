//! Learns a game's profile, from pictures of the game or by playing a few pairs of it.

mod background;
mod empty;
mod learn;
mod pieces;
pub(crate) mod probe;
#[cfg(test)]
mod tests;

pub(crate) use learn::{CellSamples, LearnError, Observations, learn, warnings};
