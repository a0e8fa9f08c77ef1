//! `puyo tune`

use super::checkpoint::{Run, RunArgs};
use crate::arena::tune::Tuning;
use crate::cli::failure::{Outcome, input};
use crate::planner::Workers;
use crate::planner::eval::weights::{LINEAR, Weights};
use clap::builder::RangedU64ValueParser as Ranged;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Steps of SPSA, each of 192 short games
    #[arg(long, alias = "iterations", value_name = "N", default_value_t = 1000, value_parser = Ranged::<usize>::new().range(1..))]
    steps: usize,
}

impl Run for Tuning {
    fn progress(&self) -> (usize, usize) {
        (self.step, self.steps)
    }

    fn step(&mut self, workers: &mut Workers) -> Vec<(&'static str, f32)> {
        vec![("mean_score", self.advance(workers))]
    }

    fn result(&self) -> Weights {
        Weights::Linear(Box::new(self.weights()))
    }
}

pub(super) fn run(Args { run, steps }: &Args, json: bool) -> Outcome {
    let start = |from: Option<Weights>| match from.as_ref().unwrap_or(&LINEAR) {
        Weights::Linear(linear) => Ok(Tuning::new(run.seed, *steps, linear)),
        Weights::Network(_) => Err(input("--from holds a network; train that with `puyo train`")),
    };
    run.carry_out(
        start,
        |saved| (saved.seed, saved.steps) == (run.seed, *steps) && saved.is_whole(),
        json,
    )
}
