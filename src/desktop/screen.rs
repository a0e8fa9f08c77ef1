//! Captures a window, or a region of the desktop.

use super::system::System;
use super::{CaptureFault, Followed};
use crate::devices::{DeviceError, Obstacle, Wanted};
use crate::files::text;
use crate::vision::{Frame, Rect};
use std::time::Instant;

pub(super) struct ScreenCapture {
    system: System,
    /// With a region, the window only tells whether the game has the focus.
    window: Option<Followed>,
    region: Option<Rect>,
    frame: Frame,
    closed_at: Option<Instant>,
}

impl ScreenCapture {
    pub(super) fn open(
        window: Option<Followed>,
        region: Option<Rect>,
    ) -> Result<Self, DeviceError> {
        Ok(Self {
            system: System::open()?,
            window,
            region,
            frame: Frame::default(),
            closed_at: None,
        })
    }

    pub(super) fn capture(&mut self, wanted: Wanted) -> Result<&Frame, DeviceError> {
        if let Some(region) = self.region {
            let captured = self.system.capture_region(region, wanted, &mut self.frame);
            return captured
                .map(|()| &self.frame)
                .map_err(|_| DeviceError::RegionOffScreen(region));
        }
        let window = self.window.as_ref().expect("a capture is of a window or a region");
        let captured = self.system.capture_window(window.id(), wanted, &mut self.frame);
        let closed = captured == Err(CaptureFault::Closed) && !window.reopen();
        self.closed_at = closed.then(|| self.closed_at.unwrap_or_else(Instant::now));
        let obstacle = match captured {
            Ok(()) => return Ok(&self.frame),
            Err(CaptureFault::Minimised) => Obstacle::Minimised,
            #[cfg(target_os = "linux")]
            Err(CaptureFault::Covered) => Obstacle::Covered,
            Err(CaptureFault::OffScreen) => Obstacle::OffScreen,
            Err(CaptureFault::Closed) => {
                Obstacle::Closed { title: text::excerpt(&window.first.title) }
            }
        };
        let gone = self.closed_at.is_some_and(|at| at.elapsed() >= window.reopen_limit);
        Err(if gone { DeviceError::Gone(obstacle) } else { obstacle.into() })
    }

    pub(super) fn is_focused(&self) -> bool {
        self.window.as_ref().is_none_or(|window| self.system.is_focused(window.id()))
    }

    /// Where a pixel of the last frame is on the desktop. `None` if the window has closed.
    pub(super) fn on_desktop(&self, pixel: [u32; 2]) -> Option<[i32; 2]> {
        let (origin, size) = match self.region {
            Some(Rect { x, y, w, h }) => ([x as i32, y as i32], [w, h]),
            None => {
                let id = self.window.as_ref()?.id();
                self.system.origin(id).zip(self.system.size(id))?
            }
        };
        // On a Retina screen the pointer moves in points, of two pixels each.
        let frame: [u32; 2] = self.frame.dimensions().into();
        Some(
            [0, 1]
                .map(|axis| origin[axis] + (pixel[axis] * size[axis] / frame[axis].max(1)) as i32),
        )
    }
}
