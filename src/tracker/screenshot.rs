//! The position that a single picture shows.

use crate::puyo::url::{ListedMove, SharedGame};
use crate::puyo::{Board, Cell, Pair};
use crate::vision::{Picture, Reading};

#[derive(Debug, thiserror::Error)]
#[error(
    "the cell in column {column}, row {row} from the floor, can't be told; \
     correct these rows and give them as the board: {rows}"
)]
pub(crate) struct UnclearCell {
    /// Both count from 1.
    column: usize,
    row: usize,
    rows: String,
}

/// The pieces that rest on the floor, and the pairs to come as unplaced moves. If what hangs in
/// mid-air is not a clear pair, no pairs are given, since NEXT can't be the first.
pub(crate) fn position_in(reading: &Reading) -> Result<SharedGame, UnclearCell> {
    let (mut board, mut in_mid_air) = (Board::EMPTY, Vec::new());
    for (x, y) in Picture::places() {
        match reading.field.get(x, y) {
            Some(Cell::Empty) => {}
            cell if y > board.height(x) => in_mid_air.push(cell.and_then(Cell::colour)),
            Some(cell) => board.push(x, cell),
            None => {
                return Err(UnclearCell {
                    column: x + 1,
                    row: y + 1,
                    rows: reading.field.rows().join("/"),
                });
            }
        }
    }
    let next = reading.pairs().into_iter().map_while(|pair| pair.parse().ok());
    let pairs: Vec<Pair> = match in_mid_air[..] {
        [] => next.collect(),
        [Some(axis), Some(child)] => [Pair { axis, child }].into_iter().chain(next).collect(),
        _ => {
            tracing::warn!("what is in mid-air is not a clear pair, so it and NEXT are left out");
            Vec::new()
        }
    };
    Ok(SharedGame {
        board,
        moves: pairs.into_iter().map(|pair| ListedMove { pair, placement: None }).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_in_mid_air_comes_before_next_and_an_unsure_stack_is_refused() {
        let read = |field: &str| {
            let next = vec![[Cell::from_letter('Y'), Cell::from_letter('P')], [None; 2]];
            let shared = position_in(&Reading { field: field.into(), next, ..Reading::default() })?;
            let pairs = shared.moves.iter().map(|step| format!(" {}", step.pair));
            Ok::<_, UnclearCell>(shared.board.to_string() + &pairs.collect::<String>())
        };
        assert_eq!(read("R#....").unwrap(), "R#.... YP");
        assert_eq!(read("..G.../..B.../R#....").unwrap(), "R#.... BG YP");
        assert_eq!(read("..?.../..B.../R#....").unwrap(), "R#....");
        assert!(read("R?....").unwrap_err().to_string().contains("column 2, row 1 from the floor"));
    }
}
