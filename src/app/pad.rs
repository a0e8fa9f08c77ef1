//! Puzzle & Dragons: opening a board, and finding its route.

use super::call::{Answer, Call, Refusal};
use crate::base::clock::{Clock, SystemClock};
use crate::files::folders;
use crate::pad::url::RoutedBoard;
use crate::pad::{Solver, preset};
use crate::vision::orbs;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::time::Duration;

const TIME: Duration = Duration::from_millis(800);

pub(super) fn presets() -> Vec<String> {
    folders::names("pad-preset", &preset::BUILT_IN)
}

pub(super) fn open(call: &Call) -> Answer {
    Ok(json!(call.request::<&str>()?.parse::<RoutedBoard>()?.board))
}

pub(super) fn open_picture(call: &Call) -> Answer {
    Ok(json!(orbs::read_picture(call.file(), None)?.1.seen))
}

/// Time is up once the page has gone.
impl Clock for Call {
    fn now(&self) -> Duration {
        SystemClock.now() + if self.is_stopped() { TIME } else { Duration::ZERO }
    }
}

pub(super) fn solve(call: &Call) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        board: RoutedBoard,
        preset: String,
        /// The keys of a preset, as in a batch.
        changes: Map<String, Value>,
    }
    let Request { board: RoutedBoard { board, .. }, preset, changes } = call.request()?;
    if !presets().contains(&preset) {
        return Err(Refusal::input("there is no such preset; choose one from the list"));
    }
    let request = preset::load(&preset)?.with_fields(changes)?;
    let best = Solver::new(call.threads()).solve_by(call, &board, &request, Some(TIME))?;
    let outcome = board.dragged(&best.route)?.resolve(&request.rules());
    let mut answer = json!(best);
    (answer["waves"], answer["after"]) = (json!(outcome.waves), json!(outcome.after));
    answer["link"] = json!(RoutedBoard { board, route: best.route }.dawnglare());
    Ok(answer)
}
