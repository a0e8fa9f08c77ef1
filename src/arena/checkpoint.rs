//! A long run that makes weights. Its state is saved beside the weights, so the run can be resumed.

use crate::base::random::fingerprint;
use crate::files::{self, FileError, Format, Output, Overwrite, SaveError, shown};
use crate::planner::eval::weights::Weights;
use crate::planner::{Workers, load_weights};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Steps between two saves.
const SAVE_EVERY: usize = 10;

/// How a step went: figures with their names.
pub(crate) type Figures = Vec<(&'static str, f32)>;

/// The state of a run of tuning or of training.
pub(crate) trait Run: Serialize + DeserializeOwned {
    /// What the user asked for.
    type Request;
    /// The version in which the state is saved. Earlier ones are read too.
    const VERSION: u32 = 1;

    fn start(request: &Self::Request, from: Option<Weights>) -> Result<Self, RunError>;
    /// Whether this run was started by such a request.
    fn answers(&self, request: &Self::Request) -> bool;
    /// Steps done, and steps in all.
    fn progress(&self) -> (usize, usize);
    fn step(&mut self, workers: &mut Workers) -> Figures;
    fn weights(&self) -> Weights;
}

/// Why a run can't be started or resumed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("{} is already there, and there is no saved state to resume it from", shown(.0))]
    NoState(PathBuf),
    #[error("the checkpoint {} is damaged, or from a later rensaku: {cause}", shown(path))]
    Damaged { path: PathBuf, cause: serde_json::Error },
    #[error("the checkpoint {} is from a run with other settings", shown(.0))]
    OtherRun(PathBuf),
    #[error("the starting weights are linear, and only a network can be trained")]
    NotANetwork,
    #[error("the starting weights are a network, and only linear weights can be tuned")]
    NotLinear,
    #[error("the starting weights are a win network, which is for versus games")]
    WinNetwork,
    #[error("the starting weights are for solo games, and are not a win network")]
    NotAWinNetwork,
    #[error("the starting network has {0} units, and a network can only grow")]
    FewerUnits(usize),
}

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    version: u32,
    /// A fingerprint of the starting weights, if the user gave any.
    from: Option<u64>,
    state: R,
}

/// A run, with the two files that it saves to.
pub(crate) struct SavedRun<R> {
    stored: Stored<R>,
    state_file: Output,
    weights_file: Output,
    resumed: bool,
}

impl<R: Run> SavedRun<R> {
    /// Resumes the run whose state is beside `out`, or starts a run from the weights in `from`. The state
    /// of any other run is an error, and is left alone.
    pub(crate) fn open(
        request: &R::Request,
        out: &Path,
        from: Option<&Path>,
        overwrite: Overwrite,
    ) -> Result<Self, RunError> {
        let weights_file = |overwrite| match from {
            Some(from) => Output::apart_from(from, out, Format::Toml, overwrite),
            None => Output::new(out, Format::Toml, overwrite),
        };
        let mut state_path = out.to_owned();
        state_path.as_mut_os_string().push(".state.json");
        let state_file = Output::updating(&state_path, overwrite)?;
        let given = from.map(load_weights).transpose()?;
        let from = given.as_ref().map(|weights| fingerprint(&weights.to_toml()));
        let resumed = state_path.exists();
        let stored = if resumed {
            let stored = read::<R>(&state_path)?;
            if stored.from != from || !stored.state.answers(request) {
                return Err(RunError::OtherRun(state_path));
            }
            // Version 0.1.0 didn't mark its weights. They are the run's own if its state gives them.
            let own = stored.state.weights().to_toml();
            if out.is_file()
                && files::read("weights file", out, files::SMALL).is_ok_and(|text| text == own)
            {
                weights_file(Overwrite::Anything)?.save(own.as_bytes())?;
            }
            stored
        } else {
            // Even weights that rensaku wrote are kept, since they may have taken hours to make.
            let is_taken = out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
            if is_taken && overwrite == Overwrite::OursOnly {
                return Err(RunError::NoState(out.into()));
            }
            Stored { version: R::VERSION, from, state: R::start(request, given)? }
        };
        Ok(Self { stored, state_file, weights_file: weights_file(overwrite)?, resumed })
    }

    /// The state file, if the run was resumed from it.
    pub(crate) fn resumed_from(&self) -> Option<&Path> {
        self.resumed.then(|| self.state_file.path())
    }

    /// Steps done, and steps in all.
    pub(crate) fn progress(&self) -> (usize, usize) {
        self.stored.state.progress()
    }

    /// Takes the next step, and saves after some steps. With no step left, it saves the final weights
    /// and returns `None`.
    pub(crate) fn step(&mut self, workers: &mut Workers) -> Result<Option<Figures>, SaveError> {
        let (done, steps) = self.progress();
        if done == steps {
            return self.save_weights().map(|()| None);
        }
        let figures = self.stored.state.step(workers);
        if done % SAVE_EVERY == 0 || done + 1 == steps {
            let state = serde_json::to_vec(&self.stored).expect("a state is only numbers");
            self.state_file.save(&state)?;
            self.save_weights()?;
        }
        Ok(Some(figures))
    }

    fn save_weights(&self) -> Result<(), SaveError> {
        self.weights_file.save(self.stored.state.weights().to_toml().as_bytes())
    }
}

fn read<R: Run>(path: &Path) -> Result<Stored<R>, RunError> {
    let stored: Stored<R> = serde_json::from_str(&files::read("checkpoint", path, files::LARGE)?)
        .map_err(|cause| RunError::Damaged { path: path.into(), cause })?;
    files::toml::within("version", stored.version, 1..=R::VERSION).map_err(|error| {
        RunError::Damaged { path: path.into(), cause: serde::de::Error::custom(error) }
    })?;
    Ok(stored)
}
