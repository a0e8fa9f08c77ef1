//! Runs the bot against the practice game in memory, a frame at a time on a simulated clock.
//!
//! The bot still gets only pixels and sends only keys. Planning takes no simulated time, so a run
//! is the same on every machine.

use super::messages::{Action, Advice, Command, Event};
use super::{Bot, Report};
use crate::calibrate::Profile;
use crate::calibrate::keys::Button;
use crate::planner::{Budget, Planner};
use crate::practice::{Buttons, FRAME, Game, Look, Painter, Truth};
use crate::vision::{Frame, Reader};
use std::collections::VecDeque;
use std::time::Duration;

/// The practice game with a screen and a keyboard, all in memory.
pub(crate) struct Cabinet {
    game: Game,
    painter: Painter,
    buttons: Buttons,
    pub now: Duration,
    /// What the game has locked since this was last emptied.
    pub truths: Vec<Truth>,
    /// A paused game keeps showing its last frame.
    pub paused: bool,
}

impl Cabinet {
    pub(crate) fn new(game: Game, look: Look, seed: u64) -> Self {
        let painter = Painter::new(look, seed);
        Self {
            game,
            painter,
            buttons: Buttons::default(),
            now: Duration::ZERO,
            truths: Vec::new(),
            paused: false,
        }
    }

    pub(crate) fn set(&mut self, button: Button, is_down: bool) {
        let Buttons { left, right, down, cw, ccw } = &mut self.buttons;
        *[left, right, down, cw, ccw][button as usize] = is_down;
    }

    /// Runs one frame, and returns its picture.
    pub(crate) fn frame(&mut self) -> Frame {
        self.now += FRAME;
        if !self.paused {
            self.truths.extend(self.game.step(self.now, self.buttons));
        }
        self.painter.paint(&self.game).to_frame()
    }
}

enum Due {
    Key(Button, bool),
    Answer(Event),
}

pub(crate) struct Lockstep {
    pub bot: Bot,
    pub cabinet: Cabinet,
    pub focused: bool,
    reader: Reader,
    planner: Planner,
    budget: Budget,
    /// What the input thread would do, in order of time.
    schedule: VecDeque<(Duration, Due)>,
}

impl Lockstep {
    pub(crate) fn new(
        bot: Bot,
        profile: &Profile,
        (planner, budget): (Planner, Budget),
        cabinet: Cabinet,
    ) -> Self {
        Self {
            bot,
            cabinet,
            focused: true,
            reader: profile.reader(),
            planner,
            budget,
            schedule: VecDeque::new(),
        }
    }

    /// Runs one frame, which `tamper` may spoil on its way to the bot.
    pub(crate) fn step(&mut self, tamper: impl FnOnce(&mut Frame)) -> Vec<Report> {
        let mut reports = Vec::new();
        while let Some((at, due)) =
            self.schedule.pop_front_if(|(at, _)| *at <= self.cabinet.now + FRAME)
        {
            match due {
                Due::Key(button, down) => self.cabinet.set(button, down),
                Due::Answer(event) => self.deliver(at, event, &mut reports),
            }
        }
        let mut frame = self.cabinet.frame();
        tamper(&mut frame);
        let event = match self.reader.read(&frame) {
            Ok(reading) => Event::Sight { reading, focused: self.focused },
            Err(error) => Event::Blind(error.to_string()),
        };
        self.deliver(self.cabinet.now, event, &mut reports);
        reports
    }

    fn deliver(&mut self, at: Duration, event: Event, reports: &mut Vec<Report>) {
        for action in self.bot.handle(at, event) {
            match action {
                Action::Think { job, position } => {
                    let plan = Advice::seek(&mut self.planner, &position, self.budget, &|| false);
                    self.deliver(at, Event::Planned { job, plan, took: Duration::ZERO }, reports);
                }
                Action::Hurry => {}
                Action::Keys(command) => self.obey(at, command),
                Action::Report(report) => reports.push(report),
            }
        }
    }

    fn obey(&mut self, mut at: Duration, command: Command) {
        self.schedule.clear();
        self.cabinet.buttons = Buttons::default();
        let mut times = Vec::new();
        let (job, presses) = match command {
            Command::Release => return,
            Command::Drop { job } => (job, vec![(Button::Down, Duration::ZERO, None)]),
            Command::Tap { job, taps } => {
                (job, taps.iter().map(|tap| (tap.button, tap.wait, Some(tap.hold))).collect())
            }
        };
        for (button, wait, hold) in presses.into_iter().filter(|_| self.focused) {
            at += wait;
            times.push((button, at));
            self.schedule.push_back((at, Due::Key(button, true)));
            if let Some(hold) = hold {
                at += hold;
                self.schedule.push_back((at, Due::Key(button, false)));
            }
        }
        self.schedule.push_back((at, Due::Answer(Event::Pressed { job, times })));
    }
}
