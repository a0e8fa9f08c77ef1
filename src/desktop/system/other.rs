//! Windows and macOS, through xcap.

use super::CaptureFault;
use crate::devices::keys::Key;
use crate::devices::{DeviceError, Wanted};
use crate::vision::{Frame, Rect};
use device_query::{DeviceQuery, DeviceState, Keycode};
use std::cell::RefCell;
use std::time::Duration;

pub(super) struct System {
    /// The window that was last asked about, since listing them all is slow.
    last: RefCell<Option<xcap::Window>>,
}

impl System {
    pub(super) fn open() -> Result<Self, DeviceError> {
        Ok(Self { last: RefCell::new(None) })
    }

    fn listed(id: u32) -> Option<xcap::Window> {
        xcap::Window::all().ok()?.into_iter().find(|window| window.id().ok() == Some(id))
    }

    fn window(&self, id: u32) -> Option<xcap::Window> {
        let mut last = self.last.borrow_mut();
        *last =
            last.take().filter(|window| window.id().ok() == Some(id)).or_else(|| Self::listed(id));
        last.clone()
    }

    pub(super) fn is_focused(&self, id: u32) -> bool {
        self.window(id).is_some_and(|window| window.is_focused().unwrap_or(false))
    }

    /// Where a window's top left pixel is on the desktop.
    pub(super) fn origin(&self, id: u32) -> Option<[i32; 2]> {
        let window = self.window(id)?;
        Some([window.x().ok()?, window.y().ok()?])
    }

    /// In the units that the pointer moves in.
    pub(super) fn size(&self, id: u32) -> Option<[u32; 2]> {
        let window = self.window(id)?;
        Some([window.width().ok()?, window.height().ok()?])
    }

    pub(super) fn capture_window(
        &mut self,
        id: u32,
        _: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        let window = self.window(id).ok_or(CaptureFault::Closed)?;
        if window.is_minimized().unwrap_or(false) {
            return Err(CaptureFault::Minimised);
        }
        let fault = |_| Self::listed(id).map_or(CaptureFault::Closed, |_| CaptureFault::OffScreen);
        *frame = window.capture_image().map_err(fault)?;
        Ok(())
    }

    /// On a scaled monitor the frame is larger than the region, and the layout scales with it.
    pub(super) fn capture_region(
        &mut self,
        region: Rect,
        _: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        let shot = || {
            let monitor = xcap::Monitor::from_point(region.x as i32, region.y as i32)?;
            let (x, y) = (region.x as i32 - monitor.x()?, region.y as i32 - monitor.y()?);
            monitor.capture_region(x as u32, y as u32, region.w, region.h)
        };
        *frame = shot().map_err(|_| CaptureFault::OffScreen)?;
        Ok(())
    }
}

/// Calls `pressed` when the key is pressed, whichever window has the focus.
pub(crate) fn on_key(key: Key, pressed: impl FnOnce() + Send + 'static) -> Result<(), DeviceError> {
    let code: Keycode = key.to_string().parse().map_err(|_| DeviceError::KeyNotWatched(key))?;
    DeviceState::checked_new().ok_or(DeviceError::NoPermissionToWatchKeys)?;
    std::thread::spawn(move || {
        let keyboard = DeviceState::new();
        while !keyboard.get_keys().contains(&code) {
            std::thread::sleep(Duration::from_millis(15));
        }
        pressed();
    });
    Ok(())
}
