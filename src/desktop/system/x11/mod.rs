//! X11, over one lasting connection.

mod capture;
mod stop_key;

use super::{CaptureFault, KeyWatcher, Listed, System, WindowId};
use crate::desktop::geometry::Monitor;
use crate::devices::keys::Key;
use crate::devices::{DeviceError, Region, Wanted};
use crate::vision::Frame;
use minifb::Window;
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::properties::{WmClass, WmHints, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt, EventMask, GetPropertyReply};
use x11rb::rust_connection::RustConnection;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_WM_CM_S0,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_HIDDEN,
        WM_CHANGE_STATE,
    }
}

pub(in crate::desktop) struct X11 {
    connection: RustConnection,
    root: WindowId,
    atoms: Atoms,
    /// When other windows were last checked, and whether one covered the game.
    cover: Option<(Instant, bool)>,
}

type Reply<T> = Result<T, ReplyError>;

fn id_of(own: &Window) -> WindowId {
    own.get_window_handle() as WindowId
}

impl X11 {
    fn property(&self, window: WindowId, name: u32) -> Option<GetPropertyReply> {
        let asked = self.connection.get_property(false, window, name, AtomEnum::ANY, 0, 4096);
        asked.ok()?.reply().ok()
    }

    fn numbers(&self, window: WindowId, name: u32) -> Option<Vec<u32>> {
        Some(self.property(window, name)?.value32()?.collect())
    }

    fn listed(&self, id: WindowId) -> Option<Listed> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let titles = [self.atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()].into_iter();
        let mut titles = titles.filter_map(|name| self.property(id, name));
        let class = WmClass::get(&self.connection, id).ok()?.reply().ok().flatten();
        let states = self.numbers(id, self.atoms._NET_WM_STATE).unwrap_or_default();
        Some(Listed {
            id,
            title: text(&titles.find(|title| !title.value.is_empty())?.value),
            program: class.map_or_else(String::new, |class| text(class.class())),
            size: self.place(id)?.size,
            process: self.numbers(id, self.atoms._NET_WM_PID).and_then(|it| it.first().copied()),
            minimised: states.contains(&self.atoms._NET_WM_STATE_HIDDEN),
        })
    }

    /// Asks the window manager, which may decline.
    fn request(&self, window: WindowId, message: u32, data: [u32; 5]) {
        let event = xproto::ClientMessageEvent::new(32, window, message, data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        drop(self.connection.send_event(false, self.root, mask, event).map(|sent| sent.check()));
    }

    fn focus(&self, window: WindowId) {
        self.request(window, self.atoms._NET_ACTIVE_WINDOW, [2, 0, 0, 0, 0]);
    }
}

impl System for X11 {
    fn open() -> Result<Self, DeviceError> {
        let failed = DeviceError::DisplayUnreachable;
        let (connection, screen) = x11rb::connect(None).map_err(|error| failed(error.into()))?;
        let atoms = || -> Reply<Atoms> { Atoms::new(&connection)?.reply() };
        let (root, atoms) =
            (connection.setup().roots[screen].root, atoms().map_err(|error| failed(error.into()))?);
        Ok(Self { connection, root, atoms, cover: None })
    }

    /// X11 has one scale for all monitors.
    fn monitors(&self) -> Vec<Monitor> {
        let settings = x11rb::resource_manager::new_from_resource_manager(&self.connection);
        let dpi = settings.ok().flatten().and_then(|it| it.get_value("Xft.dpi", "").ok()?);
        let scale = dpi.map_or(1.0, |dpi: f64| dpi / 96.0);
        let asked = || -> Reply<_> { self.connection.randr_get_monitors(self.root, true)?.reply() };
        let mut monitors = asked().map(|reply| reply.monitors).unwrap_or_default();
        monitors.sort_by_key(|monitor| !monitor.primary);
        let places = (monitors.iter())
            .map(|it| Region::new(it.x.into(), it.y.into(), it.width.into(), it.height.into()));
        let whole = self.place(self.root).filter(|_| monitors.is_empty());
        places.chain(whole).map(|place| Monitor { place, scale }).collect()
    }

    fn windows(&self) -> Result<Vec<Listed>, DeviceError> {
        let stack = self.numbers(self.root, self.atoms._NET_CLIENT_LIST_STACKING);
        let stack = stack.ok_or(DeviceError::NoWindowManager)?;
        Ok(stack.into_iter().rev().filter_map(|id| self.listed(id)).collect())
    }

    fn focused(&self) -> Option<WindowId> {
        self.numbers(self.root, self.atoms._NET_ACTIVE_WINDOW)?.first().copied()
    }

    fn place(&self, window: WindowId) -> Option<Region> {
        let corner = self.connection.translate_coordinates(window, self.root, 0, 0).ok()?;
        let size = self.connection.get_geometry(window).ok()?.reply().ok()?;
        let corner = corner.reply().ok()?;
        let origin = [corner.dst_x, corner.dst_y].map(i32::from);
        Some(Region { origin, size: [size.width, size.height].map(u32::from) })
    }

    fn capture_window(
        &mut self,
        window: WindowId,
        wanted: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        capture::window(self, window, wanted, frame)
    }

    fn capture_region(&mut self, region: Region, wanted: Wanted, frame: &mut Frame) -> Option<()> {
        capture::copy(self, self.root, region, &wanted(region.size), frame).ok()
    }

    fn open_unfocused(
        &self,
        place: Option<[i32; 2]>,
        open: impl FnOnce() -> Result<Window, DeviceError>,
    ) -> Result<Window, DeviceError> {
        let (before, mut window) = (self.focused(), open()?);
        place.inspect(|&[x, y]| window.set_position(x as isize, y as isize));
        let id = id_of(&window);
        // minifb has shown the window already, and a window manager reads these hints only as it shows
        // one. Some never hand the focus back on request, but all do when a window goes.
        let mut wait_until_managed = |managed: bool| {
            let stack = || self.numbers(self.root, self.atoms._NET_CLIENT_LIST_STACKING);
            for _ in (0..40).take_while(|_| stack().is_some_and(|it| it.contains(&id) != managed)) {
                window.update();
                std::thread::sleep(Duration::from_millis(10));
            }
        };
        wait_until_managed(true);
        drop(self.connection.unmap_window(id).map(|sent| sent.check()));
        wait_until_managed(false);
        let takes_no_keys = WmHints { input: Some(false), ..WmHints::default() };
        drop(takes_no_keys.set(&self.connection, id).map(|sent| sent.check()));
        // With this flag the window comes back where it was. The two numbers are not used.
        let hints = WmSizeHints::get_normal_hints(&self.connection, id).ok();
        let mut hints = hints.and_then(|it| it.reply().ok()?).unwrap_or_default();
        hints.position = Some((WmSizeHintsSpecification::UserSpecified, 0, 0));
        drop(hints.set_normal_hints(&self.connection, id).map(|sent| sent.check()));
        drop(self.connection.map_window(id).map(|sent| sent.check()));
        wait_until_managed(true);
        self.request(id, self.atoms._NET_WM_STATE, [1, self.atoms._NET_WM_STATE_ABOVE, 0, 1, 0]);
        before.inspect(|&before| self.focus(before));
        Ok(window)
    }

    fn resize(&self, own: &Window, [width, height]: [usize; 2]) {
        let size = xproto::ConfigureWindowAux::new().width(width as u32).height(height as u32);
        drop(self.connection.configure_window(id_of(own), &size).map(|sent| sent.check()));
    }

    fn minimise(&self, own: &Window) {
        self.request(id_of(own), self.atoms.WM_CHANGE_STATE, [3, 0, 0, 0, 0]);
    }

    fn restore(&self, own: &Window) {
        self.focus(id_of(own));
    }

    fn take_key(key: Key, watcher: KeyWatcher) -> Result<(), DeviceError> {
        stop_key::take(Self::open()?, key, watcher)
    }
}
