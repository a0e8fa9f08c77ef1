//! macOS. Places and frames are in points, so a Retina screen reads like any other. Our own windows
//! must be opened on the main thread; everything else here may run on any.

#[allow(unsafe_code, reason = "macOS has a C interface")]
mod listing;
mod stop_key;

use super::{CaptureFault, KeyWatcher, Listed, System, WindowId};
use crate::desktop::geometry::Monitor;
use crate::desktop::pixels::{self, Bgrx};
use crate::devices::keys::Key;
use crate::devices::{DeviceError, Region, Wanted};
use crate::vision::Frame;
use core_graphics::access::ScreenCaptureAccess;
use core_graphics::display::CGDisplay;
use core_graphics::geometry::{CGPoint, CGRect, CGSize};
use core_graphics::window::*;
use minifb::Window;
use objc2_app_kit::{NSApplicationActivationOptions, NSRunningApplication};
use objc2_foundation::NSSize;

/// A program has small windows too, such as its icon in the menu bar. They take no keys.
const LEAST_HEIGHT: u32 = 50;

pub(in crate::desktop) struct MacOs;

/// Copies the `wanted` parts of an area of the screen, as the chosen windows draw it.
fn copy(
    area: Region,
    (windows, id): (CGWindowListOption, WindowId),
    wanted: Wanted,
    frame: &mut Frame,
) -> Option<()> {
    pixels::set_size(frame, area.size);
    let rects = wanted(area.size);
    let Some(bounds) = pixels::bounds(&rects) else { return Some(()) };
    let Region { origin: [x, y], size: [w, h] } = area.part(bounds);
    let place = CGRect::new(&CGPoint::new(x.into(), y.into()), &CGSize::new(w.into(), h.into()));
    let in_points = kCGWindowImageBoundsIgnoreFraming | kCGWindowImageNominalResolution;
    let image = create_image(place, windows, id, in_points)?;
    let shape = [image.width(), image.height(), image.bits_per_pixel()];
    (shape == [w as usize, h as usize, 32]).then_some(())?;
    let (data, stride) = (image.data(), image.bytes_per_row());
    Bgrx { bytes: data.bytes(), stride, origin: [bounds.x, bounds.y] }.copy(&rects, frame)
}

impl System for MacOs {
    const SCALES_WINDOWS: bool = true;

    fn open() -> Result<Self, DeviceError> {
        Ok(Self)
    }

    fn monitors(&self) -> Vec<Monitor> {
        let monitor = |id| {
            let display = CGDisplay::new(id);
            let (place, mode) = (listing::region(display.bounds()), display.display_mode());
            let scale = mode.map_or(1.0, |mode| mode.pixel_width() as f64 / mode.width() as f64);
            Monitor { place, scale }
        };
        CGDisplay::active_displays().unwrap_or_default().into_iter().map(monitor).collect()
    }

    /// Without the permission, macOS hides titles and captures the wallpaper, and reports no error.
    /// Every capture starts by looking for its window here, so this is where it is asked for.
    fn windows(&self) -> Result<Vec<Listed>, DeviceError> {
        if !(ScreenCaptureAccess.preflight() || ScreenCaptureAccess.request()) {
            return Err(DeviceError::NoPermission("Screen Recording"));
        }
        // Only the list of windows on the screen is in order, from the front.
        let hidden = listing::described(kCGWindowListOptionAll, kCGNullWindowID);
        let hidden = hidden.into_iter().filter(|it| it.window.minimised && it.layer == 0);
        let all = listing::on_screen().into_iter().chain(hidden).map(|it| it.window);
        Ok(all.filter(|window| window.size[1] >= LEAST_HEIGHT).collect())
    }

    /// macOS tells only which program is active. Keys go to that program's front window.
    fn focused(&self) -> Option<WindowId> {
        let active = listing::active_process()?;
        let mut windows = listing::on_screen().into_iter().map(|it| it.window);
        Some(windows.find(|it| it.process == Some(active) && it.size[1] >= LEAST_HEIGHT)?.id)
    }

    fn place(&self, window: WindowId) -> Option<Region> {
        Some(listing::one(window)?.place)
    }

    fn capture_window(
        &mut self,
        window: WindowId,
        wanted: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        let found = listing::one(window).ok_or(CaptureFault::Closed)?;
        if found.window.minimised {
            return Err(CaptureFault::Minimised);
        }
        copy(found.place, (kCGWindowListOptionIncludingWindow, window), wanted, frame)
            .ok_or(CaptureFault::OffScreen)
    }

    fn capture_region(&mut self, region: Region, wanted: Wanted, frame: &mut Frame) -> Option<()> {
        copy(region, (kCGWindowListOptionOnScreenOnly, kCGNullWindowID), wanted, frame)
    }

    fn open_unfocused(
        &self,
        place: Option<[i32; 2]>,
        open: impl FnOnce() -> Result<Window, DeviceError>,
    ) -> Result<Window, DeviceError> {
        let (before, mut window) = (listing::active_process(), open()?);
        place.inspect(|&[x, y]| window.set_position(x as isize, y as isize));
        window.topmost(true);
        // minifb activates this program, which takes effect once its events are handled.
        window.update();
        let running = |id| NSRunningApplication::runningApplicationWithProcessIdentifier(id as i32);
        if let Some(before) = before.and_then(running) {
            before.activateWithOptions(NSApplicationActivationOptions::empty());
        }
        Ok(window)
    }

    fn resize(&self, own: &Window, [width, height]: [usize; 2]) {
        listing::native(own).setContentSize(NSSize::new(width as f64, height as f64));
    }

    fn minimise(&self, own: &Window) {
        listing::native(own).miniaturize(None);
    }

    fn restore(&self, own: &Window) {
        listing::native(own).deminiaturize(None);
        listing::native(own).makeKeyAndOrderFront(None);
    }

    fn take_key(key: Key, watcher: KeyWatcher) -> Result<(), DeviceError> {
        stop_key::take(key, watcher)
    }

    /// Finder runs a program in Terminal by its full path, from the home folder.
    fn terminal_is_from_a_click() -> bool {
        let program = std::env::args_os().next().unwrap_or_default();
        std::path::Path::new(&program).is_absolute()
            && std::env::current_dir().ok() == std::env::home_dir()
    }
}
