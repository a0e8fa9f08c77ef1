//! A game's colours, and what one pixel is taken for.

use super::backdrop::Backdrop;
use crate::files::text;
use crate::puyo::Colour;
use palette::{FromColor, Hsv, Srgb};
use serde::{Deserialize, Serialize};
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

/// The colours of one game, as its profile holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Palette {
    pub red: Option<Rgb>,
    pub green: Option<Rgb>,
    pub blue: Option<Rgb>,
    pub yellow: Option<Rgb>,
    pub purple: Option<Rgb>,
    /// The shades of an empty cell.
    pub background: Vec<Rgb>,
    /// The shades of an empty NEXT box, if it is ever empty.
    #[serde(default)]
    pub next_background: Vec<Rgb>,
    /// How far from those shades, in RGB, a pixel is still background.
    pub tolerance: u8,
    /// Whether a see-through copy of the pair marks where it will land.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ghost: bool,
    /// Where a picture lies behind the field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backdrop: Option<Backdrop>,
}

impl Palette {
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Colour, Rgb)> + use<> {
        let shades = [self.red, self.green, self.blue, self.yellow, self.purple];
        Colour::ALL.into_iter().zip(shades).filter_map(|(colour, shade)| Some((colour, shade?)))
    }

    pub(crate) fn set(&mut self, colour: Colour, shade: Rgb) {
        *[&mut self.red, &mut self.green, &mut self.blue, &mut self.yellow, &mut self.purple]
            [colour as usize] = Some(shade);
    }
}

/// What a pixel is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pixel {
    Piece(Colour),
    Background,
    /// Eyes, outlines, highlights, garbage, text.
    Other,
}

/// A pixel may be this many degrees from its piece's hue.
const HUE_REACH: f32 = 42.0;
/// And it keeps at least these shares of the piece's saturation and value.
const LEAST_SATURATION: f32 = 0.5;
const LEAST_VALUE: f32 = 0.4;
/// Bits of each channel that a table looks at.
const BITS: u32 = 5;

/// A lookup table with a value for every colour.
pub(super) struct Table<T>(Vec<T>);

impl<T: Copy> Table<T> {
    pub(super) fn new(entry: impl Fn(Rgb) -> T) -> Self {
        let channel = |index: u32, place: u32| {
            ((index >> (place * BITS)) << (8 - BITS) | 1 << (7 - BITS)) as u8
        };
        let colour = |index: u32| Rgb([2, 1, 0].map(|place| channel(index, place)));
        Self((0..1 << (3 * BITS)).map(colour).map(entry).collect())
    }

    pub(super) fn get(&self, Rgb(channels): Rgb) -> T {
        let [red, green, blue] = channels.map(|channel| usize::from(channel >> (8 - BITS)));
        self.0[(red << BITS | green) << BITS | blue]
    }
}

/// Classes pixels by HSV, through a table.
pub(crate) struct Classifier {
    pieces: Vec<(Colour, Rgb, Hsv)>,
    table: Table<Pixel>,
}

impl Classifier {
    pub(crate) fn new(palette: &Palette, background: &[Rgb]) -> Self {
        let pieces = palette.pieces().map(|(colour, shade)| (colour, shade, shade.hsv())).collect();
        let mut classifier = Self { pieces, table: Table(Vec::new()) };
        let class = |pixel: Rgb| {
            let distance = pixel.distance_to_any(background);
            let on_piece = classifier.pieces.iter().any(|piece| pixel.distance(piece.1) < distance);
            if distance <= f32::from(palette.tolerance) && !on_piece {
                return Pixel::Background;
            }
            classifier.by_hue(pixel).map_or(Pixel::Other, Pixel::Piece)
        };
        classifier.table = Table::new(class);
        classifier
    }

    /// The piece nearest in hue, if the shade is near enough and neither too pale nor too dark.
    pub(crate) fn by_hue(&self, shade: Rgb) -> Option<Colour> {
        let hsv = shade.hsv();
        let gap = |piece: &Hsv| {
            hue_gap(hsv.hue.into_positive_degrees(), piece.hue.into_positive_degrees())
        };
        let (colour, _, piece) =
            self.pieces.iter().min_by(|a, b| gap(&a.2).total_cmp(&gap(&b.2)))?;
        let strong = hsv.saturation >= LEAST_SATURATION * piece.saturation
            && hsv.value >= LEAST_VALUE * piece.value;
        (strong && gap(piece) <= HUE_REACH).then_some(*colour)
    }

    pub(crate) fn pixel(&self, pixel: Rgb) -> Pixel {
        self.table.get(pixel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_background_in_a_piece_s_hue_is_still_background() {
        let palette =
            Palette { blue: Some(Rgb([30, 80, 240])), tolerance: 30, ..Palette::default() };
        let classifier = Classifier::new(&palette, &[Rgb([15, 40, 120])]);
        assert_eq!(classifier.pixel(Rgb([18, 44, 125])), Pixel::Background);
        assert_eq!(classifier.pixel(Rgb([25, 70, 200])), Pixel::Piece(Colour::Blue));
        assert_eq!(classifier.pixel(Rgb([240, 240, 255])), Pixel::Other);
    }

    #[test]
    fn hues_wrap_and_colours_read_as_typed() {
        assert_eq!((hue_gap(350.0, 10.0), hue_gap(10.0, 190.0)), (20.0, 180.0));
        assert_eq!(" #FF000a".parse(), Ok(Rgb([255, 0, 10])));
        assert!("#+12345".parse::<Rgb>().is_err());
    }
}
