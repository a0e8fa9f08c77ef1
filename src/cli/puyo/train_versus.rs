//! `puyo train-versus`

use super::checkpoint::RunArgs;
use crate::arena::versus::train::{VersusTrainOptions, VersusTraining};
use crate::cli::failure::{Outcome, input};
use clap::builder::RangedU64ValueParser as Ranged;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Rounds of playing and learning
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = Ranged::<usize>::new().range(1..))]
    generations: usize,
    /// Games in each generation
    #[arg(long, value_name = "N", default_value_t = 256)]
    games: usize,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.0006)]
    rate: f32,
}

pub(super) fn run(&Args { ref run, generations, games, rate }: &Args, json: bool) -> Outcome {
    let options = VersusTrainOptions { seed: run.seed, generations, games, rate };
    options.check().map_err(input)?;
    run.carry_out::<VersusTraining>(&options, json)
}
