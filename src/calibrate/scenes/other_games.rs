//! Things that are no Puyo field, but could be taken for one: other puzzle games, menus, desktops.

use super::dice::{Dice, darker};
use super::field::draw_piece;
use super::label::{Label, Shows};
use super::lettering::Lettering;
use super::sheet::{Area, Sheet, corners, grown};
use super::skin::Skin;
use super::texture::{Texture, anywhere};
use crate::base::random::Random;

/// A game of falling blocks, 10 wide and 20 high.
pub(super) fn blocks(sheet: &mut Sheet, random: &mut Random, [left, top, width, height]: Area) {
    let colours = [(); 7].map(|()| random.shade([0.5, 1.0], [0.6, 1.0]));
    let (side, usual, mut colour) =
        ([width / 10.0, height / 20.0], random.count(3, 14), colours[0]);
    for x in 0..10 {
        for y in 0..(usual + random.below(4)) * usize::from(random.chance(0.9)) {
            colour = if random.chance(0.45) { random.pick(&colours) } else { colour };
            let area =
                [left + x as f32 * side[0], top + (19 - y) as f32 * side[1], side[0], side[1]];
            sheet.rect(area, darker(colour, 0.5));
            sheet.rect(grown(area, -0.05), colour);
        }
    }
}

/// Windows, pictures and lines of text, as on a desktop or round a game in a stream.
pub(super) fn clutter(sheet: &mut Sheet, random: &mut Random) {
    use Texture::*;
    let colour = random.any_colour();
    let contrast = random.unit();
    random
        .pick(&[Plain, Plain, Gradient, Scenery, Scenery, Stripes])
        .cover(sheet, random, colour, contrast);
    for _ in 0..random.count(1, 6) {
        let ([x, y], width) = (anywhere(sheet, random), random.between(4.0, 14.0));
        // No window has a field's shape, since an empty field is no more than such a window.
        let shape = random.pick(&[0.2, 0.56, 0.75, 1.0, 1.25, 3.6]);
        let mut window = sheet.blank([width, width * shape]);
        let (colour, contrast) = (random.any_colour(), random.unit());
        random.pick(&[Plain, Plain, Plain, Scenery, Portrait, Grid]).cover(
            &mut window,
            random,
            colour,
            contrast,
        );
        let (lettering, height) = (Lettering::new(random), random.between(0.5, 1.5));
        for line in 0..random.pick(&[0, 1, 4]) {
            let length = random.between(0.3, 0.9) * width;
            lettering.write(
                &mut window,
                random,
                [0.3, 0.3 + 1.4 * height * line as f32, length, height],
            );
        }
        window.outline(&corners(window.whole()), random.pick(&[0.0, 0.3]), random.any_colour());
        sheet.paste(&window, [x - width / 2.0, y - 3.0, width, width * shape], 1.0);
    }
}

/// A screen with no field: clutter alone, or a game in which round pieces fill a board of another shape.
pub(super) fn draw(random: &mut Random, scale: f32) -> (Sheet, Vec<Label>) {
    let [columns, rows] = random.pick(&[[6, 5], [6, 5], [7, 6], [5, 4], [8, 8], [9, 9], [8, 6]]);
    let size = [
        columns as f32 + random.pick(&[0.2, 0.6, 6.0, 14.0]),
        rows as f32 + random.between(3.0, 9.0),
    ];
    let mut sheet = Sheet::new(size, scale.round(), true);
    clutter(&mut sheet, random);
    let (left, bottom) = ((size[0] - columns as f32) / 2.0, size[1] - random.unit());
    if random.chance(0.7) {
        let (skin, top) = (Skin::new(random, &sheet, false), bottom - rows as f32);
        let floor = random.shade([0.0, 0.8], [0.1, 0.4]);
        for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
            let corner = [left + x as f32, top + y as f32];
            sheet.rect([corner[0], corner[1], 1.0, 1.0], darker(floor, 0.3 * ((x + y) % 2) as f32));
            draw_piece(&mut sheet, &skin.pieces[random.below(6)].sprites[0], corner, [1.0; 2], 1.0);
        }
    }
    let area = [left, bottom - 12.0, 6.0, 12.0];
    (sheet, vec![Label { area, shows: Shows::Decoy, next: Vec::new() }])
}
