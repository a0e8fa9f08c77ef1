//! Copies the parts of a system's picture that are read into a frame.

use crate::vision::{Frame, Rect};

/// Gives a frame this size. It keeps its pixels if it had that size already.
pub(super) fn set_size(frame: &mut Frame, [width, height]: [u32; 2]) {
    if frame.dimensions() != (width, height) {
        *frame = Frame::new(width, height);
    }
}

/// The smallest rectangle that holds all of these.
#[cfg_attr(all(target_os = "linux", not(test)), allow(dead_code, reason = "X11 asks for each"))]
pub(super) fn bounds(rects: &[Rect]) -> Option<Rect> {
    rects.iter().copied().reduce(|a, b| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        Rect::new(x, y, a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y)
    })
}

/// A picture with four bytes a pixel: blue, green, red, and one that is ignored.
pub(super) struct Bgrx<'a> {
    pub bytes: &'a [u8],
    /// The bytes from the start of one line to the start of the next.
    pub stride: usize,
    /// Where its first pixel goes in the frame.
    pub origin: [u32; 2],
}

impl Bgrx<'_> {
    /// `None` if the picture or the frame lacks some of those pixels.
    pub(super) fn copy(&self, rects: &[Rect], frame: &mut Frame) -> Option<()> {
        for rect in rects {
            rect.fits(frame.dimensions().into()).then_some(())?;
            let left = rect.x.checked_sub(self.origin[0])? as usize;
            let top = rect.y.checked_sub(self.origin[1])? as usize;
            for (row, y) in (top..).zip(rect.y..rect.bottom()) {
                let line = self.bytes.get(row * self.stride + 4 * left..)?;
                let line = line.get(..4 * rect.w as usize)?;
                unpack(line, frame, [rect.x, y], |bytes: [u8; 4]| u32::from_be_bytes(bytes) >> 8);
            }
        }
        Some(())
    }
}

/// Writes a line of pixels to a frame, from a place on. `rgb` gives red in its lowest byte.
pub(super) fn unpack<const N: usize>(
    line: &[u8],
    frame: &mut Frame,
    [x, y]: [u32; 2],
    rgb: impl Fn([u8; N]) -> u32,
) {
    let start = (y * frame.width() + x) as usize;
    let pixels = &mut frame.as_chunks_mut::<4>().0[start..];
    for (pixel, &bytes) in pixels.iter_mut().zip(line.as_chunks::<N>().0) {
        *pixel = (rgb(bytes) | 0xFF << 24).to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_wanted_parts_are_copied_from_padded_lines() {
        let rects = [Rect::new(2, 1, 1, 1), Rect::new(3, 2, 2, 1)];
        assert_eq!(bounds(&rects), Some(Rect::new(2, 1, 3, 2)));
        let bytes: Vec<u8> = (0..32).collect();
        let picture = Bgrx { bytes: &bytes, stride: 16, origin: [2, 1] };
        let mut frame = Frame::new(6, 4);
        picture.copy(&rects, &mut frame).unwrap();
        let copied: Vec<_> = frame
            .enumerate_pixels()
            .filter(|it| it.2[3] > 0)
            .map(|(x, y, p)| (x, y, p.0))
            .collect();
        assert_eq!(
            copied,
            [(2, 1, [2, 1, 0, 255]), (3, 2, [22, 21, 20, 255]), (4, 2, [26, 25, 24, 255])]
        );
        for outside in [Rect::new(1, 1, 1, 1), Rect::new(2, 3, 1, 1), Rect::new(5, 1, 2, 1)] {
            assert_eq!(picture.copy(&[outside], &mut frame), None);
        }
    }
}
