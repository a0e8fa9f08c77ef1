//! `puyo link`

use super::source::Source;
use crate::cli::failure::{Outcome, input, say};
use crate::cli::overwrite::OverwriteFlag;
use crate::cli::replay::{export, turns::Turns};
use crate::cli::{batch, show};
use crate::files::Format;
use crate::files::text;
use crate::puyo::Placement;
use crate::puyo::url::{ListedMove, SharedGame, Site, is_url};
use crate::review::Played;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("turns", |turns| turns.requires("gif")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    /// Moves to put in the link after a board: a pair, then its x and rot unless it is unplaced (RG:2:1 BB)
    #[arg(conflicts_with = "batch", value_parser = step)]
    moves: Vec<ListedMove>,
    /// Save the game of the placed moves as an animated GIF
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    turns: Turns,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

#[derive(Debug, thiserror::Error)]
enum TypedMoveError {
    #[error("write a move as PAIR:X:ROT, such as RG:2:1")]
    Form,
    #[error(transparent)]
    Value(#[from] crate::puyo::Error),
}

fn step(typed: &str) -> Result<ListedMove, TypedMoveError> {
    let typed = text::plain(typed);
    let parts: Vec<_> = typed.split([':', ',']).collect();
    let numbers: Result<Vec<usize>, _> = parts[1..].iter().map(|number| number.parse()).collect();
    let placement = match numbers.as_deref() {
        Ok([]) => None,
        Ok(&[x, rot]) => Some(Placement::new(x, rot)?),
        _ => return Err(TypedMoveError::Form),
    };
    Ok(ListedMove { pair: parts[0].parse()?, placement })
}

#[derive(serde::Deserialize)]
struct Request {
    link: Option<String>,
    board: Option<SharedGame>,
    #[serde(default)]
    moves: Vec<ListedMove>,
}

fn links(shared: &SharedGame) -> Value {
    json!({ "puyop": shared.to_url(Site::Puyop), "ishikawa": shared.to_url(Site::Ishikawa) })
}

fn answer(Request { link, board, moves }: Request) -> Outcome<Value> {
    match (link, board) {
        (Some(link), _) => Ok(json!(SharedGame::from_url(&link).map_err(input)?)),
        (None, Some(mut shared)) => {
            shared.moves.extend(moves);
            Ok(links(&shared))
        }
        (None, None) => Err(input("give `link`, or `board` and maybe `moves`")),
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    if let Some(path) = &args.source.batch {
        return batch::serve(path, answer);
    }
    let mut shared = args.source.shared()?;
    shared.moves.extend(&args.moves);
    if let Some(target) =
        export::output(args.gif.as_deref(), Format::Gif, args.source.path(), args.overwrite)?
    {
        let game = Played::from_url(&shared, 3);
        export::save_gif(&target, &game[args.turns.of(&game)?])?;
    }
    let decoding = args.source.board.as_deref().is_some_and(is_url) && args.moves.is_empty();
    if json {
        return say(if decoding { json!(shared) } else { links(&shared) });
    }
    if decoding {
        say(show::board(&shared.board).join("\n"))?;
        for (number, ListedMove { pair, placement }) in (1..).zip(&shared.moves) {
            let place = placement.map_or("not placed".into(), |placement| placement.to_string());
            say(format!("{number:>3}  {}  {place}", show::pair(*pair)))?;
        }
    }
    say(format!("{}\n{}", shared.to_url(Site::Puyop), shared.to_url(Site::Ishikawa)))
}
