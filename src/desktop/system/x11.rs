//! X11, over one lasting connection. xcap opens a new one for each shot and takes whole windows,
//! which costs most of a core at 60 frames a second.

use super::CaptureFault;
use super::key_codes::keysym;
use crate::devices::keys::Key;
use crate::devices::{DeviceError, Wanted};
use crate::vision::{Frame, Rect};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt, EventMask, GrabMode, MapState};
use x11rb::rust_connection::RustConnection;

/// The time between two checks for windows that lie over the game.
const COVER_EVERY: Duration = Duration::from_millis(100);

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_ACTIVE_WINDOW, _NET_WM_STATE, _NET_WM_STATE_ABOVE, _NET_WM_CM_S0, WM_CHANGE_STATE, }
}

pub(super) struct System {
    connection: RustConnection,
    root: u32,
    atoms: Atoms,
    /// When other windows were last checked, and whether one covered the game.
    cover: Option<(Instant, bool)>,
}

type Reply<T> = Result<T, ReplyError>;

impl System {
    pub(super) fn open() -> Result<Self, DeviceError> {
        let failed = DeviceError::DisplayUnreachable;
        let (connection, screen) = x11rb::connect(None).map_err(|error| failed(error.into()))?;
        let atoms = || -> Reply<Atoms> { Atoms::new(&connection)?.reply() };
        let (root, atoms) =
            (connection.setup().roots[screen].root, atoms().map_err(|error| failed(error.into()))?);
        Ok(Self { connection, root, atoms, cover: None })
    }

    pub(super) fn focused(&self) -> Option<u32> {
        let asked = self.connection.get_property(
            false,
            self.root,
            self.atoms._NET_ACTIVE_WINDOW,
            AtomEnum::WINDOW,
            0,
            1,
        );
        asked.ok()?.reply().ok()?.value32()?.next()
    }

    pub(super) fn is_focused(&self, window: u32) -> bool {
        self.focused() == Some(window)
    }

    /// Where a window's top left pixel is on the desktop.
    pub(super) fn origin(&self, window: u32) -> Option<[i32; 2]> {
        let place =
            self.connection.translate_coordinates(window, self.root, 0, 0).ok()?.reply().ok()?;
        Some([place.dst_x.into(), place.dst_y.into()])
    }

    /// The title in its oldest form, which xcap doesn't read.
    pub(super) fn plain_title(&self, window: u32) -> Option<String> {
        let asked =
            self.connection.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 1024);
        Some(String::from_utf8_lossy(&asked.ok()?.reply().ok()?.value).into())
    }

    pub(super) fn size(&self, window: u32) -> Option<[u32; 2]> {
        let geometry = self.connection.get_geometry(window).ok()?.reply().ok()?;
        Some([geometry.width.into(), geometry.height.into()])
    }

    pub(super) fn capture_window(
        &mut self,
        window: u32,
        wanted: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        let state = || -> Reply<_> {
            let (geometry, attributes) = (
                self.connection.get_geometry(window)?,
                self.connection.get_window_attributes(window)?,
            );
            Ok((geometry.reply()?, attributes.reply()?.map_state))
        };
        let (geometry, state) = state().map_err(|_| CaptureFault::Closed)?;
        if state != MapState::VIEWABLE {
            return Err(CaptureFault::Minimised);
        }
        let size = [geometry.width, geometry.height].map(u32::from);
        let rects = wanted(size);
        if self.cover.is_none_or(|(at, _)| at.elapsed() >= COVER_EVERY) {
            // A corner of another window over the game's frame does no harm.
            let inner = |rect: &Rect| {
                if *rect == Rect::whole(size) { rect.part([1, 1], [3, 3]) } else { *rect }
            };
            let covered = self.is_covered(window, &rects.iter().map(inner).collect::<Vec<_>>());
            self.cover = Some((Instant::now(), covered.unwrap_or(false)));
        }
        if self.cover.is_some_and(|(_, covered)| covered) {
            return Err(CaptureFault::Covered);
        }
        self.copy(window, Rect::whole(size), &rects, frame).map_err(|_| CaptureFault::OffScreen)
    }

    pub(super) fn capture_region(
        &mut self,
        region: Rect,
        wanted: Wanted,
        frame: &mut Frame,
    ) -> Result<(), CaptureFault> {
        self.copy(self.root, region, &wanted([region.w, region.h]), frame)
            .map_err(|_| CaptureFault::OffScreen)
    }

    /// Copies parts of `area` to the same places in a frame of its size.
    fn copy(&self, window: u32, area: Rect, rects: &[Rect], frame: &mut Frame) -> Reply<()> {
        if frame.dimensions() != (area.w, area.h) {
            *frame = Frame::new(area.w, area.h);
        }
        let ask = |rect: &Rect| {
            let (x, y) = ((area.x + rect.x) as i16, (area.y + rect.y) as i16);
            self.connection.get_image(
                xproto::ImageFormat::Z_PIXMAP,
                window,
                x,
                y,
                rect.w as u16,
                rect.h as u16,
                u32::MAX,
            )
        };
        let asked: Vec<_> = rects.iter().map(ask).collect::<Result<_, _>>()?;
        for (rect, image) in rects.iter().zip(asked) {
            let image = image.reply()?;
            let lines = image.data.chunks_exact(image.data.len() / rect.h as usize);
            for (y, line) in (rect.y..).zip(lines) {
                let pixels = &mut frame.as_chunks_mut::<4>().0[(y * area.w + rect.x) as usize..]
                    [..rect.w as usize];
                match image.depth {
                    16 => unpack(line, pixels, |bytes: [u8; 2]| {
                        let pixel = u32::from(u16::from_le_bytes(bytes));
                        (pixel >> 8 & 0xF8) | (pixel << 5 & 0xFC00) | (pixel << 19 & 0xF8_0000)
                    }),
                    30 => unpack(line, pixels, |bytes: [u8; 4]| {
                        let pixel = u32::from_le_bytes(bytes);
                        (pixel >> 22 & 0xFF) | (pixel >> 4 & 0xFF00) | (pixel << 14 & 0xFF_0000)
                    }),
                    _ => unpack(line, pixels, |bytes: [u8; 4]| u32::from_be_bytes(bytes) >> 8),
                }
            }
        }
        Ok(())
    }

    /// With a compositor, a window keeps its pixels under others.
    fn is_covered(&self, window: u32, rects: &[Rect]) -> Reply<bool> {
        let connection = &self.connection;
        let composited =
            connection.get_selection_owner(self.atoms._NET_WM_CM_S0)?.reply()?.owner != 0;
        let (Some([left, top]), false) = (self.origin(window), composited) else {
            return Ok(false);
        };
        let mut frame = window;
        while let Some(parent) = Some(connection.query_tree(frame)?.reply()?.parent)
            .filter(|&parent| parent != self.root && parent != 0)
        {
            frame = parent;
        }
        let stack = connection.query_tree(self.root)?.reply()?.children;
        let above = stack.iter().skip_while(|&&other| other != frame).skip(1);
        let asked = above.map(|&other| {
            Ok((connection.get_window_attributes(other)?, connection.get_geometry(other)?))
        });
        for (attributes, geometry) in asked.collect::<Reply<Vec<_>>>()? {
            let (Ok(attributes), Ok(other)) = (attributes.reply(), geometry.reply()) else {
                continue;
            };
            let (x, y) = (i32::from(other.x) - left, i32::from(other.y) - top);
            let overlaps = |rect: &Rect| {
                x < rect.right() as i32
                    && y < rect.bottom() as i32
                    && x + i32::from(other.width) > rect.x as i32
                    && y + i32::from(other.height) > rect.y as i32
            };
            let shows = attributes.map_state == MapState::VIEWABLE
                && attributes.class == xproto::WindowClass::INPUT_OUTPUT;
            if shows && rects.iter().any(overlaps) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Asks the window manager, which may decline.
    fn request(&self, window: u32, message: u32, data: [u32; 5]) {
        let event = xproto::ClientMessageEvent::new(32, window, message, data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        drop(self.connection.send_event(false, self.root, mask, event).map(|sent| sent.check()));
    }

    pub(super) fn focus(&self, window: u32) {
        self.request(window, self.atoms._NET_ACTIVE_WINDOW, [2, 0, 0, 0, 0]);
    }

    pub(super) fn keep_on_top(&self, window: u32) {
        self.request(
            window,
            self.atoms._NET_WM_STATE,
            [1, self.atoms._NET_WM_STATE_ABOVE, 0, 1, 0],
        );
    }

    pub(super) fn minimise(&self, window: u32) {
        self.request(window, self.atoms.WM_CHANGE_STATE, [3, 0, 0, 0, 0]);
    }

    pub(super) fn resize(&self, window: u32, [width, height]: [usize; 2]) {
        let size = xproto::ConfigureWindowAux::new().width(width as u32).height(height as u32);
        drop(self.connection.configure_window(window, &size).map(|sent| sent.check()));
    }
}

/// `rgb` gives a pixel with red in its lowest byte.
fn unpack<const N: usize>(line: &[u8], pixels: &mut [[u8; 4]], rgb: impl Fn([u8; N]) -> u32) {
    for (pixel, &bytes) in pixels.iter_mut().zip(line.as_chunks::<N>().0) {
        *pixel = (rgb(bytes) | 0xFF << 24).to_le_bytes();
    }
}

/// Calls `pressed` when the key is pressed, whichever window has the focus.
pub(crate) fn on_key(key: Key, pressed: impl FnOnce() + Send + 'static) -> Result<(), DeviceError> {
    let System { connection, root, .. } = System::open()?;
    let grab = || -> Reply<Option<u8>> {
        let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
        let map = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let symbols = map.keysyms.chunks(map.keysyms_per_keycode.max(1).into());
        let Some((code, _)) =
            (first..=last).zip(symbols).find(|(_, symbols)| symbols[0] == keysym(key))
        else {
            return Ok(None);
        };
        connection
            .grab_key(false, root, xproto::ModMask::ANY, code, GrabMode::ASYNC, GrabMode::ASYNC)?
            .check()
            .ok();
        Ok(Some(code))
    };
    let code = grab().ok().flatten().ok_or(DeviceError::KeyNotWatched(key))?;
    // If another program has grabbed the key, no event comes, so its state is polled too.
    let is_pressed = move || -> Reply<bool> {
        let keys = connection.query_keymap()?.reply()?.keys;
        let heard = std::iter::from_fn(|| connection.poll_for_event().ok()?)
            .any(|event| matches!(event, Event::KeyPress(_)));
        Ok(heard || keys[usize::from(code / 8)] >> (code % 8) & 1 == 1)
    };
    std::thread::spawn(move || {
        while let Ok(down) = is_pressed() {
            if down {
                return pressed();
            }
            std::thread::sleep(Duration::from_millis(25));
        }
    });
    Ok(())
}
