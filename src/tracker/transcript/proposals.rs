//! The moves and the falls of garbage that a frame makes worth trying on a board.

use super::evidence::Evidence;
use crate::puyo::{Board, Cell, Colour, Moves, Pair, Placement, Rules, VISIBLE, WIDTH};

/// Each way to fill two cells, with the axis below or on the left.
pub(super) fn shapes() -> impl Iterator<Item = Placement> {
    Moves::ALL.iter().filter(|placement| placement.rot() < 2)
}

/// The cells in which the axis and the child of one of those shapes land.
pub(super) fn cells(board: &Board, shape: Placement) -> [(usize, usize); 2] {
    let [x, child_x] = [shape.x(), shape.child_x()];
    [(x, board.height(x)), (child_x, board.height(child_x) + usize::from(shape.rot() == 0))]
}

fn both_ways(pair: Pair) -> impl Iterator<Item = Pair> {
    let turned = Pair { axis: pair.child, child: pair.axis };
    [pair, turned].into_iter().take(if pair.is_double() { 1 } else { 2 })
}

/// The moves of which the frame shows a part. The other piece may be hidden or misread, so it may
/// also be the rest of the `expected` pair.
pub(super) fn seen_moves(
    board: &Board,
    expected: Option<Pair>,
    frame: &Evidence,
) -> Vec<(Pair, Placement)> {
    let mut moves = Vec::new();
    let shows_top = |x: usize| frame.colours_at(x, board.height(x)).next().is_some();
    let tops: [bool; WIDTH] = std::array::from_fn(shows_top);
    for shape in shapes().filter(|shape| tops[shape.x()] || tops[shape.child_x()]) {
        let places = cells(board, shape);
        let [axes, children] = places.map(|(x, y)| {
            let fits =
                move |&colour: &Colour| y >= VISIBLE || frame.may_show(x, y, Cell::Piece(colour));
            Colour::ALL.into_iter().filter(fits)
        });
        let first = moves.len();
        let pairs = axes.flat_map(|axis| children.clone().map(move |child| Pair { axis, child }));
        moves.extend(pairs.map(|pair| (pair, shape)));
        for pair in expected.into_iter().flat_map(both_ways) {
            let mut halves = places.into_iter().zip(pair.colours());
            if halves.any(|((x, y), colour)| frame.may_show(x, y, Cell::Piece(colour)))
                && !moves[first..].contains(&(pair, shape))
            {
                moves.push((pair, shape));
            }
        }
    }
    moves
}

/// The moves that may leave no piece to be seen: those that fire a chain, and those of the
/// `expected` pair into the hidden row. With no such pair, every pair is tried.
pub(super) fn unseen_moves(
    board: &Board,
    expected: Option<Pair>,
    rules: &Rules,
) -> Vec<(Pair, Placement)> {
    let any =
        Colour::ALL.into_iter().flat_map(|axis| Colour::ALL.map(|child| Pair { axis, child }));
    let pairs: Vec<_> = expected.map_or_else(|| any.collect(), |pair| both_ways(pair).collect());
    let moves = shapes().flat_map(|shape| pairs.iter().map(move |&pair| (pair, shape)));
    let leaves_nothing = |&(pair, shape): &(Pair, Placement)| {
        (expected.is_some() && cells(board, shape).iter().all(|&(_, y)| y >= VISIBLE))
            || board.after(pair, shape, rules).1.links > 0
    };
    moves.filter(leaves_nothing).collect()
}

/// The pieces that may have landed on each column: all that show, or one piece alone. Garbage is
/// faint, so a piece that hangs one cell above a stack speaks for it too.
pub(super) fn garbage(board: &Board, frame: &Evidence) -> Vec<[u8; WIDTH]> {
    let heights = board.heights();
    let shown: [u8; WIDTH] = std::array::from_fn(|x| {
        (heights[x]..VISIBLE).take_while(|&y| frame.may_show(x, y, Cell::Garbage)).count() as u8
    });
    let hidden = heights.map(|height| u8::from(height == VISIBLE));
    let bears_a_piece =
        |x: usize| heights[x] + 1 < VISIBLE && !frame.may_show(x, heights[x] + 1, Cell::Empty);
    let alone = (0..WIDTH).filter(|&x| shown[x] + hidden[x] > 0 || bears_a_piece(x));
    let alone = alone.map(|x| std::array::from_fn(|column| u8::from(column == x)));
    let together = [shown, hidden].into_iter().filter(|pieces| pieces.iter().sum::<u8>() > 1);
    together.chain(alone).collect()
}
