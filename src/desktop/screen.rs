//! Captures a window, or a region of the desktop.

use super::system::{CaptureFault, Native, System};
use super::{Followed, geometry};
use crate::devices::{DeviceError, Obstacle, Region, Wanted};
use crate::files::text;
use crate::vision::Frame;
use std::time::Instant;

pub(super) struct ScreenCapture {
    system: Native,
    /// With a region, the window only tells whether the game has the focus.
    window: Option<Followed>,
    region: Option<Region>,
    frame: Frame,
    closed_at: Option<Instant>,
}

impl ScreenCapture {
    pub(super) fn open(
        window: Option<Followed>,
        region: Option<Region>,
    ) -> Result<Self, DeviceError> {
        let system = Native::open()?;
        // Windows and macOS would give black for the part that no monitor shows.
        if let Some(region) = region.filter(|&it| !geometry::is_on_screen(it, &system.monitors())) {
            return Err(DeviceError::RegionOffScreen(region));
        }
        Ok(Self { system, window, region, frame: Frame::default(), closed_at: None })
    }

    pub(super) fn capture(&mut self, wanted: Wanted) -> Result<&Frame, DeviceError> {
        if let Some(region) = self.region {
            let captured = self.system.capture_region(region, wanted, &mut self.frame);
            return captured.map(|()| &self.frame).ok_or(DeviceError::RegionOffScreen(region));
        }
        let window = self.window.as_ref().expect("a capture is of a window or a region");
        let captured = self.system.capture_window(window.id(), wanted, &mut self.frame);
        let closed = captured == Err(CaptureFault::Closed) && !window.reopen();
        self.closed_at = closed.then(|| self.closed_at.unwrap_or_else(Instant::now));
        let obstacle = match captured {
            Ok(()) => return Ok(&self.frame),
            Err(CaptureFault::Minimised) => Obstacle::Minimised,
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
        self.window.as_ref().is_none_or(|window| self.system.focused() == Some(window.id()))
    }

    /// Where a pixel of the last frame is on the desktop. `None` if the window has closed.
    pub(super) fn on_desktop(&self, pixel: [u32; 2]) -> Option<[i32; 2]> {
        let place = self.region.or_else(|| self.system.place(self.window.as_ref()?.id()))?;
        Some(geometry::on_desktop(place, self.frame.dimensions().into(), pixel))
    }
}
