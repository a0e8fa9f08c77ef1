//! Sees the turn change, and reads the NEXT pairs only while they stand still.

use super::reading::pair_of;
use super::vote::{Ballot, Voting};
use super::{Picture, Reading};
use crate::files::text::typed_by_name;
use crate::puyo::{Cell, Pair, VISIBLE};
use std::time::Duration;

/// The background must show for this long: a glitched frame is shorter.
const SHORTEST_BLANK: Duration = Duration::from_millis(12);
/// A second NEXT box that isn't read by now is done without.
const SECOND_BOX_WAIT: Duration = Duration::from_millis(500);

/// How a turn was seen to begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Signal {
    /// The NEXT pair slid away and left its box's background. Equal pairs don't hide this.
    Background,
    /// NEXT settled on other pairs.
    Change,
    /// The NEXT pair showed at the spawn cell. It covers equal pairs, which leave NEXT as it was.
    Spawn,
}

typed_by_name!(Signal, "turn signal");

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    /// The first frame that showed it.
    pub at: Duration,
    pub signal: Signal,
    /// The new falling pair, then those already known to follow it. Empty if it is unknown.
    pub pairs: Vec<Pair>,
}

/// What has become of the last pair, as far as the caller knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LastPair {
    /// It is being steered, so the turn is unlikely to end.
    Steered,
    Falling,
    /// It was seen to land, clear of the spawn cell.
    Landed,
}

/// A run of frames for and against something, and when it began.
#[derive(Clone, Copy, Default)]
struct Evidence {
    weight: usize,
    since: Duration,
}

impl Evidence {
    fn add(&mut self, at: Duration, holds: bool) -> usize {
        if self.weight == 0 {
            self.since = at;
        }
        self.weight = if holds { self.weight + 1 } else { self.weight.saturating_sub(1) };
        self.weight
    }
}

/// NEXT is being read afresh.
struct Settling {
    /// Frames before this may show it in mid-slide.
    from: Duration,
    ballots: [[Ballot; 2]; 2],
    /// When it began to differ, if that may be a turn that is still to be reported.
    changed_at: Option<Duration>,
}

pub(crate) struct TurnDetector {
    signals: Vec<Signal>,
    slide: Duration,
    spawn: usize,
    voting: Voting,
    first_seen: Option<Duration>,
    known: Vec<Pair>,
    settling: Option<Settling>,
    doubts: [[Evidence; 2]; 2],
    blank: Evidence,
    /// A blank box counts only after a pair has stood in it.
    filled: bool,
    spawned: Evidence,
    /// The frame before.
    previous: Picture,
}

impl TurnDetector {
    pub(crate) fn new(signals: &[Signal], slide: Duration, spawn: usize, voting: Voting) -> Self {
        let mut detector = Self {
            signals: signals.to_vec(),
            slide,
            spawn,
            voting,
            first_seen: None,
            known: Vec::new(),
            settling: None,
            doubts: Default::default(),
            blank: Evidence::default(),
            filled: false,
            spawned: Evidence::default(),
            previous: Picture::default(),
        };
        detector.settle(Duration::ZERO, None);
        detector
    }

    /// The pairs that follow the falling one, unless NEXT is on the move.
    pub(crate) fn next(&self) -> Option<&[Pair]> {
        self.settling.is_none().then_some(&self.known)
    }

    /// The coming pair, if its turn would leave NEXT as it is.
    pub(crate) fn unseen_pair(&self) -> Option<Pair> {
        let next = self.next()?;
        next.first().copied().filter(|&first| next.iter().all(|&pair| pair == first))
    }

    pub(crate) fn watch(
        &mut self,
        at: Duration,
        reading: &Reading,
        last: LastPair,
    ) -> Option<Turn> {
        let first_seen = *self.first_seen.get_or_insert(at);
        let previous = std::mem::replace(&mut self.previous, reading.field);
        if self.is_plainly_dealt(reading, &previous, last) {
            return Some(self.begin(at, Signal::Spawn));
        }
        if self.box_emptied(at, reading) {
            return Some(self.begin(self.blank.since, Signal::Background));
        }
        if let Some(settling) = &self.settling {
            // With the pair in sight there is no need to wait for NEXT, while it falls.
            let changed_at = settling.changed_at.filter(|_| self.signals.contains(&Signal::Change));
            return match changed_at.filter(|_| self.pair_shows(at, reading, last)) {
                Some(since) => Some(self.begin(since, Signal::Change)),
                None => self.read_afresh(at, reading, last),
            };
        }
        if let Some(since) = self.box_changed(at, reading) {
            // The first look may have caught NEXT in mid-slide, and then read no real pair.
            self.settle(
                since + self.slide,
                Some(since).filter(|&since| since >= first_seen + self.slide),
            );
            return None;
        }
        let unchanged = self.unseen_pair().is_some() || !self.signals.contains(&Signal::Change);
        let spawned = unchanged
            && self.signals.contains(&Signal::Spawn)
            && self.pair_shows(at, reading, last);
        spawned.then(|| self.begin(self.spawned.since, Signal::Spawn))
    }

    fn begin(&mut self, at: Duration, signal: Signal) -> Turn {
        self.filled = false;
        self.settle(at + self.slide, None);
        Turn { at, signal, pairs: std::mem::take(&mut self.known) }
    }

    fn settle(&mut self, from: Duration, changed_at: Option<Duration>) {
        self.settling = Some(Settling { from, ballots: Default::default(), changed_at });
        (self.doubts, self.blank, self.spawned) = Default::default();
    }

    /// In a clean picture one frame is enough, if it has two signs and no other change: the coming
    /// pair has just shown at the spawn cell, and NEXT no longer shows that pair.
    fn is_plainly_dealt(&self, reading: &Reading, previous: &Picture, last: LastPair) -> bool {
        let Some(&coming) = self.next().and_then(<[Pair]>::first) else { return false };
        let spawn = (self.spawn, VISIBLE - 1);
        let changed =
            || Picture::places().filter(|&(x, y)| previous.get(x, y) != reading.field.get(x, y));
        last == LastPair::Landed
            && self.signals.contains(&Signal::Spawn)
            && !self.voting.is_noisy()
            && reading.first_pair() != Some(coming)
            && reading.field.get(spawn.0, spawn.1) == Some(Cell::Piece(coming.axis))
            && changed().eq([spawn])
    }

    fn box_emptied(&mut self, at: Duration, reading: &Reading) -> bool {
        let blank = reading.next.first() == Some(&[Some(Cell::Empty); 2]);
        let watching = self.filled && self.signals.contains(&Signal::Background);
        // No piece is misread as a whole box of background, so noise adds just one frame.
        let enough = 2 + usize::from(self.voting.is_noisy());
        self.blank.add(at, blank && watching) >= enough && at >= self.blank.since + SHORTEST_BLANK
    }

    /// When a cell of NEXT began to show another colour, once that is beyond doubt.
    fn box_changed(&mut self, at: Duration, reading: &Reading) -> Option<Duration> {
        let mut since = None;
        for ((doubts, preview), pair) in self.doubts.iter_mut().zip(&reading.next).zip(&self.known)
        {
            for ((doubt, seen), known) in doubts.iter_mut().zip(preview).zip(pair.colours()) {
                let Some(seen) = seen.and_then(Cell::colour) else { continue };
                if doubt.add(at, seen != known) >= self.voting.lead {
                    since = Some(doubt.since);
                }
            }
        }
        since
    }

    /// Whether the coming pair has shown at the spawn cell, beyond doubt.
    fn pair_shows(&mut self, at: Duration, reading: &Reading, last: LastPair) -> bool {
        let Some(&coming) = self.known.first() else { return false };
        let seen = reading.field.get(self.spawn, VISIBLE - 1).and_then(Cell::colour);
        let there = seen.is_some_and(|colour| coming.colours().contains(&colour));
        // A frame more than a change needs, so that a change is noticed first.
        self.spawned.add(at, last == LastPair::Landed && there) > self.voting.lead
    }

    fn read_afresh(&mut self, at: Duration, reading: &Reading, last: LastPair) -> Option<Turn> {
        let settling = self.settling.as_mut().filter(|settling| at >= settling.from)?;
        for (ballots, preview) in settling.ballots.iter_mut().zip(&reading.next) {
            ballots
                .iter_mut()
                .zip(preview)
                .for_each(|(ballot, &cell)| ballot.cast(at, cell, self.voting));
        }
        // A wrong pair is a wrong move, and there is time to be sure.
        let lead = self.voting.lead + 2 * usize::from(self.voting.is_noisy());
        let voted =
            |ballots: &[Ballot; 2]| pair_of(ballots.each_ref().map(|ballot| ballot.winner(lead)));
        let pairs: Vec<_> = settling.ballots.iter().map_while(voted).collect();
        if pairs.is_empty() {
            settling.from = settling.from.max(at.saturating_sub(SECOND_BOX_WAIT / 2));
            return None;
        }
        if pairs.len() < reading.next.len() && at < settling.from + SECOND_BOX_WAIT {
            return None;
        }
        let changed_at = settling.changed_at;
        (self.settling, self.filled) = (None, true);
        let old = std::mem::replace(&mut self.known, pairs);
        let at = changed_at.filter(|_| self.signals.contains(&Signal::Change))?;
        // If NEXT didn't just move up, turns were missed or a menu was read, and the pair is unknown.
        let follows = old.get(1).is_none_or(|&second| second == self.known[0]);
        let pairs = if follows { [&old[..1], &self.known].concat() } else { Vec::new() };
        is_turn(&old, &self.known, last).then_some(Turn { at, signal: Signal::Change, pairs })
    }
}

/// Whether NEXT going from `old` to `new` is a new turn, not a second look at the same pairs.
fn is_turn(old: &[Pair], new: &[Pair], last: LastPair) -> bool {
    let differs = old.iter().zip(new).any(|(old, new)| old != new);
    match old.get(1) {
        Some(&second) if second != old[0] => {
            new[0] != old[0] && (new[0] == second || last != LastPair::Steered)
        }
        _ => differs && last != LastPair::Steered,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds frames 20 ms apart. Each is its NEXT boxes, then maybe `^` and the spawn cell.
    fn turns(signals: &[Signal], slide_ms: u64, frames: &[(&str, usize)]) -> Vec<String> {
        let mut detector =
            TurnDetector::new(signals, Duration::from_millis(slide_ms), 2, Voting::default());
        let frames = frames.iter().flat_map(|&(frame, times)| std::iter::repeat_n(frame, times));
        let mut watch = |(number, frame): (u64, &str)| {
            let (boxes, spawn) = frame.split_once('^').unwrap_or((frame, "."));
            let cell = |letter: u8| Cell::from_letter(letter as char);
            let mut field = Picture::default();
            field.0[2][11] = cell(spawn.as_bytes()[0]);
            let next = boxes
                .split(' ')
                .map(|pair| [0, 1].map(|half| cell(pair.as_bytes()[half])))
                .collect();
            let reading = Reading { field, next, fingerprint: number };
            let turn =
                detector.watch(Duration::from_millis(20 * number), &reading, LastPair::Landed)?;
            Some(format!("{} {}", turn.signal, turn.pairs[0]))
        };
        (0..).zip(frames).filter_map(&mut watch).collect()
    }

    #[test]
    fn the_background_alone_tells_equal_pairs_apart() {
        let frames = [("RR RR", 5), (".. RR", 10), ("RR RR", 8), (".. RR", 10), ("RR GB", 8)];
        assert_eq!(turns(&[Signal::Background], 200, &frames), ["background RR", "background RR"]);
    }

    #[test]
    fn one_glitched_frame_is_no_turn_and_the_next_turn_is_still_seen() {
        let all = [Signal::Background, Signal::Change, Signal::Spawn];
        let frames =
            [("RG BY", 5), (".. ..", 1), ("RG BY", 3), ("GG YY", 1), ("RG BY", 3), ("BY RR", 6)];
        assert_eq!(turns(&all, 0, &frames), ["change RG"]);
    }

    #[test]
    fn a_half_slid_next_is_never_read() {
        let slide = |a, half, b| [(a, 18), (half, 8), (b, 14)];
        let frames = [slide("RG BY", "YR PB", "BY RP"), slide("BY RP", "PB GR", "RP GG")].concat();
        assert_eq!(turns(&[Signal::Change], 330, &frames), ["change RG", "change BY"]);
    }

    #[test]
    fn a_pair_that_shows_while_next_slides_is_not_kept_waiting() {
        let frames = |spawn| [("RG BY", 18), ("YR PB", 3), (spawn, 4)];
        assert_eq!(turns(&[Signal::Change], 330, &frames("YR PB^R")), ["change RG"]);
        assert_eq!(turns(&[Signal::Change], 330, &frames("YR PB^B")), [""; 0]);
    }

    #[test]
    fn a_slide_that_was_under_way_at_the_first_look_names_no_pair() {
        assert_eq!(turns(&[Signal::Change], 330, &[("YR", 6), ("BY", 30)]), [""; 0]);
    }

    #[test]
    fn equal_pairs_are_seen_at_the_spawn_cell_and_counted_once() {
        let signals = [Signal::Change, Signal::Spawn];
        assert_eq!(turns(&signals, 0, &[("RG RG", 5), ("RG RG^R", 4), ("RG RG", 9)]), ["spawn RG"]);
        assert_eq!(
            turns(&signals, 0, &[("RG RG", 5), ("RG BB^R", 6), ("RG BB", 9)]),
            ["change RG"]
        );
    }
}
