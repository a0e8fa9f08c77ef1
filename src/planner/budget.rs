//! When a search ends, and how its count of nodes says where.
//!
//! A search makes a first pass and then works in rounds, whose content doesn't depend on the budget.
//! A round that the deadline interrupts is thrown away and not counted, so the count of nodes names
//! the last whole round, and the same count as a budget ends the search there again.
//!
//! The deadline can interrupt the first pass too. No ordinary count can name that place, because
//! every node budget, however small, gets the whole first pass. [`FirstPassCut`] names it instead.

use crate::base::clock::Deadline;
use std::time::Duration;

/// A limit on one move's search. The default is the preset's own.
///
/// A search ends with the round in which it passes its nodes, or when its time is up. It ends sooner
/// when the best move is clear.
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

    /// The time limit, if there is one.
    pub(super) fn duration(self) -> Option<Duration> {
        self.time
    }
}

/// The deadline passed before the work was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OutOfTime;

pub(super) fn in_time(deadline: Deadline) -> Result<(), OutOfTime> {
    if deadline.has_passed() { Err(OutOfTime) } else { Ok(()) }
}

/// The place where a deadline ended a search's first pass.
///
/// It is reported in place of the count of nodes, as `START + 100 * simulated + steps`. No search
/// could reach such a count, and JavaScript still holds it exactly. Logs store these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FirstPassCut {
    /// The placements simulated in the steps that were finished. It is at least 1.
    pub simulated: u64,
    /// The steps of the first pass that were finished. There are fewer than 100.
    steps: usize,
}

impl FirstPassCut {
    const START: u64 = 9_000_000_000_000_000;
    /// More placements than any first pass simulates.
    const MOST_SIMULATED: u64 = 100_000_000;

    fn as_nodes(self) -> u64 {
        Self::START + 100 * self.simulated + self.steps as u64
    }

    /// `None` for an ordinary count.
    pub(super) fn from_nodes(nodes: u64) -> Option<Self> {
        let offset = nodes.checked_sub(Self::START)?;
        let cut = Self { simulated: offset / 100, steps: (offset % 100) as usize };
        (1..Self::MOST_SIMULATED).contains(&cut.simulated).then_some(cut)
    }
}

/// The placements behind a plan's `nodes`, even where that number holds the place of a cut.
pub(crate) fn placements_simulated(nodes: u64) -> u64 {
    FirstPassCut::from_nodes(nodes).map_or(nodes, |cut| cut.simulated)
}

/// Counts one search's nodes, and holds its limits.
pub(super) struct Meter<'a> {
    pub deadline: Deadline<'a>,
    /// Says when an answer is wanted at once. It is asked only between rounds.
    enough: &'a dyn Fn() -> bool,
    nodes: u64,
    node_limit: u64,
    /// The budget left the limit to the preset.
    is_presets_limit: bool,
    /// The most steps that the first pass may take. It is limited only when a cut is repeated.
    pub first_pass_steps: usize,
    /// The steps that were finished, if the first pass was cut short.
    cut_after: Option<usize>,
    /// The time that was left when the last round began.
    left_before_round: Option<Duration>,
}

impl<'a> Meter<'a> {
    /// `deadline` stands for the budget's time, or for the search's share of it.
    pub(super) fn new(
        budget: Budget,
        preset_nodes: Option<u64>,
        deadline: Deadline<'a>,
        enough: &'a dyn Fn() -> bool,
    ) -> Self {
        let limit = budget.nodes.or(preset_nodes.filter(|_| budget.time.is_none()));
        let cut = budget.nodes.and_then(FirstPassCut::from_nodes);
        Self {
            deadline,
            enough,
            nodes: 0,
            node_limit: if cut.is_some() { 0 } else { limit.unwrap_or(u64::MAX) },
            is_presets_limit: budget == Budget::default(),
            first_pass_steps: cut.map_or(usize::MAX, |cut| cut.steps),
            cut_after: None,
            left_before_round: deadline.left(),
        }
    }

    /// For a search to which the preset gives a limit of its own. A limit in the budget stays.
    pub(super) fn replace_presets_limit(&mut self, nodes: u64) {
        if self.is_presets_limit {
            self.node_limit = nodes;
        }
    }

    pub(super) fn count(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    /// Notes that the search ends in its first pass, with this many steps finished.
    pub(super) fn cut_first_pass(&mut self, steps: usize) {
        self.cut_after = Some(steps);
    }

    /// The number that repeats the search so far, as a node budget.
    pub(super) fn nodes(&self) -> u64 {
        let cut = self.cut_after.map(|steps| FirstPassCut { simulated: self.nodes, steps });
        cut.map_or(self.nodes, FirstPassCut::as_nodes)
    }

    /// Whether there are nodes left, and time for a round that takes as long as the last.
    pub(super) fn allows_round(&mut self) -> bool {
        let left = self.deadline.left();
        let before = std::mem::replace(&mut self.left_before_round, left);
        let has_time =
            before.zip(left).is_none_or(|(before, left)| before.saturating_sub(left) < left);
        self.nodes < self.node_limit && !(self.enough)() && has_time
    }
}
