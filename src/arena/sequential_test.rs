//! Wald's sequential test, which ends a comparison as soon as its result is clear.

use serde::Serialize;

/// The test ends when the evidence passes this either way. It is ln(0.95 / 0.05), so each verdict is
/// wrong at most one time in twenty.
const DECISIVE: f64 = 2.944;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Stronger,
    NotStronger,
}

impl Verdict {
    /// `evidence` is the logarithm of how much likelier the games are if the player is stronger.
    /// `None` while that can't tell.
    pub(super) fn of(evidence: f64) -> Option<Self> {
        let verdict = if evidence > 0.0 { Self::Stronger } else { Self::NotStronger };
        (evidence.abs() >= DECISIVE).then_some(verdict)
    }
}
