//! Reads the board when a new pair appears, and chooses a move that the pair can still make.

use super::super::messages::{Action, Advice, PAIRS_SHOWN, Waiting};
use super::super::route::Start;
use super::super::versus::{is_same_opponent, is_same_threat};
use super::falling_pair::FallingPair;
use super::steer::Move;
use super::{Bot, Phase};
use crate::planner::{PlanError, Position};
use crate::puyo::versus::Situation;
use crate::puyo::{Board, Moves, Pair};
use crate::session::TurnRecord;
use crate::tracker::Finding;
use crate::tracker::Look;
use std::time::Duration;

/// A first look with more pieces than this in groups that would pop is of a menu, not of a field.
const MOST_IN_GROUPS: u32 = 24;

/// The planner gets at least this long, however high the stacks are.
const LEAST_PLANNING: Duration = Duration::from_millis(25);

/// The planner's latest job.
pub(super) struct PlanRequest {
    job: u64,
    position: Position,
    asked: Duration,
    hurried: bool,
    answer: Option<Result<Advice, PlanError>>,
}

impl Bot {
    /// The latest time to start steering and still get over these stacks.
    fn deadline(&self, current: &FallingPair, stacks: &[usize]) -> Duration {
        current.ready
            + self.steering.spare_time(stacks, current.pose).min(self.profile.vote.window())
    }

    /// Whether the bot must act on what it knows. It may wait until the far columns are out of
    /// reach, but not the near ones.
    fn is_overdue(&self, current: &FallingPair, board: &Board) -> bool {
        let near = (current.pose.x - 1).max(0) as usize..=(current.pose.x + 1).min(5) as usize;
        self.now >= self.deadline(current, &board.heights()[near])
    }

    pub(super) fn read(&mut self) {
        let (row_time, tally) = (self.row_time(), self.vote.tally());
        let Phase::Reading(current) = &mut self.phase else { return };
        let (child_x, child_y) = current.pose.child();
        // A pair shows in the row below before it is wholly there.
        let sunk =
            self.now.saturating_sub(current.ready).as_secs_f32() / row_time.as_secs_f32() + 0.9;
        let lowest = (current.pose.y.min(child_y) - sunk as i32).max(0) as usize;
        if tally.frames > 0 {
            let stack = |x: i32| tally.likely.height(x as usize);
            current.stacked.get_or_insert(lowest.min(stack(current.pose.x)).min(stack(child_x)));
        }
        let current = current.clone();
        let look = Look {
            watched_ms: (self.now - current.noticed).as_millis() as u64,
            late: self.is_overdue(&current, &self.tracker.expected()),
            pair_columns: [
                current.pose.x.min(child_x) as usize,
                current.pose.x.max(child_x) as usize,
            ],
            pair_floor: lowest.max(current.stacked.unwrap_or(0)),
        };
        let expected_chain = self.tracker.expected_chain();
        let Some(finding) = self.tracker.settle(&tally, look) else { return };
        // The board is not as predicted, but by less than one link's pieces. So the whole chain has run.
        let pieces = |board: Board| board.colours().count();
        if finding.last.is_none()
            && finding.predicted.is_some_and(|it| pieces(it).abs_diff(pieces(finding.board)) < 4)
        {
            self.totals.add(expected_chain);
        }
        let popping = finding.board.popping(&self.rules).map(u16::count_ones);
        if finding.predicted.is_none() && popping.iter().sum::<u32>() > MOST_IN_GROUPS {
            self.tracker.forget();
            (self.phase, self.falling) = (Phase::Watching, None);
            return;
        }
        self.history.add_turn(&finding.board, finding.garbage);
        self.totals.count(&finding);
        self.versus.iter_mut().for_each(|versus| versus.turn_began(current.began, &finding));
        let done = self.limits.are_reached_by(&self.totals);
        self.phase = if done { Phase::Done } else { Phase::Thinking(current, Box::new(finding)) };
    }

    pub(super) fn planned(&mut self, job: u64, plan: Result<Advice, PlanError>) {
        if let Some(request) = self.request.as_mut().filter(|request| request.job == job) {
            request.answer = Some(plan);
        }
    }

    fn is_thinking_of(&self, board: &Board, pairs: &[Pair]) -> bool {
        self.request.as_ref().is_some_and(|request| {
            request.position.board == *board
                && request.position.pairs == pairs
                && is_same_threat(&request.position, self.situation().as_ref())
        })
    }

    fn situation(&self) -> Option<Situation> {
        self.versus.as_ref().map(|versus| versus.situation(self.now))
    }

    fn reach(&self, board: &Board, start: Start) -> Moves {
        self.steering.routes(&self.tracker.heights(board), start).moves()
    }

    fn think(&mut self, board: Board, pairs: &[Pair], allowed: Moves) {
        let position = Position {
            allowed,
            versus: self.situation(),
            ..self.history.position(self.rules.surviving(&board), board, pairs)
        };
        let job = self.next_job();
        self.actions.push(Action::Think { job, position: position.clone() });
        self.request =
            Some(PlanRequest { job, position, asked: self.now, hurried: false, answer: None });
    }

    /// Plans the next pair while this one falls, on the board that it should leave.
    pub(super) fn think_ahead(&mut self) {
        let Some(next) = self.detector.next().and_then(|next| next.get(..PAIRS_SHOWN)) else {
            return;
        };
        let (board, next) = (self.tracker.expected(), next.to_vec());
        // While there is time, a finished plan is made again for the opponent's latest field.
        let is_stale = self.request.as_ref().is_some_and(|request| {
            request.answer.is_some()
                && !is_same_opponent(&request.position, self.situation().as_ref())
        });
        if is_stale || !self.is_thinking_of(&board, &next) {
            self.think(board, &next, self.reach(&board, self.steering.usual_start()));
        }
    }

    pub(super) fn decide(&mut self) {
        let Phase::Thinking(current, finding) = &self.phase else { return };
        let (mut current, finding) = (current.clone(), Finding::clone(finding));
        let late = self.now >= self.deadline(&current, &finding.board.heights());
        let lost = finding.board.height(self.rules.spawn()) >= self.profile.rules.death_row.into();
        if lost || !self.focused {
            self.stop_steering();
            return self.wait(if self.focused { Waiting::GameOver } else { Waiting::Focus });
        }
        // A game with one NEXT box shows the second pair only now.
        if current.pairs.len() < PAIRS_SHOWN {
            match self.detector.next() {
                Some(next) => current.pairs.extend(next),
                None if self.is_overdue(&current, &finding.board) => {}
                None => return,
            }
        }
        current.pairs.truncate(PAIRS_SHOWN);
        let start = self.start(&current);
        if !self.is_thinking_of(&finding.board, &current.pairs) {
            self.think(finding.board, &current.pairs, self.reach(&finding.board, start));
        }
        let Some(request) = &mut self.request else { return };
        let Some(answer) = request.answer.clone() else {
            if late
                && self.now >= request.asked + LEAST_PLANNING
                && !std::mem::replace(&mut request.hurried, true)
            {
                self.actions.push(Action::Hurry);
            }
            return;
        };
        if self.now < current.ready {
            return;
        }
        let position = request.position.clone();
        let heights = self.tracker.heights(&finding.board);
        let routes = self.steering.routes(&heights, start);
        match answer
            .ok()
            .and_then(|advice| Some((routes.to(advice.plan.placement)?.to_vec(), advice)))
        {
            Some((taps, advice)) => {
                let record = advice.record(
                    position,
                    finding,
                    current.cause,
                    [current.began, current.noticed, self.now],
                );
                let record = TurnRecord { turn: self.totals.pairs, ..record };
                self.start_moving(Move::new(current, record), taps);
            }
            None if routes.moves().is_empty() => self.stop_steering(),
            // The pair has fallen too far to reach the planned place. Plan again from where it is
            // about to be.
            None => {
                let lasting = self.steering.lasting_moves(&heights, start, 2 * LEAST_PLANNING);
                self.think(finding.board, &current.pairs, lasting);
            }
        }
    }
}
