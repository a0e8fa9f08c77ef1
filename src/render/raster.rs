//! Turns outlines into smooth-edged pixels, with tiny-skia. The art of both games is drawn here.

use super::canvas::{Canvas, Ink, Sprite};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PremultipliedColorU8, Shader,
    Stroke, Transform,
};

/// `[x, y]`, with `y` growing downward.
pub(crate) type Point = [f32; 2];

pub(super) fn colour([red, green, blue]: Ink, opacity: f32) -> Color {
    Color::from_rgba8(red, green, blue, (opacity * 255.0).round() as u8)
}

/// Paint of one colour.
pub(super) fn flat(ink: Ink, opacity: f32) -> Paint<'static> {
    Paint { shader: Shader::SolidColor(colour(ink, opacity)), ..Paint::default() }
}

/// A picture that is being drawn. It starts out transparent.
pub(super) struct Raster {
    pixmap: Pixmap,
    transform: Transform,
}

impl Raster {
    /// A picture of `size` pixels, which shows the rectangle between two corners.
    pub(super) fn new(size: [u32; 2], [left, top]: Point, [right, bottom]: Point) -> Self {
        let scale =
            Transform::from_scale(size[0] as f32 / (right - left), size[1] as f32 / (bottom - top));
        let pixmap = Pixmap::new(size[0], size[1]).expect("no picture has a side of 0");
        Self { pixmap, transform: scale.pre_translate(-left, -top) }
    }

    /// Fills a polygon that is grown by `radius` on every side. One corner makes a disc, and two
    /// make a line with round ends.
    pub(super) fn polygon(&mut self, corners: &[Point], radius: f32, paint: &Paint) {
        let (mut outline, has_inside) = (PathBuilder::new(), corners.len() > 2);
        let Some(&[x, y]) = corners.first() else { return };
        outline.move_to(x, y);
        corners.iter().for_each(|&[x, y]| outline.line_to(x, y));
        if has_inside {
            outline.close();
        }
        let Some(outline) = outline.finish() else { return };
        if has_inside {
            self.pixmap.fill_path(&outline, paint, FillRule::Winding, self.transform, None);
        }
        if radius > 0.0 {
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let stroke = Stroke { width: 2.0 * radius, line_cap, line_join, ..Stroke::default() };
            self.pixmap.stroke_path(&outline, paint, &stroke, self.transform, None);
        }
    }

    pub(super) fn into_sprite(self) -> Sprite {
        // Rounding must not leave a colour above its alpha, or blending would overflow the channel.
        let packed = |pixel: &PremultipliedColorU8| {
            let channels = [pixel.alpha(), pixel.red(), pixel.green(), pixel.blue()];
            u32::from_be_bytes(channels.map(|level| level.min(pixel.alpha())))
        };
        let size = [self.pixmap.width() as i32, self.pixmap.height() as i32];
        Sprite { size, pixels: self.pixmap.pixels().iter().map(packed).collect() }
    }

    /// The picture on a black background.
    pub(super) fn into_canvas(self) -> Canvas {
        let sprite = self.into_sprite();
        let mut canvas = Canvas::new(sprite.size.map(|side| side as usize), [0; 3]);
        canvas.blit(&sprite, [0, 0], canvas.whole());
        canvas
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f32::consts::PI;

    #[test]
    fn discs_lines_and_polygons_cover_their_areas() {
        let square = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        let disc = PI * 0.25 * 0.25;
        for (corners, radius, area) in [
            (&square[..1], 0.25, disc),
            (&square[..2], 0.25, 0.5 + disc),
            (&square[..], 0.0, 1.0),
            (&square[..], 0.25, 2.0 + disc),
        ] {
            let mut raster = Raster::new([100, 50], [-1.0; 2], [1.0; 2]);
            raster.polygon(corners, radius, &flat([255; 3], 1.0));
            let alpha: u32 = raster.into_sprite().pixels.iter().map(|pixel| pixel >> 24).sum();
            let covered = alpha as f32 / 255.0 / (50.0 * 25.0);
            assert!((covered / area - 1.0).abs() < 0.02, "{corners:?}: {covered} for {area}");
        }
    }
}
