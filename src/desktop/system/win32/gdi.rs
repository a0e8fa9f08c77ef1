//! Copies a part of the screen with GDI, which every Windows has.

use crate::desktop::pixels::{self, Bgrx};
use crate::devices::Region;
use crate::vision::{Frame, Rect};
use windows::Win32::Graphics::Gdi::*;

/// Memory that GDI draws in, and that we can read.
pub(super) struct Bitmap {
    context: HDC,
    handle: HBITMAP,
    bytes: *mut u8,
    size: [u32; 2],
}

// SAFETY: A memory context and its bitmap may pass to another thread, if only one uses them at a time.
unsafe impl Send for Bitmap {}

impl Bitmap {
    fn new(size @ [width, height]: [u32; 2]) -> Option<Self> {
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: width as i32,
            // A negative height puts the top line first.
            biHeight: -(height as i32),
            biPlanes: 1,
            biBitCount: 32,
            ..BITMAPINFOHEADER::default()
        };
        let info = BITMAPINFO { bmiHeader: header, ..BITMAPINFO::default() };
        let mut bytes = std::ptr::null_mut();
        // SAFETY: The pointers are to locals. `drop` frees the context and the bitmap.
        unsafe {
            let handle = CreateDIBSection(None, &info, DIB_RGB_COLORS, &mut bytes, None, 0).ok()?;
            let context = CreateCompatibleDC(None);
            SelectObject(context, handle.into());
            Some(Self { context, handle, bytes: bytes.cast(), size })
        }
    }

    /// Takes the part of the screen that starts at this point.
    fn take(&mut self, [x, y]: [i32; 2]) -> Option<&[u8]> {
        let [width, height] = self.size.map(|side| side as i32);
        // SAFETY: The bitmap has four bytes a pixel. After the flush, GDI doesn't write to them
        // until the next call, which the borrow holds off.
        unsafe {
            let screen = GetDC(None);
            let copied = BitBlt(self.context, 0, 0, width, height, Some(screen), x, y, SRCCOPY);
            ReleaseDC(None, screen);
            let _ = GdiFlush();
            copied.ok()?;
            Some(std::slice::from_raw_parts(self.bytes, 4 * width as usize * height as usize))
        }
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        // SAFETY: Both are ours, and nothing uses them after this.
        unsafe {
            let _ = DeleteDC(self.context);
            let _ = DeleteObject(self.handle.into());
        }
    }
}

/// Each copy from the screen waits for the graphics card, so one rectangle round all of `rects` is
/// taken. `kept` is the bitmap of the last call.
pub(super) fn copy(
    kept: &mut Option<Bitmap>,
    area: Region,
    rects: &[Rect],
    frame: &mut Frame,
) -> Option<()> {
    let Some(bounds) = pixels::bounds(rects) else { return Some(()) };
    let Region { origin, size } = area.part(bounds);
    let bitmap = kept.take().filter(|bitmap| bitmap.size == size).or_else(|| Bitmap::new(size))?;
    let bytes = kept.insert(bitmap).take(origin)?;
    Bgrx { bytes, stride: 4 * size[0] as usize, origin: [bounds.x, bounds.y] }.copy(rects, frame)
}
