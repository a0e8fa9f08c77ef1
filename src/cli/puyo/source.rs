//! Where a command's board comes from: an argument, a file, a screenshot, or a batch of requests.

use crate::cli::failure::{self, Outcome, input, note};
use crate::cli::read;
use crate::files;
use crate::puyo::link::{Shared, Step};
use crate::puyo::{Board, Cell, Pair, Rules};
use crate::vision::{Picture, Reading};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(in crate::cli) struct Source {
    /// Rows of `.RGBYP#` from the top, joined by `/`; a link; a file of either (`-` is stdin); or a screenshot
    #[arg(required_unless_present = "batch")]
    pub board: Option<String>,
    /// Answer one JSON request a line from this file (`-` is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub batch: Option<PathBuf>,
    /// The board is a screenshot of the game that this profile is for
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

fn parse(text: &str) -> Result<Shared, String> {
    if text.trim().is_empty() {
        return Err("it is empty; write an empty field as `......`".into());
    }
    text.parse().map_err(|error: crate::puyo::Error| error.to_string())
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
    pub(super) fn shared(&self) -> Outcome<Shared> {
        let mut shared = match &self.profile {
            Some(profile) => {
                let path = self.path();
                at_rest(&look(path, profile)?)
                    .map_err(|cause| failure::in_file("picture", path, cause))?
            }
            None => self.written()?,
        };
        let placed: Vec<_> =
            shared.moves.iter().map_while(|step| Some((step.pair, step.placement?))).collect();
        let Some(played) = placed.get(..self.after) else {
            let count = placed.len();
            return Err(input(format!(
                "the board comes with {count} placed moves; give --after at most that"
            )));
        };
        for &(pair, placement) in played {
            shared.board = shared.board.after(pair, placement, &Rules::TSU).0;
        }
        shared.moves.drain(..self.after);
        Ok(shared)
    }

    fn written(&self) -> Outcome<Shared> {
        let given = self.board.as_deref().filter(|given| !given.is_empty()).unwrap_or("......");
        let path = Path::new(given);
        // Rows come first: on some systems `......` is also the name of a folder.
        let fault = match parse(given) {
            Ok(shared) => return Ok(shared),
            Err(fault) => fault,
        };
        if image::ImageFormat::from_path(path).is_ok() {
            let fix = "to read a screenshot, name its game's profile, as in --profile practice";
            return Err(failure::in_file("picture", path, fix));
        }
        let named_like_a_file =
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let is_file_or_pipe = path.exists() && !path.is_dir();
        if given != "-" && !is_file_or_pipe && !named_like_a_file {
            return Err(input(fault));
        }
        parse(&files::read("board file", path, files::SMALL)?)
            .map_err(|fault| failure::in_file("board file", path, fault))
    }
}

/// What a screenshot shows.
fn look(path: &Path, profile: &str) -> Outcome<Reading> {
    let (profile, frame) = (read::load_profile(profile)?, files::picture::open(path)?);
    profile.frame_reader().read(&frame).map_err(|error| failure::in_file("picture", path, error))
}

/// The pieces that rest on the floor, and the pairs to come if the first of them can be told.
fn at_rest(reading: &Reading) -> Result<Shared, String> {
    let (mut board, mut aloft) = (Board::EMPTY, Vec::new());
    for (x, y) in Picture::places() {
        match reading.field.get(x, y) {
            Some(Cell::Empty) => {}
            cell if y > board.height(x) => aloft.push(cell.and_then(Cell::colour)),
            Some(cell) => board.push(x, cell),
            None => {
                return Err(format!(
                    "the cell in column {x}, {} from the floor, can't be told; check the profile, or \
                     mend this and give it as the board: {}",
                    y + 1,
                    reading.field.rows().join("/")
                ));
            }
        }
    }
    let next = reading.pairs().into_iter().map_while(|pair| pair.parse().ok());
    let pairs: Vec<Pair> = match aloft[..] {
        [] => next.collect(),
        [Some(axis), Some(child)] => [Pair { axis, child }].into_iter().chain(next).collect(),
        _ => {
            note("What is in mid-air is not a clear pair, so it and NEXT are left out.");
            Vec::new()
        }
    };
    Ok(Shared {
        board,
        moves: pairs.into_iter().map(|pair| Step { pair, placement: None }).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_in_mid_air_comes_before_next_and_an_unsure_stack_is_refused() {
        let read = |field: &str| {
            let next = vec![[Cell::from_letter('Y'), Cell::from_letter('P')], [None; 2]];
            let shared = at_rest(&Reading { field: field.into(), next, ..Reading::default() })?;
            let pairs = shared.moves.iter().map(|step| format!(" {}", step.pair));
            Ok::<_, String>(shared.board.to_string() + &pairs.collect::<String>())
        };
        assert_eq!(read("R#....").unwrap(), "R#.... YP");
        assert_eq!(read("..G.../..B.../R#....").unwrap(), "R#.... BG YP");
        assert_eq!(read("..?.../..B.../R#....").unwrap(), "R#....");
        assert!(read("R?....").unwrap_err().contains("column 1, 1 from the floor"));
    }
}
