//! Learns a game's profile, from pictures of the game or by playing a few pairs of it.

mod background;
mod cell_samples;
mod empty;
mod learn;
mod pieces;
pub(crate) mod probe;
#[cfg(test)]
mod tests;

pub(crate) use cell_samples::CellSamples;
pub(crate) use learn::{LearnError, Observations, learn, warnings};
