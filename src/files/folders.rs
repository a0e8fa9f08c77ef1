//! The user's own folders, and finding a profile, preset or form by its name.

use super::read::{FileError, SMALL, load};
use super::text;
use directories::ProjectDirs;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

/// On Windows the `directories` crate asks the system, and so ignores a changed `APPDATA`.
fn folder(on_windows: &str, usual: fn(&ProjectDirs) -> &Path) -> PathBuf {
    match std::env::var_os("APPDATA").filter(|_| cfg!(windows)) {
        Some(root) => Path::new(&root).join("rensaku").join(on_windows),
        None => {
            ProjectDirs::from("", "", "rensaku").map_or_else(PathBuf::new, |it| usual(&it).into())
        }
    }
}

/// Where the user's own files of a kind (`profiles`, `presets`, `pad-presets`, `forms`) are kept.
pub(crate) fn config(kind: &str) -> PathBuf {
    folder("config", ProjectDirs::config_dir).join(kind)
}

/// Where rensaku keeps what it has made of a kind (`sessions`, `app`).
pub(crate) fn data(kind: &str) -> PathBuf {
    folder("data", ProjectDirs::data_dir).join(kind)
}

/// Where session logs go by default.
pub(crate) fn sessions() -> PathBuf {
    data("sessions")
}

/// The names that [`load_named`] knows: the built-in ones, and then the user's own.
pub(crate) fn names(what: &str, built_in: &[(&str, &str)]) -> Vec<String> {
    let files = fs::read_dir(config(&format!("{what}s"))).into_iter().flatten().flatten();
    let own = files.filter_map(|file| {
        Some(text::printable(file.file_name().to_str()?.strip_suffix(".toml")?))
    });
    let mut own: Vec<_> = own.filter(|name| built_in.iter().all(|known| known.0 != name)).collect();
    own.sort();
    built_in.iter().map(|(name, _)| name.to_string()).chain(own).collect()
}

/// Loads the user's own file of that name, else the built-in one, else the file at that path.
/// `built_in` holds names and their text.
pub(crate) fn load_named<T, E: Error + Send + Sync + 'static>(
    what: &'static str,
    name: &str,
    built_in: &[(&str, &str)],
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<T, FileError> {
    let folder = config(&format!("{what}s"));
    let (own, path) = (folder.join(format!("{name}.toml")), Path::new(name));
    let shipped = built_in.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    if own.is_file() {
        load(what, &own, SMALL, parse)
    } else if let Some((_, source)) = shipped {
        parse(source).map_err(|cause| FileError::invalid(what, path, cause))
    } else if path.exists() || name.contains(['/', '\\', '.']) {
        load(what, path, SMALL, parse)
    } else {
        Err(FileError::UnknownName {
            what,
            name: text::excerpt(name),
            choices: names(what, built_in),
        })
    }
}
