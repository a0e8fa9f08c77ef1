//! Answers for several pictures at once.

use super::failure::{Failure, Outcome, input, note, say};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Prints the `answer` for each picture. Among several, a bad one doesn't stop the rest.
pub(super) fn print_each(
    paths: &[PathBuf],
    json: bool,
    answer: impl Fn(&Path) -> Outcome<String>,
) -> Outcome {
    let mut bad = 0;
    for path in paths {
        match answer(path) {
            Ok(text) => say(text)?,
            Err(Failure::Input(cause)) if paths.len() > 1 => {
                bad += 1;
                if json {
                    say(json!({ "file": path.to_string_lossy(), "error": cause }))?;
                } else {
                    note(format!("error: {cause}"));
                }
            }
            Err(failure) => return Err(failure),
        }
    }
    match bad {
        0 => Ok(()),
        _ => Err(input(format!("{bad} of the {} pictures could not be read", paths.len()))),
    }
}
