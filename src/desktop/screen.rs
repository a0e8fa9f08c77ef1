//! Capturing a window, or a region of the desktop.

use super::system::System;
use super::{Followed, Trouble};
use crate::devices::traits::{CaptureError, Screen, Wanted};
use crate::files::text;
use crate::vision::{Frame, Rect};
use std::time::Instant;

pub(super) struct DesktopScreen {
    system: System,
    /// With a region, it only tells whether the game has the focus.
    window: Option<Followed>,
    region: Option<Rect>,
    frame: Frame,
    closed_at: Option<Instant>,
}

impl DesktopScreen {
    pub(super) fn open(window: Option<Followed>, region: Option<Rect>) -> Result<Self, String> {
        Ok(Self {
            system: System::open()?,
            window,
            region,
            frame: Frame::default(),
            closed_at: None,
        })
    }
}

impl Screen for DesktopScreen {
    fn capture(&mut self, wanted: Wanted) -> Result<&Frame, CaptureError> {
        let window = match (self.region, &self.window) {
            (None, Some(window)) => window,
            (region, _) => {
                let region = region.expect("a screen is of a window or a region");
                let outside = |_| {
                    CaptureError::Gone(format!(
                        "the region {region} is not all on one screen; give one that is"
                    ))
                };
                return self
                    .system
                    .shoot_region(region, wanted, &mut self.frame)
                    .map(|()| &self.frame)
                    .map_err(outside);
            }
        };
        let shot = self.system.shoot(window.id(), wanted, &mut self.frame);
        let closed = shot == Err(Trouble::Closed) && !window.reopen();
        self.closed_at = closed.then(|| self.closed_at.unwrap_or_else(Instant::now));
        let cause = match shot {
            Ok(()) => return Ok(&self.frame),
            Err(Trouble::Minimised) => "the game's window is minimised; restore it".into(),
            #[cfg(target_os = "linux")]
            Err(Trouble::Covered) => "another window covers the game's; move it away".into(),
            Err(Trouble::OffScreen) => {
                "the game's window can't be captured; move all of it onto the screen".into()
            }
            Err(Trouble::Closed) => {
                format!(
                    "the window `{}` was closed; start the game again",
                    text::excerpt(&window.first.title)
                )
            }
        };
        let gone = self.closed_at.is_some_and(|at| at.elapsed() >= window.patience);
        Err(if gone { CaptureError::Gone(cause) } else { CaptureError::Hidden(cause) })
    }

    fn is_focused(&self) -> bool {
        self.window.as_ref().is_none_or(|window| self.system.is_focused(window.id()))
    }
}
