//! Tells which piece of a pair is the axis, which the board doesn't show once the pair is down.

use super::deals::Arrival;
use super::history::Landed;
use super::hypothesis::wrong_pieces;
use crate::puyo::{Pair, Placement, VISIBLE, WIDTH};
use std::time::Duration;

/// A pair may appear this long before the field is taken to be at rest.
const EARLY: Duration = Duration::from_millis(100);

pub(super) struct AxisFinder<'a> {
    arrivals: &'a [Arrival],
    /// Whether NEXT announced most of the pairs. If not, its box is missing or is another's.
    trusts_next: bool,
    /// The column in which most pairs appeared.
    pub spawn: Option<usize>,
}

/// The pair that NEXT gave for this move, if it has the colours that landed.
fn announced(landed: &Landed) -> Option<Pair> {
    landed.dealt.or(landed.next).filter(|&pair| wrong_pieces(pair, landed.pair) == 0)
}

impl<'a> AxisFinder<'a> {
    /// `arrivals` are in order of time.
    pub(super) fn new<'m>(
        moves: impl Iterator<Item = &'m Landed>,
        arrivals: &'a [Arrival],
    ) -> Self {
        let mut finder = Self { arrivals, trusts_next: false, spawn: None };
        let (mut count, mut matches, mut appeared) = (0, 0, [0; WIDTH]);
        for landed in moves {
            (count, matches) = (count + 1, matches + usize::from(announced(landed).is_some()));
            finder.first_seen(landed).for_each(|piece| appeared[usize::from(piece.x)] += 1);
        }
        finder.trusts_next = 2 * matches >= count;
        finder.spawn = (0..WIDTH).filter(|&x| appeared[x] > 0).max_by_key(|&x| appeared[x]);
        finder
    }

    /// The pieces of this move's pair, in the first frame that shows any.
    fn first_seen(&self, landed: &Landed) -> impl Iterator<Item = &Arrival> {
        let first = self.arrivals.partition_point(|piece| piece.at + EARLY < landed.began);
        let during = self.arrivals[first..].iter().take_while(|piece| piece.at <= landed.at);
        // Before this turn, only a piece at the spawn cell can be this pair's and not the last one's.
        let pieces = during.filter(|piece| {
            landed.pair.colours().contains(&piece.colour)
                && (piece.at > landed.began || self.is_at_spawn(piece))
                && usize::from(piece.y) >= landed.before.height(piece.x.into())
        });
        let at = pieces.clone().next().map(|piece| piece.at);
        pieces.take_while(move |piece| Some(piece.at) == at)
    }

    fn is_at_spawn(&self, piece: &Arrival) -> bool {
        Some(piece.x.into()) == self.spawn && usize::from(piece.y) == VISIBLE - 1
    }

    pub(super) fn was_announced(&self, landed: &Landed) -> bool {
        self.trusts_next && announced(landed).is_some()
    }

    /// Whether the pair was seen to leave NEXT or, where NEXT is of no use, to appear.
    pub(super) fn saw_deal(&self, landed: &Landed) -> bool {
        self.was_announced(landed)
            || self.first_seen(landed).any(|piece| Some(piece.x.into()) == self.spawn)
    }

    /// The move with its true axis, if anything tells it. A pair appears with the axis below, and
    /// turns round it. The first pair of a round may never have been in NEXT.
    pub(super) fn oriented(&self, landed: &Landed, is_first: bool) -> Option<(Pair, Placement)> {
        let &Landed { pair, placement, .. } = landed;
        let from_spawn = |piece: &&Arrival| {
            (piece.y, usize::from(piece.x).abs_diff(self.spawn.unwrap_or_default()))
        };
        let by_sight = self.first_seen(landed).min_by_key(from_spawn).map(|piece| piece.colour);
        let is_told = self.trusts_next && (landed.dealt.is_some() || !is_first);
        let by_next = announced(landed).filter(|_| is_told).map(|pair| pair.axis);
        // A piece that comes in alone is surer than NEXT, which may be a deal behind.
        let is_plain = self.first_seen(landed).all(|piece| {
            self.is_at_spawn(piece) && usize::from(piece.y) > landed.before.height(piece.x.into())
        });
        let axis = by_sight
            .filter(|_| is_plain)
            .or(by_next)
            .or(by_sight)
            .or(pair.is_double().then_some(pair.axis))?;
        Some(if axis == pair.axis {
            (pair, placement)
        } else {
            (Pair { axis, child: pair.axis }, placement.swapped())
        })
    }
}
