//! Reading and saving users' files, within stated sizes.

use super::failure::{Outcome, input, run};
use crate::text;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The limit for boards, profiles, presets, weights and forms, and for one line of a batch.
pub(super) const SMALL: u64 = 1 << 20;
/// The limit for lists of queues and of results.
pub(super) const LARGE: u64 = 64 << 20;
/// The limit for session logs: about 200,000 turns.
pub(super) const LOG: u64 = 256 << 20;

pub(super) fn shown(path: &Path) -> String {
    text::printable(&path.display().to_string())
}

/// A fault in what a file holds.
pub(super) fn fault(what: &str, path: &Path, cause: impl Display) -> super::failure::Failure {
    input(format!("the {what} {}: {cause}", shown(path)))
}

pub(super) fn unreadable(what: &str, path: &Path, error: &io::Error) -> super::failure::Failure {
    input(format!("the {what} {} can't be read: {error}; check the path", shown(path)))
}

/// The text of a file, or of stdin for `-`.
pub(super) fn read(what: &str, path: &Path, limit: u64) -> Outcome<String> {
    // A file that is known to be too large is not read at all; a pipe's size shows only by reading.
    let size = path.metadata().map_or(0, |file| file.len());
    let bytes = if size <= limit { head(what, path, limit + 1)? } else { Vec::new() };
    if size.max(bytes.len() as u64) > limit {
        let cause =
            format!("it is over the limit of {} MiB; check that it is the right file", limit >> 20);
        return Err(fault(what, path, cause));
    }
    Ok(text::decode(&bytes))
}

pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The first `count` bytes, or all if there are fewer.
pub(super) fn head(what: &str, path: &Path, count: u64) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path).and_then(|source| source.take(count).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| unreadable(what, path, &error))
}

/// Whether two paths lead to one file.
pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    one.is_file() && one.canonicalize().ok() == other.canonicalize().ok()
}

/// Whether a file is there that is neither empty nor of the kind that starts with `signature`.
pub(super) fn holds_other_than(signature: &[u8], path: &Path) -> Outcome<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let start = head("file", path, signature.len() as u64)?;
    Ok(!start.is_empty() && !start.eq_ignore_ascii_case(signature))
}

/// Writes a whole file or nothing: what was there survives any failure.
pub(super) fn save(path: &Path, content: &[u8]) -> Outcome {
    let write = || -> io::Result<()> {
        // Through a link, the file behind it is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            return fs::write(path, content);
        }
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(content)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| {
        run(format!("{} can't be saved: {error}; choose another path", shown(path)))
    })
}

fn folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "rensaku")
}

/// Where the user's own files of a kind (`profiles`, `presets`, `pad-presets`, `forms`) are kept.
pub(super) fn config_folder(kind: &str) -> PathBuf {
    folders().map_or_else(PathBuf::new, |folders| folders.config_dir().into()).join(kind)
}

/// Where session logs go by default.
pub(super) fn sessions_folder() -> PathBuf {
    folders().map_or_else(PathBuf::new, |folders| folders.data_dir().into()).join("sessions")
}

/// Loads `NAME|FILE`: the user's own of that name, else a built-in one, else a file.
pub(super) fn load_named<T, E: Display>(
    what: &str,
    name: &str,
    built_in: &[(&str, &str)],
    parse: impl Fn(&str) -> Result<T, E>,
) -> Outcome<T> {
    let folder = config_folder(&format!("{what}s"));
    let own = folder.join(format!("{name}.toml"));
    let path = if own.is_file() { &own } else { Path::new(name) };
    let shipped = built_in.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let source = match shipped {
        Some((_, source)) if path != own => (*source).to_string(),
        _ if path.exists() || name.contains(['/', '\\', '.']) => read(what, path, SMALL)?,
        _ => {
            let saved = fs::read_dir(&folder).into_iter().flatten().flatten();
            let saved =
                saved.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_string()));
            let names: Vec<_> =
                built_in.iter().map(|(name, _)| name.to_string()).chain(saved).collect();
            let (name, names) = (text::excerpt(name), text::printable(&names.join(", ")));
            return Err(input(format!(
                "there is no {what} `{name}`; give a file, or one of {names}"
            )));
        }
    };
    parse(&source).map_err(|error| fault(what, path, error))
}
