//! Follows a game that someone else plays, live or in a recording, and reports each move.
//!
//! A turn is often known for certain only once its pair is well on its way. So the latest frames are
//! kept, and the board is read from those in which the turn began.

use super::landing_detector::LandingDetector;
use super::{Cause, Finding, Look, Observation, Tracker};
use crate::profile::Profile;
use crate::puyo::{Board, Game, Pair, Placement, Rules, Turn, VISIBLE, WIDTH};
use crate::vision::falling::Sighting;
use crate::vision::turn::{LastPair, TurnDetector};
use crate::vision::vote::FieldVote;
use crate::vision::{Picture, Reading};
use std::collections::VecDeque;
use std::time::Duration;

/// How long frames are kept.
const MEMORY: Duration = Duration::from_secs(3);
/// The board must be known this long after its turn began; sooner if play was joined in mid-turn.
const READ_LIMIT_MS: u64 = 260;
const JOIN_LIMIT_MS: u64 = 100;
/// Nobody starts to drop a pair sooner than this, and no game drops one faster by the row.
const REACTION_MS: u64 = 70;
const SOFT_ROW_MS: u64 = 33;

/// Each `Began` is followed by `Ended` and then by `Played`, before the next `Began`.
pub(crate) enum MoveEvent {
    /// A board was read. Its turn may still pass before the pair is known, and never begin.
    BoardRead(Box<Finding>),
    /// The board and the pairs of a turn are known.
    Began(Box<TurnStart>),
    /// That turn's pair is no longer falling.
    Ended,
    /// Where that turn's pair went; `None` if this could not be told.
    Played(Option<Placement>),
}

/// What the player had before them on one turn.
pub(crate) struct TurnStart {
    pub at: Duration,
    pub cause: Cause,
    pub finding: Finding,
    /// The falling pair, then those in NEXT.
    pub pairs: Vec<Pair>,
    /// All since the last turn that began.
    pub observations: Vec<Observation>,
}

enum Phase {
    /// No frame has been legible since the start, or since sight was lost.
    Blind,
    ReadingBoard(Box<BoardVote>),
    /// The board is known, but not yet both the falling pair and NEXT.
    ReadingPairs(Box<PairSearch>, LandingDetector),
    /// The turn has begun, with this pair.
    Falling(Pair, LandingDetector),
}

struct BoardVote {
    began: Duration,
    cause: Cause,
    /// The falling pair, if the turn's signal told it.
    pair: Option<Pair>,
    vote: FieldVote,
    /// The time of the latest frame that has voted.
    voted: Option<Duration>,
}

struct PairSearch {
    began: Duration,
    cause: Cause,
    finding: Finding,
    pair: Option<Pair>,
    /// What has hung in mid-air in the latest frames, and in how many.
    in_mid_air: (Option<Pair>, usize),
}

pub(crate) struct MoveTracker {
    profile: Profile,
    rules: Rules,
    tracker: Tracker,
    turn_detector: TurnDetector,
    recent: VecDeque<(Duration, Picture)>,
    phase: Phase,
    /// A turn has begun whose `Played` is still to come.
    owes_move: bool,
    events: Vec<MoveEvent>,
}

impl MoveTracker {
    pub(crate) fn new(profile: &Profile, rules: Rules) -> Self {
        Self {
            profile: profile.clone(),
            rules,
            tracker: Tracker::new(rules),
            turn_detector: profile.turn_detector(),
            recent: VecDeque::new(),
            phase: Phase::Blind,
            owes_move: false,
            events: Vec::new(),
        }
    }

    /// Takes in one legible frame.
    pub(crate) fn watch(&mut self, at: Duration, reading: &Reading) -> Vec<MoveEvent> {
        self.recent.retain(|frame| frame.0 + MEMORY > at);
        self.recent.push_back((at, reading.field));
        let landed = self.landing().is_some();
        let has_room = reading.field.height(self.rules.spawn()) < VISIBLE;
        let last = if landed && has_room { LastPair::Landed } else { LastPair::Falling };
        if let Some(turn) = self.turn_detector.watch(at, reading, last) {
            self.start_reading(turn.pairs.first().copied(), turn.signal.into(), turn.at);
        } else if let Phase::Blind = self.phase {
            self.start_reading(None, Cause::Sighted, at);
        }
        match &mut self.phase {
            Phase::ReadingPairs(_, detector) | Phase::Falling(_, detector) => {
                // While NEXT moves, what lands may be the pair after.
                if !landed || self.turn_detector.next().is_some() {
                    detector.watch(&reading.field);
                }
            }
            Phase::ReadingBoard(_) | Phase::Blind => self.read_board(),
        }
        self.read_pairs(&reading.field);
        std::mem::take(&mut self.events)
    }

    /// The game can't be seen, so turns may pass unnoticed from now on.
    pub(crate) fn lose_sight(&mut self) -> Vec<MoveEvent> {
        self.turn_detector = self.profile.turn_detector();
        self.end_turn();
        std::mem::take(&mut self.events)
    }

    /// No more frames will come, so the last move is taken from its landing alone.
    pub(crate) fn finish(&mut self) -> Vec<MoveEvent> {
        let landing = self.landing().filter(|_| matches!(self.phase, Phase::Falling(..)));
        self.end_turn();
        self.events.extend(landing.map(|(_, placement)| MoveEvent::Played(Some(placement))));
        std::mem::take(&mut self.events)
    }

    /// Once the pair is down, the board that its chain will leave, and the pairs in NEXT.
    pub(crate) fn coming_turn(&self) -> Option<(Board, &[Pair])> {
        Some((self.landed_turn()?.after(), self.turn_detector.next()?))
    }

    /// Once the pair is down, what it does.
    pub(crate) fn landed_turn(&self) -> Option<Turn> {
        let Phase::Falling(_, detector) = &self.phase else { return None };
        let (pair, placement) = detector.landed?;
        Some(Game::with_pair(self.rules, detector.board, pair).play(placement))
    }

    fn landing(&self) -> Option<(Pair, Placement)> {
        match &self.phase {
            Phase::ReadingPairs(_, detector) | Phase::Falling(_, detector) => detector.landed,
            Phase::Blind | Phase::ReadingBoard(_) => None,
        }
    }

    fn start_reading(&mut self, pair: Option<Pair>, cause: Cause, began: Duration) {
        tracing::debug!(%cause, ?pair, ?began, "turn");
        self.end_turn();
        let vote = FieldVote::new(self.profile.vote);
        self.phase =
            Phase::ReadingBoard(Box::new(BoardVote { began, cause, pair, vote, voted: None }));
    }

    /// Tells the board's tracker what became of the pair in play.
    fn end_turn(&mut self) {
        let landing = self.landing();
        let pair = match std::mem::replace(&mut self.phase, Phase::Blind) {
            Phase::Blind | Phase::ReadingBoard(_) => None,
            Phase::ReadingPairs(search, _) => search.pair,
            Phase::Falling(pair, _) => {
                self.events.push(MoveEvent::Ended);
                Some(pair)
            }
        };
        if let Some(pair) = landing.map(|(pair, _)| pair).or(pair) {
            self.tracker.expect_move(pair, landing.map(|(_, placement)| placement));
        }
    }

    /// Lets the frames since the turn began vote, until the board is known.
    fn read_board(&mut self) {
        let Phase::ReadingBoard(reading) = &mut self.phase else { return };
        let BoardVote { began, cause, pair, voted, .. } = **reading;
        let first = self.recent.partition_point(|frame| frame.0 < began || Some(frame.0) <= voted);
        for (index, &(at, picture)) in self.recent.iter().enumerate().skip(first) {
            reading.vote.cast(at, &picture);
            reading.voted = Some(at);
            let look = look(&self.profile, cause, (at - began).as_millis() as u64);
            let Some(finding) = self.tracker.settle(&reading.vote.tally(), look) else { continue };
            self.events.push(MoveEvent::BoardRead(Box::new(finding.clone())));
            if std::mem::take(&mut self.owes_move) {
                self.events.push(MoveEvent::Played(finding.last.map(|landing| landing.placement)));
            }
            let mut detector = LandingDetector::new(finding.board, pair);
            self.recent.iter().skip(index).for_each(|frame| detector.watch(&frame.1));
            let search = PairSearch { began, cause, finding, pair, in_mid_air: (None, 0) };
            self.phase = Phase::ReadingPairs(Box::new(search), detector);
            return;
        }
    }

    /// Begins the turn, once the falling pair and NEXT are known.
    fn read_pairs(&mut self, picture: &Picture) {
        let Phase::ReadingPairs(search, detector) = &mut self.phase else { return };
        if search.pair.is_none() {
            let seen = Sighting::above(picture, &search.finding.board.heights())
                .and_then(|seen| seen.pair());
            let (before, frames) = search.in_mid_air;
            search.in_mid_air = (seen, if seen == before { frames + 1 } else { 1 });
            let steady = seen.filter(|_| search.in_mid_air.1 > self.profile.vote.lead);
            search.pair = detector.landed.map(|(pair, _)| pair).or(steady);
            detector.expect(search.pair);
        }
        let (Some(pair), Some(next)) = (search.pair, self.turn_detector.next()) else { return };
        self.events.push(MoveEvent::Began(Box::new(TurnStart {
            at: search.began,
            cause: search.cause,
            finding: search.finding.clone(),
            pairs: [&[pair], next].concat(),
            observations: self.tracker.take_observations(),
        })));
        (self.phase, self.owes_move) = (Phase::Falling(pair, detector.clone()), true);
    }
}

/// Where a person may have steered the pair, this long after its turn began.
fn look(profile: &Profile, cause: Cause, watched_ms: u64) -> Look {
    if cause == Cause::Sighted {
        // The pair may be anywhere, but not on the stacks.
        let late = watched_ms >= JOIN_LIMIT_MS;
        return Look { watched_ms, late, pair_columns: [0, WIDTH - 1], pair_floor: VISIBLE };
    }
    let top = usize::from(profile.rules.spawn_row).min(VISIBLE) - 1;
    let delay_ms = REACTION_MS + u64::from(profile.turn.ready_ms).min(REACTION_MS);
    let sunk = 2 + watched_ms.saturating_sub(delay_ms) / SOFT_ROW_MS;
    let (spawn, reach) =
        (usize::from(profile.rules.spawn_column), 1 + (watched_ms / REACTION_MS) as usize);
    Look {
        watched_ms,
        late: watched_ms >= READ_LIMIT_MS,
        pair_columns: [spawn.saturating_sub(reach), spawn + reach],
        pair_floor: top.saturating_sub(sunk as usize),
    }
}
