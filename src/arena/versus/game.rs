//! One versus game between planners or outside programs.

use crate::arena::duel::frames::Frames;
use crate::arena::duel::program::{Forfeit, Program};
use crate::planner::{Budget, History, Plan, Planner, Position, Settings};
use crate::puyo::versus::{Ending, Event, Versus, timing};
use crate::puyo::{Placement, Rules};

use std::time::Duration;

/// A game that lasts this many frames, which is ten minutes, is a draw.
pub(super) const LONGEST_GAME: u32 = 600 * timing::FRAMES_PER_SECOND;

/// Who plays, as the user named them.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) enum Entrant {
    Preset(Box<Settings>, Budget),
    Program(String),
}

/// An entrant, ready to play one game after another.
pub(super) enum Player {
    Planner {
        planner: Box<Planner>,
        budget: Budget,
        pause: u32,
    },
    /// The program is started when it is needed, and again after it has failed.
    Program {
        command: String,
        number: usize,
        running: Option<Program>,
    },
}

impl Player {
    /// `number` is 0 for the first entrant and 1 for the second.
    pub(super) fn new(entrant: &Entrant, number: usize) -> Self {
        match entrant {
            Entrant::Preset(settings, budget) => Self::Planner {
                planner: Box::new(Planner::with(Settings::clone(settings), 1)),
                budget: *budget,
                pause: settings.preset.pause_frames(),
            },
            Entrant::Program(command) => {
                Self::Program { command: command.clone(), number, running: None }
            }
        }
    }
}

/// One turn of one side.
#[derive(Clone, Debug)]
pub(crate) struct PlayedTurn {
    pub position: Position,
    /// `None` for an outside program.
    pub plan: Option<Plan>,
    /// `None` if the game ended before the pair locked.
    pub placement: Option<Placement>,
}

/// What one side did in a game.
#[derive(Default)]
pub(crate) struct SideRecord {
    pub turns: Vec<PlayedTurn>,
    pub cpu: Duration,
    history: History,
    /// The garbage that fell after the last pair.
    fallen: u32,
    /// An outside program's CPU time when the game began.
    cpu_before: Option<Duration>,
}

pub(crate) struct PlayedGame {
    pub ending: Ending,
    pub frames: u32,
    pub forfeit: Option<Forfeit>,
    pub sides: [SideRecord; 2],
}

pub(super) struct Table<'a> {
    pub versus: Versus,
    /// By side.
    pub players: [&'a mut Player; 2],
    /// The longest that a program may take over one answer.
    pub timeout: Duration,
}

impl Table<'_> {
    /// Before each event it asks `abandon`, and returns `None` if the game is no longer wanted.
    pub(super) fn play(mut self, abandon: &dyn Fn() -> bool) -> Option<PlayedGame> {
        let has_program = self.players.iter().any(|it| matches!(it, Player::Program { .. }));
        let (mut frames, mut sides) = (Frames::new(&self.versus), <[SideRecord; 2]>::default());
        let (mut now, mut forfeit) = (0, None);
        let ending = loop {
            // A program is told of every frame. Planners need only the frames in which something happens.
            now = if has_program { now + 1 } else { self.versus.due() };
            if abandon() {
                return None;
            }
            while self.versus.due() == now {
                let (side, event) = self.versus.advance();
                frames.watch(&self.versus, side, &event);
                self.follow(side, &event, &mut sides[side]);
            }
            if let Some(ending) =
                self.versus.ending().or((now >= LONGEST_GAME).then_some(Ending::Draw))
            {
                break ending;
            }
            if has_program && let Some((side, cause)) = self.ask(&mut frames, now, None, &mut sides)
            {
                forfeit = Some(cause);
                break Ending::Won(1 - side);
            }
        };
        self.ask(&mut frames, now + 1, Some(ending), &mut sides);
        Some(PlayedGame { ending, frames: now, forfeit, sides })
    }

    fn follow(&mut self, side: usize, event: &Event, record: &mut SideRecord) {
        match event {
            Event::Dealt => {
                let (board, pairs) =
                    (self.versus.game(side).board(), self.versus.known_pairs(side));
                record.history.add_turn(&board, std::mem::take(&mut record.fallen) as usize);
                let position = Position {
                    versus: Some(self.versus.situation(side)),
                    ..record.history.position(Rules::TSU, board, &pairs)
                };
                let plan = self.plan(side, &position, &mut record.cpu);
                record.turns.push(PlayedTurn { position, plan, placement: None });
            }
            Event::Locked(turn) => {
                record
                    .turns
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.placement = Some(turn.placement));
            }
            Event::Rested(pieces) => record.fallen = *pieces,
            Event::Popped(_) | Event::TurnEnded { .. } => {}
        }
    }

    /// Thinking takes none of the game's time.
    fn plan(&mut self, side: usize, position: &Position, cpu: &mut Duration) -> Option<Plan> {
        let Player::Planner { planner, budget, pause } = &mut self.players[side] else {
            return None;
        };
        let began = cpu_time::ThreadTime::now();
        let plan = planner.plan(position, *budget).ok()?;
        *cpu += began.elapsed();
        self.versus.steer(side, plan.placement, self.versus.frame() + *pause);
        Some(plan)
    }

    /// Tells the programs of this frame. Returns the side of the first that fails, and how it did.
    fn ask(
        &mut self,
        frames: &mut Frames,
        now: u32,
        ending: Option<Ending>,
        sides: &mut [SideRecord; 2],
    ) -> Option<(usize, Forfeit)> {
        let mut failed = None;
        for (side, request) in frames.requests(&self.versus, now, ending).iter().enumerate() {
            let Player::Program { command, number, running } = &mut self.players[side] else {
                continue;
            };
            let program = match running.take() {
                None if ending.is_some() => continue,
                None => Program::start(command, *number),
                Some(program) => Ok(program),
            };
            match program.and_then(|it| Ok((it.ask(request, self.timeout)?, it))) {
                Ok((placement, program)) => {
                    // The time that a program takes to start is no part of a game.
                    let before = *sides[side].cpu_before.get_or_insert_with(|| program.cpu_time());
                    if ending.is_some() {
                        sides[side].cpu = program.cpu_time().saturating_sub(before);
                    }
                    *running = Some(program);
                    let moves = || Rules::TSU.moves(&self.versus.game(side).board());
                    if let Some(placement) = placement.filter(|&it| moves().contains(it)) {
                        self.versus.steer(side, placement, now);
                    }
                }
                Err(cause) => failed = failed.or(Some((side, cause))),
            }
        }
        failed
    }
}
