//! The game's state, advanced by the clock and the mouse.

use crate::base::random::Random;
use crate::pad::{Board, Cell, Route, Rules, Size, Wave};
use crate::render::pad::{Moment, Point, middle};
use crate::vision::Rect;
use crate::vision::orbs::Grid;
use serde::Serialize;
use std::time::Duration;

/// Each combo's share of the time for which a wave fades.
const CLEAR: Duration = Duration::from_millis(70);
const FALL: Duration = Duration::from_millis(180);
/// After the last wave the board is dimmed and takes no input, as during the real game's attacks.
const ATTACK: Duration = Duration::from_millis(250);
/// The pointer enters a cell when it is this near the middle, in cells. The corners belong to no
/// cell, so a diagonal step can pass through them.
const REACH: f32 = 0.5;
/// The pointer's path between two polls is followed in steps of this many cells.
const STRIDE: f32 = 0.1;

/// The board's width in pixels. Four, five, six and seven cells all divide it.
pub(super) const BOARD_WIDTH: u32 = 420;
/// The board's lower edge, in pixels from the top of the window.
pub(super) const BOARD_BOTTOM: u32 = 500;
/// The pixels between the board and the window's sides and bottom.
pub(super) const MARGIN: u32 = 20;

/// Where the board is in the window.
pub(super) fn grid(size: Size) -> Grid {
    let height = BOARD_WIDTH / size.width() as u32 * size.height() as u32;
    Grid { rect: Rect::new(MARGIN, BOARD_BOTTOM - height, BOARD_WIDTH, height), size }
}

/// The mouse when a frame polls it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mouse {
    /// In the window's pixels. It may be outside the window.
    pub at: [f32; 2],
    pub down: bool,
}

#[cfg(test)]
impl Mouse {
    /// In the middle of a cell of a board of this size.
    pub(crate) fn on(size: Size, cell: Cell, down: bool) -> Self {
        Self { at: grid(size).centre(cell).map(|at| at as f32), down }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub seed: u64,
    pub size: Size,
    /// The time from the first swap until the game releases the orb.
    pub drag_time: Duration,
}

impl Options {
    pub(crate) fn plain(seed: u64) -> Self {
        Self { seed, size: Size::USUAL, drag_time: Duration::from_secs(5) }
    }
}

/// What really became of a drag.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Truth {
    /// The board before the drag.
    pub board: Board,
    pub route: Route,
    /// The combos that the drag made, without skyfall.
    pub combos: usize,
    /// From the first swap to the release, by the game's clock.
    pub drag_ms: u64,
    /// Whether the time limit ended the drag.
    pub timed_out: bool,
}

struct Drag {
    before: Board,
    /// The cells that the orb has visited. There is always at least one.
    cells: Vec<Cell>,
    at: Point,
    first_swap: Option<Duration>,
}

enum Phase {
    Waiting,
    Holding(Drag),
    /// The game's board is already the one after the wave.
    Clearing(Wave),
    Falling(Wave),
    Attacking,
}

pub(crate) struct Game {
    pub(super) options: Options,
    random: Random,
    board: Board,
    phase: Phase,
    /// When the phase began, and the time of the last step.
    since: Duration,
    now: Duration,
    was_down: bool,
    pub(super) turns: usize,
    /// The combos of the current or the last turn, with skyfall.
    pub(super) combos: usize,
}

impl Drag {
    fn held(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    /// Carries the orb in a straight line, swapping it into each cell that it enters.
    fn follow(&mut self, board: &mut Board, to: Point) {
        let (from, mut held) = (std::mem::replace(&mut self.at, to), self.held());
        let strides = ((to[0] - from[0]).hypot(to[1] - from[1]) / STRIDE).ceil().max(1.0);
        for stride in 1..=strides as usize {
            let at =
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * stride as f32 / strides);
            let cell = at.map(|at| at as usize);
            let is_within = (at[0] - middle(cell)[0]).hypot(at[1] - middle(cell)[1]) < REACH;
            // Along the lines between cells the pointer can get several cells ahead of the orb.
            while is_within && held != cell && self.cells.len() <= Route::MOST_MOVES {
                let next = [0, 1]
                    .map(|axis| cell[axis].clamp(held[axis].saturating_sub(1), held[axis] + 1));
                board.swap(held, next);
                self.cells.push(next);
                held = next;
            }
        }
    }
}

impl Game {
    pub(crate) fn new(options: Options) -> Self {
        let mut random = Random::new(options.seed);
        let board = Board::dealt(options.size, &mut random);
        let (since, now) = (Duration::ZERO, Duration::ZERO);
        Self {
            options,
            random,
            board,
            phase: Phase::Waiting,
            since,
            now,
            was_down: false,
            turns: 0,
            combos: 0,
        }
    }

    /// The board sets the game's size, and its empty cells are filled.
    pub(crate) fn starting_on(mut self, mut board: Board) -> Self {
        board.refill(&mut self.random);
        Self { board, options: Options { size: board.size(), ..self.options }, ..self }
    }

    /// Advances to `now`, the time since the game began. Returns the truth of a drag as it ends.
    pub(crate) fn step(&mut self, now: Duration, mouse: Mouse) -> Option<Truth> {
        let is_pressed = !std::mem::replace(&mut self.was_down, mouse.down) && mouse.down;
        let (rect, size) = (grid(self.options.size).rect, self.options.size);
        let sides = [size.width() as f32, size.height() as f32];
        let [x, y] = mouse.at;
        let at = [
            (x - rect.x as f32) / rect.w as f32 * sides[0],
            (y - rect.y as f32) / rect.h as f32 * sides[1],
        ];
        self.now = now;
        let (is_over, is_late) = (self.share() >= 1.0, self.time_left() == Some(0.0));
        match std::mem::replace(&mut self.phase, Phase::Waiting) {
            Phase::Waiting
                if is_pressed && (0..2).all(|axis| (0.0..sides[axis]).contains(&at[axis])) =>
            {
                let cells = vec![at.map(|at| at as usize)];
                self.begin(Phase::Holding(Drag {
                    before: self.board,
                    cells,
                    at,
                    first_swap: None,
                }));
            }
            Phase::Holding(mut drag) => {
                if !is_late {
                    // Off the board, the orb slides along its edge.
                    drag.follow(
                        &mut self.board,
                        [0, 1].map(|axis| at[axis].max(0.25).min(sides[axis] - 0.25)),
                    );
                    drag.first_swap = drag.first_swap.or((drag.cells.len() > 1).then_some(now));
                }
                if is_late || !mouse.down {
                    return self.release(drag, is_late);
                }
                self.phase = Phase::Holding(drag);
            }
            Phase::Clearing(wave) if is_over => self.begin(Phase::Falling(wave)),
            Phase::Falling(_) if is_over => self.next_wave(),
            Phase::Attacking if is_over => {}
            phase => self.phase = phase,
        }
        None
    }

    fn begin(&mut self, phase: Phase) {
        (self.phase, self.since) = (phase, self.now);
    }

    /// An orb that is put back without a move costs no turn.
    fn release(&mut self, drag: Drag, timed_out: bool) -> Option<Truth> {
        let drag_ms = self.now.saturating_sub(drag.first_swap?).as_millis() as u64;
        let route =
            Route::new(drag.cells).expect("the orb moves by single steps, within the limit");
        let combos = self.board.resolve(&Rules::default()).combos().count();
        (self.turns, self.combos) = (self.turns + 1, 0);
        self.next_wave();
        Some(Truth { board: drag.before, route, combos, drag_ms, timed_out })
    }

    fn next_wave(&mut self) {
        let Some((wave, after)) = self.board.wave(&Rules::default(), false) else {
            return self.begin(Phase::Attacking);
        };
        self.board = after;
        self.board.refill(&mut self.random);
        self.combos += wave.combos.len();
        self.begin(Phase::Clearing(wave));
    }

    /// How much of an animation has passed, from 0 to 1.
    fn share(&self) -> f32 {
        let length = match &self.phase {
            Phase::Clearing(wave) => CLEAR * (1 + wave.combos.len() as u32),
            Phase::Falling(_) => FALL,
            _ => ATTACK,
        };
        self.now.saturating_sub(self.since).div_duration_f32(length).min(1.0)
    }

    /// The share of the drag time that is left, while it runs.
    pub(super) fn time_left(&self) -> Option<f32> {
        let Phase::Holding(Drag { first_swap: Some(began), .. }) = self.phase else { return None };
        Some(
            (1.0 - self.now.saturating_sub(began).div_duration_f32(self.options.drag_time))
                .max(0.0),
        )
    }

    pub(super) fn is_dimmed(&self) -> bool {
        matches!(self.phase, Phase::Attacking)
    }

    pub(super) fn moment(&self) -> Moment<'_> {
        let (board, share) = (&self.board, self.share());
        match &self.phase {
            Phase::Waiting | Phase::Attacking => Moment::Still(board),
            Phase::Holding(drag) => Moment::Holding { board, cell: drag.held(), at: drag.at },
            Phase::Clearing(wave) => Moment::Clearing { wave, share },
            Phase::Falling(wave) => Moment::Falling { wave, after: board, share },
        }
    }
}
