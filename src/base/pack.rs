//! Stores the chosen lanes of vectors side by side. Only AVX-512 has an instruction for that.

use fearless_simd::{Level, Simd, prelude::*};

/// The 16-bit lanes in 128 bits. No other level moves bytes cheaply across such blocks.
const BLOCK: usize = 8;

/// For each choice among a block's lanes, the bytes of the chosen lanes in order.
static SHUFFLES: [[u8; 2 * BLOCK]; 256] = {
    let mut shuffles = [[0; 2 * BLOCK]; 256];
    let mut choice = 0;
    while choice < 256 {
        let (mut byte, mut packed) = (0, 0);
        while byte < 2 * BLOCK {
            shuffles[choice][packed] = byte as u8;
            packed += choice >> (byte / 2) & 1;
            byte += 1;
        }
        choice += 1;
    }
    shuffles
};

/// The same for SSE2, which has no shuffle of bytes: the lanes that take the value from 1, then 2,
/// then 4 lanes higher.
static SLIDES: [[[u16; BLOCK]; 3]; 256] = {
    let mut slides = [[[0; BLOCK]; 3]; 256];
    let mut index = 0;
    while index < 256 * BLOCK * 3 {
        let (choice, lane, stage) = (index / (BLOCK * 3), index / 3 % BLOCK, index % 3);
        let distance = (!choice & ((1 << lane) - 1)).count_ones() as usize;
        if choice >> lane & 1 == 1 && distance >> stage & 1 == 1 {
            slides[choice][stage][lane - distance % (2 << stage)] = u16::MAX;
        }
        index += 1;
    }
    slides
};

/// One choice of lanes, made ready for storing many vectors.
#[derive(Clone, Copy)]
pub(crate) struct Packer<S: Simd> {
    simd: S,
    chosen: S::mask16s,
    bits: usize,
    shuffle: S::u8s,
}

impl<S: Simd> Packer<S> {
    const LANES: usize = <S::u16s as SimdBase<S>>::LEN;

    #[inline(always)]
    pub(crate) fn new(simd: S, chosen: S::mask16s) -> Self {
        let bits = chosen.to_bitmask() as usize;
        let mut shuffle = [SHUFFLES[bits % 256]; 4];
        shuffle[1] = SHUFFLES[(bits >> BLOCK) % 256];
        let shuffle = S::u8s::from_slice(simd, &shuffle.as_flattened()[..2 * Self::LANES]);
        Self { simd, chosen, bits, shuffle }
    }

    /// The number of chosen lanes.
    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.bits.count_ones() as usize
    }

    /// Writes the chosen lanes from `at` on. It may overwrite as much of the row as a whole vector would.
    #[inline(always)]
    pub(crate) fn store(&self, lanes: S::u16s, row: &mut [u16], at: usize) {
        let row = &mut row[at..at + Self::LANES];
        if Self::LANES > 2 * BLOCK {
            lanes.compress(self.chosen).store_slice(row);
        } else if has_no_shuffle(self.simd.level()) {
            self.slid(lanes).store_slice(row);
        } else {
            let packed = lanes.swizzle_dyn_within_blocks(self.shuffle);
            let (low, high) = packed.as_slice().split_at(BLOCK);
            row[..BLOCK].copy_from_slice(low);
            row[(self.bits as u8).count_ones() as usize..][..high.len()].copy_from_slice(high);
        }
    }

    #[inline(always)]
    fn slid(&self, mut lanes: S::u16s) -> S::u16s {
        let [one, two, four] = &SLIDES[self.bits % 256];
        lanes ^= (lanes ^ lanes.shift_elements_left::<1>(0)) & S::u16s::from_slice(self.simd, one);
        lanes ^= (lanes ^ lanes.shift_elements_left::<2>(0)) & S::u16s::from_slice(self.simd, two);
        lanes ^ ((lanes ^ lanes.shift_elements_left::<4>(0)) & S::u16s::from_slice(self.simd, four))
    }
}

#[inline(always)]
fn has_no_shuffle(level: Level) -> bool {
    #[cfg(target_arch = "x86_64")]
    return level.as_sse4_2().is_none();
    #[cfg(not(target_arch = "x86_64"))]
    level.is_fallback()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use fearless_simd::dispatch;

    #[inline(always)]
    fn packed<S: Simd>(simd: S, numbers: &[u16; 32]) -> (Vec<u16>, Vec<u16>) {
        let numbers = &numbers[..Packer::<S>::LANES];
        let lanes = S::u16s::from_slice(simd, numbers);
        let (packer, mut row) = (Packer::new(simd, (lanes & 1).simd_eq(1)), [0; 35]);
        packer.store(lanes, &mut row, 3);
        let odd = numbers.iter().copied().filter(|number| number % 2 == 1);
        (row[3..][..packer.count()].to_vec(), odd.collect())
    }

    #[test]
    fn every_level_stores_the_chosen_lanes_in_order() {
        let mut random = Random::new(1);
        for level in crate::base::simd::levels() {
            for _ in 0..4000 {
                let numbers = [(); 32].map(|()| random.next() as u16);
                let (stored, odd) = dispatch!(level, simd => packed(simd, &numbers));
                assert_eq!(stored, odd);
            }
        }
    }
}
