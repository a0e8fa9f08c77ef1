//! The rules in plain, slow code, which tests compare the fast code with, and random
//! boards to try them on.

use super::{Board, Cell, Chain, Colour, HEIGHT, Rules, VISIBLE, WIDTH};
use proptest::prelude::*;
use std::collections::BTreeSet;

pub(crate) struct Resolved {
    pub after: Board,
    pub chain: Chain,
    /// Coloured pieces popped at each step.
    pub popped: Vec<usize>,
}

pub(crate) fn resolve(board: &Board, rules: &Rules) -> Resolved {
    let rows = if rules.hidden_pops { HEIGHT } else { VISIBLE };
    let mut result = Resolved { after: *board, chain: Chain::default(), popped: Vec::new() };
    loop {
        let board = result.after;
        let cells = (0..WIDTH).flat_map(|x| (0..rows).map(move |y| (x, y)));
        let groups: BTreeSet<_> =
            cells.map(|at| group(&board, at, rows)).filter(|group| group.len() >= 4).collect();
        if groups.is_empty() {
            return result;
        }
        let popped: BTreeSet<_> = groups.iter().flatten().copied().collect();
        let colours: BTreeSet<_> = popped.iter().map(|&(x, y)| board.get(x, y)).collect();
        let link = result.popped.len();
        let power = if link < 3 { [0, 8, 16][link] } else { 32 * (link - 2) };
        let groups: usize =
            groups.iter().map(|g| [0, 2, 3, 4, 5, 6, 7, 10][g.len().min(11) - 4]).sum();
        let multiplier = power + [0, 3, 6, 12, 24][colours.len() - 1] + groups;
        result.chain.links += 1;
        result.chain.score += (10 * popped.len() * multiplier.clamp(1, 999)) as u32;
        result.popped.push(popped.len());
        let beside: BTreeSet<_> = popped.iter().flat_map(|&at| neighbours(at, rows)).collect();
        result.after = Board::EMPTY;
        for x in 0..WIDTH {
            for (y, cell) in board.column(x).enumerate() {
                let cleared = cell == Cell::Garbage && beside.contains(&(x, y));
                if !cleared && !popped.contains(&(x, y)) {
                    result.after.push(x, cell);
                }
            }
        }
    }
}

fn group(board: &Board, at: (usize, usize), rows: usize) -> BTreeSet<(usize, usize)> {
    let cell = board.get(at.0, at.1);
    let mut group = BTreeSet::new();
    let mut todo = vec![at];
    while let Some((x, y)) = todo.pop() {
        if cell.colour().is_some() && board.get(x, y) == cell && group.insert((x, y)) {
            todo.extend(neighbours((x, y), rows));
        }
    }
    group
}

fn neighbours((x, y): (usize, usize), rows: usize) -> impl Iterator<Item = (usize, usize)> {
    let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    around.into_iter().filter(move |&(x, y)| x < WIDTH && y < rows)
}

/// Boards of 3 to 5 colours, with and without garbage, mostly tall. Many of them pop.
pub(crate) fn boards() -> impl Strategy<Value = Board> {
    (3usize..=5, any::<bool>()).prop_flat_map(|(colours, garbage)| {
        let cell = (usize::from(!garbage)..=colours).prop_map(|index| match index {
            0 => Cell::Garbage,
            _ => Cell::Piece(Colour::ALL[index - 1]),
        });
        let column = prop_oneof![
            prop::collection::vec(cell.clone(), 0..=HEIGHT),
            prop::collection::vec(cell, 10..=HEIGHT),
        ];
        prop::collection::vec(column, WIDTH).prop_map(|columns| {
            let mut board = Board::EMPTY;
            for (x, column) in columns.iter().enumerate() {
                column.iter().for_each(|&cell| board.push(x, cell));
            }
            board
        })
    })
}

/// Rules of every variant, each with a board on which nothing pops under them.
pub(crate) fn settled() -> impl Strategy<Value = (Rules, Board)> {
    (rules(), boards()).prop_map(|(rules, board)| (rules, resolve(&board, &rules).after))
}

pub(crate) fn rules() -> impl Strategy<Value = Rules> {
    let variant =
        (0u8..6, 12u8..=13, any::<[bool; 3]>(), [9u8..=12, 9..=12, 9..=12, 9..=12, 9..=12, 9..=12])
            .prop_map(|(spawn, death_row, [hidden_pops, climbs, overflow], ceilings)| Rules {
                spawn,
                death_row,
                hidden_pops,
                overflow,
                climbs,
                ceilings,
            });
    prop_oneof![Just(Rules::TSU), variant]
}
