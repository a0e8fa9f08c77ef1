//! What a chain is worth to the planner, given how far ahead it lies.

use super::conditions::Conditions;
use crate::puyo::Chain;
use serde::{Deserialize, Serialize};

/// Points that stand in for a chain of 0 to 19 links: the score of that many plain fours, and a
/// tenth more, which is what extra pieces usually add.
const BY_LENGTH: [f32; 20] = {
    let (mut table, mut link) = ([0.0; 20], 1);
    while link < table.len() {
        let power = match link {
            1 => 1,
            2 | 3 => 8 * (link - 1),
            _ => 32 * (link - 3),
        };
        table[link] = table[link - 1] + 44.0 * power as f32;
        link += 1;
    }
    table
};
/// The share of its worth that a chain keeps if it is shorter than the aim.
const SHORT_OF_AIM: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reward {
    /// The share of its worth that a chain keeps for each pair that it lies ahead.
    pub discount: f32,
    /// From 0, where only the score counts, to 1, where only the length does.
    pub favour_length: f32,
    /// A chain of fewer links is marked down. Training has no aim, so its checkpoints hold none.
    #[serde(skip)]
    pub aim: u32,
}

/// The chains that are fired as soon as they can be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub score: u32,
    pub links: u32,
}

impl Goal {
    pub(crate) const NONE: Self = Self { score: u32::MAX, links: u32::MAX };
    /// What meeting the goal is worth in a search: more than any board promises.
    pub(crate) const POINTS: f32 = 170_000.0;

    #[inline]
    pub(crate) fn is_met_by(self, chain: Chain) -> bool {
        chain.links > 0 && (chain.score >= self.score || chain.links >= self.links)
    }
}

impl Reward {
    /// An aim applies only to the standard game. In any other, the planner might never reach it.
    pub(super) fn under(self, conditions: &Conditions) -> Self {
        Self { aim: if conditions.is_standard() { self.aim } else { 0 }, ..self }
    }

    /// The chain's worth in points, if it is fired now.
    #[inline]
    pub(crate) fn of(self, chain: Chain) -> f32 {
        let (score, length) = (chain.score as f32, BY_LENGTH[chain.links.min(19) as usize]);
        let worth = score + self.favour_length * (length - score);
        if chain.links < self.aim { worth * SHORT_OF_AIM } else { worth }
    }

    /// The discount over some pairs. It is multiplied out, since `powi` may round differently
    /// from one platform to the next.
    pub(crate) fn after(self, pairs: usize) -> f32 {
        (0..pairs).fold(1.0, |factor, _| factor * self.discount)
    }

    pub(crate) fn check(self) -> Result<(), crate::FormatError> {
        crate::files::toml::within("discount", self.discount, 0.5..=1.0)?;
        crate::files::toml::within("aim", self.aim, 0..=19)?;
        crate::files::toml::within("favour_length", self.favour_length, 0.0..=1.0)
    }
}
