//! The flat shapes that pictures of orbs and routes are made of. Each can be written as SVG or drawn.

use super::Point;
use crate::render::canvas::unpack;
use crate::render::raster::{Raster, flat};

/// `0xRRGGBB`
pub(super) type HexColour = u32;

/// A polygon grown by `radius` on every side. One corner makes a disc, and two a line.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    corners: Vec<Point>,
    radius: f32,
    ink: HexColour,
    opacity: f32,
}

impl Figure {
    pub(super) fn new(corners: &[Point], radius: f32, ink: HexColour) -> Self {
        Self { corners: corners.into(), radius, ink, opacity: 1.0 }
    }

    pub(super) fn disc(middle: Point, radius: f32, ink: HexColour) -> Self {
        Self::new(&[middle], radius, ink)
    }

    pub(super) fn block(
        [left, top]: Point,
        [right, bottom]: Point,
        radius: f32,
        ink: HexColour,
    ) -> Self {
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
}

/// Draws figures on a picture of so many `cells`, each `cell` pixels on a side.
pub(super) fn rasterised(figures: &[Figure], cells: [usize; 2], cell: u32) -> Raster {
    let mut raster = Raster::new(
        cells.map(|count| count as u32 * cell),
        [0.0; 2],
        cells.map(|count| count as f32),
    );
    for Figure { corners, radius, ink, opacity } in figures {
        raster.polygon(corners, *radius, &flat(unpack(*ink), *opacity));
    }
    raster
}
