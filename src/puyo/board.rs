//! A field at rest, as three bit planes.

use super::{Cell, Colour, HEIGHT, Pair, Placement, WIDTH};

/// A set of cells, as bits of each column with the floor in bit 0.
pub(crate) type CellSet = [u16; WIDTH];

/// A 6 by 13 field in which nothing floats.
///
/// It is parsed from and shown as rows of `.RGBYP#`, top to bottom, joined by `/`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub struct Board {
    /// `planes[i][x]` holds bit `i` of each cell's code in column `x`, with the floor in bit 0.
    /// Columns 6 and 7 stay zero: they pad a plane to one vector register.
    pub(crate) planes: [[u16; 8]; 3],
}

impl Board {
    /// The field with nothing on it.
    pub const EMPTY: Self = Self { planes: [[0; 8]; 3] };

    /// The cell in column `x` and row `y`, with row 0 on the floor. Outside the field it is empty.
    pub fn get(&self, x: usize, y: usize) -> Cell {
        if x >= WIDTH || y >= HEIGHT {
            return Cell::Empty;
        }
        let [a, b, c] = self.planes.map(|plane| usize::from(plane[x] >> y & 1));
        Cell::ALL[a | b << 1 | c << 2]
    }

    /// The number of pieces in each column.
    pub fn heights(&self) -> [usize; WIDTH] {
        std::array::from_fn(|x| self.height(x))
    }

    pub(crate) fn height(&self, x: usize) -> usize {
        (self.planes[0][x] | self.planes[1][x] | self.planes[2][x]).trailing_ones() as usize
    }

    pub(crate) fn count(&self) -> usize {
        self.heights().iter().sum()
    }

    /// The pieces of one colour, or of garbage.
    pub(crate) fn count_of(&self, cell: Cell) -> u32 {
        let plane =
            |bit: usize, x: usize| self.planes[bit][x] ^ (cell.code() >> bit & 1).wrapping_sub(1);
        (0..WIDTH).map(|x| (plane(0, x) & plane(1, x) & plane(2, x)).count_ones()).sum()
    }

    /// The pieces of a column, from the floor up.
    pub(crate) fn column(&self, x: usize) -> impl Iterator<Item = Cell> + '_ {
        (0..self.height(x)).map(move |y| self.get(x, y))
    }

    /// The colour of each coloured piece.
    pub(crate) fn colours(&self) -> impl Iterator<Item = Colour> + '_ {
        (0..WIDTH).flat_map(|x| self.column(x)).filter_map(Cell::colour)
    }

    /// Puts one piece on top of a column. Above the hidden row it vanishes.
    pub(crate) fn push(&mut self, x: usize, cell: Cell) {
        let y = self.height(x);
        if y < HEIGHT {
            for (bit, plane) in self.planes.iter_mut().enumerate() {
                plane[x] |= (cell.code() >> bit & 1) << y;
            }
        }
    }

    /// Drops a pair. Nothing pops (see [`Board::resolve`]), and reach is not checked (see
    /// [`Rules::moves`](super::Rules::moves)).
    pub fn place(&mut self, pair: Pair, placement: Placement) {
        let axis = (placement.x(), pair.axis);
        let child = (placement.child_x(), pair.child);
        for (x, colour) in if placement.rot() == 2 { [child, axis] } else { [axis, child] } {
            self.push(x, Cell::Piece(colour));
        }
    }
}
