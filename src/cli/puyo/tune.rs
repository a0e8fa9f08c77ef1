//! `puyo tune`

use super::checkpoint::RunArgs;
use crate::arena::tune::{TuneRequest, Tuning};
use crate::cli::failure::Outcome;
use clap::builder::RangedU64ValueParser as Ranged;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Steps to take. Each step plays 192 short games
    #[arg(long, alias = "iterations", value_name = "N", default_value_t = 1000, value_parser = Ranged::<usize>::new().range(1..))]
    steps: usize,
    /// Tune for surviving this many pieces of garbage in a hundred pairs, and not for score
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=600))]
    garbage: u32,
}

pub(super) fn run(&Args { ref run, steps, garbage }: &Args, json: bool) -> Outcome {
    run.carry_out::<Tuning>(&TuneRequest { seed: run.seed, steps, garbage }, json)
}
