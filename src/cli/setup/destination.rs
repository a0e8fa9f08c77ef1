//! Opens the profile's file, and saves to it once the user agrees.

use super::{Args, Asker};
use crate::FormatError;
use crate::cli::failure::{self, Failure, Outcome, input, note, say};
use crate::files;
use crate::profile::file::{ProfileFile, ProfileFileError};
use serde_json::{Value, json};

impl From<ProfileFileError> for Failure {
    fn from(error: ProfileFileError) -> Self {
        match error {
            ProfileFileError::Read(error) => error.into(),
            ProfileFileError::Save(error) => error.into(),
            ProfileFileError::Unreadable { .. } => input(format!(
                "{error}: correct it, choose another --out, or add --overwrite to replace it"
            )),
        }
    }
}

/// Without `--out`, the profile is named after `title`.
pub(super) fn open<P>(
    args: &Args,
    title: &str,
    parse: fn(&str) -> Result<P, FormatError>,
) -> Outcome<ProfileFile<P>> {
    Ok(ProfileFile::open(args.out.as_deref(), title, args.overwrite.get(), parse)?)
}

/// A profile that is ready to be saved.
pub(super) struct Draft {
    pub text: String,
    /// What the profile reads in a picture of the game: for people, and as fields of JSON.
    pub preview: String,
    pub reading: Value,
    pub warnings: Vec<String>,
    /// The command that the user is likely to want next.
    pub next_command: &'static str,
}

/// Shows what `merge` makes of the file's content, and saves that. A user who declines is told the
/// `fix`. The file is merged again whenever it has changed, so an edit made during setup is kept.
pub(super) fn offer<P>(
    mut file: ProfileFile<P>,
    merge: impl Fn(&ProfileFile<P>) -> Outcome<Draft>,
    fix: &str,
    asker: &Asker,
    json: bool,
) -> Outcome {
    file.reload()?;
    let (mut draft, shown) = (merge(&file)?, files::shown(file.path()));
    if json {
        note(&draft.preview);
    } else {
        say(&draft.preview)?;
    }
    draft.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    if !asker.confirm(&format!("Save it as {shown}?"))? {
        return Err(failure::run(format!("nothing was saved; {fix}, and run setup again")));
    }
    while !file.save_if_unchanged(&draft.text)? {
        note(format!("{shown} was edited meanwhile. The edits are kept."));
        draft = merge(&file)?;
    }
    if !json {
        return say(format!(
            "Saved {shown}. Next: rensaku {} --profile {}",
            draft.next_command,
            quoted(&file.name)
        ));
    }
    let mut line = json!({ "profile": file.path().to_string_lossy() });
    draft
        .reading
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| line[key] = value.clone());
    line["warnings"] = draft.warnings.into();
    say(line)
}

/// A name as it must be typed in a terminal.
fn quoted(name: &str) -> String {
    if name.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter)) {
        name.into()
    } else if cfg!(windows) {
        format!("\"{name}\"")
    } else {
        shlex::try_quote(name).unwrap_or(name.into()).into()
    }
}
