//! `pad solve`

use super::drawing::Drawing;
use super::seeking::{Seeking, overlaid};
use super::show::{self, counted};
use super::source::Source;
use crate::base::thread_pool::all_cores;
use crate::cli::batch;
use crate::cli::failure::{Outcome, input, say};
use crate::pad::link::Shared;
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
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
    /// Answer within this time, with as wide a beam as fits it
    #[arg(long, value_name = "N")]
    time_ms: Option<u64>,
    #[command(flatten)]
    seeking: Seeking,
}

#[derive(serde::Deserialize)]
struct Line {
    board: Shared,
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
    let outcome = board.dragged(route).map_err(input)?.resolve(&request.rules());
    say(format!("{}\n\n{}\n", show::route(board, route), show::waves(&outcome)))?;
    say(format!(
        "{route}  ({}, {})",
        counted(route.moves(), "move"),
        counted(route.turns(), "turn")
    ))?;
    say(show::totals(&outcome, best.expected_combos))?;
    let limit = request.max_moves.map(|moves| format!(" of up to {}", counted(moves, "move")));
    if best.proven {
        say(format!("Proven: no route{} is better.", limit.unwrap_or_default()))?;
    } else if request.exact {
        say("Not proven: the time was too short for that.")?;
    }
    if !best.unmet.is_empty() {
        let goals: Vec<_> = best.unmet.iter().map(ToString::to_string).collect();
        say(format!("Not met in full: {}.", goals.join(", ")))?;
    }
    Shared { board: *board, route: route.clone() }.dawnglare().map_or(Ok(()), say)
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    args.drawing.check(&args.source)?;
    let request = args.seeking.request()?;
    let solver = Solver::new(args.threads.unwrap_or_else(all_cores));
    let solve = |board: &Board, request: &Request, time_ms: Option<u64>| {
        solver
            .solve(board, request, time_ms.or(args.time_ms).map(Duration::from_millis))
            .map_err(input)
    };
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Line { board: Shared { board, .. }, time_ms, rest }| {
            Ok(answer(&board, &solve(&board, &overlaid(&request, rest)?, time_ms)?))
        });
    }
    let board = args.source.shared()?.board;
    let best = solve(&board, &request, None)?;
    if json { say(answer(&board, &best)) } else { explain(&board, &request, &best) }?;
    args.drawing.save(&board, &best.route, &request.rules())
}
