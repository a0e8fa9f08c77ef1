//! A quick filter for the exact search, on the boards that are one step on from a batch. Nearly all
//! of them clear too few orbs to make enough combos, and only the rest are evaluated in full.
//!
//! Most boards stop clearing after a wave or two. Those still clearing are packed together after
//! each wave, so that no lane of a vector idles while another's cascade runs on.

use super::board_batch::{BoardBatch, CAPACITY, ROOM, Row, Word, load, load_planes, splat, spread};
use super::problem::Problem;
use crate::pad::bits::{self, Masks, Planes};
use fearless_simd::{Simd, dispatch, prelude::*};

const MATCHED: usize = 4;
const STEP: usize = 5;
/// The most steps that a node has.
const WAYS: usize = 8;

type Mask<W, S> = <<W as Word>::Lanes<S> as SimdBase<S>>::Mask;

/// A step from a node of a batch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub node: usize,
    /// Which of the cells that it can go on to, counting from the lowest bit.
    pub way: usize,
}

/// Boards that are about to clear: four rows of planes, their matched cells, and their steps.
pub(super) struct ClearFilter<W> {
    rows: Box<[Row<W>; 6]>,
    len: usize,
    passed: Vec<Step>,
}

impl<W: Word> ClearFilter<W> {
    pub(super) fn new() -> Self {
        Self { rows: Box::new([Row([W::of(0); ROOM]); 6]), len: 0, passed: Vec::new() }
    }

    /// Returns the steps after which at least `orbs` (above 0) clear by the plain rules, and the
    /// count of all steps that change a board.
    pub(super) fn passing_steps(
        &mut self,
        problem: &Problem,
        batch: &BoardBatch<W>,
        orbs: u32,
    ) -> (Vec<Step>, u64) {
        // Only hazards need the fourth plane.
        let steps = match problem.board.planes[3] {
            0 => {
                dispatch!(problem.level, simd => self.filter_with::<_, 3>(simd, problem, batch, orbs))
            }
            _ => {
                dispatch!(problem.level, simd => self.filter_with::<_, 4>(simd, problem, batch, orbs))
            }
        };
        self.passed.sort_unstable();
        (std::mem::take(&mut self.passed), steps)
    }

    #[inline(always)]
    fn filter_with<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        problem: &Problem,
        batch: &BoardBatch<W>,
        orbs: u32,
    ) -> u64 {
        let (masks, lanes) = (spread::<W, S>(simd, problem.masks), <W::Lanes<S>>::LEN);
        let numbers = <W::Lanes<S>>::from_fn(simd, |lane| W::of((lane * WAYS) as u64));
        let all = bits::occupied(&problem.board.planes).count_ones();
        let too_many = splat::<W, S>(simd, (all + 1).saturating_sub(orbs).into());
        let (zero, mut steps) = (splat::<W, S>(simd, 0), 0);
        for at in (0..batch.len).step_by(lanes) {
            let before = used::<W, S, PLANES>(simd, batch.planes(), at);
            let (finger, mut onward) = batch.ways(simd, problem, at);
            let mut step = numbers + W::of((at * WAYS) as u64);
            while onward.simd_ne(zero).any_true() {
                let to = onward & (zero - onward);
                let (mut planes, mut changed) = (before, zero);
                for plane in &mut planes {
                    let differs = (*plane & finger).simd_eq(zero) ^ (*plane & to).simd_eq(zero);
                    let flipped = differs.select(finger | to, zero);
                    (*plane, changed) = (*plane ^ flipped, changed | flipped);
                }
                let wanted = (changed & to).simd_ne(zero);
                steps += u64::from(wanted.to_bitmask().count_ones());
                self.keep_clearing::<S, PLANES>(simd, &masks, planes, step, wanted);
                (onward, step) = (onward ^ to, step + W::of(1));
            }
            if self.len + WAYS * lanes > CAPACITY || at + lanes >= batch.len {
                self.cascade::<S, PLANES>(simd, &masks, too_many);
            }
        }
        steps
    }

    /// Clears the held boards wave by wave. A board passes if it leaves fewer orbs than `too_many`.
    #[inline(always)]
    fn cascade<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        masks: &Masks<W::Lanes<S>>,
        too_many: W::Lanes<S>,
    ) {
        let numbers = <W::Lanes<S>>::from_fn(simd, |lane| W::of(lane as u64));
        while self.len > 0 {
            // A vector is written no further on than the one just read, so the rows are reused.
            let len = std::mem::take(&mut self.len);
            for at in (0..len).step_by(<W::Lanes<S>>::LEN) {
                let is_present = numbers.simd_lt(splat::<W, S>(simd, (len - at) as u64));
                let before = used::<W, S, PLANES>(simd, &self.rows[..], at);
                let keep = bits::occupied(&before) & !load(simd, &self.rows[MATCHED], at);
                let passes = keep.count_ones().simd_lt(too_many) & is_present;
                for lane in bits::each(passes.to_bitmask()) {
                    let step = self.rows[STEP].0[at + usize::from(lane)].into() as usize;
                    self.passed.push(Step { node: step / WAYS, way: step % WAYS });
                }
                let (after, step) = (masks.fallen(before, keep), load(simd, &self.rows[STEP], at));
                self.keep_clearing::<S, PLANES>(simd, masks, after, step, is_present & !passes);
            }
        }
    }

    /// Appends those of the `wanted` boards that have a match.
    #[inline(always)]
    fn keep_clearing<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        masks: &Masks<W::Lanes<S>>,
        planes: Planes<W::Lanes<S>>,
        step: W::Lanes<S>,
        wanted: Mask<W, S>,
    ) {
        let matched = masks.runs(masks.equal_neighbours(&planes, bits::matchable(&planes)));
        let clears = matched.simd_ne(splat::<W, S>(simd, 0)) & wanted;
        let place = self.len..self.len + <W::Lanes<S>>::LEN;
        for (row, plane) in self.rows.iter_mut().zip(&planes[..PLANES]) {
            plane.compress(clears).store_slice(&mut row.0[place.clone()]);
        }
        matched.compress(clears).store_slice(&mut self.rows[MATCHED].0[place.clone()]);
        step.compress(clears).store_slice(&mut self.rows[STEP].0[place]);
        self.len += clears.to_bitmask().count_ones() as usize;
    }
}

/// With an unused plane as a constant, the compiler leaves out all work on it.
#[inline(always)]
fn used<W: Word, S: Simd, const PLANES: usize>(
    simd: S,
    rows: &[Row<W>],
    at: usize,
) -> Planes<W::Lanes<S>> {
    let [a, b, c, d] = load_planes(simd, rows, at);
    [a, b, c, if PLANES == 4 { d } else { splat::<W, S>(simd, 0) }]
}
