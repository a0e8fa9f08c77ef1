//! How the game looks and handles. A numbered skin is a game that the bot has never seen: its own
//! layout, colours, art, timings and picture quality, all drawn from the number.

use super::game::Handling;
use crate::base::random::Random;
use crate::files::text;
use crate::puyo::{VISIBLE, WIDTH};
use crate::render::canvas::{Area, Ink, mix};
use crate::render::inks::{FLOOR, GARBAGE, PIECES, WALL};
use crate::render::puyo_pieces::{Shape, Style};
use palette::{FromColor, Hsv, Srgb};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Clean,
    /// A console through an analog capture card.
    Analog,
    Skin(u32),
}

#[derive(Debug, thiserror::Error)]
#[error("unknown look `{typed}`; use clean, analog, or skin-N with any number")]
pub(crate) struct UnknownLook {
    typed: String,
}

impl FromStr for Look {
    type Err = UnknownLook;

    fn from_str(typed: &str) -> Result<Self, UnknownLook> {
        let name = text::plain(typed).trim().to_lowercase();
        let number =
            name.strip_prefix("skin").map(|rest| rest.trim_start_matches(['-', ':', '_']).parse());
        match (name.as_str(), number) {
            ("clean", _) => Ok(Self::Clean),
            ("analog", _) => Ok(Self::Analog),
            (_, Some(Ok(number))) => Ok(Self::Skin(number)),
            _ => Err(UnknownLook { typed: text::excerpt(typed) }),
        }
    }
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clean => f.write_str("clean"),
            Self::Analog => f.write_str("analog"),
            Self::Skin(number) => write!(f, "skin-{number}"),
        }
    }
}

/// What lies behind the pieces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pattern {
    Checks,
    Plain,
    Grid,
    Gradient,
    /// Diagonal stripes, which scroll.
    Stripes,
    /// Blots of many colours, like a portrait.
    Picture,
}

/// What marks where the pair will land.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ghost {
    Dot,
    Ring,
    Faint,
}

/// How NEXT moves on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slide {
    /// The box stands empty for a moment.
    Blank,
    AtOnce,
    /// The new pair pushes the old one out.
    Scroll,
}

/// One player's part of the window.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub field: Area,
    pub next: Vec<Area>,
}

impl Side {
    fn moved(&self, moved: impl Fn(Area) -> Area) -> Self {
        Self { field: moved(self.field), next: self.next.iter().copied().map(moved).collect() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub size: [usize; 2],
    pub handling: Handling,
    pub(super) seed: u64,
    pub(super) own: Side,
    /// A second field. Unless there is a sparring partner, it is played at random.
    pub(super) rival: Option<Side>,
    pub(super) has_trays: bool,
    /// The left of the score, and the tops of the chain's count and the score.
    pub(super) notes: [i32; 3],
    /// Red, green, blue, yellow and purple.
    pub(super) inks: [Ink; 5],
    pub(super) style: Style,
    pub(super) garbage: (Ink, f32),
    pub(super) wall: Ink,
    pub(super) panel: [Ink; 2],
    pub(super) behind_next: Ink,
    pub(super) pattern: Pattern,
    pub(super) joined: bool,
    /// The number of steps in which a pair sinks through one row.
    pub(super) steps: i32,
    pub(super) ghost: Option<Ghost>,
    pub(super) slide: Slide,
    pub(super) scanlines: bool,
    /// The gain and the lift: each channel is shown as the gain times its level, plus the lift.
    pub(super) tone: (f32, f32),
    pub(super) analog: bool,
}

pub(super) const CLASSIC_SIZE: [usize; 2] = [400, 520];

pub(super) fn hsv(hue: f32, saturation: f32, value: f32) -> Ink {
    Srgb::from_color(Hsv::new(hue, saturation, value)).into_format::<u8>().into()
}

impl Skin {
    pub(crate) fn of(look: Look) -> Self {
        let clean = Self {
            size: CLASSIC_SIZE,
            handling: Handling::USUAL,
            seed: 0,
            own: Side {
                field: [20, 20, 240, 480],
                next: vec![[284, 52, 40, 80], [336, 92, 40, 80]],
            },
            rival: None,
            has_trays: false,
            notes: [284, 230, 380],
            inks: PIECES,
            style: Style::USUAL,
            garbage: (GARBAGE, 0.55),
            wall: WALL,
            panel: [FLOOR, mix(FLOOR, WALL, 0.14)],
            behind_next: FLOOR,
            pattern: Pattern::Checks,
            joined: true,
            steps: 2,
            ghost: None,
            slide: Slide::Blank,
            scanlines: false,
            tone: (1.0, 0.0),
            analog: false,
        };
        let captured = [[180, 0, 0], [50, 170, 50], [10, 25, 140], [145, 116, 25], [125, 25, 150]];
        match look {
            Look::Clean => clean,
            Look::Analog => Self { inks: captured, analog: true, ..clean },
            Look::Skin(number) => Self { seed: number.into(), ..clean }.laid_out().painted(),
        }
    }

    /// The same look for two players, with a row above each field for its tray.
    pub(crate) fn for_two(self) -> Self {
        let down = self.own.cell()[1];
        let width = self.size[0] * if self.rival.is_some() { 1 } else { 2 };
        let mirrored = self.own.moved(|[x, y, w, h]| [width as i32 - x - w, y, w, h]);
        let lowered = |side: &Side| side.moved(|[x, y, w, h]| [x, y + down, w, h]);
        let [left, chain, score] = self.notes;
        Self {
            size: [width, self.size[1] + down as usize],
            rival: Some(lowered(self.rival.as_ref().unwrap_or(&mirrored))),
            own: lowered(&self.own),
            notes: [left, chain + down, score + down],
            has_trays: true,
            ..self
        }
    }

    /// The field and the NEXT boxes, as x, y, width and height.
    #[cfg(test)]
    pub(crate) fn rectangles(&self) -> (Area, &[Area]) {
        (self.own.field, &self.own.next)
    }

    fn laid_out(self) -> Self {
        let random = &mut Random::stream(self.seed, &[0]);
        let mut between =
            |low: i32, high: i32| low + random.below((high - low + 1) as usize) as i32;
        let across = between(20, 46);
        let down = if between(0, 2) == 0 { across * between(85, 118) / 100 } else { across };
        let [left, top, gap] = [between(8, 70), between(10, 70), between(6, 30)];
        let field = [left, top, WIDTH as i32 * across, VISIBLE as i32 * down];
        let first = [field[0] + field[2] + gap, top + between(0, down) + 18, across, 2 * down];
        let scale = between(60, 100);
        let [x, y] =
            if between(0, 1) == 0 { [across + 10, between(0, down)] } else { [0, 2 * down + 12] };
        let second = [first[0] + x, first[1] + y, across * scale / 100, down * scale / 100 * 2];
        let next = [first, second][..between(1, 5).min(2) as usize].to_vec();
        let half = first[0] + (2 * across + 18).max(96);
        let two = between(0, 2) == 0;
        let width = if two { 2 * half } else { half + between(0, 90) };
        let size = [width, top + field[3] + between(8, 60)].map(|side| side as usize);

        let left = Side { field, next };
        let mut sides = [left.clone(), left.moved(|[x, y, w, h]| [width - x - w, y, w, h])];
        let swapped = between(0, 2) == 0;
        sides.rotate_left(swapped.into());
        let notes = [
            if swapped { width - half + 4 } else { first[0] },
            top + 13 * down / 2,
            top + 19 * down / 2,
        ];
        let handling = Handling {
            spawn: between(2, 3),
            row: between(18, 56) as u32,
            soft_row: between(2, 4) as u32,
            crossed: between(0, 4) == 0,
        };
        let [own, rival] = sides;
        Self { size, own, rival: two.then_some(rival), notes, handling, ..self }
    }

    fn painted(self) -> Self {
        let (random, choices) =
            (&mut Random::stream(self.seed, &[1]), &mut Random::stream(self.seed, &[2]));
        let mut between = |low: f32, high: f32| low + (high - low) * random.unit();
        let hues = [0.0, 120.0, 215.0, 50.0, 285.0].map(|hue| hue + between(-12.0, 12.0));
        let inks = hues.map(|hue| hsv(hue, between(0.62, 0.95), between(0.78, 1.0)));
        // Half the fields are in the hue of a piece.
        let hue = if choices.chance(0.5) { choices.pick(&hues) } else { between(0.0, 360.0) };
        let (saturation, value) = if choices.chance(0.25) {
            (between(0.05, 0.28), between(0.72, 0.92))
        } else {
            (between(0.1, 0.9), between(0.06, 0.4))
        };
        let panel = [
            hsv(hue, saturation, value),
            hsv(hue + between(-25.0, 25.0), saturation, value + between(0.03, 0.1)),
        ];
        let light = value > 0.5;
        let style = Style {
            shape: choices.pick(&[Shape::Round, Shape::Round, Shape::Square, Shape::Gem]),
            extent: between(0.84, 1.0),
            eyes: choices.pick(&[0.0, 0.7, 1.0, 1.25]),
            outline: between(0.1, 0.85),
        };
        use Pattern::*;
        Self {
            inks,
            style,
            garbage: ([if light { 90 } else { 200 }; 3], between(0.5, 1.0)),
            wall: hsv(between(0.0, 360.0), between(0.1, 0.8), between(0.2, 0.8)),
            panel,
            behind_next: if choices.chance(0.5) {
                panel[0]
            } else {
                hsv(between(0.0, 360.0), between(0.0, 0.8), between(0.05, 0.35))
            },
            pattern: choices.pick(&[Checks, Plain, Grid, Gradient, Stripes, Picture]),
            joined: choices.chance(0.5),
            steps: choices.pick(&[1, 2, 16]),
            ghost: choices.pick(&[
                None,
                None,
                None,
                Some(Ghost::Dot),
                Some(Ghost::Ring),
                Some(Ghost::Faint),
            ]),
            slide: choices.pick(&[Slide::Blank, Slide::AtOnce, Slide::Scroll]),
            scanlines: choices.chance(0.25),
            tone: choices.pick(&[(1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (0.62, 0.0), (0.7, 70.0)]),
            ..self
        }
    }
}
