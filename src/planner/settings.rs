//! Everything, besides the position and the budget, that decides a move.

use super::Preset;
use super::beam::Policy;
use super::eval::network::{Network, Weights};
use super::eval::{Classic, Evaluator};
use super::preset::{EvaluatorName, Race};
use super::setting::Setting;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub preset: Preset,
    pub seed: u64,
    /// The number of colours in the game, unless more are seen.
    pub colours: usize,
    /// In place of the built-in ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<Weights>,
}

impl From<Preset> for Settings {
    fn from(preset: Preset) -> Self {
        Self { preset, seed: 0, colours: 4, weights: None }
    }
}

impl Settings {
    /// For settings that were read from a log.
    pub(crate) fn check(&self) -> Result<(), crate::FormatError> {
        crate::stored::within("colours", self.colours, 3..=5).and_then(|()| self.preset.check())
    }

    pub(super) fn evaluator(&self) -> Evaluator {
        match self.preset.evaluator {
            EvaluatorName::Links => Evaluator::Classic(Classic::Links),
            EvaluatorName::Valley => Evaluator::Classic(Classic::Valley),
            EvaluatorName::Trigger => Evaluator::Classic(Classic::Trigger),
            EvaluatorName::Tidy => Evaluator::Classic(Classic::Tidy),
            EvaluatorName::Network => Evaluator::Network(Box::new(Network::new(
                self.weights.as_ref().unwrap_or_else(|| super::eval::weights::built_in_network()),
            ))),
        }
    }

    pub(super) fn policy<'a>(&self, setting: &'a Setting, evaluator: &'a Evaluator) -> Policy<'a> {
        let Preset { width, tidy_links, race, .. } = self.preset;
        Policy { setting, evaluator, width, tidy_links, reward: race.map(Race::reward) }
    }
}
