//! The few flat forms that every picture is made of, as SVG and as pixels.

use super::Point;
use image::{Rgba, RgbaImage};

/// `0xRRGGBB`
pub(super) type Ink = u32;

/// A polygon grown by `radius` on every side. One corner makes a disc, and two a line.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    corners: Vec<Point>,
    radius: f32,
    ink: Ink,
    opacity: f32,
}

impl Figure {
    pub(super) fn new(corners: &[Point], radius: f32, ink: Ink) -> Self {
        Self { corners: corners.into(), radius, ink, opacity: 1.0 }
    }

    pub(super) fn disc(middle: Point, radius: f32, ink: Ink) -> Self {
        Self::new(&[middle], radius, ink)
    }

    pub(super) fn block([left, top]: Point, [right, bottom]: Point, radius: f32, ink: Ink) -> Self {
        Self::new(&[[left, top], [right, top], [right, bottom], [left, bottom]], radius, ink)
    }

    pub(super) fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    pub(super) fn moved(mut self, [dx, dy]: Point) -> Self {
        self.corners.iter_mut().for_each(|[x, y]| [*x, *y] = [*x + dx, *y + dy]);
        self
    }

    pub(super) fn svg(&self) -> String {
        let short = |number: f32| (number * 1000.0).round() / 1000.0;
        let (ink, radius) = (format!("#{:06x}", self.ink), short(self.radius));
        let mut style = format!("fill=\"{ink}\"");
        if self.opacity < 1.0 {
            style += &format!(" opacity=\"{}\"", self.opacity);
        }
        if let [[x, y]] = self.corners[..] {
            return format!(
                "<circle cx=\"{}\" cy=\"{}\" r=\"{radius}\" {style}/>",
                short(x),
                short(y)
            );
        }
        if radius > 0.0 {
            let width = 2.0 * radius;
            style += &format!(
                " stroke=\"{ink}\" stroke-width=\"{width}\" stroke-linejoin=\"round\" \
                 stroke-linecap=\"round\""
            );
        }
        let corners = self.corners.iter().map(|&[x, y]| format!("{},{}", short(x), short(y)));
        format!("<polygon points=\"{}\" {style}/>", corners.collect::<Vec<_>>().join(" "))
    }

    /// How far a point is outside it; negative inside.
    fn distance(&self, [x, y]: Point) -> f32 {
        let (mut nearest, mut is_inside) = (f32::MAX, false);
        for (&[ax, ay], &[bx, by]) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let ([dx, dy], [px, py]) = ([bx - ax, by - ay], [x - ax, y - ay]);
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            nearest = nearest.min((px - along * dx).powi(2) + (py - along * dy).powi(2));
            is_inside ^= (ay > y) != (by > y) && px < dx * py / dy;
        }
        let is_inside = is_inside && self.corners.len() > 2;
        nearest.sqrt() * if is_inside { -1.0 } else { 1.0 } - self.radius
    }

    fn paint(&self, picture: &mut RgbaImage, cell: f32) {
        let [columns, rows] = [(0, picture.width()), (1, picture.height())].map(|(axis, limit)| {
            let all = || self.corners.iter().map(move |corner| corner[axis]);
            let (low, high) = (all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max));
            ((low - self.radius) * cell) as u32..limit.min(((high + self.radius) * cell) as u32 + 1)
        });
        let [_, red, green, blue] = self.ink.to_be_bytes();
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let outside = self.distance([x, y].map(|at| (at as f32 + 0.5) / cell)) * cell;
            let cover = (0.5 - outside).clamp(0.0, 1.0) * self.opacity;
            blend(picture.get_pixel_mut(x, y), Rgba([red, green, blue, 255]), cover);
        }
    }
}

/// Lays `cover` of one pixel over another. Both have their colours multiplied by their alpha.
pub(super) fn blend(under: &mut Rgba<u8>, over: Rgba<u8>, cover: f32) {
    let cover = (cover * 255.0) as u32;
    let through = 255 - u32::from(over[3]) * cover / 255;
    for (under, over) in under.0.iter_mut().zip(over.0) {
        *under = ((u32::from(over) * cover + u32::from(*under) * through) / 255).min(255) as u8;
    }
}

/// A picture of so many `cells`, each `cell` pixels on a side.
pub(super) fn painted(figures: &[Figure], cells: [usize; 2], cell: u32) -> RgbaImage {
    let mut picture = RgbaImage::new(cells[0] as u32 * cell, cells[1] as u32 * cell);
    figures.iter().for_each(|figure| figure.paint(&mut picture, cell as f32));
    picture
}
