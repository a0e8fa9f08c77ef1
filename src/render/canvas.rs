//! An opaque picture in the pixel format that windows show, and copying sprites onto it.

/// A colour: red, green and blue.
pub(crate) type Ink = [u8; 3];

/// A rectangle: left, top, width, height.
pub(crate) type Area = [i32; 4];

#[derive(Clone)]
pub(crate) struct Canvas {
    pub width: usize,
    pub height: usize,
    /// `0x00RRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

/// A small picture with transparent parts, which is rasterised once and then copied many times.
pub(crate) struct Sprite {
    pub(super) size: [i32; 2],
    /// `0xAARRGGBB`, row by row, with the colours already multiplied by the alpha.
    pub(super) pixels: Vec<u32>,
}

/// Each channel of a pixel, times `level` over 256.
#[inline]
fn scaled(pixel: u32, level: u32) -> u32 {
    const EVEN: u32 = 0x00FF_00FF;
    let [even, odd] = [pixel & EVEN, pixel >> 8 & EVEN];
    even.wrapping_mul(level) >> 8 & EVEN | odd.wrapping_mul(level) & !EVEN
}

impl Sprite {
    /// The same sprite at an opacity from 0 to 1.
    pub(crate) fn faded(&self, opacity: f32) -> Self {
        let pixels = self.pixels.iter().map(|&pixel| scaled(pixel, (opacity * 256.0) as u32));
        Self { size: self.size, pixels: pixels.collect() }
    }
}

pub(crate) fn pack([red, green, blue]: Ink) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub(crate) fn unpack(pixel: u32) -> Ink {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}

/// The colour that lies `share` of the way from one colour to another.
pub(crate) fn mix(from: Ink, to: Ink, share: f32) -> Ink {
    std::array::from_fn(|c| {
        (f32::from(from[c]) + (f32::from(to[c]) - f32::from(from[c])) * share) as u8
    })
}

impl Canvas {
    pub(crate) fn new([width, height]: [usize; 2], ink: Ink) -> Self {
        Self { width, height, pixels: vec![pack(ink); width * height] }
    }

    /// The columns and rows that lie in both areas and on the canvas.
    fn overlap(&self, area: Area, clip: Area) -> [std::ops::Range<usize>; 2] {
        [(0, self.width), (1, self.height)].map(|(axis, limit)| {
            let start = area[axis].max(clip[axis]).clamp(0, limit as i32);
            let end = (area[axis] + area[axis + 2]).min(clip[axis] + clip[axis + 2]);
            start as usize..end.clamp(start, limit as i32) as usize
        })
    }

    pub(crate) fn fill(&mut self, area: Area, ink: Ink) {
        self.fill_within(area, area, ink);
    }

    pub(crate) fn fill_within(&mut self, area: Area, clip: Area, ink: Ink) {
        let [columns, rows] = self.overlap(area, clip);
        for y in rows {
            self.pixels[y * self.width..][columns.clone()].fill(pack(ink));
        }
    }

    /// Lays the part of a sprite that falls within `clip` over the picture.
    pub(crate) fn blit(&mut self, sprite: &Sprite, [left, top]: [i32; 2], clip: Area) {
        let [columns, rows] = self.overlap([left, top, sprite.size[0], sprite.size[1]], clip);
        for y in rows.filter(|_| !columns.is_empty()) {
            let first = (y as i32 - top) * sprite.size[0] + columns.start as i32 - left;
            let line = &mut self.pixels[y * self.width..][columns.clone()];
            for (under, &over) in line.iter_mut().zip(&sprite.pixels[first as usize..]) {
                *under = (over & 0xFF_FFFF) + scaled(*under, 256 - (over >> 24));
            }
        }
    }

    /// Copies in another picture, which must fit with its top left corner here.
    pub(crate) fn paste(&mut self, other: &Self, [left, top]: [usize; 2]) {
        for (y, line) in (top..).zip(other.pixels.chunks(other.width)) {
            self.pixels[y * self.width + left..][..other.width].copy_from_slice(line);
        }
    }

    /// The area of the whole picture.
    pub(crate) fn whole(&self) -> Area {
        [0, 0, self.width as i32, self.height as i32]
    }

    /// Shows each channel of these rows as `gain` times its level, plus `lift`.
    pub(crate) fn tone(&mut self, rows: impl Fn(usize) -> bool, gain: f32, lift: f32) {
        let (gain, lift) = ((gain * 256.0) as u32, pack([lift as u8; 3]));
        let lines = self.pixels.chunks_mut(self.width).enumerate().filter(|(y, _)| rows(*y));
        for pixel in lines.flat_map(|(_, line)| line) {
            *pixel = scaled(*pixel, gain) + lift;
        }
    }

    pub(crate) fn from_frame(frame: &image::RgbaImage) -> Self {
        let pixels = frame.pixels().map(|pixel| u32::from_be_bytes(pixel.0) >> 8).collect();
        Self { width: frame.width() as usize, height: frame.height() as usize, pixels }
    }

    /// The picture as a screen capture would give it.
    pub(crate) fn to_frame(&self) -> image::RgbaImage {
        let bytes: Vec<_> =
            self.pixels.iter().map(|pixel| (pixel << 8 | 0xFF).to_be_bytes()).collect();
        image::RgbaImage::from_raw(self.width as u32, self.height as u32, bytes.into_flattened())
            .expect("there are four bytes for each pixel")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sprite_blends_by_its_alpha_and_is_clipped_at_every_edge() {
        let sprite = Sprite { size: [3, 1], pixels: vec![0xFFFF_0000, 0x8000_8000, 0] };
        let painted = |corner| {
            let mut canvas = Canvas::new([3, 1], [255; 3]);
            canvas.blit(&sprite, corner, canvas.whole());
            canvas.pixels
        };
        assert_eq!(painted([0, 0]), [0xFF_0000, 0x7F_FF7F, 0xFF_FFFF]);
        assert_eq!(painted([-1, 0]), [0x7F_FF7F, 0xFF_FFFF, 0xFF_FFFF]);
        assert_eq!(painted([2, 0]), [0xFF_FFFF, 0xFF_FFFF, 0xFF_0000]);
        for outside in [[-9, 0], [9, 0], [0, -1], [0, 1]] {
            assert_eq!(painted(outside), [0xFF_FFFF; 3]);
        }
    }
}
