//! `puyo solve`

use crate::base::thread_pool::{MOST_THREADS, ThreadPool, all_cores};
use crate::cli::failure::{Outcome, input, say};
use crate::cli::{batch, show};
use crate::files;
use crate::puyo::Placement;
use crate::puyo::puzzle::Puzzle;
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::path::{Path, PathBuf};

/// The text lists this many solutions. JSON has them all.
const LISTED: usize = 20;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A puzzle's link from ishikawapuyo, or a file that holds one (`-` is stdin)
    #[arg(required_unless_present = "batch")]
    link: Option<String>,
    /// Answer one JSON request a line from this file (`-` is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "link")]
    batch: Option<PathBuf>,
    /// Threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=MOST_THREADS as u64))]
    threads: Option<usize>,
}

#[derive(serde::Deserialize)]
struct Request {
    link: String,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let pool = ThreadPool::new(args.threads.unwrap_or_else(all_cores));
    let solve = |puzzle: &Puzzle| puzzle.solutions(&pool, &|| false).map_err(input);
    if let Some(path) = &args.batch {
        return batch::serve(path, |Request { link }| {
            Ok(json!({ "solutions": solve(&link.parse().map_err(input)?)? }))
        });
    }
    let puzzle: Puzzle = match args.link.as_deref().unwrap_or_default() {
        path if path == "-" || Path::new(path).is_file() => {
            files::load("puzzle file", Path::new(path), files::SMALL, str::parse)?
        }
        link => link.parse().map_err(input)?,
    };
    let solutions = solve(&puzzle)?;
    if json { say(json!({ "solutions": solutions })) } else { describe(&puzzle, &solutions) }
}

fn describe(puzzle: &Puzzle, solutions: &[Vec<Placement>]) -> Outcome {
    let pairs: Vec<_> = puzzle.pairs.iter().map(|&pair| show::pair(pair)).collect();
    say(show::board(&puzzle.board).join("\n"))?;
    say(format!("{}, with {}. Solutions: {}.", puzzle.goal, pairs.join(" "), solutions.len()))?;
    for (number, moves) in (1..).zip(solutions.iter().take(LISTED)) {
        let moves: Vec<_> =
            pairs.iter().zip(moves).map(|(pair, to)| format!("{pair} to {to}")).collect();
        say(format!("{number:>3}. {}", moves.join("; ")))?;
    }
    if solutions.len() > LISTED { say("Add --json for the rest.") } else { Ok(()) }
}
