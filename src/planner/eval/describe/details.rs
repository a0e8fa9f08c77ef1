//! The features that only a detailed description has: buried chains, the surroundings of the
//! trigger, the surface, and the colours that the chain leaves.

use super::{Best, Seen, Writer};
use crate::planner::conditions::Conditions;
use crate::planner::eval::trigger::{self, DEEPEST, MAX_NEED, Triggers};
use crate::puyo::lanes::{Cells, Connections, Fields, Lanes, Mask, flag, nonzero, only, splat};
use crate::puyo::{VISIBLE, WIDTH};
use fearless_simd::{Simd, prelude::*};

/// A buried chain is played out in place of the latent one if it has this many links more.
const LONGER_BY: u16 = 2;
/// Differences of height count up to this much.
const STEEPEST: u16 = 4;

/// The longest chain that starts with a group of three that no piece can be dropped beside. Players
/// bury their trigger in this way each time that they put a new link on top of it.
pub(super) struct Buried<S: Simd> {
    links: Lanes<S>,
    /// The pieces that lie on the group where it is nearest the surface.
    depth: Lanes<S>,
    /// The boards on which this chain is the one to play out.
    pub chosen: Mask<S>,
    /// On those boards, the group's cells.
    pub group: Cells<S>,
}

impl<S: Simd> Buried<S> {
    #[inline(always)]
    pub(super) fn none(fields: &Fields<S>) -> Self {
        let zero = splat(fields.simd, 0);
        Self { links: zero, depth: zero, chosen: nonzero::<S>(zero), group: fields.no_cells() }
    }

    /// Where the buried chain is chosen, it takes the place of `best`.
    #[inline(always)]
    pub(super) fn longest(
        fields: &Fields<S>,
        connections: &Connections<S>,
        triggers: &Triggers,
        offset: usize,
        best: &mut Best<S>,
    ) -> Self {
        let simd = fields.simd;
        let mut longest = splat(simd, 0);
        for x in 0..WIDTH {
            longest = longest.max((triggers.buried(simd, x, offset) << 3) | x as u16);
        }
        let (links, column) = (longest >> 6, longest & 7);
        let depth = only(simd, nonzero::<S>(links), splat(simd, DEEPEST) - ((longest >> 3) & 7));
        let chosen = links.simd_ge(best.links + LONGER_BY);
        let group =
            trigger::group_at(fields, connections, chosen.select(column, splat(simd, 7)), depth);
        let mut code = splat(simd, 0);
        for bit in 0..3 {
            let mut set = splat(simd, 0);
            for x in 0..WIDTH {
                set |= fields.planes[bit][x] & group[x];
            }
            code |= set.min(1) << bit as u32;
        }
        *best = Best {
            links: chosen.select(links, best.links),
            need: chosen.select(splat(simd, MAX_NEED as u16 + 1), best.need),
            column: chosen.select(column, best.column),
            code: chosen.select(code, best.code),
        };
        Self { links, depth, chosen, group }
    }
}

#[inline(always)]
pub(super) fn describe<S: Simd>(seen: &Seen<S>, conditions: &Conditions, out: &mut Writer) {
    let simd = seen.fields.simd;
    let mut other = splat(simd, 0);
    for x in 0..WIDTH {
        let coded = seen.by_column[x];
        other = other.max(only(simd, (coded & 7).simd_ne(seen.best.code), coded >> 3));
    }
    out.put::<S>(seen.buried.links);
    out.put::<S>(seen.buried.depth);
    out.put::<S>(flag(simd, seen.buried.chosen));
    out.put::<S>(other);
    around_trigger(seen, out);
    first_pop(seen, out);
    surface(seen, out);
    tail(seen, out);
    left_colours(seen, conditions, out);
}

/// How much higher `other` is than `own`, from 0 for far lower to `2 * STEEPEST` for far higher.
#[inline(always)]
pub(in crate::planner::eval) fn rise<S: Simd>(own: Lanes<S>, other: Lanes<S>) -> Lanes<S> {
    (other + STEEPEST).saturating_sub(own).min(2 * STEEPEST)
}

/// The heights of the two columns on each side of the trigger's. A wall is far higher.
#[inline(always)]
fn around_trigger<S: Simd>(seen: &Seen<S>, out: &mut Writer) {
    let (simd, heights) = (seen.fields.simd, &seen.reach.heights);
    let mut around = [splat(simd, 2 * VISIBLE as u16); 5];
    for place in 0..5 {
        for x in 0..WIDTH {
            if let Some(&height) = heights.get((x + place).wrapping_sub(2)) {
                around[place] = seen.best.column.simd_eq(x as u16).select(height, around[place]);
            }
        }
    }
    let mut rises = [around[0], around[1], around[3], around[4]];
    for place in 0..4 {
        rises[place] = only(simd, nonzero::<S>(seen.best.need), rise::<S>(around[2], rises[place]));
    }
    out.put_columns::<S, 4>(rises);
}

/// Where the first pop's pieces lie, the empty cells beside them, and the pieces that rest on them.
#[inline(always)]
fn first_pop<S: Simd>(seen: &Seen<S>, out: &mut Writer) {
    let (fields, zero) = (&seen.fields, splat(seen.fields.simd, 0));
    let (mut counts, mut own) = ([zero; WIDTH], [zero; WIDTH + 2]);
    for x in 0..WIDTH {
        own[x + 1] = seen.chain.first[x] & fields.occupied(x);
        counts[x] = own[x + 1].count_ones();
    }
    let (mut sides, mut load, mut on_top) = (zero, zero, zero);
    for x in 0..WIDTH {
        let (occupied, first) = (fields.occupied(x), own[x + 1]);
        sides += ((own[x] | own[x + 2] | (first << 1)) & !occupied).count_ones();
        load += (occupied & !(first | (first - 1))).count_ones().min(3);
        let upper = occupied & !(occupied >> 2) & !first;
        on_top += (fields.holding_each(x, seen.best.code) & upper).count_ones();
    }
    out.put_columns::<S, WIDTH>(counts);
    out.put::<S>(sides);
    out.put::<S>(load);
    out.put::<S>(on_top);
}

/// The size of the group at each column's top, the neighbouring tops of one colour, and how uneven
/// the outline is.
#[inline(always)]
fn surface<S: Simd>(seen: &Seen<S>, out: &mut Writer) {
    let (fields, connections, simd) = (&seen.fields, &seen.connections, seen.fields.simd);
    let (zero, heights) = (splat(simd, 0), &seen.reach.heights);
    let threes = connections.threes();
    let (mut sizes, mut codes) = ([zero; WIDTH], [zero; WIDTH]);
    let (mut matches, mut wells, mut peaks) = (zero, zero, zero);
    for x in 0..WIDTH {
        let top = (fields.top(x) >> 1) & fields.coloured(x);
        sizes[x] = top.min(1) + (top & connections.connected(x)).min(1) + (top & threes[x]).min(1);
        for bit in 0..3 {
            codes[x] |= (fields.planes[bit][x] & top).min(1) << bit as u32;
        }
        let left = heights[if x == 0 { 1 } else { x - 1 }];
        let right = heights[if x + 1 == WIDTH { x - 1 } else { x + 1 }];
        wells += left.min(right).saturating_sub(heights[x]);
        peaks += heights[x].saturating_sub(left.max(right));
    }
    for x in 1..WIDTH {
        matches += only(simd, codes[x].simd_eq(codes[x - 1]), codes[x].min(1));
    }
    out.put_columns::<S, WIDTH>(sizes);
    out.put::<S>(matches);
    out.put::<S>(wells);
    out.put::<S>(peaks);
}

/// The columns where one more piece, or two, would fall with the last link and make a further one.
#[inline(always)]
fn tail<S: Simd>(seen: &Seen<S>, out: &mut Writer) {
    let simd = seen.fields.simd;
    let (mut by_one, mut by_two) = (splat(simd, 0), splat(simd, 0));
    for x in 0..WIDTH {
        let has_room = seen.reach.columns[x] & seen.reach.heights[x].simd_le(VISIBLE as u16);
        let nearness = only(simd, has_room & nonzero::<S>(seen.chain.last[x]), seen.nearness[x]);
        by_one += nearness >> 1;
        by_two += nearness & 1;
    }
    out.put::<S>(by_one);
    out.put::<S>(by_two);
}

#[inline(always)]
fn left_colours<S: Simd>(seen: &Seen<S>, conditions: &Conditions, out: &mut Writer) {
    let (left, simd) = (&seen.left, seen.left.simd);
    let zero = splat(simd, 0);
    let (mut most, mut fours, mut of_trigger) = (zero, zero, zero);
    for colour in &conditions.colours {
        let (code, mut count) = (splat(simd, colour.code()), zero);
        for x in 0..WIDTH {
            count += left.holding_each(x, code).count_ones();
        }
        most = most.max(count);
        fours += count >> 2;
        of_trigger |= only(simd, seen.best.code.simd_eq(code), count);
    }
    let (mut shallow, mut deep) = (zero, zero);
    for x in 0..WIDTH {
        let singles = left.coloured(x) & !seen.left_connections.connected(x);
        shallow += (singles & (left.top(x) >> 1)).min(1);
        deep += (singles & (left.occupied(x) >> 3)).count_ones();
    }
    out.put::<S>(most);
    out.put::<S>(fours);
    out.put::<S>(of_trigger);
    out.put::<S>(shallow);
    out.put::<S>(deep);
}
