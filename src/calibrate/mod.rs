//! Profiles, which hold all that differs between games, and learning one from a game's pictures.

mod background;
mod document;
mod empty;
pub(crate) mod keys;
pub(crate) mod known;
mod learn;
pub(crate) mod pad;
mod pieces;
pub(crate) mod probe;
pub(crate) mod profile;
#[cfg(test)]
mod tests;

pub(crate) use document::{edited, render, updated};
pub(crate) use learn::{LearnError, Shot, Sightings, learn, warnings};
pub(crate) use profile::Profile;
