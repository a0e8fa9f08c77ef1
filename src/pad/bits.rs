//! Matching and falling as operations on sets of cells. The same code serves one board in a `u64`
//! and many boards in a vector.
//!
//! A board is four planes, each holding one bit of every cell's [`Orb`] code.

use super::{Orb, Size};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::LazyLock;

/// A set of cells on one board, or on each of several.
pub(crate) trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<B> Bits for B where
    B: Copy
        + BitAnd<Output = B>
        + BitOr<Output = B>
        + BitXor<Output = B>
        + Not<Output = B>
        + Shl<u32, Output = B>
        + Shr<u32, Output = B>
{
}

pub(crate) type Planes<B = u64> = [B; 4];

/// The cells that hold an orb that can match: the codes from 2 up.
#[inline(always)]
pub(crate) fn matchable<B: Bits>(planes: &Planes<B>) -> B {
    planes[1] | planes[2] | planes[3]
}

#[inline(always)]
pub(crate) fn occupied<B: Bits>(planes: &Planes<B>) -> B {
    planes[0] | matchable(planes)
}

/// The cells that hold `orb`, which isn't `Empty`.
#[inline(always)]
pub(crate) fn holding(planes: &Planes, orb: Orb) -> u64 {
    let plane = |bit: usize| planes[bit] ^ (orb as u64 >> bit & 1).wrapping_sub(1);
    plane(0) & plane(1) & plane(2) & plane(3)
}

#[inline(always)]
pub(crate) fn orb_at(planes: &Planes, bit: u8) -> Orb {
    let digit = |plane: usize| (planes[plane] >> bit & 1) << plane;
    Orb::ALL[(digit(0) | digit(1) | digit(2) | digit(3)) as usize]
}

/// `array::map` for planes. That one isn't always inlined, which costs the searches a tenth.
#[inline(always)]
pub(crate) fn mapped<A, B>([a, b, c, d]: Planes<A>, change: impl Fn(A) -> B) -> Planes<B> {
    [change(a), change(b), change(c), change(d)]
}

#[inline(always)]
pub(crate) fn swapped(planes: Planes, a: u8, b: u8) -> Planes {
    mapped(planes, |plane| {
        let differs = (plane >> a ^ plane >> b) & 1;
        plane ^ (differs << a | differs << b)
    })
}

/// The cells that differ from the one `by` bits further on.
#[inline(always)]
pub(crate) fn differing<B: Bits>(&[a, b, c, d]: &Planes<B>, by: u32) -> B {
    (a ^ a >> by) | (b ^ b >> by) | (c ^ c >> by) | (d ^ d >> by)
}

/// The cells that equal the one above them, and those that equal the one to their right.
#[derive(Clone, Copy)]
pub(crate) struct EqualNeighbours<B> {
    pub up: B,
    pub right: B,
}

/// The masks that keep shifts within the columns of one size of board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Masks<B = u64> {
    pub height: u32,
    pub all: B,
    /// The cells at least 1, 2 and 4 rows above the floor.
    pub raised: [B; 3],
}

impl<B: Bits> Masks<B> {
    #[inline(always)]
    pub(crate) fn equal_neighbours(&self, planes: &Planes<B>, among: B) -> EqualNeighbours<B> {
        let (up, right) = (differing(planes, 1), differing(planes, self.height));
        EqualNeighbours { up: among & !up & self.raised[0] >> 1, right: among & !right }
    }

    /// The cells in straight runs of three or more.
    #[inline(always)]
    pub(crate) fn runs(&self, EqualNeighbours { up, right }: EqualNeighbours<B>) -> B {
        let h = self.height;
        let (tall, wide) = (up & up >> 1, right & right >> h);
        tall | tall << 1 | tall << 2 | wide | wide << h | wide << (2 * h)
    }

    /// The pairs of equal neighbours that lie wholly in `cells`.
    #[inline(always)]
    pub(crate) fn within(
        &self,
        EqualNeighbours { up, right }: EqualNeighbours<B>,
        cells: B,
    ) -> EqualNeighbours<B> {
        EqualNeighbours { up: up & cells & cells >> 1, right: right & cells & cells >> self.height }
    }

    /// Only the cells to `keep`, each column closed up toward the floor. An orb falls by 1, 2 and
    /// 4 rows in turn, as the bits of the count of holes below it say.
    #[inline(always)]
    pub(crate) fn fallen(&self, planes: Planes<B>, mut keep: B) -> Planes<B> {
        let [a, b, c, d] = planes;
        let mut planes = [a & keep, b & keep, c & keep, d & keep];
        let mut holes = !keep << 1 & self.raised[0];
        for round in 0..3 {
            let mut odd = holes ^ (holes << 1 & self.raised[0]);
            odd = odd ^ (odd << 2 & self.raised[1]);
            odd = odd ^ (odd << 4 & self.raised[2]);
            let moving = odd & keep;
            keep = keep ^ moving | moving >> (1 << round);
            for plane in &mut planes {
                let moved = *plane & moving;
                *plane = *plane ^ moved | moved >> (1 << round);
            }
            holes = holes & !odd;
        }
        planes
    }
}

impl Masks {
    pub(crate) fn of(size: Size) -> &'static Self {
        static ALL: LazyLock<[Masks; 4]> = LazyLock::new(|| {
            Size::ALL.map(|size| Masks {
                height: size.height() as u32,
                all: size.mask(|_| true),
                raised: [1, 2, 4].map(|rows| size.mask(|[_, y]| y + rows < size.height())),
            })
        });
        &ALL[size.index()]
    }

    /// `cells`, and every cell that equal neighbours connect to them.
    #[inline(always)]
    pub(crate) fn joined(
        &self,
        EqualNeighbours { up, right }: EqualNeighbours<u64>,
        mut cells: u64,
    ) -> u64 {
        let h = self.height;
        loop {
            let tall = cells | (cells & up) << 1 | cells >> 1 & up;
            let grown = tall | (tall & right) << h | tall >> h & right;
            if grown == cells {
                return cells;
            }
            cells = grown;
        }
    }

    /// `cells` and the cells beside them.
    pub(crate) fn around(&self, cells: u64) -> u64 {
        let tall = cells << 1 & self.raised[0] | (cells & self.raised[0]) >> 1;
        (cells | tall | cells << self.height | cells >> self.height) & self.all
    }

    pub(crate) fn column(&self, x: u32) -> u64 {
        ((1 << self.height) - 1) << (x * self.height)
    }

    /// The row that is `rise` above the floor.
    pub(crate) fn row(&self, rise: u32) -> u64 {
        (self.all & !self.raised[0]) << rise
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn each(mut bits: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as u8);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
