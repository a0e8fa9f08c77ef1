//! The beam's evaluation: a small network that rates how likely a position is to lie on a short
//! route to the most combos.
//!
//! The same hidden units look at each kind of orb in turn. They see where its orbs are, where those
//! that wouldn't clear come to rest, and where the finger is. Half of them add to the rating and half
//! take from it. Every input is a row of weights that is simply added, and the rows for two columns
//! are summed beforehand, so a position costs a few dozen vector additions.

use super::problem::Problem;
use super::rack::{ROOM, Rack, Row, Settled, Word, load_planes, store};
use crate::files::toml::{FormatError, require};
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

/// A network file begins with these bytes, its format's version and its board's height.
/// The first bytes of a stored network.
pub(crate) const MAGIC: &[u8; 6] = b"PADNET";
const VERSION: u8 = 1;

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
    KeySender,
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
pub(super) struct Sight {
    planes: Planes,
    left: Planes,
    at: u8,
    missing: u8,
    pub combos: u8,
}

impl Sight {
    pub(super) fn new(problem: &Problem, planes: Planes, at: u8) -> Self {
        let verdict = problem.verdict(planes);
        let missing = (problem.stock.combos(None, 3) - verdict.combos) as u8;
        Self { planes, left: verdict.left, at, missing, combos: verdict.combos as u8 }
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
    pub(super) fn shared(self, sight: &Sight) -> impl Iterator<Item = usize> {
        let lattice = bits::Lattice::of(self.0);
        let paired = lattice.links(&sight.planes, bits::matchable(&sight.planes)).right;
        self.set(Set::AllLeft, bits::occupied(&sight.left))
            .chain(self.set(Set::Paired, paired))
            .chain([
                self.number(Number::KeySender, sight.at.into()),
                self.number(Number::MissingCombos, sight.missing.into()),
            ])
    }

    /// The rows that are added for one kind.
    pub(super) fn own(self, sight: &Sight, orb: Orb) -> impl Iterator<Item = usize> {
        let (own, left) = (bits::holding(&sight.planes, orb), bits::holding(&sight.left, orb));
        let counted =
            |number, cells: u64| self.number(number, MANY.min(cells.count_ones() as usize));
        let held = (own >> sight.at & 1 == 1).then(|| self.number(Number::Held, sight.at.into()));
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

pub(super) struct Network {
    /// For each set and each pair of columns, by their pattern.
    pairs: Box<[[[Sums; PATTERNS]; 4]; 4]>,
    /// For each number, by its value. The last value is a row of zeros.
    numbers: Box<[[Sums; 64]; 5]>,
}

impl Network {
    pub(super) fn built_in(size: Size) -> &'static Self {
        static READY: [OnceLock<Network>; 4] = [const { OnceLock::new() }; 4];
        READY[size.index()].get_or_init(|| {
            Self::new(
                size,
                &decode(size, BUILT_IN[size.index()]).expect("a test loads every network"),
            )
        })
    }

    pub(super) fn new(size: Size, rows: &[[i16; UNITS]]) -> Self {
        let inputs = Inputs(size);
        let row =
            |index: usize| Sums(std::array::from_fn(|block| rows[index].as_chunks().0[block]));
        let mut network =
            Self { pairs: filled([[Sums::ZERO; PATTERNS]; 4]), numbers: filled([Sums::ZERO; 64]) };
        for set in [Set::Own, Set::OwnLeft, Set::AllLeft, Set::Paired] {
            for x in 0..size.width() {
                let table = &mut network.pairs[set as usize][x / 2][..1 << (2 * size.height())];
                for (pattern, sums) in (0u64..).zip(table) {
                    *sums = sums.plus(&row(inputs.column(
                        set,
                        x,
                        pattern << (x / 2 * 2 * size.height()),
                    )));
                }
            }
        }
        let first = inputs.number(Number::KeySender, 0);
        for index in 0..inputs.count() - first {
            network.numbers[index / Inputs::NUMBER_ROWS][index % Inputs::NUMBER_ROWS] =
                row(first + index);
        }
        network
    }
}

/// On the heap, without first building the whole on the stack.
fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].into_boxed_slice().try_into().ok().expect("the vector has N items")
}

/// After its header, a network file is its rows of little-endian 16-bit weights.
pub(super) fn encode(size: Size, rows: &[[i16; UNITS]]) -> Vec<u8> {
    let weights = rows.as_flattened().iter().flat_map(|weight| weight.to_le_bytes());
    MAGIC.iter().copied().chain([VERSION, size.height() as u8]).chain(weights).collect()
}

pub(super) fn decode(size: Size, bytes: &[u8]) -> Result<Vec<[i16; UNITS]>, FormatError> {
    let Some([version, height, body @ ..]) = bytes.strip_prefix(MAGIC) else {
        return Err(FormatError::new("it is no network; give a file that `pad train` wrote"));
    };
    let newer = format!(
        "it has format version {version}, and this rensaku reads {VERSION}; update rensaku"
    );
    require(*version == VERSION, &newer)?;
    let misfit = format!("it is not for {size} boards; give the size that it was trained for");
    require(usize::from(*height) == size.height(), &misfit)?;
    require(body.len() == Inputs(size).count() * UNITS * 2, "it is damaged; train it again")?;
    let weights: Vec<_> = body.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    Ok(weights.as_chunks().0.to_vec())
}

/// Rates racks of nodes by some of their kinds.
pub(super) struct Rater<'a, W> {
    network: &'a Network,
    /// Each kind's code, its row for its count of orbs, and its cells before and after the release.
    kinds: Vec<(Orb, Sums, [Row<W>; 2])>,
    /// The combos that there are orbs for.
    combos: usize,
    /// `Set::AllLeft` and `Set::Paired`.
    shared: Box<[Row<W>; 2]>,
}

impl<'a, W: Word> Rater<'a, W> {
    pub(super) fn new(network: &'a Network, kinds: &[(Orb, usize)], combos: usize) -> Self {
        let rows = [Row([W::of(0); ROOM]); 2];
        let kind = |&(orb, count): &(Orb, usize)| {
            (orb, network.numbers[Number::Orbs as usize][count.min(MANY)], rows)
        };
        Self { network, kinds: kinds.iter().map(kind).collect(), combos, shared: Box::new(rows) }
    }

    pub(super) fn rate(
        &mut self,
        problem: &Problem,
        rack: &Rack<W>,
        settled: &Settled<W>,
        ratings: &mut [i32; ROOM],
    ) {
        dispatch!(problem.level, simd => {
            self.sort_cells(simd, problem, rack, settled);
            self.rate_with(simd, problem, rack, settled, ratings);
        });
    }

    #[inline(always)]
    fn sort_cells<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        rack: &Rack<W>,
        settled: &Settled<W>,
    ) {
        for at in (0..rack.len).step_by(<W::Lanes<S>>::LEN) {
            for (side, rows) in [rack.planes(), &settled.left].into_iter().enumerate() {
                let planes = load_planes(simd, rows, at);
                for (orb, _, cells) in &mut self.kinds {
                    let mut own = bits::occupied(&planes);
                    for (digit, &plane) in planes.iter().enumerate() {
                        own &= plane ^ W::of((*orb as u64 >> digit & 1).wrapping_sub(1));
                    }
                    store::<W, S>(own, &mut cells[side], at);
                }
                let set = match side {
                    0 => {
                        bits::matchable(&planes) & !bits::differing(&planes, problem.lattice.height)
                    }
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
        rack: &Rack<W>,
        settled: &Settled<W>,
        ratings: &mut [i32; ROOM],
    ) {
        let network = self.network;
        let zero = Adder {
            simd,
            network,
            span: 2 * problem.lattice.height,
            sums: [i16x16::splat(simd, 0); BLOCKS],
        };
        for (index, rating) in ratings[..rack.len].iter_mut().enumerate() {
            let (at, combos) = (rack.node(index).at, settled.combos.0[index].into() as usize);
            let shared = zero
                .set::<W>(Set::AllLeft, self.shared[0].0[index].into())
                .set::<W>(Set::Paired, self.shared[1].0[index].into())
                .number(Number::KeySender, at.into())
                .number(Number::MissingCombos, self.combos.saturating_sub(combos));
            let mut total = zero.sums;
            for (_, count, [own, left]) in &self.kinds {
                let (own, left): (u64, u64) = (own.0[index].into(), left.0[index].into());
                let unless_held = (own >> at & 1).wrapping_sub(1) as usize;
                let units = shared
                    .row(count)
                    .set::<W>(Set::Own, own)
                    .set::<W>(Set::OwnLeft, left)
                    .number(Number::OrbsLeft, MANY.min(left.count_ones() as usize))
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
        for table in &self.network.pairs[set as usize][..W::PAIRS] {
            self = self.row(&table[cells as usize & patterns]);
            cells >>= self.span;
        }
        self
    }
}
