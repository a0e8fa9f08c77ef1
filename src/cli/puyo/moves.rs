//! `puyo moves`

use super::source::{Request, Source};
use crate::cli::failure::{Outcome, say};
use crate::cli::{batch, show};
use crate::puyo::{Board, Placement, Rules, WIDTH};
use serde_json::{Value, json};

fn answer(board: &Board) -> Value {
    json!({ "moves": Rules::TSU.moves(board).iter().collect::<Vec<_>>() })
}

pub(super) fn run(source: &Source, json: bool) -> Outcome {
    if let Some(path) = &source.batch {
        return batch::serve(path, |Request { board }| Ok(answer(&board)));
    }
    let board = source.board()?;
    if json {
        return say(answer(&board));
    }
    let moves = Rules::TSU.moves(&board);
    let mut lines = show::board(&board);
    for (rot, side) in ["above", "right", "below", "left"].into_iter().enumerate() {
        let open = |x| Placement::new(x, rot).is_ok_and(|placement| moves.contains(placement));
        let marks: String = (0..WIDTH).map(|x| if open(x) { "o " } else { "- " }).collect();
        lines.push(format!("  {marks}  rot {rot}, child {side}"));
    }
    lines.push(match moves.len() {
        0 => "No placement can be reached: the game is over.".into(),
        count => format!("Placements within reach (o): {count}."),
    });
    say(lines.join("\n"))
}
