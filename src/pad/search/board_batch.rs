//! Positions in mid-drag, singly and in vectors: taking a step, and releasing the orb.
//!
//! A plane of a 6x5 board fits 32 bits, so a vector holds 4, 8 or 16 boards; a 7x6 board takes 64.
//! Everything generic over `Simd` is `#[inline(always)]`: code that is not inlined into a
//! `dispatch!` is compiled without the processor's vector instructions.

use super::problem::Problem;
use crate::pad::Most;
use crate::pad::bits::{self, Masks, Planes};
use fearless_simd::{Simd, SimdIntElement, dispatch, prelude::*};
use std::hash::Hash;
use std::ops::Range;

/// The integer that holds one plane of a board.
pub(super) trait Word: SimdIntElement + Copy + Eq + Hash + Into<u64> + Send + Sync {
    type Lanes<S: Simd>: SimdInt<S, Element = Self>;
    /// The pairs of columns on the widest board that it holds.
    const PAIRS: usize;
    fn of(bits: u64) -> Self;
}

impl Word for u32 {
    type Lanes<S: Simd> = S::u32s;
    const PAIRS: usize = 3;
    #[inline(always)]
    fn of(bits: u64) -> Self {
        bits as Self
    }
}

impl Word for u64 {
    type Lanes<S: Simd> = S::u64s;
    const PAIRS: usize = 4;
    #[inline(always)]
    fn of(bits: u64) -> Self {
        bits
    }
}

/// The heading of a finger that hasn't moved yet.
const AT_REST: u8 = 8;

/// A board with an orb held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node<W> {
    pub planes: Planes<W>,
    /// The bit of the held orb's cell.
    pub at: u8,
    /// The heading of the last step.
    pub heading: u8,
    pub turns: u8,
}

impl<W: Word> Node<W> {
    pub(super) fn start(problem: &Problem, at: u8) -> Self {
        Self { planes: problem.board.planes.map(W::of), at, heading: AT_REST, turns: 0 }
    }

    /// The node at the end of a path whose steps are all allowed.
    pub(super) fn after(problem: &Problem, path: &[u8]) -> Self {
        let headings: Vec<_> = problem.route(path).headings().collect();
        let step = |node: Self, &heading| node.stepped(problem, heading as u8);
        headings.iter().fold(Self::start(problem, path[0]), step)
    }

    #[inline(always)]
    pub(super) fn board(&self) -> Planes {
        bits::mapped(self.planes, Into::into)
    }

    #[inline(always)]
    pub(super) fn stepped(&self, problem: &Problem, heading: u8) -> Self {
        let at = self.at.wrapping_add_signed(problem.strides[usize::from(heading)]);
        let turns = self.turns + u8::from(self.heading != heading && self.heading != AT_REST);
        let planes = bits::mapped(bits::swapped(self.board(), self.at, at), W::of);
        Self { planes, at, heading, turns }
    }

    /// The node after each step that doesn't undo the last.
    pub(super) fn children(&self, problem: &Problem) -> impl Iterator<Item = Self> {
        let onward = problem.steps(self.at).filter(|step| step.0 != self.heading ^ 1);
        onward.map(|(heading, _)| self.stepped(problem, heading))
    }

    /// The child whose cell has this many other children's cells in lower bits.
    pub(super) fn child(&self, problem: &Problem, way: usize) -> Self {
        let onward = || problem.steps(self.at).filter(|step| step.0 != self.heading ^ 1);
        let step = onward().find(|step| onward().filter(|other| other.1 < step.1).count() == way);
        self.stepped(problem, step.expect("the way is one of the node's").0)
    }

    /// The node without the fields that make no difference to the routes that go on from it.
    #[inline(always)]
    pub(super) fn dedup_key(self, problem: &Problem) -> Self {
        if problem.request.turn_cost == 0 { Self { heading: 0, turns: 0, ..self } } else { self }
    }
}

/// The nodes that a batch holds.
pub(super) const CAPACITY: usize = 512;
const MAX_LANES: usize = 16;
/// A vector may be written whole past the last node.
pub(super) const ROOM: usize = CAPACITY + MAX_LANES;

const FINGER: usize = 4;
const HEADING: usize = 5;
const TURNS: usize = 6;
const PARENT: usize = 7;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<W>(pub [W; ROOM]);

/// Nodes laid out so that any run of them loads as vectors: four rows of planes, then the held
/// cell as a set, the heading, the turns, and the index of the parent in its own batch.
pub(super) struct BoardBatch<W> {
    rows: Box<[Row<W>; 8]>,
    pub len: usize,
}

impl<W: Word> BoardBatch<W> {
    pub(super) fn new() -> Self {
        Self { rows: Box::new([Row([W::of(0); ROOM]); 8]), len: 0 }
    }

    #[inline(always)]
    fn get(&self, row: usize, index: usize) -> u64 {
        self.rows[row].0[index].into()
    }

    #[inline(always)]
    pub(super) fn planes(&self) -> &[Row<W>] {
        &self.rows[..4]
    }

    #[inline(always)]
    pub(super) fn node(&self, index: usize) -> Node<W> {
        Node {
            planes: bits::mapped([0, 1, 2, 3], |row: usize| self.rows[row].0[index]),
            at: self.get(FINGER, index).trailing_zeros() as u8,
            heading: self.get(HEADING, index) as u8,
            turns: self.get(TURNS, index) as u8,
        }
    }

    #[inline(always)]
    pub(super) fn parent(&self, index: usize) -> usize {
        self.get(PARENT, index) as usize
    }

    /// Holds just these nodes, each its own parent.
    pub(super) fn fill(&mut self, nodes: &[Node<W>]) {
        for (index, node) in nodes.iter().enumerate() {
            let [a, b, c, d] = node.board();
            let fields =
                [a, b, c, d, 1 << node.at, node.heading.into(), node.turns.into(), index as u64];
            self.rows.iter_mut().zip(fields).for_each(|(row, field)| row.0[index] = W::of(field));
        }
        self.len = nodes.len();
    }

    #[inline(always)]
    pub(super) fn set_board(&mut self, index: usize, planes: Planes) {
        self.rows.iter_mut().zip(planes).for_each(|(row, plane)| row.0[index] = W::of(plane));
    }

    /// Drops the nodes that aren't marked to `keep`.
    pub(super) fn retain(&mut self, keep: &[bool]) {
        let mut kept = 0;
        for (index, &keep) in keep[..self.len].iter().enumerate() {
            self.rows.iter_mut().for_each(|row| row.0[kept] = row.0[index]);
            kept += usize::from(keep);
        }
        self.len = kept;
    }

    /// For a vector of nodes, as sets: the held cell, and the cells that it can go on to.
    #[inline(always)]
    pub(super) fn ways<S: Simd>(
        &self,
        simd: S,
        problem: &Problem,
        at: usize,
    ) -> (W::Lanes<S>, W::Lanes<S>) {
        let numbers = <W::Lanes<S>>::from_fn(simd, |lane| W::of(lane as u64));
        let is_present = numbers.simd_lt(splat::<W, S>(simd, (self.len - at) as u64));
        let zero = splat::<W, S>(simd, 0);
        let finger = is_present.select(load(simd, &self.rows[FINGER], at), zero);
        let (last, mut onward) = (load(simd, &self.rows[HEADING], at), zero);
        for (heading, (&exits, stride)) in (0..).zip(problem.exits.iter().zip(problem.strides)) {
            let (from, by) = (finger & W::of(exits), u32::from(stride.unsigned_abs()));
            let to = if stride > 0 { from << by } else { from >> by };
            onward |= last.simd_eq(splat::<W, S>(simd, heading ^ 1)).select(zero, to);
        }
        (finger, onward)
    }

    /// Hashes each node's `dedup_key`, into the low 32 bits.
    pub(super) fn hash(&self, problem: &Problem, hashes: &mut Row<W>) {
        dispatch!(problem.level, simd => self.hash_with(simd, problem, hashes));
    }

    #[inline(always)]
    fn hash_with<S: Simd>(&self, simd: S, problem: &Problem, hashes: &mut Row<W>) {
        let last = if problem.request.turn_cost == 0 { FINGER } else { TURNS };
        let (factor, half) =
            (splat::<W, S>(simd, 0xBF58_476D_9E37_79B1), 4 * size_of::<W>() as u32);
        for at in (0..self.len).step_by(<W::Lanes<S>>::LEN) {
            let mut hash = factor;
            for row in &self.rows[..=last] {
                // One round alone would let a change in one row undo a change in the next.
                hash = (hash ^ load(simd, row, at)) * factor;
                hash = (hash ^ hash >> half) * factor;
                hash ^= hash >> half;
            }
            store::<W, S>(hash, hashes, at);
        }
    }

    /// Appends the children of a range of `parents`. There must be room for all their headings.
    pub(super) fn expand(&mut self, problem: &Problem, parents: &Self, range: Range<usize>) {
        dispatch!(problem.level, simd => self.expand_with(simd, problem, parents, range));
    }

    #[inline(always)]
    fn expand_with<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        parents: &Self,
        range: Range<usize>,
    ) {
        let lanes = <W::Lanes<S>>::LEN;
        let numbers = <W::Lanes<S>>::from_fn(simd, |lane| W::of(lane as u64));
        let (zero, one) = (splat::<W, S>(simd, 0), splat::<W, S>(simd, 1));
        for at in range.clone().step_by(lanes) {
            let parent = numbers + W::of(at as u64);
            let is_present = parent.simd_lt(splat::<W, S>(simd, range.end as u64));
            let finger = is_present.select(load(simd, &parents.rows[FINGER], at), zero);
            let last = load(simd, &parents.rows[HEADING], at);
            let turn = last.simd_eq(splat::<W, S>(simd, AT_REST.into())).select(zero, one);
            let turns = load(simd, &parents.rows[TURNS], at);
            for (index, &exits) in problem.exits.iter().enumerate() {
                let heading = splat::<W, S>(simd, index as u64);
                let goes = (finger & W::of(exits)).simd_ne(zero) & last.simd_ne(heading ^ one);
                let (stride, rises) =
                    (u32::from(problem.strides[index].unsigned_abs()), problem.strides[index] > 0);
                let to = if rises { finger << stride } else { finger >> stride };
                let lower = if rises { finger } else { to };
                let turns = last.simd_eq(heading).select(turns, turns + turn);
                let mut fields = [zero, zero, zero, zero, to, heading, turns, parent];
                for (field, row) in fields.iter_mut().zip(parents.planes()) {
                    let plane = load(simd, row, at);
                    let differs = (plane ^ plane >> stride) & lower;
                    *field = plane ^ (differs | differs << stride);
                }
                for (row, field) in self.rows.iter_mut().zip(fields) {
                    field.compress(goes).store_slice(&mut row.0[self.len..self.len + lanes]);
                }
                self.len += goes.to_bitmask().count_ones() as usize;
            }
        }
    }
}

#[inline(always)]
pub(super) fn splat<W: Word, S: Simd>(simd: S, bits: u64) -> W::Lanes<S> {
    <W::Lanes<S>>::splat(simd, W::of(bits))
}

#[inline(always)]
pub(super) fn load<W: Word, S: Simd>(simd: S, row: &Row<W>, at: usize) -> W::Lanes<S> {
    <W::Lanes<S>>::from_slice(simd, &row.0[at..at + <W::Lanes<S>>::LEN])
}

/// The same masks in every lane of a vector.
#[inline(always)]
pub(super) fn spread<W: Word, S: Simd>(simd: S, masks: &Masks) -> Masks<W::Lanes<S>> {
    let Masks { height, all, raised: [a, b, c] } = *masks;
    let raised = [splat::<W, S>(simd, a), splat::<W, S>(simd, b), splat::<W, S>(simd, c)];
    Masks { height, all: splat::<W, S>(simd, all), raised }
}

#[inline(always)]
pub(super) fn load_planes<W: Word, S: Simd>(
    simd: S,
    rows: &[Row<W>],
    at: usize,
) -> Planes<W::Lanes<S>> {
    [
        load(simd, &rows[0], at),
        load(simd, &rows[1], at),
        load(simd, &rows[2], at),
        load(simd, &rows[3], at),
    ]
}

#[inline(always)]
pub(super) fn store<W: Word, S: Simd>(lanes: W::Lanes<S>, row: &mut Row<W>, at: usize) {
    lanes.store_slice(&mut row.0[at..at + <W::Lanes<S>>::LEN]);
}

/// The result of releasing the orb, for each node of a batch.
pub(super) struct Settled<W> {
    pub left: [Row<W>; 4],
    pub combos: Row<W>,
    pub score: [i32; ROOM],
}

impl<W: Word> Settled<W> {
    pub(super) fn new() -> Box<Self> {
        let row = Row([W::of(0); ROOM]);
        Box::new(Self { left: [row; 4], combos: row, score: [0; ROOM] })
    }

    /// Releases the orb on every node of a plain problem.
    pub(super) fn settle(&mut self, problem: &Problem, batch: &BoardBatch<W>) {
        dispatch!(problem.level, simd => self.settle_with(simd, problem, batch));
    }

    fn settle_one(&mut self, problem: &Problem, batch: &BoardBatch<W>, index: usize) {
        let evaluation = problem.evaluate(batch.node(index).board());
        self.set(index, evaluation.left, evaluation.combos, evaluation.score());
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, left: Planes, combos: usize, score: i32) {
        self.left.iter_mut().zip(left).for_each(|(row, plane)| row.0[index] = W::of(plane));
        self.combos.0[index] = W::of(combos as u64);
        self.score[index] = score;
    }

    /// Counts combos without tracing them, by Euler's formula: the cells, less the pairs of
    /// neighbours, plus the 2x2 squares. That count is one short for a combo that forms a ring
    /// round other orbs, so a board that may hold such a ring is settled again on its own.
    #[inline(always)]
    fn settle_with<S: Simd>(&mut self, simd: S, problem: &Problem, batch: &BoardBatch<W>) {
        let (masks, height) = (spread::<W, S>(simd, problem.masks), problem.masks.height);
        let (zero, lanes, rows) = (splat::<W, S>(simd, 0), <W::Lanes<S>>::LEN, batch.planes());
        for at in (0..batch.len).step_by(lanes) {
            let mut planes = load_planes(simd, rows, at);
            let orbs = bits::occupied(&planes);
            let (mut combos, mut low_corners, mut high_corners) = (zero, zero, zero);
            loop {
                let equal = masks.equal_neighbours(&planes, bits::matchable(&planes));
                let matched = masks.runs(equal);
                let clears = matched.simd_ne(zero);
                if !clears.any_true() {
                    break;
                }
                let bits::EqualNeighbours { up, right } = masks.within(equal, matched);
                let squares = up & right & up >> height;
                combos += (matched & !up).count_ones() - (right & !squares).count_ones();
                low_corners |= up & right & !squares;
                high_corners |= up << 1 & right << height & !(squares << (height + 1));
                let keep = clears.select(bits::occupied(&planes) & !matched, masks.all);
                planes = masks.fallen(planes, keep);
            }
            for (row, plane) in self.left.iter_mut().zip(planes) {
                store::<W, S>(plane, row, at);
            }
            store::<W, S>(combos, &mut self.combos, at);
            let score = match problem.request.most {
                Most::Orbs => orbs.count_ones() - bits::occupied(&planes).count_ones(),
                _ => combos,
            };
            for (to, &score) in self.score[at..at + lanes].iter_mut().zip(score.as_slice()) {
                *to = Into::<u64>::into(score) as i32;
            }
            for lane in
                bits::each((low_corners.simd_ne(zero) & high_corners.simd_ne(zero)).to_bitmask())
            {
                self.settle_one(problem, batch, at + usize::from(lane));
            }
        }
    }
}
