//! A real window as the game that `setup` probes.

use super::keyboard::GameKeys;
use super::{GameWindow, Target};
use crate::calibrate::keys::Button;
use crate::calibrate::probe::{Console, ProbeError};
use crate::live::threads::{CaptureError, Keyboard, Screen};
use crate::vision::Frame;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(16);

pub(crate) struct WindowConsole<'a> {
    window: GameWindow,
    keys: GameKeys,
    held: Option<Button>,
    start: Instant,
    last_look: Duration,
    stop: &'a AtomicBool,
    news: fn(&str),
    /// A key that could not be sent, to be reported by the next look.
    fault: Option<String>,
}

impl<'a> WindowConsole<'a> {
    pub(crate) fn open(
        target: &Target,
        stop: &'a AtomicBool,
        news: fn(&str),
    ) -> Result<Self, String> {
        let (window, keys) = (
            GameWindow::open(&target.window)?,
            GameKeys::open(GameWindow::open(&target.window)?, target.keys)?,
        );
        Ok(Self {
            window,
            keys,
            held: None,
            start: Instant::now(),
            last_look: Duration::ZERO,
            stop,
            news,
            fault: None,
        })
    }

    /// Returns whether the game got the focus in time.
    pub(crate) fn await_focus(&self, limit: Duration) -> bool {
        let end = Instant::now() + limit;
        while !self.keys.is_focused() && Instant::now() < end && !self.stop.load(Ordering::Relaxed)
        {
            sleep(FRAME * 4);
        }
        self.keys.is_focused()
    }
}

impl Console for WindowConsole<'_> {
    fn look(&mut self) -> Result<(Duration, Frame), ProbeError> {
        if let Some(held) = self.held.filter(|_| !self.keys.is_focused()) {
            self.set(held, false);
        }
        let stopped = self
            .stop
            .load(Ordering::Relaxed)
            .then(|| "setup was stopped, and nothing was saved".into());
        if let Some(cause) = self.fault.take().or(stopped) {
            return Err(ProbeError::Window(cause));
        }
        sleep((self.last_look + FRAME).saturating_sub(self.start.elapsed()));
        self.last_look = self.start.elapsed();
        match self.window.capture() {
            Ok(frame) => Ok((self.last_look, frame)),
            Err(CaptureError::Hidden(cause) | CaptureError::Gone(cause)) => {
                Err(ProbeError::Window(cause))
            }
        }
    }

    fn set(&mut self, button: Button, down: bool) {
        if if down { self.keys.is_focused() } else { self.held == Some(button) } {
            self.held = down.then_some(button);
            self.fault = self.keys.set(button, down).err().or(self.fault.take());
        }
    }

    fn tap(&mut self, button: Button, hold: Duration) {
        for down in [true, false] {
            self.set(button, down);
            sleep(hold);
        }
    }

    fn say(&mut self, news: &str) {
        (self.news)(news);
    }
}
