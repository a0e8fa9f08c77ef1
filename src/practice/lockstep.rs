//! Runs the bot against the practice game in memory, a frame at a time on a simulated clock. The bot
//! still gets only pixels and sends only keys.

use crate::devices::keys::{Button, Key, Keys};
use crate::devices::{DeviceError, Keyboard, Screen, TimedFrame, Timer, Wanted};
use crate::live::messages::{Command, Event};
use crate::live::{Bot, Offline, Report};
use crate::planner::{Budget, Planner, Settings};
use crate::practice::{Buttons, FRAME, Fault, Painter, PracticeGame, Skin, Sparring, Truth};
use crate::profile::Profile;
use crate::vision::Frame;
use std::collections::VecDeque;
use std::time::Duration;

/// The practice game with a screen and a keyboard, all in memory.
pub(crate) struct SimulatedGame {
    game: PracticeGame,
    pub partner: Option<Sparring>,
    painter: Painter,
    buttons: Buttons,
    captured: Frame,
    pub now: Duration,
    /// What the game has locked since this was last emptied.
    pub truths: Vec<Truth>,
    /// A paused game keeps showing its last frame.
    pub paused: bool,
}

impl SimulatedGame {
    pub(crate) fn new(game: PracticeGame, skin: &Skin, seed: u64) -> Self {
        let (painter, buttons) = (Painter::new(skin, seed), Buttons::default());
        Self {
            game,
            partner: None,
            painter,
            buttons,
            captured: Frame::default(),
            now: Duration::ZERO,
            truths: Vec::new(),
            paused: false,
        }
    }

    /// With a sparring partner who plays by these settings. The skin must be one for two.
    pub(crate) fn against(self, settings: Settings) -> Self {
        Self { partner: Some(Sparring::new(&self.game, settings)), ..self }
    }

    pub(crate) fn set(&mut self, button: Button, is_down: bool) {
        let Buttons { left, right, down, cw, ccw, .. } = &mut self.buttons;
        *[left, right, down, cw, ccw][button as usize] = is_down;
    }

    /// The practice game listens to the default keys.
    fn press(&mut self, key: Key, is_down: bool) {
        let buttons =
            [Button::Left, Button::Right, Button::Down, Button::Clockwise, Button::Anticlockwise];
        let wired = buttons.into_iter().filter(|&button| Keys::default().get(button) == Some(key));
        wired.for_each(|button| self.set(button, is_down));
    }

    /// Runs one frame, unseen.
    pub(crate) fn tick(&mut self) {
        self.now += FRAME;
        if !self.paused {
            self.truths.extend(match &mut self.partner {
                Some(partner) => partner.step(&mut self.game, self.now, self.buttons),
                None => self.game.step(self.now, self.buttons),
            });
        }
    }

    /// Runs one frame, and returns its picture.
    pub(crate) fn frame(&mut self) -> Frame {
        self.tick();
        self.painter.paint_with(&self.game, self.partner.as_ref()).to_frame()
    }
}

impl Timer for SimulatedGame {
    fn now(&self) -> Duration {
        self.now
    }

    fn sleep(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now + FRAME / 2 < end {
            self.tick();
        }
    }
}

impl Screen for SimulatedGame {
    /// Each capture runs one frame of the game.
    fn capture(&mut self, _: Wanted) -> Result<TimedFrame<'_>, DeviceError> {
        self.captured = self.frame();
        Ok((self.now, &self.captured))
    }
}

impl Keyboard for SimulatedGame {
    fn set_key(&mut self, key: Key, down: bool) -> Result<(), DeviceError> {
        self.press(key, down);
        Ok(())
    }
}

/// Something that the input thread would do.
enum Due {
    Key(Button, bool),
    Start(bool),
    Answer(Event),
}

pub(crate) struct Lockstep {
    pub offline: Offline<Bot>,
    pub simulated: SimulatedGame,
    pub focused: bool,
    keys: Keys,
    /// Whether the profile has the game's key for a new game.
    restarts: bool,
    /// What the input thread would do, in order of time.
    schedule: VecDeque<(Duration, Due)>,
}

impl Lockstep {
    pub(crate) fn new(
        bot: Bot,
        profile: &Profile,
        planning: (Planner, Budget),
        simulated: SimulatedGame,
    ) -> Self {
        let (offline, restarts) =
            (Offline::new(bot, profile, planning), profile.restart.contains(&Key::Return));
        Self {
            offline,
            simulated,
            focused: true,
            keys: profile.keys,
            restarts,
            schedule: VecDeque::new(),
        }
    }

    fn has_focus(&self) -> bool {
        self.focused
            && !matches!(
                self.simulated.game.fault(),
                Some(Fault::Focus | Fault::Minimise | Fault::Close)
            )
    }

    /// Runs one frame, which `tamper` may spoil on its way to the bot.
    pub(crate) fn step(&mut self, tamper: impl FnOnce(&mut Frame)) -> Vec<Report> {
        while let Some((at, due)) =
            self.schedule.pop_front_if(|(at, _)| *at <= self.simulated.now + FRAME)
        {
            match due {
                Due::Key(button, down) => self
                    .keys
                    .get(button)
                    .into_iter()
                    .for_each(|key| self.simulated.press(key, down)),
                Due::Start(down) => self.simulated.buttons.start = down,
                Due::Answer(event) => {
                    self.offline.deliver(at, event);
                    self.obey(at);
                }
            }
        }
        if !self.has_focus() {
            self.simulated.buttons = Buttons::default();
        }
        let (mut frame, at) = (self.simulated.frame(), self.simulated.now);
        tamper(&mut frame);
        match self.simulated.game.fault() {
            Some(fault @ (Fault::Cover | Fault::Minimise | Fault::Close)) => {
                self.offline
                    .deliver(at, Event::Blind(format!("the window can't be seen ({fault})")));
            }
            Some(Fault::Resize) => self.offline.see(at, &between_bars(&frame), self.has_focus()),
            _ => self.offline.see(at, &frame, self.has_focus()),
        }
        self.obey(at);
        std::mem::take(&mut self.offline.reports)
    }

    fn obey(&mut self, now: Duration) {
        for command in std::mem::take(&mut self.offline.commands) {
            self.schedule.clear();
            self.simulated.buttons = Buttons::default();
            let (job, presses) = match command {
                Command::Restart if self.restarts && self.has_focus() => {
                    self.schedule
                        .extend([(now, Due::Start(true)), (now + 3 * FRAME, Due::Start(false))]);
                    continue;
                }
                Command::Release | Command::Restart => continue,
                Command::Drop { job } => (job, vec![(Button::Down, Duration::ZERO, None)]),
                Command::Tap { job, taps } => {
                    (job, taps.iter().map(|tap| (tap.button, tap.wait, Some(tap.hold))).collect())
                }
            };
            let (mut at, mut times, focused) = (now, Vec::new(), self.has_focus());
            for (button, wait, hold) in presses.into_iter().filter(|_| focused) {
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
}

/// The frame as a smaller window of another shape would show it, between black bars.
fn between_bars(frame: &Frame) -> Frame {
    let (width, height) = (frame.width() * 4 / 5, frame.height() * 4 / 5);
    let bar = width / 6;
    Frame::from_fn(width + 2 * bar, height, |x, y| {
        match x.checked_sub(bar).filter(|&x| x < width) {
            Some(x) => *frame.get_pixel(x * frame.width() / width, y * frame.height() / height),
            None => [0, 0, 0, 255].into(),
        }
    })
}
