//! Profiles, which hold all that differs between games: their format, the built-in ones, and
//! finding and merging them.

pub(crate) mod document;
pub(crate) mod file;
mod find;
mod found;
pub(crate) mod known;
pub(crate) mod pad;
pub(crate) mod puyo;
mod versus;

pub(crate) use find::{AnyProfile, ProfileError, load, load_puyo, playable};
pub(crate) use puyo::Profile;
pub(crate) use versus::VersusScreen;
