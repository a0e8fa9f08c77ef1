//! The pieces: shaded blobs with eyes and a highlight, worked out once.

use super::canvas::{Ink, mix};

const WHITE: Ink = [255; 3];
const BLACK: Ink = [0; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Round,
    Square,
    Gem,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub shape: Shape,
    /// The share of its cell that a piece spans.
    pub extent: f32,
    /// Their size, with 0 for none.
    pub eyes: f32,
    /// Its darkness.
    pub outline: f32,
}

impl Style {
    pub(crate) const USUAL: Self =
        Self { shape: Shape::Round, extent: 1.0, eyes: 1.0, outline: 0.45 };
}

pub(crate) struct Sprite {
    pub size: [i32; 2],
    /// Each pixel's ink, and how much of what is behind it that covers.
    pixels: Vec<(Ink, u8)>,
}

/// A pixel of a sprite, from -1 to 1 each way.
struct Point {
    x: f32,
    y: f32,
    /// Pixels to a unit.
    scale: f32,
}

impl Point {
    /// How far inside a shape the pixel is: from 0 to 1 over the width of a pixel.
    fn inside(&self, shape: Shape, [cx, cy]: [f32; 2], [rx, ry]: [f32; 2]) -> f32 {
        let (x, y) = (((self.x - cx) / rx).abs(), ((self.y - cy) / ry).abs());
        let radius = match shape {
            Shape::Round => x.hypot(y),
            Shape::Square => (x.powi(6) + y.powi(6)).powf(1.0 / 6.0),
            Shape::Gem => x.max(y).max((x + y) / 1.3),
        };
        ((1.0 - radius) * rx.min(ry) * self.scale + 0.5).clamp(0.0, 1.0)
    }
}

impl Sprite {
    fn from_fn(size @ [width, height]: [i32; 2], pixel: impl Fn(Point) -> (Ink, f32)) -> Self {
        let unit = |at: i32, side: i32| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0;
        let pixels = (0..width * height).map(|index| {
            let (x, y) = (unit(index % width, width), unit(index / width, height));
            let (ink, cover) = pixel(Point { x, y, scale: width as f32 / 2.0 });
            (ink, (cover * 255.0) as u8)
        });
        Self { size, pixels: pixels.collect() }
    }

    /// `opacity` is below 1 for garbage, whose body is see-through.
    pub(crate) fn piece(side: i32, body: Ink, opacity: f32) -> Self {
        Self::styled([side; 2], body, opacity, Style::USUAL)
    }

    pub(crate) fn styled(size: [i32; 2], body: Ink, opacity: f32, style: Style) -> Self {
        Self::from_fn(size, |Point { x, y, scale }| {
            let at = Point { x: x / style.extent, y: y / style.extent, scale };
            let core = at.inside(style.shape, [0.0, 0.02], [0.88, 0.84]);
            let shaded = mix(body, BLACK, (0.12 * (at.x + 2.0 * at.y)).clamp(0.0, 0.3));
            let mut ink = mix(mix(body, BLACK, style.outline), shaded, core);
            ink = mix(ink, WHITE, 0.65 * at.inside(Shape::Round, [-0.36, -0.56], [0.22, 0.11]));
            let mut solid = 1.0 - core;
            for side in [-1.0, 1.0].into_iter().filter(|_| style.eyes > 0.0) {
                let eye = at.inside(
                    Shape::Round,
                    [0.3 * side, -0.08],
                    [0.22 * style.eyes, 0.28 * style.eyes],
                );
                let pupil = at.inside(
                    Shape::Round,
                    [0.25 * side, -0.04],
                    [0.1 * style.eyes, 0.15 * style.eyes],
                );
                ink = mix(mix(ink, WHITE, eye), [20, 20, 40], pupil);
                solid += eye;
            }
            (ink, at.inside(style.shape, [0.0, 0.02], [0.97, 0.93]) * (opacity + solid).min(1.0))
        })
    }

    /// A ring between two radii. With an inner one of 0 it is a dot.
    pub(crate) fn ring(size: [i32; 2], ink: Ink, inner: f32, outer: f32) -> Self {
        Self::from_fn(size, |at| {
            let disc = |radius: f32| {
                if radius > 0.0 { at.inside(Shape::Round, [0.0; 2], [radius; 2]) } else { 0.0 }
            };
            (ink, disc(outer) - disc(inner))
        })
    }

    pub(crate) fn faded(mut self, opacity: f32) -> Self {
        self.pixels.iter_mut().for_each(|(_, cover)| *cover = (f32::from(*cover) * opacity) as u8);
        self
    }

    pub(crate) fn at(&self, x: i32, y: i32) -> (Ink, u8) {
        self.pixels[(y * self.size[0] + x) as usize]
    }
}
