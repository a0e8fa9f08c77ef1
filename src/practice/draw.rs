//! Draws the game.

use super::analog::Analog;
use super::canvas::{Area, Canvas, Ink, mix};
use super::font;
use super::game::{Game, POP, Phase, ROW, SETTLE};
use super::sprite::Sprite;
use crate::puyo::{Cell, Pair, VISIBLE, WIDTH};
use crate::text::named;

/// The window's width and height.
pub(crate) const SIZE: [usize; 2] = [400, 520];
const CELL: i32 = 40;
const FIELD: Area = [20, 20, CELL * WIDTH as i32, CELL * VISIBLE as i32];
const NEXT: [Area; 2] = [[284, 52, CELL, 2 * CELL], [336, 92, CELL, 2 * CELL]];

// The frames after a new pair by which the old NEXT has left, the new one starts to come, and is in.
const SLID_OUT: u32 = 2;
const SLIDES_IN: u32 = 14;
const SLID_IN: u32 = 17;

const WALL: Ink = [58, 62, 84];
const PANEL: Ink = [24, 26, 38];
const TEXT: Ink = [225, 228, 240];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Clean,
    /// A console through an analog capture card.
    Analog,
}

named!(Look, "look", Clean = "clean", Analog = "analog");

impl Look {
    /// Red, green, blue, yellow and purple.
    fn inks(self) -> [Ink; 5] {
        match self {
            Self::Clean => {
                [[238, 62, 70], [70, 205, 90], [62, 122, 245], [248, 205, 50], [180, 90, 235]]
            }
            Self::Analog => {
                [[180, 0, 0], [50, 170, 50], [10, 25, 140], [145, 116, 25], [125, 25, 150]]
            }
        }
    }
}

pub(crate) struct Painter {
    inks: [Ink; 5],
    /// Indexed by a cell's code, with the flash of a popping piece in the empty cell's place.
    sprites: Vec<Sprite>,
    backdrop: Canvas,
    canvas: Canvas,
    analog: Option<Analog>,
}

impl Painter {
    pub(crate) fn new(look: Look, seed: u64) -> Self {
        let inks = look.inks();
        let mut sprites =
            vec![Sprite::piece(CELL, [250; 3], 1.0), Sprite::piece(CELL, [190, 195, 205], 0.55)];
        sprites.extend(inks.map(|ink| Sprite::piece(CELL, ink, 1.0)));
        let analog = (look == Look::Analog).then(|| Analog::new(seed));
        Self { inks, sprites, backdrop: backdrop(), canvas: backdrop(), analog }
    }

    pub(crate) fn paint(&mut self, game: &Game) -> &Canvas {
        self.canvas.pixels.copy_from_slice(&self.backdrop.pixels);
        self.stack(game);
        self.next(game);
        font::write(&mut self.canvas, &game.score.to_string(), [284, 402], 3, TEXT);
        font::write(&mut self.canvas, &game.best.to_string(), [284, 468], 3, TEXT);
        match game.phase {
            Phase::Falling { pose, fall, .. } => {
                // It sinks by half rows, as in the arcade game.
                let sunk = if fall >= ROW / 2 { CELL / 2 } else { 0 };
                let pair = game.queue.get(game.turn);
                for ((x, y), colour) in [((pose.x, pose.y), pair.axis), (pose.child(), pair.child)]
                {
                    let [left, top] = corner(x, y);
                    self.piece(Cell::Piece(colour), [left, top + sunk], FIELD);
                }
            }
            Phase::Over { .. } => font::write(&mut self.canvas, "GAME OVER", [35, 220], 6, TEXT),
            _ if game.links > 0 => {
                font::write(
                    &mut self.canvas,
                    &game.links.to_string(),
                    [284, 230],
                    10,
                    self.inks[3],
                );
                font::write(&mut self.canvas, "CHAIN", [284, 292], 4, TEXT);
            }
            _ => {}
        }
        match &mut self.analog {
            Some(analog) => analog.transmit(&self.canvas),
            None => &self.canvas,
        }
    }

    fn piece(&mut self, cell: Cell, corner: [i32; 2], clip: Area) {
        self.canvas.blit(&self.sprites[usize::from(cell.code())], corner, clip);
    }

    fn stack(&mut self, game: &Game) {
        // Pixels that a piece has still to fall.
        let lift = |x: usize, y: usize| match game.phase {
            Phase::Settling { drops, frame } => (i32::from(drops[x][y]) * CELL
                - (frame * frame * 13 / (SETTLE * SETTLE / 40)) as i32)
                .max(0),
            _ => 0,
        };
        let popping = |x: usize, y: usize| match game.phase {
            Phase::Popping { gone, frame } if gone[x] >> y & 1 == 1 => Some(frame),
            _ => None,
        };
        let cells = || {
            (0..WIDTH)
                .flat_map(|x| game.board.column(x).enumerate().map(move |(y, cell)| (x, y, cell)))
        };
        for (x, y, cell) in cells() {
            let Some(colour) = cell.colour() else { continue };
            let still =
                |x: usize, y: usize| y < VISIBLE && lift(x, y) == 0 && popping(x, y).is_none();
            let [left, top] = corner(x as i32, y as i32);
            let neck = [((x + 1, y), [CELL - 8, 12, 16, 18]), ((x, y + 1), [11, -8, 18, 16])];
            for ((other_x, other_y), [dx, dy, w, h]) in neck {
                if game.board.get(other_x, other_y) == cell
                    && still(x, y)
                    && still(other_x, other_y)
                {
                    let ink = mix(self.inks[colour as usize], [0; 3], 0.25);
                    self.canvas.fill_within([left + dx, top + dy, w, h], FIELD, ink);
                }
            }
        }
        for (x, y, cell) in cells() {
            let [left, top] = corner(x as i32, y as i32);
            match popping(x, y) {
                Some(frame) if frame > POP - 4 => {}
                Some(frame) if frame / 3 % 2 == 1 => self.piece(Cell::Empty, [left, top], FIELD),
                _ => self.piece(cell, [left, top - lift(x, y)], FIELD),
            }
        }
    }

    fn next(&mut self, game: &Game) {
        for (place, area) in NEXT.into_iter().enumerate() {
            let (pair, offset): (Pair, i32) = match game.age {
                age if age < SLID_OUT => {
                    (game.queue.get(game.turn + place), -CELL * (age as i32 + 1) * 2 / 3)
                }
                age if age < SLIDES_IN => continue,
                age => (
                    game.queue.get(game.turn + place + 1),
                    SLID_IN.saturating_sub(age) as i32 * CELL / 2,
                ),
            };
            self.piece(Cell::Piece(pair.child), [area[0], area[1] + offset], area);
            self.piece(Cell::Piece(pair.axis), [area[0], area[1] + CELL + offset], area);
        }
    }
}

fn corner(x: i32, y: i32) -> [i32; 2] {
    [FIELD[0] + x * CELL, FIELD[1] + (VISIBLE as i32 - 1 - y) * CELL]
}

fn backdrop() -> Canvas {
    let mut canvas = Canvas::new(SIZE, WALL);
    for (x, y) in (0..WIDTH as i32).flat_map(|x| (0..VISIBLE as i32).map(move |y| (x, y))) {
        let [left, top] = corner(x, y);
        canvas.fill(
            [left, top, CELL, CELL],
            mix(PANEL, WALL, if (x + y) % 2 == 0 { 0.0 } else { 0.14 }),
        );
    }
    // The column in which the game is lost.
    canvas.fill([corner(2, 0)[0] + 8, FIELD[1] - 10, CELL - 16, 4], [200, 90, 100]);
    for [left, top, width, height] in NEXT {
        canvas.fill([left - 4, top - 4, width + 8, height + 8], PANEL);
    }
    for (label, top) in [("NEXT", 24), ("SCORE", 380), ("BEST", 446)] {
        font::write(&mut canvas, label, [284, top], 3, mix(WALL, TEXT, 0.6));
    }
    canvas
}
