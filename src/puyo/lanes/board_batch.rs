//! Storage for many boards, laid out so that any run of them loads as vectors.

use super::fields::Column;
use super::{Fields, Lanes, MAX_LANES, Mask, load, splat};
use crate::base::pack::Packer;
use crate::puyo::{Board, WIDTH};
use fearless_simd::Simd;

/// The rows that hold the boards. A batch's further rows hold a number for each board.
pub(crate) const PLANE_ROWS: usize = 3 * WIDTH;

#[derive(Clone)]
#[repr(align(64))]
struct Row<const ROOM: usize>([u16; ROOM]);

/// Up to `ROOM - MAX_LANES` boards: a vector may be written whole at the end of the last one.
/// That slack also keeps rows from lying a power of two apart, where caches would collide.
pub(crate) struct BoardBatch<const ROWS: usize, const ROOM: usize> {
    rows: Box<[Row<ROOM>; ROWS]>,
    pub len: usize,
}

impl<const ROWS: usize, const ROOM: usize> BoardBatch<ROWS, ROOM> {
    pub(crate) const CAPACITY: usize = ROOM - MAX_LANES;

    pub(crate) fn new() -> Self {
        let rows = vec![Row([0; ROOM]); ROWS].into_boxed_slice();
        Self { rows: rows.try_into().ok().expect("the vector has ROWS rows"), len: 0 }
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[u16; ROOM] {
        &self.rows[row].0
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u16; ROOM] {
        &mut self.rows[row].0
    }

    pub(crate) fn board(&self, at: usize) -> Board {
        let mut board = Board::EMPTY;
        for row in 0..PLANE_ROWS {
            board.planes[row / WIDTH][row % WIDTH] = self.row(row)[at];
        }
        board
    }

    pub(crate) fn push(&mut self, board: &Board) {
        let at = self.len;
        for row in 0..PLANE_ROWS {
            self.row_mut(row)[at] = board.planes[row / WIDTH][row % WIDTH];
        }
        self.len += 1;
    }

    /// Appends one board of another batch, with its numbers.
    pub(crate) fn push_from<const OTHER: usize>(
        &mut self,
        other: &BoardBatch<ROWS, OTHER>,
        index: usize,
    ) {
        let at = self.len;
        for row in 0..ROWS {
            self.row_mut(row)[at] = other.row(row)[index];
        }
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn fields<S: Simd>(&self, simd: S, at: usize) -> Fields<S> {
        let mut planes = [[splat(simd, 0); WIDTH]; 3];
        for bit in 0..3 {
            for x in 0..WIDTH {
                planes[bit][x] = load(simd, self.row(bit * WIDTH + x), at);
            }
        }
        Fields { simd, planes }
    }

    #[inline(always)]
    pub(super) fn column<S: Simd>(&self, simd: S, x: usize, at: usize) -> Column<S> {
        let [a, b, c] = [self.row(x), self.row(WIDTH + x), self.row(2 * WIDTH + x)];
        [load(simd, a, at), load(simd, b, at), load(simd, c, at)]
    }

    /// Appends the boards that `keep` picks, with their numbers for the further rows.
    #[inline(always)]
    pub(crate) fn append<S: Simd, const FURTHER: usize>(
        &mut self,
        fields: &Fields<S>,
        further: [Lanes<S>; FURTHER],
        keep: Mask<S>,
    ) {
        let (at, packer) = (self.len, Packer::new(fields.simd, keep));
        for bit in 0..3 {
            for x in 0..WIDTH {
                packer.store(fields.planes[bit][x], self.row_mut(bit * WIDTH + x), at);
            }
        }
        for row in 0..FURTHER {
            packer.store(further[row], self.row_mut(PLANE_ROWS + row), at);
        }
        self.len += packer.count();
    }
}
