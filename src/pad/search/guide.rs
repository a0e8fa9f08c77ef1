//! Steers the beam toward goals, which the network knows nothing of.
//!
//! Each shape is given a kind before the search. In each position it reserves the orbs of that
//! kind that are nearest to some place for it, and the beam is rewarded for bringing them nearer.
//! The network is shown the rest of the board, as if those orbs were sure to clear; otherwise it
//! would pull them apart into combos of three.

use super::network::ONE;
use super::problem::{Problem, Verdict};
use crate::pad::bits::{self, Planes};
use crate::pad::goal::Want;
use crate::pad::{Most, Orb};
use fearless_simd::dispatch;
use std::cmp::Reverse;

// All in the network's units.
/// For each part of a goal that is met.
const PART: i32 = 4 * ONE;
/// For each step that an orb still lies from its shape.
const STEP: i32 = 2 * ONE;
/// For each step between such an orb and a gap in the shape.
const GAP: i32 = ONE;
/// For each step between the finger and the nearest such orb.
const FETCH: i32 = ONE / 2;
/// How many times as much the shapes count in a pass that insists on them.
const INSISTENCE: i32 = 4;
/// For each point of priority beyond a plain combo's.
const PRIORITY: i32 = 2 * ONE;
/// For each orb cleared beyond three a combo, where orbs count.
const ORB: i32 = ONE;
/// For each combo that the network is shown and the finished shapes spoil.
const SPOILT: i32 = 4 * ONE;

/// A place for a shape, and then the cells within 1, 2, 3 and 4 steps of it.
type Rings = [u64; 5];

/// One shape to build.
#[derive(Clone)]
struct Site {
    /// `None` until it is given one.
    orb: Option<Orb>,
    orbs: usize,
    places: Vec<Rings>,
}

impl Site {
    /// `None` if the board has no place for it.
    fn new(problem: &Problem, orb: Option<Orb>, places: &[u64]) -> Option<Self> {
        let rings = |&(mut reach): &u64| {
            [(); 5].map(|()| {
                let wider = problem.lattice.around(reach);
                std::mem::replace(&mut reach, wider)
            })
        };
        Some(Self {
            orb,
            orbs: places.first()?.count_ones() as usize,
            places: places.iter().map(rings).collect(),
        })
    }

    /// The place clear of `closed` that is the fewest steps from `own`, and those steps. So many
    /// `spare` orbs come for nothing.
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

pub(super) struct Guide<'a> {
    problem: &'a Problem<'a>,
    sites: Vec<Site>,
    /// The kinds whose combos are worth having, with their counts less what the shapes take.
    pub kinds: Vec<(Orb, usize)>,
    /// The combos that there are orbs for, beside the shapes.
    pub combos: usize,
    pub insists: bool,
}

/// A site for each shape that the aims call for, those with the least choice first.
fn sites(problem: &Problem) -> Vec<Site> {
    let mut sites = Vec::new();
    for aim in &problem.aims {
        let site = match aim.want {
            Want::Shape { shape, orb, .. } => Site::new(problem, orb, shape.places(problem.size)),
            Want::Connected { orb, orbs } => {
                Site::new(problem, orb, &blocks(problem, orbs.max(problem.rules.min_match)))
            }
            _ => None,
        };
        sites.extend(site.into_iter().flat_map(|site| vec![site; aim.parts]));
    }
    sites.sort_by_key(|site| (site.orb.is_none(), Reverse(site.orbs)));
    sites
}

impl<'a> Guide<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let (mut kinds, mut sites) = (problem.stock.kinds.clone(), sites(problem));
        let least = problem.rules.min_match;
        // Each takes the kind that loses the least by it, and of those the one that is nearest.
        sites.retain_mut(|site| {
            let price = |&(orb, count): &(Orb, usize)| {
                let lost = (count / least) as i32 - ((count - site.orbs) / least) as i32 - 1;
                let (weight, own) =
                    (problem.weights[orb as usize], bits::holding(&problem.board.planes, orb));
                (weight < 0, lost * weight, site.nearest(own, 0, 0).0)
            };
            let suits = |kind: &&mut (Orb, usize)| {
                kind.1 >= site.orbs && site.orb.is_none_or(|orb| orb == kind.0)
            };
            let Some(kind) = kinds.iter_mut().filter(suits).min_by_key(|kind| price(kind)) else {
                return false;
            };
            (site.orb, kind.1) = (Some(kind.0), kind.1 - site.orbs);
            true
        });
        let combos = kinds.iter().map(|kind| kind.1 / least).sum();
        let is_wanted = |kind: Orb| {
            problem.weights[kind as usize] > 0
                || problem.aims.iter().any(|aim| match &aim.want {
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
                let site = Site::new(problem, Some(orb), &blocks(problem, least));
                sites.extend(site.into_iter().flat_map(|site| vec![site; count / least]));
            }
        }
        Self { problem, sites, kinds, combos, insists: false }
    }

    /// What to add to the network's rating of a plain problem's board.
    #[inline(always)]
    pub(super) fn plain(&self, worth: i32, combos: i32) -> i32 {
        if self.problem.request.most == Most::Orbs { ORB * (worth - 3 * combos) } else { 0 }
    }

    /// For any other problem's board.
    pub(super) fn view(&self, planes: Planes, at: u8, verdict: &Verdict) -> View {
        let whole = View {
            planes,
            left: verdict.left,
            combos: verdict.combos,
            bonus: self.for_value(verdict),
        };
        if self.sites.is_empty() {
            return whole;
        }
        dispatch!(self.problem.level, _ => self.beside_shapes(whole, at))
    }

    #[inline(always)]
    fn beside_shapes(&self, whole: View, at: u8) -> View {
        let (Problem { rules, lattice, .. }, mut combos) = (self.problem, 0);
        let (price, reserved) = self.reserve(&whole.planes, at);
        let left = rules.settle(lattice, whole.planes, reserved, |_, _| combos += 1);
        let spoilt =
            if price == 0 { (combos + self.sites.len()).saturating_sub(whole.combos) } else { 0 };
        let price = price + SPOILT * spoilt as i32;
        let bonus = whole.bonus - price * if self.insists { INSISTENCE } else { 1 };
        View { planes: bits::mapped(whole.planes, |plane| plane & !reserved), left, combos, bonus }
    }

    #[inline(always)]
    fn for_value(&self, verdict: &Verdict) -> i32 {
        let combos = verdict.combos as i32;
        let for_aim = |want: &Want| match *want {
            Want::Exactly(count) => -3 * PART * (combos - count as i32).max(0),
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

    /// Lets each shape in turn take the place and the orbs that are nearest to each other. Returns
    /// the price of the work that is left, and those orbs.
    #[inline(always)]
    fn reserve(&self, planes: &Planes, at: u8) -> (i32, u64) {
        // Shapes of one kind mustn't touch, or they would be one combo.
        let (mut taken, mut touched, mut reserved, mut price) = (0, [0; 12], 0, 0);
        let (lattice, finger) = (self.problem.lattice, 1 << at);
        for site in &self.sites {
            let orb = site.orb.unwrap_or(Orb::Unknown);
            let own = bits::holding(planes, orb) & !reserved;
            // The held orb can be brought last, from anywhere, so how far it is doesn't count.
            let (held, lying) = (own & finger, own & !finger);
            let (steps, rings) =
                site.nearest(lying, held.count_ones(), taken | touched[orb as usize]);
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
            while wanted > 0 && reach != lattice.all {
                (reach, price) = (lattice.around(reach), price + GAP * wanted as i32);
                for bit in bits::each(own & reach & !reserved).take(wanted) {
                    (reserved, wanted) = (reserved | 1 << bit, wanted - 1);
                }
            }
        }
        let (astray, mut reach) = (reserved & !taken & !finger, finger);
        while astray != 0 && astray & reach == 0 {
            (reach, price) = (lattice.around(reach), price + FETCH);
        }
        (price, reserved)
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
