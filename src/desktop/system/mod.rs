//! What rensaku needs of a desktop, and each system's way of giving it.

#[cfg(not(windows))]
mod enigo_input;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
#[allow(unsafe_code, reason = "Windows has a C interface")]
mod win32;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(windows))]
pub(super) use enigo_input::EnigoInput as NativeInput;
#[cfg(target_os = "macos")]
pub(super) use macos::MacOs as Native;
#[cfg(windows)]
pub(super) use win32::{Win32 as Native, Win32Input as NativeInput};
#[cfg(target_os = "linux")]
pub(super) use x11::X11 as Native;

use super::geometry::Monitor;
use crate::devices::keys::Key;
use crate::devices::{Cause, DeviceError, Region, Wanted};
use crate::vision::Frame;
use minifb::Window;

pub(super) type WindowId = u32;
/// It is told whether the key is now down.
pub(super) type KeyWatcher = Box<dyn Fn(bool) + Send>;

/// A window that was open when it was listed.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub(super) id: WindowId,
    pub title: String,
    /// The name of the window's program, if the system gives it.
    pub program: String,
    pub size: [u32; 2],
    pub process: Option<u32>,
    pub minimised: bool,
}

/// Why a window can't be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CaptureFault {
    Closed,
    Minimised,
    #[cfg_attr(target_os = "macos", allow(dead_code, reason = "macOS keeps covered pixels"))]
    Covered,
    OffScreen,
}

/// Windows and their pictures. Each thread opens its own, so none waits for another's capture.
/// Places are in the units that the pointer moves in: points on macOS, and pixels elsewhere.
pub(super) trait System: Sized {
    /// Whether the system enlarges our own windows on a scaled monitor.
    const SCALES_WINDOWS: bool = false;

    fn open() -> Result<Self, DeviceError>;

    /// The main monitor comes first.
    fn monitors(&self) -> Vec<Monitor>;

    /// The front window comes first.
    fn windows(&self) -> Result<Vec<Listed>, DeviceError>;

    /// The window that keys go to.
    fn focused(&self) -> Option<WindowId>;

    /// The part of the desktop that a window's frames show. `None` if the window has closed.
    fn place(&self, window: WindowId) -> Option<Region>;

    fn capture_window(
        &mut self,
        window: WindowId,
        wanted: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault>;

    /// `None` if the region can't be captured.
    fn capture_region(&mut self, region: Region, wanted: Wanted, frame: &mut Frame) -> Option<()>;

    /// Opens a window of our own that stays on top, and leaves the focus where it was.
    fn open_unfocused(
        &self,
        place: Option<[i32; 2]>,
        open: impl FnOnce() -> Result<Window, DeviceError>,
    ) -> Result<Window, DeviceError>;

    fn resize(&self, own: &Window, size: [usize; 2]);

    fn minimise(&self, own: &Window);

    /// Shows a window of our own again, and gives it the focus.
    fn restore(&self, own: &Window);

    /// Keeps a key from every other program, and reports it, for as long as this process runs.
    fn take_key(key: Key, watcher: KeyWatcher) -> Result<(), DeviceError>;

    /// Whether the terminal was opened just for this program, as a double click does.
    fn terminal_is_from_a_click() -> bool {
        false
    }
}

/// The keyboard and the mouse.
pub(super) trait Input: Sized {
    fn open() -> Result<Self, DeviceError>;

    fn set_key(&mut self, key: Key, down: bool) -> Result<(), Cause>;

    fn move_pointer(&mut self, to: [i32; 2]) -> Result<(), Cause>;

    fn set_mouse_button(&mut self, down: bool) -> Result<(), Cause>;
}
