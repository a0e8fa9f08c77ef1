//! `pad link`

use super::show;
use super::source::{Drag, Source};
use crate::cli::batch;
use crate::cli::failure::{Outcome, input, say};
use crate::pad::Route;
use crate::pad::url::RoutedBoard;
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
    link: Option<RoutedBoard>,
    board: Option<RoutedBoard>,
    route: Option<Route>,
}

/// The board in every form. The link is null for a site that can't show the board.
fn answer(routed: &RoutedBoard) -> Value {
    let mut answer = json!(routed);
    answer["letters"] = json!(routed.board.rows().concat());
    answer["dawnglare"] = json!(routed.dawnglare());
    answer["serizawa"] = json!(routed.serizawa());
    answer
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Line { link, board, route }| {
            let routed =
                link.or(board).ok_or_else(|| input("give `link`, or `board` and maybe `route`"))?;
            Ok(answer(&routed.with_route(route)?))
        });
    }
    let routed = args.source.open()?.with_route(args.drag.route()?)?;
    let RoutedBoard { board, route } = &routed;
    if json {
        return say(answer(&routed));
    }
    match route.moves() {
        0 => say(format!("{}\n", show::board(board, |_| false).join("\n")))?,
        _ => say(format!("{}\n\n{route}", show::route(board, route)))?,
    }
    say(board.rows().concat())?;
    say(routed.dawnglare().unwrap_or_else(|| "(dawnglare can't show empty cells)".into()))?;
    say(routed.serizawa().unwrap_or_else(|| "(serizawa shows only 6x5 boards of RBGLDHJP)".into()))
}
