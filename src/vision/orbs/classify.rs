//! Names the orbs in a grid. Skins change an orb's picture but keep its hue, so the six colours go by
//! hue. Among the pinks the outline decides, since a heart is square: in the colour-blind palette,
//! dark is nearly as pink as a usual heart, and a heart is a pale red.

use super::hazard::{DARK, hazard};
use super::look::{Look, Outline};
use super::samples::Samples;
use super::{Frame, Grid, Reading};
use crate::pad::{Board, Orb};
use std::ops::Range;

/// Each colour's usual hue in degrees, and how far below and above it a sure orb's may be. The gaps
/// between colours are unsure.
const HUES: [(Orb, f32, Range<f32>); 6] = [
    (Orb::Red, 7.0, -19.0..19.0),
    (Orb::Light, 53.0, -17.0..15.0),
    (Orb::Green, 135.0, -60.0..40.0),
    (Orb::Blue, 212.0, -27.0..31.0),
    (Orb::Dark, 288.0, -33.0..21.0),
    (Orb::Heart, 326.0, -12.0..16.0),
];
/// The hues of square hearts, as degrees from red. The bluest are flashing.
const SQUARE_HEART: Range<f32> = -60.0..-12.0;
/// The same for the colour-blind heart, whose hue is faint and so goes astray in a tinted picture.
const PALE_HEART: Range<f32> = -60.0..20.0;
/// The same for the colour-blind dark orb.
const MAGENTA: Range<f32> = -52.0..-36.0;
/// A hue is trusted above this chroma, and above the second in an orb that is light all over.
const LEAST_CHROMA: (f32, f32) = (0.17, 0.07);
/// A hue is trusted above this agreement, and above the second in an orb as dark as a hazard.
const LEAST_AGREEMENT: (f32, f32) = (0.7, 0.93);
/// The colour-blind heart has more chroma than this, even while it flashes.
const GREY: f32 = 0.02;
/// It has less than this.
const PALE: f32 = 0.26;
/// An orb with no shadow darker than this is light all over, as hearts and flashing orbs are.
const SHADOWLESS: f32 = 0.62;
/// On one board, orbs of a kind are usually within this many degrees of hue.
const ALIKE: f32 = 7.0;
/// On one board, orbs this many degrees apart are of two kinds, unless one is flashing.
const UNLIKE: f32 = 25.0;
/// A flash changes an orb's chroma by more than this, if it changes its hue much.
const FLASH: f32 = 0.1;

/// What each cell of the grid holds. It takes well under a frame's time.
pub(crate) fn read(frame: &Frame, grid: &Grid) -> Reading {
    let samples = Samples::new(frame, grid);
    let looks: Vec<_> = grid.size.cells().map(|cell| Look::of(&samples, cell)).collect();
    let coloured: Vec<_> = looks.iter().flatten().filter(|look| hazard(look).is_none()).collect();
    let skin = Skin::of(&coloured);
    let sure: Vec<_> =
        coloured.iter().filter_map(|&look| Some((look, colour(look, skin)?))).collect();
    let name = |look: &Look| {
        hazard(look).or_else(|| match colour(look, skin) {
            // The two shades of the floor tint dimmed orbs of one kind apart.
            Some(orb) => (samples.dimmed || !has_rival(look, orb, &sure)).then_some(orb),
            None => by_likeness(look, &sure),
        })
    };
    let seen = Board::from_fn(grid.size, |[x, y]| {
        looks[y * grid.size.width() + x].as_ref().and_then(name).unwrap_or(Orb::Unknown)
    });
    Reading { seen, dimmed: samples.dimmed }
}

/// What the outlines of a board's orbs say about their kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Skin {
    /// Its hearts are square, so a round orb is no heart.
    SquareHearts,
    /// It has no square orb: either it lacks hearts, or they are round.
    AllRound,
    /// Other colours are square too, so a square says nothing.
    AllSquare,
}

impl Skin {
    fn of(looks: &[&Look]) -> Self {
        let others = looks.iter().filter(|look| !PALE_HEART.contains(&look.hue_from(0.0)));
        let squares = others.clone().filter(|look| look.outline() == Outline::Square);
        if 2 * squares.count() > others.count() {
            Self::AllSquare
        } else if looks.iter().copied().any(is_square_heart) {
            Self::SquareHearts
        } else {
            Self::AllRound
        }
    }
}

/// Whether its hue can be trusted. An orb with a plus flashes almost white.
fn is_coloured(look: &Look) -> bool {
    let chroma = if look.shadow > SHADOWLESS { LEAST_CHROMA.1 } else { LEAST_CHROMA.0 };
    let agreement = if look.middle > DARK { LEAST_AGREEMENT.0 } else { LEAST_AGREEMENT.1 };
    look.agreement > agreement && look.chroma > chroma
}

fn is_pale_pink(look: &Look) -> bool {
    (GREY..PALE).contains(&look.chroma)
        && look.shadow > SHADOWLESS
        && PALE_HEART.contains(&look.hue_from(0.0))
}

fn is_square_heart(look: &Look) -> bool {
    let is_pink = is_coloured(look) && SQUARE_HEART.contains(&look.hue_from(0.0));
    look.outline() == Outline::Square && (is_pink || is_pale_pink(look))
}

fn colour(look: &Look, skin: Skin) -> Option<Orb> {
    let outline = if skin == Skin::AllSquare { Outline::Unclear } else { look.outline() };
    if outline == Outline::Square && is_square_heart(look) {
        return Some(Orb::Heart);
    }
    if !is_coloured(look) {
        return None;
    }
    let by_hue = HUES.iter().find(|(_, usual, range)| range.contains(&look.hue_from(*usual)));
    let is_magenta = MAGENTA.contains(&look.hue_from(0.0));
    let is_no_heart = outline == Outline::Round && skin == Skin::SquareHearts;
    match by_hue.map(|colour| colour.0) {
        _ if is_magenta && (is_no_heart || look.shadow < SHADOWLESS) => Some(Orb::Dark),
        // Either a heart or a flashing dark orb of the colour-blind palette.
        Some(Orb::Heart) if is_no_heart || is_magenta && outline == Outline::Round => None,
        // Either a flashing red orb or a colour-blind heart.
        Some(Orb::Red) if outline == Outline::Square => None,
        Some(Orb::Red) if is_pale_pink(look) && outline == Outline::Unclear => None,
        Some(Orb::Red) if is_pale_pink(look) && !is_no_heart && look.hue_from(0.0) < 0.0 => None,
        orb => orb,
    }
}

/// Whether an orb of quite another hue has a better claim to be this colour. Then the skin has two
/// kinds within one colour's hues.
fn has_rival(look: &Look, orb: Orb, sure: &[(&Look, Orb)]) -> bool {
    let Some(&(_, usual, _)) = HUES.iter().find(|colour| colour.0 == orb) else { return false };
    look.chroma > PALE
        && sure.iter().any(|&(other, kind)| {
            kind == orb
                && (other.chroma - look.chroma).abs() < FLASH
                && other.hue_from(look.hue).abs() > UNLIKE
                && other.hue_from(usual).abs() < look.hue_from(usual).abs()
        })
}

/// The colour of the sure orbs that an unsure one looks like, if they agree.
fn by_likeness(look: &Look, sure: &[(&Look, Orb)]) -> Option<Orb> {
    let is_alike = |(other, _): &&(&Look, Orb)| {
        other.outline() == look.outline()
            && other.hue_from(look.hue).abs() < ALIKE
            && (other.chroma - look.chroma).abs() < FLASH
    };
    let mut kinds = sure.iter().filter(is_alike).map(|other| other.1);
    let first = kinds.next().filter(|_| is_coloured(look))?;
    kinds.all(|kind| kind == first).then_some(first)
}
