//! The signs that a pair was dealt: NEXT moves on, and a piece comes in at the top of the field.

use crate::puyo::{Cell, Colour, Pair, VISIBLE, WIDTH};
use crate::vision::{Beliefs, Picture};
use std::time::Duration;

/// NEXT is believed once it has shown one pair this long. Half slid, it shows a false pair for up
/// to 140 ms.
const STEADY: Duration = Duration::from_millis(170);
/// The longest that NEXT takes to move on.
const SLIDE: Duration = Duration::from_millis(350);
/// A pair that left NEXT longer ago than this was not dealt: its round is over.
const FORGOTTEN: Duration = Duration::from_secs(2);
/// A deal is known this long after it happened, at the latest.
pub(super) const KNOWN_AFTER: Duration = Duration::from_millis(700);
/// A new pair is first seen in one of this many rows at the top.
const TOP_ROWS: usize = 3;

/// NEXT showed another pair from `at` on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct NextChange {
    pub at: Duration,
    /// The pair that left NEXT for the field.
    pub dealt: Option<Pair>,
    pub next: Pair,
}

/// A pair, and when NEXT first and last showed it.
#[derive(Clone, Copy)]
struct Shown {
    pair: Pair,
    first: Duration,
    last: Duration,
}

#[derive(Default)]
pub(super) struct NextWatcher {
    believed: Option<Shown>,
    newcomer: Option<Shown>,
}

impl NextWatcher {
    pub(super) fn watch(&mut self, at: Duration, beliefs: &Beliefs) -> Option<NextChange> {
        let [axis, child] = beliefs.next.first()?.map(|half| half.cell().and_then(Cell::colour));
        let pair = Pair { axis: axis?, child: child? };
        if let Some(believed) = self.believed.as_mut().filter(|believed| believed.pair == pair) {
            (believed.last, self.newcomer) = (at, None);
            return None;
        }
        let same = self.newcomer.filter(|shown| shown.pair == pair && at < shown.last + STEADY);
        let shown = Shown { pair, first: same.map_or(at, |shown| shown.first), last: at };
        self.newcomer = Some(shown);
        if at < shown.first + STEADY {
            return None;
        }
        let old = self.believed.replace(shown).filter(|old| shown.first < old.last + FORGOTTEN);
        let began = old.map_or(shown.first, |old| old.last.max(shown.first.saturating_sub(SLIDE)));
        Some(NextChange { at: began, dealt: old.map(|old| old.pair), next: pair })
    }
}

/// A piece near the top of the field, in a cell where the frame before had none of its colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub at: Duration,
    pub x: u8,
    pub y: u8,
    pub colour: Colour,
}

pub(super) fn arrivals(
    at: Duration,
    before: &Picture,
    now: &Picture,
) -> impl Iterator<Item = Arrival> {
    let cells = (0..WIDTH).flat_map(|x| (VISIBLE - TOP_ROWS..VISIBLE).map(move |y| (x, y)));
    cells.filter(|&(x, y)| before.get(x, y) != now.get(x, y)).filter_map(move |(x, y)| {
        Some(Arrival { at, x: x as u8, y: y as u8, colour: now.get(x, y)?.colour()? })
    })
}
