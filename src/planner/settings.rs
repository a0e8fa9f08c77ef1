//! Everything, besides the position and the budget, that decides a move.

use super::Preset;
use super::beam::Policy;
use super::conditions::Conditions;
use super::eval::weights::{self, Weights};
use super::eval::{Classic, Evaluator};
use super::form::Form;
use super::preset::{EvaluatorName, Method, SoloRace};
use super::reward::Goal;
use super::versus::Networks;
use crate::files::toml::within;
use crate::puyo::Board;
use serde::{Deserialize, Deserializer, Serialize};

/// Garbage may bury the trigger at any time, so waiting costs more.
const DISCOUNT_UNDER_GARBAGE: f32 = 0.975;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub preset: Preset,
    pub seed: u64,
    /// The number of colours in the game, unless more are seen.
    #[serde(deserialize_with = "checked_colours")]
    pub colours: usize,
    /// In place of the preset's evaluator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<Weights>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
}

fn checked_colours<'de, D: Deserializer<'de>>(source: D) -> Result<usize, D::Error> {
    let colours = usize::deserialize(source)?;
    within("colours", colours, 3..=5).map(|()| colours).map_err(serde::de::Error::custom)
}

impl From<Preset> for Settings {
    fn from(preset: Preset) -> Self {
        Self { preset, seed: 0, colours: 4, weights: None, form: None }
    }
}

impl Settings {
    /// Settings that search as hard as these, for what the `played` settings were after: their
    /// reward, their rule for firing, and their network, which was trained to estimate that reward.
    ///
    /// An evaluator that is not a network is not taken. It only ranks boards, so it says nothing of the
    /// objective, and it would misjudge the short continuations of another preset.
    pub(crate) fn with_objective_of(mut self, played: &Self) -> Self {
        self.preset.fire_at = played.preset.fire_at;
        self.preset.fire_chain = played.preset.fire_chain;
        if let (Some(own), Some(theirs)) = (self.preset.race(), played.preset.race()) {
            self.preset.method = Method::Race(own.with_objective_of(theirs));
        }
        if played.evaluator().is_in_points() {
            self.preset.evaluator = played.preset.evaluator;
            self.weights.clone_from(&played.weights);
            self.preset.value_cost = played.preset.value_cost.and(self.preset.value_cost);
            self.preset.solo = played.preset.solo.and(self.preset.solo);
        }
        self
    }

    /// These settings if they give a move's worth in points, or else those of `fast` with their objective.
    pub(crate) fn for_measuring(&self) -> Self {
        if self.preset.race().is_some() && self.evaluator().is_in_points() {
            return self.clone();
        }
        let preset = Preset::named("fast").expect("it is built in");
        Self { preset, weights: None, ..self.clone() }.with_objective_of(self)
    }

    /// The settings for positions in which garbage is falling, if they differ. The evaluator `score`
    /// puts a price on every piece that is tidied away, and under garbage that makes it fire far too soon.
    pub(super) fn under_garbage(&self) -> Option<Self> {
        let is_score = self.weights.is_none() && self.preset.evaluator == EvaluatorName::Score;
        let race = self.preset.race().filter(|_| is_score)?;
        let preset = Preset {
            evaluator: EvaluatorName::Network,
            method: Method::Race(race.with_discount_at_most(DISCOUNT_UNDER_GARBAGE)),
            ..self.preset.clone()
        };
        Some(Self { preset, ..self.clone() })
    }

    /// The settings of the solo race, if the preset has one.
    pub(super) fn for_solo_race(&self) -> Option<Self> {
        let SoloRace { evaluator, width, moves, race, .. } = self.preset.solo?;
        let method = Method::Race(race);
        let preset = Preset { evaluator, width, moves, method, ..self.preset.clone() };
        Some(Self { preset, ..self.clone() })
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
            (_, EvaluatorName::Score) => (&*weights::SCORE).into(),
            (_, EvaluatorName::Length) => (&*weights::LENGTH).into(),
        }
    }

    pub(super) fn networks(&self) -> Networks<'_> {
        let win = match &self.weights {
            Some(Weights::Win(network)) => network,
            _ => &weights::WIN,
        };
        Networks { solo: &weights::SOLO, win }
    }

    pub(super) fn goal(&self) -> Goal {
        Goal { score: self.preset.fire_at, links: self.preset.fire_chain.unwrap_or(u32::MAX) }
    }

    /// If `board` already departs from the form, the policy ignores the form.
    pub(super) fn policy<'a>(
        &'a self,
        conditions: &'a Conditions,
        evaluator: &'a Evaluator,
        board: &Board,
    ) -> Policy<'a> {
        let Preset { width, moves, tidy_links, .. } = self.preset;
        let missing = self.form.as_ref().and_then(|form| form.missing(board));
        Policy {
            conditions,
            evaluator,
            form: missing.and(self.form.as_ref()),
            width,
            // The move policy knows no form, and would prune the moves that build it.
            moves: moves.filter(|_| missing.unwrap_or(0) == 0),
            tidy_links,
            reward: self.preset.race().map(|race| race.reward().under(conditions)),
            goal: self.goal(),
        }
    }
}
