//! A turn as the pages show it. Boards are rows joined by `/`.

use crate::puyo::{Board, Chain, Placement, Resolution, Rules};
use serde_json::{Value, json};

/// The field as the pair lands, each step of the chain, and the field that is left.
pub(super) fn chain(resolution: &Resolution) -> Value {
    let mut so_far = Chain::default();
    let steps = resolution.steps.iter().map(|step| {
        let sent = so_far.garbage();
        so_far.score += step.score;
        let mut view = json!(step);
        (view["board"], view["cleared"]) = (step.before.to_string().into(), json!(step.cleared));
        view["garbage"] = (so_far.garbage() - sent).into();
        view
    });
    json!({
        "landed": resolution.before.to_string(),
        "steps": steps.collect::<Vec<_>>(),
        "after": resolution.after.to_string(),
    })
}

/// A field that is about to fire, with the step at which each piece pops.
pub(super) fn numbered(board: Board) -> Value {
    json!({ "board": board.to_string(), "order": Resolution::of(board, &Rules::TSU).pop_order() })
}

/// Where a pair can go. There is nowhere once the game is lost.
pub(super) fn reach(board: &Board) -> Vec<Placement> {
    Rules::TSU.moves(board).iter().filter(|_| !Rules::TSU.is_dead(board)).collect()
}
