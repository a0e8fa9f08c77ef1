//! Where a command's board and route come from: arguments, a link, a file, a screenshot or a batch.

use super::read;
use crate::cli::failure::{self, Outcome, input, note};
use crate::files;
use crate::pad::link::{Shared, is_link};
use crate::pad::{Error, Route};
use crate::vision::Rect;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Source {
    /// Rows of `RBGLDHJPMX.` from the top, joined by `/` or not at all; a link; a file of either
    /// (`-` is stdin); or a screenshot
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
    /// The route as a flag
    #[arg(long = "route", value_name = "ROUTE", conflicts_with_all = ["batch", "route"], allow_hyphen_values = true)]
    flagged: Option<String>,
}

impl Drag {
    pub(super) fn route(&self) -> Outcome<Option<Route>> {
        let typed = self.flagged.clone().or((!self.route.is_empty()).then(|| self.route.join(" ")));
        typed.map(|typed| typed.parse().map_err(input)).transpose()
    }
}

/// With `route` in place of its own, if there is one. Fails if that leaves the board.
pub(super) fn routed(shared: Shared, route: Option<Route>) -> Outcome<Shared> {
    let shared = Shared { route: route.unwrap_or(shared.route), ..shared };
    shared.board.dragged(&shared.route).map_err(input)?;
    Ok(shared)
}

/// A file may have comment lines, which start with `#`.
fn from_file(text: &str) -> Result<Shared, Error> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.collect::<Vec<_>>().join("\n").parse()
}

impl Source {
    pub(super) fn shared(&self) -> Outcome<Shared> {
        let given = self.board.as_deref().unwrap_or_default();
        let path = Path::new(given);
        // Rows come first: a last one such as `...HDR` ends as a picture's name does.
        let typed = given.parse::<Shared>();
        if typed.is_err() && files::picture::is_picture(path) {
            let (_, reading) = read::picture(path, self.field)?;
            if reading.board().is_none() {
                note(format!(
                    "warning: {} of the orbs could not be read, and count as matching nothing; to \
                     mend them, give the board as letters: {}",
                    reading.unsure(),
                    reading.seen
                ));
            }
            return Ok(reading.seen.into());
        }
        if self.field.is_some() {
            return Err(input("--field is for a screenshot; leave it out, or give a picture"));
        }
        let has_ending = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        match typed {
            Ok(shared) => Ok(shared),
            Err(_)
                if given == "-"
                    || has_ending && !is_link(given)
                    || !given.is_empty() && path.exists() =>
            {
                from_file(&files::read("board file", path, files::SMALL)?)
                    .map_err(|fault| failure::in_file("board file", path, fault))
            }
            Err(fault) => Err(input(fault)),
        }
    }
}
