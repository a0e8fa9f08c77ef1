//! Where a command's board comes from: an argument, a file, or a batch of requests.

use crate::cli::failure::{Outcome, input};
use crate::cli::files;
use crate::puyo::Board;
use crate::puyo::link::{Shared, is_link};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(in crate::cli) struct Source {
    /// Rows of `.RGBYP#` from the top, joined by `/`; a link; or a file of either (`-` is stdin)
    #[arg(required_unless_present = "batch")]
    pub board: Option<String>,
    /// Answer one JSON request a line from this file (`-` is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub batch: Option<PathBuf>,
}

/// A request that is only a board.
#[derive(serde::Deserialize)]
pub(super) struct Request {
    pub board: Board,
}

fn parse(text: &str) -> Result<Shared, String> {
    if text.trim().is_empty() {
        Err("it is empty; write an empty field as `......`".into())
    } else if is_link(text) {
        Shared::from_link(text).map_err(|error| error.to_string())
    } else {
        Ok(Shared {
            board: text.parse::<Board>().map_err(|error| error.to_string())?,
            moves: Vec::new(),
        })
    }
}

impl Source {
    pub(super) fn board(&self) -> Outcome<Board> {
        Ok(self.shared()?.board)
    }

    /// The board, with the moves if it came as a link.
    pub(super) fn shared(&self) -> Outcome<Shared> {
        let given = self.board.as_deref().filter(|given| !given.is_empty()).unwrap_or("......");
        let path = Path::new(given);
        // Rows come first: on some systems `......` is also the name of a folder.
        let fault = match parse(given) {
            Ok(shared) => return Ok(shared),
            Err(fault) => fault,
        };
        let named_like_a_file =
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        if given != "-" && !path.is_file() && !named_like_a_file {
            return Err(input(fault));
        }
        parse(&files::read("board file", path, files::SMALL)?)
            .map_err(|fault| files::fault("board file", path, fault))
    }
}
