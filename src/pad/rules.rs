//! What happens when the orb is released: matches clear, orbs fall, and that repeats.

use super::bits::{self, Masks, Planes};
use super::{Board, Cell, Orb, Size};
use crate::base::random::Random;
use std::ops::Range;

/// The rules that a leader or an enemy can change. The default is the plain game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// A group of matched orbs with fewer cells than this stays.
    pub min_match: usize,
    /// Kinds that move and fall, but never clear.
    pub unmatchable: Vec<Orb>,
    /// Whether a bomb that isn't matched on release blasts its row and column away.
    pub bombs: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { min_match: 3, unmatchable: Vec::new(), bombs: true }
    }
}

/// Orbs of one kind that clear together.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Combo {
    /// Their kind.
    pub orb: Orb,
    /// Where they are as they clear, in reading order.
    pub cells: Vec<Cell>,
}

/// What clears at one time.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Wave {
    /// The board as the wave begins.
    pub board: Board,
    /// The combos on it.
    pub combos: Vec<Combo>,
    /// The cells that bombs blast away. They count for nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blasted: Vec<Cell>,
}

/// Everything that happens after a release, with no skyfall.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The first wave, then each cascade.
    pub waves: Vec<Wave>,
    /// What is left.
    pub after: Board,
}

impl Rules {
    /// Calls `combo` for each combo on a board as it stands, and returns all their cells.
    #[inline(always)]
    fn combos(&self, masks: &Masks, planes: &Planes, mut combo: impl FnMut(Orb, u64)) -> u64 {
        let unmatchable_cells =
            self.unmatchable.iter().fold(0, |all, &orb| all | bits::holding(planes, orb));
        let equal = masks.equal_neighbours(planes, bits::matchable(planes) & !unmatchable_cells);
        let mut matched = masks.runs(equal);
        let (equal, mut gone) = (masks.within(equal, matched), 0);
        while matched != 0 {
            let first = matched.trailing_zeros() as u8;
            let group = masks.joined(equal, 1 << first);
            matched ^= group;
            if group.count_ones() as usize >= self.min_match {
                combo(bits::orb_at(planes, first), group);
                gone |= group;
            }
        }
        gone
    }

    /// The orbs in line with an unmatched bomb, where bombs go off. Matched bombs are spared.
    #[inline(always)]
    fn blast(&self, masks: &Masks, planes: &Planes) -> u64 {
        if !self.bombs {
            return 0;
        }
        let bombs = bits::holding(planes, Orb::Bomb);
        let matched = bombs & self.combos(masks, planes, |_, _| {});
        let lines = bits::each(bombs & !matched).map(u32::from).fold(0, |lines, bit| {
            lines | masks.column(bit / masks.height) | masks.row(bit % masks.height)
        });
        lines & !matched & bits::occupied(planes)
    }

    /// Plays one wave, in which the `removed` cells go without matching. Returns all the cells that
    /// it empties before the fall.
    #[inline(always)]
    fn play(
        &self,
        masks: &Masks,
        planes: &mut Planes,
        removed: u64,
        combo: impl FnMut(Orb, u64),
    ) -> u64 {
        let gone =
            removed | self.combos(masks, &bits::mapped(*planes, |plane| plane & !removed), combo);
        if gone != 0 {
            *planes = masks.fallen(*planes, bits::occupied(planes) & !gone);
        }
        gone
    }

    /// Plays every wave without allocating, and returns what is left. The `removed` cells go in the
    /// first wave without matching.
    #[inline(always)]
    pub(super) fn settle(
        &self,
        masks: &Masks,
        mut planes: Planes,
        mut removed: u64,
        mut combo: impl FnMut(Orb, u64),
    ) -> Planes {
        removed |= self.blast(masks, &planes);
        while self.play(masks, &mut planes, std::mem::take(&mut removed), &mut combo) != 0 {}
        planes
    }
}

impl Board {
    /// A board of the six colours with no match on it, as the game deals one.
    pub(crate) fn dealt(size: Size, random: &mut Random) -> Self {
        loop {
            let board = Self::from_fn(size, |_| random.pick(&Orb::COLOURS));
            if board.wave(&Rules::default(), true).is_none() {
                return board;
            }
        }
    }

    /// Releases the orb: clears, drops and repeats until nothing matches. The holes stay empty.
    pub fn resolve(&self, rules: &Rules) -> Outcome {
        let mut outcome = Outcome { waves: Vec::new(), after: *self };
        while let Some((wave, after)) = outcome.after.wave(rules, outcome.waves.is_empty()) {
            outcome.waves.push(wave);
            outcome.after = after;
        }
        outcome
    }

    /// The next wave, if anything clears, and the board once the rest has fallen.
    pub(crate) fn wave(&self, rules: &Rules, first: bool) -> Option<(Wave, Self)> {
        let (mut after, mut combos, mut matched) = (*self, Vec::new(), 0);
        let blast = if first { rules.blast(self.masks(), &self.planes) } else { 0 };
        let gone = rules.play(self.masks(), &mut after.planes, blast, |orb, cells| {
            combos.push(Combo { orb, cells: self.size.cells_in(cells) });
            matched |= cells;
        });
        let blasted = self.size.cells_in(gone & !matched);
        (gone != 0).then_some((Wave { board: *self, combos, blasted }, after))
    }

    /// Fills every empty cell with one of the six colours.
    pub(crate) fn refill(&mut self, random: &mut Random) {
        for bit in bits::each(self.masks().all & !bits::occupied(&self.planes)) {
            let code = random.pick(&Orb::COLOURS) as u64;
            (0..4).for_each(|digit| self.planes[digit] |= (code >> digit & 1) << bit);
        }
    }

    /// The mean combos over `samples` releases, with the holes refilled at random after each wave.
    pub fn expected_combos(&self, rules: &Rules, samples: u32, seed: u64) -> f64 {
        self.combos_under_skyfall(rules, 0..samples, seed) as f64 / f64::from(samples.max(1))
    }

    /// The total of the combos over some numbered samples. Each sample has its own random stream,
    /// so that every board is tried with the same falling orbs.
    pub(super) fn combos_under_skyfall(
        &self,
        rules: &Rules,
        samples: Range<u32>,
        seed: u64,
    ) -> u64 {
        let mut combos = 0;
        for sample in samples {
            let (mut board, mut removed) = (*self, rules.blast(self.masks(), &self.planes));
            let mut random = Random::stream(seed, &[sample.into()]);
            while rules.play(self.masks(), &mut board.planes, removed, |_, _| combos += 1) != 0 {
                board.refill(&mut random);
                removed = 0;
            }
        }
        combos
    }
}

impl Wave {
    /// Whether the wave takes the orb in `cell` away.
    pub(crate) fn empties(&self, cell: Cell) -> bool {
        self.blasted.contains(&cell) || self.combos.iter().any(|combo| combo.cells.contains(&cell))
    }

    /// For the orb that ends in `cell` once the wave is over, the rows that it falls. An orb from
    /// the sky falls as far as its column has holes.
    pub(crate) fn fall_into(&self, [x, y]: Cell) -> usize {
        let height = self.board.size.height();
        let stays =
            |&row: &usize| self.board.get([x, row]) != Orb::Empty && !self.empties([x, row]);
        let staying = || (0..height).rev().filter(stays);
        staying().nth(height - 1 - y).map_or_else(|| height - staying().count(), |row| y - row)
    }
}

impl Outcome {
    /// Every combo, in the order of the waves.
    pub fn combos(&self) -> impl Iterator<Item = &Combo> {
        self.waves.iter().flat_map(|wave| &wave.combos)
    }

    /// The orbs in all the combos.
    pub fn cleared(&self) -> usize {
        self.combos().map(|combo| combo.cells.len()).sum()
    }

    /// The attack (or healing) of a kind, as a multiple of one combo of three: a quarter more for
    /// each further orb, and a quarter more over all for each further combo.
    pub(crate) fn power(&self, orb: Orb) -> f64 {
        let own = self.combos().filter(|combo| combo.orb == orb);
        let quarters: usize = own.map(|combo| combo.cells.len() + 1).sum();
        (quarters * (self.combos().count() + 3)) as f64 / 16.0
    }

    /// The percentage of HP that matched poison costs, mortal poison aside.
    pub(crate) fn poison(&self) -> usize {
        let poison = self.combos().filter(|combo| combo.orb == Orb::Poison);
        poison.map(|combo| 20 + 5 * (combo.cells.len() - 3)).sum()
    }
}
