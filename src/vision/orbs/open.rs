//! Opens a board from any source: pasted text, a link, a file of either, or a screenshot.

use super::{Grid, Reading, Rect, find, read};
use crate::files::{self, FileError};
use crate::pad::url::{RoutedBoard, is_url};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error(transparent)]
    Text(#[from] crate::pad::Error),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "the picture {}: no Puzzle & Dragons board was found in it; give a screenshot that shows the \
         whole board",
        files::shown(.0)
    )]
    NoBoard(PathBuf),
    #[error(
        "the picture {}: it is {}x{}, and the field {field} reaches outside it; give x,y,w,h in its pixels",
        files::shown(path), size[0], size[1]
    )]
    FieldOutside { path: PathBuf, size: [u32; 2], field: Rect },
    #[error("a field's rectangle is only for a screenshot")]
    FieldWithoutPicture,
}

pub(crate) struct Opened {
    pub routed: RoutedBoard,
    /// Whether it was read from a screenshot. Then each `Orb::Unknown` is an orb that could not be read.
    pub is_screenshot: bool,
}

/// Reads the board in a picture file: inside `field`, or wherever it is found.
pub(crate) fn read_picture(path: &Path, field: Option<Rect>) -> Result<(Grid, Reading), OpenError> {
    let frame = files::picture::open(path)?;
    let size = [frame.width(), frame.height()];
    let grid = match field {
        Some(field) if field.fits(size) => Grid::in_rect(&frame, field),
        Some(field) => return Err(OpenError::FieldOutside { path: path.into(), size, field }),
        None => find(&frame).ok_or_else(|| OpenError::NoBoard(path.into()))?,
    };
    Ok((grid, read(&frame, &grid)))
}

/// `given` is a board, a link, or the path of a text file (`-` is stdin) or of a screenshot.
/// `field` is where the board is in a screenshot.
pub(crate) fn open(given: &str, field: Option<Rect>) -> Result<Opened, OpenError> {
    let path = Path::new(given);
    // A file's name can spell a board (`problem1.txt`), and a board's last row can end as a
    // picture's name does (`...HDR`).
    let has_ending = [".txt", ".bmp", ".jpg", ".jpeg"].iter().any(|ending| given.ends_with(ending));
    let is_file = given == "-" || path.exists() || has_ending && !is_url(given);
    let pasted = (!is_file).then(|| given.parse::<RoutedBoard>());
    if !matches!(pasted, Some(Ok(_))) && files::picture::is_picture(path) {
        let (_, reading) = read_picture(path, field)?;
        return Ok(Opened { routed: reading.seen.into(), is_screenshot: true });
    }
    if field.is_some() {
        return Err(OpenError::FieldWithoutPicture);
    }
    let routed = match pasted {
        Some(pasted) => pasted?,
        None => files::load("board file", path, files::SMALL, str::parse)?,
    };
    Ok(Opened { routed, is_screenshot: false })
}
