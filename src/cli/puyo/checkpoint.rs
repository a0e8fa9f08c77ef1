//! The state of a long run, kept beside its output so that the same command resumes it.

use crate::cli::failure::{Outcome, note, run};
use crate::cli::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    state: T,
}

pub(super) struct Checkpoint(PathBuf);

impl Checkpoint {
    pub(super) fn beside(out: &Path) -> Self {
        let mut path = out.as_os_str().to_owned();
        path.push(".state.json");
        Self(path.into())
    }

    /// The saved state, if there is one. One from another run is an error, not overwritten.
    pub(super) fn resume<T: DeserializeOwned>(
        &self,
        is_ours: impl Fn(&T) -> bool,
    ) -> Outcome<Option<T>> {
        if !self.0.exists() {
            return Ok(None);
        }
        match serde_json::from_str::<Stored<T>>(&files::read("checkpoint", &self.0, files::LARGE)?)
        {
            Ok(Stored { version: VERSION, state }) if is_ours(&state) => {
                note(format!("Resuming from {}.", files::shown(&self.0)));
                Ok(Some(state))
            }
            _ => Err(files::fault(
                "checkpoint",
                &self.0,
                "it is damaged or from a run with other flags; repeat those flags, choose another \
                 --out, or delete it",
            )),
        }
    }

    pub(super) fn save<T: Serialize>(&self, state: &T) -> Outcome {
        files::save(&self.0, &serde_json::to_vec(&Stored { version: VERSION, state }).map_err(run)?)
    }
}
