//! Where a profile goes, and what is there already.

use super::Asker;
use crate::FormatError;
use crate::cli::failure::{self, Outcome, note, say};
use crate::files;
use crate::profile::Profile;
use std::path::{Path, PathBuf};

pub(super) struct Destination<P = Profile> {
    pub path: PathBuf,
    /// What `--profile` takes to mean this one.
    pub name: String,
    pub existing: Option<(String, P)>,
}

impl<P> Destination<P> {
    /// Without `--out`, the profile is named after `subject`.
    pub(super) fn choose(
        out: Option<&Path>,
        subject: &str,
        parse: fn(&str) -> Result<P, FormatError>,
    ) -> Outcome<Self> {
        let lowered = subject.to_lowercase();
        let words: Vec<_> =
            lowered.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name: String = if words.is_empty() {
            "game".into()
        } else {
            words.join("-").chars().take(40).collect()
        };
        let (path, name) = match out {
            Some(path) => (path.into(), files::shown(path)),
            None => (files::folders::config("profiles").join(format!("{name}.toml")), name),
        };
        let source =
            path.is_file().then(|| files::read("profile", &path, files::SMALL)).transpose()?;
        let existing =
            source.filter(|source| !source.trim().is_empty()).map(|source| match parse(&source) {
                Ok(profile) => Ok((source, profile)),
                Err(error) => Err(failure::in_file(
                    "profile",
                    &path,
                    format!("{error}. It was left alone: mend it, or choose another --out"),
                )),
            });
        Ok(Self { existing: existing.transpose()?, path, name })
    }

    pub(super) fn profile(&self) -> Option<&P> {
        self.existing.as_ref().map(|existing| &existing.1)
    }

    /// Shows what the profile reads, and saves its `text` unless the user declines and is told the `fix`.
    pub(super) fn offer(
        &self,
        text: &str,
        preview: &str,
        warnings: &[String],
        fix: &str,
        asker: &Asker,
        json: bool,
    ) -> Outcome {
        if json {
            note(preview);
        } else {
            say(preview)?;
        }
        warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
        if !asker.confirm(&format!("Save it as {}?", files::shown(&self.path)))? {
            return Err(failure::run(format!("nothing was saved; {fix}, and run setup again")));
        }
        Ok(files::Output::updating(&self.path, files::Overwrite::OursOnly)?
            .save(text.as_bytes())?)
    }
}
