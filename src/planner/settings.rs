//! Everything, besides the position and the budget, that decides a move.

use super::Preset;
use super::beam::Policy;
use super::eval::weights::{self, Weights};
use super::eval::{Classic, Evaluator};
use super::form::Form;
use super::preset::EvaluatorName;
use super::reward::Goal;
use super::setting::Setting;
use crate::puyo::Board;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub preset: Preset,
    pub seed: u64,
    /// The number of colours in the game, unless more are seen.
    pub colours: usize,
    /// In place of the preset's evaluator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<Weights>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
}

impl From<Preset> for Settings {
    fn from(preset: Preset) -> Self {
        Self { preset, seed: 0, colours: 4, weights: None, form: None }
    }
}

impl Settings {
    /// For settings that were read from a log.
    pub(crate) fn check(&self) -> Result<(), crate::FormatError> {
        crate::files::toml::within("colours", self.colours, 3..=5)
            .and_then(|()| self.preset.check())
    }

    pub(super) fn evaluator(&self) -> Evaluator {
        match (&self.weights, self.preset.evaluator) {
            (Some(weights), _) => weights.into(),
            (_, EvaluatorName::Links) => Evaluator::Classic(Classic::Links),
            (_, EvaluatorName::Valley) => Evaluator::Classic(Classic::Valley),
            (_, EvaluatorName::Trigger) => Evaluator::Classic(Classic::Trigger),
            (_, EvaluatorName::Tidy) => Evaluator::Classic(Classic::Tidy),
            (_, EvaluatorName::Linear) => (&*weights::LINEAR).into(),
            (_, EvaluatorName::Network) => (&*weights::NETWORK).into(),
            (_, EvaluatorName::Long) => (&*weights::LONG).into(),
        }
    }

    pub(super) fn goal(&self) -> Goal {
        Goal { score: self.preset.fire_at, links: self.preset.fire_chain.unwrap_or(u32::MAX) }
    }

    /// A form that `board` has already gone against is let be.
    pub(super) fn policy<'a>(
        &'a self,
        setting: &'a Setting,
        evaluator: &'a Evaluator,
        board: &Board,
    ) -> Policy<'a> {
        let Preset { width, tidy_links, race, .. } = self.preset;
        let form = self.form.as_ref().filter(|form| form.missing(board).is_some());
        Policy {
            setting,
            evaluator,
            form,
            width,
            tidy_links,
            reward: race.map(|race| race.reward().in_setting(setting)),
            goal: self.goal(),
        }
    }
}
