//! A real game that is played with the mouse.

use super::guard::{Guard, MOUSE};
use super::system::System;
use super::{Source, keyboard};
use crate::devices::traits::{CaptureError, Screen, Wanted};
use crate::live::pad::Table;
use crate::vision::Frame;
use enigo::{Button, Coordinate, Direction, Enigo, Mouse};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

struct Hand {
    enigo: Enigo,
    system: System,
    guard: Guard,
    down: bool,
}

pub(crate) struct RealTable<'a> {
    source: &'a Source,
    screen: Box<dyn Screen>,
    /// `None` where no input is to be sent.
    hand: Option<Hand>,
    /// Of the last frame.
    size: [u32; 2],
    start: Instant,
    stop: &'a AtomicBool,
}

impl<'a> RealTable<'a> {
    pub(crate) fn open(
        source: &'a Source,
        drags: bool,
        stop: &'a AtomicBool,
    ) -> Result<Self, String> {
        let hand = || {
            Ok::<_, String>(Hand {
                enigo: keyboard::enigo()?,
                system: System::open()?,
                guard: Guard::start(),
                down: false,
            })
        };
        let (screen, hand) = (source.screen()?, drags.then(hand).transpose()?);
        Ok(Self { source, screen, hand, size: [1; 2], start: Instant::now(), stop })
    }
}

impl Table for RealTable<'_> {
    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    fn wait(&mut self, time: Duration) {
        std::thread::sleep(time);
    }

    fn capture(&mut self, wanted: Wanted) -> Result<&Frame, CaptureError> {
        self.screen.capture(wanted).inspect(|frame| self.size = frame.dimensions().into())
    }

    fn is_ready(&self) -> bool {
        self.screen.is_focused() && !self.stop.load(Ordering::Relaxed)
    }

    fn point(&mut self, at: [u32; 2]) -> Result<(), String> {
        let Some(hand) = &mut self.hand else { return Ok(()) };
        let bounds = match self.source {
            Source::Region(region, _) => {
                Some(([region.x as i32, region.y as i32], [region.w, region.h]))
            }
            other => other.window().and_then(|window| {
                hand.system.origin(window.id()).zip(hand.system.size(window.id()))
            }),
        };
        // A window that has just closed is reported by the next capture.
        let Some((origin, size)) = bounds else { return Ok(()) };
        // On a Retina screen the pointer moves in points, of two pixels each.
        let [x, y] =
            [0, 1].map(|axis| origin[axis] + (at[axis] * size[axis] / self.size[axis]) as i32);
        hand.enigo
            .move_mouse(x, y, Coordinate::Abs)
            .map_err(|error| format!("the pointer can't be moved: {error}; run `rensaku doctor`"))
    }

    fn hold(&mut self, down: bool) -> Result<(), String> {
        let wanted = !down || self.is_ready();
        let Some(hand) = self.hand.as_mut().filter(|hand| wanted && hand.down != down) else {
            return Ok(());
        };
        hand.down = down;
        hand.guard.holds(if down { MOUSE } else { "" });
        let sent = hand
            .enigo
            .button(Button::Left, if down { Direction::Press } else { Direction::Release });
        sent.map_err(|error| {
            format!("the mouse's button can't be pressed: {error}; run `rensaku doctor`")
        })
    }
}

impl Drop for RealTable<'_> {
    fn drop(&mut self) {
        drop(self.hold(false));
    }
}
