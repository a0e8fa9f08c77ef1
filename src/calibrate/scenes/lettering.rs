//! Made-up writing, for scores, labels and banners. The signs only have to look like letters.

use super::dice::{Dice, darker, faded};
use super::sheet::{Area, Point, Sheet, ellipse, grown};
use crate::base::random::Random;
use tiny_skia::Color;

/// The strokes of one sign that fills `area`: a loop like a digit, or lines like a letter or a kanji.
pub(super) fn sign(random: &mut Random, [x, y, w, h]: Area) -> Vec<Vec<Point>> {
    if random.chance(0.25) {
        let mut ring = ellipse([x + w / 2.0, y + h / 2.0], [w / 2.0, h / 2.0], 0.0);
        ring.push(ring[0]);
        ring.truncate(random.pick(&[33, 33, 24]));
        return vec![ring];
    }
    let stroke = |random: &mut Random| {
        let mut at = [random.below(3), random.below(3)];
        let mut point = |random: &mut Random| {
            let (axis, slants) = (random.below(2), random.chance(0.25));
            at[axis] = if at[axis] == 0 { 2 } else { 0 };
            at[1 - axis] = if slants { random.below(3) } else { at[1 - axis] };
            [x + w * at[0] as f32 / 2.0, y + h * at[1] as f32 / 2.0]
        };
        (0..random.count(2, 3)).map(|_| point(random)).collect()
    };
    (0..random.count(2, 3)).map(|_| stroke(random)).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Lettering {
    ink: Color,
    /// The outlines round the ink, from the inside out, each with its width as a share of the height.
    edges: [(Color, f32); 2],
    weight: f32,
    /// A sign's width as a share of its height.
    width: f32,
}

impl Lettering {
    pub(super) fn new(random: &mut Random) -> Self {
        let vivid = random.shade([0.5, 1.0], [0.7, 1.0]);
        let warm = super::dice::hsv(random.between(10.0, 55.0), random.between(0.7, 1.0), 0.95);
        let inks = [Color::WHITE, Color::WHITE, vivid, warm, warm, darker(vivid, 0.4)];
        let edges = [Color::BLACK, Color::WHITE, warm, random.any_colour()];
        let ink = random.pick(&inks);
        let mut edge = |share: f32| {
            (
                random.pick(&edges),
                if random.chance(share) { random.between(0.05, 0.25) } else { 0.0 },
            )
        };
        let edges = [edge(0.75), edge(0.3)];
        Self { ink, edges, weight: random.between(0.1, 0.26), width: random.between(0.55, 1.1) }
    }

    /// Fills one line with signs.
    pub(super) fn write(&self, sheet: &mut Sheet, random: &mut Random, [x, y, w, h]: Area) {
        let count = (w / (self.width * h)).round().max(1.0);
        let place = |index: usize| {
            let [x, y, w, h] = [x + w * index as f32 / count, y, w / count, h];
            [x + 0.2 * w, y + 0.13 * h, 0.6 * w, 0.74 * h]
        };
        let strokes: Vec<_> = (0..count as usize).flat_map(|n| sign(random, place(n))).collect();
        let [inner, outer] = self.edges;
        let layers = [(outer.0, inner.1 + outer.1, outer.1), (inner.0, inner.1, inner.1)];
        for (colour, extra, _) in layers.into_iter().filter(|layer| layer.2 > 0.0) {
            strokes.iter().for_each(|line| sheet.line(line, (self.weight + extra) * h, colour));
        }
        strokes.iter().for_each(|line| sheet.line(line, self.weight * h, self.ink));
    }
}

/// One or two lines of large text across a field, such as "all clear" or a chain's count.
pub(super) fn banner(sheet: &mut Sheet, random: &mut Random) {
    let (height, width) = (random.between(0.5, 1.7), random.between(2.0, 5.8));
    let top = if random.chance(0.6) { random.between(0.6, 3.0) } else { random.between(0.0, 11.0) };
    let left = random.between(0.0, 6.0 - width);
    let (lettering, lines) = (Lettering::new(random), random.pick(&[1, 1, 2]));
    if random.chance(0.15) {
        let plate = grown([left, top, width, height * lines as f32], 0.15);
        sheet.rect(plate, faded(random.any_colour(), random.between(0.4, 1.0)));
    }
    for line in 0..lines {
        lettering.write(sheet, random, [left, top + line as f32 * height, width, height]);
    }
}
