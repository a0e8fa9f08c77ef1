//! The beam's evaluation: a small network that rates how likely a position is to lie on a short
//! route to the most combos.
//!
//! The same hidden units look at each kind of orb in turn. They see where its orbs are, where those
//! that wouldn't clear come to rest, and where the finger is. Half of them add to the rating and half
//! take from it. Every input is a row of weights that is simply added, and the rows for two columns
//! are summed beforehand, so a position costs a few dozen vector additions.

use super::board_batch::{BoardBatch, ROOM, Row, Settled, Word, load_planes, splat, store};
use super::network_file;
use super::problem::Problem;
use crate::pad::bits::{self, Planes};
use crate::pad::{Orb, Size};
use fearless_simd::{Simd, dispatch, i8x64, prelude::*, u8x64};
use std::hint::select_unpredictable;
use std::sync::OnceLock;

pub(super) const UNITS: usize = 64;
/// A rating of 1 in log-odds, in stored weights.
pub(super) const ONE: i32 = 256;
/// The beam counts in steps of this many stored weights. Its sums stop at the ends of a byte, which few
/// of those that matter reach.
pub(super) const STEP: i32 = 8;
/// What each combo adds to a rating, beside what the units make of it.
pub(super) const COMBO: i32 = 2 * ONE;
/// Counts from this up are alike to the network.
const MANY: usize = 15;

/// In the order of [`Size::ALL`], as `pad train` wrote them.
const BUILT_IN: [&[u8]; 4] = [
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

/// A row as the beam adds it. At a byte for each unit it is one line of the cache, and the tables fit the second level.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([i8; UNITS]);

impl Sums {
    const ZERO: Self = Self([0; UNITS]);

    /// The sum of two stored rows, to the nearest step.
    fn of(first: &[i16; UNITS], second: &[i16; UNITS]) -> Self {
        Self(std::array::from_fn(|unit| {
            let steps =
                (i32::from(first[unit]) + i32::from(second[unit]) + STEP / 2).div_euclid(STEP);
            steps.clamp(i8::MIN.into(), i8::MAX.into()) as i8
        }))
    }
}

/// The patterns of two columns on the tallest board.
const PATTERNS: usize = 1 << 12;
/// The rows of one table. The spare ones keep the tables' commonest patterns in different sets of the cache.
const TABLE: usize = PATTERNS + 11;
/// The pairs of columns on the widest board.
const PAIRS: usize = 4;

/// A row for each value of a number. It has room for any count of a word's bits, so none needs checking.
type ByValue = [Sums; 65];

pub(super) struct Network {
    /// A table for each set and each pair of columns, indexed by the columns' pattern. It is one flat
    /// array, because a nested one is built on the stack, which it can overflow.
    pairs: Box<[Sums; 4 * PAIRS * TABLE]>,
    finger: Box<ByValue>,
    held: Box<ByValue>,
    missing: Box<ByValue>,
    /// By a kind's orbs, and then by those of them that are left.
    counts: Box<[ByValue; MANY + 1]>,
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
        let (inputs, height) = (Inputs(size), size.height());
        let mut pairs = Vec::with_capacity(4 * PAIRS * TABLE);
        for set in [Set::Own, Set::OwnLeft, Set::AllLeft, Set::Paired] {
            // A column beyond the board adds nothing.
            let column = |x: usize, cells: u64| {
                if x < size.width() { &rows[inputs.column(set, x, cells)] } else { &[0; UNITS] }
            };
            for x in (0..2 * PAIRS).step_by(2) {
                let (patterns, end) = (0..1 << (2 * height), pairs.len() + TABLE);
                let cells = patterns.map(|pattern: u64| pattern << (x * height));
                pairs.extend(cells.map(|cells| Sums::of(column(x, cells), column(x + 1, cells))));
                pairs.resize(end, Sums::ZERO);
            }
        }
        let number = |number, value| &rows[inputs.number(number, value)];
        let by_value = |of| {
            let row = |value: usize| number(of, value.min(Inputs::NUMBER_ROWS - 1));
            Box::new(std::array::from_fn(|value| Sums::of(row(value), &[0; _])))
        };
        let counts = |all| {
            std::array::from_fn(|left| {
                Sums::of(number(Number::Orbs, all), number(Number::OrbsLeft, left.min(MANY)))
            })
        };
        Self {
            pairs: boxed(pairs),
            finger: by_value(Number::Finger),
            held: by_value(Number::Held),
            missing: by_value(Number::MissingCombos),
            counts: boxed((0..=MANY).map(counts).collect()),
        }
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
    kinds: Vec<(Orb, &'a ByValue, [Row<W>; 2])>,
    /// The combos that there are orbs for.
    combos: usize,
    /// `Set::AllLeft` and `Set::Paired`.
    shared: Box<[Row<W>; 2]>,
}

impl<'a, W: Word> Rater<'a, W> {
    pub(super) fn new(network: &'a Network, kinds: &[(Orb, usize)], combos: usize) -> Self {
        let rows = [Row([W::of(0); ROOM]); 2];
        let kind = |&(orb, count): &(Orb, usize)| (orb, &network.counts[count.min(MANY)], rows);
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
        let vectors = || (0..batch.len).step_by(<W::Lanes<S>>::LEN);
        for (orb, _, cells) in &mut self.kinds {
            let digit =
                |plane: u32| splat::<W, S>(simd, (*orb as u64 >> plane & 1).wrapping_sub(1));
            let flips = [digit(0), digit(1), digit(2), digit(3)];
            for (rows, cells) in [batch.planes(), &settled.left].into_iter().zip(cells) {
                for at in vectors() {
                    let [a, b, c, d] = load_planes(simd, rows, at);
                    let own = (a ^ flips[0]) & (b ^ flips[1]) & (c ^ flips[2]) & (d ^ flips[3]);
                    store::<W, S>(own, cells, at);
                }
            }
        }
        for at in vectors() {
            let (planes, left) =
                (load_planes(simd, batch.planes(), at), load_planes(simd, &settled.left, at));
            let paired = bits::matchable(&planes) & !bits::differing(&planes, problem.masks.height);
            store::<W, S>(bits::occupied(&left), &mut self.shared[0], at);
            store::<W, S>(paired, &mut self.shared[1], at);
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
        let zero =
            Adder { simd, network, span: 2 * problem.masks.height, sums: i8x64::splat(simd, 0) };
        for (index, rating) in ratings[..batch.len].iter_mut().enumerate() {
            let (at, combos) = (batch.node(index).at, settled.combos.0[index].into() as usize);
            let shared = zero
                .set::<W>(Set::AllLeft, self.shared[0].0[index].into())
                .set::<W>(Set::Paired, self.shared[1].0[index].into())
                .row(&network.finger[usize::from(at)])
                .row(&network.missing[self.combos.saturating_sub(combos)]);
            let held = &network.held[usize::from(at)];
            let mut total = u8x64::splat(simd, 0);
            for (_, counts, [own, left]) in &self.kinds {
                let (own, left): (u64, u64) = (own.0[index].into(), left.0[index].into());
                let units = shared
                    .row(&counts[left.count_ones() as usize])
                    .set::<W>(Set::Own, own)
                    .set::<W>(Set::OwnLeft, left)
                    .row(select_unpredictable(own >> at & 1 == 1, held, &Sums::ZERO));
                total = total.saturating_add(units.sums.max(0).bitcast::<u8x64<S>>());
            }
            let (adding, taking) = total.pairwise_widening_add().split();
            *rating =
                STEP * i32::from((adding - taking).reduce_sum() as i16) + COMBO * combos as i32;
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
    sums: i8x64<S>,
}

impl<S: Simd> Adder<'_, S> {
    #[inline(always)]
    fn row(mut self, row: &Sums) -> Self {
        self.sums = self.sums.saturating_add(i8x64::load_array_ref(self.simd, &row.0));
        self
    }

    #[inline(always)]
    fn set<W: Word>(mut self, set: Set, mut cells: u64) -> Self {
        let patterns = ((1 << self.span) - 1) % PATTERNS;
        let tables = self.network.pairs.as_chunks::<TABLE>().0;
        for table in &tables[set as usize * PAIRS..][..W::PAIRS] {
            self = self.row(&table[cells as usize & patterns]);
            cells >>= self.span;
        }
        self
    }
}
