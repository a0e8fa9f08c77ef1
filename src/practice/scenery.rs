//! The practice game's background: walls, boxes, labels and the fields' patterns.

use super::skin::{Pattern, Side, Skin, hsv};
use crate::base::random::Random;
use crate::puyo::{VISIBLE, WIDTH};
use crate::render::canvas::{Area, Canvas, Ink, mix, pack};
use crate::render::font;

pub(super) const TEXT: Ink = [225, 228, 240];

impl Side {
    /// The width and height of a cell.
    pub(super) fn cell(&self) -> [i32; 2] {
        [self.field[2] / WIDTH as i32, self.field[3] / VISIBLE as i32]
    }

    pub(super) fn corner(&self, x: i32, y: i32) -> [i32; 2] {
        let [across, down] = self.cell();
        [self.field[0] + x * across, self.field[1] + (VISIBLE as i32 - 1 - y) * down]
    }
}

impl Skin {
    fn sides(&self) -> impl Iterator<Item = &Side> {
        [&self.own].into_iter().chain(&self.rival)
    }

    /// The size of a dot of ordinary text.
    pub(super) fn dot(&self) -> i32 {
        if self.own.cell()[1] < 32 { 2 } else { 3 }
    }
}

pub(super) fn still(skin: &Skin) -> Canvas {
    let mut canvas = Canvas::new(skin.size, skin.wall);
    let (label, dot) = (mix(skin.wall, TEXT, 0.6), skin.dot());
    for side in skin.sides() {
        pattern(&mut canvas, skin, side, 0);
        // The column in which the game is lost.
        let [left, top] = side.corner(skin.handling.spawn, VISIBLE as i32 - 1);
        let above = if skin.has_trays { side.cell()[1] } else { 0 };
        canvas.fill([left + 8, top - above - 10, side.cell()[0] - 16, 4], [200, 90, 100]);
        canvas
            .fill([side.field[0], top - above, side.field[2], above], mix(skin.wall, [0; 3], 0.35));
        for &[left, top, width, height] in &side.next {
            canvas.fill([left - 4, top - 4, width + 8, height + 8], skin.behind_next);
        }
        font::write(
            &mut canvas,
            "NEXT",
            [side.next[0][0], side.next[0][1] - 9 * dot - 1],
            dot,
            label,
        );
    }
    let [left, _, top] = skin.notes;
    font::write(&mut canvas, "SCORE", [left, top], dot, label);
    font::write(&mut canvas, "BEST", [left, top + 22 * dot], dot, label);
    canvas
}

/// Redraws the parts of the background that move, as they are in this frame.
pub(super) fn moving(canvas: &mut Canvas, skin: &Skin, frame: i32) {
    if skin.pattern == Pattern::Stripes {
        skin.sides().for_each(|side| pattern(canvas, skin, side, frame));
    }
}

fn pattern(canvas: &mut Canvas, skin: &Skin, side: &Side, frame: i32) {
    let ([across, down], [first, second]) = (side.cell(), skin.panel);
    let either = |odd: bool| if odd { second } else { first };
    match skin.pattern {
        Pattern::Plain => canvas.fill(side.field, first),
        Pattern::Checks => {
            shade(canvas, side.field, |x, y| either((x / across + y / down) % 2 == 0))
        }
        Pattern::Grid => shade(canvas, side.field, |x, y| either(x % across < 2 || y % down < 2)),
        Pattern::Stripes => shade(canvas, side.field, |x, y| either((x + y + frame / 2) & 16 == 0)),
        Pattern::Gradient => {
            let foot = mix(second, [0; 3], 0.45);
            shade(canvas, side.field, |_, y| mix(first, foot, y as f32 / side.field[3] as f32));
        }
        Pattern::Picture => {
            let random = &mut Random::stream(skin.seed, &[3]);
            let blots = [(); 14].map(|()| {
                let [x, y, radius] = [6.0, 12.0, 1.6].map(|most| most * random.unit());
                (
                    x,
                    y,
                    0.8 + radius,
                    hsv(
                        360.0 * random.unit(),
                        0.3 + 0.5 * random.unit(),
                        0.25 + 0.3 * random.unit(),
                    ),
                )
            });
            shade(canvas, side.field, |x, y| {
                let (x, y) = (x as f32 / across as f32, y as f32 / down as f32);
                blots.iter().fold(first, |ink, &(cx, cy, radius, blot)| {
                    mix(ink, blot, (3.0 * (radius - (x - cx).hypot(y - cy))).clamp(0.0, 1.0))
                })
            });
        }
    }
}

/// Fills an area with the ink for each of its pixels.
fn shade(canvas: &mut Canvas, [left, top, width, height]: Area, ink: impl Fn(i32, i32) -> Ink) {
    for y in 0..height {
        let line = &mut canvas.pixels[(top + y) as usize * canvas.width + left as usize..];
        (0..width).zip(line).for_each(|(x, pixel)| *pixel = pack(ink(x, y)));
    }
}
