//! `pad link`

use super::show;
use super::source::{Drag, Source, routed};
use crate::cli::batch;
use crate::cli::failure::{Outcome, input, say};
use crate::pad::Route;
use crate::pad::link::Shared;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    drag: Drag,
}

#[derive(serde::Deserialize)]
struct Line {
    link: Option<Shared>,
    board: Option<Shared>,
    route: Option<Route>,
}

/// Every form at once. A site that can't show the board has null.
fn answer(shared: &Shared) -> Value {
    let mut answer = json!(shared);
    answer["letters"] = json!(shared.board.rows().concat());
    answer["dawnglare"] = json!(shared.dawnglare());
    answer["serizawa"] = json!(shared.serizawa());
    answer
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Line { link, board, route }| {
            let shared =
                link.or(board).ok_or_else(|| input("give `link`, or `board` and maybe `route`"))?;
            Ok(answer(&routed(shared, route)?))
        });
    }
    let shared = routed(args.source.shared()?, args.drag.route()?)?;
    let Shared { board, route } = &shared;
    if json {
        return say(answer(&shared));
    }
    match route.moves() {
        0 => say(format!("{}\n", show::board(board, |_| false).join("\n")))?,
        _ => say(format!("{}\n\n{route}", show::route(board, route)))?,
    }
    say(board.rows().concat())?;
    say(shared.dawnglare().unwrap_or_else(|| "(dawnglare can't show empty cells)".into()))?;
    say(shared.serizawa().unwrap_or_else(|| "(serizawa shows only 6x5 boards of RBGLDHJP)".into()))
}
