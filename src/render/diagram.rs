//! Draws a board as a small picture, for the hint window and for GIFs.

pub(crate) use super::canvas::Canvas;
use super::canvas::{Area, Ink, Sprite, mix};
use super::font;
use super::inks::{FLASH, FLOOR, GARBAGE, PIECES, WALL};
use super::puyo_pieces::{Style, piece};
use crate::puyo::{Board, Cell, CellNumbers, CellSet, HEIGHT, Pair, Placement, VISIBLE, WIDTH};

/// The lines of a caption that are shown.
const LINES: i32 = 3;
/// The picture's width in cells: the field, NEXT and the margins. 24 letters or more fit a line.
const ACROSS: i32 = 9;

const TEXT: Ink = [240, 242, 250];
/// Indexed by a cell's code, with the flash of a popping piece in the empty cell's place.
const INKS: [Ink; 7] = {
    let [red, green, blue, yellow, purple] = PIECES;
    [FLASH, GARBAGE, red, green, blue, yellow, purple]
};

/// What a diagram shows. `Scene::default()` is an empty field.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scene {
    pub board: Board,
    /// A pair that is drawn in outline where it will land.
    pub ghost: Option<(Pair, Placement)>,
    /// A pair in mid-air, and the row of its axis, with row 0 on the floor.
    pub falling: Option<(Pair, Placement, usize)>,
    /// The cells that flash white.
    pub popping: CellSet,
    /// The step at which each piece will pop, or 0.
    pub links: CellNumbers,
    /// The coming pairs, of which the first three are shown.
    pub next: Vec<Pair>,
    /// Up to three lines of 24 letters.
    pub caption: Vec<String>,
}

/// Paints scenes at one size, and keeps its sprites between them.
pub(crate) struct Painter {
    /// The side of a cell, in pixels.
    side: i32,
    solid: [Sprite; 7],
    faint: [Sprite; 7],
    canvas: Canvas,
}

impl Painter {
    /// A painter for cells of `side` pixels, 12 to 96. Text is sharpest at a multiple of 12.
    pub(crate) fn new(side: usize) -> Self {
        let side = side.clamp(12, 96) as i32;
        let height = (HEIGHT as i32 + 1) * side + LINES * 7 * (side / 12);
        Self {
            side,
            solid: INKS.map(|ink| piece([side; 2], ink, 1.0, Style::USUAL)),
            faint: INKS.map(|ink| piece([side; 2], ink, 0.45, Style::USUAL)),
            canvas: Canvas::new([ACROSS * side, height].map(|length| length as usize), WALL),
        }
    }

    /// The width and height of every picture that it paints.
    pub(crate) fn size(&self) -> [usize; 2] {
        [self.canvas.width, self.canvas.height]
    }

    pub(crate) fn paint(&mut self, scene: &Scene) -> &Canvas {
        self.canvas.fill(self.canvas.whole(), WALL);
        let cells = || (0..WIDTH).flat_map(|x| (0..HEIGHT).map(move |y| (x, y)));
        for (x, y) in cells() {
            let shade = if y >= VISIBLE { 0.6 } else { 0.14 * ((x + y) % 2) as f32 };
            self.canvas.fill(self.cell(x, y), mix(FLOOR, WALL, shade));
            match scene.board.get(x, y) {
                Cell::Empty => {}
                _ if scene.popping[x] >> y & 1 == 1 => self.piece(Cell::Empty, self.cell(x, y)),
                cell => self.piece(cell, self.cell(x, y)),
            }
        }
        if let Some((pair, placement)) = scene.ghost {
            let mut landed = scene.board;
            landed.place(pair, placement);
            for (x, y) in cells().filter(|&(x, y)| landed.get(x, y) != scene.board.get(x, y)) {
                self.ghost(landed.get(x, y), self.cell(x, y));
            }
        }
        if let Some((pair, placement, row)) = scene.falling {
            let rise = [1, 0, -1, 0][placement.rot()];
            let child = (placement.child_x(), row.wrapping_add_signed(rise));
            for ((x, y), colour) in [((placement.x(), row), pair.axis), (child, pair.child)] {
                if y < HEIGHT {
                    self.piece(Cell::Piece(colour), self.cell(x, y));
                }
            }
        }
        for (x, y) in cells().filter(|&(x, y)| scene.links[x][y] > 0) {
            self.number(scene.links[x][y], self.cell(x, y));
        }
        self.next(&scene.next);
        let (side, dot) = (self.side, self.side / 12);
        for x in 0..WIDTH {
            let corner = [self.cell(x, 0)[0] + (side - 3 * dot) / 2, dot / 2];
            font::write(&mut self.canvas, &(x + 1).to_string(), corner, dot, mix(WALL, TEXT, 0.6));
        }
        for (line, text) in (0..LINES).zip(&scene.caption) {
            let top = side * HEIGHT as i32 + side * 5 / 6 + line * 7 * dot;
            font::write(&mut self.canvas, text, [side / 2, top], dot, TEXT);
        }
        &self.canvas
    }

    fn cell(&self, x: usize, y: usize) -> Area {
        let side = self.side;
        [side / 2 + side * x as i32, side / 2 + side * (HEIGHT - 1 - y) as i32, side, side]
    }

    fn piece(&mut self, cell: Cell, area: Area) {
        let sprites = if cell == Cell::Garbage { &self.faint } else { &self.solid };
        self.canvas.blit(&sprites[usize::from(cell.code())], [area[0], area[1]], area);
    }

    fn ghost(&mut self, cell: Cell, area @ [left, top, side, _]: Area) {
        let (code, edge) = (usize::from(cell.code()), side / 12);
        self.canvas.fill(area, mix(INKS[code], TEXT, 0.35));
        self.canvas.fill([left + edge, top + edge, side - 2 * edge, side - 2 * edge], FLOOR);
        self.canvas.blit(&self.faint[code], [left, top], area);
    }

    /// Writes a number on a dark plate, which hides the piece's eyes and leaves its colour showing.
    fn number(&mut self, number: u8, [left, top, side, _]: Area) {
        let (text, dot) = (number.to_string(), side / 12);
        let (width, height) = ((4 * text.len() as i32 + 1) * dot, 7 * dot);
        let [left, top] = [left + (side - width) / 2, top + (side - height) / 2];
        self.canvas.fill([left, top, width, height], FLOOR);
        font::write(&mut self.canvas, &text, [left + dot, top + dot], dot, TEXT);
    }

    fn next(&mut self, pairs: &[Pair]) {
        let (side, dot) = (self.side, self.side / 12);
        let left = side * WIDTH as i32 + side * 5 / 4;
        if !pairs.is_empty() {
            let corner = [left + (side - 15 * dot) / 2, side / 2 + 3 * dot];
            font::write(&mut self.canvas, "NEXT", corner, dot, mix(WALL, TEXT, 0.6));
        }
        for (place, pair) in (0..3).zip(pairs) {
            let top = side * 3 / 2 + place * side * 5 / 2;
            self.canvas.fill([left - dot, top - dot, side + 2 * dot, 2 * (side + dot)], FLOOR);
            self.piece(Cell::Piece(pair.child), [left, top, side, side]);
            self.piece(Cell::Piece(pair.axis), [left, top + side, side, side]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells in which a scene's picture differs from an empty field's.
    fn drawn(scene: &Scene) -> Vec<(usize, usize)> {
        let mut painter = Painter::new(24);
        let (empty, picture) =
            (painter.paint(&Scene::default()).clone(), painter.paint(scene).clone());
        let differs = |&(x, y): &(usize, usize)| {
            let [left, top, side, _] = painter.cell(x, y).map(|length| length as usize);
            let middle = (top + side * 3 / 4) * picture.width + left + side / 2;
            picture.pixels[middle] != empty.pixels[middle]
        };
        (0..WIDTH).flat_map(|x| (0..HEIGHT).map(move |y| (x, y))).filter(differs).collect()
    }

    #[test]
    fn a_ghost_s_halves_land_apart_and_a_falling_pair_hangs_together() {
        let (pair, placement) = ("RG".parse().unwrap(), Placement::new(0, 1).unwrap());
        let board = "B.....".parse().unwrap();
        let ghost = Scene { board, ghost: Some((pair, placement)), ..Scene::default() };
        assert_eq!(drawn(&ghost), [(0, 0), (0, 1), (1, 0)]);
        let falling = Scene { falling: Some((pair, placement, 9)), ..Scene::default() };
        assert_eq!(drawn(&falling), [(0, 9), (1, 9)]);
    }
}
