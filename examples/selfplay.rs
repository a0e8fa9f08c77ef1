//! The planner in a game of your own: it is dealt pairs until it fires a long chain.
//!
//!     cargo run --example selfplay

use rensaku::planner::{Budget, Planner, Position, Preset};
use rensaku::puyo::{Board, Colour, Pair, Rules};

/// Pairs of four colours, from a small generator so that every run plays the same game.
fn deal() -> impl Iterator<Item = Pair> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(next(&7), next).map(|state| Pair {
        axis: Colour::ALL[(state >> 30) as usize],
        child: Colour::ALL[(state >> 28 & 3) as usize],
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut planner = Planner::new(Preset::named("fast").ok_or("there is no such preset")?, 1);
    let mut board = Board::EMPTY;
    let queue: Vec<_> = deal().take(100).collect();
    // The planner sees the falling pair and one more.
    for (turn, visible) in queue.windows(2).enumerate() {
        let plan = planner.plan(&Position::new(board, visible), Budget::default())?;
        board.place(visible[0], plan.placement);
        if plan.fires.links >= 5 {
            println!("{}", board.rows().join("\n"));
            println!(
                "Turn {turn} fires {} links for {} points.",
                plan.fires.links, plan.fires.score
            );
            return Ok(());
        }
        board.resolve(&Rules::TSU);
    }
    Err("no long chain was fired".into())
}
