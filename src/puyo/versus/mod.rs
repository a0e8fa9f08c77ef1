//! The rules for two players: two games, the garbage between them, and a clock that counts frames.

mod rules;
mod situation;
#[cfg(test)]
mod tests;
pub(crate) mod timing;
mod trays;

pub(crate) use rules::VersusRules;
pub(crate) use situation::{Opponent, Progress, Situation};
pub(crate) use timing::RunningChain;
pub(crate) use trays::{Bonus, Tray, Trays};

use super::queue::Queue;
use super::{Board, Game, HEIGHT, Pair, Placement, Rules, Turn, WIDTH};
use crate::base::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// By this side. Side 0 is the left.
    Won(usize),
    Draw,
}

/// What happens to one side at some frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A pair appears. It locks where it is, unless [`Versus::steer`] is called in time.
    Dealt,
    Locked(Turn),
    /// A step of the chain pops, for this score.
    Popped(u32),
    /// The field is at rest, and this much garbage begins to fall on it.
    Rested(u32),
    /// Any garbage has landed, and the player is either dead or gets another pair.
    TurnEnded {
        had_garbage: bool,
    },
}

#[derive(Clone, Debug)]
enum Phase {
    Dealing,
    Falling(Placement),
    Locked(RunningChain),
    Garbage { pieces: u32 },
    Dead,
}

#[derive(Clone, Debug)]
struct Side {
    game: Game,
    phase: Phase,
    /// The frame of this side's next event.
    due: u32,
    /// The frame at which this side's latest pair appeared.
    dealt: u32,
    /// Chooses the columns of the garbage that falls on this side.
    random: Random,
}

#[derive(Clone, Debug)]
pub(crate) struct Versus {
    rules: Rules,
    sides: [Side; 2],
    pub trays: Trays,
    /// The frame of the latest event.
    frame: u32,
}

impl Versus {
    /// Both players get the pairs of `queue`, each at their own pace.
    pub(crate) fn new(rules: Rules, versus: VersusRules, queue: &Queue) -> Self {
        let side = |side: u64| Side {
            game: Game::new(rules, Board::EMPTY, queue.clone()),
            phase: Phase::Dealing,
            due: timing::FIRST_PAIR,
            dealt: 0,
            random: Random::stream(queue.id, &[side]),
        };
        Self { rules, sides: [side(0), side(1)], trays: Trays::new(versus), frame: 0 }
    }

    /// It is ahead of the clock while a chain runs or garbage falls.
    pub(crate) fn game(&self, side: usize) -> &Game {
        &self.sides[side].game
    }

    #[cfg(test)]
    pub(crate) fn set_board(&mut self, side: usize, board: Board) {
        self.sides[side].game.restart(board);
    }

    pub(crate) fn frame(&self) -> u32 {
        self.frame
    }

    /// The frame of the next event.
    pub(crate) fn due(&self) -> u32 {
        self.sides[0].due.min(self.sides[1].due)
    }

    /// The first death ends the game. Two in the same frame are a draw.
    pub(crate) fn ending(&self) -> Option<Ending> {
        match [0, 1].map(|side| matches!(self.sides[side].phase, Phase::Dead)) {
            [true, true] => Some(Ending::Draw),
            [false, false] => None,
            [left_died, _] => (self.due() > self.frame).then_some(Ending::Won(left_died.into())),
        }
    }

    /// Sends the falling pair to `placement`, with the first key at `frame`.
    pub(crate) fn steer(&mut self, side: usize, placement: Placement, frame: u32) {
        let steering = timing::steering(&self.game(side).board(), self.rules.spawn(), placement);
        self.lock_at(side, placement, frame + steering);
    }

    pub(crate) fn lock_at(&mut self, side: usize, to: Placement, frame: u32) {
        let own = &mut self.sides[side];
        if let Phase::Falling(placement) = &mut own.phase {
            (*placement, own.due) = (to, frame);
        }
    }

    /// Runs the clock on to the next event. Within a frame, the left side comes first.
    pub(crate) fn advance(&mut self) -> (usize, Event) {
        let side = usize::from(self.sides[1].due < self.sides[0].due);
        let (own, trays) = (&mut self.sides[side], &mut self.trays);
        let (now, board) = (own.due, own.game.board());
        self.frame = now;
        let event = match &mut own.phase {
            Phase::Dealing => {
                let placement = Placement::from_index(4 * self.rules.spawn());
                own.phase = Phase::Falling(placement);
                (own.dealt, own.due) = (now, now + timing::unsteered(&board, placement));
                Event::Dealt
            }
            &mut Phase::Falling(placement) => {
                trays.add_drop_points(side, timing::drop_points(&board, placement));
                let turn = own.game.play(placement);
                own.due = now + timing::landing(&board, placement);
                own.phase =
                    Phase::Locked(RunningChain::new(&turn.resolution, trays.rules, own.due));
                Event::Locked(turn)
            }
            Phase::Locked(chain) => match chain.pops.pop_front() {
                Some((_, score)) => {
                    trays.pop(side, score, now);
                    own.due = chain.pops.front().map_or(chain.ends, |pop| pop.0);
                    Event::Popped(score)
                }
                None => {
                    trays.end_chain(side, chain.is_all_clear);
                    let pieces = own.drop_garbage(side, trays);
                    own.due = now + timing::garbage_fall(&board, pieces);
                    own.phase = Phase::Garbage { pieces };
                    Event::Rested(pieces)
                }
            },
            &mut Phase::Garbage { pieces } => {
                (own.phase, own.due) = match own.game.is_lost() {
                    true => (Phase::Dead, u32::MAX),
                    false => (Phase::Dealing, now + timing::DEALING),
                };
                Event::TurnEnded { had_garbage: pieces > 0 }
            }
            Phase::Dead => Event::TurnEnded { had_garbage: false },
        };
        (side, event)
    }

    /// How many pairs of the queue this side has shown, in its field and in NEXT.
    fn pairs_shown(&self, side: usize, frame: u32) -> usize {
        let Side { game, phase, dealt, .. } = &self.sides[side];
        let is_late = frame >= dealt + timing::SECOND_NEXT;
        game.turn() + 2 + usize::from(matches!(phase, Phase::Falling(_)) && is_late)
    }

    /// The pairs that this side is to place next, as far as either NEXT has shown them; at most three.
    pub(crate) fn known_pairs(&self, side: usize) -> Vec<Pair> {
        let shown = self.pairs_shown(0, self.frame).max(self.pairs_shown(1, self.frame));
        self.game(side).visible((shown - self.game(side).turn()).min(3))
    }

    /// What the player on this side knows now. It leaves out where the opponent's pair is going.
    pub(crate) fn situation(&self, side: usize) -> Situation {
        let other = &self.sides[1 - side];
        let progress = match &other.phase {
            Phase::Falling(_) => Progress::PairAt(other.dealt),
            Phase::Locked(chain) => Progress::Locked(chain),
            Phase::Dealing => Progress::PairAt(other.due),
            Phase::Garbage { .. } => Progress::PairAt(other.due + timing::DEALING),
            Phase::Dead => Progress::PairAt(self.frame),
        };
        let seen = (other.game.board(), &other.game.visible(2)[..]);
        Situation::of(self.trays, side, self.frame, seen, progress)
    }
}

impl Side {
    /// Returns the pieces that left the tray.
    fn drop_garbage(&mut self, side: usize, trays: &mut Trays) -> u32 {
        let (pieces, before) = (trays.take_falling(side), self.game.board().count());
        if pieces > 0 {
            self.game.drop_garbage((pieces as usize).min(WIDTH * HEIGHT), &mut self.random);
        }
        if trays.rules.keeps_overflow() {
            trays.over[side].ready += pieces - (self.game.board().count() - before) as u32;
        }
        pieces
    }
}
