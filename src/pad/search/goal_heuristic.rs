//! Steers the beam toward goals, which the network knows nothing of.
//!
//! Each shape is given a kind before the search. In each position the shape reserves the orbs of that
//! kind that are nearest to some place for it, and the beam is rewarded for bringing them nearer.
//! The network is shown the rest of the board, as if those orbs were sure to clear; otherwise it
//! would pull them apart into combos of three.

use super::network::ONE;
use super::problem::{Evaluation, Problem};
use crate::pad::bits::{self, Planes};
use crate::pad::goal::Want;
use crate::pad::{Most, Orb};
use fearless_simd::dispatch;
use std::cmp::Reverse;

// The bonuses and penalties that are added to a rating, in the network's units.

/// The bonus for each part of a goal that is met.
const PART: i32 = 4 * ONE;
/// The penalty for each step that an orb still lies from its shape.
const STEP: i32 = 2 * ONE;
/// The penalty for each step between such an orb and a gap in the shape.
const GAP: i32 = ONE;
/// The penalty for each step between the finger and the nearest such orb.
const FINGER_STEP: i32 = ONE / 2;
/// How many times as much the shapes count in a pass that concentrates on them.
const GOALS_FIRST_FACTOR: i32 = 4;
/// The bonus for each point of priority beyond a plain combo's.
const PRIORITY: i32 = 2 * ONE;
/// The bonus for each orb cleared beyond three a combo, where orbs count.
const ORB: i32 = ONE;
/// The penalty for each combo that the network is shown and the finished shapes spoil.
const SPOILT: i32 = 4 * ONE;

/// A place for a shape, and then the cells within 1, 2, 3 and 4 steps of it.
type Rings = [u64; 5];

/// One shape to build.
#[derive(Clone)]
struct ShapeTarget {
    /// `None` until a kind is chosen for the shape.
    orb: Option<Orb>,
    orbs: usize,
    places: Vec<Rings>,
}

impl ShapeTarget {
    /// `None` if the board has no place for it.
    fn new(problem: &Problem, orb: Option<Orb>, places: &[u64]) -> Option<Self> {
        let rings = |&(mut reach): &u64| {
            [(); 5].map(|()| {
                let wider = problem.masks.around(reach);
                std::mem::replace(&mut reach, wider)
            })
        };
        Some(Self {
            orb,
            orbs: places.first()?.count_ones() as usize,
            places: places.iter().map(rings).collect(),
        })
    }

    /// Returns the fewest steps that bring `own` orbs to a place outside `closed`, and that place.
    /// The steps of `spare` of the orbs are not counted.
    #[inline(always)]
    fn nearest(&self, own: u64, spare: u32, closed: u64) -> (u32, &Rings) {
        let orbs = self.orbs as u32 - spare;
        let mut best = (5 * orbs + 1, &[0; 5]);
        for rings in &self.places {
            let mut steps = orbs.saturating_sub((own & rings[0]).count_ones());
            if steps < best.0 && rings[0] & closed == 0 {
                for ring in &rings[1..] {
                    steps += orbs.saturating_sub((own & ring).count_ones());
                }
                best = if steps < best.0 { (steps, rings) } else { best };
            }
        }
        best
    }
}

/// What the network is to see of a position, and what to add to its rating.
pub(super) struct View {
    pub planes: Planes,
    pub left: Planes,
    pub combos: usize,
    pub bonus: i32,
}

pub(super) struct GoalHeuristic<'a> {
    pub problem: &'a Problem<'a>,
    targets: Vec<ShapeTarget>,
    /// The kinds whose combos are worth having, with their counts less what the shapes take.
    pub kinds: Vec<(Orb, usize)>,
    /// The combos that there are orbs for, beside the shapes.
    pub combos: usize,
    pub goals_first: bool,
}

/// A target for each shape that the goals call for, those with the least choice first.
fn targets(problem: &Problem) -> Vec<ShapeTarget> {
    let mut targets = Vec::new();
    for goal in &problem.goals {
        let target = match goal.want {
            Want::Shape { shape, orb, .. } => {
                ShapeTarget::new(problem, orb, shape.places(problem.size))
            }
            Want::Connected { orb, orbs } => {
                ShapeTarget::new(problem, orb, &blocks(problem, orbs.max(problem.rules.min_match)))
            }
            _ => None,
        };
        targets.extend(target.into_iter().flat_map(|target| vec![target; goal.parts]));
    }
    targets.sort_by_key(|target| (target.orb.is_none(), Reverse(target.orbs)));
    targets
}

impl<'a> GoalHeuristic<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let (mut kinds, mut targets) = (problem.counts.kinds.clone(), targets(problem));
        let least = problem.rules.min_match;
        // Each shape gets the kind that loses the fewest combos by it; ties go to the nearest orbs.
        targets.retain_mut(|target| {
            let price = |&(orb, count): &(Orb, usize)| {
                let lost = (count / least) as i32 - ((count - target.orbs) / least) as i32 - 1;
                let (weight, own) =
                    (problem.weights[orb as usize], bits::holding(&problem.board.planes, orb));
                (weight < 0, lost * weight, target.nearest(own, 0, 0).0)
            };
            let suits = |kind: &&mut (Orb, usize)| {
                kind.1 >= target.orbs && target.orb.is_none_or(|orb| orb == kind.0)
            };
            let Some(kind) = kinds.iter_mut().filter(suits).min_by_key(|kind| price(kind)) else {
                return false;
            };
            (target.orb, kind.1) = (Some(kind.0), kind.1 - target.orbs);
            true
        });
        let combos = kinds.iter().map(|kind| kind.1 / least).sum();
        let is_wanted = |kind: Orb| {
            problem.weights[kind as usize] > 0
                || problem.goals.iter().any(|goal| match &goal.want {
                    Want::Shape { .. } | Want::Connected { .. } => false,
                    Want::Combos { orb, .. } => orb.is_none_or(|orb| orb == kind),
                    Want::Colours { among, .. } => among.contains(&kind),
                    Want::Exactly(_) | Want::Left(_) => true,
                })
        };
        kinds.retain(|&(kind, count)| count >= least && is_wanted(kind));
        if least > 3 {
            // The network knows only combos of three, so longer ones are all built as shapes.
            for (orb, count) in kinds.drain(..) {
                let target = ShapeTarget::new(problem, Some(orb), &blocks(problem, least));
                targets.extend(target.into_iter().flat_map(|target| vec![target; count / least]));
            }
        }
        Self { problem, targets, kinds, combos, goals_first: false }
    }

    /// What to add to the network's rating of a plain problem's board.
    #[inline(always)]
    pub(super) fn plain(&self, score: i32, combos: i32) -> i32 {
        if self.problem.request.most == Most::Orbs { ORB * (score - 3 * combos) } else { 0 }
    }

    /// The view of a board in a problem that has goals, priorities or other rules.
    pub(super) fn view(&self, planes: Planes, at: u8, evaluation: &Evaluation) -> View {
        let whole = View {
            planes,
            left: evaluation.left,
            combos: evaluation.combos,
            bonus: self.for_value(evaluation),
        };
        if self.targets.is_empty() {
            return whole;
        }
        dispatch!(self.problem.level, _ => self.beside_shapes(whole, at))
    }

    #[inline(always)]
    fn beside_shapes(&self, whole: View, at: u8) -> View {
        let (Problem { rules, masks, .. }, mut combos) = (self.problem, 0);
        let (price, reserved) = self.reserve(&whole.planes, at);
        let left = rules.settle(masks, whole.planes, reserved, |_, _| combos += 1);
        let spoilt =
            if price == 0 { (combos + self.targets.len()).saturating_sub(whole.combos) } else { 0 };
        let price = price + SPOILT * spoilt as i32;
        let bonus = whole.bonus - price * if self.goals_first { GOALS_FIRST_FACTOR } else { 1 };
        View { planes: bits::mapped(whole.planes, |plane| plane & !reserved), left, combos, bonus }
    }

    #[inline(always)]
    fn for_value(&self, evaluation: &Evaluation) -> i32 {
        let combos = evaluation.combos as i32;
        let for_goal = |want: &Want| match *want {
            Want::Exactly(count) => -3 * PART * (combos - count as i32).max(0),
            Want::Left(most) => {
                let over =
                    (bits::occupied(&evaluation.left).count_ones() as i32 - most as i32).max(0);
                -ORB * (over + 3 * combos)
            }
            _ => 0,
        };
        let for_value = match self.problem.request.most {
            Most::Orbs => self.plain(evaluation.value, combos),
            _ => PRIORITY * (evaluation.value - combos),
        };
        PART * evaluation.goal_parts()
            + for_value
            + self.problem.goals.iter().map(|goal| for_goal(&goal.want)).sum::<i32>()
    }

    /// Lets each shape in turn take the place and the orbs that are nearest to each other. Returns
    /// the price of the work that is left, and those orbs.
    #[inline(always)]
    fn reserve(&self, planes: &Planes, at: u8) -> (i32, u64) {
        // Shapes of one kind mustn't touch, or they would be one combo.
        let (mut taken, mut touched, mut reserved, mut price) = (0, [0; 12], 0, 0);
        let (masks, finger) = (self.problem.masks, 1 << at);
        for target in &self.targets {
            let orb = target.orb.unwrap_or(Orb::Unknown);
            let own = bits::holding(planes, orb) & !reserved;
            // The held orb can be brought last, from anywhere, so how far it is doesn't count.
            let (held, lying) = (own & finger, own & !finger);
            let (steps, rings) =
                target.nearest(lying, held.count_ones(), taken | touched[orb as usize]);
            taken |= rings[0];
            touched[orb as usize] |= rings[1];
            reserved |= own & rings[0];
            price += STEP * (steps as i32 + i32::from(rings[0] & !own != 0));

            // An orb beside its place may still be far from a gap in it.
            let (mut reach, mut wanted) =
                (rings[0] & !own, (rings[0] & !own).count_ones() as usize);
            if wanted > 0 && held & !reserved != 0 {
                (reserved, wanted) = (reserved | held, wanted - 1);
            }
            while wanted > 0 && reach != masks.all {
                (reach, price) = (masks.around(reach), price + GAP * wanted as i32);
                for bit in bits::each(own & reach & !reserved).take(wanted) {
                    (reserved, wanted) = (reserved | 1 << bit, wanted - 1);
                }
            }
        }
        let (misplaced, mut reach) = (reserved & !taken & !finger, finger);
        while misplaced != 0 && misplaced & reach == 0 {
            (reach, price) = (masks.around(reach), price + FINGER_STEP);
        }
        (price, reserved)
    }
}

/// Compact places for one combo of this many orbs: bands of rows, filled column by column.
fn blocks(problem: &Problem, orbs: usize) -> Vec<u64> {
    let (size, masks) = (problem.size, problem.masks);
    let bands = size.cells().flat_map(|corner| (1..=size.height()).map(move |rows| (corner, rows)));
    let block = |([x, y], rows): ([usize; 2], usize)| {
        let mut cells = (0..orbs).map(|index| [x + index / rows, y + index % rows]);
        cells.try_fold(0, |all, cell| size.holds(cell).then(|| all | 1 << size.bit(cell)))
    };
    let all_match =
        |&cells: &u64| masks.runs(masks.equal_neighbours(&[cells, 0, 0, 0], cells)) == cells;
    bands.filter_map(block).filter(all_match).collect()
}
