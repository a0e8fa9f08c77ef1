//! Reading and thinking: from a new pair to a move that it can still make.

use super::super::messages::{Action, Advice, Waiting};
use super::super::route::Start;
use super::hand::Hand;
use super::steer::Move;
use super::{Bot, Phase};
use crate::planner::{PlanError, Position};
use crate::puyo::{Board, Moves, Pair};
use crate::session::TurnRecord;
use crate::tracker::Look;
use crate::tracker::board::Finding;
use std::time::Duration;

/// The planner gets at least this long, however high the stacks are.
const LEAST_THOUGHT: Duration = Duration::from_millis(25);
/// The pairs that it is shown. A third is known only after NEXT has moved, too late to think ahead.
pub(in crate::live) const PAIRS_SHOWN: usize = 2;
/// Garbage's rate is a running mean over about this many pairs.
const GARBAGE_MEMORY: f32 = 20.0;

/// The planner's latest job.
pub(super) struct Thought {
    job: u64,
    position: Position,
    asked: Duration,
    hurried: bool,
    answer: Option<Result<Advice, PlanError>>,
}

impl Bot {
    /// The latest time to start steering and still get over these stacks.
    fn deadline(&self, hand: &Hand, stacks: &[usize]) -> Duration {
        hand.ready + self.steering.spare_time(stacks, hand.pose).min(self.profile.vote.window())
    }

    /// Knowing the board and the next pair is worth losing the far columns, but not the near ones.
    fn is_overdue(&self, hand: &Hand, board: &Board) -> bool {
        let near = (hand.pose.x - 1).max(0) as usize..=(hand.pose.x + 1).min(5) as usize;
        self.now >= self.deadline(hand, &board.heights()[near])
    }

    pub(super) fn read(&mut self) {
        let (row_time, tally) = (self.row_time(), self.vote.tally());
        let Phase::Reading(hand) = &mut self.phase else { return };
        let (child_x, child_y) = hand.pose.child();
        // A pair shows in the row below before it is wholly there.
        let sunk = self.now.saturating_sub(hand.ready).as_secs_f32() / row_time.as_secs_f32() + 0.9;
        let lowest = (hand.pose.y.min(child_y) - sunk as i32).max(0) as usize;
        if tally.frames > 0 {
            let stack = |x: i32| tally.likely.height(x as usize);
            hand.stacked.get_or_insert(lowest.min(stack(hand.pose.x)).min(stack(child_x)));
        }
        let hand = hand.clone();
        let look = Look {
            watched_ms: (self.now - hand.noticed).as_millis() as u64,
            late: self.is_overdue(&hand, &self.tracker.expected()),
            pair_columns: [hand.pose.x.min(child_x) as usize, hand.pose.x.max(child_x) as usize],
            pair_floor: lowest.max(hand.stacked.unwrap_or(0)),
        };
        let Some(finding) = self.tracker.settle(&tally, look) else { return };
        self.garbage_rate += (finding.garbage as f32 - self.garbage_rate) / GARBAGE_MEMORY;
        self.totals.count(&finding);
        let done = self.limit.is_some_and(|limit| self.totals.pairs >= limit);
        self.phase = if done { Phase::Done } else { Phase::Thinking(hand, Box::new(finding)) };
    }

    pub(super) fn planned(&mut self, job: u64, plan: Result<Advice, PlanError>) {
        if let Some(thought) = self.thought.as_mut().filter(|thought| thought.job == job) {
            thought.answer = Some(plan);
        }
    }

    fn is_thinking_of(&self, board: &Board, pairs: &[Pair]) -> bool {
        self.thought.as_ref().is_some_and(|thought| {
            thought.position.board == *board && thought.position.pairs == pairs
        })
    }

    fn reach(&self, board: &Board, start: Start) -> Moves {
        self.steering.routes(&self.tracker.heights(board), start).moves()
    }

    fn think(&mut self, board: Board, pairs: &[Pair], allowed: Moves) {
        let garbage = (self.garbage_rate * 100.0) as u32;
        let position = Position {
            allowed,
            garbage,
            ..Position::under(self.rules.surviving(&board), board, pairs)
        };
        let job = self.next_job();
        self.actions.push(Action::Think { job, position: position.clone() });
        self.thought =
            Some(Thought { job, position, asked: self.now, hurried: false, answer: None });
    }

    /// Plans the next pair while this one falls, on the board that it should leave.
    pub(super) fn think_ahead(&mut self) {
        let Some(next) = self.detector.next().and_then(|next| next.get(..PAIRS_SHOWN)) else {
            return;
        };
        let (board, next) = (self.tracker.expected(), next.to_vec());
        if !self.is_thinking_of(&board, &next) {
            self.think(board, &next, self.reach(&board, self.steering.usual_start()));
        }
    }

    pub(super) fn decide(&mut self) {
        let Phase::Thinking(hand, finding) = &self.phase else { return };
        let (mut hand, finding) = (hand.clone(), Finding::clone(finding));
        let late = self.now >= self.deadline(&hand, &finding.board.heights());
        let lost = finding.board.height(self.rules.spawn()) >= self.profile.rules.death_row.into();
        if lost || !self.focused {
            self.let_go();
            return self.wait(if self.focused { Waiting::GameOver } else { Waiting::Focus });
        }
        // A game with one NEXT box shows the second pair only now.
        if hand.pairs.len() < PAIRS_SHOWN {
            match self.detector.next() {
                Some(next) => hand.pairs.extend(next),
                None if self.is_overdue(&hand, &finding.board) => {}
                None => return,
            }
        }
        hand.pairs.truncate(PAIRS_SHOWN);
        let start = self.start(&hand);
        if !self.is_thinking_of(&finding.board, &hand.pairs) {
            self.think(finding.board, &hand.pairs, self.reach(&finding.board, start));
        }
        let Some(thought) = &mut self.thought else { return };
        let Some(answer) = thought.answer.clone() else {
            if late
                && self.now >= thought.asked + LEAST_THOUGHT
                && !std::mem::replace(&mut thought.hurried, true)
            {
                self.actions.push(Action::Hurry);
            }
            return;
        };
        if self.now < hand.ready {
            return;
        }
        let position = thought.position.clone();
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
                    hand.cause,
                    [hand.began, hand.noticed, self.now],
                );
                let record = TurnRecord { turn: self.totals.pairs, ..record };
                self.start_moving(Move::new(hand, record), taps);
            }
            None if routes.moves().is_empty() => self.let_go(),
            // The pair has fallen past the way there. Plan again for where it is about to be.
            None => {
                let lasting = self.steering.lasting_moves(&heights, start, 2 * LEAST_THOUGHT);
                self.think(finding.board, &hand.pairs, lasting);
            }
        }
    }
}
