//! The practice game with a screen and a mouse, all in memory, on a simulated clock.

use crate::devices::{self, DeviceError, Screen, TimedFrame, Timer, Wanted};
use crate::practice::FRAME;
use crate::practice::pad::draw::Painter;
use crate::practice::pad::game::{Game, Mouse, Truth};
use crate::vision::Frame;
use std::time::Duration;

pub(crate) struct SimulatedPad {
    game: Game,
    painter: Painter,
    mouse: Mouse,
    frame: Frame,
    now: Duration,
    /// When the game last polled the mouse.
    polled: Duration,
    pub truths: Vec<Truth>,
}

impl SimulatedPad {
    pub(crate) fn new(game: Game) -> Self {
        let (painter, now) = (Painter::new(&game), Duration::ZERO);
        Self {
            game,
            painter,
            mouse: Mouse::default(),
            frame: Frame::default(),
            now,
            polled: now,
            truths: Vec::new(),
        }
    }
}

impl Timer for SimulatedPad {
    fn now(&self) -> Duration {
        self.now
    }

    fn sleep(&mut self, time: Duration) {
        self.now += time;
        while self.polled + FRAME <= self.now {
            self.polled += FRAME;
            self.truths.extend(self.game.step(self.polled, self.mouse));
        }
    }
}

impl Screen for SimulatedPad {
    fn capture(&mut self, _: Wanted) -> Result<TimedFrame<'_>, DeviceError> {
        self.frame = self.painter.paint(&self.game).to_frame();
        Ok((self.now, &self.frame))
    }
}

impl devices::Mouse for SimulatedPad {
    fn move_pointer(&mut self, at: [u32; 2]) -> Result<(), DeviceError> {
        self.mouse.at = at.map(|at| at as f32);
        Ok(())
    }

    fn set_mouse_button(&mut self, down: bool) -> Result<(), DeviceError> {
        self.mouse.down = down;
        Ok(())
    }
}
