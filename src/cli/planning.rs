//! The planner's flags, which every command that plans shares.

use super::failure::Outcome;
use super::files;
use crate::calibrate::Profile;
use crate::planner::eval::weights;
use crate::planner::preset::{BUILT_IN, EvaluatorName};
use crate::planner::{Budget, Preset, Settings};
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Planner")]
pub(super) struct Planning {
    /// classic, fast, default, max, or a preset file
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub preset: String,
    /// In place of the preset's: links, valley, trigger, tidy or network
    #[arg(long, value_name = "NAME")]
    evaluator: Option<EvaluatorName>,
    /// Weights from `puyo train`, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Threads to search on [default: all cores; one fewer beside a game]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
    /// Seed for the sampled continuations
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Time for each move, in place of the preset's nodes
    #[arg(long, value_name = "N", conflicts_with = "nodes")]
    time_ms: Option<u64>,
    /// Placements to simulate for each move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Fire any chain worth this much [default: the preset's]
    #[arg(long, value_name = "POINTS")]
    pub fire_at: Option<u32>,
    /// Colours in the game, unless more are seen [default: 4]
    #[arg(long, alias = "colors", value_name = "3|4|5", value_parser = Ranged::<usize>::new().range(3..=5))]
    pub colours: Option<usize>,
}

pub(super) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(64))
}

pub(super) fn load_preset(name: &str) -> Outcome<Preset> {
    files::load_named("preset", name, &BUILT_IN, Preset::from_toml)
}

pub(super) fn load_weights(
    path: &std::path::Path,
) -> Outcome<crate::planner::eval::network::Weights> {
    let source = files::read("weights file", path, files::SMALL)?;
    weights::parse(&source).map_err(|error| files::fault("weights file", path, error))
}

impl Planning {
    pub(super) fn settings(&self) -> Outcome<Settings> {
        let mut preset = load_preset(&self.preset)?;
        preset.evaluator = self.evaluator.unwrap_or(preset.evaluator);
        preset.fire_at = self.fire_at.unwrap_or(preset.fire_at);
        let weights = self.weights.as_deref().map(load_weights).transpose()?;
        Ok(Settings { preset, seed: self.seed, colours: self.colours.unwrap_or(4), weights })
    }

    pub(super) fn settings_for(&self, profile: &Profile) -> Outcome<Settings> {
        // A profile may know a fifth colour that this game doesn't deal; it counts once it is seen.
        let colours = self.colours.unwrap_or(profile.colours.pieces().count().clamp(3, 4));
        Ok(Settings { colours, ..self.settings()? })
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
