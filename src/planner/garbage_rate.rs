//! How much garbage has been falling lately.

/// The rate is a running mean over about this many pairs.
const MEMORY_PAIRS: f32 = 20.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct GarbageRate {
    pieces_per_pair: f32,
}

impl GarbageRate {
    /// Adds a turn, before which this many pieces fell.
    pub(crate) fn add_turn(&mut self, pieces: usize) {
        self.pieces_per_pair += (pieces as f32 - self.pieces_per_pair) / MEMORY_PAIRS;
    }

    pub(crate) fn per_hundred_pairs(self) -> u32 {
        (self.pieces_per_pair * 100.0) as u32
    }
}
