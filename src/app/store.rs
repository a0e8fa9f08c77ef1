//! Keeps the pages' work, a file for each page, so that it outlasts the browser and the server.

use super::call::{Answer, Call, Refusal};
use crate::files::{self, Output, Overwrite, SaveError, log_file};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

const VERSION: u32 = 1;
/// What the pages may keep. `history` and `puzzles` are lists.
const KEYS: [&str; 8] =
    ["settings", "analysis", "trainer", "history", "review", "puzzle", "puzzles", "pad"];

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    value: Value,
}

pub(super) struct Store {
    folder: PathBuf,
    /// It is held from reading a file to replacing it.
    turn: Mutex<()>,
}

impl Store {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, turn: Mutex::default() }
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.json"))
    }

    fn lock(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the file is missing, damaged, or of a later version.
    pub(super) fn read(&self, key: &str) -> Option<Value> {
        let parse = |text: &str| serde_json::from_str::<Stored>(text);
        let stored = files::load("saved work", &self.path(key), files::LARGE, parse).ok()?;
        (stored.version == VERSION).then_some(stored.value)
    }

    /// A file that can't be read is renamed, not replaced.
    pub(super) fn write(&self, key: &str, value: Value) -> Result<(), SaveError> {
        let path = self.path(key);
        if path.is_file() && self.read(key).is_none() {
            let moved = log_file::create(&path)
                .map_err(|cause| SaveError::Failed { path: path.clone(), cause })?;
            moved.1.inspect(|aside| {
                tracing::warn!(
                    "{} can't be read, and is now {}",
                    files::shown(&path),
                    files::shown(aside)
                )
            });
        }
        let text =
            serde_json::to_string(&Stored { version: VERSION, value }).expect("it is JSON already");
        Output::updating(&path, Overwrite::OursOnly)?.save(text.as_bytes())
    }
}

#[derive(Deserialize)]
struct Request {
    key: String,
    #[serde(default)]
    value: Value,
}

fn request(call: &Call) -> Result<Request, Refusal> {
    let request: Request = call.request()?;
    let is_known = KEYS.contains(&request.key.as_str());
    is_known.then_some(request).ok_or_else(|| Refusal::input("nothing is kept under that key"))
}

pub(super) fn load(call: &Call) -> Answer {
    Ok(call.app.store.read(&request(call)?.key).unwrap_or_default())
}

pub(super) fn save(call: &Call) -> Answer {
    let (Request { key, value }, _turn) = (request(call)?, call.app.store.lock());
    call.app.store.write(&key, value)?;
    Ok(Value::Null)
}

/// Adds to a list what it doesn't hold yet, and answers with the list. So two tabs lose nothing of each other's.
pub(super) fn append(call: &Call) -> Answer {
    let (Request { key, value }, _turn) = (request(call)?, call.app.store.lock());
    let mut list: Vec<Value> =
        call.app.store.read(&key).map(serde_json::from_value).transpose()?.unwrap_or_default();
    if !list.contains(&value) {
        list.push(value);
    }
    call.app.store.write(&key, list.clone().into())?;
    Ok(list.into())
}
