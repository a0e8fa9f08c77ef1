//! Where a command's board comes from: an argument, a file, or a batch of requests.

use crate::cli::failure::{Outcome, input};
use crate::cli::files;
use crate::puyo::Board;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(in crate::cli) struct Source {
    /// Rows of `.RGBYP#` from the top, joined by `/`; or a file of rows (`-` is stdin)
    #[arg(required_unless_present = "batch")]
    board: Option<String>,
    /// Answer one JSON request a line from this file (`-` is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub batch: Option<PathBuf>,
}

/// A request that is only a board.
#[derive(serde::Deserialize)]
pub(super) struct Request {
    pub board: Board,
}

impl Source {
    pub(super) fn board(&self) -> Outcome<Board> {
        let given = self.board.as_deref().unwrap_or_default();
        let path = Path::new(given);
        // Rows come first: on some systems `......` is also the name of a folder.
        let fault = match given.parse() {
            Ok(board) => return Ok(board),
            Err(fault) => fault,
        };
        let extension = path.extension().and_then(|ending| ending.to_str());
        let named_like_a_file = extension.is_some_and(|ending| ["txt", "json"].contains(&ending));
        if given != "-" && !path.is_file() && !named_like_a_file {
            return Err(input(fault));
        }
        let text = files::read("board file", path, files::SMALL)?;
        text.parse().map_err(|fault| files::fault("board file", path, fault))
    }
}
