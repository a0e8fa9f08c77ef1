//! Tsu's scoring of one step of a chain.

/// For popping this many colours at once, 1 to 5.
#[inline]
pub(super) fn colour_bonus(colours: u32) -> u32 {
    [0, 0, 3, 6, 12, 24][colours as usize]
}

/// For one group of this many pieces.
#[inline]
pub(super) fn group_bonus(size: u32) -> u32 {
    match size {
        0..=4 => 0,
        5..=10 => size - 3,
        _ => 10,
    }
}

/// For popping `pieces` at a chain's `step`, which counts from 1. `bonus` is the sum of the others.
#[inline]
pub(super) fn step_points(step: u32, pieces: u32, bonus: u32) -> u32 {
    let chain_power = if step < 4 { 8 * (step - 1) } else { 32 * (step - 3) };
    10 * pieces * (chain_power + bonus).clamp(1, 999)
}
