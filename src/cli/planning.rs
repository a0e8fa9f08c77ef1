//! The planner's flags, which every command that plans shares.

use super::failure::Outcome;
use crate::base::thread_pool::all_cores;
use crate::planner::preset::EvaluatorName;
use crate::planner::{Budget, Overrides, Preset, Settings, load_preset};
use crate::profile::Profile;
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Planner")]
pub(super) struct Planning {
    /// How to search: classic, linear, instant, fast, default, max, versus, or a preset file. For Puzzle & Dragons, a preset of `pad solve` [default: default; against an opponent, versus]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Rate boards with this evaluator, in place of the preset's: links, valley, trigger, tidy, linear, network, score, long or length
    #[arg(long, value_name = "NAME")]
    evaluator: Option<EvaluatorName>,
    /// Rate boards with these weights, from `puyo tune` or `puyo train`
    #[arg(long, value_name = "FILE", conflicts_with = "evaluator")]
    weights: Option<PathBuf>,
    /// Build on this opening: gtr, stairs, sandwich, or a form file
    #[arg(long, value_name = "NAME|FILE")]
    form: Option<String>,
    /// Threads to search on [default: all cores; one fewer while playing a game]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
    /// Seed for the sampled continuations
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The time limit for each move, in place of the preset's limit on nodes
    #[arg(long, value_name = "N", conflicts_with = "nodes")]
    pub time_ms: Option<u64>,
    /// Placements to simulate for each move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Fire any chain that scores this many points [default: the preset's]
    #[arg(long, value_name = "POINTS")]
    pub fire_at: Option<u32>,
    /// Also fire any chain of this many links
    #[arg(long, value_name = "LINKS", value_parser = clap::value_parser!(u32).range(1..=19))]
    fire_chain: Option<u32>,
    /// Colours in the game, unless more are seen [default: 4, or the profile's]
    #[arg(long, alias = "colors", value_name = "3|4|5", value_parser = Ranged::<usize>::new().range(3..=5))]
    pub colours: Option<usize>,
}

impl Planning {
    /// What the flags change in the preset.
    pub(super) fn overrides(&self) -> Overrides<'_> {
        Overrides {
            evaluator: self.evaluator,
            weights: self.weights.as_deref(),
            form: self.form.as_deref(),
            seed: Some(self.seed),
            fire_at: self.fire_at,
            fire_chain: self.fire_chain,
            colours: self.colours,
        }
    }

    pub(super) fn preset(&self) -> &str {
        self.preset.as_deref().unwrap_or("default")
    }

    /// The preset that --preset names, if it was given.
    pub(super) fn chosen_preset(&self) -> Outcome<Option<Preset>> {
        Ok(self.preset.as_deref().map(load_preset).transpose()?)
    }

    /// The preset for a game against an opponent.
    pub(super) fn versus_preset(&self) -> Outcome<Preset> {
        Ok(load_preset(self.preset.as_deref().unwrap_or("versus"))?)
    }

    pub(super) fn settings(&self) -> Outcome<Settings> {
        Ok(self.overrides().applied_to(load_preset(self.preset())?.into())?)
    }

    /// For a game against an opponent. `colours` are those of the game, unless a flag says otherwise.
    pub(super) fn versus_settings(&self, colours: usize) -> Outcome<Settings> {
        Ok(self.overrides().or_suggested(colours, None).applied_to(self.versus_preset()?.into())?)
    }

    /// A profile with `[versus]` is taken to be for a versus session.
    pub(super) fn settings_for(&self, profile: &Profile) -> Outcome<Settings> {
        if profile.versus.is_some() {
            return self.versus_settings(profile.colours_dealt());
        }
        let overrides = self.overrides().or_suggested(profile.colours_dealt(), profile.fire_chain);
        Ok(overrides.applied_to(load_preset(self.preset())?.into())?)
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
