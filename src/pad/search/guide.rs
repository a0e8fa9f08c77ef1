//! Steers the beam toward goals, which the network knows nothing of. A shape is made all at once,
//! so the beam is also rewarded for bringing its orbs near to some place for it.

use super::network::ONE;
use super::problem::{Problem, Verdict};
use crate::pad::bits::{self, Planes};
use crate::pad::goal::Want;
use crate::pad::{Most, Orb};
use fearless_simd::dispatch;

// All in the network's units.
/// For each part of a goal that is met.
const PART: i32 = 6 * ONE;
/// For each step that an orb still lies from its shape.
const STEP: i32 = 2 * ONE;
/// For each point of priority beyond a plain combo's.
const PRIORITY: i32 = 2 * ONE;
/// For each orb cleared beyond three a combo, where orbs count.
const ORB: i32 = ONE;

/// A place for a shape, and then the cells within 1, 2, 3 and 4 steps of it.
type Rings = [u64; 5];

struct Site {
    /// The index of its aim.
    aim: usize,
    orbs: u32,
    kinds: Vec<Orb>,
    places: Vec<Rings>,
}

pub(super) struct Guide<'a> {
    problem: &'a Problem<'a>,
    sites: Vec<Site>,
    /// The kinds whose combos are worth having, with their counts.
    pub kinds: Vec<(Orb, usize)>,
}

impl<'a> Guide<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let site = |(aim, want): (usize, &Want)| {
            let (orb, places) = match *want {
                Want::Shape { shape, orb, .. } => (orb, shape.places(problem.size).to_vec()),
                Want::Connected { orb, orbs } => (orb, blocks(problem, orbs)),
                _ => return None,
            };
            let orbs = places.first()?.count_ones();
            let suits = |kind: &&(Orb, usize)| {
                kind.1 >= orbs as usize && orb.is_none_or(|orb| orb == kind.0)
            };
            let kinds = problem.stock.kinds.iter().filter(suits).map(|kind| kind.0).collect();
            let rings = |mut reach: u64| {
                [(); 5].map(|()| {
                    let wider = problem.lattice.around(reach);
                    std::mem::replace(&mut reach, wider)
                })
            };
            Some(Site { aim, orbs, kinds, places: places.into_iter().map(rings).collect() })
        };
        let wants = || problem.aims.iter().map(|aim| &aim.want);
        let mut sites: Vec<_> = wants().enumerate().filter_map(site).collect();
        // Those with the least choice take their orbs first.
        sites.sort_by_key(|site| (site.kinds.len(), std::cmp::Reverse(site.orbs)));
        let is_wanted = |&&(kind, _): &&(Orb, usize)| {
            problem.weights[kind as usize] > 0
                || wants().any(|want| match want {
                    Want::Shape { .. } | Want::Connected { .. } => false,
                    Want::Combos { orb, .. } => orb.is_none_or(|orb| orb == kind),
                    Want::Colours { among, .. } => among.contains(&kind),
                    Want::Exactly(_) | Want::Left(_) => true,
                })
        };
        Self {
            problem,
            sites,
            kinds: problem.stock.kinds.iter().filter(is_wanted).copied().collect(),
        }
    }

    /// What to add to the network's rating of a plain problem's board.
    #[inline(always)]
    pub(super) fn plain(&self, worth: i32, combos: i32) -> i32 {
        if self.problem.request.most == Most::Orbs { ORB * (worth - 3 * combos) } else { 0 }
    }

    /// What to add to the network's rating of any other board.
    pub(super) fn bonus(&self, planes: &Planes, verdict: &Verdict) -> i32 {
        dispatch!(self.problem.level, _ => self.for_value(verdict) - STEP * self.distance(planes, verdict))
    }

    #[inline(always)]
    fn for_value(&self, verdict: &Verdict) -> i32 {
        let combos = verdict.combos as i32;
        let for_aim = |want: &Want| match *want {
            Want::Exactly(count) => -2 * PART * (combos - count as i32).max(0),
            Want::Left(most) => {
                let over = (bits::occupied(&verdict.left).count_ones() as i32 - most as i32).max(0);
                -ORB * (over + 3 * combos)
            }
            _ => 0,
        };
        let for_value = match self.problem.request.most {
            Most::Orbs => self.plain(verdict.value, combos),
            _ => PRIORITY * (verdict.value - combos),
        };
        PART * verdict.credits()
            + for_value
            + self.problem.aims.iter().map(|aim| for_aim(&aim.want)).sum::<i32>()
    }

    /// The steps between the unmade shapes and their orbs, with each shape in turn taking the
    /// place and the orbs that are nearest to each other.
    #[inline(always)]
    fn distance(&self, planes: &Planes, verdict: &Verdict) -> i32 {
        // Shapes of one kind mustn't touch, or they would be one combo.
        let (mut taken, mut touched, mut spent, mut total) = (0, [0; 12], 0, 0);
        for site in &self.sites {
            let parts = self.problem.aims[site.aim].parts;
            let is_met = usize::from(verdict.met[site.aim]) == parts;
            for _ in 0..if is_met && self.sites.len() == 1 { 0 } else { parts } {
                let mut best = (5 * site.orbs, Orb::Empty, &[0; 5]);
                for &orb in &site.kinds {
                    let (own, closed) =
                        (bits::holding(planes, orb) & !spent, taken | touched[orb as usize]);
                    if own.count_ones() < site.orbs {
                        continue;
                    }
                    for rings in &site.places {
                        let mut steps = site.orbs - (own & rings[0]).count_ones();
                        if steps < best.0 && rings[0] & closed == 0 {
                            for ring in &rings[1..] {
                                steps += site.orbs.saturating_sub((own & ring).count_ones());
                            }
                            best = if steps < best.0 { (steps, orb, rings) } else { best };
                        }
                    }
                }
                let (steps, orb, rings) = best;
                total += if is_met { 0 } else { steps as i32 };
                taken |= rings[0];
                touched[orb as usize] |= rings[1];
                let (own, mut wanted) = (bits::holding(planes, orb), site.orbs as usize);
                for ring in rings {
                    for bit in bits::each(own & ring & !spent).take(wanted) {
                        spent |= 1 << bit;
                        wanted -= 1;
                    }
                }
            }
        }
        total
    }
}

/// Compact places for one combo of this many orbs: bands of rows, filled column by column.
fn blocks(problem: &Problem, orbs: usize) -> Vec<u64> {
    let (size, lattice) = (problem.size, problem.lattice);
    let bands = size.cells().flat_map(|corner| (1..=size.height()).map(move |rows| (corner, rows)));
    let block = |([x, y], rows): ([usize; 2], usize)| {
        let mut cells = (0..orbs).map(|index| [x + index / rows, y + index % rows]);
        cells.try_fold(0, |all, cell| size.holds(cell).then(|| all | 1 << size.bit(cell)))
    };
    let all_match = |&cells: &u64| lattice.runs(lattice.links(&[cells, 0, 0, 0], cells)) == cells;
    bands.filter_map(block).filter(all_match).collect()
}
