//! The planner's flags, which every command that plans shares.

use super::failure::{self, Outcome};
use crate::base::thread_pool::all_cores;
use crate::files;
use crate::planner::eval::weights::Weights;
use crate::planner::form::{self, Form};
use crate::planner::preset::{BUILT_IN, EvaluatorName};
use crate::planner::{Budget, Preset, Settings};
use crate::profile::Profile;
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Planner")]
pub(super) struct Planning {
    /// classic, linear, fast, default, max, or a preset file; for Puzzle & Dragons, one of `pad solve`'s
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub preset: String,
    /// In place of the preset's: links, valley, trigger, tidy, linear, network or long
    #[arg(long, value_name = "NAME")]
    evaluator: Option<EvaluatorName>,
    /// Weights from `puyo tune` or `puyo train`, in place of the evaluator
    #[arg(long, value_name = "FILE", conflicts_with = "evaluator")]
    weights: Option<PathBuf>,
    /// Build on this opening: gtr, stairs, sandwich, or a form file
    #[arg(long, value_name = "NAME|FILE")]
    form: Option<String>,
    /// Threads to search on [default: all cores; one fewer beside a game]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
    /// Seed for the sampled continuations
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Time for each move, in place of the preset's nodes
    #[arg(long, value_name = "N", conflicts_with = "nodes")]
    pub time_ms: Option<u64>,
    /// Placements to simulate for each move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Fire any chain worth this much [default: the preset's]
    #[arg(long, value_name = "POINTS")]
    pub fire_at: Option<u32>,
    /// Fire any chain this long, too
    #[arg(long, value_name = "LINKS", value_parser = clap::value_parser!(u32).range(1..=19))]
    fire_chain: Option<u32>,
    /// Colours in the game, unless more are seen [default: 4, or the profile's]
    #[arg(long, alias = "colors", value_name = "3|4|5", value_parser = Ranged::<usize>::new().range(3..=5))]
    pub colours: Option<usize>,
}

pub(super) fn load_preset(name: &str) -> Outcome<Preset> {
    Ok(files::folders::load_named("preset", name, &BUILT_IN, Preset::from_toml)?)
}

pub(super) fn load_weights(path: &std::path::Path) -> Outcome<Weights> {
    let source = files::read("weights file", path, files::SMALL)?;
    Weights::from_toml(&source).map_err(|error| failure::in_file("weights file", path, error))
}

impl Planning {
    pub(super) fn settings(&self) -> Outcome<Settings> {
        let mut preset = load_preset(&self.preset)?;
        preset.evaluator = self.evaluator.unwrap_or(preset.evaluator);
        preset.fire_at = self.fire_at.unwrap_or(preset.fire_at);
        preset.fire_chain = self.fire_chain.or(preset.fire_chain);
        let weights = self.weights.as_deref().map(load_weights).transpose()?;
        let form = self
            .form
            .as_deref()
            .map(|name| files::folders::load_named("form", name, &form::BUILT_IN, Form::from_toml))
            .transpose()?;
        Ok(Settings { preset, seed: self.seed, colours: self.colours.unwrap_or(4), weights, form })
    }

    pub(super) fn settings_for(&self, profile: &Profile) -> Outcome<Settings> {
        let colours = self
            .colours
            .or(profile.rules.colours)
            .unwrap_or(profile.colours.pieces().count().clamp(3, 5));
        let mut settings = Settings { colours, ..self.settings()? };
        if self.fire_at.is_none() && self.fire_chain.is_none() {
            settings.preset.fire_chain = profile.fire_chain.or(settings.preset.fire_chain);
        }
        Ok(settings)
    }

    pub(super) fn budget(&self) -> Budget {
        let time = self.time_ms.map(|ms| Budget::time(Duration::from_millis(ms)));
        time.or(self.nodes.map(Budget::nodes)).unwrap_or_default()
    }

    pub(super) fn threads(&self) -> usize {
        self.threads_or(all_cores())
    }

    pub(super) fn threads_or(&self, usual: usize) -> usize {
        self.threads.unwrap_or(usual)
    }
}
