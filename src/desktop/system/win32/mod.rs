//! Windows. The process is aware of each monitor's scale, so every place is in real pixels.
//!
//! A window's handle is checked by the system on each call, so a closed window makes a call fail and
//! does no harm.

mod gdi;
mod graphics_capture;
mod input;
mod listing;
mod stop_key;

pub(in crate::desktop) use input::Win32Input;

use super::{CaptureFault, KeyWatcher, Listed, System, WindowId};
use crate::desktop::geometry::{self, Monitor};
use crate::desktop::pixels;
use crate::devices::keys::Key;
use crate::devices::{DeviceError, Region, Wanted};
use crate::vision::{Frame, Rect};
use graphics_capture::Session;
use listing::{handle, id_of};
use minifb::Window;
use std::sync::Once;
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Media::timeBeginPeriod;
use windows::Win32::System::Console::GetConsoleProcessList;
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows::Win32::UI::WindowsAndMessaging::*;

pub(in crate::desktop) struct Win32 {
    bitmap: Option<gdi::Bitmap>,
    /// The window that was captured last, and how.
    last: Option<(WindowId, Method)>,
}

enum Method {
    /// One frame was taken by GDI. If more are wanted, a session is worth its border.
    FirstLook,
    Session(Session),
    /// No session can start.
    Gdi,
}

/// It must run before any window is opened or measured.
fn prepare_process() {
    static PREPARED: Once = Once::new();
    // SAFETY: Neither call takes a pointer.
    PREPARED.call_once(|| unsafe {
        drop(SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2));
        // Otherwise a wait on a channel or a lock ends only every 16 ms.
        timeBeginPeriod(1);
    });
}

fn own_handle(own: &Window) -> HWND {
    HWND(own.get_window_handle())
}

/// Shows each new window without the focus. minifb's own call, which would take it, then does nothing.
unsafe extern "system" fn show_unfocused(action: i32, sender: WPARAM, sent: LPARAM) -> LRESULT {
    // SAFETY: With this action, Windows gives a pointer to the message. The rest take only handles.
    unsafe {
        if action == HC_ACTION as i32
            && let CWPRETSTRUCT { message: WM_CREATE, hwnd, .. } = *(sent.0 as *const CWPRETSTRUCT)
            // The input method makes a hidden window too.
            && WINDOW_STYLE(GetWindowLongW(hwnd, GWL_STYLE) as u32).contains(WS_SYSMENU)
        {
            let style = GetWindowLongW(hwnd, GWL_EXSTYLE) as u32;
            let style = style | (WS_EX_NOACTIVATE | WS_EX_APPWINDOW).0;
            SetWindowLongW(hwnd, GWL_EXSTYLE, style as i32);
            let _ = ShowWindow(hwnd, SW_SHOWNOACTIVATE);
        }
        CallNextHookEx(None, action, sender, sent)
    }
}

impl Win32 {
    /// GDI copies from the screen, so what is read must be in plain view.
    fn check_in_view(window: HWND, place: Region, rects: &[Rect]) -> Result<(), CaptureFault> {
        if geometry::is_covered(place, rects, &listing::places_above(window)) {
            return Err(CaptureFault::Covered);
        }
        let monitors = listing::monitors();
        let shows = rects.iter().all(|&rect| geometry::is_on_screen(place.part(rect), &monitors));
        if shows { Ok(()) } else { Err(CaptureFault::OffScreen) }
    }

    fn method(&mut self, id: WindowId, in_view: impl FnOnce() -> bool) -> &mut Method {
        let start = || match Session::start(handle(id)) {
            Ok(session) => Method::Session(session),
            Err(cause) => {
                tracing::debug!(%cause, "GDI captures, since Windows Graphics Capture can't");
                Method::Gdi
            }
        };
        let method = match self.last.take().filter(|last| last.0 == id) {
            None if graphics_capture::shows_border() && in_view() => Method::FirstLook,
            None | Some((_, Method::FirstLook)) => start(),
            Some((_, method)) => method,
        };
        &mut self.last.insert((id, method)).1
    }
}

impl System for Win32 {
    fn open() -> Result<Self, DeviceError> {
        prepare_process();
        Ok(Self { bitmap: None, last: None })
    }

    fn monitors(&self) -> Vec<Monitor> {
        listing::monitors()
    }

    fn windows(&self) -> Result<Vec<Listed>, DeviceError> {
        Ok(listing::windows())
    }

    fn focused(&self) -> Option<WindowId> {
        // SAFETY: It takes no arguments.
        Some(unsafe { GetForegroundWindow() }).filter(|it| !it.is_invalid()).map(id_of)
    }

    fn place(&self, window: WindowId) -> Option<Region> {
        listing::contents(handle(window))
    }

    fn capture_window(
        &mut self,
        id: WindowId,
        wanted: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        let window = handle(id);
        // Some programs only hide a window that they are done with.
        let place = listing::contents(window).filter(|_| listing::is_visible(window));
        let place = place.ok_or(CaptureFault::Closed)?;
        if listing::is_minimised(window) || place.size.contains(&0) {
            return Err(CaptureFault::Minimised);
        }
        let rects = wanted(place.size);
        pixels::set_size(frame, place.size);
        let in_view = || Self::check_in_view(window, place, &rects);
        if let Method::Session(session) = self.method(id, || in_view().is_ok()) {
            let outline = listing::outline(window).ok_or(CaptureFault::Closed)?;
            let inset =
                [0, 1].map(|axis| (place.origin[axis] - outline.origin[axis]).max(0) as u32);
            match session.copy(inset, &rects, frame) {
                Ok(true) => return Ok(()),
                Ok(false) => {}
                Err(cause) => {
                    // The graphics driver may have restarted. The next capture starts a new session.
                    tracing::debug!(%cause, "the capture session ended");
                    self.last = Some((id, Method::FirstLook));
                }
            }
        }
        in_view()?;
        gdi::copy(&mut self.bitmap, place, &rects, frame).ok_or(CaptureFault::OffScreen)
    }

    fn capture_region(&mut self, region: Region, wanted: Wanted, frame: &mut Frame) -> Option<()> {
        pixels::set_size(frame, region.size);
        gdi::copy(&mut self.bitmap, region, &wanted(region.size), frame)
    }

    fn open_unfocused(
        &self,
        place: Option<[i32; 2]>,
        open: impl FnOnce() -> Result<Window, DeviceError>,
    ) -> Result<Window, DeviceError> {
        // SAFETY: The hook is a function of the right type, and the other calls take only handles.
        unsafe {
            let (before, thread) = (GetForegroundWindow(), GetCurrentThreadId());
            // A full-screen game would minimise itself if it lost the focus for a moment.
            let hook = SetWindowsHookExW(WH_CALLWNDPROCRET, Some(show_unfocused), None, thread);
            let opened = open();
            drop(hook.and_then(|hook| UnhookWindowsHookEx(hook)));
            let (window, [x, y]) = (opened?, place.unwrap_or_default());
            let kept = if place.is_some() { SWP_NOSIZE } else { SWP_NOSIZE | SWP_NOMOVE };
            let own = own_handle(&window);
            drop(SetWindowPos(own, Some(HWND_TOPMOST), x, y, 0, 0, kept | SWP_NOACTIVATE));
            if GetForegroundWindow() == own {
                let _ = SetForegroundWindow(before);
            }
            Ok(window)
        }
    }

    fn resize(&self, own: &Window, size: [usize; 2]) {
        let own = own_handle(own);
        let Some((outer, inner)) = listing::frame(own).zip(listing::contents(own)) else { return };
        let [width, height] =
            [0, 1].map(|axis| (size[axis] as u32 + outer.size[axis] - inner.size[axis]) as i32);
        let only_size = SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE;
        // SAFETY: It takes only a handle and numbers.
        drop(unsafe { SetWindowPos(own, None, 0, 0, width, height, only_size) });
    }

    fn minimise(&self, own: &Window) {
        // SAFETY: It takes only a handle.
        let _ = unsafe { ShowWindow(own_handle(own), SW_MINIMIZE) };
    }

    fn restore(&self, own: &Window) {
        // SAFETY: They take only a handle.
        unsafe {
            let _ = ShowWindow(own_handle(own), SW_RESTORE);
            let _ = SetForegroundWindow(own_handle(own));
        }
    }

    fn take_key(key: Key, watcher: KeyWatcher) -> Result<(), DeviceError> {
        stop_key::take(key, watcher).ok_or(DeviceError::KeyNotWatched(key))
    }

    /// A console that a shell started has that shell in it too.
    fn terminal_is_from_a_click() -> bool {
        // SAFETY: The call is given the buffer's length.
        unsafe { GetConsoleProcessList(&mut [0; 2]) == 1 }
    }
}
