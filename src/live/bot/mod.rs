//! The bot: a state machine that takes each pair from its first frame to its landing.
//!
//! ```text
//! watching -> reading -> thinking -> steering -> checking -> dropping
//!                ^                       ^___________|           |
//!                |_______________________________________________|
//! ```

mod decide;
mod falling_pair;
mod idle;
mod steer;

use super::messages::{Action, Command, Event, Limits, Player, Waiting};
use super::route::{Start, Steering};
use super::versus;
use crate::base::clock::ms;
use crate::planner::History;
use crate::profile::Profile;
use crate::tracker::{Finding, LossDetector, Tracker, VersusTracker};

use crate::puyo::{Pair, Rules};
use crate::session::End;
use crate::vision::Reading;
use crate::vision::turn::{LastPair, Turn, TurnDetector};
use crate::vision::vote::FieldVote;
use decide::PlanRequest;
use falling_pair::{FallingPair, MidAirDetector};
use std::time::Duration;
use steer::Move;

/// A repeated frame of a noisy source counts again after this long.
const REPEAT_COUNTS: Duration = Duration::from_millis(100);

enum Phase {
    /// The bot is playing no pair.
    Watching,
    Reading(FallingPair),
    Thinking(FallingPair, Box<Finding>),
    Moving(Box<Move>),
    Done,
}

#[derive(Clone, Copy, PartialEq)]
enum GameState {
    /// No pair has been played since the start.
    NotBegun,
    Playing,
    /// The game has been won or lost.
    Over,
    /// The keys that start the next game were pressed at this time.
    Restarted(Duration),
}

pub(crate) struct Bot {
    profile: Profile,
    steering: Steering,
    rules: Rules,
    tracker: Tracker,
    detector: TurnDetector,
    mid_air_detector: MidAirDetector,
    vote: FieldVote,
    phase: Phase,
    request: Option<PlanRequest>,
    /// The pair in play, if a signal told what it is.
    falling: Option<Pair>,
    history: History,
    loss_detector: LossDetector,
    versus: Option<VersusTracker>,
    limits: Limits,
    totals: End,
    now: Duration,
    /// When the field last changed, or the bot last played a pair.
    active_at: Duration,
    /// The last frame that counted.
    last_frame: Option<(Duration, Reading)>,
    focused: bool,
    waiting: Option<Waiting>,
    /// For the log: why it has waited since the last turn.
    waits: Vec<String>,
    game: GameState,
    jobs: u64,
    actions: Vec<Action>,
}

impl Player for Bot {
    fn handle(&mut self, at: Duration, event: Event) -> Vec<Action> {
        self.now = self.now.max(at);
        match event {
            Event::Sight { reading, versus, focused } => {
                if let Some((tracker, reading)) = self.versus.as_mut().zip(versus) {
                    tracker.watch(at, &reading);
                }
                self.see(at, reading, focused);
            }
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
    /// It plays against the opponent, if the profile has one.
    pub(crate) fn new(profile: &Profile, limits: Limits) -> Self {
        let steering = Steering::new(profile);
        let rules = steering.rules();
        Self {
            profile: profile.clone(),
            steering,
            rules,
            tracker: Tracker::new(rules),
            detector: profile.turn_detector(),
            mid_air_detector: MidAirDetector::default(),
            vote: FieldVote::new(profile.vote),
            phase: Phase::Watching,
            request: None,
            falling: None,
            history: History::default(),
            loss_detector: LossDetector::new(rules.spawn()),
            versus: versus::tracker(profile, rules),
            limits,
            totals: End::at_start(profile),
            now: Duration::ZERO,
            active_at: Duration::ZERO,
            last_frame: None,
            focused: true,
            waiting: None,
            waits: Vec::new(),
            game: GameState::NotBegun,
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
        self.loss_detector.watch(at, &reading.field, &self.tracker.expected());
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
            Phase::Watching | Phase::Moving(_) => self.join_in_mid_air(at, &reading),
            Phase::Thinking(..) | Phase::Done => {}
        }
        self.last_frame = Some((at, reading));
    }

    fn begin(&mut self, turn: Turn) {
        tracing::debug!(signal = %turn.signal, pairs = ?turn.pairs, late = ?self.now - turn.at, "turn");
        self.loss_detector.restart_wait(self.now);
        self.stop_steering();
        self.falling = turn.pairs.first().copied();
        let is_fresh = turn.at == self.now;
        if let Some(current) = FallingPair::dealt(turn, &self.profile, self.now) {
            self.take(current);
            // The field came to rest before the pair appeared, so the frame before may vote too.
            if let Some((at, last)) = self.last_frame.as_ref().filter(|_| is_fresh) {
                self.vote.cast(*at, &last.field);
            }
        }
    }

    /// Takes over a pair that is already falling, if there is one.
    fn join_in_mid_air(&mut self, at: Duration, reading: &Reading) {
        let sighting = self.mid_air_detector.watch(at, &reading.field, self.profile.vote.lead);
        if let (Some(sighting), Some(next), true) = (sighting, self.detector.next(), self.focused) {
            // NEXT has not changed, so only the known pair can be falling. Anything else is left by
            // a chain.
            let unseen = self.detector.unseen_pair();
            let possible = |pair: &Pair| sighting.poses(*pair).next().is_some();
            if self.falling.is_some() && !self.falling.iter().chain(&unseen).any(possible) {
                return;
            }
            tracing::debug!(?sighting, "a pair is in mid-air");
            let current = FallingPair::sighted(sighting, self.falling, next, &self.profile, at);
            self.stop_steering();
            self.take(current);
        }
    }

    fn take(&mut self, current: FallingPair) {
        if !self.is_done() {
            self.vote.restart();
            self.mid_air_detector = MidAirDetector::default();
            self.phase = Phase::Reading(current);
        }
    }

    /// Stops work on the falling pair, whatever has become of it.
    fn stop_steering(&mut self) {
        match std::mem::replace(&mut self.phase, Phase::Watching) {
            Phase::Moving(mut moving) => {
                self.actions.push(Action::Keys(Command::Release));
                if moving.was_steered() {
                    self.report(&mut moving);
                }
            }
            Phase::Thinking(current, finding) => {
                self.tracker.expect_move(current.pairs[0], None);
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
        self.check_idleness();
    }

    fn next_job(&mut self) -> u64 {
        self.jobs += 1;
        self.jobs
    }

    /// Where the falling pair is known to have been, as of now.
    fn start(&self, current: &FallingPair) -> Start {
        Start {
            pose: current.pose,
            ago: self.now.saturating_sub(current.ready),
            may_turn: current.may_turn,
        }
    }

    fn row_time(&self) -> Duration {
        ms(self.profile.timing.row_ms)
    }
}
