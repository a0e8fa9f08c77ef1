//! The file that setup saves a profile to: its name, and the profile that is already in it.

use crate::files::toml::FormatError;
use crate::files::{self, FileError, Output, Overwrite, SaveError};
use std::path::{Path, PathBuf};

/// The most characters in a name that is made from a title.
const LONGEST_NAME: usize = 40;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProfileFileError {
    #[error(transparent)]
    Read(#[from] FileError),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("the profile {}: {cause}. The file was left alone", files::shown(path))]
    Unreadable { path: PathBuf, cause: FormatError },
}

pub(crate) struct ProfileFile<P> {
    output: Output,
    overwrite: Overwrite,
    /// The name or path by which commands find this profile.
    pub name: String,
    parse: fn(&str) -> Result<P, FormatError>,
    /// The file's text when it was last read, which is empty if there was no file.
    text: String,
    profile: Option<P>,
}

/// A name for the profile of a window or a file, such as `puyo-puyo-2` for "Puyo Puyo (2)".
fn name_after(title: &str) -> String {
    let lowered = title.to_lowercase();
    let words: Vec<_> =
        lowered.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        "game".into()
    } else {
        words.join("-").chars().take(LONGEST_NAME).collect()
    }
}

impl<P> ProfileFile<P> {
    /// Without a `path`, the profile is named after `title` and goes in the user's profiles folder.
    pub(crate) fn open(
        path: Option<&Path>,
        title: &str,
        overwrite: Overwrite,
        parse: fn(&str) -> Result<P, FormatError>,
    ) -> Result<Self, ProfileFileError> {
        let name = path.map_or_else(|| name_after(title), files::shown);
        let usual = files::folders::config("profiles").join(format!("{name}.toml"));
        let output = Output::updating(path.unwrap_or(&usual), overwrite)?;
        let mut file = Self { output, overwrite, name, parse, text: String::new(), profile: None };
        file.reload()?;
        Ok(file)
    }

    pub(crate) fn path(&self) -> &Path {
        self.output.path()
    }

    /// The profile that was in the file when it was last read.
    pub(crate) fn profile(&self) -> Option<&P> {
        self.profile.as_ref()
    }

    /// The text of that profile.
    pub(crate) fn text(&self) -> Option<&str> {
        self.profile.as_ref().map(|_| self.text.as_str())
    }

    /// Reads the file again, since the user may edit it while setup runs. Returns whether it changed.
    pub(crate) fn reload(&mut self) -> Result<bool, ProfileFileError> {
        let path = self.output.path();
        let text = path.is_file().then(|| files::read("profile", path, files::SMALL));
        let text = text.transpose()?.unwrap_or_default();
        self.profile = match (self.parse)(&text) {
            Ok(profile) => Some(profile),
            Err(_) if text.trim().is_empty() || self.overwrite == Overwrite::Anything => None,
            Err(cause) => return Err(ProfileFileError::Unreadable { path: path.into(), cause }),
        };
        Ok(std::mem::replace(&mut self.text, text) != self.text)
    }

    /// Saves `text`, unless the file has changed since it was last read. In that case this returns
    /// false, and the caller merges its values into the new content and tries again.
    pub(crate) fn save_if_unchanged(&mut self, text: &str) -> Result<bool, ProfileFileError> {
        if self.reload()? {
            return Ok(false);
        }
        self.output.save(text.as_bytes())?;
        Ok(true)
    }
}
