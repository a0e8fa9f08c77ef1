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
}

pub(super) fn run(&Args { ref run, steps }: &Args, json: bool) -> Outcome {
    run.carry_out::<Tuning>(&TuneRequest { seed: run.seed, steps }, json)
}
