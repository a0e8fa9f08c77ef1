//! The random numbers and colours that scenes are made of.

use crate::base::random::Random;
use palette::{FromColor, Hsv, Srgb};
use tiny_skia::Color;

pub(super) trait Dice {
    fn between(&mut self, low: f32, high: f32) -> f32;
    /// From `-most` to `most`.
    fn within(&mut self, most: f32) -> f32;
    /// From `low` to `high`, both included.
    fn count(&mut self, low: usize, high: usize) -> usize;
    /// Any hue, with a saturation and a value in these ranges.
    fn shade(&mut self, saturation: [f32; 2], value: [f32; 2]) -> Color;
    fn any_colour(&mut self) -> Color;
    /// `base`, moved up to this share of the way to some other colour.
    fn near(&mut self, base: Color, most: f32) -> Color;
}

impl Dice for Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    fn within(&mut self, most: f32) -> f32 {
        self.between(-most, most)
    }

    fn count(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    fn shade(&mut self, saturation: [f32; 2], value: [f32; 2]) -> Color {
        let [hue, saturation, value] =
            [[0.0, 360.0], saturation, value].map(|[low, high]| self.between(low, high));
        hsv(hue, saturation, value)
    }

    fn any_colour(&mut self) -> Color {
        self.shade([0.0, 1.0], [0.05, 1.0])
    }

    fn near(&mut self, base: Color, most: f32) -> Color {
        let other = [self.any_colour(), Color::BLACK, Color::WHITE];
        mix(base, self.pick(&other), self.between(0.2 * most, most))
    }
}

pub(super) fn hsv(hue: f32, saturation: f32, value: f32) -> Color {
    let rgb = Srgb::from_color(Hsv::new(hue, saturation, value)).into_format::<u8>();
    Color::from_rgba8(rgb.red, rgb.green, rgb.blue, 255)
}

/// Keeps the opacity of `from`.
pub(super) fn mix(from: Color, to: Color, share: f32) -> Color {
    let channel = |from: f32, to: f32| from + (to - from) * share;
    let mut mixed = from;
    mixed.set_red(channel(from.red(), to.red()));
    mixed.set_green(channel(from.green(), to.green()));
    mixed.set_blue(channel(from.blue(), to.blue()));
    mixed
}

pub(super) fn darker(colour: Color, share: f32) -> Color {
    mix(colour, Color::BLACK, share)
}

pub(super) fn lighter(colour: Color, share: f32) -> Color {
    mix(colour, Color::WHITE, share)
}

pub(super) fn faded(mut colour: Color, opacity: f32) -> Color {
    colour.apply_opacity(opacity);
    colour
}

pub(super) fn opaque(mut colour: Color) -> Color {
    colour.set_alpha(1.0);
    colour
}
