//! `puyo resolve`

use super::source::{Request, Source};
use crate::cli::failure::{Outcome, say};
use crate::cli::overwrite::OverwriteFlag;
use crate::cli::replay::export;
use crate::cli::{batch, show};
use crate::files::Format;
use crate::puyo::{Resolution, Rules};
use crate::render::puyo_gif;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    /// Save the chain as an animated GIF
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

fn answer(resolution: &Resolution) -> Value {
    let (chain, Resolution { steps, after, .. }) = (resolution.chain(), resolution);
    json!({ "chain": chain.links, "score": chain.score, "after": after, "steps": steps, "garbage": chain.garbage() })
}

pub(super) fn run(Args { source, gif, overwrite }: &Args, json: bool) -> Outcome {
    if let Some(path) = &source.batch {
        return batch::serve(path, |Request { board }| {
            Ok(answer(&Resolution::of(board, &Rules::TSU)))
        });
    }
    let resolution = Resolution::of(source.board()?, &Rules::TSU);
    if let Some(output) = export::output(gif.as_deref(), Format::Gif, source.path(), *overwrite)? {
        export::save(&output, &puyo_gif::chain(&resolution))?;
    }
    if json { say(answer(&resolution)) } else { describe(&resolution) }
}

fn describe(resolution: &Resolution) -> Outcome {
    let (chain, before) = (resolution.chain(), show::board(&resolution.before));
    if chain.links == 0 {
        return say(format!("{}\nNothing pops.", before.join("\n")));
    }
    say(show::beside(&[before, show::board(&resolution.after)]))?;
    say("step  pieces  colours    score  groups")?;
    for (number, step) in (1..).zip(&resolution.steps) {
        let groups: Vec<_> = step.groups.iter().map(u32::to_string).collect();
        let (pieces, colours, score) = (step.pieces, step.colours, show::number(step.score));
        say(format!("{number:>4}  {pieces:>6}  {colours:>7}  {score:>7}  {}", groups.join(" + ")))?;
    }
    let (score, garbage) = (show::number(chain.score), show::number(chain.garbage()));
    say(format!("A {}-chain, for {score} points. Garbage sent: {garbage}.", chain.links))
}
