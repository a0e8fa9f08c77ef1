//! Presets: how the planner searches, as a TOML file.

use super::Reward;
use super::beam::MAX_NODES;
use crate::files::text::typed_by_name;
use crate::files::toml::{self, FormatError, require, within};
use serde::{Deserialize, Serialize};

const VERSION: i64 = 1;

pub(crate) const BUILT_IN: [(&str, &str); 5] = [
    ("classic", include_str!("../../config/classic.toml")),
    ("linear", include_str!("../../config/linear.toml")),
    ("fast", include_str!("../../config/fast.toml")),
    ("default", include_str!("../../config/default.toml")),
    ("max", include_str!("../../config/max.toml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum EvaluatorName {
    Links,
    Valley,
    Trigger,
    Tidy,
    Linear,
    Network,
    /// The network as trained for the length of a chain, not its score.
    Long,
}

typed_by_name!(EvaluatorName, "evaluator");

/// How the planner searches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    version: u32,
    pub(crate) evaluator: EvaluatorName,
    /// A chain worth this many points is fired at once.
    pub(crate) fire_at: u32,
    /// So is one of this many links.
    pub(crate) fire_chain: Option<u32>,
    /// Boards kept at each step of a beam.
    pub(crate) width: usize,
    /// Chains this short may be spent on tidying the field.
    pub(crate) tidy_links: u32,
    /// Placements to simulate for a move, where no other limit is given.
    pub(crate) nodes: Option<u64>,
    pub(crate) vote: Option<Vote>,
    pub(crate) race: Option<Race>,
}

/// The classic method: each continuation votes for the first move of its longest chain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vote {
    pub continuations: usize,
}

/// Candidate moves are played out on the same continuations, and drop out as they fall behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Race {
    pub candidates: usize,
    /// Sampled pairs in a continuation.
    pub depth: usize,
    /// Rollouts in each round, shared by the candidates still running.
    pub round: usize,
    /// A candidate drops out when it trails by this many standard errors.
    pub margin: f32,
    /// See [`Reward`].
    discount: f32,
    #[serde(default)]
    favour_length: f32,
    #[serde(default)]
    aim: u32,
    /// Points that a candidate is charged, times its chance of losing within the next few pairs.
    #[serde(default)]
    pub death_cost: f32,
}

impl Race {
    /// The chance of death is worked out as if none fell, so where garbage does, caution alone decides.
    pub(crate) fn under_garbage(self, rate: u32) -> Self {
        Self { death_cost: if rate == 0 { self.death_cost } else { 0.0 }, ..self }
    }

    pub(crate) fn reward(self) -> Reward {
        Reward { discount: self.discount, favour_length: self.favour_length, aim: self.aim }
    }
}

impl Preset {
    /// `classic`, `linear`, `fast`, `default` or `max`.
    pub fn named(name: &str) -> Option<Self> {
        let (_, source) = BUILT_IN.iter().find(|preset| preset.0.eq_ignore_ascii_case(name))?;
        Some(Self::from_toml(source).expect("a test parses every built-in preset"))
    }

    /// Reads the text of a preset file.
    pub fn from_toml(source: &str) -> Result<Self, FormatError> {
        let preset: Self = toml::parse(source, VERSION)?;
        preset.check()?;
        Ok(preset)
    }

    pub(crate) fn check(&self) -> Result<(), FormatError> {
        within("width", self.width, 1..=MAX_NODES)?;
        within("fire_chain", self.fire_chain.unwrap_or(1), 1..=19)?;
        within("tidy_links", self.tidy_links, 0..=19)?;
        require(
            self.vote.is_some() != self.race.is_some(),
            "give either a [vote] or a [race] table",
        )?;
        if let Some(vote) = self.vote {
            within("continuations", vote.continuations, 1..=64)?;
        }
        if let Some(race) = self.race {
            require(self.nodes.is_some(), "a race needs a limit; add one, as in `nodes = 400000`")?;
            within("candidates", race.candidates, 1..=22)?;
            within("depth", race.depth, 1..=64)?;
            within("round", race.round, 1..=4096)?;
            within("margin", race.margin, 0.0..=100.0)?;
            within("death_cost", race.death_cost, 0.0..=1e9)?;
            race.reward().check()?;
        }
        Ok(())
    }
}
