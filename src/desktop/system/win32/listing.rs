//! The windows and the monitors, and where each is. Nothing here waits for another program.

use crate::desktop::geometry::Monitor;
use crate::desktop::system::{Listed, WindowId};
use crate::devices::Region;
use std::path::Path;
use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::Graphics::Gdi::{ClientToScreen, EnumDisplayMonitors, HDC, HMONITOR};
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_NAME_WIN32, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{BOOL, Owned, PWSTR};

/// Only the low 32 bits of a window's handle count, and they extend with their sign.
pub(super) fn handle(id: WindowId) -> HWND {
    HWND(id as i32 as isize as _)
}

pub(super) fn id_of(window: HWND) -> WindowId {
    window.0 as usize as WindowId
}

fn region(RECT { left, top, right, bottom }: RECT) -> Region {
    Region::new(left, top, (right - left).max(0) as u32, (bottom - top).max(0) as u32)
}

/// `T` is the plain type that Windows documents for the attribute.
fn attribute<T: Default>(window: HWND, name: DWMWINDOWATTRIBUTE) -> Option<T> {
    let mut value = T::default();
    // SAFETY: The call is given the value's size.
    unsafe { DwmGetWindowAttribute(window, name, (&raw mut value).cast(), size_of::<T>() as u32) }
        .ok()
        .map(|()| value)
}

/// A window without its title bar, menu and borders.
pub(super) fn contents(window: HWND) -> Option<Region> {
    let (mut inside, mut corner) = (RECT::default(), POINT::default());
    // SAFETY: Both calls write to a local of the type that they take.
    unsafe {
        GetClientRect(window, &mut inside).ok()?;
        ClientToScreen(window, &mut corner).ok().ok()?;
    }
    Some(Region { origin: [corner.x, corner.y], ..region(inside) })
}

/// A window with its borders, even those that can't be seen.
pub(super) fn frame(window: HWND) -> Option<Region> {
    let mut outside = RECT::default();
    // SAFETY: It writes to a local of the type that it takes.
    unsafe { GetWindowRect(window, &mut outside) }.ok().map(|()| region(outside))
}

/// All that shows of a window.
pub(super) fn outline(window: HWND) -> Option<Region> {
    attribute(window, DWMWA_EXTENDED_FRAME_BOUNDS).map(region).or_else(|| frame(window))
}

pub(super) fn is_visible(window: HWND) -> bool {
    // SAFETY: It takes only a handle.
    unsafe { IsWindowVisible(window) }.as_bool()
}

/// A window on another virtual desktop counts too.
pub(super) fn is_minimised(window: HWND) -> bool {
    // SAFETY: It takes only a handle.
    unsafe { IsIconic(window) }.as_bool() || is_cloaked(window)
}

fn is_cloaked(window: HWND) -> bool {
    attribute::<u32>(window, DWMWA_CLOAKED).is_some_and(|reason| reason != 0)
}

fn has_style(window: HWND, style: WINDOW_EX_STYLE) -> bool {
    // SAFETY: It takes only a handle.
    WINDOW_EX_STYLE(unsafe { GetWindowLongW(window, GWL_EXSTYLE) } as u32).contains(style)
}

/// The windows that the user can see or restore, the front one first.
fn stack() -> Vec<HWND> {
    unsafe extern "system" fn add(window: HWND, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else uses during the call.
        unsafe { &mut *(list.0 as *mut Vec<HWND>) }.push(window);
        true.into()
    }
    let mut list = Vec::<HWND>::new();
    // SAFETY: `add` runs only before this returns.
    drop(unsafe { EnumWindows(Some(add), LPARAM(&raw mut list as isize)) });
    list.retain(|&window| is_visible(window) && !is_cloaked(window));
    list
}

/// Overlays that clicks pass through are left out. They are mostly clear, and span the screen.
pub(super) fn places_above(window: HWND) -> Vec<Region> {
    let above = stack().into_iter().take_while(|&other| other != window);
    let shown = above.filter(|&it| !is_minimised(it) && !has_style(it, WS_EX_TRANSPARENT));
    shown.filter_map(outline).collect()
}

fn program_of(process: u32) -> Option<String> {
    let mut path = [0; 1024];
    let mut length = path.len() as u32;
    // SAFETY: The call is given the buffer's length, and the new handle is ours to close.
    unsafe {
        let process =
            Owned::new(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, process).ok()?);
        let buffer = PWSTR(path.as_mut_ptr());
        QueryFullProcessImageNameW(*process, PROCESS_NAME_WIN32, buffer, &mut length).ok()?;
    }
    let path = String::from_utf16_lossy(&path[..length as usize]);
    Some(Path::new(&path).file_stem()?.to_string_lossy().into())
}

pub(super) fn windows() -> Vec<Listed> {
    let listed = |window: HWND| {
        let (mut title, mut process) = ([0; 512], 0);
        // SAFETY: The calls write to locals, and are given the buffer's length.
        let length = unsafe {
            GetWindowThreadProcessId(window, Some(&mut process));
            // `GetWindowText` would wait for the thread of one of our own windows.
            InternalGetWindowText(window, &mut title)
        };
        Some(Listed {
            id: id_of(window),
            title: String::from_utf16_lossy(title.get(..length as usize)?),
            program: program_of(process).unwrap_or_default(),
            size: contents(window)?.size,
            process: Some(process),
            minimised: is_minimised(window),
        })
    };
    stack().into_iter().filter(|&it| !has_style(it, WS_EX_TOOLWINDOW)).filter_map(listed).collect()
}

pub(super) fn monitors() -> Vec<Monitor> {
    unsafe extern "system" fn add(
        monitor: HMONITOR,
        _: HDC,
        place: *mut RECT,
        list: LPARAM,
    ) -> BOOL {
        let (mut dpi, mut dpi_down) = (96, 96);
        // SAFETY: Windows gives a valid `place`. `list` is the vector below.
        unsafe {
            drop(GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut dpi, &mut dpi_down));
            let monitor = Monitor { place: region(*place), scale: f64::from(dpi) / 96.0 };
            (*(list.0 as *mut Vec<Monitor>)).push(monitor);
        }
        true.into()
    }
    let mut list = Vec::<Monitor>::new();
    // SAFETY: `add` runs only before this returns.
    let _ = unsafe { EnumDisplayMonitors(None, None, Some(add), LPARAM(&raw mut list as isize)) };
    list.sort_by_key(|monitor| monitor.place.origin != [0; 2]);
    list
}
