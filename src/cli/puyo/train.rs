//! `puyo train`

use super::checkpoint::RunArgs;
use crate::arena::train::{TargetSearch, TrainOptions, TrainRequest, Training};
use crate::cli::failure::{Outcome, input};
use crate::planner::Reward;
use crate::planner::eval::network::check_units;
use clap::builder::RangedU64ValueParser as Ranged;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Rounds of playing and learning
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = Ranged::<usize>::new().range(1..))]
    generations: usize,
    /// Continuations searched from each board. At depth 1, every pair is searched instead
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = Ranged::<usize>::new().range(1..=16))]
    samples: usize,
    /// Pairs in each continuation
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(1..=32))]
    depth: usize,
    /// Boards kept at each step of a continuation
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(1..=16))]
    width: usize,
    /// The share of its worth that a chain keeps for each pair ahead. Near 1, the network's values may grow without limit
    #[arg(long, default_value_t = 0.99)]
    discount: f32,
    /// From 0, where only a chain's score counts, to 1, where only its length does
    #[arg(long, default_value_t = 0.0)]
    favour_length: f32,
    /// From 0 to 2: how much a board's better continuations count beyond their share. It suits depth 1
    #[arg(long, default_value_t = 0.0)]
    optimism: f32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Units in the network's first layer, a multiple of 48 [default: 48, or those of --from]
    #[arg(long, value_name = "N")]
    units: Option<usize>,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let &Args {
        ref run,
        generations,
        samples,
        depth,
        width,
        discount,
        favour_length,
        optimism,
        rate,
        units,
    } = args;
    let reward = Reward { discount, favour_length, aim: 0 };
    let search = TargetSearch { samples, depth, width, reward, tidy_links: 3, optimism };
    let options = TrainOptions { seed: run.seed, generations, search, rate };
    options.check().map_err(input)?;
    units.map_or(Ok(()), check_units).map_err(|error| input(format!("{error}; change --units")))?;
    run.carry_out::<Training>(&TrainRequest { options, units }, json)
}
