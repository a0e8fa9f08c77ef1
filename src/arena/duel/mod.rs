//! The protocol of puyoai's `duel` server, from both ends.
//!
//! `client` plays in that server. `program` runs one of its clients, and `frames` tells that client
//! what happens in our own arena.

pub(crate) mod client;
pub(super) mod frames;
pub(crate) mod message;
pub(crate) mod program;
#[cfg(test)]
mod tests;
