//! The `puyo` commands.

mod bench;
mod checkpoint;
mod duel;
mod link;
mod moves;
mod plan;
mod resolve;
mod series;
mod solve;
mod source;
mod train;
mod train_versus;
mod tune;
mod versus;

use super::failure::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Pop and drop until nothing pops, and give the chain and its score
    Resolve(resolve::Args),
    /// List the placements that a pair can reach
    Moves(source::Source),
    /// Choose a move
    Plan(plan::Args),
    /// Read a simulator's link, or make puyop.com and ishikawapuyo links for a board
    Link(link::Args),
    /// List every solution of a puzzle (nazo puyo)
    Solve(solve::Args),
    /// Play whole games and measure the planner
    Bench(bench::Args),
    /// Play versus games between two presets or outside programs
    Versus(versus::Args),
    /// Play as a client of puyoai's duel protocol, on stdin and stdout
    Duel(duel::Args),
    /// Tune the linear evaluator's weights by self-play
    Tune(tune::Args),
    /// Train the network evaluator on its own games
    Train(train::Args),
    /// Train the win network of the versus presets by self-play
    TrainVersus(train_versus::Args),
}

impl Command {
    pub(super) fn run(self, json: bool) -> Outcome {
        match self {
            Self::Resolve(args) => resolve::run(&args, json),
            Self::Moves(source) => moves::run(&source, json),
            Self::Plan(args) => plan::run(&args, json),
            Self::Link(args) => link::run(&args, json),
            Self::Solve(args) => solve::run(&args, json),
            Self::Bench(args) => bench::run(&args, json),
            Self::Versus(args) => versus::run(&args, json),
            Self::Duel(args) => duel::run(&args),
            Self::TrainVersus(args) => train_versus::run(&args, json),
            Self::Tune(args) => tune::run(&args, json),
            Self::Train(args) => train::run(&args, json),
        }
    }
}
