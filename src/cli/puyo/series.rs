//! The flags that `puyo bench` and `puyo versus` share, for resuming and for sharing out their games.

use crate::arena::results_file::ResultsError;
use crate::cli::failure::{self, Failure, input};
use crate::files::SaveError;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct SeriesFlags {
    /// Add each game to this file as it ends, and skip the games already there. Several runs may share the file
    #[arg(long, alias = "resume", value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Play only the Kth of N equal shares of the games, counting from 1
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
}

impl SeriesFlags {
    /// The games of this shard.
    pub(super) fn share<T>(&self, games: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let (share, shares) = self.shard.unwrap_or((1, 1));
        games.skip(share - 1).step_by(shares)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("write K/N with K from 1 to N, such as 2/4")]
struct NotAShard;

fn shard(text: &str) -> Result<(usize, usize), NotAShard> {
    let numbers = text
        .split_once('/')
        .and_then(|(k, n)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?)));
    numbers.filter(|&(k, n)| (1..=n).contains(&k)).ok_or(NotAShard)
}

impl From<ResultsError> for Failure {
    fn from(error: ResultsError) -> Self {
        match error {
            ResultsError::File(error) => error.into(),
            // The usual advice names --overwrite, which this command doesn't have.
            ResultsError::Save(SaveError::DanglingLink(_)) => {
                input(format!("{error}; name a new file"))
            }
            ResultsError::Save(error) => error.into(),
            ResultsError::OtherBench(_) => {
                input(format!("{error}, from other flags; repeat those flags, or name a new file"))
            }
            ResultsError::OtherQueues(_) => {
                input(format!("{error}; give the same --queues and --colours"))
            }
            ResultsError::Append { .. } => failure::run(error),
        }
    }
}
