//! A whole turn as a GIF: the route, the drag, and each wave.

use super::{Moment, Stage, figure, figures, middle};
use crate::pad::{Board, Route, Rules};
use gif::{Encoder, EncodingError, Frame, Repeat};
use image::{RgbaImage, imageops};

/// The side of a cell, in pixels.
const CELL: u32 = 64;
/// Hundredths of a second that a frame stays: in motion, and to be looked at.
const MOVING: u16 = 6;
const RESTING: u16 = 150;
/// The shares of a step, a clear or a fall at which frames are taken.
const SHARES: [f32; 4] = [0.25, 0.5, 0.75, 1.0];
/// Of the search for a frame's 256 colours, from 1 (best) to 30.
const HASTE: i32 = 5;

struct Film {
    encoder: Encoder<Vec<u8>>,
    shown: RgbaImage,
}

impl Film {
    /// Stores only the box in which the picture differs from the last.
    fn add(&mut self, picture: RgbaImage, delay: u16) -> Result<(), EncodingError> {
        let pixels = picture.enumerate_pixels().zip(self.shown.pixels());
        let changed = pixels.filter(|(new, old)| new.2 != *old).map(|((x, y, _), _)| [x, y, x, y]);
        let both = |a: [u32; 4], b: [u32; 4]| {
            [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
        };
        let [left, top, right, bottom] = changed.reduce(both).unwrap_or_default();
        let mut part =
            imageops::crop_imm(&picture, left, top, right - left + 1, bottom - top + 1).to_image();
        let frame =
            Frame::from_rgba_speed(part.width() as u16, part.height() as u16, &mut part, HASTE);
        self.shown = picture;
        self.encoder.write_frame(&Frame { left: left as u16, top: top as u16, delay, ..frame })
    }
}

/// The route must lie on the board.
pub(crate) fn gif(board: &Board, route: &Route, rules: &Rules) -> Result<Vec<u8>, EncodingError> {
    let (size, mut board) = (board.size(), *board);
    let plan = figure::painted(&figures(&board, route), [size.width(), size.height()], CELL);
    let mut encoder = Encoder::new(Vec::new(), plan.width() as u16, plan.height() as u16, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut film = Film { encoder, shown: RgbaImage::new(plan.width(), plan.height()) };
    film.add(plan, RESTING)?;

    let stage = Stage::new(size, CELL);
    for step in route.cells().windows(2) {
        let (from, to) = (middle(step[0]), middle(step[1]));
        for share in SHARES {
            if share == 0.5 {
                board.swap(step[0], step[1]);
            }
            let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            let cell = step[usize::from(share >= 0.5)];
            film.add(stage.paint(Moment::Holding { board: &board, cell, at }), MOVING)?;
        }
    }
    film.add(stage.paint(Moment::Still(&board)), RESTING)?;

    let outcome = board.resolve(rules);
    for (index, wave) in outcome.waves.iter().enumerate() {
        let after = outcome.waves.get(index + 1).map_or(&outcome.after, |next| &next.board);
        let clearing = SHARES.map(|share| Moment::Clearing { wave, share });
        let falling = SHARES.map(|share| Moment::Falling { wave, after, share });
        for moment in clearing.into_iter().chain(falling) {
            film.add(stage.paint(moment), 2 * MOVING)?;
        }
    }
    film.add(stage.paint(Moment::Still(&outcome.after)), RESTING)?;
    film.encoder.into_inner()
}
