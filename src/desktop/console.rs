//! A real game, or a video of one, as `setup` probes it.

use super::video::Video;
use super::{GameKeys, Source};
use crate::calibrate::probe::{Console, ProbeError};
use crate::devices::keys::{Button, Keys};
use crate::devices::traits::{CaptureError, Keyboard, Screen, everything};
use crate::vision::Frame;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(16);
/// The longest wait for the game to be in sight and have the focus.
const PATIENCE: Duration = Duration::from_secs(30);
const STOPPED: &str = "setup was stopped, and nothing was saved";

pub(crate) struct LiveConsole<'a> {
    screen: Box<dyn Screen>,
    /// `None` if someone else plays.
    keyboard: Option<(GameKeys, Keys)>,
    held: Option<Button>,
    start: Instant,
    last_look: Duration,
    stop: &'a AtomicBool,
    news: fn(&str),
    /// A key that could not be sent, to be reported by the next look.
    fault: Option<String>,
}

impl<'a> LiveConsole<'a> {
    pub(crate) fn open(
        source: &Source,
        keys: Option<Keys>,
        stop: &'a AtomicBool,
        news: fn(&str),
    ) -> Result<Self, String> {
        let keyboard =
            keys.map(|keys| source.keyboard().map(|keyboard| (keyboard, keys))).transpose()?;
        let (start, last_look) = (Instant::now(), Duration::ZERO);
        Ok(Self {
            screen: source.screen()?,
            keyboard,
            held: None,
            start,
            last_look,
            stop,
            news,
            fault: None,
        })
    }

    fn attempt(&mut self) -> Result<Frame, CaptureError> {
        let stopped = self.stop.load(Ordering::Relaxed).then(|| STOPPED.into());
        if let Some(cause) = self.fault.take().or(stopped) {
            return Err(CaptureError::Gone(cause));
        }
        if self.keyboard.as_ref().is_some_and(|keyboard| !keyboard.0.is_focused()) {
            self.held.inspect(|&held| self.set(held, false));
            return Err(CaptureError::Hidden(
                "the game's window doesn't have the focus; start a game, and click it".into(),
            ));
        }
        self.screen.capture(&everything).cloned()
    }
}

impl Console for LiveConsole<'_> {
    fn look(&mut self) -> Result<(Duration, Frame), ProbeError> {
        let (end, mut told) = (Instant::now() + PATIENCE, String::new());
        loop {
            sleep((self.last_look + FRAME).saturating_sub(self.start.elapsed()));
            self.last_look = self.start.elapsed();
            match self.attempt() {
                Ok(frame) => return Ok((self.last_look, frame)),
                Err(CaptureError::Hidden(cause)) if Instant::now() < end => {
                    if cause != told {
                        self.say(&format!("Waiting: {cause}"));
                    }
                    told = cause;
                }
                Err(CaptureError::Hidden(cause) | CaptureError::Gone(cause)) => {
                    return Err(ProbeError::Window(cause));
                }
            }
        }
    }

    fn set(&mut self, button: Button, down: bool) {
        let Some((keyboard, keys)) = &mut self.keyboard else { return };
        let wanted = if down {
            keyboard.is_focused() && !self.stop.load(Ordering::Relaxed)
        } else {
            self.held == Some(button)
        };
        if let Some(key) = keys.get(button).filter(|_| wanted) {
            self.held = down.then_some(button);
            self.fault = keyboard.set(key, down).err().or(self.fault.take());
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

/// A recording, in which no key does anything.
pub(crate) struct VideoConsole<'a> {
    pub video: Video,
    pub stop: &'a AtomicBool,
    pub news: fn(&str),
}

impl Console for VideoConsole<'_> {
    fn look(&mut self) -> Result<(Duration, Frame), ProbeError> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(ProbeError::Window(STOPPED.into()));
        }
        self.video.frame().map_err(ProbeError::Window)?.ok_or(ProbeError::Ended)
    }

    fn set(&mut self, _: Button, _: bool) {}

    fn tap(&mut self, _: Button, _: Duration) {}

    fn say(&mut self, news: &str) {
        (self.news)(news);
    }
}
