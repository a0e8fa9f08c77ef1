//! Draws the Puyo practice game.

use super::analog::Analog;
use super::faults::Fault;
use super::game::{Buttons, FULL_ROW, Options, POP, Phase, PracticeGame, SETTLE};
use super::scenery::{self, TEXT};
use super::skin::{Ghost, Side, Skin, Slide};
use super::sparring::Sparring;
use super::tray::TrayIcons;
use crate::base::random::Random;
use crate::puyo::{Cell, Pair, VISIBLE, WIDTH};
use crate::render::canvas::{Area, Canvas, Ink, Sprite, mix};
use crate::render::font;
use crate::render::inks::FLASH;
use crate::render::puyo_pieces::{piece, ring};
use std::time::Duration;

// The frames after a new pair by which the old NEXT has left, the new one starts to come, and is in.
const SLID_OUT: u32 = 2;
const SLIDES_IN: u32 = 14;
const SLID_IN: u32 = 17;

/// Sprites of one size, indexed by a cell's code, with the flash of a popping piece in the empty
/// cell's place.
struct Sprites(Vec<Sprite>);

impl Sprites {
    fn new(skin: &Skin, size: [i32; 2]) -> Self {
        let inks = [(FLASH, 1.0), skin.garbage].into_iter().chain(skin.inks.map(|ink| (ink, 1.0)));
        Self(inks.map(|(ink, opacity)| piece(size, ink, opacity, skin.style)).collect())
    }

    fn draw(&self, canvas: &mut Canvas, cell: Cell, corner: [i32; 2], clip: Area) {
        canvas.blit(&self.0[usize::from(cell.code())], corner, clip);
    }
}

/// The sprites and the background of a skin, which are drawn once.
struct Art {
    skin: Skin,
    pieces: Sprites,
    /// The sprites for each NEXT box.
    previews: Vec<Sprites>,
    /// A landing mark for each colour, if the skin has such marks.
    ghosts: Vec<Sprite>,
    icons: TrayIcons,
    scenery: Canvas,
}

pub(crate) struct Painter {
    art: Art,
    canvas: Canvas,
    analog: Option<Analog>,
    /// The other field's game, and the random numbers that press its buttons.
    rival: Option<(PracticeGame, Random)>,
    frames: i32,
}

impl Painter {
    pub(crate) fn new(skin: &Skin, seed: u64) -> Self {
        let (cell, scenery) = (skin.own.cell(), scenery::still(skin));
        let ghost = |ink: Ink| {
            Some(match skin.ghost? {
                Ghost::Dot => ring(cell, ink, 0.0, 0.3),
                Ghost::Ring => ring(cell, ink, 0.72, 0.88),
                Ghost::Faint => piece(cell, ink, 1.0, skin.style).faded(0.35),
            })
        };
        let previews = skin.own.next.iter().map(|area| Sprites::new(skin, [area[2], area[3] / 2]));
        let art = Art {
            pieces: Sprites::new(skin, cell),
            previews: previews.collect(),
            ghosts: skin.inks.into_iter().filter_map(ghost).collect(),
            icons: TrayIcons::new(skin),
            scenery: scenery.clone(),
            skin: skin.clone(),
        };
        // As in a real match, both players are dealt the same pairs.
        let rival = || {
            (
                PracticeGame::new(Options { handling: skin.handling, ..Options::plain(seed) }),
                Random::new(seed),
            )
        };
        let (analog, rival) =
            (skin.analog.then(|| Analog::new(seed, skin.size)), skin.rival.is_some().then(rival));
        Self { art, canvas: scenery, analog, rival, frames: 0 }
    }

    #[cfg(test)]
    pub(crate) fn paint(&mut self, game: &PracticeGame) -> &Canvas {
        self.paint_with(game, None)
    }

    /// With a sparring partner, the skin must be one for two.
    pub(crate) fn paint_with(
        &mut self,
        game: &PracticeGame,
        partner: Option<&Sparring>,
    ) -> &Canvas {
        let (art, canvas, skin) = (&self.art, &mut self.canvas, &self.art.skin);
        self.frames = (self.frames + 1) % (1 << 20);
        canvas.pixels.copy_from_slice(&art.scenery.pixels);
        scenery::moving(canvas, skin, self.frames);
        art.side(canvas, &skin.own, game);
        if let Some((partner, side)) = partner.zip(skin.rival.as_ref()) {
            art.side(canvas, side, &partner.game);
            art.contest(canvas, [&skin.own, side], partner);
        } else if let (Some((rival, random)), Some(side)) = (&mut self.rival, &skin.rival) {
            let [left, right, down, cw] =
                [0.07, 0.07, 0.12, 0.02].map(|share| random.chance(share));
            rival.step(Duration::ZERO, Buttons { left, right, down, cw, ..Buttons::default() });
            art.side(canvas, side, rival);
        }
        art.notes(canvas, game, partner.is_none());
        if skin.scanlines {
            canvas.tone(|y| y % 2 == 1, 0.6, 0.0);
        }
        if skin.tone != (1.0, 0.0) {
            canvas.tone(|_| true, skin.tone.0, skin.tone.1);
        }
        match game.fault() {
            Some(Fault::Dim) => canvas.tone(|_| true, 0.55, 0.0),
            Some(Fault::Wash) => canvas.tone(|_| true, 0.65, 85.0),
            _ => {}
        }
        match &mut self.analog {
            Some(analog) => analog.transmit(&self.canvas),
            None => &self.canvas,
        }
    }
}

impl Art {
    fn side(&self, canvas: &mut Canvas, side: &Side, game: &PracticeGame) {
        self.stack(canvas, side, game);
        self.next(canvas, side, game);
        let Phase::Falling { pose, fall, .. } = game.phase else { return };
        let steps = self.skin.steps;
        let sunk = (fall as i32 * steps / FULL_ROW as i32) * side.cell()[1] / steps;
        let pair = game.pairs[0];
        let halves = [((pose.x, pose.y), pair.axis), (pose.child(), pair.child)];
        for ((x, y), colour) in halves.into_iter().filter(|_| !self.ghosts.is_empty()) {
            let above = halves.iter().any(|&(other, _)| other == (x, y - 1));
            let row = game.board.height(x as usize) as i32 + i32::from(above);
            canvas.blit(&self.ghosts[colour as usize], side.corner(x, row), side.field);
        }
        for ((x, y), colour) in halves {
            let [left, top] = side.corner(x, y);
            self.pieces.draw(canvas, Cell::Piece(colour), [left, top + sunk], side.field);
        }
    }

    /// The trays, the rounds that each side has won, and the result of the last one.
    fn contest(&self, canvas: &mut Canvas, sides: [&Side; 2], partner: &Sparring) {
        let dot = self.skin.dot();
        for (number, side) in sides.into_iter().enumerate() {
            self.icons.draw(canvas, side, partner.trays.over[number].total());
            let wins = format!("WINS {}", partner.wins[number]);
            font::write(
                canvas,
                &wins,
                [side.field[0], side.field[1] + side.field[3] + 2],
                dot,
                TEXT,
            );
            if let Some((lost, _)) = partner.result {
                let words = match lost {
                    [true, true] => "  DRAW",
                    _ if lost[number] => "  LOSE",
                    _ => "   WIN",
                };
                let ([left, top], across) = (side.corner(0, 6), side.cell()[0]);
                font::write(canvas, words, [left + 3 * across / 8, top], 3 * across / 20, TEXT);
            }
        }
    }

    fn notes(&self, canvas: &mut Canvas, game: &PracticeGame, is_solo: bool) {
        let (skin, dot) = (&self.skin, self.skin.dot());
        let [left, chain, score] = skin.notes;
        font::write(canvas, &game.score.to_string(), [left, score + 7 * dot + 1], dot, TEXT);
        font::write(canvas, &game.best.to_string(), [left, score + 29 * dot + 1], dot, TEXT);
        if game.links > 0 && !matches!(game.phase, Phase::Falling { .. } | Phase::Over { .. }) {
            font::write(canvas, &game.links.to_string(), [left, chain], 3 * dot + 1, skin.inks[3]);
            font::write(canvas, "CHAIN", [left, chain + 20 * dot + 2], dot + 1, TEXT);
        }
        let (words, row, ink) = match (game.phase, game.fault()) {
            (_, Some(Fault::Pause)) => ("  PAUSE", 6, TEXT),
            (Phase::Over { .. }, _) if is_solo => ("GAME OVER", 6, TEXT),
            (_, Some(Fault::Banner)) => ("ALL CLEAR", 8, skin.inks[3]),
            _ => return,
        };
        let ([left, top], [across, down]) = (skin.own.corner(0, row), skin.own.cell());
        if ink != TEXT {
            canvas.fill(
                [left + across / 4, top - down / 4, 11 * across / 2, 5 * down / 4],
                mix(ink, [0; 3], 0.3),
            );
        }
        font::write(canvas, words, [left + 3 * across / 8, top], 3 * across / 20, ink);
    }

    fn stack(&self, canvas: &mut Canvas, side: &Side, game: &PracticeGame) {
        let [across, down] = side.cell();
        // Pixels that a piece has still to fall.
        let lift = |x: usize, y: usize| match game.phase {
            Phase::Settling { drops, frame } => {
                let fallen = (frame * frame) as i32 * 13 * down / (SETTLE * SETTLE * 4 / 5) as i32;
                (i32::from(drops[x][y]) * down - fallen).max(0)
            }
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
        for (x, y, cell) in cells().filter(|_| self.skin.joined) {
            let Some(colour) = cell.colour() else { continue };
            let still =
                |x: usize, y: usize| y < VISIBLE && lift(x, y) == 0 && popping(x, y).is_none();
            let [left, top] = side.corner(x as i32, y as i32);
            // In fortieths of a cell.
            let necks = [((x + 1, y), [32, 12, 16, 18]), ((x, y + 1), [11, -8, 18, 16])];
            for ((other_x, other_y), [dx, dy, w, h]) in necks {
                if game.board.get(other_x, other_y) == cell
                    && still(x, y)
                    && still(other_x, other_y)
                {
                    let neck = [
                        left + dx * across / 40,
                        top + dy * down / 40,
                        w * across / 40,
                        h * down / 40,
                    ];
                    canvas.fill_within(
                        neck,
                        side.field,
                        mix(self.skin.inks[colour as usize], [0; 3], 0.25),
                    );
                }
            }
        }
        for (x, y, cell) in cells() {
            let [left, top] = side.corner(x as i32, y as i32);
            match popping(x, y) {
                Some(frame) if frame > POP - 4 => {}
                Some(frame) if frame / 3 % 2 == 1 => {
                    self.pieces.draw(canvas, Cell::Empty, [left, top], side.field)
                }
                _ => self.pieces.draw(canvas, cell, [left, top - lift(x, y)], side.field),
            }
        }
    }

    fn next(&self, canvas: &mut Canvas, side: &Side, game: &PracticeGame) {
        for (place, (&area, sprites)) in side.next.iter().zip(&self.previews).enumerate() {
            let ([left, top, _, height], age) = (area, game.age.min(SLID_IN) as i32);
            let mut show = |pair: Pair, offset: i32| {
                sprites.draw(canvas, Cell::Piece(pair.child), [left, top + offset], area);
                sprites.draw(
                    canvas,
                    Cell::Piece(pair.axis),
                    [left, top + height / 2 + offset],
                    area,
                );
            };
            let [old, new] = [0, 1].map(|later| game.pairs[place + later]);
            match self.skin.slide {
                Slide::Blank if game.age < SLID_OUT => show(old, -height * (age + 1) / 3),
                Slide::Blank if game.age < SLIDES_IN => {}
                Slide::Blank => show(new, (SLID_IN as i32 - age) * height / 4),
                Slide::AtOnce => show(new, 0),
                Slide::Scroll => {
                    let risen = height * age / SLID_IN as i32;
                    show(old, -risen);
                    show(new, height - risen);
                }
            }
        }
    }
}
