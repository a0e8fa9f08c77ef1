//! The `pad` commands.

mod drawing;
mod link;
pub(super) mod play;
pub(super) mod read;
mod request_flags;
mod resolve;
pub(super) mod show;
mod solve;
mod source;
mod train;

use super::failure::{Failure, Outcome, input};
use crate::pad::{Error, RouteError};
use crate::vision::orbs::OpenError;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Drag an orb along a route, release it, and show each wave of combos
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

/// Adds the flags that would help to the library's message.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advice = match error {
            Error::Unreachable { .. } => ", or add --if-possible".into(),
            Error::Route(RouteError::Diagonal { .. }) => {
                ", or allow the step with --diagonals".into()
            }
            Error::TooLarge { feasible, .. } => {
                format!(" (--max-moves {feasible}, or --time-ms), or leave out --exact")
            }
            _ => String::new(),
        };
        input(format!("{error}{advice}"))
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        let advice = match error {
            OpenError::NoBoard(_) => ", or say where the board is with --field X,Y,W,H",
            OpenError::FieldWithoutPicture => "; leave out --field, or give a picture",
            _ => "",
        };
        input(format!("{error}{advice}"))
    }
}
