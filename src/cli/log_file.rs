//! Makes the file that a session is logged to, and tells the user where it is.

use super::failure::{Outcome, input, note, say};
use crate::files;
use serde::Serialize;
use serde_json::json;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// The log that was asked for, or a new one in the usual folder; its path; and the time, in RFC 3339.
pub(super) fn open(log: Option<&Path>) -> Outcome<(File, PathBuf, String)> {
    let now = chrono::Local::now();
    let usual = files::folders::sessions().join(format!("{}.jsonl", now.format("%Y-%m-%d-%H%M%S")));
    let created = log.map_or_else(
        || files::log_file::create_unused(&usual),
        |path| Ok((create(path)?, path.into())),
    );
    let (file, path) = created.map_err(|error| {
        input(format!(
            "the log {} can't be made: {error}; name another with --log",
            files::shown(log.unwrap_or(&usual))
        ))
    })?;
    Ok((file, path, now.format("%Y-%m-%dT%H:%M:%S%:z").to_string()))
}

/// Prints a session's last line: its totals, as JSON or as their `summary`, and where its log is.
pub(super) fn sign_off(path: &Path, totals: &impl Serialize, summary: &str, json: bool) -> Outcome {
    if !json {
        return say(format!("Done: {summary}.\nThe log is {}", files::shown(path)));
    }
    let mut last = json!(totals);
    last["log"] = path.to_string_lossy().into();
    say(last)
}

/// Opens a file that was asked for. One that is already there is moved aside, not lost.
pub(super) fn create(path: &Path) -> io::Result<File> {
    let (file, earlier) = files::log_file::create(path)?;
    if let Some(earlier) = earlier {
        note(format!("The earlier {} is now {}.", files::shown(path), files::shown(&earlier)));
    }
    Ok(file)
}
