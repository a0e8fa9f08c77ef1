//! What `puyo tune` and `puyo train` share: a long run whose state is kept beside its output, so
//! that the same command resumes it.

use crate::base::random::fingerprint;
use crate::cli::failure::{self, Outcome, note, say};
use crate::cli::show;
use crate::files;
use crate::files::{Output, Overwrite};
use crate::planner::Workers;
use crate::planner::eval::weights::Weights;
use clap::builder::RangedU64ValueParser as Ranged;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// Steps between two saves.
const SAVE_EVERY: usize = 10;

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// Where the weights go. The run's state is kept beside them, and the same command resumes it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from these weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Seed for the games
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads to play on [default: all cores]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
}

pub(super) trait Run: Serialize + DeserializeOwned {
    /// Steps done, and steps in all.
    fn progress(&self) -> (usize, usize);
    /// Takes a step, and returns figures on how it went.
    fn step(&mut self, workers: &mut Workers) -> Vec<(&'static str, f32)>;
    fn result(&self) -> Weights;
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    /// A fingerprint of the weights that `--from` gave.
    from: Option<u64>,
    state: T,
}

impl RunArgs {
    /// A saved state that is not ours is an error, and is left alone.
    pub(super) fn carry_out<R: Run>(
        &self,
        start: impl FnOnce(Option<Weights>) -> Outcome<R>,
        is_ours: impl Fn(&R) -> bool,
        json: bool,
    ) -> Outcome {
        let mut checkpoint = self.out.clone().into_os_string();
        checkpoint.push(".state.json");
        let checkpoint = PathBuf::from(checkpoint);
        let given = self.from.as_deref().map(crate::planner::load_weights).transpose()?;
        let from = given.as_ref().map(|weights| fingerprint(&weights.to_toml()));
        let mut run = if checkpoint.exists() {
            resume(&checkpoint, |saved| saved.from == from && is_ours(&saved.state))?
        } else if self.out.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(failure::in_file(
                "file",
                &self.out,
                "it is already there; choose another --out, or delete it",
            ));
        } else {
            start(given)?
        };
        let mut workers =
            Workers::new(self.threads.unwrap_or_else(crate::base::thread_pool::all_cores));
        let (done, steps) = run.progress();
        let bar = show::progress(steps, done);
        for step in done + 1..=steps {
            let figures = run.step(&mut workers);
            if step % SAVE_EVERY == 1 || step == steps {
                Output::updating(&checkpoint, Overwrite::OursOnly)?.save(
                    &serde_json::to_vec(&Stored { version: VERSION, from, state: &run })
                        .map_err(failure::run)?,
                )?;
                Output::updating(&self.out, Overwrite::OursOnly)?
                    .save(run.result().to_toml().as_bytes())?;
            }
            bar.inc(1);
            bar.set_message(
                figures
                    .iter()
                    .map(|(name, value)| format!("{name} {}  ", show::number(*value)))
                    .collect::<String>(),
            );
            if json {
                let mut line = json!({ "step": step });
                figures.into_iter().for_each(|(name, value)| line[name] = (value as i64).into());
                bar.suspend(|| say(line))?;
            }
        }
        bar.finish_and_clear();
        Output::updating(&self.out, Overwrite::OursOnly)?
            .save(run.result().to_toml().as_bytes())?;
        if json {
            Ok(())
        } else {
            say(format!("Saved {0}. Use it with `--weights {0}`.", files::shown(&self.out)))
        }
    }
}

fn resume<R: Run>(path: &Path, is_ours: impl Fn(&Stored<R>) -> bool) -> Outcome<R> {
    match serde_json::from_str(&files::read("checkpoint", path, files::LARGE)?) {
        Ok(saved @ Stored { version: VERSION, .. }) if is_ours(&saved) => {
            note(format!("Resuming from {}.", files::shown(path)));
            Ok(saved.state)
        }
        _ => Err(failure::in_file(
            "checkpoint",
            path,
            "it is damaged or from a run with other flags; repeat those flags, choose another --out, or delete it",
        )),
    }
}
