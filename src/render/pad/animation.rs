//! A whole turn as a GIF: the route, the drag, and each wave.

use super::{BoardPainter, Moment, middle, still};
use crate::pad::{Board, Route, Rules, Wave};
use crate::render::canvas::Canvas;
use crate::render::gif_writer::GifWriter;

/// The side of a cell, in pixels.
const CELL: u32 = 64;
/// How long a frame stays, in hundredths of a second: during a movement, and at rest.
const MOVING: u16 = 6;
const RESTING: u16 = 150;
/// The shares of a step, a clear or a fall at which frames are taken.
const SHARES: [f32; 4] = [0.25, 0.5, 0.75, 1.0];

/// The still picture of the route, above each kind of orb on the board at several stages of fading.
fn palette_sample(plan: &Canvas, board: &Board, painter: &BoardPainter) -> Canvas {
    let wave = Wave { board: *board, combos: Vec::new(), blasted: board.size().cells().collect() };
    let fading =
        [0.0, 0.25, 0.5, 0.75].map(|share| painter.paint(Moment::Clearing { wave: &wave, share }));
    let mut sample = Canvas::new([plan.width, (1 + fading.len()) * plan.height], [0; 3]);
    for (index, picture) in [plan].into_iter().chain(&fading).enumerate() {
        sample.paste(picture, [0, index * plan.height]);
    }
    sample
}

/// The route must lie on the board.
pub(crate) fn gif(board: &Board, route: &Route, rules: &Rules) -> Vec<u8> {
    let (plan, painter) = (still(board, route, CELL), BoardPainter::new(board.size(), CELL));
    let mut writer =
        GifWriter::new([plan.width, plan.height], &palette_sample(&plan, board, &painter));
    writer.add(&plan, RESTING);

    let mut board = *board;
    for step in route.cells().windows(2) {
        let (from, to) = (middle(step[0]), middle(step[1]));
        for share in SHARES {
            if share == 0.5 {
                board.swap(step[0], step[1]);
            }
            let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            let cell = step[usize::from(share >= 0.5)];
            writer.add(&painter.paint(Moment::Holding { board: &board, cell, at }), MOVING);
        }
    }
    writer.add(&painter.paint(Moment::Still(&board)), RESTING);

    let outcome = board.resolve(rules);
    for (index, wave) in outcome.waves.iter().enumerate() {
        let after = outcome.waves.get(index + 1).map_or(&outcome.after, |next| &next.board);
        let clearing = SHARES.map(|share| Moment::Clearing { wave, share });
        let falling = SHARES.map(|share| Moment::Falling { wave, after, share });
        for moment in clearing.into_iter().chain(falling) {
            writer.add(&painter.paint(moment), 2 * MOVING);
        }
    }
    writer.add(&painter.paint(Moment::Still(&outcome.after)), RESTING);
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_frame_as_a_viewer_builds_it_shows_the_orbs_that_are_left() {
        let (board, route) = ("LGGB/RRDG/DLRL".parse().unwrap(), "2,2:U".parse().unwrap());
        let frames = crate::render::gif_writer::frames(gif(&board, &route, &Rules::default()));
        // The route, one step, the release, two waves that clear and fall, and the end.
        assert_eq!(frames.len(), 3 + 5 * SHARES.len());
        let left = board.dragged(&route).unwrap().resolve(&Rules::default()).after;
        let expected = BoardPainter::new(board.size(), CELL).paint(Moment::Still(&left)).to_frame();
        let errors =
            frames[frames.len() - 1].iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b));
        assert!(errors.filter(|&error| error > 40).count() < 200);
    }
}
