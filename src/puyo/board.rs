//! A field at rest, as three bit planes.

use super::{Cell, Chain, Colour, HEIGHT, Pair, Placement, Rules, WIDTH, chain};
use crate::random::Random;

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

    /// Drops garbage as the games do: whole rows, then the rest in random columns.
    pub(crate) fn drop_garbage(&mut self, pieces: usize, random: &mut Random) {
        let mut columns: [usize; WIDTH] = std::array::from_fn(|x| x);
        random.shuffle(&mut columns);
        columns.into_iter().cycle().take(pieces).for_each(|x| self.push(x, Cell::Garbage));
    }

    /// The garbage that may follow a pair, where `rate` pieces fall for each hundred pairs. It
    /// comes one to three pieces at a time, or more above a rate of 200.
    pub(crate) fn rain(&mut self, rate: u32, random: &mut Random) {
        let mean = (rate as usize).div_ceil(100).clamp(2, 30);
        if random.chance(rate as f32 / 100.0 / mean as f32) {
            self.drop_garbage(1 + random.below(2 * mean - 1), random);
        }
    }

    /// Drops a pair. Nothing pops (see [`Board::resolve`]), and reach is not checked (see
    /// [`Rules::moves`]).
    pub fn place(&mut self, pair: Pair, placement: Placement) {
        let axis = (placement.x(), pair.axis);
        let child = (placement.child_x(), pair.child);
        for (x, colour) in if placement.rot() == 2 { [child, axis] } else { [axis, child] } {
            self.push(x, Cell::Piece(colour));
        }
    }

    /// Pops and drops until nothing pops.
    #[inline]
    pub fn resolve(&mut self, rules: &Rules) -> Chain {
        chain::resolve(crate::simd::level(), self, rules)
    }

    /// The cells that the first step of a chain would clear, as bits of each column.
    pub(crate) fn popping(&self, rules: &Rules) -> [u16; WIDTH] {
        chain::popping(self, rules)
    }

    /// The board once a pair has been placed and its chain has run.
    pub(crate) fn after(
        mut self,
        pair: Pair,
        placement: Placement,
        rules: &Rules,
    ) -> (Self, Chain) {
        self.place(pair, placement);
        let chain = self.resolve(rules);
        (self, chain)
    }
}
