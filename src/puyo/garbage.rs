//! Garbage: how much a chain sends, and how it falls.

use super::{Board, Cell, Chain, WIDTH};
use crate::base::random::Random;

/// The points that send one piece of garbage in Tsu, before margin time.
pub(super) const POINTS_PER_PIECE: u32 = 70;

impl Chain {
    /// The pieces of garbage that this chain sends.
    pub(crate) fn garbage(self) -> u32 {
        self.score / POINTS_PER_PIECE
    }
}

impl Board {
    /// Drops garbage as the games do: whole rows, then the rest in random columns.
    pub(crate) fn drop_garbage(&mut self, pieces: usize, random: &mut Random) {
        let mut columns: [usize; WIDTH] = std::array::from_fn(|x| x);
        random.shuffle(&mut columns);
        columns.into_iter().cycle().take(pieces).for_each(|x| self.push(x, Cell::Garbage));
    }

    /// The garbage that may follow a pair, where `rate` pieces fall for each hundred pairs. It
    /// comes one to three pieces at a time, or more above a rate of 200.
    pub(crate) fn drop_random_garbage(&mut self, rate: u32, random: &mut Random) {
        let mean = (rate as usize).div_ceil(100).clamp(2, 30);
        if random.chance(rate as f32 / 100.0 / mean as f32) {
            self.drop_garbage(1 + random.below(2 * mean - 1), random);
        }
    }
}
