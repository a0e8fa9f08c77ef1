//! Builds [`Settings`] from what a user chose: a preset, and any changes to it.

use super::eval::weights::Weights;
use super::form::{self, Form};
use super::preset::{self, EvaluatorName};
use super::{Preset, Settings};
use crate::files::toml::require;
use crate::files::{self, FileError, folders};
use std::path::Path;

/// Changes to a preset. Each `None` leaves the preset's own choice, or the default.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides<'a> {
    pub evaluator: Option<EvaluatorName>,
    /// A weights file, in place of the evaluator.
    pub weights: Option<&'a Path>,
    /// The name of a form, or its file.
    pub form: Option<&'a str>,
    pub seed: Option<u64>,
    pub fire_at: Option<u32>,
    pub fire_chain: Option<u32>,
    pub colours: Option<usize>,
}

impl Overrides<'_> {
    /// Adds what a game's profile suggests, where the user chose nothing else.
    pub(crate) fn or_suggested(self, colours: usize, fire_chain: Option<u32>) -> Self {
        Self {
            colours: self.colours.or(Some(colours)),
            fire_chain: self.fire_chain.or(fire_chain.filter(|_| self.fire_at.is_none())),
            ..self
        }
    }

    /// Reads the files that are named, and makes the changes.
    pub(crate) fn applied_to(self, mut settings: Settings) -> Result<Settings, FileError> {
        let preset = &mut settings.preset;
        preset.fire_at = self.fire_at.unwrap_or(preset.fire_at);
        preset.fire_chain = self.fire_chain.or(preset.fire_chain);
        // An evaluator that the user chose is to play every move.
        if self.evaluator.is_some() || self.weights.is_some() {
            (preset.value_cost, preset.solo) = (None, None);
        }
        if let Some(evaluator) = self.evaluator {
            (preset.evaluator, settings.weights) = (evaluator, None);
        }
        if let Some(path) = self.weights {
            let weights = load_weights(path)?;
            let misfit = match (&weights, settings.preset.versus()) {
                (Weights::Win(_), None) => "it is a win network; use it with the preset `versus`",
                (Weights::Network(_) | Weights::Guided(_) | Weights::Linear(_), Some(_)) => {
                    "it is for solo games; use it with a solo preset, such as `default`"
                }
                _ => "",
            };
            require(misfit.is_empty(), misfit)
                .map_err(|cause| FileError::invalid("weights file", path, cause))?;
            settings.weights = Some(weights);
        }
        if let Some(name) = self.form {
            settings.form =
                Some(folders::load_named("form", name, &form::BUILT_IN, Form::from_toml)?);
        }
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.colours = self.colours.unwrap_or(settings.colours);
        Ok(settings)
    }
}

/// The user's own preset of that name, else the built-in one, else the file at that path.
pub(crate) fn load_preset(name: &str) -> Result<Preset, FileError> {
    folders::load_named("preset", name, &preset::BUILT_IN, Preset::from_toml)
}

pub(crate) fn load_weights(path: &Path) -> Result<Weights, FileError> {
    files::load("weights file", path, files::SMALL, Weights::from_toml)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profiles_suggestions_yield_to_the_users_choices() {
        let chosen = |overrides: Overrides| {
            let suggested = overrides.or_suggested(5, Some(8));
            let settings = suggested.applied_to(Preset::named("fast").unwrap().into()).unwrap();
            (settings.colours, settings.preset.fire_at, settings.preset.fire_chain)
        };
        let none = Overrides::default();
        assert_eq!(chosen(none), (5, 200_000, Some(8)));
        assert_eq!(
            chosen(Overrides { fire_at: Some(40), colours: Some(3), ..none }),
            (3, 40, None)
        );
        assert_eq!(chosen(Overrides { fire_chain: Some(2), ..none }), (5, 200_000, Some(2)));
    }
}
