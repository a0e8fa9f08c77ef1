//! Hint mode: a person plays, and the coach advises on each pair and logs what is done with it.

use super::messages::{Action, Advice, Event, Hint, Limits, PAIRS_SHOWN, Player, Report, Waiting};
use super::route::Steering;
use super::versus::{self, is_same_threat};
use crate::planner::{History, PlanError, Position};
use crate::profile::Profile;
use crate::puyo::versus::Situation;
use crate::puyo::{Board, Pair, Placement, Rules};
use crate::session::{End, TurnRecord};
use crate::tracker::{LossDetector, MoveEvent, MoveTracker, Observation, TurnStart, VersusTracker};
use crate::vision::{Reading, VersusReading};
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

/// What is followed in a versus game.
struct Round {
    tracker: VersusTracker,
    /// Sees the person lose.
    loss_detector: LossDetector,
    /// The person's board on the latest turn; `None` between two rounds.
    board: Option<Board>,
    /// The tracker has been told of the latest turn's move.
    has_moved: bool,
}

pub(crate) struct Coach {
    rules: Rules,
    moves: MoveTracker,
    history: History,
    /// The oldest first. A slow planner may leave several waiting.
    turns: VecDeque<OpenTurn>,
    /// About the turn to come.
    ahead: Option<Question>,
    /// Those of turns that got no line in the log, which the next line carries.
    unlogged: Vec<Observation>,
    versus: Option<Round>,
    limits: Limits,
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
        if let Event::Sight { reading, versus: Some(versus), .. } = &event {
            self.follow_round(reading, versus);
        }
        match event {
            Event::Sight { reading, .. } if !reading.is_blind() => {
                (self.legible_at, self.waiting) = (at, None);
                self.moves.watch(at, &reading).into_iter().for_each(|event| self.follow(event));
                self.follow_threat();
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
        self.limits.are_reached_by(&self.totals)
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
    /// It watches the opponent too, if the profile has one.
    pub(crate) fn new(profile: &Profile, limits: Limits) -> Self {
        let rules = Steering::new(profile).rules();
        Self {
            rules,
            moves: MoveTracker::new(profile, rules),
            history: History::default(),
            turns: VecDeque::new(),
            ahead: None,
            unlogged: Vec::new(),
            versus: versus::tracker(profile, rules).map(|tracker| Round {
                tracker,
                loss_detector: LossDetector::new(rules.spawn()),
                board: None,
                has_moved: false,
            }),
            limits,
            totals: End::at_start(profile),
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
                self.history.add_turn(&finding.board, finding.garbage);
                self.totals.count(&finding);
                if let Some(round) = &mut self.versus {
                    round.tracker.turn_began(self.now, &finding);
                    round.loss_detector.moved(self.now, &finding.board, false);
                    (round.board, round.has_moved) = (Some(finding.board), false);
                }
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
        let situation = self.situation();
        let same = |Question { position, .. }: &Question| {
            position.board == board
                && position.pairs == pairs
                && is_same_threat(position, situation.as_ref())
        };
        let mut question = self.ahead.take().filter(same).unwrap_or_else(|| self.ask(board, pairs));
        if let Phase::Answered(_, at) = &mut question.phase {
            *at = self.now;
        }
        self.actions.extend(question.hint());
        self.turns.push_back(OpenTurn { start, question, outcome: Outcome::Pending });
    }

    fn ask(&mut self, board: Board, pairs: &[Pair]) -> Question {
        let position = Position {
            versus: self.situation(),
            ..self.history.position(self.rules.surviving(&board), board, pairs)
        };
        self.jobs += 1;
        self.actions.push(Action::Think { job: self.jobs, position: position.clone() });
        Question { job: self.jobs, position, phase: Phase::Planning }
    }

    fn situation(&self) -> Option<Situation> {
        self.versus.as_ref().map(|round| round.tracker.situation(self.now))
    }

    /// Watches the opponent, and reports the end of a round.
    fn follow_round(&mut self, own: &Reading, reading: &VersusReading) {
        let Some(round) = &mut self.versus else { return };
        round.tracker.watch(self.now, reading);
        let Some(board) = round.board else { return };
        round.loss_detector.watch(self.now, &own.field, &board);
        let loss = round.loss_detector.loss(self.now);
        if loss.is_some() || round.tracker.is_won(self.now, &round.loss_detector) {
            round.tracker.end_round();
            round.board = None;
            self.totals.end_game(loss);
            self.actions
                .push(Action::Report(Report::Waiting(Waiting::game_ended(loss, self.totals))));
        }
    }

    /// Tells the tracker of the person's move. Until that move, a new attack calls for a new hint.
    fn follow_threat(&mut self) {
        let Some(round) = &mut self.versus else { return };
        if let Some(turn) = self.moves.landed_turn() {
            if !std::mem::replace(&mut round.has_moved, true) {
                round.tracker.moved(self.now, turn.landed());
            }
        } else if let Some(OpenTurn { question, outcome: Outcome::Pending, .. }) = self.turns.back()
            && !round.has_moved
            && !is_same_threat(&question.position, Some(&round.tracker.situation(self.now)))
        {
            let Position { board, pairs, .. } = question.position.clone();
            let question = self.ask(board, &pairs);
            self.turns.back_mut().expect("there is a turn").question = question;
        }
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
            alerts: versus::alerts(&self.position, plan),
            win_chance: plan.win_chances.first().copied(),
            incoming: self.position.versus.as_ref().map_or(0, |situation| situation.tray().total()),
        };
        Some(Action::Report(Report::Hint(Box::new(hint))))
    }
}
