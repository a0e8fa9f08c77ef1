//! The practice game, advanced one frame at a time: keys, gravity and animation round a [`puyo::Game`].

use super::faults::{Fault, FaultSchedule, Faults};
use crate::base::random::Random;
use crate::puyo::queue::Queue;
use crate::puyo::steer::{Kicks, Pose, Step};
use crate::puyo::versus::{RunningChain, Trays};
use crate::puyo::{
    self, Board, CellNumbers, CellSet, Chain, HEIGHT, Pair, Placement, Resolution, Rules, WIDTH,
};
use serde::Serialize;
use std::collections::VecDeque;
use std::time::Duration;

pub(crate) const FRAME: Duration = Duration::from_micros(16_667);

/// A pair's way through one row, in the units of `Phase::Falling`.
pub(super) const FULL_ROW: u32 = 7200;

const PAIRS_ON_SCREEN: usize = 3;

// All in frames.
const LOCK: u32 = 32;
const REPEAT_AFTER: u32 = 12;
const REPEAT_EVERY: u32 = 3;
/// The second press of a quick turn must come within this.
const DOUBLE_PRESS: u32 = 20;
pub(super) const SETTLE: u32 = 14;
pub(super) const POP: u32 = 20;
const GAME_OVER: u32 = 150;

/// The keys that are down when a frame polls them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Buttons {
    pub left: bool,
    pub right: bool,
    pub down: bool,
    pub cw: bool,
    pub ccw: bool,
    pub start: bool,
}

/// What differs between games in how a pair moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handling {
    /// The column in which pairs appear and the game is lost.
    pub spawn: i32,
    /// Frames for a row: left alone, and with Down held.
    pub row: u32,
    pub soft_row: u32,
    /// Whether each turning key does the other's job.
    pub crossed: bool,
}

impl Handling {
    pub(crate) const USUAL: Self = Self { spawn: 2, row: 30, soft_row: 2, crossed: false };

    pub(crate) fn rules(self) -> Rules {
        Rules { spawn: self.spawn as u8, ..Rules::TSU }
    }

    fn new_pair(self) -> Phase {
        Phase::Falling { pose: Pose { x: self.spawn, y: 11, rot: 0 }, fall: 0, rest: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub seed: u64,
    pub colours: usize,
    /// Pieces of garbage that fall for each hundred pairs.
    pub garbage: u32,
    /// The share of key presses that the game misses.
    pub drop_keys: f32,
    pub handling: Handling,
    pub faults: Faults,
    /// The usual seconds between two of them.
    pub fault_every: u32,
}

impl Options {
    pub(crate) fn plain(seed: u64) -> Self {
        Self {
            seed,
            colours: 4,
            garbage: 0,
            drop_keys: 0.0,
            handling: Handling::USUAL,
            faults: Faults::default(),
            fault_every: 20,
        }
    }
}

/// What really became of a pair.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Truth {
    pub pair: Pair,
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub chain: Chain,
    /// Once the chain has run.
    pub board: Board,
    /// From the pair's first frame to the first frame that saw a new key, by the game's clock.
    pub first_key_ms: Option<u64>,
    /// The board that it fell on.
    pub before: Board,
    /// A fault that was at work since the pair before locked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// `fall` counts toward the next row, and `rest` toward locking.
    Falling {
        pose: Pose,
        fall: u32,
        rest: u32,
    },
    /// `drops` has the rows that each piece has just fallen.
    Settling {
        drops: CellNumbers,
        frame: u32,
    },
    /// `gone` has a bit for each cell that is popping.
    Popping {
        gone: CellSet,
        frame: u32,
    },
    Over {
        frame: u32,
    },
}

/// A game's place in a game for two.
pub(super) struct Seat<'a> {
    pub trays: &'a mut Trays,
    pub side: usize,
    /// Frames since the round began.
    pub frame: u32,
}

pub(crate) struct PracticeGame {
    pub(super) options: Options,
    random: Random,
    /// A turn is played on it as the pair locks, so it runs ahead of the animation.
    state: puyo::Game,
    /// The chain that is being shown.
    chain: Resolution,
    /// What is on the screen: the falling pair and the two in NEXT, and the field.
    pub(super) pairs: Vec<Pair>,
    pub(super) board: Board,
    pub(super) phase: Phase,
    /// Frames since the pair appeared.
    pub(super) age: u32,
    pub(super) score: u64,
    pub(super) best: u32,
    /// The links of the running chain so far.
    pub(super) links: u32,
    garbage_due: bool,
    /// Frames for which each of left, right, down, cw and ccw has been held.
    held: [u32; 5],
    missed: [bool; 5],
    blocked_turn_at: Option<u32>,
    appeared: Duration,
    first_key: Option<Duration>,
    faults: FaultSchedule,
    suffered: Option<Fault>,
    /// The field is to be buried when the pair has landed.
    doomed: bool,
}

impl PracticeGame {
    pub(crate) fn new(options: Options) -> Self {
        Self::dealing(Queue::dealt(options.seed as u16, options.colours), options)
    }

    pub(crate) fn dealing(queue: Queue, options: Options) -> Self {
        let rules = options.handling.rules();
        let state = puyo::Game::new(rules, Board::EMPTY, queue);
        Self {
            options,
            random: Random::new(options.seed),
            pairs: state.visible(PAIRS_ON_SCREEN),
            state,
            chain: Resolution::of(Board::EMPTY, &rules),
            board: Board::EMPTY,
            phase: options.handling.new_pair(),
            // NEXT is in place from the start.
            age: LOCK,
            score: 0,
            best: 0,
            links: 0,
            garbage_due: false,
            held: [0; 5],
            missed: [false; 5],
            blocked_turn_at: None,
            appeared: Duration::ZERO,
            first_key: None,
            faults: FaultSchedule::new(options.faults, options.fault_every, options.seed),
            suffered: None,
            doomed: false,
        }
    }

    /// Plays on from a position.
    pub(crate) fn starting_on(mut self, board: Board) -> Self {
        self.state.restart(board);
        Self { board, ..self }
    }

    /// For a game that starts at this time, by the clock that `step` is given.
    pub(super) fn starting_at(self, now: Duration) -> Self {
        Self { appeared: now, ..self }
    }

    /// Another game with this one's board and pairs, and with no faults.
    pub(super) fn twin(&self) -> Self {
        let Options { seed, handling, .. } = self.options;
        let fresh = Self::new(Options { handling, ..Options::plain(!seed) });
        Self { state: self.state.clone(), pairs: self.pairs.clone(), board: self.board, ..fresh }
    }

    /// The field once any chain has run, and any falling garbage has landed.
    pub(crate) fn board_at_rest(&self) -> Board {
        self.state.board()
    }

    /// What is left of this turn, if its pair has locked. It is now `frame`.
    pub(super) fn running_chain(&self, frame: u32) -> Option<RunningChain> {
        let mut ends = match self.phase {
            Phase::Falling { .. } | Phase::Over { .. } => return None,
            Phase::Settling { frame: shown, .. } => frame + SETTLE + 1 - shown,
            Phase::Popping { frame: shown, .. } => frame + POP + SETTLE + 2 - shown,
        };
        let mut pops = VecDeque::new();
        for step in &self.chain.steps[self.links as usize..] {
            pops.push_back((ends, step.score));
            ends += POP + SETTLE + 2;
        }
        Some(RunningChain { pops, ends, is_all_clear: self.chain.is_all_clear() })
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.faults.stalls()
    }

    /// The fault that is at work. Those of the window are for the caller to carry out.
    pub(crate) fn fault(&self) -> Option<Fault> {
        self.faults.now
    }

    /// One frame. Returns the truth about a pair that locks in it.
    pub(crate) fn step(&mut self, now: Duration, buttons: Buttons) -> Option<Truth> {
        self.step_in(now, buttons, None)
    }

    /// With a seat, chains send garbage, and the garbage in the tray falls.
    pub(super) fn step_in(
        &mut self,
        now: Duration,
        buttons: Buttons,
        seat: Option<Seat>,
    ) -> Option<Truth> {
        self.doomed |= self.faults.step() == Some(Fault::End);
        self.suffered = self.fault().or(self.suffered);
        if self.faults.stalls() {
            return None;
        }
        self.poll(now, buttons);
        self.age = self.age.saturating_add(1);
        match &mut self.phase {
            &mut Phase::Falling { pose, fall, rest } => return self.fall(pose, fall, rest),
            Phase::Settling { frame, .. } if *frame < SETTLE => *frame += 1,
            Phase::Popping { frame, .. } if *frame < POP => *frame += 1,
            Phase::Over { .. } if self.options.faults.has(Fault::End) && !buttons.start => {
                self.suffered = Some(Fault::End);
            }
            Phase::Over { frame } if *frame < GAME_OVER && !buttons.start => *frame += 1,
            Phase::Settling { .. } => self.settled(now, seat),
            Phase::Popping { .. } => self.popped(),
            Phase::Over { .. } => {
                self.state.restart(Board::EMPTY);
                (self.board, self.score) = (Board::EMPTY, 0);
                self.deal(now);
            }
        }
        None
    }

    fn poll(&mut self, now: Duration, Buttons { left, right, down, cw, ccw, .. }: Buttons) {
        let [cw, ccw] = if self.options.handling.crossed { [ccw, cw] } else { [cw, ccw] };
        for (key, is_down) in [left, right, down, cw, ccw].into_iter().enumerate() {
            if is_down && self.held[key] == 0 && !self.missed[key] {
                self.missed[key] = self.random.chance(self.options.drop_keys);
                self.first_key.get_or_insert(now);
            }
            self.missed[key] &= is_down;
            self.held[key] =
                if is_down && !self.missed[key] { self.held[key].saturating_add(1) } else { 0 };
        }
    }

    fn steer(&mut self, mut pose: Pose) -> Pose {
        let heights = self.board.heights();
        let [left, right, _, cw, ccw] = self.held;
        let repeats =
            |held: u32| held == 1 || (held > REPEAT_AFTER && held.is_multiple_of(REPEAT_EVERY));
        for (step, pressed) in [(Step::Left, repeats(left)), (Step::Right, repeats(right))] {
            pose = pose.step(step, &heights, &Kicks::TSU).filter(|_| pressed).unwrap_or(pose);
        }
        if cw != 1 && ccw != 1 {
            return pose;
        }
        let step = if cw == 1 { Step::Clockwise } else { Step::Anticlockwise };
        let again = self.blocked_turn_at.take().is_some_and(|at| self.age <= at + DOUBLE_PRESS);
        let flipped = pose.step(Step::Flip, &heights, &Kicks::TSU).filter(|_| again);
        pose.step(step, &heights, &Kicks::TSU).or(flipped).unwrap_or_else(|| {
            self.blocked_turn_at = Some(self.age);
            pose
        })
    }

    fn fall(&mut self, pose: Pose, fall: u32, rest: u32) -> Option<Truth> {
        let pose = self.steer(pose);
        let soft = self.held[2] > 0;
        let Handling { row, soft_row, .. } = self.options.handling;
        let row = if self.fault() == Some(Fault::Speed) { row / 3 } else { row };
        let fall = fall + FULL_ROW.div_ceil(if soft { soft_row } else { row });
        self.phase = match pose.lowered(&self.board.heights()) {
            Some(lower) if fall >= FULL_ROW => Phase::Falling { pose: lower, fall: 0, rest },
            Some(_) => Phase::Falling { pose, fall, rest },
            None if soft || rest >= LOCK => return Some(self.lock(pose)),
            None => Phase::Falling { pose, fall: 0, rest: rest + 1 },
        };
        None
    }

    fn lock(&mut self, pose: Pose) -> Truth {
        let turn = self.state.play(pose.placement());
        let (pair, placement, before) = (turn.pair, turn.placement, turn.before);
        let mut drops = CellNumbers::default();
        for x in [placement.x(), placement.child_x()] {
            let y = before.height(x);
            if placement.rot() % 2 == 1 && y < HEIGHT {
                drops[x][y] = (pose.y - y as i32) as u8;
            }
        }
        self.phase = Phase::Settling { drops, frame: 0 };
        let (chain, board) = (turn.chain(), turn.after());
        (self.board, self.chain, self.links, self.garbage_due) =
            (turn.landed(), turn.resolution, 0, true);
        let first_key_ms = self.first_key.map(|at| (at - self.appeared).as_millis() as u64);
        Truth { pair, placement, chain, board, first_key_ms, before, fault: self.suffered.take() }
    }

    fn settled(&mut self, now: Duration, seat: Option<Seat>) {
        if let Some(step) = self.chain.steps.get(self.links as usize) {
            seat.into_iter().for_each(|seat| seat.trays.pop(seat.side, step.score, seat.frame));
            self.links += 1;
            self.best = self.best.max(self.links);
            self.phase = Phase::Popping { gone: step.cleared, frame: 0 };
            return;
        }
        if std::mem::take(&mut self.garbage_due) {
            self.state.drop_random_garbage(self.options.garbage, &mut self.random);
            if let Some(Seat { trays, side, .. }) = seat {
                trays.end_chain(side, self.chain.is_all_clear());
                self.state.drop_garbage(trays.take_falling(side) as usize, &mut self.random);
            }
        }
        if std::mem::take(&mut self.doomed) {
            self.state.drop_garbage(WIDTH * HEIGHT, &mut self.random);
        }
        let before = self.board.heights();
        (self.board, self.score) = (self.state.board(), self.state.score());
        if self.board.heights() != before {
            let fallen =
                |x: usize, y: usize| if y < before[x] { 0 } else { (HEIGHT - before[x]) as u8 };
            let drops = std::array::from_fn(|x| std::array::from_fn(|y| fallen(x, y)));
            self.phase = Phase::Settling { drops, frame: 0 };
        } else if self.state.is_lost() {
            self.phase = Phase::Over { frame: 0 };
        } else {
            self.deal(now);
        }
    }

    fn popped(&mut self) {
        let step = &self.chain.steps[self.links as usize - 1];
        (self.board, self.phase) = (step.after, Phase::Settling { drops: step.falls(), frame: 0 });
    }

    fn deal(&mut self, now: Duration) {
        self.pairs = self.state.visible(PAIRS_ON_SCREEN);
        self.phase = self.options.handling.new_pair();
        (self.age, self.appeared, self.first_key, self.blocked_turn_at) = (0, now, None, None);
    }
}
