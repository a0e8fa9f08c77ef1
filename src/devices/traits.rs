//! What the live loop needs of the system.

use crate::devices::keys::Key;
use crate::vision::{Frame, Rect};
use std::time::Duration;

/// Why there is no frame.
#[derive(Debug)]
pub(crate) enum CaptureError {
    /// For now: the window is minimised, say.
    Hidden(String),
    /// For good.
    Gone(String),
}

/// The parts that are needed of a frame of some size.
pub(crate) type Wanted<'a> = &'a dyn Fn([u32; 2]) -> Vec<Rect>;

pub(crate) fn everything(size: [u32; 2]) -> Vec<Rect> {
    vec![Rect::whole(size)]
}

pub(crate) trait Screen {
    /// Whatever isn't wanted may be left as it was in an earlier frame.
    fn capture(&mut self, wanted: Wanted) -> Result<&Frame, CaptureError>;
    fn is_focused(&self) -> bool;
}

pub(crate) trait Keyboard {
    fn set(&mut self, key: Key, down: bool) -> Result<(), String>;
    /// Whether keys would go to the game.
    fn is_focused(&self) -> bool;
}

/// The game's two ends. Each is opened on the thread that uses it, as some systems require.
pub(crate) trait Desktop: Sync {
    fn screen(&self) -> Result<Box<dyn Screen>, String>;
    /// `None` where no input is to be sent.
    fn keyboard(&self) -> Result<Option<impl Keyboard>, String>;
    /// Hears of each frame that was captured.
    fn saw(&self, at: Duration, frame: &Frame);
}
