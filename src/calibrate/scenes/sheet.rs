//! A picture that is drawn in units of one cell.

use std::f32::consts::TAU;
use tiny_skia::{
    Color, FillRule, FilterQuality, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path,
    PathBuilder, Pixmap, PixmapPaint, Shader, SpreadMode, Stroke, Transform,
};

pub(super) type Point = [f32; 2];
/// Left, top, width and height.
pub(super) type Area = [f32; 4];

pub(super) fn grown([x, y, w, h]: Area, by: f32) -> Area {
    [x - by, y - by, w + 2.0 * by, h + 2.0 * by]
}

pub(super) fn corners([x, y, w, h]: Area) -> [Point; 4] {
    [[x, y], [x + w, y], [x + w, y + h], [x, y + h]]
}

/// A closed curve, whose point at each angle `at` gives.
pub(super) fn curve(at: impl Fn(f32) -> Point) -> Vec<Point> {
    (0..32).map(|step| at(step as f32 * TAU / 32.0)).collect()
}

pub(super) fn ellipse([x, y]: Point, [across, down]: [f32; 2], tilt: f32) -> Vec<Point> {
    let (sin, cos) = tilt.sin_cos();
    curve(|angle| {
        let (u, v) = (across * angle.cos(), down * angle.sin());
        [x + u * cos - v * sin, y + u * sin + v * cos]
    })
}

pub(super) fn gradient(from: (Point, Color), to: (Point, Color)) -> Shader<'static> {
    let stops = vec![GradientStop::new(0.0, from.1), GradientStop::new(1.0, to.1)];
    let [start, end] = [from.0, to.0].map(|[x, y]| (x, y).into());
    LinearGradient::new(start, end, stops, SpreadMode::Pad, Transform::identity())
        .unwrap_or(Shader::SolidColor(from.1))
}

fn path(points: &[Point], closed: bool) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?[0], points[0][1]);
    points[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
    if closed {
        path.close();
    }
    path.finish()
}

#[derive(Clone)]
pub(super) struct Sheet {
    pub pixmap: Pixmap,
    /// Pixels a cell.
    pub scale: f32,
    /// Pixel art has hard edges.
    pub smooth: bool,
}

impl Sheet {
    /// A transparent sheet of this many cells across and down.
    pub(super) fn new(size: [f32; 2], scale: f32, smooth: bool) -> Self {
        let [width, height] = size.map(|side| ((side * scale).round() as u32).max(1));
        Self { pixmap: Pixmap::new(width, height).expect("no side is 0"), scale, smooth }
    }

    /// Another transparent sheet, drawn in the same way.
    pub(super) fn blank(&self, size: [f32; 2]) -> Self {
        Self::new(size, self.scale, self.smooth)
    }

    pub(super) fn size(&self) -> [f32; 2] {
        [self.pixmap.width(), self.pixmap.height()].map(|side| side as f32 / self.scale)
    }

    pub(super) fn whole(&self) -> Area {
        [0.0, 0.0, self.size()[0], self.size()[1]]
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale, self.scale)
    }

    pub(super) fn shade(&mut self, outline: &[Point], shader: Shader) {
        let paint = Paint { shader, anti_alias: self.smooth, ..Paint::default() };
        if let Some(path) = path(outline, true) {
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, self.transform(), None);
        }
    }

    pub(super) fn fill(&mut self, outline: &[Point], colour: Color) {
        self.shade(outline, Shader::SolidColor(colour));
    }

    pub(super) fn rect(&mut self, area: Area, colour: Color) {
        self.fill(&corners(area), colour);
    }

    pub(super) fn disc(&mut self, middle: Point, radius: f32, colour: Color) {
        self.fill(&ellipse(middle, [radius; 2], 0.0), colour);
    }

    pub(super) fn line(&mut self, points: &[Point], width: f32, colour: Color) {
        self.stroke(path(points, false), width, colour);
    }

    pub(super) fn outline(&mut self, points: &[Point], width: f32, colour: Color) {
        self.stroke(path(points, true), width, colour);
    }

    fn stroke(&mut self, path: Option<Path>, width: f32, colour: Color) {
        let shader = Shader::SolidColor(colour);
        let paint = Paint { shader, anti_alias: self.smooth, ..Paint::default() };
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Bevel);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path.filter(|_| width > 0.0) {
            self.pixmap.stroke_path(&path, &paint, &stroke, self.transform(), None);
        }
    }

    /// Draws all of `other`, stretched over `area`.
    pub(super) fn paste(&mut self, other: &Self, area: Area, opacity: f32) {
        let [x, y, w, h] = area.map(|length| length * self.scale);
        let (across, down) = (w / other.pixmap.width() as f32, h / other.pixmap.height() as f32);
        let quality = if other.smooth { FilterQuality::Bilinear } else { FilterQuality::Nearest };
        let paint = PixmapPaint { opacity, quality, ..PixmapPaint::default() };
        let transform = Transform::from_row(across, 0.0, 0.0, down, x.round(), y.round());
        self.pixmap.draw_pixmap(0, 0, other.pixmap.as_ref(), &paint, transform, None);
    }
}
