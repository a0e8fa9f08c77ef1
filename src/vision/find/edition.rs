//! Recognises an edition by its layout: where its NEXT boxes and the other player's field are.

use super::next_boxes::{self, SURE};
use super::{Player, rectangles};
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::Frame;
use crate::vision::classifier::piece_near;
use crate::vision::network::{Area, Map};

/// A piece of NEXT may be this many cells from where a layout has it.
const SLACK: f32 = 0.23;
/// The probability from which a piece counts as being there.
const LIKELY: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Edition {
    Champions,
    #[strum(serialize = "ppt2")]
    Tetris2,
    /// The arcade and Mega Drive versions, whose screens are the same.
    Tsu,
    MeanBean,
    Amoebax,
    PuyoVnes,
    Practice,
}

impl Edition {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Champions => "Puyo Puyo Champions",
            Self::Tetris2 => "Puyo Puyo Tetris 2",
            Self::Tsu => "Puyo Puyo Tsu",
            Self::MeanBean => "Mean Bean Machine",
            Self::Amoebax => "Amoebax",
            Self::PuyoVnes => "Puyo VNES",
            Self::Practice => "the practice game",
        }
    }
}

/// All lengths are in cells.
struct KnownLayout {
    edition: Edition,
    /// Each NEXT box: its distance from the field's side and from its top, its width and its height.
    next: &'static [[f32; 4]],
    /// From one field's left to the other's, in a game for two.
    apart: Option<f32>,
}

/// Of two layouts that fit equally well, the earlier is taken.
const LAYOUTS: [KnownLayout; 6] = [
    // Tetris 2 differs only in where its score is.
    KnownLayout {
        edition: Edition::Champions,
        next: &[[0.88, 0.05, 1.0, 2.0], [1.68, 2.23, 0.81, 1.6]],
        apart: Some(15.27),
    },
    // Mean Bean Machine differs in its walls, and has no second box.
    KnownLayout {
        edition: Edition::Tsu,
        next: &[[0.97, 2.0, 1.0, 2.0], [2.0, 3.0, 0.5, 2.0]],
        apart: Some(12.0),
    },
    KnownLayout {
        edition: Edition::PuyoVnes,
        next: &[[0.0, 1.0, 1.0, 2.0], [0.0, 4.0, 1.0, 2.0]],
        apart: Some(8.0),
    },
    KnownLayout {
        edition: Edition::Amoebax,
        next: &[[0.42, 0.0, 1.0, 2.0], [0.93, 2.0, 0.5, 2.0]],
        apart: None,
    },
    KnownLayout {
        edition: Edition::Amoebax,
        next: &[[0.27, 0.06, 1.0, 2.0], [0.77, 2.06, 0.5, 2.0]],
        apart: Some(12.31),
    },
    KnownLayout {
        edition: Edition::Practice,
        next: &[[0.6, 0.8, 1.0, 2.0], [1.9, 1.8, 1.0, 2.0]],
        apart: None,
    },
];

fn cell_of(field: Area) -> [f32; 2] {
    [field.w / WIDTH as f32, field.h / VISIBLE as f32]
}

impl KnownLayout {
    fn player(&self, field: Area, side: u8) -> Player {
        let [across, down] = cell_of(field);
        let placed = |&[gap, top, w, h]: &[f32; 4]| Area {
            x: if side == 1 {
                field.x + field.w + gap * across
            } else {
                field.x - (gap + w) * across
            },
            y: field.y + top * down,
            w: w * across,
            h: h * down,
        };
        Player {
            field,
            next: self.next.iter().map(placed).collect(),
            side: Some(side),
            edition: Some(self.edition),
        }
    }

    /// The other player's field, if it is where this layout has it.
    fn other_field(&self, frame: &Frame, field: Area, side: u8) -> Option<Area> {
        let [across, down] = cell_of(field);
        let expected =
            Area { x: field.x + self.apart? * if side == 1 { across } else { -across }, ..field };
        let other = expected.is_mostly_in(frame).then(|| rectangles::settle(frame, expected))??.1;
        let is_level = (other.y - field.y).abs().max((other.h - field.h).abs()) < 0.4 * down;
        let apart =
            2.0 * (other.middle()[0] - field.middle()[0]).abs() / (across + cell_of(other)[0]);
        (is_level && (apart / self.apart? - 1.0).abs() < 0.03).then_some(other)
    }

    /// The players, if `field` is on this side of this layout, and how many things bear that out.
    fn fit(&self, frame: &Frame, field: Area, side: u8) -> Option<(usize, Vec<Player>)> {
        let own = self.player(field, side);
        let shows = |player: &Player, which: usize| {
            shows_pair(frame, player.next[which], cell_of(field), LIKELY)
        };
        // These fields are so far apart that they alone tell the layout, even while NEXT slides.
        let is_distinct = self.edition == Edition::Champions;
        if !is_distinct && !shows(&own, 0) {
            return None;
        }
        let other = self.other_field(frame, field, side).map(|other| self.player(other, 3 - side));
        let players: Vec<_> = [own].into_iter().chain(other).collect();
        let boxes =
            (0..self.next.len()).filter(|&which| players.iter().any(|player| shows(player, which)));
        let signs = boxes.count() + (players.len() - 1) * (1 + usize::from(is_distinct));
        (signs >= 2).then_some((signs, players))
    }
}

/// Whether both halves of a box hold a piece, each at the middle of its half.
fn shows_pair(frame: &Frame, area: Area, [across, down]: [f32; 2], least: f32) -> bool {
    [area.y, area.y + area.h / 2.0].into_iter().all(|y| {
        let half = Area { y, h: area.h / 2.0, ..area };
        let (probability, piece) = piece_near(frame, half);
        let off = |axis: usize| (piece.middle()[axis] - half.middle()[axis]).abs();
        probability > least && off(0) < SLACK * across && off(1) < SLACK * down
    })
}

/// Whether both players have their coming pair somewhere else. One alone may have it sliding.
fn is_another_game(frame: &Frame, players: &[Player]) -> bool {
    let fields: Vec<_> = players.iter().map(|player| player.field).collect();
    let is_there = |it: &Player| shows_pair(frame, it.next[0], cell_of(it.field), SURE);
    let is_elsewhere = |it: &Player| {
        let found = next_boxes::beside(frame, it.field, &fields);
        found.first().is_some_and(|first| it.next.iter().all(|known| known.overlap(*first) < 0.6))
    };
    players.len() == 2 && !players.iter().any(is_there) && players.iter().all(is_elsewhere)
}

/// The players of the known layout that fits best, if any does. The likeliest field comes first.
pub(super) fn recognise(frame: &Frame, fields: &[Area]) -> Vec<Player> {
    let sides = |layout: &KnownLayout| 1..=1 + u8::from(layout.apart.is_some());
    let (mut most_signs, mut players) = (0, Vec::new());
    for &field in fields {
        let placings = LAYOUTS.iter().flat_map(|it| sides(it).map(move |side| (it, side)));
        for fit in placings.filter_map(|(layout, side)| layout.fit(frame, field, side)) {
            if fit.0 > most_signs {
                (most_signs, players) = fit;
            }
        }
        if players.len() == 2 {
            break;
        }
    }
    match players.first().and_then(|player| player.edition) {
        Some(_) if is_another_game(frame, &players) => players.clear(),
        Some(Edition::Champions) => {
            let edition = players.iter().find_map(|player| by_score(frame, player));
            players.iter_mut().for_each(|player| player.edition = edition);
        }
        Some(Edition::Tsu) if is_mean_bean(frame, &players[0]) => {
            for player in &mut players {
                player.edition = Some(Edition::MeanBean);
                player.next.truncate(1);
            }
        }
        _ => {}
    }
    players
}

/// The wall under NEXT is beside the fifth row in Mean Bean Machine, and beside the sixth in Tsu.
/// In both it looks like the wall beside the first.
fn is_mean_bean(frame: &Frame, Player { field, next, side, .. }: &Player) -> bool {
    let [across, down] = cell_of(*field);
    let x = next[0].x + if *side == Some(1) { -0.4 } else { 0.4 } * across;
    let [first, fifth, sixth] = [0.2, 4.2, 5.2]
        .map(|row| Area { x, y: field.y + row * down, w: across, h: 0.6 * down })
        .map(|area| area.sample(frame, [4, 4]));
    let unlikeness = |row: &Map| -> f32 {
        (0..3).map(|channel| (row.sum(channel) - first.sum(channel)).abs()).sum()
    };
    unlikeness(&fifth) < unlikeness(&sixth)
}

/// Tetris 2 centres the white score under the field. Champions moves it half a cell toward the
/// middle of the screen. The last digit always shows, so its right edge tells which.
fn by_score(frame: &Frame, Player { field, side, .. }: &Player) -> Option<Edition> {
    const STEPS: usize = 16;
    let size = [WIDTH * STEPS, 6];
    let down = cell_of(*field)[1];
    let strip =
        Area { y: field.y + field.h + 0.25 * down, h: 0.45 * down, ..*field }.sample(frame, size);
    let whiteness =
        |x: usize, y: usize| strip.at(x, y)[..3].iter().copied().fold(f32::MAX, f32::min);
    let points = (0..size[0]).flat_map(|x| (0..size[1]).map(move |y| (x, y)));
    let white = points.map(|(x, y)| whiteness(x, y)).fold(0.0, f32::max);
    let is_ink = |&x: &usize| (0..size[1]).filter(|&y| whiteness(x, y) > 0.93 * white).count() >= 2;
    let last = (0..size[0]).rfind(is_ink).filter(|_| white > 120.0)?;
    match (side, (last + 1) as f32 / STEPS as f32) {
        (Some(1), 5.7..) | (Some(2), 4.5..5.15) => Some(Edition::Champions),
        (_, 5.15..5.7) => Some(Edition::Tetris2),
        _ => None,
    }
}
