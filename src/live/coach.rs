//! Hint mode: a person plays, and the coach advises on each pair and logs what is done with it.

use super::messages::{Action, Advice, Event, Hint, PAIRS_SHOWN, Player, Report, Waiting};
use super::route::Steering;
use crate::planner::{PlanError, Position};
use crate::profile::Profile;
use crate::puyo::{Board, Pair, Placement, Rules};
use crate::session::{End, TurnRecord};
use crate::tracker::{GarbageRate, MoveEvent, MoveTracker, Observation, TurnStart};
use std::collections::VecDeque;
use std::time::Duration;

/// Not seeing NEXT is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(5);

/// A position that the planner was asked about.
struct Question {
    job: u64,
    position: Position,
    phase: Phase,
}

enum Phase {
    Planning,
    /// With the time at which the answer came.
    Answered(Advice, Duration),
    /// The pair has nowhere to go.
    NoMove,
}

enum Outcome {
    Pending,
    /// The pair is down, but where it went could not be told.
    Unseen,
    Played(Placement),
}

/// A turn that is not yet in the log.
struct OpenTurn {
    start: TurnStart,
    question: Question,
    outcome: Outcome,
}

pub(crate) struct Coach {
    rules: Rules,
    moves: MoveTracker,
    garbage: GarbageRate,
    /// The oldest first. A slow planner may leave several waiting.
    turns: VecDeque<OpenTurn>,
    /// About the turn to come.
    ahead: Option<Question>,
    /// Those of turns that got no line in the log, which the next line carries.
    unlogged: Vec<Observation>,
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
            Event::Sight { reading, .. } if !reading.is_blind() => {
                (self.legible_at, self.waiting) = (at, None);
                self.moves.watch(at, &reading).into_iter().for_each(|event| self.follow(event));
                self.think_ahead();
            }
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
        self.moves.finish().into_iter().for_each(|event| self.follow(event));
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
            rules,
            moves: MoveTracker::new(profile, rules),
            garbage: GarbageRate::default(),
            turns: VecDeque::new(),
            ahead: None,
            unlogged: Vec::new(),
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
            self.moves.lose_sight().into_iter().for_each(|event| self.follow(event));
            self.waiting = Some(why.clone());
            self.actions.push(Action::Report(Report::Waiting(why)));
        }
    }

    fn follow(&mut self, event: MoveEvent) {
        match (event, self.turns.back_mut()) {
            (MoveEvent::BoardRead(finding), _) => {
                self.garbage.add_turn(finding.garbage);
                self.totals.count(&finding);
            }
            (MoveEvent::Began(start), _) => self.begin(*start),
            (MoveEvent::Ended, Some(turn)) if matches!(turn.question.phase, Phase::Planning) => {
                self.actions.push(Action::Hurry);
            }
            (MoveEvent::Played(placement), Some(turn)) => {
                turn.outcome = placement.map_or(Outcome::Unseen, Outcome::Played);
            }
            (MoveEvent::Ended | MoveEvent::Played(_), _) => {}
        }
    }

    fn begin(&mut self, start: TurnStart) {
        let (board, pairs) =
            (start.finding.board, &start.pairs[..start.pairs.len().min(PAIRS_SHOWN)]);
        let same =
            |ahead: &Question| ahead.position.board == board && ahead.position.pairs == pairs;
        let mut question = self.ahead.take().filter(same).unwrap_or_else(|| self.ask(board, pairs));
        if let Phase::Answered(_, at) = &mut question.phase {
            *at = self.now;
        }
        self.actions.extend(question.hint());
        self.turns.push_back(OpenTurn { start, question, outcome: Outcome::Pending });
    }

    fn ask(&mut self, board: Board, pairs: &[Pair]) -> Question {
        let garbage = self.garbage.per_hundred_pairs();
        let position =
            Position { garbage, ..Position::under(self.rules.surviving(&board), board, pairs) };
        self.jobs += 1;
        self.actions.push(Action::Think { job: self.jobs, position: position.clone() });
        Question { job: self.jobs, position, phase: Phase::Planning }
    }

    /// Once a pair is down, plans the next while the chain runs and NEXT moves.
    fn think_ahead(&mut self) {
        let is_busy =
            self.turns.back().is_some_and(|turn| matches!(turn.question.phase, Phase::Planning));
        let Some((board, next)) = self.moves.coming_turn().filter(|_| !is_busy) else { return };
        let is_new = self.ahead.as_ref().is_none_or(|ahead| ahead.position.board != board);
        if let Some(pairs) = next.get(..PAIRS_SHOWN).filter(|_| is_new).map(<[Pair]>::to_vec) {
            self.ahead = Some(self.ask(board, &pairs));
        }
    }

    fn planned(&mut self, job: u64, plan: Result<Advice, PlanError>) {
        let phase = plan.map_or(Phase::NoMove, |advice| Phase::Answered(advice, self.now));
        if let Some(ahead) = self.ahead.as_mut().filter(|ahead| ahead.job == job) {
            ahead.phase = phase;
        } else if let Some(turn) = self.turns.iter_mut().find(|turn| turn.question.job == job) {
            turn.question.phase = phase;
            if let Outcome::Pending = turn.outcome {
                self.actions.extend(turn.question.hint());
            }
        }
    }

    /// Reports the turns that have both their advice and their outcome.
    fn log(&mut self) {
        let is_complete = |turn: &mut OpenTurn| {
            !matches!(turn.question.phase, Phase::Planning)
                && !matches!(turn.outcome, Outcome::Pending)
        };
        while let Some(OpenTurn { start, question, outcome }) = self.turns.pop_front_if(is_complete)
        {
            self.unlogged.extend(start.observations);
            let (Phase::Answered(advice, answered), false) = (question.phase, self.is_done())
            else {
                continue;
            };
            let played =
                if let Outcome::Played(placement) = outcome { Some(placement) } else { None };
            let record = advice.record(
                question.position,
                start.finding,
                start.cause,
                [start.at, start.at, answered],
            );
            let mut record = TurnRecord { turn: self.totals.pairs, played, ..record };
            record.set_observations(std::mem::take(&mut self.unlogged));
            self.totals.pairs += 1;
            self.actions.push(Action::Report(Report::Turn(Box::new(record), self.totals)));
        }
    }
}

impl Question {
    /// The hint to show, once there is one.
    fn hint(&self) -> Option<Action> {
        let Phase::Answered(Advice { plan, expected, .. }, _) = &self.phase else { return None };
        let (board, pairs) = (self.position.board, self.position.pairs.clone());
        let hint = Hint {
            board,
            pairs,
            placement: plan.placement,
            fires: plan.fires,
            expected: *expected,
        };
        Some(Action::Report(Report::Hint(Box::new(hint))))
    }
}
