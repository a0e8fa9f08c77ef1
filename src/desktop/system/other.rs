//! Windows and macOS, through xcap.

use super::Trouble;
use crate::devices::keys::Key;
use crate::devices::traits::Wanted;
use crate::vision::{Frame, Rect};
use device_query::{DeviceQuery, DeviceState, Keycode};
use std::cell::RefCell;
use std::time::Duration;

pub(super) struct System {
    /// The window that was last asked about, since listing them all is slow.
    last: RefCell<Option<xcap::Window>>,
}

impl System {
    pub(super) fn open() -> Result<Self, String> {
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

    pub(super) fn shoot(&mut self, id: u32, _: Wanted, frame: &mut Frame) -> Result<(), Trouble> {
        let window = self.window(id).ok_or(Trouble::Closed)?;
        if window.is_minimized().unwrap_or(false) {
            return Err(Trouble::Minimised);
        }
        let trouble = |_| Self::listed(id).map_or(Trouble::Closed, |_| Trouble::OffScreen);
        *frame = window.capture_image().map_err(trouble)?;
        Ok(())
    }

    /// On a scaled monitor the frame is larger than the region, and the layout scales with it.
    pub(super) fn shoot_region(
        &mut self,
        region: Rect,
        _: Wanted,
        frame: &mut Frame,
    ) -> Result<(), Trouble> {
        let shot = || {
            let monitor = xcap::Monitor::from_point(region.x as i32, region.y as i32)?;
            let (x, y) = (region.x as i32 - monitor.x()?, region.y as i32 - monitor.y()?);
            monitor.capture_region(x as u32, y as u32, region.w, region.h)
        };
        *frame = shot().map_err(|_| Trouble::OffScreen)?;
        Ok(())
    }
}

/// Calls `pressed` when the key is pressed, whichever window has the focus.
pub(crate) fn on_key(key: Key, pressed: impl FnOnce() + Send + 'static) -> Result<(), String> {
    let code: Keycode = key
        .to_string()
        .parse()
        .map_err(|_| format!("{key} can't be watched; choose another with --stop-key"))?;
    let unwatched =
        "keys can't be watched; on macOS, give this terminal the Accessibility permission";
    DeviceState::checked_new().ok_or(unwatched)?;
    std::thread::spawn(move || {
        let keyboard = DeviceState::new();
        while !keyboard.get_keys().contains(&code) {
            std::thread::sleep(Duration::from_millis(15));
        }
        pressed();
    });
    Ok(())
}
