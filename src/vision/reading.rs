//! What one frame shows. Unlike a `Board`, it may hold unknown cells and pieces in mid-air.

use crate::puyo::{Board, Cell, Pair, VISIBLE, WIDTH};

/// The visible field. `None` is a cell that can't be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Picture(pub [[Option<Cell>; VISIBLE]; WIDTH]);

fn letter(cell: Option<Cell>) -> char {
    cell.map_or('?', Cell::letter)
}

impl Picture {
    /// The column and row of every cell, a column at a time.
    pub(crate) fn places() -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..WIDTH).flat_map(|x| (0..VISIBLE).map(move |y| (x, y)))
    }

    pub(crate) fn from_fn(mut cell: impl FnMut(usize, usize) -> Option<Cell>) -> Self {
        Self(std::array::from_fn(|x| std::array::from_fn(|y| cell(x, y))))
    }

    /// Row 0 is on the floor. Above the field nothing can be told.
    pub(crate) fn get(&self, x: usize, y: usize) -> Option<Cell> {
        *self.0[x].get(y)?
    }

    /// Top to bottom, with `?` where unsure.
    pub(crate) fn rows(&self) -> Vec<String> {
        (0..VISIBLE).rev().map(|y| (0..WIDTH).map(|x| letter(self.0[x][y])).collect()).collect()
    }

    /// The reverse of `rows`. Whatever is missing can't be told.
    pub(crate) fn from_rows(rows: &[String]) -> Self {
        Self::from_fn(|x, y| Cell::from_letter(rows.iter().nth_back(y)?.chars().nth(x)?))
    }

    /// How high a column is stacked: up to its first cell that is seen to be empty.
    pub(crate) fn height(&self, x: usize) -> usize {
        self.0[x].iter().position(|&cell| cell == Some(Cell::Empty)).unwrap_or(VISIBLE)
    }

    /// Cells that are not seen to be empty.
    pub(crate) fn filled(&self) -> usize {
        self.0.iter().flatten().filter(|&&cell| cell != Some(Cell::Empty)).count()
    }

    pub(crate) fn unknown(&self) -> usize {
        self.0.iter().flatten().filter(|cell| cell.is_none()).count()
    }
}

impl From<&Board> for Picture {
    fn from(board: &Board) -> Self {
        Self::from_fn(|x, y| Some(board.get(x, y)))
    }
}

/// Rows joined by `/`, resting on the floor.
#[cfg(test)]
impl From<&str> for Picture {
    fn from(text: &str) -> Self {
        let rows: Vec<_> = text.rsplit('/').map(str::as_bytes).collect();
        Self::from_fn(|x, y| {
            rows.get(y).map_or(Some(Cell::Empty), |row| Cell::from_letter(row[x] as char))
        })
    }
}

/// A NEXT box: its axis, then its child. `Empty` is the box's background.
pub(crate) type Preview = [Option<Cell>; 2];

pub(crate) fn pair_of([axis, child]: Preview) -> Option<Pair> {
    Some(Pair { axis: axis?.colour()?, child: child?.colour()? })
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pub field: Picture,
    pub next: Vec<Preview>,
    /// The same for frames that are the same, noise and all.
    pub fingerprint: u64,
}

impl Reading {
    /// Each NEXT pair's two letters, with `?` where there is no piece to be seen.
    pub(crate) fn pairs(&self) -> Vec<String> {
        let piece = |cell: &Option<Cell>| letter(cell.filter(|cell| cell.colour().is_some()));
        self.next.iter().map(|preview| preview.iter().map(piece).collect()).collect()
    }

    /// The pairs in NEXT, up to the first that can't be told.
    pub(crate) fn known_pairs(&self) -> Vec<Pair> {
        self.next.iter().copied().map_while(pair_of).collect()
    }

    /// The pair in the first NEXT box.
    pub(crate) fn first_pair(&self) -> Option<Pair> {
        pair_of(*self.next.first()?)
    }

    /// Whether NEXT shows neither pieces nor its background: a menu, a dropped frame, a cover.
    pub(crate) fn is_blind(&self) -> bool {
        self.next.iter().flatten().all(Option::is_none)
    }
}
