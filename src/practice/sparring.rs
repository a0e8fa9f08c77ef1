//! The practice game for two: the planner plays the second field, and garbage goes both ways.

use super::game::{Buttons, Options, Phase, PracticeGame, Seat, Truth};
use super::steering::buttons_toward;
use crate::planner::{Budget, Planner, Position, Settings};
use crate::puyo::versus::{Progress, Situation, Trays, VersusRules};
use crate::puyo::{Board, Placement, Rules};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The partner's first key comes this many frames after its pair. It plans meanwhile, on another
/// thread, so that the window doesn't stall.
const THINKING: u32 = 6;
/// The result of a round shows for this many frames, unless Start is pressed.
const RESULT: u32 = 270;

enum Thought {
    /// No pair is falling.
    Idle(Box<Planner>),
    Planning(JoinHandle<(Box<Planner>, Option<Placement>)>),
    Steering(Box<Planner>, Placement),
}

/// The second player, and what the two share.
pub(crate) struct Sparring {
    pub(crate) game: PracticeGame,
    /// It is `None` only while one thought is replaced by the next.
    thought: Option<Thought>,
    pause: u32,
    pub(crate) trays: Trays,
    /// Frames since the round began.
    frame: u32,
    /// The person's wins, and the partner's.
    pub(crate) wins: [u32; 2],
    /// Once a round is over: which of the two lost, and for how many frames that has shown.
    pub(super) result: Option<([bool; 2], u32)>,
}

impl Sparring {
    /// The partner starts as `person` does, with the same pairs.
    pub(crate) fn new(person: &PracticeGame, settings: Settings) -> Self {
        let pause = settings.preset.pause_frames();
        Self {
            game: person.twin(),
            thought: Some(Thought::Idle(Box::new(Planner::with(settings, 1)))),
            pause,
            trays: Trays::new(VersusRules::Tsu),
            frame: 0,
            wins: [0; 2],
            result: None,
        }
    }

    /// One frame of both games. Returns the truth about a pair of the person's that locks in it.
    pub(crate) fn step(
        &mut self,
        person: &mut PracticeGame,
        now: Duration,
        buttons: Buttons,
    ) -> Option<Truth> {
        if let Some((_, shown)) = &mut self.result {
            *shown += 1;
            if *shown >= RESULT || buttons.start {
                self.next_round(person, now);
            }
            return None;
        }
        let (trays, frame) = (&mut self.trays, self.frame);
        let truth = person.step_in(now, buttons, Some(Seat { trays, side: 0, frame }));
        if !person.is_stalled() {
            let buttons = self.buttons(person);
            self.game.step_in(now, buttons, Some(Seat { trays: &mut self.trays, side: 1, frame }));
            self.frame += 1;
        }
        let lost = [&*person, &self.game].map(|game| matches!(game.phase, Phase::Over { .. }));
        if lost != [false; 2] {
            self.result = Some((lost, 0));
            (0..2).for_each(|side| self.wins[side] += u32::from(!lost[side]));
        }
        truth
    }

    fn next_round(&mut self, person: &mut PracticeGame, now: Duration) {
        let seed = person.options.seed.wrapping_add(1);
        *person = PracticeGame::new(Options { seed, ..person.options }).starting_at(now);
        self.game = person.twin();
        (self.trays, self.frame, self.result) = (Trays::new(self.trays.rules), 0, None);
        self.thought = self.thought.take().map(|thought| Thought::Idle(thought.finish().0));
    }

    fn buttons(&mut self, person: &PracticeGame) -> Buttons {
        let is_falling = matches!(self.game.phase, Phase::Falling { .. });
        self.thought = self.thought.take().map(|thought| match thought {
            thought if !is_falling => Thought::Idle(thought.finish().0),
            Thought::Idle(mut planner) => {
                let position = self.position(person);
                Thought::Planning(thread::spawn(move || {
                    let plan = planner.plan(&position, Budget::default());
                    (planner, plan.ok().map(|plan| plan.placement))
                }))
            }
            Thought::Planning(_) if self.game.age >= THINKING => {
                let (planner, aim) = thought.finish();
                Thought::Steering(planner, aim.unwrap_or(Placement::from_index(0)))
            }
            thought => thought,
        });
        match self.thought {
            Some(Thought::Steering(_, aim)) => {
                buttons_toward(&self.game, aim, THINKING + self.pause)
            }
            _ => Buttons::default(),
        }
    }

    /// The partner sees what the person sees of its field, and no more.
    fn position(&self, person: &PracticeGame) -> Position {
        let chain = person.running_chain(self.frame);
        let dealt = Progress::PairAt(self.frame.saturating_sub(person.age));
        let progress = chain.as_ref().map_or(dealt, Progress::Locked);
        let seen: (Board, &[_]) =
            (person.board_at_rest(), &person.pairs[usize::from(chain.is_some())..]);
        let versus = Situation::of(self.trays, 1, self.frame, seen, progress);
        // Its steering is too simple to climb over a column.
        let rules = Rules { climbs: false, overflow: false, ..self.game.options.handling.rules() };
        let rules = Rules { ceilings: [if self.pause > 20 { 8 } else { 10 }; _], ..rules };
        Position {
            versus: Some(versus),
            ..Position::under(rules, self.game.board, &self.game.pairs[..2])
        }
    }
}

impl Thought {
    /// Waits for the planner, and returns it with its move.
    fn finish(self) -> (Box<Planner>, Option<Placement>) {
        match self {
            Self::Idle(planner) => (planner, None),
            Self::Planning(thread) => thread.join().expect("planning doesn't panic"),
            Self::Steering(planner, aim) => (planner, Some(aim)),
        }
    }
}
