//! A random set of pieces: their colours, shapes, faces and joins.

use super::dice::{Dice, darker, faded, hsv, lighter, mix, opaque};
use super::lettering::sign;
use super::sheet::{Point, Sheet, curve, ellipse, gradient};
use super::texture::star;
use crate::base::random::Random;
use std::f32::consts::FRAC_PI_2;
use tiny_skia::Color;

/// The hues, in degrees, that games give to red, green, blue, yellow and purple.
const HUES: [[f32; 2]; 5] =
    [[-20.0, 13.0], [85.0, 155.0], [190.0, 242.0], [27.0, 62.0], [264.0, 316.0]];
/// The same colours as hue, saturation and value in Okabe and Ito's palette for colour-blind people.
const COLOUR_BLIND: [[f32; 3]; 5] = [
    [22.0, 1.0, 0.84],
    [164.0, 1.0, 0.62],
    [202.0, 1.0, 0.7],
    [56.0, 0.72, 0.94],
    [324.0, 0.42, 0.8],
];
/// A sprite spans this many cells each way, since some pieces reach over their cell.
pub(super) const SPAN: f32 = 1.25;
const MIDDLE: f32 = SPAN / 2.0;

#[derive(Clone, Copy)]
struct Body {
    radii: [f32; 2],
    /// 2 is an ellipse; higher is squarer, and lower is a diamond.
    squareness: f32,
    tilt: f32,
    /// A point or a dent: its direction and its height.
    tip: (f32, f32),
    /// The number and height of waves round the edge.
    waves: (f32, f32),
}

impl Body {
    fn new(random: &mut Random, extent: f32, is_block: bool) -> Self {
        let plain = Self {
            radii: [extent; 2],
            squareness: 2.0,
            tilt: 0.0,
            tip: (0.0, 0.0),
            waves: (0.0, 0.0),
        };
        if is_block {
            return Self { squareness: random.pick(&[5.0, 8.0, 30.0, 30.0]), ..plain };
        }
        let flat = [extent, extent * random.between(0.8, 1.0)];
        let plain =
            Self { radii: flat, squareness: random.pick(&[2.0, 2.0, 2.0, 2.4, 3.0, 1.6]), ..plain };
        match random.below(10) {
            0 => Self { radii: [extent * 1.08, extent * 0.72], tilt: random.within(1.2), ..plain },
            1 => Self { tip: (-FRAC_PI_2, random.between(-0.35, 0.35)), ..plain },
            2 => Self { tip: (random.within(3.1), random.between(0.15, 0.4)), ..plain },
            3 => Self { waves: (random.count(3, 8) as f32, random.between(0.04, 0.14)), ..plain },
            _ => plain,
        }
    }

    fn outline(&self, scale: f32) -> Vec<Point> {
        let (sin, cos) = self.tilt.sin_cos();
        curve(|angle| {
            let (y, x) = angle.sin_cos();
            let norm = (x.abs().powf(self.squareness) + y.abs().powf(self.squareness))
                .powf(1.0 / self.squareness);
            let tip = self.tip.1 * ((angle - self.tip.0).cos().max(0.0).powi(12) - 0.2);
            let wave = self.waves.1 * (self.waves.0 * (angle + FRAC_PI_2)).cos();
            let length = scale * (1.0 + tip + wave) / norm;
            let (x, y) = (x * length * self.radii[0], y * length * self.radii[1]);
            [MIDDLE + x * cos - y * sin, MIDDLE + x * sin + y * cos]
        })
    }
}

#[derive(Clone, Copy)]
enum Face {
    Blank,
    Eyes {
        radii: [f32; 2],
        apart: f32,
        height: f32,
        tilt: f32,
        pupil: f32,
        white: bool,
        lids: bool,
    },
    Letter,
    Emblem,
}

impl Face {
    fn new(random: &mut Random, kind: usize) -> Self {
        let size = if kind == 3 { random.between(0.04, 0.09) } else { random.between(0.09, 0.23) };
        match kind {
            0 => Self::Blank,
            1 => Self::Letter,
            2 => Self::Emblem,
            _ => Self::Eyes {
                radii: [size, (size * random.between(0.75, 1.6)).clamp(0.08, 0.25)],
                apart: size.max(0.11) * random.between(0.9, 1.3),
                height: random.between(-0.16, 0.08),
                tilt: if random.chance(0.3) { random.within(0.8) } else { 0.0 },
                pupil: random.between(0.25, 0.7),
                white: kind != 3,
                lids: random.chance(0.25),
            },
        }
    }

    fn draw(self, sheet: &mut Sheet, random: &mut Random, body: Color) {
        let dark = darker(opaque(body), random.between(0.3, 1.0));
        let mark = random.pick(&[Color::WHITE, dark, lighter(body, 0.6)]);
        match self {
            Self::Blank => {}
            Self::Letter => {
                let strokes = sign(random, [MIDDLE - 0.18, MIDDLE - 0.22, 0.36, 0.44]);
                strokes.iter().for_each(|stroke| sheet.line(stroke, 0.1, mark));
            }
            Self::Emblem => {
                sheet.fill(&star([MIDDLE; 2], random.between(0.18, 0.33), random.count(2, 8)), mark)
            }
            Self::Eyes { radii, apart, height, tilt, pupil, white, lids } => {
                let (gaze, rim) = ([random.within(0.04), random.within(0.05)], random.chance(0.5));
                let turn = if random.chance(0.5) { 0.5 * tilt } else { 0.0 };
                for side in [-1.0, 1.0] {
                    let [x, y] = [MIDDLE + side * apart, MIDDLE + height + side * apart * turn];
                    let eye = ellipse([x, y], radii, side * tilt);
                    sheet.fill(&eye, if white { Color::WHITE } else { darker(dark, 0.7) });
                    if white {
                        sheet.outline(&eye, if rim { 0.035 } else { 0.0 }, dark);
                        let middle = [x + gaze[0] - side * 0.02, y + gaze[1]];
                        sheet.fill(&ellipse(middle, radii.map(|radius| radius * pupil), 0.0), dark);
                    }
                    if lids {
                        let lid = ellipse(
                            [x, y - radii[1] * 0.8],
                            [radii[0] * 1.1, radii[1] * 0.7],
                            side * tilt,
                        );
                        sheet.fill(&lid, darker(body, 0.15));
                    }
                }
                if random.chance(0.2) {
                    let mouth = [random.between(0.06, 0.2), random.between(0.02, 0.08)];
                    sheet.fill(&ellipse([MIDDLE, MIDDLE + 0.24], mouth, 0.0), mark);
                }
            }
        }
    }
}

/// How every piece of a skin is lit and edged.
#[derive(Clone, Copy)]
struct Finish {
    light: f32,
    shadow: f32,
    lit_from: Point,
    edge_width: f32,
    /// The edge is the body's colour, moved by this share toward that one.
    edge: (Color, f32),
    gloss: f32,
    /// An inner copy of the outline in another tone: its size, that tone, and the share of it.
    core: Option<(f32, Color, f32)>,
}

impl Finish {
    fn new(random: &mut Random) -> Self {
        let depth = if random.chance(0.25) { 0.0 } else { 1.0 };
        let core = (
            random.between(0.5, 0.82),
            random.pick(&[Color::WHITE, Color::BLACK]),
            random.between(0.1, 0.55),
        );
        Self {
            light: depth * random.between(0.0, 0.5),
            shadow: depth * random.between(0.0, 0.65),
            lit_from: random.pick(&[
                [0.0, -0.4],
                [0.0, -0.4],
                [-0.3, -0.3],
                [0.3, -0.3],
                [0.0, 0.4],
            ]),
            edge_width: if random.chance(0.2) { 0.0 } else { random.between(0.03, 0.1) },
            edge: (
                if random.chance(0.78) { Color::BLACK } else { Color::WHITE },
                random.between(0.3, 1.2).min(1.0),
            ),
            gloss: if random.chance(0.35) { 0.0 } else { random.between(0.06, 0.24) },
            core: random.chance(0.25).then_some(core),
        }
    }

    fn edge_of(&self, colour: Color) -> Color {
        mix(opaque(colour), self.edge.0, self.edge.1)
    }

    fn draw(&self, sheet: &mut Sheet, random: &mut Random, body: Body, colour: Color, face: Face) {
        let [x, y] = self.lit_from;
        let lit = ([MIDDLE + x, MIDDLE + y], lighter(colour, self.light));
        let shaded = ([MIDDLE - x, MIDDLE - y], darker(colour, self.shadow));
        sheet.shade(&body.outline(1.0), gradient(lit, shaded));
        if let Some((size, tone, share)) = self.core {
            sheet.fill(&body.outline(size), faded(tone, share * colour.alpha()));
        }
        sheet.outline(&body.outline(1.0 - self.edge_width), self.edge_width, self.edge_of(colour));
        let shine =
            ellipse([MIDDLE + 0.6 * x, MIDDLE - 0.24], [self.gloss, self.gloss / 2.0], x * 2.0);
        sheet.fill(&shine, faded(Color::WHITE, random.between(0.4, 1.0)));
        face.draw(sheet, random, colour);
    }
}

/// One kind of piece.
pub(super) struct Piece {
    /// Its usual look, and one with another face.
    pub sprites: [Sheet; 2],
    pub colour: Color,
    /// The colour of the neck that joins it to a neighbour, and of that neck's edge.
    pub neck: [Color; 2],
}

pub(super) struct Skin {
    /// Garbage, then the five colours.
    pub pieces: Vec<Piece>,
    /// The width of a neck, or 0 if pieces don't join.
    pub neck_width: f32,
    pub edge_width: f32,
}

impl Skin {
    /// Pieces that suit `sheet`, for a field whose back is light or dark.
    pub(super) fn new(random: &mut Random, sheet: &Sheet, on_light: bool) -> Self {
        let (is_block, shapes_differ) = (random.chance(0.16), random.chance(0.5));
        let extent = if is_block { random.between(0.43, 0.5) } else { random.between(0.38, 0.53) };
        let faces: &[usize] =
            if is_block { &[0, 0, 0, 1, 2, 3, 4] } else { &[0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4] };
        let (face_kind, finish) = (random.pick(faces), Finish::new(random));
        let common = (Body::new(random, extent, is_block), Face::new(random, face_kind));
        // Some skins are coarse pixel art inside a game that is otherwise smooth.
        let coarse = sheet.scale > 14.0 && random.chance(0.12);
        let blank = if coarse {
            Sheet::new([SPAN; 2], random.pick(&[8.0, 12.0]), false)
        } else {
            sheet.blank([SPAN; 2])
        };
        let piece = |random: &mut Random, colour: Color, finish: Finish| {
            let own = (Body::new(random, extent, is_block), Face::new(random, face_kind));
            let (body, face) = if shapes_differ { own } else { common };
            let other_kind = random.pick(&[0, 3, 4]);
            let sprites = [face, Face::new(random, other_kind)].map(|face| {
                let mut sprite = blank.clone();
                finish.draw(&mut sprite, random, body, colour, face);
                sprite
            });
            let neck = darker(lighter(colour, finish.light / 2.0), finish.shadow / 2.0);
            Piece { sprites, colour, neck: [neck, finish.edge_of(colour)] }
        };
        let (grey, grey_finish) = garbage(random, finish, on_light);
        let mut pieces = vec![piece(random, grey, grey_finish)];
        pieces.extend(palette(random).map(|colour| piece(random, colour, finish)));
        let neck =
            if is_block { 2.0 * (extent - finish.edge_width) } else { random.between(0.2, 0.7) };
        Self {
            pieces,
            neck_width: if random.chance(0.72) { neck } else { 0.0 },
            edge_width: finish.edge_width,
        }
    }
}

fn palette(random: &mut Random) -> [Color; 5] {
    if random.chance(0.04) {
        return COLOUR_BLIND
            .map(|[hue, saturation, value]| hsv(hue + random.within(4.0), saturation, value));
    }
    let (palest, darkest) = (random.pick(&[0.38, 0.55, 0.7, 0.8]), random.pick(&[0.5, 0.65, 0.8]));
    HUES.map(|[low, high]| {
        // Yellow that is as dark as the others would be brown.
        let darkest = if low == HUES[3][0] { darkest + 0.15 } else { darkest };
        hsv(random.between(low, high), random.between(palest, 1.0), random.between(darkest, 1.0))
    })
}

/// Garbage is grey: solid, or a bubble that shows little more than its edge.
fn garbage(random: &mut Random, finish: Finish, on_light: bool) -> (Color, Finish) {
    let hue =
        if random.chance(0.6) { random.between(100.0, 240.0) } else { random.between(0.0, 360.0) };
    let grey = hsv(hue, random.between(0.0, 0.28), random.between(0.35, 1.0));
    let rim = if on_light && random.chance(0.5) { darker(grey, 0.5) } else { grey };
    let bubble =
        Finish { edge: (rim, 1.0), edge_width: random.between(0.04, 0.11), core: None, ..finish };
    match random.below(10) {
        0..=2 => (grey, finish),
        3 | 4 => (darker(grey, random.between(0.6, 1.0)), bubble),
        5 | 6 => (faded(grey, random.between(0.45, 0.8)), finish),
        _ => (
            faded(grey, random.between(0.0, 0.4)),
            Finish { gloss: random.between(0.08, 0.2), ..bubble },
        ),
    }
}
