//! `puyo plan`

use super::source::Source;
use crate::cli::failure::{Outcome, input, say};
use crate::cli::planning::Planning;
use crate::cli::{batch, show};
use crate::files::text;
use crate::planner::{Outlook, Plan, Planner, Position};
use crate::puyo::url::SharedGame;
use crate::puyo::{Chain, Pair, Placement};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    /// 1 to 3 pairs, the falling one first, axis first: RG BB [default: a link's or a screenshot's]
    #[arg(conflicts_with = "batch")]
    pairs: Vec<String>,
    /// Another way to give the pairs: RG,BB
    #[arg(long = "pairs", value_name = "PAIRS", conflicts_with_all = ["batch", "pairs"])]
    listed: Option<String>,
    /// Rank this many moves with their expected chain and score, and draw where the best leads
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    top: Option<usize>,
    #[command(flatten)]
    planning: Planning,
}

#[derive(serde::Deserialize)]
struct Request {
    board: SharedGame,
    pairs: Option<Vec<Pair>>,
    /// Pieces of garbage to expect for each hundred pairs.
    #[serde(default)]
    garbage: u32,
}

/// The quick games behind each expected chain, if there is time for them.
const SAMPLES: usize = 32;

/// With the pairs that came with the board, unless others are given.
fn position(shared: &SharedGame, mut pairs: Vec<Pair>) -> Position {
    if pairs.is_empty() {
        pairs.extend(shared.moves.iter().take(3).map(|step| step.pair));
    }
    Position::new(shared.board, &pairs)
}

/// A plan, and where its best few moves lead.
fn explained(
    planner: &mut Planner,
    position: &Position,
    args: &Args,
    top: usize,
) -> Outcome<(Plan, Vec<Outlook>)> {
    planner
        .plan_with_outlooks(position, args.planning.budget(), &|| false, top, SAMPLES)
        .map_err(input)
}

fn answer((plan, outlooks): (Plan, Vec<Outlook>)) -> Value {
    let mut answer = json!({ "x": plan.placement.x(), "rot": plan.placement.rot(), "nodes": plan.nodes, "fires": plan.fires });
    let entry = |(placement, outlook): (&Placement, &Outlook)| {
        let Outlook { chain, score, heading_for, games, .. } = outlook;
        json!({ "x": placement.x(), "rot": placement.rot(), "chain": chain, "score": *score as u32, "heading_for": heading_for, "games": games })
    };
    if !outlooks.is_empty() {
        answer["top"] = plan.ranking.iter().zip(&outlooks).map(entry).collect();
    }
    answer
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let mut planner = Planner::with(args.planning.settings()?, args.planning.threads());
    let top = args.top.unwrap_or(0);
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Request { board, pairs, garbage }| {
            let position = Position { garbage, ..position(&board, pairs.unwrap_or_default()) };
            explained(&mut planner, &position, args, top).map(answer)
        });
    }
    let shared = args.source.shared()?;
    let listed = text::plain(&args.listed.clone().unwrap_or_else(|| args.pairs.join(" ")));
    let pairs = text::words(&listed).map(str::parse).collect::<Result<_, _>>().map_err(input)?;
    let position = position(&shared, pairs);
    let Position { board, ref pairs, .. } = position;
    if json {
        return say(answer(explained(&mut planner, &position, args, top)?));
    }
    let (plan, outlooks) = explained(&mut planner, &position, args, top.max(1))?;
    let mut placed = board;
    placed.place(pairs[0], plan.placement);
    let mut boards = vec![show::titled("move", show::changes(&board, &placed))];
    if top > 0 {
        boards.push(show::titled("heading for", show::board(&outlooks[0].heading_for)));
    }
    say(show::beside(&boards))?;
    // A rough game understates the chain, so the sentence then promises none.
    let expected = if outlooks[0].games > 0 { outlooks[0].rounded() } else { Chain::default() };
    say(format!(
        "Put {} in {}: {}.",
        show::pair(pairs[0]),
        plan.placement,
        show::prospect(plan.fires, expected)
    ))?;
    if top > 0 { say(rank_table(&plan, &outlooks)) } else { Ok(()) }
}

fn rank_table(plan: &Plan, outlooks: &[Outlook]) -> String {
    let mut table = format!("\nrank  {:<22} {:>6} {:>8}\n", "move", "chain", "score");
    for (rank, (placement, outlook)) in (1..).zip(plan.ranking.iter().zip(outlooks)) {
        let (words, score) = (placement.to_string(), show::number(outlook.score));
        table += &format!("{rank:>4}  {words:<22} {:>6.1} {score:>8}\n", outlook.chain);
    }
    table += "The search decides the rank. ";
    table
        + &match outlooks[0].games {
            0 => "There was no time to play the moves out, so chain and score are rough; raise --time-ms.".into(),
            1 => "Chain and score are from one quick game after each move.".into(),
            games => format!("Chain and score are the means of {games} quick games after each move."),
        }
}
