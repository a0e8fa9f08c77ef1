//! Draws a random moment of play in one field, and says what each cell holds.

use super::dice::{Dice, darker, faded, hsv, lighter};
use super::lettering::banner;
use super::sheet::{Point, Sheet, ellipse};
use super::skin::{SPAN, Skin};
use super::texture::{anywhere, star};
use crate::base::random::Random;
use crate::puyo::{VISIBLE, WIDTH};
use tiny_skia::Color;

/// Each cell's code, row by row from the top: 0 is empty, 1 garbage, and 2 to 6 the colours.
pub(super) type Codes = [[u8; WIDTH]; VISIBLE];

/// A falling piece belongs to the row below once it has sunk this far. Many games move it by half
/// rows, so the line must not lie at one half.
const SUNK: f32 = 0.3;

/// Draws a piece whose cell has its top left at `corner`, scaled about the middle of its base.
pub(super) fn draw_piece(
    sheet: &mut Sheet,
    sprite: &Sheet,
    [x, y]: Point,
    scale: [f32; 2],
    opacity: f32,
) {
    let [w, h] = scale.map(|scale| scale * SPAN);
    let middle = y + 0.5 + if scale[0] == scale[1] { 0.0 } else { 0.45 * (1.0 - scale[1]) };
    sheet.paste(sprite, [x + 0.5 - w / 2.0, middle - h / 2.0, w, h], opacity);
}

/// `sheet` is the field, with its backdrop drawn. `colours` are the codes that this game deals.
pub(super) fn play(sheet: &mut Sheet, random: &mut Random, skin: &Skin, colours: &[u8]) -> Codes {
    let mut codes = stacks(random, colours);
    let heights: [usize; WIDTH] =
        std::array::from_fn(|x| codes.iter().filter(|row| row[x] != 0).count());
    if random.chance(0.45) {
        death_cross(sheet, random);
    }
    let has_banner = random.chance(0.3);
    let banner_in_front = has_banner && random.chance(0.4);
    if has_banner && !banner_in_front {
        banner(sheet, random);
    }
    let mut falling = Vec::new();
    match random.below(10) {
        0 => falling = after_a_pop(random, &mut codes),
        1 if random.chance(0.6) => {
            let (top, share) = (random.between(-2.0, 6.0), random.between(0.2, 1.2));
            for (x, row) in (0..WIDTH).flat_map(|x| (0..3).map(move |row| (x, row))) {
                let y = top + row as f32;
                if y + 1.0 < (VISIBLE - heights[x]) as f32
                    && random.chance(share / (3 - row) as f32)
                {
                    falling.push(([x as f32, y], 1));
                }
            }
        }
        1 | 2 => {}
        _ => falling = pair(sheet, random, skin, colours, &heights),
    }
    draw_stacks(sheet, random, skin, &codes);
    for ([x, y], code) in falling {
        let piece = &skin.pieces[usize::from(code) - 1];
        if code > 1 && random.chance(0.15) {
            sheet.disc([x + 0.5, y + 0.5], 0.53, Color::WHITE);
        }
        draw_piece(sheet, &piece.sprites[0], [x, y], [1.0; 2], 1.0);
        let row = (y + 1.0 - SUNK).floor();
        if (0.0..VISIBLE as f32).contains(&row) {
            codes[row as usize][(x.round() as usize).min(WIDTH - 1)] = code;
        }
    }
    if random.chance(0.2) {
        sparks(sheet, random, skin);
    }
    if banner_in_front {
        banner(sheet, random);
    }
    codes
}

fn stacks(random: &mut Random, colours: &[u8]) -> Codes {
    let (usual, spread) = match random.below(12) {
        0 => (-9.0, 0.0),
        1 | 2 => (random.between(-1.0, 2.0), 2.5),
        3 => (random.between(11.0, 15.0), 2.0),
        _ => (random.between(2.0, 11.0), random.between(1.0, 6.0)),
    };
    let (garbage, buried_from) = match random.below(5) {
        0 | 1 => (0.0, VISIBLE),
        2 | 3 => (random.between(0.03, 0.3), VISIBLE),
        _ => (0.1, random.below(7)),
    };
    let (mut codes, clumping) = ([[0; WIDTH]; VISIBLE], random.between(0.0, 0.5));
    for x in 0..WIDTH {
        for height in 0..((usual + random.within(spread)) as usize).min(VISIBLE) {
            let y = VISIBLE - 1 - height;
            let beside =
                random.pick(&[codes[y][x.saturating_sub(1)], codes[(y + 1).min(VISIBLE - 1)][x]]);
            codes[y][x] = if random.chance(if height >= buried_from { 0.85 } else { garbage }) {
                1
            } else if beside > 1 && random.chance(clumping) {
                beside
            } else {
                random.pick(colours)
            };
        }
    }
    codes
}

/// Takes some pieces out of the stacks, and returns those that hang or fall above the gaps.
fn after_a_pop(random: &mut Random, codes: &mut Codes) -> Vec<(Point, u8)> {
    let (mut falling, row) = (Vec::new(), random.count(3, VISIBLE - 1));
    let sunk = if random.chance(0.5) { 0.0 } else { random.unit() };
    for x in 0..WIDTH {
        let (popped, lowest) = (random.pick(&[0, 0, 1, 2, 3]), row - random.below(2));
        for (y, row) in codes[..=lowest].iter_mut().enumerate().filter(|_| popped > 0) {
            let code = std::mem::take(&mut row[x]);
            if code != 0 && y + popped <= lowest {
                falling.push(([x as f32, y as f32 + sunk], code));
            }
        }
    }
    falling
}

/// Chooses where the pair is, and draws the marks of where it will land.
fn pair(
    sheet: &mut Sheet,
    random: &mut Random,
    skin: &Skin,
    colours: &[u8],
    heights: &[usize; WIDTH],
) -> Vec<(Point, u8)> {
    let upright = random.chance(0.6);
    let x = if random.chance(0.3) { 2 } else { random.below(WIDTH - usize::from(!upright)) };
    let columns = [x, x + usize::from(!upright)];
    let lowest = VISIBLE as f32 - 1.0 - heights[columns[0]].max(heights[columns[1]]) as f32;
    let y = random.between(-1.0, lowest) * random.pick(&[1.0, 1.0, 0.3]);
    let y = random.pick(&[y, y.floor(), (2.0 * y).floor() / 2.0]).min(lowest);
    let (codes, ghost) = ([(); 2].map(|()| random.pick(colours)), random.below(9));
    let (size, opacity) = (random.between(0.22, 0.52), random.between(0.2, 0.42));
    let halves = [0, 1].map(|half| {
        let above = if upright { half as f32 } else { 0.0 };
        let piece = &skin.pieces[usize::from(codes[half]) - 1];
        let corner =
            [columns[half] as f32, VISIBLE as f32 - 1.0 - heights[columns[half]] as f32 - above];
        let middle = corner.map(|at| at + 0.5);
        match ghost {
            0 | 1 => draw_piece(sheet, &piece.sprites[1], corner, [size; 2], 1.0),
            2 | 3 => sheet.disc(middle, 0.45 * size, piece.colour),
            4 => sheet.outline(&ellipse(middle, [0.4; 2], 0.0), 0.08, piece.colour),
            5 => draw_piece(sheet, &piece.sprites[0], corner, [1.0; 2], opacity),
            _ => {}
        }
        ([columns[half] as f32, y - above], codes[half])
    });
    let sliding = if random.chance(0.08) { random.within(0.4) } else { 0.0 };
    halves.map(|([x, y], code)| ([(x + sliding).clamp(0.0, 5.0), y], code)).to_vec()
}

fn draw_stacks(sheet: &mut Sheet, random: &mut Random, skin: &Skin, codes: &Codes) {
    let cells = (0..VISIBLE).flat_map(|y| (0..WIDTH).map(move |x| (x, y, codes[y][x])));
    let cells = cells.filter(|cell| cell.2 != 0);
    let necks = |sheet: &mut Sheet, layer: usize, reach: f32, width: f32| {
        for (x, y, code) in cells.clone().filter(|cell| cell.2 > 1 && skin.neck_width > 0.0) {
            let colour = skin.pieces[usize::from(code) - 1].neck[layer];
            let [left, top] = [x as f32, y as f32];
            if codes[y].get(x + 1) == Some(&code) {
                sheet.rect(
                    [left + 1.0 - reach, top + 0.5 - width / 2.0, 2.0 * reach, width],
                    colour,
                );
            }
            if codes.get(y + 1).is_some_and(|row| row[x] == code) {
                sheet.rect(
                    [left + 0.5 - width / 2.0, top + 1.0 - reach, width, 2.0 * reach],
                    colour,
                );
            }
        }
    };
    necks(sheet, 1, 0.4, skin.neck_width + 2.0 * skin.edge_width);
    // In some games all the pieces of one kind change their pose together.
    let (posing, pose) = (random.count(1, 12) as u8, random.between(0.5, 0.85));
    let posing = if random.chance(0.2) { 1 } else { posing };
    let (restless, blinking) = (random.pick(&[0.0, 0.03, 0.15]), random.count(2, 30) as u8);
    let blink = (random.between(0.55, 0.8), random.chance(0.5));
    for (x, y, code) in cells.clone() {
        let piece = &skin.pieces[usize::from(code) - 1];
        let (face, scale) = match code == posing {
            true if code == 1 => (1, [pose + 0.15, pose]),
            true if random.chance(0.5) => (1, [1.0, pose]),
            _ if random.chance(restless) => {
                (random.below(2), random.pick(&[[1.0, 1.0], [1.1, 0.72], [0.8, 1.08]]))
            }
            _ => (0, [1.0; 2]),
        };
        let (corner, blinks) = ([x as f32, y as f32], code == blinking && random.chance(0.5));
        if blinks && blink.1 {
            sheet.disc(corner.map(|at| at + 0.5), 0.47, Color::WHITE);
        }
        draw_piece(sheet, &piece.sprites[face], corner, scale, if blinks { blink.0 } else { 1.0 });
    }
    necks(sheet, 0, random.between(0.14, 0.24), skin.neck_width);
}

fn death_cross(sheet: &mut Sheet, random: &mut Random) {
    let red = hsv(random.within(12.0), random.between(0.6, 1.0), random.between(0.6, 1.0));
    let colour = if random.chance(0.85) { red } else { random.any_colour() };
    let (reach, weight) = (random.between(0.18, 0.34), random.between(0.1, 0.36));
    // It spins in some games, and so may be narrow.
    let across = reach * random.between(0.3, 1.3).min(1.0);
    let edge = [darker(colour, 0.6), lighter(colour, 0.6), colour];
    let layers = [(random.pick(&edge), weight + 0.05), (colour, weight)];
    for x in (2..random.pick(&[3, 3, 3, 4])).map(|x| x as f32 + 0.5) {
        for ((colour, weight), side) in
            layers.into_iter().flat_map(|layer| [(layer, -across), (layer, across)])
        {
            sheet.line(&[[x - side, 0.5 - reach], [x + side, 0.5 + reach]], weight, colour);
        }
    }
}

fn sparks(sheet: &mut Sheet, random: &mut Random, skin: &Skin) {
    let (source, spread) = (anywhere(sheet, random), random.between(1.0, 4.0));
    let own = skin.pieces[random.count(1, 5)].colour;
    let (colour, rays) =
        (random.pick(&[own, own, lighter(own, 0.6), Color::WHITE]), random.count(2, 6));
    for _ in 0..random.count(3, 22) {
        let (middle, radius) =
            (source.map(|at| at + random.within(spread)), random.between(0.05, 0.22));
        if rays < 4 {
            sheet.disc(middle, radius, colour);
        } else {
            sheet.fill(&star(middle, 1.4 * radius, rays), colour);
        }
    }
    if random.chance(0.3) {
        let radius = random.between(0.15, 0.5);
        (1..5).for_each(|ring| sheet.disc(source, radius * ring as f32, faded(colour, 0.1)));
    }
}
