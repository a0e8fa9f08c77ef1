//! Describes a game of our arena frame by frame, as puyoai's server would.

use super::message::{PlayerFrame, Request};
use crate::puyo::versus::{Ending, Event, Versus, timing};
use crate::puyo::{Board, Pair};
use std::collections::VecDeque;

/// The points that the server adds to the score for an all clear.
const ALL_CLEAR: u32 = 2100;
/// Before its first pair, a game has a turn with no pair, which ends at this frame.
const EMPTY_TURN_ENDS: u32 = timing::FIRST_PAIR - timing::DEALING;

#[derive(Default)]
struct Shown {
    frame: PlayerFrame,
    /// The field before each step that is still to pop, and the field after the last.
    boards: VecDeque<Board>,
    /// The pairs that the turn began with.
    pairs: Vec<Option<Pair>>,
    /// The frame at which the last of them shows.
    second_next_at: u32,
}

pub(in crate::arena) struct Frames {
    sides: [Shown; 2],
}

impl Shown {
    fn begin_turn(&mut self, pairs: Vec<Pair>, now: u32) {
        self.pairs = pairs.into_iter().map(Some).collect();
        self.second_next_at = now + timing::DEALING + timing::SECOND_NEXT;
    }
}

impl Frames {
    pub(in crate::arena) fn new(versus: &Versus) -> Self {
        let first = versus.game(0).visible(2).into_iter().map(Some);
        let pairs: Vec<_> = [None].into_iter().chain(first).collect();
        let shown = || Shown { pairs: pairs.clone(), second_next_at: 2, ..Shown::default() };
        Self { sides: [shown(), shown()] }
    }

    /// Takes in an event of the frame that is next to be described.
    pub(in crate::arena) fn watch(&mut self, versus: &Versus, side: usize, event: &Event) {
        let shown = &mut self.sides[side];
        match event {
            Event::Dealt => shown.frame.events.push('D'),
            Event::Locked(turn) => {
                let steps = turn.resolution.steps.iter().map(|step| step.before);
                shown.boards = steps.chain([turn.after()]).collect();
                shown.frame.field = turn.landed();
                shown.frame.score += timing::drop_points(&turn.before, turn.placement);
                shown.frame.events.push('G');
            }
            Event::Popped(score) => {
                shown.frame.field = shown.boards.pop_front().unwrap_or_default();
                let is_all_clear = shown.boards == [Board::EMPTY];
                shown.frame.score += score + if is_all_clear { ALL_CLEAR } else { 0 };
                shown.frame.events.push('E');
            }
            Event::Rested(_) => shown.frame.field = shown.boards.pop_front().unwrap_or_default(),
            Event::TurnEnded { had_garbage } => {
                shown.frame.field = versus.game(side).board();
                shown.frame.events.extend(had_garbage.then_some('O'));
                shown.begin_turn(versus.game(side).visible(3), versus.frame());
            }
        }
    }

    /// The request of this frame, for each side.
    pub(in crate::arena) fn requests(
        &mut self,
        versus: &Versus,
        id: u32,
        ending: Option<Ending>,
    ) -> [Request; 2] {
        let frames = [0, 1].map(|side| {
            let shown = &mut self.sides[side];
            if id == EMPTY_TURN_ENDS {
                shown.frame.events.push('G');
                shown.begin_turn(versus.game(side).visible(3), id);
            }
            let mut events = std::mem::take(&mut shown.frame.events);
            events.extend((id == shown.second_next_at).then_some('W'));
            let pairs = shown.pairs[..2 + usize::from(id >= shown.second_next_at)].to_vec();
            let tray = versus.trays.over[side].total();
            PlayerFrame { pairs, events, tray, ..shown.frame }
        });
        [0, 1].map(|side| Request {
            id,
            players: [frames[side].clone(), frames[1 - side].clone()],
            end: ending.map(|ending| match ending {
                Ending::Draw => 0,
                Ending::Won(winner) if winner == side => 1,
                Ending::Won(_) => -1,
            }),
        })
    }
}
