//! Describes a board in small whole numbers, for the linear evaluator and the network.
//!
//! The board's best latent chain is played out, and what it leaves behind is described as closely
//! as the board itself: the leftovers are what a longer chain will be made of.

use super::trigger::{self, MAX_NEED, Triggers};
use crate::planner::children::Children;
use crate::planner::conditions::Conditions;
use crate::puyo::lanes::{
    self, Cells, Connections, Fields, Lanes, MAX_LANES, Progress, Reach, Tally,
};
use crate::puyo::lanes::{nonzero, only, splat, total};
use crate::puyo::{VISIBLE, WIDTH};
use fearless_simd::{Simd, dispatch, prelude::*};

/// A group of features: its name, how many there are, and a typical size.
pub(crate) struct FeatureGroup(pub &'static str, pub usize, pub f32);

/// The features, in the order in which they are written. A group of six has one for each column.
pub(crate) const GROUPS: [FeatureGroup; 35] = [
    FeatureGroup("colours", 1, 4.0),
    FeatureGroup("height", 6, 6.0),
    FeatureGroup("step", 5, 2.0),
    FeatureGroup("reachable_room", 1, 30.0),
    FeatureGroup("tall_columns", 1, 1.0),
    FeatureGroup("upright_links", 1, 8.0),
    FeatureGroup("level_links", 1, 6.0),
    FeatureGroup("threes", 1, 4.0),
    FeatureGroup("singles", 1, 10.0),
    FeatureGroup("one_off", 1, 8.0),
    FeatureGroup("two_off", 1, 8.0),
    FeatureGroup("garbage", 1, 8.0),
    FeatureGroup("links_by_column", 6, 4.0),
    FeatureGroup("links_by_need", 3, 5.0),
    FeatureGroup("triggers", 1, 1.5),
    FeatureGroup("links", 1, 6.0),
    FeatureGroup("need", 1, 1.5),
    FeatureGroup("trigger_column", 6, 0.5),
    FeatureGroup("trigger_row", 1, 5.0),
    FeatureGroup("trigger_well", 1, 2.0),
    FeatureGroup("score", 1, 20.0),
    FeatureGroup("surplus", 1, 3.0),
    FeatureGroup("last_pop", 6, 1.0),
    FeatureGroup("last_pop_row", 1, 2.0),
    FeatureGroup("untouched", 6, 2.0),
    FeatureGroup("left_height", 6, 3.0),
    FeatureGroup("left_upright_links", 1, 3.0),
    FeatureGroup("left_level_links", 1, 2.0),
    FeatureGroup("left_threes", 1, 1.0),
    FeatureGroup("left_singles", 1, 6.0),
    FeatureGroup("left_one_off", 1, 3.0),
    FeatureGroup("left_two_off", 1, 3.0),
    FeatureGroup("left_garbage", 1, 8.0),
    FeatureGroup("left_opening", 6, 1.0),
    FeatureGroup("left_links_by_column", 6, 1.0),
];

pub(crate) const COUNT: usize = {
    let (mut count, mut group) = (0, 0);
    while group < GROUPS.len() {
        count += GROUPS[group].1;
        group += 1;
    }
    count
};

/// The place of the first feature of the group with this name.
pub(crate) const fn index(name: &str) -> usize {
    let (mut index, mut group) = (0, 0);
    while !GROUPS[group].0.eq_ignore_ascii_case(name) {
        index += GROUPS[group].1;
        group += 1;
    }
    index
}

/// The typical size of each feature.
pub(crate) fn typical() -> impl Iterator<Item = f32> {
    GROUPS.iter().flat_map(|&FeatureGroup(_, count, size)| std::iter::repeat_n(size, count))
}

/// Each feature of `MAX_LANES` boards.
#[repr(align(64))]
pub(crate) struct Block(pub [[u16; MAX_LANES]; COUNT]);

/// Each feature of one board.
pub(crate) type Features = [u8; COUNT];

impl Block {
    pub(crate) fn of(&self, lane: usize) -> Features {
        std::array::from_fn(|feature| self.0[feature][lane] as u8)
    }

    /// Describes the boards from `at` on, which lie `offset` into the chunk that `triggers` searched.
    pub(super) fn describe(
        &mut self,
        conditions: &Conditions,
        boards: &Children,
        triggers: &Triggers,
        at: usize,
        offset: usize,
    ) {
        dispatch!(conditions.level, simd => {
            for lane in (0..MAX_LANES.min(boards.len - at)).step_by(lanes_of(simd)) {
                // Games that spawn right of the middle are seen in a mirror.
                let mirrored = conditions.rules.spawn() >= WIDTH / 2;
                let mut out = Writer { block: self, lane, next: 0, mirrored };
                describe(boards.fields(simd, at + lane), conditions, triggers, offset + lane, &mut out);
                debug_assert_eq!(out.next, COUNT);
            }
        });
    }
}

#[inline(always)]
fn lanes_of<S: Simd>(_: S) -> usize {
    lanes::count::<S>()
}

struct Writer<'a> {
    block: &'a mut Block,
    lane: usize,
    next: usize,
    mirrored: bool,
}

impl Writer<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, feature: Lanes<S>) {
        lanes::store::<S>(feature, &mut self.block.0[self.next], self.lane);
        self.next += 1;
    }

    #[inline(always)]
    fn put_columns<S: Simd, const N: usize>(&mut self, features: [Lanes<S>; N]) {
        for x in 0..N {
            let row = self.next + if self.mirrored { N - 1 - x } else { x };
            lanes::store::<S>(features[x], &mut self.block.0[row], self.lane);
        }
        self.next += N;
    }
}

#[inline(always)]
fn describe<S: Simd>(
    mut fields: Fields<S>,
    conditions: &Conditions,
    triggers: &Triggers,
    offset: usize,
    out: &mut Writer,
) {
    let simd = fields.simd;
    let reach = Reach::of(&fields, &conditions.rules);
    out.put::<S>(splat(simd, conditions.colours.len() as u16));
    outline(simd, &reach, out);
    colour_layout(&fields, &fields.connections(conditions.physics.pop_rows), out);
    let best = latent(simd, triggers, offset, out);
    trigger_position(simd, &best, &reach.heights, out);
    trigger::drop_pieces(&mut fields, best.column, best.need, best.code);
    play_out(&mut fields, conditions, out);
    leftovers(&fields, conditions, out);
}

#[inline(always)]
fn outline<S: Simd>(simd: S, reach: &Reach<S>, out: &mut Writer) {
    let heights = reach.heights;
    let mut steps = [splat(simd, 0); WIDTH - 1];
    for x in 0..WIDTH - 1 {
        steps[x] = heights[x].max(heights[x + 1]) - heights[x].min(heights[x + 1]);
    }
    let (mut room, mut tall) = (splat(simd, 0), splat(simd, 0));
    for x in 0..WIDTH {
        room += only(simd, reach.columns[x], splat(simd, VISIBLE as u16 + 1) - heights[x]);
        tall += heights[x].saturating_sub(VISIBLE as u16 - 1).min(1);
    }
    out.put_columns::<S, WIDTH>(heights);
    out.put_columns::<S, { WIDTH - 1 }>(steps);
    out.put::<S>(room);
    out.put::<S>(tall);
}

/// How the colours lie: connected, alone, or a fall of one or two rows away from connecting.
#[inline(always)]
fn colour_layout<S: Simd>(fields: &Fields<S>, connections: &Connections<S>, out: &mut Writer) {
    let zero = splat(fields.simd, 0);
    let (mut singles, mut garbage, mut off) = (zero, zero, [zero; 2]);
    for x in 0..WIDTH {
        singles += (fields.coloured(x) & !connections.connected(x)).count_ones();
        garbage += fields.garbage(x).count_ones();
        for rows in 1..=2 {
            let near = &mut off[rows as usize - 1];
            *near += (fields.matching(x, x, rows + 1) & !connections.up[x]).count_ones();
            if x + 1 < WIDTH {
                *near += (fields.matching(x, x + 1, rows) & !connections.right[x]).count_ones();
                *near += (fields.matching(x + 1, x, rows) & !connections.right[x]).count_ones();
            }
        }
    }
    out.put::<S>(total::<S>(&connections.up));
    out.put::<S>(total::<S>(&connections.right));
    out.put::<S>(total::<S>(&connections.degrees().0));
    out.put::<S>(singles);
    out.put::<S>(off[0]);
    out.put::<S>(off[1]);
    out.put::<S>(garbage);
}

/// The longest latent chain, and of those the one that lacks the fewest pieces.
struct Best<S: Simd> {
    links: Lanes<S>,
    /// 0 where there is no chain.
    need: Lanes<S>,
    column: Lanes<S>,
    code: Lanes<S>,
}

#[inline(always)]
fn latent<S: Simd>(simd: S, triggers: &Triggers, offset: usize, out: &mut Writer) -> Best<S> {
    let zero = splat(simd, 0);
    let (mut by_column, mut by_need, mut best) = ([zero; WIDTH], [zero; MAX_NEED], zero);
    for x in 0..WIDTH {
        for need in 1..=MAX_NEED {
            let [links, code] = triggers.get(simd, x, need, offset);
            by_column[x] = by_column[x].max(links);
            by_need[need - 1] = by_need[need - 1].max(links);
            best = best.max((links << 8) | ((MAX_NEED - need) << 6 | x << 3) as u16 | code);
        }
    }
    let links = best >> 8;
    let mut nearly = zero;
    for x in 0..WIDTH {
        nearly += only(simd, (by_column[x] + 1).simd_ge(links), by_column[x].min(1));
    }
    out.put_columns::<S, WIDTH>(by_column);
    for need in 0..MAX_NEED {
        out.put::<S>(by_need[need]);
    }
    out.put::<S>(nearly);
    let need = only(simd, nonzero::<S>(links), splat(simd, MAX_NEED as u16) - ((best >> 6) & 3));
    Best { links, need, column: (best >> 3) & 7, code: best & 7 }
}

/// Where the trigger lies, and how far below its taller neighbour.
#[inline(always)]
fn trigger_position<S: Simd>(simd: S, best: &Best<S>, heights: &Cells<S>, out: &mut Writer) {
    let zero = splat(simd, 0);
    let (mut here, mut row, mut well) = ([zero; WIDTH], zero, zero);
    for x in 0..WIDTH {
        let chosen = best.column.simd_eq(x as u16) & nonzero::<S>(best.need);
        let rim = heights[x.saturating_sub(1)].max(heights[(x + 1).min(WIDTH - 1)]);
        here[x] = only(simd, chosen, splat(simd, 1));
        row |= only(simd, chosen, heights[x]);
        well |= only(simd, chosen, rim.saturating_sub(heights[x]));
    }
    out.put::<S>(best.links);
    out.put::<S>(best.need);
    out.put_columns::<S, WIDTH>(here);
    out.put::<S>(row);
    out.put::<S>(well);
}

/// Runs the chain. Describes its score, the pieces that it spends beyond four a link, where it
/// ends, and how much of each column's foot it never touches.
#[inline(always)]
fn play_out<S: Simd>(fields: &mut Fields<S>, conditions: &Conditions, out: &mut Writer) {
    let (simd, physics) = (fields.simd, conditions.physics);
    let mut progress = Progress::start(simd, splat(simd, 0));
    let (mut last, mut touched, mut spent) = (fields.no_cells(), fields.no_cells(), splat(simd, 0));
    loop {
        let (popped, popping) = fields.pops(physics.pop_rows);
        if popping.all_false() {
            break;
        }
        progress = progress.stepped(simd, &popped, popping, Tally::Score);
        spent += total::<S>(&popped);
        let holes = fields.holes(&popped, physics);
        for x in 0..WIDTH {
            last[x] = popping.select(popped[x], last[x]);
            touched[x] |= holes[x];
        }
        fields.fall(holes);
    }
    let mut rows = splat(simd, 0);
    for x in 0..WIDTH {
        rows |= last[x];
        last[x] = last[x].count_ones();
        touched[x] = ((touched[x] - 1) & !touched[x] & fields.occupied(x)).count_ones();
    }
    out.put::<S>(progress.tally >> 8);
    out.put::<S>(spent - progress.links * 4);
    out.put_columns::<S, WIDTH>(last);
    out.put::<S>(only(simd, nonzero::<S>(rows), ((rows - 1) & !rows).count_ones()));
    out.put_columns::<S, WIDTH>(touched);
}

/// What the chain leaves, and how nearly a piece falling into each column would pop it.
#[inline(always)]
fn leftovers<S: Simd>(fields: &Fields<S>, conditions: &Conditions, out: &mut Writer) {
    let connections = fields.connections(conditions.physics.pop_rows);
    let mut nearness = trigger::openings(fields, &connections, conditions, None);
    let (mut heights, mut connected) = (fields.no_cells(), fields.no_cells());
    for x in 0..WIDTH {
        heights[x] = fields.height(x);
        connected[x] = connections.connected(x).count_ones();
        let (one, two) = (nearness[x] & trigger::needing(1), nearness[x] & trigger::needing(2));
        nearness[x] = (one.min(1) * 2).max(two.min(1));
    }
    out.put_columns::<S, WIDTH>(heights);
    colour_layout(fields, &connections, out);
    out.put_columns::<S, WIDTH>(nearness);
    out.put_columns::<S, WIDTH>(connected);
}
