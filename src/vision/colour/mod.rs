//! A game's colours, and what one pixel is taken for.

mod rgb;

pub(crate) use rgb::{Rgb, hue_gap};

use super::backdrop::Backdrop;
use crate::puyo::Colour;
use palette::Hsv;
use serde::{Deserialize, Serialize};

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
}
