//! `puyo resolve`

use super::source::{Request, Source};
use crate::cli::failure::{Outcome, say};
use crate::cli::{batch, show};
use crate::puyo::{Board, Rules};
use serde_json::{Value, json};

fn answer(mut board: Board) -> Value {
    let chain = board.resolve(&Rules::TSU);
    json!({ "chain": chain.links, "score": chain.score, "after": board })
}

pub(super) fn run(source: &Source, json: bool) -> Outcome {
    if let Some(path) = &source.batch {
        return batch::serve(path, |Request { board }| Ok(answer(board)));
    }
    let before = source.board()?;
    if json {
        return say(answer(before));
    }
    let mut after = before;
    let chain = after.resolve(&Rules::TSU);
    if chain.links == 0 {
        return say(format!("{}\nNothing pops.", show::board(&before).join("\n")));
    }
    say(show::beside(&[show::board(&before), show::board(&after)]))?;
    say(format!("A {}-chain, for {} points.", chain.links, show::number(chain.score)))
}
