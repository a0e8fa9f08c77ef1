//! Draws the garbage that hangs over a field, as the games' icons.

use super::skin::{Side, Skin};
use crate::puyo::{VISIBLE, WIDTH};
use crate::render::canvas::{Canvas, Ink, Sprite};
use crate::render::puyo_pieces::{Shape, Style, piece};

const PALE: Ink = [205, 212, 228];
/// Each icon's garbage, colour, shape and size: crown, moon, star, rock, large and small.
const ICONS: [(u32, Ink, Shape, f32); 6] = [
    (720, [255, 150, 20], Shape::Square, 1.0),
    (360, [250, 200, 40], Shape::Round, 1.0),
    (180, [255, 225, 40], Shape::Gem, 1.0),
    (30, [225, 45, 40], Shape::Round, 1.0),
    (6, PALE, Shape::Round, 0.95),
    (1, PALE, Shape::Round, 0.5),
];

pub(super) struct TrayIcons([Sprite; ICONS.len()]);

impl TrayIcons {
    pub(super) fn new(skin: &Skin) -> Self {
        Self(ICONS.map(|(_, ink, shape, extent)| {
            piece(skin.own.cell(), ink, 1.0, Style { shape, extent, ..Style::USUAL })
        }))
    }

    /// At most six icons show, the largest first.
    pub(super) fn draw(&self, canvas: &mut Canvas, side: &Side, mut garbage: u32) {
        for x in 0..WIDTH as i32 {
            let Some(kind) = ICONS.iter().position(|icon| icon.0 <= garbage) else { return };
            garbage -= ICONS[kind].0;
            canvas.blit(&self.0[kind], side.corner(x, VISIBLE as i32), canvas.whole());
        }
    }
}
