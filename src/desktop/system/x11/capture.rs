//! Copies only the parts of a window that are read. Whole windows would cost most of a core at 60
//! frames a second.

use super::{Reply, X11};
use crate::desktop::system::{CaptureFault, System, WindowId};
use crate::desktop::{geometry, pixels};
use crate::devices::{Region, Wanted};
use crate::vision::{Frame, Rect};
use std::time::{Duration, Instant};
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, MapState, WindowClass};

/// The time between two checks for windows that lie over the game.
const COVER_EVERY: Duration = Duration::from_millis(100);

pub(super) fn window(
    x11: &mut X11,
    window: WindowId,
    wanted: Wanted,
    frame: &mut Frame,
) -> Result<(), CaptureFault> {
    let state = || -> Reply<_> {
        let geometry = x11.connection.get_geometry(window)?;
        let attributes = x11.connection.get_window_attributes(window)?;
        Ok((geometry.reply()?, attributes.reply()?.map_state))
    };
    let (geometry, state) = state().map_err(|_| CaptureFault::Closed)?;
    if state != MapState::VIEWABLE {
        return Err(CaptureFault::Minimised);
    }
    let size = [geometry.width, geometry.height].map(u32::from);
    let rects = wanted(size);
    if x11.cover.is_none_or(|(at, _)| at.elapsed() >= COVER_EVERY) {
        let above = windows_above(x11, window).unwrap_or_default();
        let covered = x11.place(window).is_some_and(|it| geometry::is_covered(it, &rects, &above));
        x11.cover = Some((Instant::now(), covered));
    }
    if x11.cover.is_some_and(|(_, covered)| covered) {
        return Err(CaptureFault::Covered);
    }
    let whole = Region { origin: [0; 2], size };
    copy(x11, window, whole, &rects, frame).map_err(|_| CaptureFault::OffScreen)
}

/// Copies parts of an `area` of a window to the same places in a frame of that area's size.
pub(super) fn copy(
    x11: &X11,
    window: WindowId,
    area: Region,
    rects: &[Rect],
    frame: &mut Frame,
) -> Reply<()> {
    pixels::set_size(frame, area.size);
    let ask = |rect: &Rect| {
        let [x, y] = area.part(*rect).origin.map(|at| at as i16);
        let [w, h] = [rect.w, rect.h].map(|side| side as u16);
        x11.connection.get_image(ImageFormat::Z_PIXMAP, window, x, y, w, h, u32::MAX)
    };
    let asked: Vec<_> = rects.iter().map(ask).collect::<Result<_, _>>()?;
    for (rect, image) in rects.iter().zip(asked) {
        let image = image.reply()?;
        let lines = image.data.chunks_exact(image.data.len() / rect.h as usize);
        for (y, line) in (rect.y..).zip(lines) {
            let at = [rect.x, y];
            match image.depth {
                16 => pixels::unpack(&line[..2 * rect.w as usize], frame, at, |bytes: [u8; 2]| {
                    let pixel = u32::from(u16::from_le_bytes(bytes));
                    (pixel >> 8 & 0xF8) | (pixel << 5 & 0xFC00) | (pixel << 19 & 0xF8_0000)
                }),
                30 => pixels::unpack(line, frame, at, |bytes: [u8; 4]| {
                    let pixel = u32::from_le_bytes(bytes);
                    (pixel >> 22 & 0xFF) | (pixel >> 4 & 0xFF00) | (pixel << 14 & 0xFF_0000)
                }),
                _ => pixels::unpack(line, frame, at, |bytes| u32::from_be_bytes(bytes) >> 8),
            }
        }
    }
    Ok(())
}

/// With a compositor there are none that matter, since a window then keeps its pixels under others.
fn windows_above(x11: &X11, window: WindowId) -> Reply<Vec<Region>> {
    let X11 { connection, root, atoms, .. } = x11;
    if connection.get_selection_owner(atoms._NET_WM_CM_S0)?.reply()?.owner != 0 {
        return Ok(Vec::new());
    }
    let mut frame = window;
    while let Some(parent) = Some(connection.query_tree(frame)?.reply()?.parent)
        .filter(|parent| parent != root && *parent != 0)
    {
        frame = parent;
    }
    let stack = connection.query_tree(*root)?.reply()?.children;
    let above = stack.iter().skip_while(|&&other| other != frame).skip(1);
    let asked = above.map(|&other| {
        Ok((connection.get_window_attributes(other)?, connection.get_geometry(other)?))
    });
    let shown = asked.collect::<Reply<Vec<_>>>()?.into_iter().filter_map(|(attributes, place)| {
        let (attributes, it) = (attributes.reply().ok()?, place.reply().ok()?);
        (attributes.map_state == MapState::VIEWABLE
            && attributes.class == WindowClass::INPUT_OUTPUT)
            .then(|| Region::new(it.x.into(), it.y.into(), it.width.into(), it.height.into()))
    });
    Ok(shown.collect())
}
