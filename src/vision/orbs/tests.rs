//! Our own pictures, as they are and as the game's settings, screens and chat programs change them.

mod screenshots;
mod spoiling;

use super::*;
use crate::base::random::Random;
use crate::pad::Route;
use crate::render::pad;
use image::{Rgba, imageops};
use spoiling::{framed, misreadings, repainted, scaled, seen, stamped, toned};

const EVERY_KIND: &str = "RBGLDH/JRBGLD/HXRBGL/DHPRBG/LDHJMB";

fn drawn(board: &Board) -> (Frame, Grid) {
    let picture = scaled(&pad::picture(board, &Route::default()), [0.6; 2]);
    let rect = Rect::new(8, 200, picture.width(), picture.height());
    (framed(&picture, [8, 200, 8, 40], 30), Grid { rect, size: board.size() })
}

/// Our drawing of a board, with the colours of some kinds changed.
fn skinned(board: &Board, change: impl Fn(Orb, Rgb) -> Rgb) -> (Frame, Grid) {
    let (frame, grid) = drawn(board);
    let is_floor = |colour| brightness(colour) < 100.0;
    let on_orb =
        |cell, colour| if is_floor(colour) { colour } else { change(board.get(cell), colour) };
    (repainted(&frame, &grid, on_orb), grid)
}

/// In the game's colour-blind palette, dark is magenta and a heart is nearly white.
fn colour_blind(orb: Orb, [red, green, blue]: Rgb) -> Rgb {
    match orb {
        Orb::Dark => [blue, green, 0.9 * blue],
        Orb::Heart => [red, 0.85 * red, 0.86 * red],
        _ => [red, green, blue],
    }
}

#[test]
fn our_own_board_reads_however_it_is_spoiled() {
    let board = EVERY_KIND.parse().unwrap();
    let (frame, grid) = drawn(&board);
    assert_eq!(misreadings(&frame, &grid, &board), [""; 0]);
}

#[test]
fn a_colour_blind_board_reads_however_it_is_spoiled() {
    let board = EVERY_KIND.parse().unwrap();
    let (frame, grid) = skinned(&board, colour_blind);
    assert_eq!(misreadings(&frame, &grid, &board), [""; 0]);
}

#[test]
fn colour_blind_orbs_read_without_the_colours_that_they_resemble() {
    for rows in ["DBGLD/BGLDD/GLDBB/LDBGG", "HBGLH/BGLHH/GLHBB/LHBGG"] {
        let board = rows.parse().unwrap();
        assert_eq!(seen(&skinned(&board, colour_blind).0), Some(board));
    }
}

#[test]
fn a_hidden_orb_is_unknown() {
    let mut board: Board = EVERY_KIND.parse().unwrap();
    let (mut frame, grid) = drawn(&board);
    // A blind, a cloud and something grey.
    for (cell, ink) in [([1, 1], [18, 18, 22]), ([3, 2], [245; 3]), ([4, 3], [130; 3])] {
        frame = stamped(&frame, &grid, [cell], [9, 9, 82, 82], ink);
        board.set(cell, Orb::Unknown);
    }
    assert_eq!(seen(&frame), Some(board));
}

#[test]
fn a_kind_that_a_skin_gives_another_colour_s_hue_is_unknown() {
    let lime = |orb, [red, green, blue]: Rgb| match orb {
        Orb::Light => [0.7 * red, green, blue + 20.0],
        _ => [red, green, blue],
    };
    let frame = skinned(&"RBGLD/BGLDH/GRDHB/RDBGG".parse().unwrap(), lime).0;
    assert_eq!(seen(&frame), "RBG?D/BG?DH/GRDHB/RDBGG".parse().ok());
}

#[test]
fn a_rectangle_is_moved_onto_the_orbs_only_if_it_is_off() {
    let board = EVERY_KIND.parse().unwrap();
    let (frame, grid) = skinned(&board, colour_blind);
    assert_eq!(Grid::in_rect(&frame, grid.rect), grid);
    let moved = Grid::in_rect(&frame, Rect { x: grid.rect.x - 7, y: grid.rect.y - 7, ..grid.rect });
    assert!(moved.rect.x.abs_diff(grid.rect.x) <= 2 && moved.rect.y.abs_diff(grid.rect.y) <= 2);
    assert_eq!(read(&frame, &moved).seen, board);
}

#[test]
fn a_board_of_one_or_two_colours_is_found() {
    for kinds in [[Orb::Red; 2], [Orb::Heart; 2], [Orb::Dark, Orb::Heart], [Orb::Jammer, Orb::Blue]]
    {
        let board = Board::from_fn(Size::USUAL, |[x, y]| kinds[usize::from((x * y) % 3 == 1)]);
        let frame = drawn(&board).0;
        assert_eq!(seen(&frame), Some(board));
    }
}

#[test]
fn pictures_with_no_whole_board_hold_none() {
    let mut random = Random::new(1);
    let whole = drawn(&Board::dealt(Size::USUAL, &mut random)).0;
    let squares = |x, y| {
        Rgba(if (x / 40 + y / 40) % 2 == 0 { [200, 40, 40, 255] } else { [30, 30, 30, 255] })
    };
    for (name, frame) in [
        ("nothing", Frame::new(0, 0)),
        ("a dot", Frame::new(1, 1)),
        ("a strip", Frame::new(3000, 2)),
        ("black", Frame::new(300, 500)),
        ("noise", toned(&whole, |_, _| 255.0 * random.unit())),
        ("a chessboard", Frame::from_fn(320, 320, squares)),
        ("a board cut off", imageops::crop_imm(&whole, 0, 0, whole.width(), 450).to_image()),
    ] {
        assert_eq!(find(&frame), None, "{name}");
        let grid = Grid::in_rect(&frame, Rect::new(0, 0, 1, 1));
        assert_eq!(read(&frame, &grid).board(), None, "{name}");
    }
}
