//! The lines of `play --plans`, from which the app draws its live page and its overlay.

use crate::cli::failure::say;
use crate::live::{Hint, Report};
use crate::puyo::{Cell, CellSet, Game, Resolution, Rules};
use serde_json::{Value, json};

fn plan(hint: &Hint, rules: &Rules) -> Value {
    let Hint { board, pairs, placement, fires, expected, win_chance, incoming, .. } = hint;
    let turn = Game::with_pair(*rules, *board, pairs[0]).play(*placement);
    // Unless this move fires, the numbers are those of the chain that lies ready after it.
    let mut ready = turn.landed();
    if let Some((x, colour)) = ready.trigger(rules).filter(|_| fires.links == 0) {
        while ready.popping(rules) == CellSet::default() {
            ready.push(x, Cell::Piece(colour));
        }
    }
    json!({ "plan": {
        "board": board.to_string(),
        "pairs": pairs,
        "placement": placement,
        "order": Resolution::of(ready, rules).pop_order(),
        "fires": fires,
        "expected": expected,
        "win_chance": win_chance,
        "incoming": incoming,
    }})
}

/// The app may have gone, and the session then ends by other means. So a failure to print is ignored.
pub(super) fn print(report: &Report, is_hinting: bool, rules: &Rules) {
    let lines = match report {
        Report::Hint(hint) => vec![plan(hint, rules)],
        Report::Turn(record, _) => {
            let read = json!({ "read": record.read.join("/") });
            [read]
                .into_iter()
                .chain((!is_hinting).then(|| plan(&Hint::of(record), rules)))
                .collect()
        }
        Report::Waiting(_) => Vec::new(),
    };
    let _ = lines.iter().try_for_each(say);
}
