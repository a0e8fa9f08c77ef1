//! The live loop: sights in, keys out.
//!
//! `bot` decides everything and does no I/O. `threads` joins it to a real screen and keyboard;
//! `lockstep` joins it to the practice game in memory, on a simulated clock.

mod bot;
mod finger;
pub(crate) mod lockstep;
mod messages;
mod route;
#[cfg(test)]
mod tests;
pub(crate) mod threads;
mod tracker;

pub(crate) use bot::Bot;
pub(crate) use messages::{Report, Waiting};
pub(crate) use route::Steering;
