//! Makes every child of the beam's boards, and credits the chains that they fire.

use super::{AXIS, Beam, CHILD, Entry, Fired, PLACEMENT_BITS, Parents, Policy};
use crate::planner::children::Children;
use crate::planner::reward::Goal;
use crate::puyo::lanes::{self, Fields, Lanes, Mask, Progress, Reach, Tally};
use crate::puyo::{Chain, Moves, Pair, Placement, WIDTH};
use fearless_simd::{Simd, dispatch, prelude::*};

/// Set in the tag of a move that was pruned. Its chain still counts, but its board is not kept.
const PRUNED: u16 = 1 << 15;

impl Beam {
    pub(super) fn expand(&mut self, policy: &Policy, pairs: &[Pair], is_pruned: bool) {
        self.children.len = 0;
        dispatch!(policy.conditions.level, simd => self.expand_with(simd, policy, pairs, is_pruned));
    }

    #[inline(always)]
    fn expand_with<S: Simd>(&mut self, simd: S, policy: &Policy, pairs: &[Pair], is_pruned: bool) {
        let Self { parents, cascade, children, .. } = self;
        let physics = policy.conditions.physics;
        let mut outcomes = Outcomes {
            policy,
            pairs,
            parents,
            children,
            entries: &self.entries,
            fired: &mut self.fired,
            depth: self.depth,
            factor: policy.reward.map_or(1.0, |reward| reward.after(self.depth)),
        };
        for at in (0..parents.len).step_by(lanes::count::<S>()) {
            let present = lanes::before(simd, at, parents.len);
            let reach = Reach::of(&parents.fields(simd, at), &policy.conditions.rules);
            let axis = lanes::load(simd, parents.row(AXIS), at);
            let child = lanes::load(simd, parents.row(CHILD), at);
            let parent = lanes::numbered(simd, at) << PLACEMENT_BITS;
            for placement in
                lanes::each_bit(u32::from(Moves::ALL).into()).map(Placement::from_index)
            {
                let legal = present & distinct(&reach, axis, child, placement);
                if legal.all_false() {
                    continue;
                }
                let wanted =
                    if is_pruned { legal & self.pruning.wants(simd, placement, at) } else { legal };
                self.placed += u64::from(wanted.to_bitmask().count_ones());
                let mut fields = parents.fields(simd, at);
                place(&mut fields, axis, child, placement);
                let tag = parent | placement.index() as u16;
                let start = Progress::start(simd, wanted.select(tag, tag | PRUNED));
                let quiet = cascade.offer(&fields, legal, start, physics, Tally::Score);
                outcomes.keep(&fields, quiet & wanted & outcomes.alive(&fields), tag);
                while cascade.is_full() {
                    outcomes.step(simd, cascade);
                }
            }
        }
        while !cascade.is_empty() {
            outcomes.step(simd, cascade);
        }
    }
}

/// The boards on which this placement can be made. A pair of one colour takes only one of two
/// placements that are alike.
#[inline(always)]
pub(super) fn distinct<S: Simd>(
    reach: &Reach<S>,
    axis: Lanes<S>,
    child: Lanes<S>,
    placement: Placement,
) -> Mask<S> {
    let allowed = reach.allows(placement);
    if placement.rot() >= 2 { allowed & axis.simd_ne(child) } else { allowed }
}

#[inline(always)]
fn place<S: Simd>(fields: &mut Fields<S>, axis: Lanes<S>, child: Lanes<S>, placement: Placement) {
    let (axis, child) = ((placement.x(), axis), (placement.child_x(), child));
    for (x, code) in if placement.rot() == 2 { [child, axis] } else { [axis, child] } {
        fields.fill(x % WIDTH, fields.top(x % WIDTH), code);
    }
}

/// Where placed boards go: on to be rated, or into the record of chains.
struct Outcomes<'a> {
    policy: &'a Policy<'a>,
    pairs: &'a [Pair],
    parents: &'a Parents,
    entries: &'a [Entry],
    children: &'a mut Children,
    fired: &'a mut [Option<Fired>],
    depth: usize,
    /// The discount at this depth.
    factor: f32,
}

impl Outcomes<'_> {
    #[inline(always)]
    fn alive<S: Simd>(&self, fields: &Fields<S>) -> Mask<S> {
        let rules = &self.policy.conditions.rules;
        (fields.occupied(rules.spawn()) >> (u32::from(rules.death_row) - 1)).simd_eq(0)
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, fields: &Fields<S>, which: Mask<S>, tag: Lanes<S>) {
        if which.any_true() {
            self.children.append(fields, [tag, fields.hash()], which);
        }
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, cascade: &mut lanes::Cascade) {
        cascade.step(
            simd,
            self.policy.conditions.physics,
            Tally::Score,
            #[inline(always)]
            |fields, ended, progress| {
                let ended = ended & self.alive(fields);
                let tidying = progress.links.simd_le(self.policy.tidy_links as u16);
                self.keep(fields, ended & tidying & progress.tag.simd_lt(PRUNED), progress.tag);
                for lane in lanes::each_bit(ended.to_bitmask()) {
                    let score = 10 * u32::from(progress.tally[lane]);
                    self.credit(
                        progress.tag[lane] & !PRUNED,
                        Chain { links: progress.links[lane].into(), score },
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn credit(&mut self, tag: u16, chain: Chain) {
        let parent = usize::from(tag >> PLACEMENT_BITS);
        let Entry { line, origin, .. } = self.entries[parent];
        let worth = match self.policy.reward {
            Some(_) if self.policy.goal.is_met_by(chain) => (Goal::POINTS * self.factor) as u32,
            Some(reward) => (reward.of(chain) * self.factor) as u32,
            None => chain.links << 20 | chain.score,
        };
        let best = &mut self.fired[usize::from(line)];
        let better = best.as_ref().is_none_or(|best| {
            worth > best.worth
                || (worth == best.worth && best.depth == self.depth && tag < best.tag)
        });
        if better {
            *best = Some(Fired {
                chain,
                worth,
                origin,
                before: self.parents.board(parent),
                pair: self.pairs[usize::from(line)],
                placement: Placement::from_index(usize::from(tag) % (1 << PLACEMENT_BITS)),
                depth: self.depth,
                tag,
            });
        }
    }
}
