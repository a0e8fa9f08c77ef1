//! A vector of boards: dropping pieces, finding groups, popping and falling.

use super::{Cells, Lanes, Mask, Padded, each_column, nonzero, only, splat};
use crate::puyo::{HEIGHT, WIDTH};
use fearless_simd::{Simd, prelude::*};

/// What popping depends on, fixed for a whole search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Physics {
    /// The rows in which pieces pop.
    pub pop_rows: u16,
    /// Whether any board holds garbage. If none does, the work of clearing it is skipped.
    pub garbage: bool,
}

/// The three bit planes of one board in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Fields<S: Simd> {
    pub simd: S,
    pub planes: [Cells<S>; 3],
}

impl<S: Simd> Fields<S> {
    #[inline(always)]
    pub(crate) fn no_cells(&self) -> Cells<S> {
        [splat(self.simd, 0); WIDTH]
    }

    #[inline(always)]
    pub(crate) fn occupied(&self, x: usize) -> Lanes<S> {
        self.planes[0][x] | self.planes[1][x] | self.planes[2][x]
    }

    #[inline(always)]
    pub(crate) fn coloured(&self, x: usize) -> Lanes<S> {
        self.planes[1][x] | self.planes[2][x]
    }

    #[inline(always)]
    pub(crate) fn garbage(&self, x: usize) -> Lanes<S> {
        self.planes[0][x] & !self.coloured(x)
    }

    #[inline(always)]
    pub(crate) fn height(&self, x: usize) -> Lanes<S> {
        self.occupied(x).count_ones()
    }

    /// The lowest empty cell of a column.
    #[inline(always)]
    pub(crate) fn top(&self, x: usize) -> Lanes<S> {
        self.occupied(x) + 1
    }

    /// The cells of a column that hold the colour with each lane's code.
    #[inline(always)]
    pub(crate) fn holding_each(&self, x: usize, code: Lanes<S>) -> Lanes<S> {
        let mut differs = splat(self.simd, 0);
        for bit in 0..3 {
            differs |= self.planes[bit][x] ^ (((code >> bit as u32) & 1) * u16::MAX);
        }
        !differs
    }

    /// The same for every column.
    #[inline(always)]
    pub(crate) fn padded_holding(&self, code: Lanes<S>) -> Padded<S> {
        let mut own = [splat(self.simd, 0); WIDTH + 2];
        for x in 0..WIDTH {
            own[x + 1] = self.holding_each(x, code);
        }
        own
    }

    /// The coloured cells of column `x` that equal the cell of column `other`, `rise` rows up.
    #[inline(always)]
    pub(crate) fn matching(&self, x: usize, other: usize, rise: u32) -> Lanes<S> {
        let [a, b, c] = &self.planes;
        let differs =
            (a[x] ^ (a[other] >> rise)) | (b[x] ^ (b[other] >> rise)) | (c[x] ^ (c[other] >> rise));
        self.coloured(x) & !differs
    }

    /// Fills empty `cells` of a column with each lane's colour. Above the hidden row they vanish.
    #[inline(always)]
    pub(crate) fn fill(&mut self, x: usize, cells: Lanes<S>, code: Lanes<S>) {
        let cells = cells & ((1 << HEIGHT) - 1);
        for bit in 0..3 {
            self.planes[bit][x] |= only(self.simd, nonzero::<S>(code & (1 << bit)), cells);
        }
    }

    #[inline(always)]
    pub(crate) fn connections(&self, pop_rows: u16) -> Connections<S> {
        let mut connections = Connections { up: self.no_cells(), right: self.no_cells() };
        for x in 0..WIDTH {
            connections.up[x] = self.matching(x, x, 1) & (pop_rows >> 1);
            if x + 1 < WIDTH {
                connections.right[x] = self.matching(x, x + 1, 0) & pop_rows;
            }
        }
        connections
    }

    /// The pieces in groups of four or more, and the boards that have any.
    #[inline(always)]
    pub(crate) fn pops(&self, pop_rows: u16) -> (Cells<S>, Mask<S>) {
        let connections = self.connections(pop_rows);
        let (two, mut cores) = connections.degrees();
        let mut any = splat(self.simd, 0);
        for x in 0..WIDTH {
            let upright = connections.up[x] & two[x] & (two[x] >> 1);
            cores[x] |= upright | (upright << 1);
            if x + 1 < WIDTH {
                let level = connections.right[x] & two[x] & two[x + 1];
                cores[x] |= level;
                cores[x + 1] |= level;
            }
            any |= cores[x];
        }
        (connections.grown(&cores), nonzero::<S>(any))
    }

    /// The cells that go when `popped` do: they and the garbage beside them.
    #[inline(always)]
    pub(crate) fn holes(&self, popped: &Cells<S>, physics: Physics) -> Cells<S> {
        let mut holes = *popped;
        if physics.garbage {
            for x in 0..WIDTH {
                let sides = popped[x.saturating_sub(1)] | popped[(x + 1).min(WIDTH - 1)];
                let beside = (popped[x] << 1) | (popped[x] >> 1) | sides;
                holes[x] |= self.garbage(x) & beside & physics.pop_rows;
            }
        }
        holes
    }

    /// Takes `holes` out and lets the rest drop.
    #[inline(always)]
    pub(crate) fn fall(&mut self, holes: Cells<S>) {
        each_column!(x => {
            [self.planes[0][x], self.planes[1][x], self.planes[2][x]] =
                fallen::<S>(self.column(x), holes[x]);
        });
    }

    #[inline(always)]
    pub(super) fn column(&self, x: usize) -> Column<S> {
        [self.planes[0][x], self.planes[1][x], self.planes[2][x]]
    }

    /// Sixteen bits that equal boards share.
    #[inline(always)]
    pub(crate) fn hash(&self) -> Lanes<S> {
        let mut hash = splat(self.simd, 0);
        for x in 0..WIDTH {
            let [a, b, c] = &self.planes;
            hash = (hash ^ (hash >> 7)) * 0x9E37 + a[x] * 0x6A09 + b[x] * 0xBB67 + c[x] * 0x3C6F;
        }
        hash
    }
}

/// One column of each plane.
pub(super) type Column<S> = [Lanes<S>; 3];

/// The column once its `holes` are taken out.
#[inline(always)]
pub(super) fn fallen<S: Simd>(mut column: Column<S>, mut holes: Lanes<S>) -> Column<S> {
    for plane in &mut column {
        *plane &= !holes;
    }
    // Some lane nearly always has four holes, so a fixed start saves mispredicted branches.
    close::<S, 3>(&mut column, &mut holes);
    close::<S, 1>(&mut column, &mut holes);
    while nonzero::<S>(holes).any_true() {
        close::<S, 2>(&mut column, &mut holes);
    }
    column
}

/// Closes the lowest `HOLES` holes, which must be empty. Adding the cells under a hole to
/// themselves lifts them into it; with no hole left, that lifts the whole column. So every lane
/// ends the same number of rows too high, and one shift brings them all down.
#[inline(always)]
fn close<S: Simd, const HOLES: u32>(column: &mut Column<S>, holes: &mut Lanes<S>) {
    const { assert!(HEIGHT as u32 + HOLES <= u16::BITS) };
    for _ in 0..HOLES {
        let under = *holes - 1;
        for plane in &mut *column {
            *plane += *plane & under;
        }
        *holes &= under;
    }
    for plane in column {
        *plane >>= HOLES;
    }
    *holes >>= HOLES;
}

/// For each piece, whether the neighbour above it, or to its right, has its colour.
#[derive(Clone, Copy)]
pub(crate) struct Connections<S: Simd> {
    pub up: Cells<S>,
    pub right: Cells<S>,
}

impl<S: Simd> Connections<S> {
    /// The last column has no connections to the right, so it stands in for the wall on the left.
    #[inline(always)]
    fn left(&self, x: usize) -> Lanes<S> {
        self.right[(x + WIDTH - 1) % WIDTH]
    }

    /// The pieces of a column that have a connection.
    #[inline(always)]
    pub(crate) fn connected(&self, x: usize) -> Lanes<S> {
        self.up[x] | (self.up[x] << 1) | self.left(x) | self.right[x]
    }

    /// The pieces with at least two connections, and those with at least three.
    #[inline(always)]
    pub(crate) fn degrees(&self) -> (Cells<S>, Cells<S>) {
        let (mut two, mut three) = (self.up, self.up);
        for x in 0..WIDTH {
            let (up, down, left, right) =
                (self.up[x], self.up[x] << 1, self.left(x), self.right[x]);
            two[x] = (up & down) | (left & right) | ((up | down) & (left | right));
            three[x] = (up & down & (left | right)) | (left & right & (up | down));
        }
        (two, three)
    }

    /// The pieces in groups of three, on boards where nothing pops.
    #[inline(always)]
    pub(crate) fn threes(&self) -> Cells<S> {
        self.grown(&self.degrees().0)
    }

    /// The pieces of column `x` that are connected to any of `cells`.
    #[inline(always)]
    fn connected_to(&self, cells: &Cells<S>, x: usize) -> Lanes<S> {
        let mut connected = (self.up[x] & (cells[x] >> 1)) | ((self.up[x] & cells[x]) << 1);
        if x > 0 {
            connected |= self.right[x - 1] & cells[x - 1];
        }
        if x + 1 < WIDTH {
            connected |= self.right[x] & cells[x + 1];
        }
        connected
    }

    /// `cells` and the pieces connected to them.
    #[inline(always)]
    pub(crate) fn grown(&self, cells: &Cells<S>) -> Cells<S> {
        let mut grown = *cells;
        for x in 0..WIDTH {
            grown[x] |= self.connected_to(cells, x);
        }
        grown
    }
}

/// How many cells each board has in the set.
#[inline(always)]
pub(crate) fn total<S: Simd>(cells: &Cells<S>) -> Lanes<S> {
    let mut sum = cells[0].count_ones();
    for x in 1..WIDTH {
        sum += cells[x].count_ones();
    }
    sum
}
