//! Makes the files that grow a line at a time, such as session logs. None replaces another file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Creates the first file that doesn't exist yet of `game.jsonl`, then `game-2.jsonl`, and so on.
pub(crate) fn create_unused(path: &Path) -> io::Result<(File, PathBuf)> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut candidate = path.to_path_buf();
    for number in 2.. {
        match File::create_new(&candidate) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, candidate)),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = path.extension() {
            name.extend([".".as_ref(), extension]);
        }
        candidate = path.with_file_name(name);
    }
    unreachable!("there is always another number")
}

/// Creates the file at exactly this path. An earlier file there is renamed, and its new path returned.
pub(crate) fn create(path: &Path) -> io::Result<(File, Option<PathBuf>)> {
    let mut earlier = None;
    if path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        let (_, aside) = create_unused(path)?;
        fs::rename(path, &aside)?;
        earlier = Some(aside);
    }
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    Ok((File::options().append(true).create(true).open(path)?, earlier))
}
