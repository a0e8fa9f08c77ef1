//! The pieces: shaded blobs with eyes and a highlight, worked out once.

use super::canvas::{Ink, mix};

const WHITE: Ink = [255; 3];
const BLACK: Ink = [0; 3];

pub(super) struct Sprite {
    pub side: i32,
    /// Each pixel's ink, and how much of what is behind it that covers.
    pixels: Vec<(Ink, u8)>,
}

impl Sprite {
    /// `opacity` is below 1 for garbage, whose body is see-through.
    pub(super) fn piece(side: i32, body: Ink, opacity: f32) -> Self {
        let pixel = |index: i32| {
            let [x, y] =
                [index % side, index / side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
            // How far inside an ellipse the pixel is: from 0 to 1 over the width of a pixel.
            let inside = |[cx, cy]: [f32; 2], [rx, ry]: [f32; 2]| {
                let depth = (1.0 - ((x - cx) / rx).hypot((y - cy) / ry)) * rx.min(ry);
                (depth * side as f32 / 2.0 + 0.5).clamp(0.0, 1.0)
            };
            let core = inside([0.0, 0.02], [0.88, 0.84]);
            let shaded = mix(body, BLACK, (0.12 * (x + 2.0 * y)).clamp(0.0, 0.3));
            let mut ink = mix(mix(body, BLACK, 0.45), shaded, core);
            ink = mix(ink, WHITE, 0.65 * inside([-0.36, -0.56], [0.22, 0.11]));
            let mut solid = 1.0 - core;
            for side in [-1.0, 1.0] {
                let eye = inside([0.3 * side, -0.08], [0.22, 0.28]);
                ink = mix(
                    mix(ink, WHITE, eye),
                    [20, 20, 40],
                    inside([0.25 * side, -0.04], [0.1, 0.15]),
                );
                solid += eye;
            }
            let cover = inside([0.0, 0.02], [0.97, 0.93]) * (opacity + solid).min(1.0);
            (ink, (cover * 255.0) as u8)
        };
        Self { side, pixels: (0..side * side).map(pixel).collect() }
    }

    pub(super) fn at(&self, x: i32, y: i32) -> (Ink, u8) {
        self.pixels[(y * self.side + x) as usize]
    }
}
