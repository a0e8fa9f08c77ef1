//! The exact search's first look at its leaves. A board that clears too few orbs can't make enough
//! combos, and nearly all are such, so only the rest are judged in full.
//!
//! Most boards stop clearing after a wave or two. Those still clearing are packed together after
//! each wave, so that no lane of a vector idles while another's cascade runs on.

use super::problem::Problem;
use super::rack::{ROOM, Rack, Row, Word, load, load_planes, splat, spread};
use crate::pad::bits::{self, Lattice, Planes};
use fearless_simd::{Simd, dispatch, prelude::*};

const MATCHED: usize = 4;
const LEAF: usize = 5;

/// Boards that are about to clear: four rows of planes, their matched cells, and their leaves.
pub(super) struct Sieve<W> {
    rows: Box<[Row<W>; 6]>,
    len: usize,
}

impl<W: Word> Sieve<W> {
    pub(super) fn new() -> Self {
        Self { rows: Box::new([Row([W::of(0); ROOM]); 6]), len: 0 }
    }

    /// The indices of the leaves that clear at least `orbs`, which is above 0, by the plain rules.
    pub(super) fn sift(&mut self, problem: &Problem, leaves: &Rack<W>, orbs: u32) -> Vec<usize> {
        let mut passed =
            dispatch!(problem.level, simd => self.sift_with(simd, problem, leaves, orbs));
        passed.sort_unstable();
        passed
    }

    #[inline(always)]
    fn sift_with<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        leaves: &Rack<W>,
        orbs: u32,
    ) -> Vec<usize> {
        let (lattice, lanes) = (spread::<W, S>(simd, problem.lattice), <W::Lanes<S>>::LEN);
        let numbers = <W::Lanes<S>>::from_fn(simd, |lane| W::of(lane as u64));
        let all = bits::occupied(&problem.board.planes).count_ones();
        let too_many = splat::<W, S>(simd, (all + 1).saturating_sub(orbs).into());
        let mut passed = Vec::new();
        self.len = 0;
        for at in (0..leaves.len).step_by(lanes) {
            let leaf = numbers + W::of(at as u64);
            let is_present = leaf.simd_lt(splat::<W, S>(simd, leaves.len as u64));
            self.keep_clearing(
                simd,
                &lattice,
                load_planes(simd, leaves.planes(), at),
                leaf,
                is_present,
            );
        }
        while self.len > 0 {
            // A vector is written no further on than the one just read, so the rows are reused.
            let len = std::mem::take(&mut self.len);
            for at in (0..len).step_by(lanes) {
                let is_present =
                    (numbers + W::of(at as u64)).simd_lt(splat::<W, S>(simd, len as u64));
                let (before, leaf) =
                    (load_planes(simd, &self.rows[..], at), load(simd, &self.rows[LEAF], at));
                let keep = bits::occupied(&before) & !load(simd, &self.rows[MATCHED], at);
                let passes = keep.count_ones().simd_lt(too_many) & is_present;
                for lane in bits::each(passes.to_bitmask()) {
                    passed.push(self.rows[LEAF].0[at + usize::from(lane)].into() as usize);
                }
                self.keep_clearing(
                    simd,
                    &lattice,
                    lattice.fallen(before, keep),
                    leaf,
                    is_present & !passes,
                );
            }
        }
        passed
    }

    /// Appends those of the `wanted` boards that have a match.
    #[inline(always)]
    fn keep_clearing<S: Simd>(
        &mut self,
        simd: S,
        lattice: &Lattice<W::Lanes<S>>,
        planes: Planes<W::Lanes<S>>,
        leaf: W::Lanes<S>,
        wanted: <W::Lanes<S> as SimdBase<S>>::Mask,
    ) {
        let matched = lattice.runs(lattice.links(&planes, bits::matchable(&planes)));
        let (clears, [a, b, c, d]) = (matched.simd_ne(splat::<W, S>(simd, 0)) & wanted, planes);
        let place = self.len..self.len + <W::Lanes<S>>::LEN;
        for (row, field) in self.rows.iter_mut().zip([a, b, c, d, matched, leaf]) {
            field.compress(clears).store_slice(&mut row.0[place.clone()]);
        }
        self.len += clears.to_bitmask().count_ones() as usize;
    }
}
