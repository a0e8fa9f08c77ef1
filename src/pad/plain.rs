//! The plain twin of the rules, the goals and the searches: grids and loops, with no bits and no
//! bounds. Tests hold the fast code equal to it, on the random cases that it also makes.

use super::goal::Want;
use super::route::stepped;
use super::{Board, Cell, Most, Orb, Request, Route, Rules, Shape, Size};
use crate::base::random::Random;
use std::cmp::Reverse;

type Combo = (Orb, Vec<Cell>);

/// The combos on a board as it stands.
fn combos(board: &Board, rules: &Rules) -> Vec<Combo> {
    let mut matched = Vec::new();
    for [x, y] in board.size().cells() {
        let orb = board.get([x, y]);
        for run in [[[x, y], [x + 1, y], [x + 2, y]], [[x, y], [x, y + 1], [x, y + 2]]] {
            let can_match = Orb::KINDS.contains(&orb) && !rules.unmatchable.contains(&orb);
            if can_match && run.iter().all(|&cell| board.get(cell) == orb) {
                matched.extend(run);
            }
        }
    }
    matched.sort_unstable();
    matched.dedup();
    let mut combos = Vec::new();
    while let Some(first) = matched.pop() {
        let (orb, mut group) = (board.get(first), vec![first]);
        let touch = |a: Cell, b: Cell| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1;
        while let Some(next) = matched
            .iter()
            .position(|&cell| board.get(cell) == orb && group.iter().any(|&own| touch(own, cell)))
        {
            group.push(matched.remove(next));
        }
        group.sort_by_key(|&[x, y]| [y, x]);
        combos.extend((group.len() >= rules.min_match).then_some((orb, group)));
    }
    combos
}

/// Every combo of every wave, and the board that is left.
pub(super) fn resolve(start: &Board, rules: &Rules) -> (Vec<Combo>, Board) {
    let (size, mut board, mut all) = (start.size(), *start, Vec::new());
    if rules.bombs {
        let bombs = combos(start, rules).into_iter().filter(|combo| combo.0 == Orb::Bomb);
        let spared: Vec<_> = bombs.flat_map(|combo| combo.1).collect();
        let others = || size.cells().filter(|cell| !spared.contains(cell));
        for [x, y] in others().filter(|&cell| start.get(cell) == Orb::Bomb) {
            others().filter(|at| at[0] == x || at[1] == y).for_each(|at| board.set(at, Orb::Empty));
        }
    }
    let mut before = *start;
    loop {
        for combo in combos(&board, rules) {
            combo.1.iter().for_each(|&cell| board.set(cell, Orb::Empty));
            all.push(combo);
        }
        if board == before {
            return (all, board);
        }
        before = Board::from_fn(size, |[x, y]| {
            let upward = (0..size.height()).rev().map(|y| board.get([x, y]));
            upward.filter(|&orb| orb != Orb::Empty).nth(size.height() - 1 - y).unwrap_or(Orb::Empty)
        });
        board = before;
    }
}

pub(super) fn has_shape(shape: Shape, size: Size, cells: &[Cell]) -> bool {
    let in_line = |axis: usize, at: usize| cells.iter().filter(|cell| cell[axis] == at).count();
    let span = |axis: usize| {
        let all = || cells.iter().map(move |cell| cell[axis]);
        (all().min().unwrap(), all().max().unwrap())
    };
    let is_square = [0, 1].iter().all(|&axis| span(axis).1 - span(axis).0 == 2);
    // Where a row of three and a column of three meet, in the middle of how many of them.
    let meeting = cells.iter().find(|cell| in_line(0, cell[0]) == 3 && in_line(1, cell[1]) == 3);
    let middles = meeting
        .filter(|_| cells.len() == 5 && is_square)
        .map(|cell| (0..2).filter(|&axis| cell[axis] == span(axis).0 + 1).count());
    match shape {
        Shape::Row => (0..size.height()).any(|y| in_line(1, y) == size.width()),
        Shape::Column => (0..size.width()).any(|x| in_line(0, x) == size.height()),
        Shape::Four => cells.len() == 4,
        Shape::L => middles == Some(0),
        Shape::T => middles == Some(1),
        Shape::Cross => middles == Some(2),
        Shape::Box => cells.len() == 9 && is_square,
    }
}

/// The parts of the goals that are met, the value, the skyfall, the cost and the moves.
pub(super) type Rank = (usize, i32, u64, Reverse<usize>, Reverse<usize>);

/// The parts of a goal that are met, and those that it asks for, unless it asks for all it can get.
pub(super) fn parts(want: &Want, combos: &[Combo], left: &Board) -> (usize, Option<usize>) {
    let size = left.size();
    let of = |orb: Option<Orb>| combos.iter().filter(move |c| orb.is_none_or(|orb| orb == c.0));
    let (met, asked) = match *want {
        Want::Shape { shape, orb, count } => {
            (of(orb).filter(|combo| has_shape(shape, size, &combo.1)).count(), count)
        }
        Want::Connected { orb, orbs } => (of(orb).filter(|c| c.1.len() >= orbs).count(), Some(1)),
        Want::Combos { orb, count } => (of(orb).count(), Some(count)),
        Want::Exactly(count) => (usize::from(combos.len() == count), Some(1)),
        Want::Colours { ref among, count } => {
            (among.iter().filter(|&&orb| of(Some(orb)).count() > 0).count(), Some(count))
        }
        Want::Left(most) => (usize::from(size.area() - left.count(Orb::Empty) <= most), Some(1)),
    };
    (met.min(asked.unwrap_or(met)), asked)
}

pub(super) fn rank(board: &Board, request: &Request, route: &Route) -> Rank {
    let (released, rules) = (board.dragged(route).unwrap(), request.rules());
    let (combos, left) = resolve(&released, &rules);
    let met = request.want.iter().map(|goal| parts(&goal.0, &combos, &left).0).sum();
    let value = |(orb, cells): &Combo| {
        request.priority.get(orb).unwrap_or(&1)
            * match request.most {
                Most::Combos => 1,
                Most::Orbs => cells.len() as i32,
                Most::Nothing => 0,
            }
    };
    let skyfall_combos = released.combos_under_skyfall(&rules, 0..request.skyfall, request.seed);
    let cost = route.moves() + request.turn_cost * route.turns();
    (met, combos.iter().map(value).sum(), skyfall_combos, Reverse(cost), Reverse(route.moves()))
}

/// Every route that the request allows, those that undo a step included.
pub(super) fn routes(board: &Board, request: &Request) -> Vec<Route> {
    let size = board.size();
    let is_open = |cell: &Cell| size.holds(*cell) && !request.blocked.contains(cell);
    let may_start = |&cell: &Cell| {
        request.start.is_none_or(|start| start == cell) && board.get(cell) != Orb::Empty
    };
    let starts = size.cells().filter(is_open).filter(may_start);
    let (mut all, mut last) = (Vec::new(), starts.map(|cell| vec![cell]).collect::<Vec<_>>());
    for _ in 0..request.max_moves.unwrap() {
        let longer = |cells: &Vec<Cell>| {
            let headings = 0..if request.diagonals { 8 } else { 4 };
            let next = headings.filter_map(|heading| stepped(cells[cells.len() - 1], heading));
            next.filter(is_open).map(|cell| [&cells[..], &[cell]].concat()).collect::<Vec<_>>()
        };
        last = last.iter().flat_map(longer).collect();
        all.extend(last.iter().cloned().map(Route));
    }
    all
}

/// Of two to six kinds, mostly colours; now and then hazards, unknown orbs or holes.
pub(super) fn any_board(size: Size, random: &mut Random) -> Board {
    let from = if random.chance(0.5) { &Orb::COLOURS[..] } else { &Orb::ALL };
    let kinds: Vec<_> = (0..2 + random.below(5)).map(|_| random.pick(from)).collect();
    Board::from_fn(size, |_| random.pick(&kinds))
}

pub(super) fn any_cell(size: Size, random: &mut Random) -> Cell {
    [random.below(size.width()), random.below(size.height())]
}

/// With diagonals and undone steps.
pub(crate) fn any_route(size: Size, random: &mut Random) -> Route {
    let (mut cells, moves) = (vec![any_cell(size, random)], 1 + random.below(30));
    while cells.len() <= moves {
        let next = stepped(cells[cells.len() - 1], random.below(8));
        cells.extend(next.filter(|&cell| size.holds(cell)));
    }
    Route(cells)
}
