//! Finds the fields in a recording of any game, and follows each through menus and changes of scene.
//!
//! An empty field is hard to find, so frames wait a few seconds before they are read. By then the
//! search has looked at later frames, which show pieces.

use super::{Side, Transcriber};
use crate::base::thread_pool::{ThreadPool, all_cores};
use crate::profile::Profile;
use crate::vision::{FieldClassifier, FoundField, Frame, Rect, find_fields};
use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

/// Frames wait this long, unless they would take more bytes than this.
const WAIT: Duration = Duration::from_secs(4);
const WAITING_BYTES: usize = 96 << 20;
/// How often each field is checked to be still there.
const CHECK_EVERY: Duration = Duration::from_millis(500);
/// A search is slow, so searches grow rarer while nothing changes. These are the shortest time
/// between two, the longest while no field shows, and the longest of all.
const SEARCH_GAPS: [Duration; 3] =
    [Duration::from_millis(700), Duration::from_secs(2), Duration::from_secs(20)];
/// A field's rectangles are chosen among this many of the latest finds.
const FINDS_KEPT: usize = 7;
/// Some games deal their pairs in the fourth column, not the third.
const MIRRORED_SPAWN: u8 = 3;

/// One side's field.
struct Followed {
    /// The latest finds at the field's present place.
    finds: VecDeque<FoundField>,
    best: FoundField,
    /// When it was first and last seen at that place.
    appeared: Duration,
    seen: Duration,
    is_showing: bool,
    /// What is being read. After a change of scene, it is the old place until the wait is over.
    reading: FoundField,
    read_until: Duration,
    classifier: FieldClassifier,
    transcriber: Transcriber,
}

/// The sum of the distances between the edges of two rectangles, in pixels.
fn distance(a: Rect, b: Rect) -> u32 {
    let edges = |rect: Rect| [rect.x, rect.y, rect.right(), rect.bottom()];
    edges(a).into_iter().zip(edges(b)).map(|(a, b)| a.abs_diff(b)).sum()
}

impl Followed {
    fn new(found: FoundField, at: Duration) -> Self {
        Self {
            finds: [found.clone()].into(),
            best: found.clone(),
            appeared: at,
            seen: at,
            is_showing: true,
            classifier: FieldClassifier::new(found.layout.clone()),
            transcriber: Transcriber::new(super::rules_of(&Profile::of_found(&found))),
            reading: found,
            read_until: Duration::ZERO,
        }
    }

    fn add_find(&mut self, found: FoundField, at: Duration) {
        let place = self.best.layout.field;
        let has_moved = distance(found.layout.field, place) > place.w / 4;
        if has_moved && !self.is_showing {
            (self.appeared, self.read_until) = (at, self.seen + CHECK_EVERY);
            self.finds.clear();
        }
        if !self.is_showing {
            self.appeared = at;
        }
        (self.seen, self.is_showing) = (at, true);
        self.finds.push_front(found);
        self.finds.truncate(FINDS_KEPT);
        // A known edition's rectangles are exact. Otherwise the find nearest to the others wins.
        let merit = |found: &&FoundField| {
            let field = found.layout.field;
            let apart = self.finds.iter().map(|other| distance(field, other.layout.field));
            let agreeing = apart.clone().filter(|&pixels| pixels <= field.w / 4).count();
            let boxes = self.finds.iter().filter_map(|other| {
                Some(distance(*found.layout.next.first()?, *other.layout.next.first()?))
            });
            let same_next = boxes.filter(|&pixels| pixels <= field.w / 10).count();
            (found.edition.is_some(), agreeing, same_next, Reverse(apart.sum::<u32>()))
        };
        self.best = self.finds.iter().max_by_key(merit).expect("one was just added").clone();
    }

    /// Turns to the best rectangles when it is time. Returns whether the field may show at `at`.
    fn prepare(&mut self, at: Duration) -> bool {
        if at > self.read_until && self.reading.layout != self.best.layout {
            self.reading = self.best.clone();
            self.classifier = FieldClassifier::new(self.reading.layout.clone());
        }
        at <= self.seen + CHECK_EVERY || self.is_showing
    }

    /// The profile gets the rules that only play shows.
    fn finish(self, number: u8) -> Side {
        let (mut profile, transcript) = (Profile::of_found(&self.best), self.transcriber.finish());
        profile.rules.colours = Some(transcript.colours());
        if self.best.edition.is_none() && transcript.spawn == Some(MIRRORED_SPAWN.into()) {
            profile.rules.spawn_column = MIRRORED_SPAWN;
        }
        Side { number, profile, transcript }
    }
}

pub(super) struct FoundFields {
    /// The only side to read.
    wanted: Option<u8>,
    fields: BTreeMap<u8, Followed>,
    waiting: VecDeque<(Duration, Frame)>,
    searched: Option<Duration>,
    checked: Duration,
    /// Reads the two fields side by side.
    pool: ThreadPool,
}

impl FoundFields {
    pub(super) fn new(wanted: Option<u8>) -> Self {
        let (fields, waiting) = Default::default();
        let pool = ThreadPool::new(all_cores().min(2));
        Self { wanted, fields, waiting, searched: None, checked: Duration::ZERO, pool }
    }

    pub(super) fn watch(&mut self, at: Duration, frame: Frame) {
        if at >= self.checked + CHECK_EVERY {
            self.check(at, &frame);
        }
        if self.searched.is_none_or(|searched| at >= searched + self.search_gap(searched)) {
            self.search(at, &frame);
        }
        let bytes = frame.len();
        self.waiting.push_back((at, frame));
        while self.waiting.len() * bytes > WAITING_BYTES
            || self.waiting.front().is_some_and(|oldest| oldest.0 + WAIT < at)
        {
            self.read_oldest();
        }
    }

    fn check(&mut self, at: Duration, frame: &Frame) {
        self.checked = at;
        for field in self.fields.values_mut() {
            field.is_showing = field.best.is_in(frame);
            if field.is_showing {
                field.seen = at;
            }
        }
    }

    fn search_gap(&self, searched: Duration) -> Duration {
        let [shortest, while_hidden, longest] = SEARCH_GAPS;
        let showing = || self.fields.values().filter(|field| field.is_showing);
        let latest = showing().map(|field| field.appeared).max();
        let calm = searched.saturating_sub(latest.unwrap_or_default());
        let is_complete = showing().filter(|field| !field.best.layout.next.is_empty()).count() == 2;
        let gap = if is_complete { calm * 2 } else { calm / 3 };
        let any_is_hidden = latest.is_none() || showing().count() < self.fields.len();
        gap.clamp(shortest, if any_is_hidden { while_hidden } else { longest })
    }

    fn search(&mut self, at: Duration, frame: &Frame) {
        self.searched = Some(at);
        for found in find_fields(frame) {
            tracing::debug!(?at, found.side, ?found.layout.field, ?found.layout.next, "field");
            match self.fields.get_mut(&found.side) {
                Some(field) => field.add_find(found, at),
                None => drop(self.fields.insert(found.side, Followed::new(found, at))),
            }
        }
    }

    fn read_oldest(&mut self) {
        let Some((at, frame)) = self.waiting.pop_front() else { return };
        let is_wanted = |side: u8| self.wanted.is_none_or(|wanted| wanted == side);
        let (classifiers, transcribers): (Vec<_>, Vec<_>) = (self.fields.iter_mut())
            .filter(|(side, _)| is_wanted(**side))
            .filter_map(|(_, field)| {
                field.prepare(at).then_some((&mut field.classifier, &mut field.transcriber))
            })
            .unzip();
        let read = self.pool.map(classifiers, || (), |(), classifier| classifier.watch(&frame));
        for (transcriber, beliefs) in transcribers.into_iter().zip(read) {
            transcriber.watch(at, &beliefs);
        }
    }

    pub(super) fn finish(mut self) -> Vec<Side> {
        while !self.waiting.is_empty() {
            self.read_oldest();
        }
        self.fields.into_iter().map(|(number, field)| field.finish(number)).collect()
    }
}
