//! Learns a game's profile, from pictures of the game or by playing a few pairs of it. Also draws
//! the scenes that the learned classifier is trained on.

mod background;
mod cell_samples;
mod empty;
mod learn;
mod pieces;
pub(crate) mod probe;
pub(crate) mod recognise;
pub(crate) mod scenes;
#[cfg(test)]
mod tests;

pub(crate) use cell_samples::CellSamples;
pub(crate) use learn::{LearnError, Observations, learn, warnings};
