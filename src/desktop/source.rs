//! Where a live game's pictures come from, and where its keys go.

use super::screen::DesktopScreen;
use super::video::Card;
use super::{Followed, GameKeys};
use crate::devices::traits::{Desktop, Keyboard, Screen};
use crate::vision::{Frame, Rect};
use std::time::Duration;

#[derive(Clone)]
pub(crate) enum Source {
    Window(Followed),
    /// A part of the desktop, and the window that shows there, if any.
    Region(Rect, Option<Followed>),
    /// A capture card, by its name.
    Device(String),
}

impl Source {
    /// The window that takes the game's input.
    pub(crate) fn window(&self) -> Option<&Followed> {
        match self {
            Self::Window(window) => Some(window),
            Self::Region(_, window) => window.as_ref(),
            Self::Device(_) => None,
        }
    }

    pub(crate) fn screen(&self) -> Result<Box<dyn Screen>, String> {
        Ok(match self {
            Self::Window(window) => Box::new(DesktopScreen::open(Some(window.clone()), None)?),
            Self::Region(region, window) => {
                Box::new(DesktopScreen::open(window.clone(), Some(*region))?)
            }
            Self::Device(name) => Box::new(Card::open(name)?),
        })
    }

    pub(crate) fn keyboard(&self) -> Result<GameKeys, String> {
        let keyless = "no window there can take keys; name the game's with --window, or use --hint";
        GameKeys::open(self.window().ok_or(keyless)?.clone())
    }
}

/// A source as the live loop uses it.
pub(crate) struct Target<'a> {
    pub source: &'a Source,
    pub sends_keys: bool,
    /// Hears of each frame.
    pub onlooker: &'a (dyn Fn(Duration, &Frame) + Sync),
}

impl Desktop for Target<'_> {
    fn screen(&self) -> Result<Box<dyn Screen>, String> {
        self.source.screen()
    }

    fn keyboard(&self) -> Result<Option<impl Keyboard>, String> {
        self.sends_keys.then(|| self.source.keyboard()).transpose()
    }

    fn saw(&self, at: Duration, frame: &Frame) {
        (self.onlooker)(at, frame);
    }
}
