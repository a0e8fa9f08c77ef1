//! Our own Puyo pieces: shaded blobs with eyes and a highlight.

use super::canvas::{Ink, Sprite, mix};
use super::raster::{Point, Raster, colour, flat};
use std::f32::consts::TAU;
use tiny_skia::{BlendMode, GradientStop, LinearGradient, Paint, SpreadMode, Transform};

/// The corners of the polygon that stands for a curved outline.
const CORNERS: usize = 96;
const PUPIL: Ink = [20, 20, 40];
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
    /// The size of the eyes, where 1 is usual and 0 is none.
    pub eyes: f32,
    /// How dark the outline is, from 0 to 1.
    pub outline: f32,
}

impl Style {
    pub(crate) const USUAL: Self =
        Self { shape: Shape::Round, extent: 1.0, eyes: 1.0, outline: 0.45 };
}

impl Shape {
    /// The outline, with these radii across and down.
    fn outline(self, middle: Point, radii: [f32; 2]) -> Vec<Point> {
        let corner = |index: usize| {
            let (sin, cos) = (index as f32 * TAU / CORNERS as f32).sin_cos();
            let (x, y) = (cos.abs(), sin.abs());
            let length = match self {
                Self::Round => 1.0,
                Self::Square => (x.powi(6) + y.powi(6)).powf(1.0 / 6.0),
                Self::Gem => x.max(y).max((x + y) / 1.3),
            };
            [middle[0] + radii[0] * cos / length, middle[1] + radii[1] * sin / length]
        };
        (0..CORNERS).map(corner).collect()
    }
}

/// A picture in which a piece that spans `extent` of the cell reaches from -1 to 1 each way.
fn cell(size: [i32; 2], extent: f32) -> Raster {
    Raster::new(size.map(|side| side as u32), [-1.0 / extent; 2], [1.0 / extent; 2])
}

/// The body's colour, which darkens toward the bottom right. It replaces what is under it, so a
/// see-through body shows the background and not the outline's colour.
fn shaded(body: Ink, opacity: f32) -> Paint<'static> {
    let stop = |at: f32| GradientStop::new(at, colour(mix(body, BLACK, 0.3 * at), opacity));
    let [start, end] = [(0.0, 0.0), (0.5, 1.0)].map(Into::into);
    let shader = LinearGradient::new(
        start,
        end,
        vec![stop(0.0), stop(1.0)],
        SpreadMode::Pad,
        Transform::identity(),
    );
    Paint {
        shader: shader.expect("the gradient's ends differ"),
        blend_mode: BlendMode::Source,
        ..Paint::default()
    }
}

/// A piece that fills `size` pixels. `opacity` is below 1 for garbage, whose body is see-through.
pub(crate) fn piece(size: [i32; 2], body: Ink, opacity: f32, style: Style) -> Sprite {
    let mut raster = cell(size, style.extent);
    let mut fill = |shape: Shape, middle, radii, paint: Paint| {
        raster.polygon(&shape.outline(middle, radii), 0.0, &paint)
    };
    fill(style.shape, [0.0, 0.02], [0.97, 0.93], flat(mix(body, BLACK, style.outline), 1.0));
    fill(style.shape, [0.0, 0.02], [0.88, 0.84], shaded(body, opacity));
    let highlight = Paint { blend_mode: BlendMode::SourceAtop, ..flat(WHITE, 0.65) };
    fill(Shape::Round, [-0.36, -0.56], [0.22, 0.11], highlight);
    for side in [-1.0, 1.0].into_iter().filter(|_| style.eyes > 0.0) {
        let sized = |radii: [f32; 2]| radii.map(|radius| radius * style.eyes);
        fill(Shape::Round, [0.3 * side, -0.08], sized([0.22, 0.28]), flat(WHITE, 1.0));
        fill(Shape::Round, [0.25 * side, -0.04], sized([0.1, 0.15]), flat(PUPIL, 1.0));
    }
    raster.into_sprite()
}

/// A ring between two radii, where 1 reaches the cell's edge. An `inner` radius of 0 makes a dot.
pub(crate) fn ring(size: [i32; 2], ink: Ink, inner: f32, outer: f32) -> Sprite {
    let mut raster = cell(size, 1.0);
    raster.polygon(&[[0.0; 2]], outer, &flat(ink, 1.0));
    raster.polygon(
        &[[0.0; 2]],
        inner,
        &Paint { blend_mode: BlendMode::DestinationOut, ..flat(ink, 1.0) },
    );
    raster.into_sprite()
}
