//! `pad resolve`

use super::drawing::Drawing;
use super::seeking::{RuleFlags, overlaid};
use super::show;
use super::source::{Drag, Source, routed};
use crate::cli::batch;
use crate::cli::failure::{Outcome, input, say};
use crate::pad::link::Shared;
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
    board: Shared,
    route: Option<Route>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

struct Turn {
    shared: Shared,
    outcome: pad::Outcome,
    expected: Option<f64>,
}

impl Turn {
    /// A typed route is refused a diagonal unless they are allowed: it is more often a slip.
    fn played(shared: Shared, route: Option<Route>, request: &Request) -> Outcome<Self> {
        if let Some(step) =
            route.as_ref().and_then(Route::first_diagonal).filter(|_| !request.diagonals)
        {
            return Err(input(format!(
                "step {step} of the route is diagonal; go by a cell beside both, or allow it with --diagonals"
            )));
        }
        let (shared, rules) = (routed(shared, route)?, request.rules());
        let released = shared.board.dragged(&shared.route).map_err(input)?;
        let expected = || released.expected_combos(&rules, request.skyfall, request.seed);
        Ok(Self {
            shared,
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
    args.drawing.check(&args.source)?;
    let request = args.rules.applied(Request::default())?;
    if let Some(path) = &args.source.batch {
        return batch::serve(path, |Line { board, route, rest }| {
            Ok(Turn::played(board, route, &overlaid(&request, rest)?)?.answer())
        });
    }
    let turn = Turn::played(args.source.shared()?, args.drag.route()?, &request)?;
    let Shared { board, route } = &turn.shared;
    if json {
        say(turn.answer())?;
    } else {
        if route.moves() > 0 {
            say(show::route(board, route) + "\n")?;
        }
        say(show::waves(&turn.outcome) + "\n")?;
        say(show::totals(&turn.outcome, turn.expected))?;
    }
    args.drawing.save(board, route, &request.rules())
}
