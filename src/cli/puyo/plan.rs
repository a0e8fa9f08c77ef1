//! `puyo plan`

use super::source::Source;
use crate::cli::failure::{Outcome, input, say};
use crate::cli::planning::Planning;
use crate::cli::{batch, show};
use crate::planner::{Plan, Planner, Position};
use crate::puyo::{Board, Pair};
use crate::text;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    /// 1 to 3 pairs, the falling one first, axis first: RG BB
    #[arg(conflicts_with = "batch")]
    pairs: Vec<String>,
    /// The pairs as a flag: RG,BB
    #[arg(long = "pairs", value_name = "PAIRS", conflicts_with_all = ["batch", "pairs"])]
    listed: Option<String>,
    /// Pairs placed so far. A move depends only on the board, the pairs and the seed
    #[arg(long, value_name = "N")]
    turn: Option<u64>,
    #[command(flatten)]
    planning: Planning,
}

#[derive(serde::Deserialize)]
struct Request {
    board: Board,
    pairs: Vec<Pair>,
}

fn answer(plan: &Plan) -> Value {
    json!({ "x": plan.placement.x(), "rot": plan.placement.rot(), "nodes": plan.nodes, "fires": plan.fires })
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let mut planner = Planner::with(args.planning.settings()?, args.planning.threads());
    let budget = args.planning.budget();
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Request { board, pairs }| {
            Ok(answer(&planner.plan(&Position::new(board, &pairs), budget).map_err(input)?))
        });
    }
    let board = args.source.board()?;
    let listed = text::plain(&args.listed.clone().unwrap_or_else(|| args.pairs.join(" ")));
    let pairs: Vec<Pair> =
        text::words(&listed).map(str::parse).collect::<Result<_, _>>().map_err(input)?;
    let plan = planner.plan(&Position::new(board, &pairs), budget).map_err(input)?;
    if json {
        return say(answer(&plan));
    }
    let mut placed = board;
    placed.place(pairs[0], plan.placement);
    say(show::changes(&board, &placed).join("\n"))?;
    say(format!("Put {} in {}.", show::pair(pairs[0]), plan.placement))
}
