//! What every other folder builds on: seeded random numbers, vector levels, the clock, the thread
//! pool and the optimiser.

pub(crate) mod adam;
pub(crate) mod clock;
pub(crate) mod dense;
pub(crate) mod pack;
pub(crate) mod random;
pub(crate) mod simd;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod thread_pool;
