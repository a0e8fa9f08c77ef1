//! A route for the terminal, where lines can't run side by side. The route is cut into segments,
//! none of which crosses itself, and each segment is drawn on the board as it then stands.

use crate::pad::route::ARROWS;
use crate::pad::{Board, Cell, Orb, Route};
use std::ops::RangeInclusive;

/// What a place in a segment's diagram holds. Cells are at even rows and columns, and steps between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Blank,
    Orb(Orb),
    /// The held orb, where the segment begins.
    Held(Orb),
    Step(char),
}

pub(crate) struct Segment {
    /// The numbers of the segment's moves, counted from 1.
    pub moves: RangeInclusive<usize>,
    pub marks: Vec<Vec<Mark>>,
}

fn begun(board: &Board, start: Cell, first: usize) -> Segment {
    let size = board.size();
    let mut marks = vec![vec![Mark::Blank; 2 * size.width() - 1]; 2 * size.height() - 1];
    for cell @ [x, y] in size.cells() {
        marks[2 * y][2 * x] = if cell == start { Mark::Held } else { Mark::Orb }(board.get(cell));
    }
    Segment { moves: first..=first, marks }
}

/// The route must lie on the board.
pub(crate) fn segments(board: &Board, route: &Route) -> Vec<Segment> {
    let (mut board, mut segments, mut visited) = (*board, Vec::<Segment>::new(), Vec::new());
    for ((number, step), heading) in (1..).zip(route.cells().windows(2)).zip(route.headings()) {
        let [x, y] = [0, 1].map(|axis| step[0][axis] + step[1][axis]);
        // A segment may end on a cell that it has visited, since no arrow leaves it a second time.
        if visited.contains(&step[0])
            || segments.last().is_none_or(|segment| segment.marks[y][x] != Mark::Blank)
        {
            segments.push(begun(&board, step[0], number));
            visited.clear();
        }
        if let Some(segment) = segments.last_mut() {
            segment.marks[y][x] = Mark::Step(ARROWS[heading]);
            segment.moves = *segment.moves.start()..=number;
        }
        visited.push(step[0]);
        board.swap(step[0], step[1]);
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_is_cut_where_it_would_leave_a_cell_twice() {
        let segments = segments(&"RBGL/DHRB/GLDH".parse().unwrap(), &"0,0:RDLURR".parse().unwrap());
        assert_eq!(
            segments.iter().map(|segment| segment.moves.clone()).collect::<Vec<_>>(),
            [1..=4, 5..=6]
        );
        assert_eq!(segments[0].marks[1][..3], [Mark::Step('↑'), Mark::Blank, Mark::Step('↓')]);
        assert_eq!(
            segments[1].marks[0][..3],
            [Mark::Held(Orb::Red), Mark::Step('→'), Mark::Orb(Orb::Heart)]
        );
    }
}
