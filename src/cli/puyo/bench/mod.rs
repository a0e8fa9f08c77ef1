//! `puyo bench`: plays whole games, and reports on them.

mod report;

use super::series::SeriesFlags;
use crate::arena::bench::statistics::{Comparison, GAMES_BETWEEN_TESTS, Summary};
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
    /// End the run once it is clear whether we score this much more than --against does, or no more
    #[arg(long, value_name = "POINTS", requires = "against", value_parser = clap::value_parser!(u32).range(1..))]
    stop_early: Option<u32>,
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
    let (mut games, mut theirs, mut comparison) = (Vec::new(), Vec::new(), None);
    for queues in queues.chunks(args.stop_early.map_or(usize::MAX, |_| GAMES_BETWEEN_TESTS)) {
        games.extend(bench.run(queues, args.series.results.as_deref(), threads, |game| {
            bar.inc(1);
            if json { bar.suspend(|| say(json!(game))) } else { Ok(()) }
        })?);
        let Some((name, baseline)) = args.against.as_deref().zip(baseline.as_ref()) else { break };
        theirs.extend(baseline.games(&bench, queues, threads, |_| -> Outcome {
            bar.inc(1);
            Ok(())
        })?);
        let so_far = comparison.insert(Comparison::of(name, &games, &theirs, args.stop_early));
        if so_far.verdict.is_some() {
            break;
        }
    }
    bar.finish_and_clear();

    let summary = Summary::of(&games);
    match (json, comparison) {
        (true, None) => say(json!({ "summary": summary })),
        (true, Some(comparison)) => say(json!({ "summary": summary, "against": comparison })),
        (false, None) => say(report::summary(&summary)),
        (false, Some(comparison)) => say(format!(
            "{}\n\n{}",
            report::summary(&summary),
            report::comparison(&comparison, args.stop_early)
        )),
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
