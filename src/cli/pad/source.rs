//! Where a command's board and route come from: arguments, a link, a file, a screenshot or a batch.

use super::show;
use crate::cli::failure::{Outcome, input, note};
use crate::pad::Route;
use crate::pad::url::RoutedBoard;
use crate::vision::Rect;
use crate::vision::orbs::{self, Opened};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Source {
    /// The board: its rows from the top, in the letters `RBGLDHJPMX.` or in digits, kanji or emoji.
    /// Or a link, a file that holds either (`-` is stdin), or a screenshot
    #[arg(required_unless_present = "batch")]
    pub board: Option<String>,
    /// Where the board is in the screenshot [default: found]
    #[arg(long, value_name = "X,Y,W,H", conflicts_with = "batch")]
    field: Option<Rect>,
    /// Answer one JSON request a line from this file (`-` is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub batch: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Drag {
    /// Cells as x,y from 0 at the top left ("2,3 3,3 3,4"), or a first cell and steps (2,3:RD)
    /// [default: the link's]
    #[arg(conflicts_with = "batch")]
    route: Vec<String>,
    /// The route, given as a flag instead of an argument
    #[arg(long = "route", value_name = "ROUTE", conflicts_with_all = ["batch", "route"], allow_hyphen_values = true)]
    flagged: Option<String>,
}

impl Drag {
    pub(super) fn route(&self) -> Outcome<Option<Route>> {
        let typed = self.flagged.clone().or((!self.route.is_empty()).then(|| self.route.join(" ")));
        typed.map(|typed| typed.parse().map_err(input)).transpose()
    }
}

impl Source {
    pub(super) fn open(&self) -> Outcome<RoutedBoard> {
        let Opened { routed, is_screenshot } =
            orbs::open(self.board.as_deref().unwrap_or_default(), self.field)?;
        if let Some(warning) = show::unread(&routed.board).filter(|_| is_screenshot) {
            note(format!("warning: {warning}"));
        }
        Ok(routed)
    }
}
