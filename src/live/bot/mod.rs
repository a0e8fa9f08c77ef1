//! The player: a state machine that takes each pair from sight to landing.
//!
//! ```text
//! watching -> reading -> thinking -> steering -> checking -> dropping
//!                ^                       ^___________|           |
//!                |_______________________________________________|
//! ```

pub(super) mod decide;
mod hand;
mod idle;
mod steer;

use super::messages::{Action, Command, Event, Player, Waiting};
use super::route::{Start, Steering};
use crate::base::clock::ms;
use crate::profile::Profile;
use crate::tracker::board::{Finding, Tracker};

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
    /// For the log: why it has waited since the last turn.
    waits: Vec<String>,
    /// When the field was last seen full to the top, and the keys for a new game last pressed.
    topped_out: Option<Duration>,
    restarted: Option<Duration>,
    jobs: u64,
    actions: Vec<Action>,
}

impl Player for Bot {
    fn handle(&mut self, at: Duration, event: Event) -> Vec<Action> {
        self.now = self.now.max(at);
        match event {
            Event::Sight { reading, focused } => self.see(at, reading, focused),
            Event::Blind(cause) => self.lose_sight(cause),
            Event::Planned { job, plan } => self.planned(job, plan),
            Event::Pressed { job, times } => self.pressed(job, &times),
        }
        self.advance();
        std::mem::take(&mut self.actions)
    }

    fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    fn totals(&self) -> End {
        self.totals
    }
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
            waits: Vec::new(),
            topped_out: None,
            restarted: None,
            jobs: 0,
            actions: Vec::new(),
        }
    }

    fn see(&mut self, at: Duration, reading: Reading, focused: bool) {
        if (focused && !self.focused)
            || self.waiting.take_if(|why| matches!(why, Waiting::Window(_))).is_some()
        {
            self.active_at = at;
        }
        self.mind_top(at, &reading.field);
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
            Phase::Moving(moving)
                if moving.is_chaining(at, &reading.field, &self.tracker.expected()) => {}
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
            let unseen = self.detector.unseen_pair();
            let possible = |pair: &Pair| sighting.poses(*pair).next().is_some();
            if self.falling.is_some() && !self.falling.iter().chain(&unseen).any(possible) {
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
        self.mind_idleness();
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
