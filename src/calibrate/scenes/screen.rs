//! Draws a made-up game's whole screen: its walls, one or two fields, NEXT boxes, trays and scores.

use super::dice::{Dice, darker, faded, lighter};
use super::field::{self, draw_piece};
use super::label::{Label, Shows};
use super::lettering::Lettering;
use super::sheet::{Area, Sheet, corners, grown};
use super::skin::Skin;
use super::texture::{Texture, anywhere, cartoons, star};
use crate::base::random::Random;
use tiny_skia::Color;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// A console's: the fields are holes in a tiled wall.
    Tiled,
    /// Thick frames in front of scenery.
    Framed,
    /// Bare panels on a simple background.
    Flat,
}

/// What the back of a field or a box is like.
#[derive(Clone, Copy)]
struct Backdrop {
    texture: Texture,
    colour: Color,
    contrast: f32,
    opacity: f32,
    seed: u64,
}

impl Backdrop {
    fn new(random: &mut Random, style: Style) -> Self {
        use Texture::*;
        let textures: &[Texture] = match style {
            Style::Tiled => {
                &[Tiles, Tiles, Tiles, Stones, Stones, Plain, Plain, Portrait, Grid, Checks]
            }
            Style::Framed => &[Portrait, Portrait, Portrait, Scenery, Plain, Gradient, Grid],
            Style::Flat => &[Plain, Plain, Grid, Checks, Gradient, Stripes, Scenery, Rings],
        };
        let colour = match random.below(if style == Style::Flat { 8 } else { 14 }) {
            0 => random.shade([0.0, 0.35], [0.65, 1.0]),
            1 => random.shade([0.2, 0.8], [0.4, 0.85]),
            2 => Color::BLACK,
            _ => random.shade([0.0, 1.0], [0.06, 0.45]),
        };
        let mut backdrop = Self {
            texture: random.pick(textures),
            colour,
            contrast: random.between(0.05, 1.0).powi(2) * 0.6 + 0.05,
            opacity: if style == Style::Framed { random.between(0.7, 1.15).min(1.0) } else { 1.0 },
            seed: random.next(),
        };
        if style == Style::Flat && random.chance(0.45) {
            // Frosted glass over the wall.
            (backdrop.colour, backdrop.opacity) = (Color::WHITE, random.between(0.35, 0.65));
            backdrop.texture = random.pick(&[Plain, Grid]);
        }
        backdrop
    }

    fn draw(&self, sheet: &mut Sheet, area: Area) {
        let mut back = sheet.blank([area[2], area[3]]);
        self.texture.cover(&mut back, &mut Random::new(self.seed), self.colour, self.contrast);
        sheet.paste(&back, area, self.opacity);
    }
}

/// Where a player's things are, as on the left of the screen.
struct Plan {
    field: Area,
    /// The top left of each NEXT pair, the scale of its pieces, and the share of their width that shows.
    next: Vec<([f32; 2], f32, f32)>,
    level_next: bool,
    width: f32,
    height: f32,
    two_players: bool,
}

impl Plan {
    fn new(random: &mut Random, style: Style) -> Self {
        let (left, top, gap) = match style {
            Style::Tiled => (
                random.pick(&[1.0, 1.0, 1.0, 0.5, 2.0]),
                random.pick(&[1.0, 1.0, 0.5, 2.0]),
                random.pick(&[6.0, 6.0, 6.0, 4.0, 2.0, 8.0]),
            ),
            Style::Framed => {
                (random.between(1.0, 4.5), random.between(1.2, 3.0), random.between(5.0, 10.0))
            }
            Style::Flat => {
                (random.between(0.2, 5.0), random.between(0.25, 3.0), random.between(4.5, 9.0))
            }
        };
        let off = if gap < 3.0 { 0.0 } else { random.between(0.15, 1.1) };
        let first = [left + 6.0 + off, top + random.between(-0.1, 2.1)];
        let small = random.between(0.6, 1.15).min(1.0);
        let second = match random.below(5) {
            _ if gap < 3.0 => Some(([first[0], first[1] + 3.0], 1.0, 1.0)),
            0 => None,
            1 if gap > 5.5 => Some((
                [first[0] + 1.0, first[1] + random.pick(&[1.0, 2.0])],
                1.0,
                random.between(0.3, 0.55),
            )),
            2 if gap > 5.5 => Some(([first[0] + 1.15, first[1] + random.unit()], small, 1.0)),
            3 => Some(([first[0] + 0.5, first[1] + 2.0], 1.0, 0.5)),
            _ => Some((
                [first[0] + random.between(0.0, 0.8), first[1] + random.between(2.1, 2.6)],
                small,
                1.0,
            )),
        };
        let two_players = random.chance(if style == Style::Flat { 0.35 } else { 0.85 });
        let level_next = gap > 5.5 && random.chance(0.04);
        Self {
            field: [left, top, 6.0, 12.0],
            next: [(first, 1.0, 1.0)].into_iter().chain(second.filter(|_| !level_next)).collect(),
            level_next,
            width: 2.0 * left + gap + if two_players { 12.0 } else { 6.0 },
            height: top
                + 12.0
                + if style == Style::Tiled {
                    random.pick(&[1.0, 1.0, 2.0])
                } else {
                    random.between(0.2, 3.5)
                },
            two_players,
        }
    }
}

struct Screen<'a> {
    sheet: Sheet,
    random: &'a mut Random,
    style: Style,
    plan: Plan,
    lettering: Lettering,
    colours: Vec<u8>,
}

/// The screen, with cells of `scale` pixels, and what is on it.
pub(super) fn draw(random: &mut Random, scale: f32) -> (Sheet, Vec<Label>) {
    use Texture::*;
    let style = random.pick(&[
        Style::Tiled,
        Style::Tiled,
        Style::Tiled,
        Style::Framed,
        Style::Framed,
        Style::Framed,
        Style::Flat,
        Style::Flat,
    ]);
    let plan = Plan::new(random, style);
    let pixel_art = random.chance(if style == Style::Tiled { 0.8 } else { 0.05 });
    let scale = if pixel_art && scale > 11.0 { 16.0 } else { scale.round() };
    let mut sheet = Sheet::new([plan.width, plan.height], scale, !pixel_art || scale < 16.0);
    let (walls, contrast): (&[Texture], _) = match style {
        Style::Tiled => (&[Tiles, Tiles, Tiles, Stones, Stones, Checks], random.between(0.3, 1.0)),
        Style::Framed => (
            &[Scenery, Scenery, Scenery, Scenery, Portrait, Rings, Plain],
            random.between(0.4, 1.0),
        ),
        Style::Flat => {
            (&[Plain, Plain, Gradient, Rings, Stripes, Scenery], random.between(0.05, 0.3))
        }
    };
    let colour = random.shade([0.0, 1.0], [if style == Style::Tiled { 0.3 } else { 0.05 }, 1.0]);
    random.pick(walls).cover(&mut sheet, random, colour, contrast);

    let mut backdrop = Backdrop::new(random, style);
    if style == Style::Flat && backdrop.opacity < 1.0 && random.chance(0.75) {
        cartoons(&mut sheet, random, 1.0);
    }
    if style == Style::Tiled && random.chance(0.5) {
        backdrop.colour = darker(random.near(colour, 0.2), random.between(0.4, 0.8));
    }
    let mut colours = vec![2, 3, 4, 5, 6];
    random.shuffle(&mut colours);
    colours.truncate(random.pick(&[3, 4, 4, 4, 5, 5]));
    let on_light = backdrop.colour.red() + backdrop.colour.green() + backdrop.colour.blue() > 1.7;
    let skin = Skin::new(random, &sheet, on_light);
    let lettering = Lettering::new(random);
    let mut screen = Screen { sheet, random, style, plan, lettering, colours };
    screen.middle(backdrop);
    let mirrored = screen.random.chance(0.25);
    let sides: &[bool] = if screen.plan.two_players { &[false, true] } else { &[mirrored] };
    let manner = screen.random.next();
    let labels = sides.iter().map(|&right| screen.side(right, &skin, backdrop, manner)).collect();
    (screen.sheet, labels)
}

impl Screen<'_> {
    /// The panels, text and ornaments between the fields.
    fn middle(&mut self, backdrop: Backdrop) {
        let Self { sheet, random, plan, .. } = self;
        let [left, top] = [plan.field[0] + 6.0, plan.field[1]];
        let gap = plan.width - plan.field[0] - left - if plan.two_players { 6.0 } else { 0.0 };
        let (wall, mut y) = (random.pick(&[0.5, 0.5, 1.0]), top + random.pick(&[0.0, 1.0]));
        while y < top + 11.0 && gap > 3.0 {
            let height = (random.count(1, 5) as f32).min(top + 12.0 - y);
            let panel = [left + wall, y, gap - 2.0 * wall, height];
            if random.chance(if self.style == Style::Tiled { 0.75 } else { 0.25 }) {
                backdrop.draw(sheet, panel);
            }
            if random.chance(0.6) {
                let width = random.between(1.0, panel[2]);
                let line = [
                    panel[0] + random.unit() * (panel[2] - width),
                    y + random.unit() * (height - 1.0),
                    width,
                    random.between(0.5, 1.0),
                ];
                Lettering::new(random).write(sheet, random, line);
            }
            y += height + random.pick(&[0.5, 1.0]);
        }
        for _ in 0..random.pick(&[0, 0, 3, 12]) {
            let outline =
                star(anywhere(sheet, random), random.between(0.15, 0.6), random.count(3, 9));
            sheet.fill(&outline, random.shade([0.5, 1.0], [0.7, 1.0]));
        }
    }

    /// `manner` seeds the choices that are the same for both players.
    fn side(&mut self, right: bool, skin: &Skin, mut backdrop: Backdrop, manner: u64) -> Label {
        let (width, manner) = (self.plan.width, &mut Random::new(manner));
        let scale = self.sheet.scale;
        let placed = |[x, y, w, h]: Area| {
            let [x, y] =
                [if right { width - x - w } else { x }, y].map(|at| (at * scale).round() / scale);
            [x, y, w, h]
        };
        let area = placed(self.plan.field);
        let trim = self.random.shade([0.3, 1.0], [0.4, 1.0]);
        if self.style == Style::Framed {
            (backdrop.seed, backdrop.colour) =
                (self.random.next(), self.random.near(backdrop.colour, 0.3));
            self.frame(area, right, trim, manner);
        } else if manner.chance(0.25) {
            let border = manner.any_colour();
            self.sheet.outline(&corners(grown(area, 0.1)), manner.between(0.05, 0.3), border);
        }
        let padding = if self.style != Style::Tiled && manner.chance(0.5) {
            manner.between(0.0, 0.14)
        } else {
            0.0
        };
        backdrop.draw(&mut self.sheet, grown(area, padding));
        if self.style == Style::Tiled && manner.chance(0.4) {
            let shadow = faded(Color::BLACK, manner.between(0.3, 0.7));
            self.sheet.rect([area[0], area[1], manner.pick(&[0.25, 0.5]), 12.0], shadow);
            self.sheet.rect([area[0], area[1], 6.0, manner.pick(&[0.0, 0.25, 0.5])], shadow);
        }
        self.tray(area, skin, backdrop, manner);

        // Another game may be played on this side, as in Puyo against Tetris.
        let shows = if self.random.chance(0.05) {
            super::other_games::blocks(&mut self.sheet, self.random, area);
            Shows::Decoy
        } else {
            let mut layer = self.sheet.blank([6.0, 12.0]);
            let codes = field::play(&mut layer, self.random, skin, &self.colours);
            self.sheet.paste(&layer, area, 1.0);
            Shows::Field(codes)
        };
        if manner.chance(0.7) {
            let (length, height) = (manner.between(2.0, 5.5), manner.between(0.5, 1.1));
            let corner = [
                area[0] + manner.unit() * (6.2 - length),
                area[1] + 12.0 + manner.between(-0.05, 0.3),
            ];
            self.lettering.write(
                &mut self.sheet,
                self.random,
                [corner[0], corner[1], length, height],
            );
        }
        let boxes = Backdrop {
            texture: Texture::Plain,
            colour: if self.style == Style::Framed { trim } else { manner.any_colour() },
            opacity: 1.0,
            ..backdrop
        };
        let boxes = if manner.chance(if self.style == Style::Framed { 0.2 } else { 0.7 }) {
            backdrop
        } else {
            boxes
        };
        let next = self.next(skin, boxes, manner, placed, right);
        Label { area, shows, next }
    }

    fn frame(&mut self, area: Area, right: bool, colour: Color, manner: &mut Random) {
        let mut outline = corners(grown(area, manner.between(0.15, 0.55)));
        let (rise, slant) = (manner.between(0.0, 0.9), manner.between(0.0, 0.7));
        outline[usize::from(right)][1] -= rise * 0.4;
        outline[usize::from(!right)][1] -= rise * 0.4 + slant;
        let foot = manner.between(0.0, 0.9);
        outline[2..].iter_mut().for_each(|corner| corner[1] += foot);
        let ends = [
            ([0.0, area[1]], colour),
            ([0.0, area[1] + 12.0], lighter(colour, manner.unit() * 0.5)),
        ];
        let [top, bottom] = ends.map(|(at, colour)| (at, faded(colour, 0.92)));
        self.sheet.shade(&outline, super::sheet::gradient(top, bottom));
        let edge = manner.pick(&[Color::WHITE, Color::WHITE, darker(colour, 0.6)]);
        self.sheet.outline(&outline, manner.between(0.0, 0.14), edge);
    }

    /// The garbage that waits above the field, in a box of its own or not.
    fn tray(
        &mut self,
        [left, top, ..]: Area,
        skin: &Skin,
        backdrop: Backdrop,
        manner: &mut Random,
    ) {
        let y =
            top - 1.0 - if self.style == Style::Tiled { 0.0 } else { manner.between(0.05, 0.45) };
        if self.style == Style::Flat && y < top - 1.2 && manner.chance(0.5) {
            backdrop.draw(&mut self.sheet, [left, y, 6.0, 1.0]);
        }
        let (icons, size) =
            (self.random.pick(&[0, 0, 0, 0, 1, 3, 6]), self.random.between(0.6, 1.0));
        for x in (0..icons).map(|icon| left + icon as f32 * size) {
            draw_piece(&mut self.sheet, &skin.pieces[0].sprites[0], [x, y], [size; 2], 1.0);
        }
    }

    /// Draws the NEXT boxes, and returns the area and the code of each half.
    fn next(
        &mut self,
        skin: &Skin,
        backdrop: Backdrop,
        manner: &mut Random,
        placed: impl Fn(Area) -> Area,
        right: bool,
    ) -> Vec<(Area, u8)> {
        let (margin, edged) = (manner.pick(&[0.0, 0.1, 0.25]), manner.chance(0.4));
        let [across, down] = if self.plan.level_next { [2.0, 1.0] } else { [1.0, 2.0] };
        let boxes = self.plan.next.iter().map(|&([x, y], scale, shown)| {
            (placed([x, y, across * scale * shown.max(0.5), down * scale]), scale, shown)
        });
        let (boxes, mut halves): (Vec<_>, _) = (boxes.collect(), Vec::new());
        for &(area, ..) in boxes.iter().filter(|_| edged) {
            self.sheet.outline(&corners(grown(area, margin)), 0.16, Color::WHITE);
        }
        boxes.iter().for_each(|&(area, ..)| backdrop.draw(&mut self.sheet, grown(area, margin)));
        for ([x, y, w, h], scale, shown) in boxes {
            let (is_empty, size) =
                (self.random.chance(0.1), scale * manner.between(0.85, 1.1).min(1.0));
            // What is hidden of a pair lies away from the field.
            let clip = [
                if right { x + w - across * scale * shown } else { x },
                y,
                across * scale * shown,
                h,
            ];
            let mut layer = self.sheet.blank([clip[2], h]);
            for half in [0.0, 1.0] {
                let step =
                    if self.plan.level_next { [half * scale, 0.0] } else { [0.0, half * scale] };
                let code = if is_empty { 0 } else { self.random.pick(&self.colours) };
                let hidden = if right { scale * (1.0 - shown) } else { 0.0 };
                let corner = [step[0] - hidden, step[1]].map(|at| at + (scale - 1.0) / 2.0);
                if code > 0 {
                    draw_piece(
                        &mut layer,
                        &skin.pieces[usize::from(code) - 1].sprites[0],
                        corner,
                        [size; 2],
                        1.0,
                    );
                }
                halves.push(([x + step[0], y + step[1], w / across, h / down], code));
            }
            if shown < 1.0 && manner.chance(0.6) {
                let mut post = self.sheet.blank([0.8, h + 1.0]);
                let colour = manner.shade([0.2, 0.9], [0.3, 0.8]);
                Texture::Tiles.cover(&mut post, manner, colour, 0.6);
                let left = if right { clip[0] - 0.8 } else { clip[0] + clip[2] };
                self.sheet.paste(&post, [left, y - 0.5, 0.8, h + 1.0], 1.0);
            }
            self.sheet.paste(&layer, clip, 1.0);
        }
        halves
    }
}
