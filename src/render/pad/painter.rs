//! Paints any moment of a turn: an orb being dragged, a wave clearing, or orbs falling.

use super::figure::rasterised;
use super::{Point, art, middle};
use crate::pad::{Board, Cell, Orb, Size, Wave};
use crate::render::canvas::{Canvas, Sprite};

/// A moment of a turn. `share` is how much of the clearing or the fall is done, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) enum Moment<'a> {
    Still(&'a Board),
    /// The orb of `cell` is being dragged, and is drawn `at` a point.
    Holding {
        board: &'a Board,
        cell: Cell,
        at: Point,
    },
    Clearing {
        wave: &'a Wave,
        share: f32,
    },
    /// `after` is where the orbs come to rest, with any skyfall.
    Falling {
        wave: &'a Wave,
        after: &'a Board,
        share: f32,
    },
}

/// Paints boards of one size. It draws the floor and each kind of orb once, and keeps them.
pub(crate) struct BoardPainter {
    size: Size,
    cell: u32,
    floor: Canvas,
    orbs: [Sprite; 12],
}

impl BoardPainter {
    /// `cell` is the side of a cell, in pixels.
    pub(crate) fn new(size: Size, cell: u32) -> Self {
        let sprite = |orb| {
            let parts: Vec<_> =
                art::orb(orb).into_iter().map(|part| part.moved([0.5; 2])).collect();
            rasterised(&parts, [1, 1], cell).into_sprite()
        };
        let floor =
            rasterised(&art::floor(size), [size.width(), size.height()], cell).into_canvas();
        Self { size, cell, floor, orbs: Orb::ALL.map(sprite) }
    }

    pub(crate) fn paint(&self, moment: Moment) -> Canvas {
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

    fn lay(&self, picture: &mut Canvas, orb: Orb, at: Point, opacity: f32) {
        let corner = at.map(|at| ((at - 0.5) * self.cell as f32).round() as i32);
        let sprite = &self.orbs[orb as usize];
        let faded = (opacity < 1.0).then(|| sprite.faded(opacity));
        picture.blit(faded.as_ref().unwrap_or(sprite), corner, picture.whole());
    }
}
