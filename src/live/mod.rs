//! The live loop: sights in, keys or hints out.
//!
//! `bot` and `coach` decide everything and do no I/O. `threads` joins either to a real screen and
//! keyboard, `offline` to a video, and `lockstep` joins the bot to the practice game in memory.

mod bot;
mod coach;
mod key_sender;
pub(crate) mod messages;
mod offline;
pub(crate) mod pad;
mod route;
#[cfg(test)]
mod tests;
pub(crate) mod threads;
mod verify;

pub(crate) use bot::Bot;
pub(crate) use coach::Coach;
pub(crate) use messages::{Hint, Player, Report};
pub(crate) use offline::Offline;
pub(crate) use route::Steering;
pub(crate) use verify::{Difference, verify};
