//! How a command fails: one message, and an exit status.

use crate::files::{self, FileError, SaveError};
use crate::review::source::SourceError;
use std::fmt::Display;
use std::io;
use std::path::Path;

#[derive(Debug)]
pub(super) enum Failure {
    /// Bad usage or input: exit status 2.
    Input(String),
    /// Something went wrong while running: exit status 1.
    Run(String),
    /// Whoever read the output has gone, as with `| head`.
    Closed,
}

pub(super) type Outcome<T = ()> = Result<T, Failure>;

pub(super) fn input(cause: impl Display) -> Failure {
    Failure::Input(cause.to_string())
}

pub(super) fn run(cause: impl Display) -> Failure {
    Failure::Run(cause.to_string())
}

/// Bad input, with the file that it is in.
pub(super) fn in_file(what: &str, path: &Path, cause: impl Display) -> Failure {
    input(format!("the {what} {}: {cause}", files::shown(path)))
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        input(error)
    }
}

impl From<SourceError> for Failure {
    fn from(error: SourceError) -> Self {
        input(error)
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        match error {
            SaveError::NotAFile(_) | SaveError::IsInput(_) => {
                input(format!("{error}; name a new file"))
            }
            SaveError::NotOurs(_) => {
                input(format!("{error}; name a new file, or add --overwrite to replace it"))
            }
            SaveError::DanglingLink(_) => {
                input(format!("{error}; name a new file, or add --overwrite to create that one"))
            }
            SaveError::Failed { .. } => run(format!("{error}; choose another path")),
        }
    }
}

/// Prints a line on stdout at once.
pub(super) fn say(line: impl Display) -> Outcome {
    use io::Write;
    let mut out = io::stdout().lock();
    writeln!(out, "{line}").and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Closed,
        _ => run(format!("the output can't be written: {error}")),
    })
}

/// Prints a line on stderr, if anyone is there to read it.
pub(super) fn note(line: impl Display) {
    use io::Write;
    let _ = writeln!(io::stderr(), "{line}");
}
