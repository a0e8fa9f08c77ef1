//! `pad resolve`

use super::drawing::Drawing;
use super::request_flags::RuleFlags;
use super::show;
use super::source::{Drag, Source};
use crate::cli::batch;
use crate::cli::failure::{Outcome, input, say};
use crate::pad::url::RoutedBoard;
use crate::pad::{self, Request, Route};
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    drag: Drag,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(serde::Deserialize)]
struct Line {
    board: RoutedBoard,
    route: Option<Route>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

struct Turn {
    routed: RoutedBoard,
    outcome: pad::Outcome,
    expected: Option<f64>,
}

impl Turn {
    /// A diagonal step in a typed route is usually a typing error, so it must be allowed explicitly.
    fn played(routed: RoutedBoard, route: Option<Route>, request: &Request) -> Outcome<Self> {
        if let Some(route) = route.as_ref().filter(|_| !request.diagonals) {
            route.require_no_diagonal()?;
        }
        let (routed, rules) = (routed.with_route(route)?, request.rules());
        let released = routed.board.dragged(&routed.route)?;
        let expected = || released.expected_combos(&rules, request.skyfall, request.seed);
        Ok(Self {
            routed,
            outcome: released.resolve(&rules),
            expected: (request.skyfall > 0).then(expected),
        })
    }

    fn answer(&self) -> Value {
        let Self { outcome, expected, .. } = self;
        let mut answer = json!({
            "combos": outcome.combos().count(),
            "cleared": outcome.cleared(),
            "after": outcome.after,
            "waves": outcome.waves,
        });
        if let Some(expected) = expected {
            answer["expected_combos"] = json!(expected);
        }
        answer
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let drawings = args.drawing.outputs(&args.source)?;
    let request = Request::default().changed(args.rules.changes()?)?;
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Line { board, route, rest }| {
            Ok(Turn::played(board, route, &request.with_fields(rest).map_err(input)?)?.answer())
        });
    }
    let turn = Turn::played(args.source.open()?, args.drag.route()?, &request)?;
    let RoutedBoard { board, route } = &turn.routed;
    if json {
        say(turn.answer())?;
    } else {
        if route.moves() > 0 {
            say(show::route(board, route) + "\n")?;
        }
        say(show::waves(&turn.outcome) + "\n")?;
        say(show::totals(&turn.outcome, turn.expected))?;
    }
    drawings.save(board, route, &request.rules())
}
