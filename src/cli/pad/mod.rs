//! The `pad` commands.

mod drawing;
mod link;
pub(super) mod play;
#[cfg(feature = "desktop")]
pub(super) mod practice;
pub(super) mod read;
mod resolve;
mod seeking;
pub(super) mod show;
mod solve;
mod source;
mod train;

use super::failure::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Drag along a route, let go, and show each wave
    Resolve(resolve::Args),
    /// Find the best route, for a board, a link or a screenshot
    Solve(Box<solve::Args>),
    /// Read a dawnglare or serizawa link, or make both for a board
    Link(link::Args),
    /// Find the board in screenshots, and read its orbs
    Read(read::Args),
    /// Train the beam's network on its own routes
    Train(train::Args),
}

impl Command {
    pub(super) fn run(self, json: bool) -> Outcome {
        match self {
            Self::Resolve(args) => resolve::run(&args, json),
            Self::Solve(args) => solve::run(&args, json),
            Self::Link(args) => link::run(&args, json),
            Self::Read(args) => read::run(&args.images, args.field, json),
            Self::Train(args) => train::run(&args, json),
        }
    }
}
