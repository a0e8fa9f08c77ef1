//! The traits for time, frames, keys and the mouse.

use super::error::DeviceError;
use super::keys::Key;
use crate::vision::{Frame, Rect};
use std::time::Duration;

/// The game's time. It is real time on the desktop, and counted in frames elsewhere.
pub(crate) trait Timer {
    /// The time since the game was opened.
    fn now(&self) -> Duration;
    /// Lets the game run on, unseen, for this long.
    fn sleep(&mut self, time: Duration);
}

/// Given a frame's size, the parts of that frame which the caller will read.
pub(crate) type Wanted<'a> = &'a dyn Fn([u32; 2]) -> Vec<Rect>;

pub(crate) fn whole_frame(size: [u32; 2]) -> Vec<Rect> {
    vec![Rect::whole(size)]
}

/// A frame, with the game's time at which it was taken.
pub(crate) type TimedFrame<'a> = (Duration, &'a Frame);

/// A source of a game's frames.
pub(crate) trait Screen: Timer {
    /// Takes a frame. The parts that aren't wanted may still show an earlier frame.
    fn capture(&mut self, wanted: Wanted) -> Result<TimedFrame<'_>, DeviceError>;

    /// Takes a whole frame, once the game has had time to draw a new one.
    fn next_frame(&mut self) -> Result<TimedFrame<'_>, DeviceError> {
        self.capture(&whole_frame)
    }

    /// Whether keys and the mouse would act on the game now.
    fn takes_input(&self) -> bool {
        true
    }
}

/// A game that is played with keys.
pub(crate) trait Keyboard: Screen {
    fn set_key(&mut self, key: Key, down: bool) -> Result<(), DeviceError>;
}

/// A game that is played with the mouse.
pub(crate) trait Mouse: Screen {
    /// Moves the pointer to a pixel of the last frame.
    fn move_pointer(&mut self, to: [u32; 2]) -> Result<(), DeviceError>;
    fn set_mouse_button(&mut self, down: bool) -> Result<(), DeviceError>;
}
