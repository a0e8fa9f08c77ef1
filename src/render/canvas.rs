//! Pixels to draw on.

use super::sprite::Sprite;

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

pub(crate) fn pack([red, green, blue]: Ink) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub(crate) fn unpack(pixel: u32) -> Ink {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}

/// `share` of the way from one ink to another.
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

    pub(crate) fn blit(&mut self, sprite: &Sprite, [left, top]: [i32; 2], clip: Area) {
        let [columns, rows] = self.overlap([left, top, sprite.size[0], sprite.size[1]], clip);
        for y in rows {
            for x in columns.clone() {
                let (ink, cover) = sprite.at(x as i32 - left, y as i32 - top);
                let pixel = &mut self.pixels[y * self.width + x];
                match cover {
                    0 => {}
                    255 => *pixel = pack(ink),
                    _ => *pixel = pack(mix(unpack(*pixel), ink, f32::from(cover) / 255.0)),
                }
            }
        }
    }

    /// Shows each channel of these rows as `gain` times its level, plus `lift`.
    pub(crate) fn tone(&mut self, rows: impl Fn(usize) -> bool, gain: f32, lift: f32) {
        let (gain, lift) = ((gain * 256.0) as u32, pack([lift as u8; 3]));
        let lines = self.pixels.chunks_mut(self.width).enumerate().filter(|(y, _)| rows(*y));
        for pixel in lines.flat_map(|(_, line)| line) {
            let scaled = |mask: u32| ((*pixel & mask) * gain) >> 8 & mask;
            *pixel = (scaled(0xFF_00FF) | scaled(0xFF00)) + lift;
        }
    }

    pub(crate) fn from_frame(frame: &image::RgbaImage) -> Self {
        let pixels = frame.pixels().map(|pixel| u32::from_be_bytes(pixel.0) >> 8).collect();
        Self { width: frame.width() as usize, height: frame.height() as usize, pixels }
    }

    /// As a screen capture would give it.
    pub(crate) fn to_frame(&self) -> image::RgbaImage {
        let bytes: Vec<_> =
            self.pixels.iter().map(|pixel| (pixel << 8 | 0xFF).to_be_bytes()).collect();
        image::RgbaImage::from_raw(self.width as u32, self.height as u32, bytes.into_flattened())
            .expect("there are four bytes for each pixel")
    }
}
