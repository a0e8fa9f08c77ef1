//! Finds the chains that lie ready on each board: what pops if up to three pieces of one colour
//! are dropped into one column.

use crate::base::pack::Packer;
use crate::planner::children::Children;
use crate::planner::conditions::Conditions;
use crate::puyo::WIDTH;
use crate::puyo::lanes::{self, Cascade, Cells, Connections, Fields, Lanes, MAX_LANES, Mask};
use crate::puyo::lanes::{Progress, Reach, Tally, each_column, nonzero, only, splat};
use fearless_simd::{Simd, dispatch, prelude::*};
use std::ops::Range;

/// The most pieces that a trigger may lack.
pub(super) const MAX_NEED: usize = 3;
/// The most pieces that may lie on a buried trigger.
pub(super) const DEEPEST: u16 = 2;
/// The first slot for buried triggers. The slots before it are for each column and number of pieces.
const BURIED: usize = WIDTH * MAX_NEED;
/// Boards searched in one go. Their results stay in the cache until they are read.
pub(super) const CHUNK: usize = 512;
/// Bits that an opening takes for each number of pieces: one for each colour.
const COLOURS: u32 = 5;

/// Which chains count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// One piece, into any column.
    OnePiece,
    /// The same, but only chains whose every step pops 4 or 5 pieces.
    OnePieceTidy,
    /// Up to three pieces, into a column that a pair can reach. Pops that nothing rests on are
    /// skipped unseen, so chains of one link, and those that start by clearing garbage, may be
    /// missed.
    Latent,
    /// Those, and the chains that start with a group of three that no piece can be dropped beside.
    LatentOrBuried,
}

impl Scope {
    fn is_latent(self) -> bool {
        matches!(self, Self::Latent | Self::LatentOrBuried)
    }
}

pub(super) struct Triggers {
    cascade: Cascade,
    /// For each slot and each board: `links << 3 | colour code`.
    found: Box<[u16; (BURIED + WIDTH) * CHUNK]>,
    /// The chains that one step of the cascade ended: their places in `found`, and their results.
    ended: Box<[[u16; Cascade::ROOM + MAX_LANES]; 2]>,
}

impl Triggers {
    pub(super) fn new() -> Self {
        const { assert!(CHUNK.is_multiple_of(MAX_LANES)) };
        Self { cascade: Cascade::new(), found: Box::new([0; _]), ended: Box::new([[0; _]; 2]) }
    }

    /// The links and the colour code of the longest chain that exactly `need` pieces in column `x`
    /// set off, for the boards from `at` on in the chunk.
    #[inline(always)]
    pub(super) fn get<S: Simd>(&self, simd: S, x: usize, need: usize, at: usize) -> [Lanes<S>; 2] {
        let found = lanes::load(simd, &self.found[..], (x * MAX_NEED + need - 1) * CHUNK + at);
        [found >> 3, found & 7]
    }

    /// The longest chain whose trigger is buried in column `x`, as `links << 3 | DEEPEST - depth`.
    #[inline(always)]
    pub(super) fn buried<S: Simd>(&self, simd: S, x: usize, at: usize) -> Lanes<S> {
        lanes::load(simd, &self.found[..], (BURIED + x) * CHUNK + at)
    }

    pub(super) fn search(
        &mut self,
        conditions: &Conditions,
        boards: &Children,
        chunk: Range<usize>,
        scope: Scope,
    ) {
        self.found.fill(0);
        // Each arm is compiled apart, with its tally a constant.
        if scope == Scope::OnePieceTidy {
            let tally = Tally::LargestPop;
            dispatch!(conditions.level, simd => self.run(simd, conditions, boards, chunk, scope, tally));
        } else {
            dispatch!(conditions.level, simd => self.run(simd, conditions, boards, chunk, scope, Tally::Nothing));
        }
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        conditions: &Conditions,
        boards: &Children,
        chunk: Range<usize>,
        scope: Scope,
        tally: Tally,
    ) {
        let shortest = if scope.is_latent() { 2 } else { 1 };
        for at in chunk.clone().step_by(lanes::count::<S>()) {
            let mut open = worth_trying(&boards.fields(simd, at), conditions, scope);
            for column in &mut open {
                *column = only(simd, lanes::before(simd, at, chunk.end), *column);
            }
            loop {
                let mut fields = boards.fields(simd, at);
                let (trying, slot, code) = drop_next(&mut fields, &mut open);
                if trying.all_false() {
                    break;
                }
                // The tag is the result's place in `found`; the colour rides in the links' high bits.
                let tag = slot * CHUNK as u16 + lanes::numbered(simd, at - chunk.start);
                let start = Progress { links: code << 13, ..Progress::start(simd, tag) };
                self.cascade.offer(&fields, trying, start, conditions.physics, tally);
                while self.cascade.is_full() {
                    self.step(simd, conditions, tally, shortest);
                }
            }
        }
        if scope == Scope::LatentOrBuried {
            for at in chunk.clone().step_by(lanes::count::<S>()) {
                let present = lanes::before(simd, at, chunk.end);
                let index = lanes::numbered(simd, at - chunk.start);
                self.try_buried(&boards.fields(simd, at), present, index, conditions);
            }
        }
        while !self.cascade.is_empty() {
            self.step(simd, conditions, tally, shortest);
        }
    }

    #[inline(always)]
    fn try_buried<S: Simd>(
        &mut self,
        fields: &Fields<S>,
        present: Mask<S>,
        index: Lanes<S>,
        conditions: &Conditions,
    ) {
        let (simd, connections) = (fields.simd, fields.connections(conditions.physics.pop_rows));
        let mut untried = buried_threes(fields, &connections, conditions);
        loop {
            // The piece nearest the surface, as `depth << 3 | column`.
            let mut next = splat(simd, u16::MAX);
            for x in 0..WIDTH {
                for depth in 0..=DEEPEST {
                    let absent = (untried[x] & (fields.top(x) >> u32::from(depth + 1))).simd_eq(0);
                    next = next.min(absent.select(next, splat(simd, depth << 3 | x as u16)));
                }
            }
            let trying = present & next.simd_ne(u16::MAX);
            if trying.all_false() {
                break;
            }
            let (column, depth) = (next & 7, next >> 3);
            let group = group_at(fields, &connections, column, depth);
            for x in 0..WIDTH {
                untried[x] &= !group[x];
            }
            let tag = (column + BURIED as u16) * CHUNK as u16 + index;
            let links = (splat(simd, DEEPEST) - depth) << 13;
            let start = Progress { links, ..Progress::start(simd, tag) };
            self.cascade.offer_popping(fields, &group, trying, start, conditions.physics);
            while self.cascade.is_full() {
                self.step(simd, conditions, Tally::Nothing, 2);
            }
        }
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, conditions: &Conditions, tally: Tally, shortest: u16) {
        let ([places, results], mut count) = (&mut *self.ended, 0);
        self.cascade.step(
            simd,
            conditions.physics,
            tally,
            #[inline(always)]
            |_, ended, progress| {
                let result = (progress.links << 3) | (progress.links >> 13);
                let counts = ended & result.simd_ge(shortest << 3) & progress.tally.simd_le(5);
                let packer = Packer::new(simd, counts);
                packer.store(progress.tag, places, count);
                packer.store(result, results, count);
                count += packer.count();
            },
        );
        for (&place, &result) in places[..count].iter().zip(results.iter()) {
            let best = &mut self.found[usize::from(place)];
            *best = result.max(*best);
        }
    }
}

#[inline(always)]
fn worth_trying<S: Simd>(fields: &Fields<S>, conditions: &Conditions, scope: Scope) -> Cells<S> {
    let connections = fields.connections(conditions.physics.pop_rows);
    let mut bearing = fields.no_cells();
    for x in 0..WIDTH {
        bearing[x] = (fields.occupied(x) >> 1) & !connections.up[x];
    }
    let latent = scope.is_latent();
    let bearing = connections.grown(&connections.grown(&bearing));
    let mut open = openings(fields, &connections, conditions, latent.then_some(&bearing));
    if latent {
        let reach = Reach::of(fields, &conditions.rules);
        for x in 0..WIDTH {
            open[x] = only(fields.simd, reach.columns[x], open[x]);
        }
    } else {
        for column in &mut open {
            *column &= needing(1);
        }
    }
    open
}

/// The pieces in groups of three that no piece can be dropped beside.
#[inline(always)]
fn buried_threes<S: Simd>(
    fields: &Fields<S>,
    connections: &Connections<S>,
    conditions: &Conditions,
) -> Cells<S> {
    let reach = Reach::of(fields, &conditions.rules);
    let mut landings = [splat(fields.simd, 0); WIDTH + 2];
    for x in 0..WIDTH {
        landings[x + 1] =
            only(fields.simd, reach.columns[x], fields.top(x)) & conditions.physics.pop_rows;
    }
    let mut open = fields.no_cells();
    for x in 0..WIDTH {
        open[x] = landings[x] | (landings[x + 1] >> 1) | landings[x + 2];
    }
    let (open, mut threes) = (connections.grown(&connections.grown(&open)), connections.threes());
    for x in 0..WIDTH {
        threes[x] &= !open[x];
    }
    threes
}

/// The group of up to three that holds the piece with `depth` pieces on it in `column`. With a column
/// past the last, it is empty.
#[inline(always)]
pub(super) fn group_at<S: Simd>(
    fields: &Fields<S>,
    connections: &Connections<S>,
    column: Lanes<S>,
    depth: Lanes<S>,
) -> Cells<S> {
    let mut top = splat(fields.simd, 0);
    for x in 0..WIDTH {
        top |= only(fields.simd, column.simd_eq(x as u16), fields.top(x));
    }
    let mut cell = top >> 1;
    for deeper in 0..DEEPEST {
        cell = depth.simd_gt(deeper).select(cell >> 1, cell);
    }
    let mut cells = fields.no_cells();
    for x in 0..WIDTH {
        cells[x] = only(fields.simd, column.simd_eq(x as u16), cell);
    }
    connections.grown(&connections.grown(&cells))
}

/// The bits of an opening that stand for exactly this many pieces.
pub(super) const fn needing(pieces: u32) -> u16 {
    ((1 << COLOURS) - 1) << ((pieces - 1) * COLOURS)
}

/// For each column, bit `5 * (n - 1) + colour` says that `n` pieces of that colour, and no fewer,
/// make a pop there. With `touching`, only pops that take in one of those cells count.
///
/// No board has a group of four, so the sizes of the groups beside the column's top settle it.
#[inline(always)]
pub(super) fn openings<S: Simd>(
    fields: &Fields<S>,
    connections: &Connections<S>,
    conditions: &Conditions,
    touching: Option<&Cells<S>>,
) -> Cells<S> {
    let (simd, pop_rows) = (fields.simd, conditions.physics.pop_rows);
    let zero = splat(simd, 0);
    // Padded with a wall on each side: column `x` is at `x + 1`.
    let (mut twos, mut threes, mut wanted) =
        ([zero; WIDTH + 2], [zero; WIDTH + 2], [zero; WIDTH + 2]);
    let in_three = connections.threes();
    for x in 0..WIDTH {
        (twos[x + 1], threes[x + 1]) = (connections.connected(x), in_three[x]);
        wanted[x + 1] = match touching {
            Some(cells) => cells[x],
            None => !zero,
        };
    }
    let mut open = fields.no_cells();
    for &colour in &conditions.colours {
        let (code, bit) = (splat(simd, colour.code()), splat(simd, 1 << colour as u32));
        let mut own = [zero; WIDTH + 2];
        for x in 0..WIDTH {
            own[x + 1] = fields.holding_each(x, code) & pop_rows;
        }
        each_column!(x => {
            let top = fields.top(x);
            let (below, left, right) = (own[x + 1] << 1, own[x], own[x + 2]);
            let (left_two, right_two) = (left & twos[x], right & twos[x + 2]);
            let any_two = (below & (twos[x + 1] << 1)) | left_two | right_two;
            let any_three =
                (below & (threes[x + 1] << 1)) | (left & threes[x]) | (right & threes[x + 2]);
            let by_one =
                any_three | (below & left & right) | (two_of::<S>(below, left, right) & any_two);
            let sides = two_of::<S>(below, left | (left >> 1), right | (right >> 1));
            let by_two = any_two | ((left_two | right_two) >> 1) | sides;

            let beside = (left & wanted[x]) | (right & wanted[x + 2]);
            let touch_one = (below & (wanted[x + 1] << 1)) | beside;
            let touch_two = touch_one | (beside >> 1);
            let touch_three = touch_two | (beside >> 2);
            let exactly = [by_one & touch_one, by_two & !by_one & touch_two, touch_three & !by_two];
            for extra in 0..MAX_NEED {
                let pops = nonzero::<S>(exactly[extra] & top & (pop_rows >> extra));
                open[x] |= only(simd, pops, bit << (extra as u32 * COLOURS));
            }
        });
    }
    open
}

#[inline(always)]
pub(super) fn two_of<S: Simd>(a: Lanes<S>, b: Lanes<S>, c: Lanes<S>) -> Lanes<S> {
    (a & b) | (c & (a | b))
}

/// Takes each board's next opening off its list and drops those pieces. Returns the boards that
/// had one, the slot of its result, and its colour's code.
#[inline(always)]
fn drop_next<S: Simd>(
    fields: &mut Fields<S>,
    open: &mut Cells<S>,
) -> (Mask<S>, Lanes<S>, Lanes<S>) {
    let simd = fields.simd;
    let (mut chosen, mut column) = (splat(simd, 0), splat(simd, 0));
    for x in 0..WIDTH {
        let undecided = chosen.simd_eq(0);
        let rest = open[x] & (open[x] - 1);
        chosen = undecided.select(open[x] ^ rest, chosen);
        column = undecided.select(splat(simd, x as u16), column);
        open[x] = undecided.select(rest, open[x]);
    }
    let bit = (chosen - 1).count_ones();
    // `bit / 5`, for numbers below 15.
    let extra = (bit * 13) >> 6;
    let code = bit - extra * COLOURS as u16 + 2;
    let trying = nonzero::<S>(chosen);
    drop_pieces(fields, column, only(simd, trying, extra + 1), code);
    (trying, column * MAX_NEED as u16 + extra, code)
}

/// Drops 0 to 3 pieces of a colour into a column, each of them chosen by the lane.
#[inline(always)]
pub(super) fn drop_pieces<S: Simd>(
    fields: &mut Fields<S>,
    column: Lanes<S>,
    pieces: Lanes<S>,
    code: Lanes<S>,
) {
    // 0, 1, 3 and 7: as many low bits as pieces.
    let stack = pieces * pieces - pieces + pieces.min(1);
    for x in 0..WIDTH {
        let cells = only(fields.simd, column.simd_eq(x as u16), fields.top(x) * stack);
        fields.fill(x, cells, code);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::{Board, Cell, Colour, Rules, plain};
    use proptest::prelude::*;

    /// Drops pieces one by one until something pops.
    fn tried(board: &Board, conditions: &Conditions, x: usize, need: usize, scope: Scope) -> u32 {
        let links = |colour| {
            let mut board = *board;
            for pieces in 1..=need {
                board.push(x, Cell::Piece(colour));
                let result = plain::resolve(&board, &conditions.rules);
                if result.chain.links > 0 {
                    let tidy =
                        scope != Scope::OnePieceTidy || result.popped.iter().all(|&n| n <= 5);
                    return if pieces == need && tidy { result.chain.links } else { 0 };
                }
            }
            0
        };
        Colour::ALL.into_iter().map(links).max().unwrap()
    }

    #[test]
    fn a_covered_group_of_three_is_found_with_its_chain_and_its_depth() {
        let conditions = Conditions::new(Rules::TSU, Colour::ALL.to_vec(), false);
        // Without the three reds, the greens meet.
        for (rows, expected) in [
            ("GB..../RY..../RG..../RGG...", 2 << 3 | (DEEPEST - 1)),
            ("Y...../GB..../RY..../RG..../RGG...", 2 << 3),
            ("B...../Y...../GB..../RY..../RG..../RGG...", 0),
            // A red piece can be dropped beside them.
            ("G...../R...../RG..../RGG...", 0),
        ] {
            let (mut batch, mut triggers) = (Children::new(), Triggers::new());
            batch.push(&rows.parse().unwrap());
            for level in crate::base::simd::levels() {
                let conditions = Conditions { level, ..conditions.clone() };
                triggers.search(&conditions, &batch, 0..1, Scope::LatentOrBuried);
                assert_eq!(triggers.found[BURIED * CHUNK], expected, "{rows}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(40))]

        #[test]
        fn every_scope_and_level_equals_trying_each_drop(
            rules in plain::rules(),
            boards in prop::collection::vec(plain::boards(), 1..70),
        ) {
            let boards: Vec<_> = boards.iter().map(|b| plain::resolve(b, &rules).after).collect();
            let mut batch = Children::new();
            boards.iter().for_each(|board| batch.push(board));
            let mut triggers = Triggers::new();
            for scope in [Scope::OnePiece, Scope::OnePieceTidy, Scope::Latent] {
                let mut results = Vec::new();
                let conditions = Conditions::new(rules, Colour::ALL.to_vec(), true);
                for level in crate::base::simd::levels() {
                    triggers.search(&Conditions { level, ..conditions.clone() }, &batch, 0..batch.len, scope);
                    results.push(triggers.found.clone());
                }
                prop_assert!(results.iter().all(|found| *found == results[0]));
                for (index, board) in boards.iter().enumerate() {
                    let latent = scope == Scope::Latent;
                    if latent && (board.to_string().contains('#') || rules.is_dead(board)) {
                        continue;
                    }
                    for (x, need) in (0..WIDTH).flat_map(|x| (1..=MAX_NEED).map(move |n| (x, n))) {
                        let links = tried(board, &conditions, x, need, scope);
                        let reached = rules.moves(board).iter().any(|p| p.x() == x);
                        let counts = if latent { links >= 2 && reached } else { need == 1 };
                        let found = triggers.found[(x * MAX_NEED + need - 1) * CHUNK + index] >> 3;
                        let expected = if counts { links } else { 0 };
                        prop_assert_eq!(u32::from(found), expected, "{} {} {} {:?}", board, x, need, scope);
                    }
                }
            }
        }
    }
}
