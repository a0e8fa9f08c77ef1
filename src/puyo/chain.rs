//! Resolves one board, with its exact score. Each bit plane sits in one vector register.
//!
//! All colours are handled at once: the planes give the connections between equal neighbours, and a
//! group of four or more is one that has a piece with three connections, or two connected pieces with two.

use super::score::{colour_bonus, group_bonus, step_points};
use super::{Board, Cell, CellSet, Colour, Pair, Placement, Rules, WIDTH};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u16x8, u64x2};
use serde::{Deserialize, Serialize};

/// What a resolution came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chain {
    /// The number of popping steps; 0 if nothing popped.
    #[serde(rename = "chain")]
    pub links: u32,
    /// Points, without the soft-drop and all-clear bonuses.
    pub score: u32,
}

impl Board {
    /// Pops and drops until nothing pops.
    #[inline]
    pub fn resolve(&mut self, rules: &Rules) -> Chain {
        resolve(crate::base::simd::level(), self, rules)
    }

    /// The cells that the first step of a chain would clear, as bits of each column.
    pub(crate) fn popping(&self, rules: &Rules) -> CellSet {
        popping(self, rules)
    }

    /// The board once a pair has been placed and its chain has run. This is for looking ahead; a
    /// turn that is really played goes through `Game`.
    pub(crate) fn after(
        mut self,
        pair: Pair,
        placement: Placement,
        rules: &Rules,
    ) -> (Self, Chain) {
        self.place(pair, placement);
        let chain = self.resolve(rules);
        (self, chain)
    }

    /// The longest chain that one or two more pieces, of one colour in one column, set off.
    pub(crate) fn potential(&self, rules: &Rules) -> Chain {
        self.trigger(rules).map(|trigger| self.set_off(trigger, rules)).unwrap_or_default()
    }

    /// The column and the colour that set off that chain.
    pub(crate) fn trigger(&self, rules: &Rules) -> Option<(usize, Colour)> {
        let drops = (0..WIDTH).flat_map(|x| Colour::ALL.map(|colour| (x, colour)));
        let chains =
            drops.map(|drop| (self.set_off(drop, rules), drop)).filter(|it| it.0.links > 0);
        chains.max_by_key(|(chain, _)| (chain.links, chain.score)).map(|it| it.1)
    }

    /// The chain that one piece of this colour fires in this column, or else two.
    pub(crate) fn set_off(mut self, (x, colour): (usize, Colour), rules: &Rules) -> Chain {
        let mut drops = (0..2).map(|_| {
            self.push(x, Cell::Piece(colour));
            self.resolve(rules)
        });
        drops.find(|chain| chain.links > 0).unwrap_or_default()
    }
}

#[inline]
fn resolve(level: Level, board: &mut Board, rules: &Rules) -> Chain {
    dispatch!(level, simd => run(simd, board, rules.pop_rows()))
}

#[inline(always)]
fn run<S: Simd>(simd: S, board: &mut Board, pop_rows: u16) -> Chain {
    let mut planes = load(simd, board);
    let zone = u16x8::splat(simd, pop_rows);
    let mut chain = Chain::default();
    loop {
        let connections = Connections::of(planes, zone);
        let core = connections.cores();
        if bits(core) == 0 {
            break;
        }
        let popped = core | connections.spread(core);
        chain.links += 1;
        chain.score += step_score(&connections, planes, popped, chain.links);
        planes = fall(simd, planes, with_garbage(planes, popped, zone));
    }
    if chain.links > 0 {
        board.planes = [planes[0].to_array(), planes[1].to_array(), planes[2].to_array()];
    }
    chain
}

/// The cells that the next step clears, as bits of each column.
fn popping(board: &Board, rules: &Rules) -> CellSet {
    let gone = dispatch!(crate::base::simd::level(), simd => {
        let (planes, zone) = (load(simd, board), u16x8::splat(simd, rules.pop_rows()));
        let connections = Connections::of(planes, zone);
        let core = connections.cores();
        with_garbage(planes, core | connections.spread(core), zone).to_array()
    });
    std::array::from_fn(|x| gone[x])
}

#[inline(always)]
fn load<S: Simd>(simd: S, Board { planes: [a, b, c] }: &Board) -> [u16x8<S>; 3] {
    [u16x8::load_array_ref(simd, a), u16x8::load_array_ref(simd, b), u16x8::load_array_ref(simd, c)]
}

/// `popped`, and the garbage beside it.
#[inline(always)]
fn with_garbage<S: Simd>([a, b, c]: [u16x8<S>; 3], popped: u16x8<S>, zone: u16x8<S>) -> u16x8<S> {
    let beside = (popped << 1) | (popped >> 1) | to_left(popped) | to_right(popped);
    popped | (a & !(b | c) & zone & beside)
}

/// For each piece, whether its neighbour on that side has its colour.
struct Connections<S: Simd> {
    up: u16x8<S>,
    down: u16x8<S>,
    left: u16x8<S>,
    right: u16x8<S>,
}

impl<S: Simd> Connections<S> {
    #[inline(always)]
    fn of([a, b, c]: [u16x8<S>; 3], zone: u16x8<S>) -> Self {
        let coloured = (b | c) & zone;
        let up = coloured & (zone >> 1) & !((a ^ (a >> 1)) | (b ^ (b >> 1)) | (c ^ (c >> 1)));
        let right = coloured & !((a ^ to_left(a)) | (b ^ to_left(b)) | (c ^ to_left(c)));
        Self { up, down: up << 1, left: to_right(right), right }
    }

    /// The pieces connected to any of `cells`.
    #[inline(always)]
    fn spread(&self, cells: u16x8<S>) -> u16x8<S> {
        (self.up & (cells >> 1))
            | (self.down & (cells << 1))
            | (self.right & to_left(cells))
            | (self.left & to_right(cells))
    }

    /// The pieces of popping groups that have two connections or more. Every other piece of such a
    /// group is connected to one of them.
    #[inline(always)]
    fn cores(&self) -> u16x8<S> {
        let (upright, level) = (self.up | self.down, self.left | self.right);
        let (column, row) = (self.up & self.down, self.left & self.right);
        let two = column | row | (upright & level);
        (column & level) | (row & upright) | (two & self.spread(two))
    }
}

#[inline(always)]
fn step_score<S: Simd>(
    connections: &Connections<S>,
    planes: [u16x8<S>; 3],
    popped: u16x8<S>,
    step: u32,
) -> u32 {
    let mut rest = bits(popped);
    let count = rest.count_ones();
    let mut bonus = group_bonus(count);
    // Fewer than eight pieces can only be one group.
    if count >= 8 {
        let (up, right) = (bits(connections.up), bits(connections.right));
        let [a, b, c] = [bits(planes[0]), bits(planes[1]), bits(planes[2])];
        let mut colours = 0u32;
        bonus = 0;
        while rest != 0 {
            let first = rest & rest.wrapping_neg();
            let mut group = first;
            loop {
                let upright = (group & up) << 1 | (group >> 1) & up;
                let grown = group | upright | (group & right) << 16 | (group >> 16) & right;
                if grown == group {
                    break;
                }
                group = grown;
            }
            let has = |plane: u128| u32::from(plane & first != 0);
            colours |= 1 << (has(a) | has(b) << 1 | has(c) << 2);
            bonus += group_bonus(group.count_ones());
            rest &= !group;
        }
        bonus += colour_bonus(colours.count_ones());
    }
    step_points(step, count, bonus)
}

/// Takes `holes` out of each column and lets the rest drop.
#[inline(always)]
fn fall<S: Simd>(simd: S, mut planes: [u16x8<S>; 3], mut holes: u16x8<S>) -> [u16x8<S>; 3] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let gone = holes.to_array();
        let mut kept = [0u64; 2];
        for x in 0..WIDTH {
            kept[x / 4] |= (0xFFFF >> gone[x].count_ones()) << (x % 4 * 16);
        }
        let holes: u64x2<S> = holes.bitcast();
        for plane in &mut planes {
            let halves: u64x2<S> = plane.bitcast();
            let low = move_bits(avx2, halves[0], !holes[0], kept[0]);
            let high = move_bits(avx2, halves[1], !holes[1], kept[1]);
            *plane = u64x2::load_array(simd, [low, high]).bitcast();
        }
        return planes;
    }
    let one = u16x8::splat(simd, 1);
    while bits(holes) != 0 {
        let below = (holes - one) & !holes;
        for plane in &mut planes {
            *plane = (*plane & below) | ((*plane >> 1) & !below);
        }
        holes = (holes & (holes - one)) >> 1;
    }
    planes
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// Moves the bits of `value` under the mask `from` to the places of the mask `to` (BMI2).
    #[inline(always)]
    fn move_bits(_avx2: Avx2, value: u64, from: u64, to: u64) -> u64 {
        use std::arch::x86_64::{_pdep_u64, _pext_u64};
        _pdep_u64(_pext_u64(value, from), to)
    }
);

/// Each column takes the cells of the column on its right.
#[inline(always)]
fn to_left<S: Simd>(cells: u16x8<S>) -> u16x8<S> {
    cells.shift_elements_left::<1>(0)
}

#[inline(always)]
fn to_right<S: Simd>(cells: u16x8<S>) -> u16x8<S> {
    cells.shift_elements_right::<1>(0)
}

/// Column `x` in bits `16 * x` and up.
#[inline(always)]
fn bits<S: Simd>(cells: u16x8<S>) -> u128 {
    let halves: u64x2<S> = cells.bitcast();
    u128::from(halves[0]) | u128::from(halves[1]) << 64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::plain;
    use proptest::prelude::*;

    fn resolved(text: &str, rules: &Rules) -> (u32, u32, String) {
        let mut board: Board = text.parse().unwrap();
        let chain = board.resolve(rules);
        (chain.links, chain.score, board.to_string())
    }

    #[test]
    fn garbage_goes_only_beside_a_pop() {
        assert_eq!(resolved("#...../RRRR##", &Rules::TSU), (1, 40, ".....#".into()));
    }

    #[test]
    fn two_colours_and_a_large_group_earn_bonuses() {
        assert_eq!(resolved("GGGG../RRRRR.", &Rules::TSU).1, 10 * 9 * (3 + 2));
        assert_eq!(resolved("G...../RGGG../RRRB..", &Rules::TSU), (1, 40, "...G../GGGB..".into()));
    }

    #[test]
    fn the_hidden_row_pops_only_where_the_rules_say() {
        let tower = "R...../".repeat(4) + &"#...../".repeat(9);
        assert_eq!(resolved(&tower, &Rules::TSU).0, 0);
        assert_eq!(resolved(&tower, &Rules { hidden_pops: true, ..Rules::TSU }).0, 1);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(3000))]

        #[test]
        fn every_level_equals_the_plain_twin(board in plain::boards(), hidden_pops: bool) {
            let rules = Rules { hidden_pops, ..Rules::TSU };
            let expected = plain::resolve(&board, &rules);
            for level in crate::base::simd::levels() {
                let mut after = board;
                let chain = resolve(level, &mut after, &rules);
                prop_assert_eq!((after, chain), (expected.after, expected.chain), "{:?}", level);
            }
        }
    }
}
