//! Whole games with no screen: measuring the planner, and making its weights.

pub(crate) mod bench;
pub(crate) mod checkpoint;
pub(crate) mod self_play;
pub(crate) mod train;
pub(crate) mod tune;
