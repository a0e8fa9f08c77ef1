//! Draws the labelled scenes that the sight's networks are trained on. Every scene is a screenshot of
//! a made-up game, with its own layout, pieces, backdrop and picture quality.

mod capture;
mod dice;
mod field;
mod label;
mod lettering;
mod other_games;
mod screen;
mod sheet;
mod skin;
mod texture;

use crate::base::random::Random;
use dice::Dice;
use image::RgbImage;
use label::Label;
use sheet::Sheet;
use tiny_skia::Color;

/// Every scene's width and height in pixels.
const SIZE: [f32; 2] = [512.0, 384.0];

pub(crate) struct Scene {
    pub picture: RgbImage,
    labels: Vec<Label>,
}

impl Scene {
    pub(crate) fn draw(seed: u64, number: u64) -> Self {
        let random = &mut Random::stream(seed, &[number]);
        let down =
            if random.chance(0.3) { random.between(5.0, 13.0) } else { random.between(13.0, 29.0) };
        let across = down
            * if random.chance(0.5) {
                random.between(0.95, 1.1)
            } else {
                random.between(0.75, 1.4)
            };
        let draw = if random.chance(0.08) { other_games::draw } else { screen::draw };
        let (mut game, labels) = draw(random, down.max(10.0));

        let mut sheet = Sheet::new(SIZE.map(|side| side / 16.0), 16.0, true);
        sheet.pixmap.fill(Color::BLACK);
        let size = [game.size()[0] * across, game.size()[1] * down];
        if (size[0] < SIZE[0] || size[1] < SIZE[1]) && random.chance(0.6) {
            other_games::clutter(&mut sheet, random);
        }
        // One field is always in the picture. The game's screen may reach beyond it.
        let shown = labels[random.below(labels.len())].area;
        let corner = [(0, across), (1, down)].map(|(axis, cell)| {
            let (spare, least) = (SIZE[axis] - size[axis], -shown[axis] * cell);
            let most = SIZE[axis] - (shown[axis] + shown[axis + 2]) * cell;
            (spare * random.unit()).clamp(least, most.max(least)).round()
        });
        game.smooth |= random.chance(0.6);
        sheet.paste(&game, [corner[0], corner[1], size[0], size[1]].map(|at| at / 16.0), 1.0);

        let levels = sheet
            .pixmap
            .pixels()
            .iter()
            .flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
        let picture = RgbImage::from_vec(SIZE[0] as u32, SIZE[1] as u32, levels.collect());
        Self {
            picture: capture::spoil(picture.expect("the sheet has this size"), random, down),
            labels: labels.into_iter().map(|label| label.moved([across, down], corner)).collect(),
        }
    }

    /// The labels as little-endian 32-bit floats, and then the pixels, as the trainer reads them.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> =
            label::numbers(&self.labels).into_iter().flat_map(f32::to_le_bytes).collect();
        bytes.extend_from_slice(&self.picture);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use label::Shows;

    #[test]
    fn a_scene_depends_on_its_seed_and_number_alone_and_has_the_trainer_s_size() {
        let scenes = [(1, 0), (1, 0), (1, 1), (2, 0)]
            .map(|(seed, number)| Scene::draw(seed, number).to_bytes());
        assert!(scenes[0] == scenes[1] && scenes[0] != scenes[2] && scenes[0] != scenes[3]);
        assert!(scenes.iter().all(|scene| scene.len() == 4 * 2 * 97 + 3 * 512 * 384));
    }

    /// The weights were trained on other seeds.
    #[test]
    fn the_shipped_networks_read_the_labels_of_fresh_scenes() {
        use crate::vision::{FoundField, Layout, Picture, Rect};
        let (mut cells, mut right) = (0, 0);
        for number in 0..40 {
            let Scene { picture, labels } = Scene::draw(999, number);
            let frame = image::DynamicImage::from(picture).into_rgba8();
            for Label { area: [x, y, w, h], shows, .. } in labels {
                let Shows::Field(codes) = shows else { continue };
                if x < 0.0 || y < 0.0 || x + w > SIZE[0] || y + h > SIZE[1] {
                    continue;
                }
                let [x, y, w, h] = [x, y, w, h].map(|length| length.round() as u32);
                let layout = Layout::new([512, 384], Rect::new(x, y, w, h), Vec::new());
                let read = FoundField { side: 1, layout, edition: None }.read(&frame).field;
                for (x, y) in Picture::places() {
                    let code = read.get(x, y).map(|cell| cell.code());
                    (cells, right) = (
                        cells + 1,
                        right + usize::from(code == Some(codes[codes.len() - 1 - y][x].into())),
                    );
                }
            }
        }
        assert!(cells > 2000 && 100 * right >= 93 * cells, "{right} of {cells}");
    }
}
