//! Reads users' files, and refuses those over a stated size.

use super::text;
use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The limit in bytes for boards, profiles, presets, weights and forms, and for one line of a batch.
pub(crate) const SMALL: u64 = 1 << 20;
/// The limit for lists of queues and of results.
pub(crate) const LARGE: u64 = 64 << 20;
/// The limit for session logs: about 200,000 turns.
pub(crate) const LOG: u64 = 256 << 20;

/// Why a file could not be used. `what` is the kind of file that was wanted, such as "profile".
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("the {what} {} can't be read: {cause}; check the path", shown(path))]
    Unreadable { what: &'static str, path: PathBuf, cause: io::Error },
    #[error(
        "the {what} {}: it is over the limit of {} MiB; check that it is the right file",
        shown(path), limit >> 20
    )]
    TooLarge { what: &'static str, path: PathBuf, limit: u64 },
    #[error("the {what} {}: {cause}", shown(path))]
    Invalid { what: &'static str, path: PathBuf, cause: Box<dyn Error + Send + Sync> },
    #[error("there is no {what} `{name}`; give a file, or one of {}", choices.join(", "))]
    UnknownName { what: &'static str, name: String, choices: Vec<String> },
}

impl FileError {
    pub(crate) fn unreadable(what: &'static str, path: &Path, cause: io::Error) -> Self {
        Self::Unreadable { what, path: path.into(), cause }
    }

    /// A fault in what the file holds.
    pub(crate) fn invalid(
        what: &'static str,
        path: &Path,
        cause: impl Error + Send + Sync + 'static,
    ) -> Self {
        Self::Invalid { what, path: path.into(), cause: Box::new(cause) }
    }
}

/// A path as a message shows it.
pub(crate) fn shown(path: &Path) -> String {
    text::printable(&path.display().to_string())
}

/// The text of a file, or of stdin for `-`.
pub(crate) fn read(what: &'static str, path: &Path, limit: u64) -> Result<String, FileError> {
    // A file that is known to be too large is not read at all; a pipe's size shows only by reading.
    let size = path.metadata().map_or(0, |file| file.len());
    let bytes = if size <= limit { head(what, path, limit + 1)? } else { Vec::new() };
    if size.max(bytes.len() as u64) > limit {
        return Err(FileError::TooLarge { what, path: path.into(), limit });
    }
    Ok(text::decode(&bytes))
}

/// Reads a file's text and parses it.
pub(crate) fn load<T, E: Error + Send + Sync + 'static>(
    what: &'static str,
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, FileError> {
    parse(&read(what, path, limit)?).map_err(|cause| FileError::invalid(what, path, cause))
}

pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The first `count` bytes, or all if there are fewer.
pub(crate) fn head(what: &'static str, path: &Path, count: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = open(path).and_then(|source| source.take(count).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| FileError::unreadable(what, path, cause))
}
