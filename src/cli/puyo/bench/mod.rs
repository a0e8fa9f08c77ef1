//! `puyo bench`: plays whole games, and reports on them.

mod report;

use super::series::SeriesFlags;
use crate::arena::bench::statistics::{Comparison, Summary};
use crate::arena::bench::{Baseline, Bench, dealt_queues};
use crate::arena::self_play::GameOptions;
use crate::cli::failure::{Outcome, input, say};
use crate::cli::planning::Planning;
use crate::cli::show;
use crate::files;
use crate::puyo::queue::Queue;
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A file with one queue a line: an id, then pairs [default: dealt as the real game does, from --seed]
    #[arg(long, value_name = "FILE")]
    queues: Option<PathBuf>,
    /// Games to play [default: every queue in the file, or 20]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=65536))]
    games: Option<usize>,
    /// Pairs that the planner sees, the falling one included
    #[arg(long, value_name = "2|3", default_value_t = 2, value_parser = Ranged::<usize>::new().range(1..=3))]
    visible: usize,
    /// End a game after this many pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = Ranged::<usize>::new().range(1..))]
    max_pairs: usize,
    /// End a game with the first chain worth this much
    #[arg(long, value_name = "POINTS", default_value_t = 80_000, value_parser = clap::value_parser!(u32).range(1..))]
    stop_at: u32,
    /// End a game with the first chain this long
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    stop_chain: Option<u32>,
    /// Pieces of garbage that fall for each hundred pairs
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=200))]
    garbage: u32,
    /// Compare queue by queue with another preset, or with a file of results (.jsonl)
    #[arg(long, alias = "compare", value_name = "PRESET|FILE")]
    against: Option<String>,
    #[command(flatten)]
    series: SeriesFlags,
    #[command(flatten)]
    planning: Planning,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let &Args { visible, max_pairs, stop_at, stop_chain, garbage, ref planning, .. } = args;
    let options = GameOptions { visible, max_pairs, stop_at, stop_chain, garbage };
    let bench = Bench { settings: planning.settings()?, budget: planning.budget(), options };
    let (queues, threads) = (queues(args, bench.settings.colours)?, planning.threads());
    let baseline = args.against.as_deref().map(|name| Baseline::open(name, &queues)).transpose()?;

    let runs = if let Some(Baseline::Preset(_)) = baseline { 2 } else { 1 };
    let bar = show::progress(runs * queues.len(), 0);
    let games = bench.run(&queues, args.series.results.as_deref(), threads, |game| {
        bar.inc(1);
        if json { bar.suspend(|| say(json!(game))) } else { Ok(()) }
    })?;
    let mut comparison = None;
    if let Some((name, baseline)) = args.against.as_deref().zip(baseline) {
        let theirs = baseline.games(&bench, &queues, threads, |_| -> Outcome {
            bar.inc(1);
            Ok(())
        })?;
        comparison = Some(Comparison::of(name, &games, &theirs));
    }
    bar.finish_and_clear();

    let summary = Summary::of(&games);
    match (json, comparison) {
        (true, None) => say(json!({ "summary": summary })),
        (true, Some(comparison)) => say(json!({ "summary": summary, "against": comparison })),
        (false, None) => say(report::summary(&summary)),
        (false, Some(comparison)) => {
            say(format!("{}\n\n{}", report::summary(&summary), report::comparison(&comparison)))
        }
    }
}

fn queues(args: &Args, colours: usize) -> Outcome<Vec<Queue>> {
    let queues = match &args.queues {
        Some(path) => files::load("queue file", path, files::LARGE, Queue::parse_all)?,
        None => dealt_queues(args.planning.seed, args.games.unwrap_or(20), colours),
    };
    let (wanted, present) = (args.games.unwrap_or(queues.len()), queues.len());
    if wanted > present {
        return Err(input(format!(
            "--games is {wanted}, but the file has {present} queues; lower it or add queues"
        )));
    }
    Ok(args.series.share(queues.into_iter().take(wanted)).collect())
}
