//! One colour, and the distances between colours.

use crate::files::text;
use palette::{FromColor, Hsv, Srgb};
use std::{fmt, str::FromStr};

/// Written `#rrggbb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub(crate) fn hsv(self) -> Hsv {
        Hsv::from_color(Srgb::<u8>::from(self.0).into_format::<f32>())
    }

    pub(crate) fn hue(self) -> f32 {
        self.hsv().hue.into_positive_degrees()
    }

    pub(crate) fn distance(self, other: Self) -> f32 {
        let squares = self.0.iter().zip(other.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2));
        (squares.sum::<u32>() as f32).sqrt()
    }

    /// The distance to the nearest of `others`.
    pub(crate) fn distance_to_any(self, others: &[Self]) -> f32 {
        others.iter().map(|&other| self.distance(other)).fold(f32::INFINITY, f32::min)
    }

    /// How far along the way from one colour to another it lies, if it lies near that way.
    pub(crate) fn blend(self, from: Self, to: Self) -> Option<f32> {
        let offset =
            |colour: Self| [0, 1, 2].map(|c| f32::from(colour.0[c]) - f32::from(from.0[c]));
        let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let (own, way) = (offset(self), offset(to));
        let share = dot(own, way) / dot(way, way).max(1.0);
        (share > 0.0 && share * share * dot(way, way) > 0.88 * dot(own, own)).then_some(share)
    }

    /// The mean of no colours is black.
    pub(crate) fn mean(colours: impl IntoIterator<Item = Self>) -> Self {
        let (mut sum, mut count) = ([0u64; 3], 0);
        for colour in colours {
            sum = std::array::from_fn(|channel| sum[channel] + u64::from(colour.0[channel]));
            count += 1;
        }
        Self(sum.map(|sum| ((sum + count / 2) / count.max(1)) as u8))
    }
}

/// Degrees between two hues, the short way round.
pub(crate) fn hue_gap(a: f32, b: f32) -> f32 {
    180.0 - ((a - b).abs() % 360.0 - 180.0).abs()
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{typed}` is not a colour; write it as \"#rrggbb\"")]
pub(crate) struct NotAColour {
    typed: String,
}

impl FromStr for Rgb {
    type Err = NotAColour;

    fn from_str(typed: &str) -> Result<Self, NotAColour> {
        let plain = text::plain(typed);
        let digits = plain.trim().trim_start_matches('#');
        let whole = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, red, green, blue]) if whole => Ok(Self([red, green, blue])),
            _ => Err(NotAColour { typed: text::excerpt(typed) }),
        }
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

text::serde_as_text!(Rgb);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hues_wrap_and_colours_read_as_typed() {
        assert_eq!((hue_gap(350.0, 10.0), hue_gap(10.0, 190.0)), (20.0, 180.0));
        assert_eq!(" #FF000a".parse(), Ok(Rgb([255, 0, 10])));
        assert!("#+12345".parse::<Rgb>().is_err());
    }
}
