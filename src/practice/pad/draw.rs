//! The game's window, laid out as on a phone: counters and the drag timer over the board.

use super::game::{BOARD_BOTTOM, BOARD_WIDTH, Game, MARGIN, grid};
use crate::practice::scenery::TEXT;
use crate::render::canvas::{Canvas, Ink};
use crate::render::font;
use crate::render::pad::BoardPainter;
use crate::vision::Rect;
use crate::vision::orbs::Grid;

/// The window's width and height, whatever the board's size.
pub(crate) const SIZE: [usize; 2] =
    [(BOARD_WIDTH + 2 * MARGIN) as usize, (BOARD_BOTTOM + MARGIN) as usize];
const BACKGROUND: Ink = [16, 18, 34];
/// The share of its brightness that a dimmed board keeps.
const DIMMED: f32 = 0.5;

pub(crate) struct Painter {
    rect: Rect,
    board: BoardPainter,
    canvas: Canvas,
}

impl Painter {
    pub(crate) fn new(game: &Game) -> Self {
        let Grid { rect, size } = grid(game.options.size);
        let board = BoardPainter::new(size, rect.w / size.width() as u32);
        Self { rect, board, canvas: Canvas::new(SIZE, BACKGROUND) }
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

        let mut board = self.board.paint(game.moment());
        if game.is_dimmed() {
            board.tone(|_| true, DIMMED, 0.0);
        }
        canvas.paste(&board, [left as usize, top as usize]);
        canvas
    }
}
