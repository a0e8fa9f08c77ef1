//! What walls, scenery and the backs of fields are covered with. Each fills a whole sheet.

use super::dice::{Dice, darker, faded, lighter};
use super::sheet::{Point, Sheet, corners, curve, ellipse, gradient, grown};
use crate::base::random::Random;
use tiny_skia::Color;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Texture {
    Plain,
    Gradient,
    Checks,
    Grid,
    Stripes,
    Rings,
    /// Bevelled tiles, bricks or planks.
    Tiles,
    Stones,
    /// Large shapes of many colours, like a landscape.
    Scenery,
    /// Outlined shapes, like a drawing of a character.
    Portrait,
}

impl Texture {
    /// `contrast`, from 0 to 1, is how far its colours stray from `base`.
    pub(super) fn cover(self, sheet: &mut Sheet, random: &mut Random, base: Color, contrast: f32) {
        let ([width, height], other) = (sheet.size(), random.near(base, contrast));
        sheet.pixmap.fill(base);
        match self {
            Self::Plain => {}
            Self::Gradient => {
                let end = [random.within(0.3) * width, height];
                sheet.shade(&corners(sheet.whole()), gradient(([0.0; 2], base), (end, other)));
            }
            Self::Checks => {
                let side = random.pick(&[1.0, 1.0, 0.5, 2.0]);
                for ([x, y], _) in places(sheet, [side; 2]).filter(|(_, [x, y])| (x + y) % 2 == 0) {
                    sheet.rect([x, y, side, side], other);
                }
            }
            Self::Grid => grid(sheet, random, other),
            Self::Stripes => {
                let (pitch, slant) = (random.between(0.4, 2.5), random.within(1.0) * height);
                for stripe in 0..((width + 2.0 * height) / pitch) as usize {
                    let x = stripe as f32 * pitch - height;
                    sheet.line(&[[x, 0.0], [x + slant, height]], pitch / 2.5, other);
                }
            }
            Self::Rings => {
                let (middle, pitch) = (anywhere(sheet, random), random.between(0.8, 3.0));
                for ring in 1..(width.max(height) / pitch) as usize {
                    let radius = ring as f32 * pitch;
                    sheet.outline(&blob(random, middle, radius, 0.04), pitch / 2.0, other);
                }
            }
            Self::Tiles | Self::Stones => self.repeat(sheet, random, base, contrast),
            Self::Scenery | Self::Portrait => {
                let sky = gradient(([0.0; 2], base), ([0.0, height], other));
                sheet.shade(&corners(sheet.whole()), sky);
                self.shapes(sheet, random, base, contrast);
                if self == Self::Portrait && random.chance(0.4) {
                    cartoons(sheet, random, contrast.min(0.45));
                }
            }
        }
    }

    /// Draws one patch of tiles or stones, and lays it side by side as a console does.
    fn repeat(self, sheet: &mut Sheet, random: &mut Random, base: Color, contrast: f32) {
        let side = random.pick(&[1.0, 2.0, 4.0, 4.0]);
        let mut patch = sheet.blank([side; 2]);
        let gap = [darker(base, random.between(0.4, 1.0)), random.near(base, 1.0)];
        patch.pixmap.fill(random.pick(&[gap[0], gap[0], gap[0], gap[1]]));
        let size = match self {
            Self::Stones => [random.pick(&[0.4, 0.5, 0.67, 1.0]); 2],
            _ => random.pick(&[
                [1.0, 1.0],
                [1.0, 1.0],
                [1.0, 1.0],
                [4.0, 1.0],
                [1.0, 4.0],
                [1.0, 0.5],
                [0.5, 0.25],
                [2.0, 1.0],
            ]),
        };
        let (joint, grain) = (random.between(0.03, 0.11), random.pick(&[0, 4, 10, 20]));
        let (slant, shine) = (random.pick(&[[1.0, 0.0], [0.0, 1.0], [0.7, 0.7]]), random.unit());
        for ([x, y], _) in places(&patch, size) {
            let colour = random.near(base, 0.25 * contrast);
            let (light, dark) = (lighter(colour, 0.6 * contrast * shine), darker(colour, contrast));
            if self == Self::Stones {
                let middle = [x, y].map(|at| at + size[0] * random.between(0.3, 0.7));
                let radius = size[0] * random.between(0.45, 0.65);
                let shading = gradient(([x, y], light), ([x + size[0], y + size[1]], dark));
                patch.shade(&blob(random, middle, radius, 0.12), shading);
                continue;
            }
            let [left, top, w, h] = grown([x, y, size[0], size[1]], -joint);
            patch.rect([left, top, w, h], colour);
            for _ in 0..(grain as f32 * size[0] * size[1]) as usize {
                let from = [left + random.unit() * w, top + random.unit() * h];
                let length = random.between(0.05, 0.5);
                let to = [0, 1].map(|axis| from[axis] + slant[axis] * length);
                patch.line(&[from, to], 0.06, faded(random.pick(&[light, dark]), 0.7));
            }
            patch.line(&[[left, top + h], [left, top], [left + w, top]], 0.06, light);
        }
        places(sheet, [side; 2])
            .for_each(|([x, y], _)| sheet.paste(&patch, [x, y, side, side], 1.0));
    }

    fn shapes(self, sheet: &mut Sheet, random: &mut Random, base: Color, contrast: f32) {
        let count = random.count(6, 45);
        let (pen, pen_width) = (random.near(base, contrast.max(0.15)), random.between(0.04, 0.14));
        let colours = [(); 6].map(|()| random.near(base, contrast));
        for index in 0..count {
            let (middle, colour) = (anywhere(sheet, random), random.pick(&colours));
            let largest = sheet.size()[1] * 0.4 * (1.0 - index as f32 / count as f32).powi(2);
            let radius = 0.25 + random.between(0.2, 1.0) * largest;
            let radii = [radius, radius * random.between(0.1, 1.0)];
            let outline = match random.below(5) {
                0 => corners([middle[0], middle[1], radii[1], 2.0 * radius]).to_vec(),
                1 => (0..random.count(3, 6))
                    .map(|_| middle.map(|at| at + random.within(1.5 * radius)))
                    .collect(),
                2 => ellipse(middle, radii, random.within(1.6)),
                _ => blob(random, middle, radius, 0.25),
            };
            if self == Self::Scenery || random.chance(0.6) {
                sheet.fill(&outline, colour);
            }
            if self == Self::Portrait {
                sheet.outline(&outline, pen_width, pen);
            }
        }
    }
}

/// Creatures with outlines and eyes, of any size, and small doodles among them.
pub(super) fn cartoons(sheet: &mut Sheet, random: &mut Random, opacity: f32) {
    let mut layer = sheet.blank(sheet.size());
    let pen = random.pick(&[Color::BLACK, Color::BLACK, Color::BLACK, Color::WHITE]);
    let [width, height] = sheet.size();
    for _ in 0..1 + (width * height * random.between(0.01, 0.06)) as usize {
        let ([x, y], size) = (anywhere(sheet, random), random.pick(&[0.2, 0.3, 0.9, 1.3, 2.0]));
        let colour = random.any_colour();
        for part in (0..random.count(1, 5)).rev() {
            let middle = [x, y].map(|at| at + random.within(size) * part.min(1) as f32);
            let radius = size * random.between(0.5, 1.0);
            let outline = blob(random, middle, radius, 0.2);
            layer.fill(&outline, random.near(colour, 0.5));
            layer.outline(&outline, random.between(0.04, 0.14), pen);
        }
        let eye = size * random.between(0.15, 0.33);
        for x in [x - eye, x + eye].into_iter().filter(|_| size > 0.5) {
            layer.disc([x, y], eye + 0.05, Color::BLACK);
            layer.disc([x, y], eye, Color::WHITE);
            layer.disc([x, y], 0.4 * eye, Color::BLACK);
        }
    }
    sheet.paste(&layer, sheet.whole(), opacity);
}

fn grid(sheet: &mut Sheet, random: &mut Random, colour: Color) {
    let ([width, height], weight) = (sheet.size(), random.between(0.03, 0.15));
    let has_rows = random.chance(0.8);
    for line in (0..=width.max(height) as usize).map(|line| line as f32) {
        sheet.rect([line - weight / 2.0, 0.0, weight, height], colour);
        if has_rows {
            sheet.rect([0.0, line - weight / 2.0, width, weight], colour);
        }
    }
}

/// The top left corner, and the column and row, of each tile of this size.
fn places(sheet: &Sheet, size: [f32; 2]) -> impl Iterator<Item = (Point, [usize; 2])> + use<> {
    let [across, down] = [0, 1].map(|axis| (sheet.size()[axis] / size[axis]).ceil() as usize);
    let places = (0..across).flat_map(move |x| (0..down).map(move |y| [x, y]));
    places.map(move |[x, y]| ([x as f32 * size[0], y as f32 * size[1]], [x, y]))
}

pub(super) fn anywhere(sheet: &Sheet, random: &mut Random) -> Point {
    sheet.size().map(|side| side * random.unit())
}

/// A round shape whose radius waves by up to the share `wobble`.
pub(super) fn blob(random: &mut Random, [x, y]: Point, radius: f32, wobble: f32) -> Vec<Point> {
    let waves = [2.0, 3.0, random.count(4, 7) as f32]
        .map(|lobes| (lobes, random.within(3.0), random.within(wobble)));
    curve(|angle| {
        let swell = waves.iter().map(|(lobes, phase, size)| size * (lobes * angle + phase).sin());
        let radius = radius * (1.0 + swell.sum::<f32>());
        [x + radius * angle.cos(), y + radius * angle.sin()]
    })
}

pub(super) fn star([x, y]: Point, radius: f32, rays: usize) -> Vec<Point> {
    let corner = |index: usize| {
        let angle = index as f32 * std::f32::consts::PI / rays as f32;
        let radius = if index.is_multiple_of(2) { radius } else { 0.45 * radius };
        [x + radius * angle.sin(), y - radius * angle.cos()]
    };
    (0..2 * rays).map(corner).collect()
}
