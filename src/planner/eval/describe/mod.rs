//! Works out the features of a vector of boards.

pub(in crate::planner) mod by_colour;
pub(super) mod details;
pub(in crate::planner) mod notes;

use super::features::{Block, COUNT, DETAILED, Detail};
use super::trigger::{self, MAX_NEED, Triggers};
use crate::planner::children::Children;
use crate::planner::conditions::Conditions;
use crate::puyo::lanes::{
    self, Cells, Connections, Fields, Lanes, MAX_LANES, Progress, Reach, Tally,
};
use crate::puyo::lanes::{nonzero, only, splat, total};
use crate::puyo::{VISIBLE, WIDTH};
use by_colour::ColourBlock;
use fearless_simd::{Simd, dispatch, prelude::*};
use notes::Notes;

/// Boards, and the triggers that were found on a chunk of them.
#[derive(Clone, Copy)]
pub(super) struct Searched<'a> {
    pub conditions: &'a Conditions,
    pub boards: &'a Children,
    pub triggers: &'a Triggers,
    /// The chunk's first board.
    pub start: usize,
}

impl Searched<'_> {
    /// Describes the boards from `at` on. With `notes`, the description is detailed.
    pub(super) fn describe(self, at: usize, block: &mut Block, notes: Option<&mut Notes>) {
        // Each arm is compiled apart.
        match notes {
            None => dispatch!(self.conditions.level, simd => self.fill(simd, at, block, None)),
            Some(notes) => {
                dispatch!(self.conditions.level, simd => self.fill(simd, at, block, Some(notes)));
            }
        }
    }

    /// Describes the boards from `at` on in detail, and colour by colour. The game must not be mirrored.
    pub(super) fn describe_by_colour(
        self,
        at: usize,
        block: &mut Block,
        colours: &mut ColourBlock,
    ) {
        dispatch!(self.conditions.level, simd => {
            for lane in (0..MAX_LANES.min(self.boards.len - at)).step_by(lanes::count_of(simd)) {
                let mut out = Writer { block, lane, next: 0, mirrored: false };
                let seen = self.basics(simd, at + lane, Detail::Full, &mut out);
                details::describe(&seen, self.conditions, &mut out);
                let triggers = (self.triggers, at + lane - self.start);
                by_colour::describe(&seen, self.conditions, triggers, (colours, lane));
            }
        });
    }

    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, at: usize, block: &mut Block, mut notes: Option<&mut Notes>) {
        for lane in (0..MAX_LANES.min(self.boards.len - at)).step_by(lanes::count::<S>()) {
            let mirrored = self.conditions.is_mirrored();
            let mut out = Writer { block, lane, next: 0, mirrored };
            let detail = if notes.is_some() { Detail::Full } else { Detail::Basic };
            let seen = self.basics(simd, at + lane, detail, &mut out);
            debug_assert_eq!(out.next, COUNT);
            if let Some(notes) = &mut notes {
                details::describe(&seen, self.conditions, &mut out);
                debug_assert_eq!(out.next, DETAILED);
                notes.write(&seen, at + lane);
            }
        }
    }

    #[inline(always)]
    fn basics<S: Simd>(self, simd: S, at: usize, detail: Detail, out: &mut Writer) -> Seen<S> {
        let (conditions, fields) = (self.conditions, self.boards.fields(simd, at));
        let reach = Reach::of(&fields, &conditions.rules);
        out.put::<S>(splat(simd, conditions.colours.len() as u16));
        outline(simd, &reach, out);
        let connections = fields.connections(conditions.physics.pop_rows);
        colour_layout(&fields, &connections, out);
        let (mut best, by_column) = latent(simd, self.triggers, at - self.start, out);
        let (mut left, mut buried) = (fields, details::Buried::none(&fields));
        if detail == Detail::Full {
            buried = details::Buried::longest(
                &fields,
                &connections,
                self.triggers,
                at - self.start,
                &mut best,
            );
        }
        trigger_position(simd, &best, &reach.heights, out);
        let pieces = only(simd, !buried.chosen, best.need);
        trigger::drop_pieces(&mut left, best.column, pieces, best.code);
        let chain = play_out(&mut left, &buried.group, conditions, out);
        let (left_connections, nearness) = leftovers(&left, conditions, out);
        Seen {
            fields,
            connections,
            reach,
            best,
            by_column,
            buried,
            chain,
            left,
            left_connections,
            nearness,
        }
    }
}

/// What the basic description found on its way.
struct Seen<S: Simd> {
    pub fields: Fields<S>,
    pub connections: Connections<S>,
    pub reach: Reach<S>,
    pub best: Best<S>,
    /// For each column, its longest latent chain, as `links << 3 | colour code`.
    pub by_column: Cells<S>,
    pub buried: details::Buried<S>,
    pub chain: Ends<S>,
    /// The boards that the chain leaves.
    pub left: Fields<S>,
    pub left_connections: Connections<S>,
    /// For each column of those: 2 if one more piece pops there, 1 if two do, or else 0.
    pub nearness: Cells<S>,
}

/// The two ends of a chain.
pub(super) struct Ends<S: Simd> {
    /// The cells that pop first.
    pub first: Cells<S>,
    /// How many pieces of each column pop last.
    pub last: Cells<S>,
}

pub(super) struct Writer<'a> {
    block: &'a mut Block,
    lane: usize,
    next: usize,
    pub mirrored: bool,
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn put<S: Simd>(&mut self, feature: Lanes<S>) {
        lanes::store::<S>(feature, &mut self.block.0[self.next], self.lane);
        self.next += 1;
    }

    #[inline(always)]
    pub(super) fn put_columns<S: Simd, const N: usize>(&mut self, features: [Lanes<S>; N]) {
        for x in 0..N {
            let row = self.next + if self.mirrored { N - 1 - x } else { x };
            lanes::store::<S>(features[x], &mut self.block.0[row], self.lane);
        }
        self.next += N;
    }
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
pub(super) struct Best<S: Simd> {
    pub links: Lanes<S>,
    /// 0 where there is no chain.
    pub need: Lanes<S>,
    pub column: Lanes<S>,
    pub code: Lanes<S>,
}

#[inline(always)]
fn latent<S: Simd>(
    simd: S,
    triggers: &Triggers,
    offset: usize,
    out: &mut Writer,
) -> (Best<S>, Cells<S>) {
    let zero = splat(simd, 0);
    let (mut by_column, mut by_need, mut best) = ([zero; WIDTH], [zero; MAX_NEED], zero);
    let mut coded = [zero; WIDTH];
    for x in 0..WIDTH {
        for need in 1..=MAX_NEED {
            let [links, code] = triggers.get(simd, x, need, offset);
            coded[x] = coded[x].max((links << 3) | code);
            by_need[need - 1] = by_need[need - 1].max(links);
            best = best.max((links << 8) | ((MAX_NEED - need) << 6 | x << 3) as u16 | code);
        }
    }
    let links = best >> 8;
    let mut nearly = zero;
    for x in 0..WIDTH {
        by_column[x] = coded[x] >> 3;
        nearly += only(simd, (by_column[x] + 1).simd_ge(links), by_column[x].min(1));
    }
    out.put_columns::<S, WIDTH>(by_column);
    for need in 0..MAX_NEED {
        out.put::<S>(by_need[need]);
    }
    out.put::<S>(nearly);
    let need = only(simd, nonzero::<S>(links), splat(simd, MAX_NEED as u16) - ((best >> 6) & 3));
    (Best { links, need, column: (best >> 3) & 7, code: best & 7 }, coded)
}

/// Where the trigger lies, and how far below its taller neighbour.
#[inline(always)]
fn trigger_position<S: Simd>(simd: S, best: &Best<S>, heights: &Cells<S>, out: &mut Writer) {
    let zero = splat(simd, 0);
    let (mut here, mut row, mut well) = ([zero; WIDTH], zero, zero);
    for x in 0..WIDTH {
        let chosen = best.column.simd_eq(x as u16) & nonzero::<S>(best.need);
        let rim = heights[x.saturating_sub(1)].max(heights[(x + 1).min(WIDTH - 1)]);
        here[x] = lanes::flag(simd, chosen);
        row |= only(simd, chosen, heights[x]);
        well |= only(simd, chosen, rim.saturating_sub(heights[x]));
    }
    out.put::<S>(best.links);
    out.put::<S>(best.need);
    out.put_columns::<S, WIDTH>(here);
    out.put::<S>(row);
    out.put::<S>(well);
}

/// Runs the chain, with the `buried` cells as part of its first pop. Describes its score, the pieces that it
/// spends beyond four a link, where it ends, and how much of each column's foot it never touches.
#[inline(always)]
fn play_out<S: Simd>(
    fields: &mut Fields<S>,
    buried: &Cells<S>,
    conditions: &Conditions,
    out: &mut Writer,
) -> Ends<S> {
    let (simd, physics) = (fields.simd, conditions.physics);
    let mut progress = Progress::start(simd, splat(simd, 0));
    let (mut last, mut touched, mut spent) = (fields.no_cells(), fields.no_cells(), splat(simd, 0));
    let (mut popped, mut popping) = fields.pops(physics.pop_rows);
    for x in 0..WIDTH {
        popped[x] |= buried[x];
        popping |= nonzero::<S>(buried[x]);
    }
    let first = popped;
    while popping.any_true() {
        progress = progress.stepped(simd, &popped, popping, Tally::Score);
        spent += total::<S>(&popped);
        let holes = fields.holes(&popped, physics);
        for x in 0..WIDTH {
            last[x] = popping.select(popped[x], last[x]);
            touched[x] |= holes[x];
        }
        fields.fall(holes);
        (popped, popping) = fields.pops(physics.pop_rows);
    }
    let mut rows = splat(simd, 0);
    for x in 0..WIDTH {
        rows |= last[x];
        last[x] = last[x].count_ones();
        touched[x] = ((touched[x] - 1) & !touched[x] & fields.occupied(x)).count_ones();
    }
    out.put::<S>(progress.tally >> 8);
    out.put::<S>(spent.saturating_sub(progress.links * 4));
    out.put_columns::<S, WIDTH>(last);
    out.put::<S>(only(simd, nonzero::<S>(rows), ((rows - 1) & !rows).count_ones()));
    out.put_columns::<S, WIDTH>(touched);
    Ends { first, last }
}

/// What the chain leaves, and how nearly a piece falling into each column would pop it.
#[inline(always)]
fn leftovers<S: Simd>(
    fields: &Fields<S>,
    conditions: &Conditions,
    out: &mut Writer,
) -> (Connections<S>, Cells<S>) {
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
    (connections, nearness)
}
