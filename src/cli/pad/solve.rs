//! `pad solve`

use super::drawing::Drawing;
use super::request_flags::SearchFlags;
use super::show::{self, counted};
use super::source::Source;
use crate::base::thread_pool::{MOST_THREADS, all_cores};
use crate::cli::batch;
use crate::cli::failure::{Outcome, input, say};
use crate::pad::url::RoutedBoard;
use crate::pad::{Board, Request, Solution, Solver};
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::{Map, Value, json};
use std::time::Duration;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    drawing: Drawing,
    /// Threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=MOST_THREADS as u64))]
    threads: Option<usize>,
    /// Answer within this many milliseconds, using the widest beam that fits the time
    #[arg(long, value_name = "N")]
    time_ms: Option<u64>,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(serde::Deserialize)]
struct Line {
    board: RoutedBoard,
    time_ms: Option<u64>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

fn answer(board: &Board, best: &Solution) -> Value {
    let mut answer = json!(best);
    answer["moves"] = json!(best.route.moves());
    answer["turns"] = json!(best.route.turns());
    answer["board"] = json!(board);
    answer
}

fn explain(board: &Board, request: &Request, best: &Solution) -> Outcome {
    let route = &best.route;
    let outcome = board.dragged(route)?.resolve(&request.rules());
    say(format!("{}\n\n{}\n", show::route(board, route), show::waves(&outcome)))?;
    say(format!(
        "{route}  ({}, {})",
        counted(route.moves(), "move"),
        counted(route.turns(), "turn")
    ))?;
    say(show::totals(&outcome, best.expected_combos))?;
    if let Some(samples) = best.skyfall_samples {
        say(format!(
            "The time allowed only {samples} of the {} skyfall samples.",
            request.skyfall
        ))?;
    }
    let limit = request.max_moves.map(|moves| format!(" of up to {}", counted(moves, "move")));
    if best.proven {
        say(format!("Proven: no route{} is better.", limit.unwrap_or_default()))?;
    } else if request.exact {
        say("Not proven: the time limit was too short for the exact search.")?;
    }
    if !best.unmet.is_empty() {
        let goals: Vec<_> = best.unmet.iter().map(ToString::to_string).collect();
        say(format!("Not met in full: {}.", goals.join(", ")))?;
    }
    RoutedBoard { board: *board, route: route.clone() }.dawnglare().map_or(Ok(()), say)
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let drawings = args.drawing.outputs(&args.source)?;
    let request = args.search.request()?;
    let solver = Solver::new(args.threads.unwrap_or_else(all_cores));
    let solve = |board: &Board, request: &Request, time_ms: Option<u64>| {
        solver.solve(board, request, time_ms.or(args.time_ms).map(Duration::from_millis))
    };
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Line { board: RoutedBoard { board, .. }, time_ms, rest }| {
            Ok(answer(&board, &solve(&board, &request.with_fields(rest).map_err(input)?, time_ms)?))
        });
    }
    let board = args.source.open()?.board;
    let best = solve(&board, &request, None)?;
    if json { say(answer(&board, &best)) } else { explain(&board, &request, &best) }?;
    drawings.save(&board, &best.route, &request.rules())
}
