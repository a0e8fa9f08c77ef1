//! The flags and the output that `puyo tune` and `puyo train` share.

use crate::arena::checkpoint::{Run, RunError, SavedRun};
use crate::base::thread_pool::all_cores;
use crate::cli::failure::{Failure, Outcome, input, note, say};
use crate::cli::overwrite::OverwriteFlag;
use crate::cli::show;
use crate::files;
use crate::planner::Workers;
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::path::PathBuf;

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
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        let advice = match error {
            RunError::File(error) => return error.into(),
            RunError::Save(error) => return error.into(),
            RunError::NoState(_) => "choose another --out, or add --overwrite to replace the file",
            RunError::Damaged { .. } => "choose another --out, or delete the checkpoint",
            RunError::OtherRun(_) => {
                "it was started with other flags, so repeat those, choose another --out, or delete the checkpoint"
            }
            RunError::NotANetwork => "tune the weights in --from with `puyo tune`",
            RunError::NotLinear => "train the network in --from with `puyo train`",
            RunError::WinNetwork => "train it with `puyo train-versus`",
            RunError::NotAWinNetwork => "leave out --from, or give a file from `puyo train-versus`",
            RunError::FewerUnits(_) => "raise --units or leave it out",
        };
        input(format!("{error}; {advice}"))
    }
}

impl RunArgs {
    /// Starts or resumes the run, and shows its progress until it ends.
    pub(super) fn carry_out<R: Run>(&self, request: &R::Request, json: bool) -> Outcome {
        let mut run =
            SavedRun::<R>::open(request, &self.out, self.from.as_deref(), self.overwrite.get())?;
        if let Some(state) = run.resumed_from() {
            note(format!("Resuming from {}.", files::shown(state)));
        }
        let mut workers = Workers::new(self.threads.unwrap_or_else(all_cores));
        let (done, steps) = run.progress();
        let bar = show::progress(steps, done);
        while let Some(figures) = run.step(&mut workers)? {
            let shown =
                figures.iter().map(|(name, value)| format!("{name} {}  ", show::number(*value)));
            bar.set_message(shown.collect::<String>());
            bar.inc(1);
            if json {
                let mut line = json!({ "step": run.progress().0 });
                figures.into_iter().for_each(|(name, value)| line[name] = (value as i64).into());
                bar.suspend(|| say(line))?;
            }
        }
        bar.finish_and_clear();
        if json {
            Ok(())
        } else {
            say(format!("Saved {0}. Use it with `--weights {0}`.", files::shown(&self.out)))
        }
    }
}
