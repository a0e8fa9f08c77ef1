//! `puyo train`

use super::checkpoint::{Run, RunArgs};
use crate::arena::train::{Course, Teacher, Training};
use crate::cli::failure::{Outcome, input};
use crate::planner::eval::network::{self, UNITS_PER_GROUP};
use crate::planner::eval::weights::Weights;
use crate::planner::{Reward, Workers};
use clap::builder::RangedU64ValueParser as Ranged;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Rounds of playing and learning
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = Ranged::<usize>::new().range(1..))]
    generations: usize,
    /// Continuations searched from each board
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = Ranged::<usize>::new().range(1..=16))]
    samples: usize,
    /// Pairs in each continuation
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(1..=32))]
    depth: usize,
    /// The width of that search's beam
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(1..=16))]
    width: usize,
    /// The share of its worth that a chain keeps for each pair ahead. Near 1, training may run away
    #[arg(long, default_value_t = 0.99)]
    discount: f32,
    /// From 0, where only a chain's score counts, to 1, where only its length does
    #[arg(long, default_value_t = 0.0)]
    favour_length: f32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Units in the network's first layer, a multiple of 48 [default: 48, or those of --from]
    #[arg(long, value_name = "N")]
    units: Option<usize>,
}

impl Run for Training {
    fn progress(&self) -> (usize, usize) {
        (self.generation, self.course.generations)
    }

    fn step(&mut self, workers: &mut Workers) -> Vec<(&'static str, f32)> {
        let report = self.advance(workers);
        vec![("mean_worth", report.mean_worth), ("error", report.error)]
    }

    fn result(&self) -> Weights {
        Weights::Network(self.weights())
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let &Args { ref run, generations, samples, depth, width, discount, favour_length, rate, units } =
        args;
    let reward = Reward { discount, favour_length, aim: 0 };
    reward.check().and(crate::files::toml::within("rate", rate, 0.0..=0.1)).map_err(input)?;
    let unusable = |fault| input(format!("{fault}; change --units"));
    units.map_or(Ok(()), network::check_units).map_err(unusable)?;
    let course = Course {
        seed: run.seed,
        generations,
        rate,
        teacher: Teacher { samples, depth, width, reward, tidy_links: 3 },
    };
    let start = |from| match from {
        None => Ok(Training::new(course, None, units.unwrap_or(UNITS_PER_GROUP))),
        Some(Weights::Network(layers)) => match (layers.units(), units.unwrap_or(layers.units())) {
            (had, units) if units < had => Err(input(format!(
                "--from has {had} units, and a network can only grow; raise --units or leave it out"
            ))),
            (_, units) => Ok(Training::new(course, Some(&layers), units)),
        },
        Some(Weights::Linear(_)) => {
            Err(input("--from holds linear weights; tune those with `puyo tune`"))
        }
    };
    let same = |saved: &Training| {
        saved.course == course && saved.is_whole() && units.is_none_or(|n| n == saved.units())
    };
    run.carry_out(start, same, json)
}
