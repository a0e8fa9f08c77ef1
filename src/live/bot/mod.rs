//! The player: a state machine that takes each pair from sight to landing.
//!
//! ```text
//! watching -> reading -> thinking -> steering -> checking -> dropping
//!                ^                       ^___________|           |
//!                |_______________________________________________|
//! ```

mod decide;
mod hand;
mod steer;

use super::messages::{Action, Command, Event, Report, Waiting};
use super::route::{Start, Steering};
use super::tracker::{Finding, Tracker};
use crate::calibrate::Profile;
use crate::calibrate::profile::ms;
use crate::puyo::{Pair, Rules};
use crate::session::End;
use crate::vision::Reading;
use crate::vision::turn::{LastPair, Turn, TurnDetector};
use crate::vision::vote::FieldVote;
use decide::Thought;
use hand::{Hand, Lookout};
use std::time::Duration;
use steer::Move;

/// A repeated frame of a noisy source counts again after this long.
const REPEAT_COUNTS: Duration = Duration::from_millis(100);
/// Idleness is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(5);

enum Phase {
    /// No pair is ours.
    Watching,
    Reading(Hand),
    Thinking(Hand, Box<Finding>),
    Moving(Box<Move>),
    Done,
}

pub(crate) struct Bot {
    profile: Profile,
    steering: Steering,
    rules: Rules,
    tracker: Tracker,
    detector: TurnDetector,
    lookout: Lookout,
    vote: FieldVote,
    phase: Phase,
    thought: Option<Thought>,
    /// The pair in play, if a signal told what it is.
    falling: Option<Pair>,
    /// Pieces of garbage for each pair, lately.
    garbage_rate: f32,
    limit: Option<usize>,
    totals: End,
    now: Duration,
    /// When the field last changed, or a pair was ours.
    active_at: Duration,
    /// The last frame that counted.
    last_frame: Option<(Duration, Reading)>,
    focused: bool,
    waiting: Option<Waiting>,
    jobs: u64,
    actions: Vec<Action>,
}

impl Bot {
    /// With a limit, it is done once that many pairs have landed.
    pub(crate) fn new(profile: &Profile, limit: Option<usize>) -> Self {
        let steering = Steering::new(profile);
        let rules = steering.rules();
        Self {
            profile: profile.clone(),
            steering,
            rules,
            tracker: Tracker::new(rules),
            detector: profile.turn_detector(),
            lookout: Lookout::default(),
            vote: FieldVote::new(profile.vote),
            phase: Phase::Watching,
            thought: None,
            falling: None,
            garbage_rate: 0.0,
            limit,
            totals: End::default(),
            now: Duration::ZERO,
            active_at: Duration::ZERO,
            last_frame: None,
            focused: true,
            waiting: None,
            jobs: 0,
            actions: Vec::new(),
        }
    }

    pub(crate) fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    pub(crate) fn totals(&self) -> End {
        self.totals
    }

    /// Takes in something that happened at `at`, and says what to do.
    pub(crate) fn handle(&mut self, at: Duration, event: Event) -> Vec<Action> {
        self.now = self.now.max(at);
        match event {
            Event::Sight { reading, focused } => self.see(at, reading, focused),
            Event::Blind(cause) => self.wait(Waiting::Window(cause)),
            Event::Planned { job, plan, took } => self.planned(job, plan, took),
            Event::Pressed { job, times } => self.pressed(job, &times),
        }
        self.advance();
        std::mem::take(&mut self.actions)
    }

    fn see(&mut self, at: Duration, reading: Reading, focused: bool) {
        if focused && !self.focused {
            self.active_at = at;
        }
        self.focused = focused;
        let last = self.last_frame.as_ref();
        let repeated = last.is_some_and(|(then, last)| {
            last.fingerprint == reading.fingerprint && at < *then + REPEAT_COUNTS
        });
        if reading.is_blind() || (repeated && self.profile.vote.is_noisy()) {
            return;
        }
        // Noise changes what a cell holds, but hardly whether it holds anything.
        if last.is_some_and(|(_, last)| last.field.filled().abs_diff(reading.field.filled()) > 1) {
            self.active_at = at;
        }
        let last_pair = match &self.phase {
            Phase::Reading(_) | Phase::Thinking(..) => LastPair::Steered,
            Phase::Moving(moving) => moving.last_pair(),
            Phase::Watching | Phase::Done => LastPair::Falling,
        };
        if let Some(turn) = self.detector.watch(at, &reading, last_pair) {
            self.begin(turn);
        }
        match &mut self.phase {
            Phase::Reading(_) => self.vote.cast(at, &reading.field),
            Phase::Moving(moving) if !moving.is_overdue(at) => moving.see(at, &reading.field),
            Phase::Watching | Phase::Moving(_) => self.look_out(at, &reading),
            Phase::Thinking(..) | Phase::Done => {}
        }
        self.last_frame = Some((at, reading));
    }

    fn begin(&mut self, turn: Turn) {
        tracing::debug!(signal = %turn.signal, pairs = ?turn.pairs, late = ?self.now - turn.at, "turn");
        self.let_go();
        self.falling = turn.pairs.first().copied();
        if let Some(hand) = Hand::dealt(turn, &self.profile, self.now) {
            self.take(hand);
        }
    }

    /// Takes over a pair that is already falling, if there is one.
    fn look_out(&mut self, at: Duration, reading: &Reading) {
        let sighting = self.lookout.watch(at, &reading.field, self.profile.vote.lead);
        if let (Some(sighting), Some(next), true) = (sighting, self.detector.next(), self.focused) {
            // With NEXT as it was, it is the same pair or its equal, or else the debris of a chain.
            let unseen = next.first().filter(|&first| next.iter().all(|pair| pair == first));
            let possible = |pair: &Pair| sighting.poses(*pair).next().is_some();
            if self.falling.is_some() && !self.falling.iter().chain(unseen).any(possible) {
                return;
            }
            tracing::debug!(?sighting, "a pair is in mid-air");
            let hand = Hand::sighted(sighting, self.falling, next, &self.profile, at);
            self.let_go();
            self.take(hand);
        }
    }

    fn take(&mut self, hand: Hand) {
        if !self.is_done() {
            self.vote.restart();
            self.lookout = Lookout::default();
            self.phase = Phase::Reading(hand);
        }
    }

    /// Stops work on the pair in hand, whatever has become of it.
    fn let_go(&mut self) {
        match std::mem::replace(&mut self.phase, Phase::Watching) {
            Phase::Moving(mut moving) => {
                self.actions.push(Action::Keys(Command::Release));
                if moving.was_steered() {
                    self.report(&mut moving);
                }
            }
            Phase::Thinking(hand, finding) => {
                self.tracker.launch(hand.pairs[0], None);
                tracing::debug!(board = %finding.board, "the pair was not played");
            }
            Phase::Done => self.phase = Phase::Done,
            Phase::Watching | Phase::Reading(_) => {}
        }
    }

    /// Goes on through the phases for as long as nothing has to be waited for.
    fn advance(&mut self) {
        if let Phase::Reading(_) = self.phase {
            self.read();
        }
        if let Phase::Thinking(..) = self.phase {
            self.decide();
        }
        if let Phase::Moving(_) = self.phase {
            self.steer();
        }
        let idle = match &self.phase {
            Phase::Watching => true,
            Phase::Moving(moving) => moving.is_overdue(self.now),
            _ => false,
        };
        if !idle {
            self.active_at = self.now;
        } else if self.now > self.active_at + REPORT_AFTER {
            self.stand_idle();
        } else if !self.focused {
            self.wait(Waiting::Focus);
        }
    }

    fn stand_idle(&mut self) {
        // The last pair has landed, and no other came to show it: the game is over or paused.
        if self.limit.is_some_and(|limit| self.totals.pairs >= limit) {
            self.phase = Phase::Done;
        } else if !self.focused {
            self.wait(Waiting::Focus);
        } else if self.waiting.is_none() || self.waiting == Some(Waiting::Focus) {
            let legible = self.last_frame.as_ref().is_some_and(|(at, last)| {
                last.first_pair().is_some() && self.now < *at + REPORT_AFTER
            });
            self.wait(if legible { Waiting::Pair } else { Waiting::Next });
        }
    }

    fn wait(&mut self, why: Waiting) {
        if self.waiting.as_ref() != Some(&why) {
            self.actions.push(Action::Report(Report::Waiting(why.clone())));
            self.waiting = Some(why);
        }
    }

    fn next_job(&mut self) -> u64 {
        self.jobs += 1;
        self.jobs
    }

    /// Where the pair in hand is known to have been, as of now.
    fn start(&self, hand: &Hand) -> Start {
        Start { pose: hand.pose, ago: self.now.saturating_sub(hand.ready), may_turn: hand.may_turn }
    }

    fn row_time(&self) -> Duration {
        ms(self.profile.timing.row_ms)
    }
}
