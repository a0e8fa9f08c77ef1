//! Pixels to draw on.

use super::sprite::Sprite;

pub(super) type Ink = [u8; 3];

/// A rectangle: left, top, width, height.
pub(super) type Area = [i32; 4];

#[derive(Clone)]
pub(crate) struct Canvas {
    pub width: usize,
    pub height: usize,
    /// `0x00RRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

pub(super) fn pack([red, green, blue]: Ink) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub(super) fn unpack(pixel: u32) -> Ink {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}

/// `share` of the way from one ink to another.
pub(super) fn mix(from: Ink, to: Ink, share: f32) -> Ink {
    std::array::from_fn(|c| {
        (f32::from(from[c]) + (f32::from(to[c]) - f32::from(from[c])) * share) as u8
    })
}

impl Canvas {
    pub(super) fn new([width, height]: [usize; 2], ink: Ink) -> Self {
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

    pub(super) fn fill(&mut self, area: Area, ink: Ink) {
        self.fill_within(area, area, ink);
    }

    pub(super) fn fill_within(&mut self, area: Area, clip: Area, ink: Ink) {
        let [columns, rows] = self.overlap(area, clip);
        for y in rows {
            self.pixels[y * self.width..][columns.clone()].fill(pack(ink));
        }
    }

    pub(super) fn blit(&mut self, sprite: &Sprite, [left, top]: [i32; 2], clip: Area) {
        let [columns, rows] = self.overlap([left, top, sprite.side, sprite.side], clip);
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

    /// As a screen capture would give it.
    pub(crate) fn to_frame(&self) -> image::RgbaImage {
        let bytes: Vec<_> =
            self.pixels.iter().map(|pixel| (pixel << 8 | 0xFF).to_be_bytes()).collect();
        image::RgbaImage::from_raw(self.width as u32, self.height as u32, bytes.into_flattened())
            .expect("there are four bytes for each pixel")
    }
}
