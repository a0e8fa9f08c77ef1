//! The beam's evaluation: a small network that rates how likely a position is to lie on a short
//! route to the most combos.
//!
//! The same hidden units look at each kind of orb in turn. They see where its orbs are, where those
//! that wouldn't clear come to rest, and where the finger is. Half of them add to the rating and half
//! take from it. Every input is a row of weights that is simply added, and the rows for two columns
//! are summed beforehand, so a position costs a few dozen vector additions.

use super::board_batch::{BoardBatch, ROOM, Row, Settled, Word, load_planes, store};
use super::network_file;
use super::problem::Problem;
use crate::pad::bits::{self, Planes};
use crate::pad::{Orb, Size};
use fearless_simd::{Simd, dispatch, i16x16, prelude::*};
use std::sync::OnceLock;

const BLOCKS: usize = 4;
pub(super) const UNITS: usize = 16 * BLOCKS;
/// A rating of 1 in log-odds, in stored weights.
pub(super) const ONE: i32 = 256;
/// What each combo adds to a rating, beside what the units make of it.
pub(super) const COMBO: i32 = 2 * ONE;
/// Counts from this up are alike to the network.
const MANY: usize = 15;

/// In the order of [`Size::ALL`], as `pad train` wrote them.
pub(super) const BUILT_IN: [&[u8]; 4] = [
    include_bytes!("../../../config/pad/networks/4x3.bin"),
    include_bytes!("../../../config/pad/networks/5x4.bin"),
    include_bytes!("../../../config/pad/networks/6x5.bin"),
    include_bytes!("../../../config/pad/networks/7x6.bin"),
];

/// The sets of cells that the network sees, each as one input for each column's pattern.
#[derive(Clone, Copy)]
enum Set {
    /// A kind's orbs.
    Own,
    /// Those of them that are left after the release.
    OwnLeft,
    AllLeft,
    /// The orbs that equal the one to their right.
    Paired,
}

/// The inputs that are a number.
#[derive(Clone, Copy)]
enum Number {
    Finger,
    /// The finger again, for the kind that it holds.
    Held,
    Orbs,
    OrbsLeft,
    MissingCombos,
}

/// Where each input's row lies among the weights.
#[derive(Clone, Copy)]
pub(super) struct Inputs(pub Size);

/// A position as the network sees it.
#[derive(Clone, Copy)]
pub(super) struct Features {
    planes: Planes,
    left: Planes,
    at: u8,
    missing: u8,
    pub combos: u8,
}

impl Features {
    pub(super) fn new(problem: &Problem, planes: Planes, at: u8) -> Self {
        let evaluation = problem.evaluate(planes);
        let missing = (problem.counts.combos(None, 3) - evaluation.combos) as u8;
        Self { planes, left: evaluation.left, at, missing, combos: evaluation.combos as u8 }
    }

    /// The same position with left and right swapped, which is just as good.
    pub(super) fn mirrored(self, size: Size) -> Self {
        let (height, last) = (size.height(), size.width() - 1);
        let mirror = |cells: u64| {
            let column =
                |x: usize| (cells >> (x * height) & ((1 << height) - 1)) << ((last - x) * height);
            (0..=last).map(column).sum::<u64>()
        };
        let at = mirror(1 << self.at).trailing_zeros() as u8;
        Self { planes: self.planes.map(mirror), left: self.left.map(mirror), at, ..self }
    }
}

impl Inputs {
    const NUMBER_ROWS: usize = 42;

    pub(super) fn count(self) -> usize {
        self.number(Number::MissingCombos, Self::NUMBER_ROWS)
    }

    fn column(self, set: Set, x: usize, cells: u64) -> usize {
        let height = self.0.height();
        let pattern = (cells >> (x * height)) as usize & ((1 << height) - 1);
        ((set as usize * self.0.width() + x) << height) + pattern
    }

    fn number(self, number: Number, value: usize) -> usize {
        ((4 * self.0.width()) << self.0.height()) + number as usize * Self::NUMBER_ROWS + value
    }

    fn set(self, set: Set, cells: u64) -> impl Iterator<Item = usize> {
        (0..self.0.width()).map(move |x| self.column(set, x, cells))
    }

    /// The rows that are added for every kind.
    pub(super) fn shared(self, position: &Features) -> impl Iterator<Item = usize> {
        let masks = bits::Masks::of(self.0);
        let paired =
            masks.equal_neighbours(&position.planes, bits::matchable(&position.planes)).right;
        self.set(Set::AllLeft, bits::occupied(&position.left))
            .chain(self.set(Set::Paired, paired))
            .chain([
                self.number(Number::Finger, position.at.into()),
                self.number(Number::MissingCombos, position.missing.into()),
            ])
    }

    /// The rows that are added for one kind.
    pub(super) fn own(self, position: &Features, orb: Orb) -> impl Iterator<Item = usize> {
        let (own, left) =
            (bits::holding(&position.planes, orb), bits::holding(&position.left, orb));
        let counted =
            |number, cells: u64| self.number(number, MANY.min(cells.count_ones() as usize));
        let held =
            (own >> position.at & 1 == 1).then(|| self.number(Number::Held, position.at.into()));
        let counts = [counted(Number::Orbs, own), counted(Number::OrbsLeft, left)];
        self.set(Set::Own, own).chain(self.set(Set::OwnLeft, left)).chain(counts).chain(held)
    }
}

/// Whether a unit adds to the rating or takes from it.
pub(super) fn sign(unit: usize) -> i16 {
    if unit < UNITS / 2 { 1 } else { -1 }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([[i16; 16]; BLOCKS]);

impl Sums {
    const ZERO: Self = Self([[0; 16]; BLOCKS]);

    fn plus(mut self, other: &Self) -> Self {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(sum, more)| *sum = sum.wrapping_add(*more));
        self
    }
}

/// The patterns of two columns on the tallest board.
const PATTERNS: usize = 1 << 12;
/// The pairs of columns on the widest board.
const PAIRS: usize = 4;

pub(super) struct Network {
    /// A table for each set and each pair of columns, indexed by the columns' pattern. It is one flat
    /// array, because a nested one is built on the stack, which it can overflow.
    pairs: Box<[Sums; 4 * PAIRS * PATTERNS]>,
    /// For each number, by its value. The last value is a row of zeros.
    numbers: Box<[[Sums; 64]; 5]>,
}

impl Network {
    pub(super) fn built_in(size: Size) -> &'static Self {
        static READY: [OnceLock<Network>; 4] = [const { OnceLock::new() }; 4];
        READY[size.index()].get_or_init(|| {
            Self::new(
                size,
                &network_file::decode(size, BUILT_IN[size.index()], Inputs(size).count())
                    .expect("a test loads every network"),
            )
        })
    }

    pub(super) fn new(size: Size, rows: &[[i16; UNITS]]) -> Self {
        let inputs = Inputs(size);
        let row =
            |index: usize| Sums(std::array::from_fn(|block| rows[index].as_chunks().0[block]));
        let (height, mut pairs) = (size.height(), Vec::with_capacity(4 * PAIRS * PATTERNS));
        for set in [Set::Own, Set::OwnLeft, Set::AllLeft, Set::Paired] {
            // The row for each pattern of one column. A column beyond the board adds nothing.
            let column = |x: usize| -> Vec<Sums> {
                let sums = |pattern: u64| row(inputs.column(set, x, pattern << (x * height)));
                (0..1 << height)
                    .map(|pattern| if x < size.width() { sums(pattern) } else { Sums::ZERO })
                    .collect()
            };
            for pair in 0..PAIRS {
                let (left, right, end) =
                    (column(2 * pair), column(2 * pair + 1), pairs.len() + PATTERNS);
                right
                    .iter()
                    .for_each(|right| pairs.extend(left.iter().map(|left| left.plus(right))));
                pairs.resize(end, Sums::ZERO);
            }
        }
        let mut network = Self { pairs: boxed(pairs), numbers: boxed(vec![[Sums::ZERO; 64]; 5]) };
        let first = inputs.number(Number::Finger, 0);
        for index in 0..inputs.count() - first {
            network.numbers[index / Inputs::NUMBER_ROWS][index % Inputs::NUMBER_ROWS] =
                row(first + index);
        }
        network
    }
}

fn boxed<T, const N: usize>(items: Vec<T>) -> Box<[T; N]> {
    items.into_boxed_slice().try_into().ok().expect("the vector has N items")
}

/// Rates batches of nodes by some of their kinds.
pub(super) struct Rater<'a, W> {
    network: &'a Network,
    /// Each kind's code, the sum of its two rows of counts for each number of orbs left, and its cells
    /// before and after the release.
    kinds: Vec<(Orb, [Sums; MANY + 1], [Row<W>; 2])>,
    /// The combos that there are orbs for.
    combos: usize,
    /// `Set::AllLeft` and `Set::Paired`.
    shared: Box<[Row<W>; 2]>,
}

impl<'a, W: Word> Rater<'a, W> {
    pub(super) fn new(network: &'a Network, kinds: &[(Orb, usize)], combos: usize) -> Self {
        let rows = [Row([W::of(0); ROOM]); 2];
        let kind = |&(orb, count): &(Orb, usize)| {
            let all = network.numbers[Number::Orbs as usize][count.min(MANY)];
            let counts = |left| all.plus(&network.numbers[Number::OrbsLeft as usize][left]);
            (orb, std::array::from_fn(counts), rows)
        };
        Self { network, kinds: kinds.iter().map(kind).collect(), combos, shared: Box::new(rows) }
    }

    pub(super) fn rate(
        &mut self,
        problem: &Problem,
        batch: &BoardBatch<W>,
        settled: &Settled<W>,
        ratings: &mut [i32; ROOM],
    ) {
        dispatch!(problem.level, simd => {
            self.sort_cells(simd, problem, batch, settled);
            self.rate_with(simd, problem, batch, settled, ratings);
        });
    }

    #[inline(always)]
    fn sort_cells<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        batch: &BoardBatch<W>,
        settled: &Settled<W>,
    ) {
        for at in (0..batch.len).step_by(<W::Lanes<S>>::LEN) {
            for (side, rows) in [batch.planes(), &settled.left].into_iter().enumerate() {
                let planes = load_planes(simd, rows, at);
                for (orb, _, cells) in &mut self.kinds {
                    let mut own = bits::occupied(&planes);
                    for (digit, &plane) in planes.iter().enumerate() {
                        own &= plane ^ W::of((*orb as u64 >> digit & 1).wrapping_sub(1));
                    }
                    store::<W, S>(own, &mut cells[side], at);
                }
                let set = match side {
                    0 => bits::matchable(&planes) & !bits::differing(&planes, problem.masks.height),
                    _ => bits::occupied(&planes),
                };
                store::<W, S>(set, &mut self.shared[1 - side], at);
            }
        }
    }

    #[inline(always)]
    fn rate_with<S: Simd>(
        &self,
        simd: S,
        problem: &Problem,
        batch: &BoardBatch<W>,
        settled: &Settled<W>,
        ratings: &mut [i32; ROOM],
    ) {
        let network = self.network;
        let zero = Adder {
            simd,
            network,
            span: 2 * problem.masks.height,
            sums: [i16x16::splat(simd, 0); BLOCKS],
        };
        for (index, rating) in ratings[..batch.len].iter_mut().enumerate() {
            let (at, combos) = (batch.node(index).at, settled.combos.0[index].into() as usize);
            let shared = zero
                .set::<W>(Set::AllLeft, self.shared[0].0[index].into())
                .set::<W>(Set::Paired, self.shared[1].0[index].into())
                .number(Number::Finger, at.into())
                .number(Number::MissingCombos, self.combos.saturating_sub(combos));
            let mut total = zero.sums;
            for (_, counts, [own, left]) in &self.kinds {
                let (own, left): (u64, u64) = (own.0[index].into(), left.0[index].into());
                let unless_held = (own >> at & 1).wrapping_sub(1) as usize;
                let units = shared
                    .row(&counts[MANY.min(left.count_ones() as usize)])
                    .set::<W>(Set::Own, own)
                    .set::<W>(Set::OwnLeft, left)
                    .number(Number::Held, usize::from(at) | unless_held);
                for (total, sums) in total.iter_mut().zip(units.sums) {
                    *total += sums.max(zero.sums[0]);
                }
            }
            let mut net = zero.sums[0];
            for block in 0..BLOCKS / 2 {
                net += total[block] - total[BLOCKS / 2 + block];
            }
            *rating = i32::from(net.reduce_sum()) + COMBO * combos as i32;
        }
    }
}

/// The units' sums, in registers.
#[derive(Clone, Copy)]
struct Adder<'a, S: Simd> {
    simd: S,
    network: &'a Network,
    /// The bits in two columns.
    span: u32,
    sums: [i16x16<S>; BLOCKS],
}

impl<S: Simd> Adder<'_, S> {
    #[inline(always)]
    fn row(mut self, row: &Sums) -> Self {
        for (sums, block) in self.sums.iter_mut().zip(&row.0) {
            *sums += i16x16::load_array_ref(self.simd, block);
        }
        self
    }

    #[inline(always)]
    fn number(self, number: Number, value: usize) -> Self {
        self.row(&self.network.numbers[number as usize][value % 64])
    }

    #[inline(always)]
    fn set<W: Word>(mut self, set: Set, mut cells: u64) -> Self {
        let patterns = ((1 << self.span) - 1) % PATTERNS;
        let tables = self.network.pairs.as_chunks::<PATTERNS>().0;
        for table in &tables[set as usize * PAIRS..][..W::PAIRS] {
            self = self.row(&table[cells as usize & patterns]);
            cells >>= self.span;
        }
        self
    }
}
