//! Where a profile goes, and what is there already.

use crate::FormatError;
use crate::calibrate::Profile;
use crate::cli::failure::Outcome;
use crate::cli::files;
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
            None => (files::config_folder("profiles").join(format!("{name}.toml")), name),
        };
        let source =
            path.is_file().then(|| files::read("profile", &path, files::SMALL)).transpose()?;
        let existing =
            source.filter(|source| !source.trim().is_empty()).map(|source| match parse(&source) {
                Ok(profile) => Ok((source, profile)),
                Err(error) => Err(files::fault(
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
}
