//! Where a command's board comes from: an argument, a file, a screenshot, or a batch of requests.

use crate::cli::failure::{Outcome, input};
use crate::profile;
use crate::puyo::Board;
use crate::puyo::url::SharedGame;
use crate::review::source;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(in crate::cli) struct Source {
    /// Rows of `.RGBYP#` from the top, joined by `/`; a link; a file of either (`-` is stdin); or a screenshot
    #[arg(required_unless_present = "batch")]
    pub board: Option<String>,
    /// Answer one JSON request a line from this file (`-` is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub batch: Option<PathBuf>,
    /// The board is on this side of a screenshot, where 1 is the left [default: the left field]
    #[arg(long, value_name = "1|2", conflicts_with_all = ["batch", "profile"], value_parser = clap::value_parser!(u8).range(1..=4))]
    side: Option<u8>,
    /// Read the screenshot with this profile, and don't search it for a field
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "batch")]
    profile: Option<String>,
    /// Start from the field after a link's first N moves
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "batch",
        default_value_t = 0,
        hide_default_value = true
    )]
    after: usize,
}

/// A request that is only a board.
#[derive(serde::Deserialize)]
pub(super) struct Request {
    pub board: Board,
}

impl Source {
    pub(super) fn board(&self) -> Outcome<Board> {
        Ok(self.shared()?.board)
    }

    /// The file that the board is in, if it is in one.
    pub(super) fn path(&self) -> &Path {
        Path::new(self.board.as_deref().unwrap_or_default())
    }

    /// The board, with a link's moves or a screenshot's pairs.
    pub(super) fn shared(&self) -> Outcome<SharedGame> {
        let given = self.board.as_deref().unwrap_or_default();
        let shared = match (&self.profile, self.side) {
            (Some(profile), _) => {
                source::open_screenshot_with(self.path(), &profile::load_puyo(profile)?)?
            }
            (None, Some(_)) => source::open_screenshot(self.path(), self.side)?,
            (None, None) => source::open_board(given)?,
        };
        shared
            .after(self.after)
            .map_err(|error| input(format!("{error}; give --after at most that")))
    }
}
