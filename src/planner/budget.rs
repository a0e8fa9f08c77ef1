//! When a search ends.
//!
//! Searches work in short rounds whose content doesn't depend on the budget, and look at it only
//! between rounds. So a search that the clock ended can be repeated from its count of nodes.

use std::time::{Duration, Instant};

/// A limit on one move's search. The default is the preset's own.
///
/// A search ends with the round in which it passes its nodes, or before the round that would
/// overrun its time. It ends sooner when the best move is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Budget {
    nodes: Option<u64>,
    time: Option<Duration>,
}

impl Budget {
    /// About this many simulated placements, in place of the preset's.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// This long, in place of the preset's nodes.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }
}

pub(super) struct Meter<'a> {
    /// Says when an answer is wanted at once.
    enough: &'a dyn Fn() -> bool,
    nodes: u64,
    limit: u64,
    deadline: Option<Instant>,
    round_began: Instant,
}

impl<'a> Meter<'a> {
    pub(super) fn new(
        budget: Budget,
        preset_nodes: Option<u64>,
        enough: &'a dyn Fn() -> bool,
    ) -> Self {
        let now = Instant::now();
        let limit = budget.nodes.or(preset_nodes.filter(|_| budget.time.is_none()));
        let deadline = budget.time.and_then(|time| now.checked_add(time));
        Self { enough, nodes: 0, limit: limit.unwrap_or(u64::MAX), deadline, round_began: now }
    }

    pub(super) fn count(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether there is room for a round like the last.
    pub(super) fn allows_round(&mut self) -> bool {
        let now = Instant::now();
        let last = now - std::mem::replace(&mut self.round_began, now);
        self.nodes < self.limit
            && !(self.enough)()
            && self.deadline.is_none_or(|deadline| now + last <= deadline)
    }
}
