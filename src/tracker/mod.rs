//! Turns readings of the screen, and the rules, into the moves that were played. It knows nothing
//! of planners, logs or threads.

pub(crate) mod board;
pub(crate) mod move_detector;
mod observation;

pub(crate) use observation::{Landing, Look, Observation, Resync};
