//! The live loop: frames in, keys or hints out.
//!
//! `bot` and `coach` decide everything and do no I/O. `threads` joins either to a real screen and
//! keyboard, and `offline` to frames that wait for it. `recording` follows a video in that way.
//! `transcript_log` and `match_log` make logs of games that were found in a video, or played in the arena.

mod bot;
mod coach;
pub(crate) mod frame_recorder;
mod key_sender;
pub(crate) mod match_log;
pub(crate) mod messages;
mod offline;
pub(crate) mod pad;
pub(crate) mod recording;
mod route;
#[cfg(test)]
mod tests;
pub(crate) mod threads;
pub(crate) mod transcript_log;
mod verify;
mod versus;

pub(crate) use bot::Bot;
pub(crate) use coach::Coach;
pub(crate) use messages::{Hint, Limits, Player, Report};
pub(crate) use offline::Offline;
pub(crate) use route::Steering;
pub(crate) use verify::{Difference, verify};
