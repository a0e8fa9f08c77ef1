//! Follows one field through a recording, from the classifier's beliefs to the moves.

use super::deals::{self, Arrival, NextChange, NextWatcher};
use super::evidence::{Evidence, Weigher};
use super::moves::Transcript;
use super::search::Search;
use crate::puyo::Rules;
use crate::vision::Beliefs;
use std::collections::VecDeque;
use std::time::Duration;

pub(crate) struct Transcriber {
    rules: Rules,
    weigher: Weigher,
    next: NextWatcher,
    /// The search runs a little behind, so that it hears of a deal at the frame in which it began.
    frames: VecDeque<Evidence>,
    changes: VecDeque<NextChange>,
    search: Search,
    arrivals: Vec<Arrival>,
    deals: Vec<Duration>,
}

impl Transcriber {
    pub(crate) fn new(rules: Rules) -> Self {
        Self {
            rules,
            weigher: Weigher::default(),
            next: NextWatcher::default(),
            frames: VecDeque::new(),
            changes: VecDeque::new(),
            search: Search::new(rules),
            arrivals: Vec::new(),
            deals: Vec::new(),
        }
    }

    /// Takes in the next frame. Frames in which the field can't be seen are simply left out.
    pub(crate) fn watch(&mut self, at: Duration, beliefs: &Beliefs) {
        let frame = self.weigher.weigh(at, beliefs);
        self.arrivals.extend(deals::arrivals(at, &frame.earlier, &frame.picture));
        self.frames.push_back(frame);
        self.changes.extend(self.next.watch(at, beliefs));
        self.search_before(at.saturating_sub(deals::KNOWN_AFTER));
    }

    fn search_before(&mut self, end: Duration) {
        while let Some(frame) = self.frames.pop_front_if(|frame| frame.at < end) {
            // A pair that lands in the frame in which NEXT moves on is the one from before.
            self.search.watch(&frame);
            while let Some(change) = self.changes.pop_front_if(|change| change.at < frame.at) {
                self.deals.extend(change.dealt.map(|_| change.at));
                self.search.change_next(change);
            }
            tracing::trace!(?frame.at, seen = frame.picture.rows().join("/"), leaders = self.search.leaders());
        }
    }

    pub(crate) fn finish(mut self) -> Transcript {
        self.search_before(Duration::MAX);
        let (history, is_in_chain) = self.search.best();
        let mut transcript =
            Transcript::of(&history.events(), &self.arrivals, &self.deals, self.rules);
        transcript.moves.last_mut().into_iter().for_each(|last| last.is_cut_short |= is_in_chain);
        transcript
    }
}
