//! Steering, checking and dropping: from a move to its landing.
//!
//! Before the pair is dropped it is looked at, where it can be seen. If a key was missed, it is
//! steered again from where it is.

use super::super::messages::{Action, Command, Report, Tap, Waiting};
use super::super::route::Start;
use super::falling_pair::FallingPair;
use super::{Bot, GameState, Phase};
use crate::devices::keys::Button;
use crate::puyo::steer::Pose;
use crate::puyo::{Board, Cell, Placement, VISIBLE, WIDTH};
use crate::session::{Press, TurnRecord};
use crate::vision::Picture;
use crate::vision::falling::Sighting;
use crate::vision::turn::LastPair;
use std::time::Duration;

/// A pose or a landing counts once this many frames in a row show it.
const FRAMES: usize = 2;
/// A pair that hasn't shown by now is out of sight, and is dropped unchecked.
const UNSEEN: Duration = Duration::from_millis(70);
/// A pair that is still in the wrong place after this long missed a key. Until then, the picture
/// may be late.
const MISSED_KEY: Duration = Duration::from_millis(240);
/// The longest that checking, and waiting for NEXT to stand still, may take.
const CHECK_LIMIT: Duration = Duration::from_millis(700);
const MOST_CORRECTIONS: u32 = 3;
/// Down stays held for this long after the pair shows in its place, to lock it.
const LOCKING: Duration = Duration::from_millis(90);
/// A pair that hasn't landed by now didn't get the key.
const DROP_LIMIT: Duration = Duration::from_millis(1800);

/// No game takes longer over one link of a chain.
const SLOWEST_LINK: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Steering {
        job: u64,
        taps: usize,
    },
    Checking,
    Dropping {
        job: u64,
    },
    /// Down has been let go.
    Landed,
}

pub(super) struct Move {
    current: FallingPair,
    record: TurnRecord,
    reported: bool,
    stage: Stage,
    /// When the stage began.
    since: Duration,
    /// The pose that the latest frames show, how many do, and when the last was.
    seen: Option<(Pose, usize, Duration)>,
    corrections: u32,
    /// Frames that have shown the pair in its place, and when the first was.
    landing: Option<(usize, Duration)>,
}

impl Move {
    pub(super) fn new(current: FallingPair, record: TurnRecord) -> Self {
        Self {
            current,
            record,
            reported: false,
            stage: Stage::Checking,
            since: Duration::ZERO,
            seen: None,
            corrections: 0,
            landing: None,
        }
    }

    fn enter(&mut self, stage: Stage, now: Duration) {
        (self.stage, self.since, self.seen) = (stage, now, None);
    }

    /// Whether all of its keys went to the game.
    pub(super) fn was_steered(&self) -> bool {
        !matches!(self.stage, Stage::Steering { .. }) || self.corrections > 0
    }

    /// Whether the next turn is so late that its signal may have been missed.
    pub(super) fn is_overdue(&self, now: Duration) -> bool {
        self.stage == Stage::Landed && now > self.since + DROP_LIMIT / 2
    }

    /// Whether the chain that it fired may still be running, so that pieces in mid-air are no new pair.
    pub(super) fn is_chaining(&self, now: Duration, picture: &Picture, after: &Board) -> bool {
        let settled = (0..WIDTH).all(|x| picture.height(x) == after.height(x).min(VISIBLE));
        !settled && now < self.since + SLOWEST_LINK * self.record.search.fires.links
    }

    /// The field with the pair where it is meant to go, before anything pops.
    fn landed(&self) -> Board {
        let mut board = self.record.board;
        board.place(self.record.pair, self.record.placement);
        board
    }

    pub(super) fn last_pair(&self) -> LastPair {
        match self.stage {
            Stage::Steering { .. } | Stage::Checking => LastPair::Steered,
            Stage::Landed
                if self.landing.is_some()
                    && self.landed().height(self.current.pose.x as usize) < VISIBLE =>
            {
                LastPair::Landed
            }
            Stage::Dropping { .. } | Stage::Landed => LastPair::Falling,
        }
    }

    fn is_target(&self, placement: Placement) -> bool {
        placement == self.record.placement
            || (self.record.pair.is_double() && placement == self.record.placement.swapped())
    }

    pub(super) fn see(&mut self, at: Duration, picture: &Picture) {
        let TurnRecord { board, pair, placement, .. } = self.record;
        let heights = board.heights();
        match self.stage {
            Stage::Checking if at >= self.since => {
                let poses = Sighting::above(picture, &heights)
                    .into_iter()
                    .flat_map(|seen| seen.poses(pair));
                // Of two poses that look alike, the likelier is the one nearer to the plan.
                let nearest = poses.min_by_key(|pose| {
                    (
                        usize::from(pose.rot) != placement.rot(),
                        pose.x.abs_diff(placement.x() as i32),
                    )
                });
                if let Some(pose) = nearest {
                    let same = self.seen.filter(|seen| seen.0.placement() == pose.placement());
                    self.seen = Some((pose, same.map_or(1, |seen| seen.1 + 1), at));
                }
            }
            Stage::Dropping { .. } => {
                // A level pair stops on the taller of its columns.
                let x = if heights[placement.child_x()] > heights[placement.x()] {
                    placement.child_x()
                } else {
                    placement.x()
                };
                let there = heights[x] >= VISIBLE
                    || picture.get(x, heights[x]).and_then(Cell::colour).is_some();
                self.landing = match self.landing {
                    Some((frames, first)) if there || frames >= FRAMES => Some((frames + 1, first)),
                    _ => there.then_some((1, at)),
                };
            }
            _ => {}
        }
    }
}

impl Bot {
    pub(super) fn start_moving(&mut self, mut moving: Move, taps: Vec<Tap>) {
        tracing::debug!(pair = %moving.record.pair, to = %moving.record.placement, taps = taps.len(), "move");
        (self.waiting, self.game) = (None, GameState::Playing);
        (self.totals.lost, self.totals.killed_by_garbage) = (false, false);
        self.loss_detector.moved(self.now, &moving.landed(), moving.record.search.fires.links > 0);
        self.request = None;
        self.tracker.expect_move(moving.record.pair, None);
        self.tap(&mut moving, taps);
        self.phase = Phase::Moving(Box::new(moving));
    }

    fn tap(&mut self, moving: &mut Move, taps: Vec<Tap>) {
        if taps.is_empty() {
            // No key is pressed, so none can be missed, and the pair is dropped at once.
            moving.enter(Stage::Checking, self.now.saturating_sub(UNSEEN));
            return;
        }
        let job = self.next_job();
        moving.enter(Stage::Steering { job, taps: taps.len() }, self.now);
        self.actions.push(Action::Keys(Command::Tap { job, taps }));
    }

    pub(super) fn pressed(&mut self, job: u64, times: &[(Button, Duration)]) {
        let mut moving = match std::mem::replace(&mut self.phase, Phase::Watching) {
            Phase::Moving(moving) => moving,
            other => return self.phase = other,
        };
        let wanted = match moving.stage {
            Stage::Steering { job: ours, taps } if ours == job => taps,
            Stage::Dropping { job: ours } if ours == job => 1,
            _ => return self.phase = Phase::Moving(moving),
        };
        let press = |&(key, at): &(Button, Duration)| Press {
            key,
            ms: at.saturating_sub(moving.current.began).as_millis() as u64,
        };
        let presses: Vec<_> = times.iter().map(press).collect();
        moving.record.pressed.extend(presses);
        match moving.stage {
            Stage::Steering { .. } if times.len() == wanted => {
                moving.enter(Stage::Checking, self.now)
            }
            Stage::Dropping { .. } => self.report(&mut moving),
            _ => {}
        }
        self.phase = Phase::Moving(moving);
        if times.len() < wanted {
            self.stop_steering();
            self.wait(Waiting::Focus);
        }
    }

    /// Counts and logs a move, once.
    pub(super) fn report(&mut self, moving: &mut Move) {
        if !std::mem::replace(&mut moving.reported, true) {
            self.tracker.expect_move(moving.record.pair, Some(moving.record.placement));
            self.totals.pairs += 1;
            self.versus.iter_mut().for_each(|versus| versus.moved(self.now, moving.landed()));
            moving.record.set_observations(self.tracker.take_observations());
            moving.record.waits = std::mem::take(&mut self.waits);
            self.actions
                .push(Action::Report(Report::Turn(Box::new(moving.record.clone()), self.totals)));
        }
    }

    pub(super) fn steer(&mut self) {
        let Phase::Moving(mut moving) = std::mem::replace(&mut self.phase, Phase::Watching) else {
            return;
        };
        let waited = self.now.saturating_sub(moving.since);
        match moving.stage {
            Stage::Steering { .. } | Stage::Landed => {}
            Stage::Checking => self.check(&mut moving, waited),
            Stage::Dropping { .. } => {
                let landed = moving
                    .landing
                    .is_some_and(|(frames, first)| frames >= FRAMES && self.now >= first + LOCKING);
                if landed || waited >= DROP_LIMIT {
                    self.actions.push(Action::Keys(Command::Release));
                    let again = !landed && moving.corrections < MOST_CORRECTIONS;
                    moving.corrections += 1;
                    moving.enter(if again { Stage::Checking } else { Stage::Landed }, self.now);
                }
            }
        }
        if moving.reported {
            self.think_ahead();
        }
        self.phase = Phase::Moving(moving);
    }

    fn check(&mut self, moving: &mut Move, waited: Duration) {
        let ready = match moving.seen {
            Some((pose, frames, _)) if moving.is_target(pose.placement()) => {
                frames >= FRAMES || waited >= UNSEEN
            }
            Some((pose, frames, at)) if waited >= MISSED_KEY && frames > self.profile.vote.lead => {
                let start = Start {
                    pose,
                    ago: self.now.saturating_sub(at),
                    may_turn: moving.current.may_turn,
                };
                let routes =
                    self.steering.routes(&self.tracker.heights(&moving.record.board), start);
                let taps = routes
                    .to(moving.record.placement)
                    .filter(|_| moving.corrections < MOST_CORRECTIONS);
                tracing::debug!(
                    ?pose,
                    can_mend = taps.is_some(),
                    "the pair is not where it was sent"
                );
                if let Some(taps) = taps {
                    moving.corrections += 1;
                    return self.tap(moving, taps.to_vec());
                }
                true
            }
            Some(_) => false,
            None => waited >= UNSEEN,
        };
        // If the pair were dropped before NEXT is read, the next turn's pair would be unknown.
        if (ready && self.detector.next().is_some()) || waited >= CHECK_LIMIT {
            let job = self.next_job();
            moving.enter(Stage::Dropping { job }, self.now);
            self.actions.push(Action::Keys(Command::Drop { job }));
        }
    }
}
