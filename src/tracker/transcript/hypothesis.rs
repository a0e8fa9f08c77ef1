//! One account of a recording up to some frame, and what each turn of events costs it.
//!
//! Costs are negative log-probabilities, on the scale of `evidence`: a piece that plainly isn't
//! there costs 3 at each look. They were tried out on the practice game and on arcade Tsu.

use super::evidence::{Evidence, LOOK};
use super::history::{Event, History, Landed, Start};
use super::proposals;
use crate::puyo::{
    Board, Cell, CellSet, Game, HEIGHT, Pair, Placement, Resolution, Rules, VISIBLE, WIDTH,
};
use std::rc::Rc;
use std::time::Duration;

const MOVE: f32 = 4.0;
/// More for a move that the rules don't offer, and for one that leaves no visible piece.
const UNREACHABLE: f32 = 8.0;
const INVISIBLE: f32 = 4.0;
/// For each piece that was not seen in its column. It decides between moves of the same result.
const UNSEEN_PIECE: f32 = 1.0;
/// For each piece of a pair that NEXT didn't announce.
const WRONG_PIECE: f32 = 10.0;
/// For a move that NEXT didn't move on for, as happens when a pair is dealt twice running.
const NO_DEAL: f32 = 2.0;
/// For a pair that left NEXT and never landed.
const NO_LANDING: f32 = 12.0;
/// After this many wrong pairs in a row, NEXT is taken to be misread and counts for a fifth.
const MOST_WRONG_PAIRS: u8 = 3;

/// For the first garbage after a move, and for each further part of the same fall.
const GARBAGE: f32 = 10.0;
const MORE_GARBAGE: f32 = 1.0;
/// Garbage falls in whole rows and a part of one. This is for each piece that a column is short.
const UNEVEN_GARBAGE: f32 = 2.0;

const LEAVE_PLAY: f32 = 20.0;
const NEW_ROUND: f32 = 10.0;
/// For taking the board from the picture, and for each cell that this changes.
const READ_AFRESH: f32 = 80.0;
const CHANGED_CELL: f32 = 3.0;
/// A board that is there this soon after the first frame was there before it.
const OPENING: Duration = Duration::from_millis(300);

// The rest are for each look.
/// For explaining nothing, beyond the misfit of the likeliest board.
const OUT_OF_PLAY: f32 = 9.0;
/// The most that a frame can cost beyond that misfit, since it may be black, torn or covered.
const SPOILT_FRAME: f32 = 30.0;
/// The most that a cell costs while it flashes, and while pieces fall through it.
const FLASHING: f32 = 1.0;
const FALLING: f32 = 0.5;
/// For being in a chain, so that a chain ends when its picture does.
const IN_CHAIN: f32 = 0.3;
/// For cutting a phase shorter than any game does. Only lost frames do that.
const HURRIED: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// A menu, the end of a round, or play that nothing explains.
    OutOfPlay,
    /// The board is at rest, and a pair or garbage may be on its way.
    Waiting,
    /// The pair is down, and will fire a chain.
    Triggered,
    /// The groups of this step of the chain flash, and then what lay on them falls.
    Popping(usize),
    Falling(usize),
}

impl Phase {
    fn shortest(self) -> Duration {
        Duration::from_millis(match self {
            Self::OutOfPlay | Self::Falling(_) => 0,
            Self::Triggered => 150,
            Self::Waiting | Self::Popping(_) => 250,
        })
    }
}

#[derive(Clone)]
pub(super) struct Hypothesis {
    pub cost: f32,
    /// What the field shows. Out of play, it is the last board that was known.
    pub board: Board,
    pub phase: Phase,
    /// When the phase began.
    since: Duration,
    /// The chain that is running.
    chain: Option<Rc<Resolution>>,
    /// The pair that has left NEXT and has not landed.
    pub dealt: Option<Pair>,
    wrong_pairs: u8,
    /// The garbage that has fallen on each column since the last move.
    garbage: [u8; WIDTH],
    /// When it last took up play without the rules' help, and whether from the picture.
    pub started: Duration,
    pub was_read: bool,
    pub history: History,
}

/// How many pieces of `pair` are not in `other`, whichever way round they lie.
pub(super) fn wrong_pieces(pair: Pair, other: Pair) -> usize {
    let differ = |[a, b]: [_; 2]| usize::from(a != other.axis) + usize::from(b != other.child);
    differ([pair.axis, pair.child]).min(differ([pair.child, pair.axis]))
}

impl Hypothesis {
    /// Nothing is known yet.
    pub(super) fn new(at: Duration) -> Self {
        Self {
            cost: 0.0,
            board: Board::EMPTY,
            phase: Phase::OutOfPlay,
            since: at,
            chain: None,
            dealt: None,
            wrong_pairs: 0,
            garbage: [0; WIDTH],
            started: at,
            was_read: false,
            history: History::default(),
        }
    }

    /// What one look at this frame costs, beyond the least that any board could.
    pub(super) fn misfit(&self, frame: &Evidence) -> f32 {
        let step = |number: usize| self.chain.as_ref().map(|chain| &chain.steps[number]);
        let in_chain = |moving: Option<CellSet>, most| {
            IN_CHAIN + frame.misfit_in_motion(&self.board, &moving.unwrap_or_default(), most)
        };
        let least = frame.likeliest.1;
        let misfit = match self.phase {
            Phase::OutOfPlay => frame.misfit(&Board::EMPTY).min(least + OUT_OF_PLAY),
            Phase::Waiting => frame.misfit(&self.board),
            Phase::Triggered => in_chain(None, 0.0),
            Phase::Popping(number) => in_chain(step(number).map(|step| step.cleared), FLASHING),
            Phase::Falling(number) => {
                let moving = step(number).map(|step| {
                    std::array::from_fn(|x| {
                        let from_lowest = step.cleared[x] | step.cleared[x].wrapping_neg();
                        from_lowest & ((1 << step.before.height(x)) - 1)
                    })
                });
                in_chain(moving, FALLING)
            }
        };
        (misfit - least).min(SPOILT_FRAME)
    }

    fn trust_in_next(&self) -> f32 {
        if self.wrong_pairs < MOST_WRONG_PAIRS { 1.0 } else { 0.2 }
    }

    /// This pair has left NEXT.
    pub(super) fn deal(&mut self, pair: Pair) {
        if self.dealt.replace(pair).is_some() && self.phase != Phase::OutOfPlay {
            self.cost += NO_LANDING * self.trust_in_next();
        }
    }

    fn entering(&self, phase: Phase, board: Board, at: Duration, cost: f32) -> Self {
        let early = (self.since + self.phase.shortest()).saturating_sub(at);
        let cost = self.cost + cost + HURRIED * early.div_duration_f32(LOOK);
        Self { cost, board, phase, since: at, ..self.clone() }
    }

    /// The falling pair lands. `next` is the pair in NEXT.
    pub(super) fn after_move(
        &self,
        (pair, placement): (Pair, Placement),
        next: Option<Pair>,
        frame: &Evidence,
        rules: &Rules,
    ) -> Self {
        let turn = Game::with_pair(*rules, self.board, pair).play(placement);
        // The first pair may have left NEXT before the first frame.
        let expected = self.dealt.or(next.filter(|_| !self.history.has_just_started()));
        let wrong = expected.map_or(0, |expected| wrong_pieces(pair, expected));
        let by_next = match self.dealt {
            Some(_) => WRONG_PIECE * wrong as f32,
            None => NO_DEAL + WRONG_PIECE * wrong.min(1) as f32,
        };
        let moves = rules.surviving(&self.board).moves(&self.board);
        let is_offered = moves.contains(placement) || moves.contains(placement.swapped());
        let is_hidden = |x| self.board.height(x) >= VISIBLE;
        let is_invisible = is_hidden(placement.x()) && is_hidden(placement.child_x());
        let pieces = proposals::cells(&self.board, placement).into_iter().zip(pair.colours());
        let unseen =
            pieces.filter(|&(cell, colour)| cell.1 < VISIBLE && !frame.shows_falling(cell, colour));
        let cost = MOVE
            + UNSEEN_PIECE * unseen.count() as f32
            + by_next * self.trust_in_next()
            + if is_offered { 0.0 } else { UNREACHABLE }
            + if is_invisible { INVISIBLE } else { 0.0 }
            + UNEVEN_GARBAGE * self.garbage_missing().min(WIDTH) as f32;
        let fires = !turn.resolution.steps.is_empty();
        let phase = if fires { Phase::Triggered } else { Phase::Waiting };
        let landed = Landed {
            began: self.since,
            at: frame.at,
            before: self.board,
            pair,
            placement,
            dealt: self.dealt,
            next,
            read: frame.picture,
        };
        let entered = self.entering(phase, turn.landed(), frame.at, cost);
        Self {
            chain: fires.then(|| Rc::new(turn.resolution)),
            dealt: None,
            wrong_pairs: if wrong > 0 { self.wrong_pairs.saturating_add(1) } else { 0 },
            garbage: [0; WIDTH],
            history: self.history.with(Event::Landed(landed)),
            ..entered
        }
    }

    /// The pieces that would make this turn's garbage even, in the columns that have room.
    fn garbage_missing(&self) -> usize {
        let whole_rows = self.garbage.into_iter().max().unwrap_or(0).saturating_sub(1);
        let open = (0..WIDTH).filter(|&x| self.board.height(x) < HEIGHT);
        open.map(|x| usize::from(whole_rows.saturating_sub(self.garbage[x]))).sum()
    }

    /// This many pieces of garbage land on each column.
    pub(super) fn after_garbage(&self, pieces: [u8; WIDTH]) -> Self {
        let mut after = self.clone();
        after.cost += if self.garbage == [0; WIDTH] { GARBAGE } else { MORE_GARBAGE };
        for (x, count) in pieces.into_iter().enumerate() {
            (0..count).for_each(|_| after.board.push(x, Cell::Garbage));
            after.garbage[x] += count;
        }
        after
    }

    /// The chain goes on to its next phase, if one is running.
    pub(super) fn further_in_chain(&self, at: Duration) -> Option<Self> {
        let steps = &self.chain.as_ref()?.steps;
        let (phase, board) = match self.phase {
            Phase::Triggered => (Phase::Popping(0), self.board),
            Phase::Popping(step) => (Phase::Falling(step), steps[step].after),
            Phase::Falling(step) if step + 1 < steps.len() => {
                (Phase::Popping(step + 1), self.board)
            }
            _ => (Phase::Waiting, self.board),
        };
        let chain = self.chain.clone().filter(|_| phase != Phase::Waiting);
        Some(Self { chain, ..self.entering(phase, board, at, 0.0) })
    }

    /// The round ends, or something covers the field.
    pub(super) fn out_of_play(&self, at: Duration) -> Self {
        let board = self.chain.as_ref().map_or(self.board, |chain| chain.after);
        let history = match self.phase {
            Phase::Triggered => self.history.with(Event::Interrupted { steps: 0 }),
            Phase::Popping(steps) => self.history.with(Event::Interrupted { steps }),
            Phase::Falling(step) => self.history.with(Event::Interrupted { steps: step + 1 }),
            Phase::OutOfPlay | Phase::Waiting => self.history.clone(),
        };
        Self { chain: None, history, ..self.entering(Phase::OutOfPlay, board, at, LEAVE_PLAY) }
    }

    /// The field shows again as it was last known, as after a pause.
    pub(super) fn resumed(&self, at: Duration) -> Option<Self> {
        let resumed = || self.entering(Phase::Waiting, self.board, at, NEW_ROUND);
        (self.board != Board::EMPTY).then(|| Self { started: at, was_read: false, ..resumed() })
    }

    pub(super) fn in_new_round(&self, at: Duration) -> Self {
        let cost = if self.history.is_empty() { 0.0 } else { NEW_ROUND };
        self.starting(Start::Round, Board::EMPTY, at, cost)
    }

    /// Takes the board from the picture. Columns that look the same keep their hidden piece.
    pub(super) fn read_afresh(&self, frame: &Evidence, rules: &Rules) -> Option<Self> {
        let (mut board, mut changed) = (frame.likeliest.0, 0);
        for x in 0..WIDTH {
            let differ = (0..VISIBLE).filter(|&y| board.get(x, y) != self.board.get(x, y)).count();
            if differ == 0 && self.board.height(x) == HEIGHT {
                board.push(x, self.board.get(x, VISIBLE));
            }
            changed += differ;
        }
        if changed == 0 || board == Board::EMPTY || board.popping(rules) != CellSet::default() {
            return None;
        }
        let (start, cost) = match self.history.is_empty() {
            true if frame.at < self.since + OPENING => (Start::MidRound, MOVE),
            true => (Start::MidRound, READ_AFRESH),
            false => (Start::Unexplained, READ_AFRESH + CHANGED_CELL * changed as f32),
        };
        Some(self.starting(start, board, frame.at, cost))
    }

    fn starting(&self, start: Start, board: Board, at: Duration, cost: f32) -> Self {
        Self {
            garbage: [0; WIDTH],
            started: at,
            was_read: start != Start::Round,
            history: self.history.with(Event::Started(at, start)),
            ..self.entering(Phase::Waiting, board, at, cost)
        }
    }
}
