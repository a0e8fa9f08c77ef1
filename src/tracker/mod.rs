//! Turns readings of the screen, and the rules, into the moves that were played. It knows nothing
//! of planners, logs or threads.

mod board;
mod landing_detector;
mod loss_detector;
mod moves;
mod observation;
pub(crate) mod screenshot;
pub(crate) mod transcript;
mod versus;

pub(crate) use board::{Finding, Tracker};
pub(crate) use loss_detector::{Loss, LossDetector};
pub(crate) use moves::{MoveEvent, MoveTracker, TurnStart};
pub(crate) use observation::{Cause, Landing, Look, Observation, Resync};
pub(crate) use versus::VersusTracker;
