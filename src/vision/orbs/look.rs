//! What an orb looks like, in a few numbers: its hue, its light and dark, and its outline.

use super::samples::{Samples, spots};
use super::{Rgb, brightness, mean, quantile};
use crate::pad::Cell;
use std::f32::consts::FRAC_1_SQRT_2;

/// Where a skull has its right eye, from the middle of its cell, and how far from there to look. A
/// lock may hide the left eye.
const EYE: ([f32; 2], f32) = ([0.15, -0.05], 0.13);
/// An orb's bright parts have at least this share of the brightness of its brightest.
const BRIGHT_PART: f32 = 0.7;
/// Its darker parts are at most this much brighter than its median, which leaves out a jammer's eyes.
const BODY: f32 = 0.2;
/// A point glows if its red exceeds the orb's median brightness by this, and its own blue by the second.
const GLOW: (f32, f32) = (0.13, 0.02);
/// A round orb's diagonal is less than this many times its width, even with ears or a mark on it.
const ROUND: f32 = 1.16;
/// A heart's is more than this many, though its corners are blunt.
const SQUARE: f32 = 1.21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outline {
    Round,
    Square,
    Unclear,
}

/// Brightness and chroma run from 0 to about 1, and lengths are in cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    /// In degrees.
    pub hue: f32,
    /// 1 if all of the orb has that hue, and 0 if its hues cancel out.
    pub agreement: f32,
    pub chroma: f32,
    /// The brightness of its darkest tenth, its median, and that of its brightest tenth.
    pub shadow: f32,
    pub middle: f32,
    pub light: f32,
    /// The brightness of the darker parts about [`EYE`].
    pub eye: f32,
    /// How far its bright parts are from white towards purple.
    pub lilac: f32,
    /// How much bluer than red its darker parts are.
    pub navy: f32,
    /// The share of it that is much brighter than the rest, and warm, as a hazard's eyes are.
    pub glow: f32,
    /// Its size across or down, whichever is less.
    width: f32,
    /// Its size from the bottom left to the top right, which no lock or plus lengthens.
    diagonal: f32,
}

impl Look {
    /// `None` for a bare cell.
    pub(super) fn of(samples: &Samples, cell: Cell) -> Option<Self> {
        let contrast = samples.contrast(cell)?;
        let body: Vec<_> = samples.body(cell).collect();
        let colours = || body.iter().copied();
        let [shadow, middle, light] =
            [0.1, 0.5, 0.9].map(|share| quantile(colours().map(brightness), share));
        let (hue, agreement) = mean_hue(&body);
        let ([eye_x, eye_y], radius) = EYE;
        let eye = spots()
            .zip(colours())
            .filter(|([x, y], _)| (x - eye_x).powi(2) + (y - eye_y).powi(2) < radius * radius);
        let bright = colours().filter(|&colour| brightness(colour) > BRIGHT_PART * light);
        let dark = colours().filter(|&colour| brightness(colour) < middle + BODY);
        let glows = |[red, _, blue]: Rgb| red > middle + GLOW.0 && red > blue + GLOW.1;
        let length = |direction, most| length(samples, cell, contrast, direction, most);
        Some(Self {
            hue,
            agreement,
            chroma: mean(colours().map(chroma)),
            shadow,
            middle,
            light,
            eye: quantile(eye.map(|(_, colour)| brightness(colour)), 0.2),
            lilac: quantile(bright.map(|[r, g, b]| 1.0 - 2.0 * g / (r + b).max(1e-6)), 0.5),
            navy: mean(dark.map(|[red, _, blue]| blue - red)),
            glow: mean(colours().map(|colour| f32::from(glows(colour)))),
            width: length([1.0, 0.0], 0.5).min(length([0.0, 1.0], 0.5)),
            diagonal: length([FRAC_1_SQRT_2, -FRAC_1_SQRT_2], 0.66),
        })
    }

    /// How many degrees its hue is above another, from -180 to 180.
    pub(super) fn hue_from(&self, hue: f32) -> f32 {
        (self.hue - hue + 180.0).rem_euclid(360.0) - 180.0
    }

    pub(super) fn outline(&self) -> Outline {
        match self.diagonal / self.width {
            ..ROUND => Outline::Round,
            SQUARE.. => Outline::Square,
            _ => Outline::Unclear,
        }
    }
}

fn chroma([red, green, blue]: Rgb) -> f32 {
    brightness([red, green, blue]) - red.min(green).min(blue)
}

/// The hue of some colours, and how well they agree on it. Vivid ones count for more, so that white
/// highlights and pale faces don't dilute it.
fn mean_hue(colours: &[Rgb]) -> (f32, f32) {
    let on_wheel = |&[red, green, blue]: &Rgb| {
        [red - (green + blue) / 2.0, (green - blue) * 0.866]
            .map(|at| at * chroma([red, green, blue]))
    };
    let length = |[x, y]: [f32; 2]| (x * x + y * y).sqrt();
    let [x, y] = [0, 1].map(|axis| mean(colours.iter().map(|colour| on_wheel(colour)[axis])));
    let strength = mean(colours.iter().map(on_wheel).map(length));
    (y.atan2(x).to_degrees().rem_euclid(360.0), length([x, y]) / strength.max(1e-6))
}

/// How much of a line through the middle of a cell lies on the orb, looking up to `most` each way.
/// Both ends are measured, so a grid that is a little off changes nothing.
fn length(samples: &Samples, cell: Cell, contrast: f32, direction: [f32; 2], most: f32) -> f32 {
    /// Every orb reaches this far from its middle.
    const LEAST: f32 = 0.34;
    const STEP: f32 = 0.02;
    /// A point is on the floor below this share of the orb's contrast, and on the orb above the second.
    const EDGE: (f32, f32) = (0.25, 0.55);
    let steps =
        (0..((most - LEAST) / STEP).round() as usize).map(|n| LEAST + (n as f32 + 0.5) * STEP);
    let covered = steps.flat_map(|along| [along, -along]).map(|along| {
        let off_floor = samples.off_floor(cell, direction.map(|axis| axis * along)) / contrast;
        ((off_floor - EDGE.0) / (EDGE.1 - EDGE.0)).clamp(0.0, 1.0)
    });
    2.0 * LEAST + STEP * covered.sum::<f32>()
}
