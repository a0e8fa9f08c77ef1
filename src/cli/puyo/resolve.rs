//! `puyo resolve`

use super::source::{Request, Source};
use crate::cli::failure::{Outcome, say};
use crate::cli::replay::export::Target;
use crate::cli::{batch, show};
use crate::puyo::{Board, Rules};
use crate::share::film;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    /// Save the chain as an animated GIF
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    gif: Option<PathBuf>,
}

fn answer(mut board: Board) -> Value {
    let chain = board.resolve(&Rules::TSU);
    json!({ "chain": chain.links, "score": chain.score, "after": board })
}

pub(super) fn run(Args { source, gif }: &Args, json: bool) -> Outcome {
    if let Some(path) = &source.batch {
        return batch::serve(path, |Request { board }| Ok(answer(board)));
    }
    let before = source.board()?;
    if let Some(target) = Target::film(gif.as_deref(), source.path())? {
        target.save(&film::chain(before, &Rules::TSU))?;
    }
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
