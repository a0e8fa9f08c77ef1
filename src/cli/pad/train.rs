//! `pad train`

use crate::base::thread_pool::{MOST_THREADS, all_cores};
use crate::cli::failure::{self, Outcome, input, say};
use crate::cli::overwrite::OverwriteFlag;
use crate::cli::show;
use crate::files;
use crate::files::{Format, Output};
use crate::pad::Size;
use crate::pad::train::{self, Settings};
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Where to save the network. Those in config/pad/networks are built in
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// 4x3, 5x4, 6x5 or 7x6
    #[arg(long, default_value = "6x5")]
    size: Size,
    /// Continue training from this network [default: from random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Random boards to solve and learn from
    #[arg(long, value_name = "N", default_value_t = 6144, value_parser = Ranged::<usize>::new().range(1..=100_000_000))]
    boards: usize,
    /// The width of the beam that solves them
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = Ranged::<usize>::new().range(2..=100_000))]
    beam_width: usize,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.004)]
    rate: f32,
    /// Seed for the boards and the first weights
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Threads to solve on. The result doesn't depend on them [default: all cores]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=MOST_THREADS as u64))]
    threads: Option<usize>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let &Args { size, boards, beam_width: width, rate, seed, .. } = args;
    crate::files::toml::within("rate", rate, 0.0..=0.1).map_err(input)?;
    let output = Output::new(&args.out, Format::Own(train::MAGIC), args.overwrite.get())?;
    let settings = Settings {
        size,
        boards,
        width,
        rate,
        seed,
        threads: args.threads.unwrap_or_else(all_cores),
    };
    let start =
        args.from.as_deref().map(|path| files::head("network", path, files::SMALL)).transpose()?;
    let (bar, mut last) = (show::progress(boards, 0), json!({}));
    let trained = train::run(&settings, start.as_deref(), |progress| {
        bar.set_position(progress.boards as u64);
        bar.set_message(format!("{:.2} combos in {:.1} moves", progress.combos, progress.moves));
        last = json!(progress);
    });
    bar.finish_and_clear();
    let from = args.from.as_deref().unwrap_or(&args.out);
    output.save(&trained.map_err(|error| failure::in_file("network", from, error))?)?;
    if json { say(last) } else { say(format!("Saved {}.", files::shown(&args.out))) }
}
