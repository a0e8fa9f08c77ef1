//! The rules alone: tries a pair in every place, and shows the move that fires the longest chain.
//!
//!     cargo run --example resolve -- GG..../GRR.../BGYY.. RR

use rensaku::puyo::{Board, Error, Pair, Rules};
use std::process::ExitCode;

fn best_move(board: &str, pair: &str) -> Result<String, Error> {
    let (board, pair): (Board, Pair) = (board.parse()?, pair.parse()?);
    let outcomes = Rules::TSU.moves(&board).iter().map(|placement| {
        let mut after = board;
        after.place(pair, placement);
        (after.resolve(&Rules::TSU), placement, after)
    });
    Ok(match outcomes.max_by_key(|(chain, ..)| (chain.links, chain.score)) {
        None => "The game is over.".into(),
        Some((chain, ..)) if chain.links == 0 => format!("{pair} fires nothing."),
        Some((chain, placement, after)) => format!(
            "{pair} in {placement} fires a {}-chain for {} points, and leaves {after}",
            chain.links, chain.score
        ),
    })
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let board = arguments.next().unwrap_or("GG..../GRR.../BGYY..".into());
    match best_move(&board, &arguments.next().unwrap_or("RR".into())) {
        Ok(answer) => println!("{answer}"),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
