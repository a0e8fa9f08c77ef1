//! Opens a board or a game from whatever a user gives: text, a link, a file, a screenshot or a log.

use super::Played;
use super::page::Heading;
use crate::files::{self, FileError, picture};
use crate::profile::Profile;
use crate::puyo::url::{SharedGame, is_url};
use crate::puyo::{self, Board};
use crate::session::{Header, Log, TurnRecord};
use crate::tracker::screenshot;
use crate::vision::{FoundField, Reading, find_fields};
use std::path::Path;

const VIDEO_ENDINGS: [&str; 14] = [
    "mp4", "m4v", "mkv", "webm", "mov", "avi", "flv", "ts", "mts", "m2ts", "mpg", "mpeg", "wmv",
    "ogv",
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Text(#[from] TextError),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TextError {
    #[error("it is empty; write an empty field as `......`")]
    Empty,
    #[error(transparent)]
    Board(#[from] puyo::Error),
}

pub(crate) fn parse_board(text: &str) -> Result<SharedGame, TextError> {
    if text.trim().is_empty() { Err(TextError::Empty) } else { Ok(text.parse()?) }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Whether a file's name says that it is a video.
pub(crate) fn is_video(path: &Path) -> bool {
    has_ending(path, &VIDEO_ENDINGS)
}

/// `given` is rows, a link, the path of a file that holds either, or a screenshot's; `-` is stdin.
pub(crate) fn open_board(given: &str) -> Result<SharedGame, SourceError> {
    let path = Path::new(given);
    // Not a folder, because on some systems `......` is the name of one.
    let is_file = given == "-" || (path.exists() && !path.is_dir());
    match parse_board(given) {
        _ if given.is_empty() => Ok(Board::EMPTY.into()),
        Ok(shared) if !is_file => Ok(shared),
        _ if picture::is_picture(path) => Ok(open_screenshot(path, None)?),
        Err(error) if !is_file && !has_ending(path, &["txt"]) => Err(error.into()),
        _ => Ok(files::load("board file", path, files::SMALL, parse_board)?),
    }
}

/// The board on one side of a screenshot, or else its left one, with the pairs to come.
pub(crate) fn open_screenshot(path: &Path, side: Option<u8>) -> Result<SharedGame, FileError> {
    let frame = picture::open(path)?;
    let found = FoundField::on_side(find_fields(&frame), side);
    position_in(path, found.map(|found| found.read(&frame)))
}

/// The same for a screenshot of the profile's game.
pub(crate) fn open_screenshot_with(
    path: &Path,
    profile: &Profile,
) -> Result<SharedGame, FileError> {
    position_in(path, profile.frame_reader().read(&picture::open(path)?))
}

fn position_in(
    path: &Path,
    reading: Result<Reading, impl std::error::Error + Send + Sync + 'static>,
) -> Result<SharedGame, FileError> {
    let reading = reading.map_err(|cause| FileError::invalid("picture", path, cause))?;
    screenshot::position_in(&reading).map_err(|cause| FileError::invalid("picture", path, cause))
}

/// A game that can be reviewed or shown, whatever it came from.
pub(crate) struct OpenedGame {
    pub turns: Vec<Played>,
    /// One for each turn of a log. A link has none.
    pub records: Vec<TurnRecord>,
    /// How a logged game was played.
    pub header: Option<Header>,
    pub heading: Heading,
}

impl OpenedGame {
    /// `given` is a link, or the path of a log or of a file that holds a link. A link's player is
    /// taken to have seen `visible` pairs.
    pub(crate) fn open(given: &Path, visible: usize) -> Result<Self, SourceError> {
        let name = given.to_string_lossy();
        if is_url(&name) && !given.is_file() {
            return Ok(Self::of_url(&parse_board(&name)?, visible));
        }
        let text = files::read("log", given, files::LOG)?;
        if text.trim().lines().nth(1).is_none() && !text.contains('{') && is_url(&text) {
            let shared =
                parse_board(&text).map_err(|cause| FileError::invalid("file", given, cause))?;
            return Ok(Self::of_url(&shared, visible));
        }
        let log = Log::parse(&text).map_err(|cause| FileError::invalid("log", given, cause))?;
        Ok(Self::of_log(log, given))
    }

    /// `path` is the log's file, or the video's that it was made from.
    pub(crate) fn of_log(log: Log, path: &Path) -> Self {
        let (turns, heading) = (Played::from_log(&log), Heading::of_log(path, &log));
        Self { turns, records: log.turns, header: Some(log.header), heading }
    }

    fn of_url(shared: &SharedGame, visible: usize) -> Self {
        let turns = Played::from_url(shared, visible);
        let heading = Heading {
            title: "A shared game".into(),
            facts: vec![format!("pairs {}", turns.len())],
        };
        Self { turns, records: Vec::new(), header: None, heading }
    }
}
