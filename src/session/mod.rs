//! Session logs: one JSON object a line, each flushed as it is made.
//!
//! The first line is the header. Then comes a line for each turn, and, unless the process was
//! killed, a last one that sums up.

mod open;
pub(crate) mod pad;
mod record;
mod store;

pub(crate) use open::AnyLog;
pub(crate) use record::{End, Header, Press, Rounds, Search, Timings, TurnRecord};
pub(crate) use store::{Log, LogOf, LogWriter};
