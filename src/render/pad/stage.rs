//! Any moment of a turn, in pixels: an orb in hand, a wave clearing, or orbs falling.

use super::figure::{blend, painted};
use super::{Point, art, middle};
use crate::pad::{Board, Cell, Orb, Size, Wave};
use image::RgbaImage;

/// Each `share` goes from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) enum Moment<'a> {
    Still(&'a Board),
    /// The orb of `cell` is in hand, `at` a point.
    Holding {
        board: &'a Board,
        cell: Cell,
        at: Point,
    },
    Clearing {
        wave: &'a Wave,
        share: f32,
    },
    /// `after` is where the orbs come to rest, with any from the sky.
    Falling {
        wave: &'a Wave,
        after: &'a Board,
        share: f32,
    },
}

/// The floor and the orbs at one size, painted once.
pub(crate) struct Stage {
    size: Size,
    cell: u32,
    floor: RgbaImage,
    orbs: [RgbaImage; 12],
}

impl Stage {
    /// `cell` is the side of a cell, in pixels.
    pub(crate) fn new(size: Size, cell: u32) -> Self {
        let sprite = |orb| {
            let parts: Vec<_> =
                art::orb(orb).into_iter().map(|part| part.moved([0.5; 2])).collect();
            painted(&parts, [1, 1], cell)
        };
        let floor = painted(&art::floor(size), [size.width(), size.height()], cell);
        Self { size, cell, floor, orbs: Orb::ALL.map(sprite) }
    }

    pub(crate) fn paint(&self, moment: Moment) -> RgbaImage {
        let mut picture = self.floor.clone();
        for own in self.size.cells() {
            let [x, y] = middle(own);
            let (board, rise, opacity) = match moment {
                Moment::Still(board) => (board, 0.0, 1.0),
                Moment::Holding { board, cell, .. } => {
                    (board, 0.0, if cell == own { 0.3 } else { 1.0 })
                }
                Moment::Clearing { wave, share } => {
                    (&wave.board, 0.0, if wave.empties(own) { 1.0 - share } else { 1.0 })
                }
                Moment::Falling { wave, after, share } => {
                    (after, wave.fall_into(own) as f32 * (1.0 - share * share), 1.0)
                }
            };
            self.lay(&mut picture, board.get(own), [x, y - rise], opacity);
        }
        if let Moment::Holding { board, cell, at } = moment {
            self.lay(&mut picture, board.get(cell), at, 0.9);
        }
        picture
    }

    fn lay(&self, picture: &mut RgbaImage, orb: Orb, at: Point, opacity: f32) {
        let [left, top] = at.map(|at| ((at - 0.5) * self.cell as f32).round() as i32);
        for (x, y, &over) in
            self.orbs[orb as usize].enumerate_pixels().filter(|pixel| pixel.2[3] > 0)
        {
            // Above or left of the picture, a coordinate wraps round to one far outside it.
            let (x, y) = (x.wrapping_add_signed(left), y.wrapping_add_signed(top));
            if let Some(under) = picture.get_pixel_mut_checked(x, y) {
                blend(under, over, opacity);
            }
        }
    }
}
