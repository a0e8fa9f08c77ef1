//! The one way to save a file. A save is atomic, and never replaces what rensaku didn't write.

use super::mark::Format;
use super::read::{LOG, shown};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The most symbolic links that may lead to a file, as on Linux.
const MOST_SYMLINKS: usize = 40;

/// Which existing files a save may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    /// Only an empty file, or one that is exactly as rensaku wrote it.
    OursOnly,
    /// The user has allowed any.
    Anything,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{} is not a file", shown(.0))]
    NotAFile(PathBuf),
    #[error("{} is the input, which would be lost", shown(.0))]
    IsInput(PathBuf),
    #[error("{} is already there, and is not as rensaku wrote it, so it would be lost", shown(.0))]
    NotOurs(PathBuf),
    #[error("{} is a symbolic link to a file that doesn't exist", shown(.0))]
    DanglingLink(PathBuf),
    #[error("{} can't be saved: {cause}", shown(path))]
    Failed { path: PathBuf, cause: io::Error },
}

/// A path that was found safe to write to. Make it before the work whose result it will hold, so
/// that a refusal comes at once.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    path: PathBuf,
    /// `None` for a file that is updated, and carries no mark.
    format: Option<Format>,
    overwrite: Overwrite,
}

impl Output {
    pub(crate) fn new(
        path: &Path,
        format: Format,
        overwrite: Overwrite,
    ) -> Result<Self, SaveError> {
        let output = Self { path: path.into(), format: Some(format), overwrite };
        output.check().map(|()| output)
    }

    /// For a file that the caller has read, if it exists, and whose content the next save carries
    /// forward: a profile, results, or the state of a training run.
    pub(crate) fn updating(path: &Path, overwrite: Overwrite) -> Result<Self, SaveError> {
        let output = Self { path: path.into(), format: None, overwrite };
        output.check().map(|()| output)
    }

    /// As [`Output::new`], for a command that reads `input`. No permission lets it replace that.
    pub(crate) fn apart_from(
        input: &Path,
        path: &Path,
        format: Format,
        overwrite: Overwrite,
    ) -> Result<Self, SaveError> {
        // Comparing opens both, and opening a named pipe may block.
        if input.is_file()
            && path.is_file()
            && same_file::is_same_file(input, path).unwrap_or(false)
        {
            return Err(SaveError::IsInput(path.into()));
        }
        Self::new(path, format, overwrite)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn check(&self) -> Result<(), SaveError> {
        let path = &self.path;
        if path.is_dir() || path == Path::new("-") {
            return Err(SaveError::NotAFile(path.clone()));
        }
        let is_ours = |format: Format, length: u64| {
            length == 0 || (length <= LOG && fs::read(path).is_ok_and(|file| format.is_ours(&file)))
        };
        match (path.metadata(), self.format) {
            _ if self.overwrite == Overwrite::Anything => Ok(()),
            (Err(_), _) if path.is_symlink() => Err(SaveError::DanglingLink(path.clone())),
            (Ok(file), Some(format)) if file.is_file() && !is_ours(format, file.len()) => {
                Err(SaveError::NotOurs(path.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Writes the whole file or nothing, so what was there survives any failure. The path is
    /// checked again, since a file may have come there during a long run.
    pub(crate) fn save(&self, content: &[u8]) -> Result<(), SaveError> {
        self.check()?;
        let marked = self.format.map(|format| format.marked(content));
        replace(&self.path, marked.as_deref().unwrap_or(content))
            .map_err(|cause| SaveError::Failed { path: self.path.clone(), cause })
    }
}

/// The path that symbolic links lead to. No file need be there.
fn behind_symlinks(path: &Path) -> io::Result<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut hops = std::iter::successors(Some(path.to_path_buf()), follow).take(MOST_SYMLINKS);
    hops.find(|hop| !hop.is_symlink())
        .ok_or_else(|| io::Error::other("its symbolic links form a loop"))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // A pipe or a device, such as /dev/stdout.
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        return fs::write(path, content);
    }
    let path = std::path::absolute(behind_symlinks(path)?)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(content)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_comes_during_the_work_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights.toml");
        let output = Output::new(&path, Format::Toml, Overwrite::OursOnly).unwrap();
        output.save(b"a = 1\n").unwrap();
        output.save(b"a = 2\n").unwrap();
        fs::write(&path, "mine").unwrap();
        assert!(matches!(output.save(b"a = 3\n"), Err(SaveError::NotOurs(_))));
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    }
}
