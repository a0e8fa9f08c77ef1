//! The game's window, laid out as on a phone: counters and the drag timer over the board.

use super::game::Game;
use crate::pad::Size;
use crate::practice::scenery::TEXT;
use crate::render::canvas::{Canvas, Ink, pack};
use crate::render::font;
use crate::render::pad::Stage;
use crate::vision::Rect;
use crate::vision::orbs::Grid;

/// The window's width and height, whatever the board's size.
pub(crate) const SIZE: [usize; 2] = [460, 520];
/// Five, six and seven cells all divide it.
const BOARD_WIDTH: u32 = 420;
const MARGIN: u32 = 20;
const BACKGROUND: Ink = [16, 18, 34];
/// The share of its brightness that a dimmed board keeps, of 256.
const DIMMED: u32 = 128;

/// Where the board is in the window.
pub(super) fn grid(size: Size) -> Grid {
    let height = BOARD_WIDTH / size.width() as u32 * size.height() as u32;
    Grid { rect: Rect::new(MARGIN, SIZE[1] as u32 - MARGIN - height, BOARD_WIDTH, height), size }
}

pub(crate) struct Painter {
    rect: Rect,
    stage: Stage,
    canvas: Canvas,
}

impl Painter {
    pub(crate) fn new(game: &Game) -> Self {
        let Grid { rect, size } = grid(game.options.size);
        let stage = Stage::new(size, rect.w / size.width() as u32);
        Self { rect, stage, canvas: Canvas::new(SIZE, BACKGROUND) }
    }

    pub(crate) fn paint(&mut self, game: &Game) -> &Canvas {
        let (canvas, [left, top]) =
            (&mut self.canvas, [self.rect.x, self.rect.y].map(|at| at as i32));
        canvas.fill([0, 0, SIZE[0] as i32, top], BACKGROUND);
        font::write(canvas, &format!("MOVE {}", game.turns + 1), [left, 24], 4, TEXT);
        font::write(canvas, &format!("COMBOS {}", game.combos), [left, 60], 5, TEXT);
        let time = game.time_left().unwrap_or(1.0);
        let ink = if time > 0.25 { [90, 220, 130] } else { [240, 80, 60] };
        canvas.fill([left, top - 26, (BOARD_WIDTH as f32 * time) as i32, 12], ink);

        let light = if game.is_dimmed() { DIMMED } else { 256 };
        for (y, row) in self.stage.paint(game.moment()).rows().enumerate() {
            let line = &mut canvas.pixels[(top as usize + y) * SIZE[0] + left as usize..];
            for (to, from) in line.iter_mut().zip(row) {
                *to = pack([0, 1, 2].map(|c| (u32::from(from[c]) * light / 256) as u8));
            }
        }
        canvas
    }
}
