//! Whole games with no screen: measuring the planner, matches between two players, and making its weights.

pub(crate) mod bench;
pub(crate) mod checkpoint;
pub(crate) mod duel;
pub(crate) mod results_file;
pub(crate) mod self_play;
pub(crate) mod sequential_test;
mod series;
pub(crate) mod train;
pub(crate) mod tune;
pub(crate) mod versus;
