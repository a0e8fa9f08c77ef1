//! Hint mode: a person plays, and the coach advises on each pair and follows whatever is done with it.
//!
//! A turn is often known for certain only once its pair is well on its way, so the latest frames are
//! kept, and the board is read from those in which the turn began.

use super::bot::decide::PAIRS_SHOWN;
use super::messages::{Action, Advice, Event, Hint, Player, Report, Waiting};
use super::route::Steering;
use crate::planner::{PlanError, Position};
use crate::profile::Profile;
use crate::puyo::{Board, Pair, Placement, Rules, VISIBLE, WIDTH};
use crate::session::{Cause, End, TurnRecord};
use crate::tracker::board::{Finding, Tracker};
use crate::tracker::move_detector::MoveDetector;
use crate::tracker::{Look, Observation};
use crate::vision::falling::Sighting;
use crate::vision::turn::{LastPair, TurnDetector};
use crate::vision::vote::FieldVote;
use crate::vision::{Picture, Reading};
use std::collections::VecDeque;
use std::time::Duration;

/// How long frames are kept.
const MEMORY: Duration = Duration::from_secs(3);
/// The board must be known this long after its turn began.
const READ_LIMIT_MS: u64 = 260;
/// Nobody starts to drop a pair sooner than this, and no game drops one faster by the row.
const REACTION_MS: u64 = 70;
const SOFT_ROW_MS: u64 = 33;
/// Not seeing NEXT is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(5);

type Answer = Result<Advice, PlanError>;

/// A turn whose board is being read.
struct Opening {
    pair: Option<Pair>,
    cause: Cause,
    began: Duration,
    vote: FieldVote,
    /// The latest frame that has voted.
    voted: Option<Duration>,
}

/// A turn that is not yet in the log.
struct Turn {
    began: Duration,
    cause: Cause,
    finding: Finding,
    glances: Vec<Observation>,
    /// The falling pair, then those after it, as they become known.
    pairs: Vec<Pair>,
    /// The planner's job.
    asked: Option<(u64, Position)>,
    record: Option<Result<TurnRecord, PlanError>>,
    /// Set once the pair is down.
    played: Option<Option<Placement>>,
}

pub(crate) struct Coach {
    profile: Profile,
    rules: Rules,
    tracker: Tracker,
    detector: TurnDetector,
    recent: VecDeque<(Duration, Picture)>,
    opening: Option<Opening>,
    /// The oldest first. The last is being played, while there is a witness.
    turns: VecDeque<Turn>,
    witness: Option<MoveDetector>,
    /// A job for the turn to come, and its answer.
    ahead: Option<(u64, Position, Option<Answer>)>,
    /// What has hung in mid-air in the latest frames, and in how many.
    sighted: (Option<Pair>, usize),
    limit: Option<usize>,
    totals: End,
    now: Duration,
    legible_at: Duration,
    waiting: Option<Waiting>,
    jobs: u64,
    actions: Vec<Action>,
}

impl Player for Coach {
    fn handle(&mut self, at: Duration, event: Event) -> Vec<Action> {
        self.now = self.now.max(at);
        match event {
            Event::Sight { reading, .. } if !reading.is_blind() => self.see(at, &reading),
            Event::Sight { .. } if at > self.legible_at + REPORT_AFTER => {
                self.lose_sight(Waiting::Next)
            }
            Event::Blind(cause) => self.lose_sight(Waiting::Window(cause)),
            Event::Planned { job, plan } => self.planned(job, plan),
            Event::Sight { .. } | Event::Pressed { .. } => {}
        }
        self.log();
        std::mem::take(&mut self.actions)
    }

    fn is_done(&self) -> bool {
        self.limit.is_some_and(|limit| self.totals.pairs >= limit)
    }

    fn totals(&self) -> End {
        self.totals
    }

    fn finish(&mut self) -> Vec<Report> {
        let landed = self.witness.take().and_then(|witness| witness.landed);
        if let (Some(turn), Some((_, placement))) = (self.turns.back_mut(), landed) {
            turn.played = Some(Some(placement));
        }
        self.log();
        let report = |action| if let Action::Report(report) = action { Some(report) } else { None };
        self.actions.drain(..).filter_map(report).collect()
    }
}

impl Coach {
    /// With a limit, it is done once that many pairs have been played.
    pub(crate) fn new(profile: &Profile, limit: Option<usize>) -> Self {
        let rules = Steering::new(profile).rules();
        Self {
            profile: profile.clone(),
            rules,
            tracker: Tracker::new(rules),
            detector: profile.turn_detector(),
            recent: VecDeque::new(),
            opening: None,
            turns: VecDeque::new(),
            witness: None,
            ahead: None,
            sighted: (None, 0),
            limit,
            totals: End::default(),
            now: Duration::ZERO,
            legible_at: Duration::ZERO,
            waiting: None,
            jobs: 0,
            actions: Vec::new(),
        }
    }

    fn lose_sight(&mut self, why: Waiting) {
        if self.waiting.as_ref() != Some(&why) {
            self.detector = self.profile.turn_detector();
            self.close_turn();
            self.opening = None;
            self.waiting = Some(why.clone());
            self.actions.push(Action::Report(Report::Waiting(why)));
        }
    }

    fn see(&mut self, at: Duration, reading: &Reading) {
        (self.legible_at, self.waiting) = (at, None);
        self.recent.retain(|frame| frame.0 + MEMORY > at);
        self.recent.push_back((at, reading.field));
        let landed = self.witness.as_ref().and_then(|witness| witness.landed);
        let clear = reading.field.height(self.rules.spawn()) < VISIBLE;
        let last = if landed.is_some() && clear { LastPair::Landed } else { LastPair::Falling };
        if let Some(turn) = self.detector.watch(at, reading, last) {
            self.open(turn.pairs.first().copied(), turn.signal.into(), turn.at);
        } else if self.opening.is_none() && self.witness.is_none() {
            self.open(None, Cause::Sighted, at);
        }
        match &mut self.witness {
            // While NEXT moves, what lands may be the pair after.
            Some(witness) if landed.is_none() || self.detector.next().is_some() => {
                witness.watch(&reading.field)
            }
            Some(_) => {}
            None => self.read(),
        }
        self.learn_pairs(&reading.field);
        self.think_ahead();
    }

    fn open(&mut self, pair: Option<Pair>, cause: Cause, began: Duration) {
        tracing::debug!(%cause, ?pair, late = ?self.now - began, "turn");
        self.close_turn();
        self.opening = Some(Opening {
            pair,
            cause,
            began,
            vote: FieldVote::new(self.profile.vote),
            voted: None,
        });
    }

    /// Tells the tracker what became of the pair in play.
    fn close_turn(&mut self) {
        let (Some(witness), Some(turn)) = (self.witness.take(), self.turns.back_mut()) else {
            return;
        };
        let pair = witness.landed.map(|landed| landed.0).or(turn.pairs.first().copied());
        pair.inspect(|&pair| self.tracker.launch(pair, witness.landed.map(|landed| landed.1)));
        if turn.asked.is_none() {
            // It was over before its pair was known.
            let glances = self.turns.pop_back().map(|turn| (turn.glances, turn.finding.read));
            glances
                .into_iter()
                .for_each(|(glances, read)| self.tracker.restore_glances(glances, &read));
        } else if turn.record.is_none() {
            self.actions.push(Action::Hurry);
        }
    }

    /// Lets the frames since the turn began vote, until the board is known.
    fn read(&mut self) {
        let Some(mut opening) = self.opening.take() else { return };
        let from = self
            .recent
            .partition_point(|frame| frame.0 < opening.began || Some(frame.0) <= opening.voted);
        let top = usize::from(self.profile.rules.spawn_row).min(VISIBLE) - 1;
        for (place, &(at, picture)) in self.recent.iter().enumerate().skip(from) {
            opening.vote.cast(at, &picture);
            opening.voted = Some(at);
            let watched_ms = (at - opening.began).as_millis() as u64;
            let sunk = 2 + watched_ms.saturating_sub(
                REACTION_MS + u64::from(self.profile.turn.ready_ms).min(REACTION_MS),
            ) / SOFT_ROW_MS;
            let (spawn, reach) = (self.rules.spawn(), 1 + (watched_ms / REACTION_MS) as usize);
            let look = match opening.cause {
                // The pair may be anywhere, but not on the stacks.
                Cause::Sighted => Look {
                    watched_ms,
                    late: watched_ms >= 100,
                    pair_columns: [0, WIDTH - 1],
                    pair_floor: VISIBLE,
                },
                _ => Look {
                    watched_ms,
                    late: watched_ms >= READ_LIMIT_MS,
                    pair_columns: [spawn.saturating_sub(reach), spawn + reach],
                    pair_floor: top.saturating_sub(sunk as usize),
                },
            };
            let Some(finding) = self.tracker.settle(&opening.vote.tally(), look) else { continue };
            if let Some(last) = self.turns.back_mut().filter(|last| last.played.is_none()) {
                last.played = Some(finding.last.map(|landing| landing.placement));
            }
            self.totals.count(&finding);
            let mut witness = MoveDetector::new(finding.board, opening.pair);
            self.recent.iter().skip(place).for_each(|frame| witness.watch(&frame.1));
            let Opening { pair, cause, began, .. } = opening;
            let (glances, pairs) = (self.tracker.take_glances(), pair.into_iter().collect());
            self.turns.push_back(Turn {
                began,
                cause,
                finding,
                glances,
                pairs,
                asked: None,
                record: None,
                played: None,
            });
            (self.witness, self.sighted) = (Some(witness), (None, 0));
            return;
        }
        self.opening = Some(opening);
    }

    /// Asks the planner, once the falling pair and the next are known.
    fn learn_pairs(&mut self, picture: &Picture) {
        let (Some(witness), Some(turn)) = (&mut self.witness, self.turns.back_mut()) else {
            return;
        };
        if turn.pairs.is_empty() {
            let seen = Sighting::above(picture, &turn.finding.board.heights())
                .and_then(|seen| seen.pair());
            self.sighted = (seen, if seen == self.sighted.0 { self.sighted.1 + 1 } else { 1 });
            let steady = seen.filter(|_| self.sighted.1 > self.profile.vote.lead);
            turn.pairs.extend(witness.landed.map(|landed| landed.0).or(steady));
            witness.expect(turn.pairs.first().copied());
        }
        let (Some(next), None, [_]) = (self.detector.next(), &turn.asked, &turn.pairs[..]) else {
            return;
        };
        turn.pairs.extend(next.iter().take(PAIRS_SHOWN - 1));
        let position = Position::under(
            self.rules.surviving(&turn.finding.board),
            turn.finding.board,
            &turn.pairs,
        );
        let same = |ahead: &(u64, Position, _)| {
            ahead.1.board == position.board && ahead.1.pairs == position.pairs
        };
        if let Some((job, position, answer)) = self.ahead.take().filter(same) {
            turn.asked = Some((job, position));
            answer.into_iter().for_each(|answer| self.planned(job, answer));
        } else {
            self.jobs += 1;
            turn.asked = Some((self.jobs, position.clone()));
            self.actions.push(Action::Think { job: self.jobs, position });
        }
    }

    /// Once a pair is down, plans the next while the chain runs and NEXT moves.
    fn think_ahead(&mut self) {
        let (Some(witness), Some(turn)) = (&self.witness, self.turns.back()) else { return };
        let next = self.detector.next().and_then(|next| next.get(..PAIRS_SHOWN));
        let (Some((pair, placement)), Some(next), Some(_)) = (witness.landed, next, &turn.record)
        else {
            return;
        };
        let board: Board = turn.finding.board.after(pair, placement, &self.rules).0;
        if self.ahead.as_ref().is_none_or(|ahead| ahead.1.board != board) {
            let position = Position::under(self.rules.surviving(&board), board, next);
            self.jobs += 1;
            self.ahead = Some((self.jobs, position.clone(), None));
            self.actions.push(Action::Think { job: self.jobs, position });
        }
    }

    fn planned(&mut self, job: u64, plan: Answer) {
        if let Some(ahead) = self.ahead.as_mut().filter(|ahead| ahead.0 == job) {
            return ahead.2 = Some(plan);
        }
        let is_asked = |turn: &&mut Turn| turn.asked.as_ref().is_some_and(|asked| asked.0 == job);
        let Some(turn) = self.turns.iter_mut().find(is_asked) else { return };
        let Some((_, position)) = turn.asked.clone() else { return };
        let times = [turn.began, turn.began, self.now];
        let record =
            plan.map(|advice| advice.record(position, turn.finding.clone(), turn.cause, times));
        if let (Ok(TurnRecord { board, placement, search, .. }), None) = (&record, turn.played) {
            let (pairs, fires, expected) = (search.pairs.clone(), search.fires, search.expected);
            let hint = Hint { board: *board, pairs, placement: *placement, fires, expected };
            self.actions.push(Action::Report(Report::Hint(Box::new(hint))));
        }
        turn.record = Some(record);
    }

    /// Reports the turns that have both their advice and their outcome.
    fn log(&mut self) {
        while let Some(turn) =
            self.turns.pop_front_if(|turn| turn.record.is_some() && turn.played.is_some())
        {
            match turn.record {
                Some(Ok(record)) if !self.is_done() => {
                    let (number, played) = (self.totals.pairs, turn.played.flatten());
                    self.totals.pairs += 1;
                    let record =
                        TurnRecord { turn: number, played, glances: turn.glances, ..record };
                    self.actions.push(Action::Report(Report::Turn(Box::new(record), self.totals)));
                }
                // With no move to advise there is no line, so the next one carries its glances.
                _ => {
                    let mut glances = turn.glances;
                    glances
                        .last_mut()
                        .into_iter()
                        .for_each(|last| last.read = Some(turn.finding.read.rows()));
                    match self.turns.front_mut() {
                        Some(next) => drop(next.glances.splice(..0, glances)),
                        None => self.tracker.restore_glances(glances, &turn.finding.read),
                    }
                }
            }
        }
    }
}
