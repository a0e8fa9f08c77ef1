//! Our own pictures and real screenshots, as they are and as screens and chat programs spoil them.

use super::*;
use crate::base::random::Random;
use crate::base::testing::shared;
use crate::pad::Route;
use crate::render::pad;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba};

fn scaled(frame: &Frame, [across, down]: [f32; 2]) -> Frame {
    let (width, height) = (frame.width() as f32 * across, frame.height() as f32 * down);
    imageops::resize(frame, width as u32, height as u32, FilterType::Triangle)
}

fn jpeg(frame: &Frame, quality: u8) -> Frame {
    let (mut bytes, rgb) = (Vec::new(), DynamicImage::from(frame.clone()).into_rgb8());
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&rgb).unwrap();
    image::load_from_memory(&bytes).unwrap().into_rgba8()
}

fn toned(frame: &Frame, mut change: impl FnMut(f32, usize) -> f32) -> Frame {
    let mut frame = frame.clone();
    for pixel in frame.pixels_mut() {
        (0..3).for_each(|channel| pixel[channel] = change(pixel[channel].into(), channel) as u8);
    }
    frame
}

/// With borders to its left, top, right and bottom.
fn framed(frame: &Frame, [left, top, right, bottom]: [u32; 4], grey: u8) -> Frame {
    let (width, height) = (left + frame.width() + right, top + frame.height() + bottom);
    let mut whole = Frame::from_pixel(width, height, Rgba([grey, grey, grey, 255]));
    imageops::replace(&mut whole, frame, left.into(), top.into());
    whole
}

/// With a yellow plus at the bottom right of each orb.
fn enhanced(frame: &Frame, grid: &Grid) -> Frame {
    let mut frame = frame.clone();
    for Rect { x, y, w, h } in grid.size.cells().map(|cell| grid.cell(cell)) {
        for [across, down] in [[w * 28 / 100, h / 10], [w / 10, h * 28 / 100]] {
            let bar = Frame::from_pixel(across, down, Rgba([255, 240, 40, 255]));
            let (left, top) = (x + w * 78 / 100 - across / 2, y + h * 78 / 100 - down / 2);
            imageops::replace(&mut frame, &bar, left.into(), top.into());
        }
    }
    frame
}

/// Another board, each of whose cells is cut from a `source` in this one.
fn rearranged(
    frame: &Frame,
    grid: &Grid,
    board: &Board,
    size: Size,
    source: impl Fn(Cell) -> Cell,
) -> (Frame, Board) {
    let side = grid.rect.w / grid.size.width() as u32;
    let mut whole = Frame::new(side * size.width() as u32, side * size.height() as u32);
    for cell in size.cells() {
        let Rect { x, y, .. } = grid.cell(source(cell));
        let [left, top] = cell.map(|at| at as i64 * i64::from(side));
        imageops::replace(&mut whole, &*imageops::crop_imm(frame, x, y, side, side), left, top);
    }
    (framed(&whole, [4, 150, 4, 30], 20), Board::from_fn(size, |cell| board.get(source(cell))))
}

/// The ways of spoiling the picture under which it is not read as `board`.
fn misreadings(frame: &Frame, grid: &Grid, board: &Board) -> Vec<String> {
    let mut random = Random::new(1);
    let same = [
        ("as it is", frame.clone()),
        ("small", scaled(frame, [180.0 / grid.rect.w as f32; 2])),
        ("large", scaled(frame, [1.8; 2])),
        ("stretched", scaled(frame, [1.0, 1.05])),
        ("jpeg", jpeg(frame, 25)),
        ("dimmed", toned(frame, |value, _| 0.6 * value)),
        ("pale", toned(frame, |value, _| 255.0 * (value / 255.0).powf(0.8))),
        ("warm", toned(frame, |value, channel| value * [1.0, 0.96, 0.9][channel])),
        ("noisy", toned(frame, |value, _| value + 24.0 * (random.unit() - 0.5))),
        ("enhanced", enhanced(frame, grid)),
        ("letterboxed", framed(frame, [500, 0, 500, 0], 0)),
        ("in a window", framed(&framed(frame, [3, 28, 3, 3], 225), [310, 40, 90, 70], 90)),
    ];
    let others = [Size::ALL[1], Size::ALL[3]].map(|size| {
        ("rearranged", rearranged(frame, grid, board, size, |cell| cell.map(|at| at % 4 + 1)))
    });
    let cases = same.into_iter().map(|(name, frame)| (name, (frame, *board))).chain(others);
    let fault = |(name, (frame, board)): (&str, (Frame, Board))| {
        let seen = find(&frame).map(|grid| read(&frame, &grid).seen);
        (seen != Some(board)).then(|| format!("{name}: {seen:?} for {board}"))
    };
    cases.filter_map(fault).collect()
}

fn drawn(board: &Board) -> (Frame, Grid) {
    let picture = scaled(&pad::picture(board, &Route::default()), [0.6; 2]);
    let rect = Rect::new(8, 200, picture.width(), picture.height());
    (framed(&picture, [8, 200, 8, 40], 30), Grid { rect, size: board.size() })
}

/// Each shared picture, with its grid and its board if it shows this game.
fn screenshots() -> Vec<(Frame, Option<(Grid, Board)>)> {
    let open = |line: &str| {
        let label: serde_json::Value = serde_json::from_str(line).unwrap();
        let (root, file) = (env!("CARGO_MANIFEST_DIR"), label["file"].as_str().unwrap());
        let truth = (label["game"] == "pad").then(|| {
            let board: Board = serde_json::from_value(label["board"].clone()).unwrap();
            let rect = serde_json::from_value(label["field"].clone()).unwrap();
            (Grid { rect, size: board.size() }, board)
        });
        (image::open(format!("{root}/../shared/pictures/{file}")).unwrap().into_rgba8(), truth)
    };
    shared("pictures/labels.jsonl").lines().map(open).collect()
}

#[test]
fn our_own_board_reads_however_it_is_spoiled() {
    let board = "RBGLDH/JRBGLD/HXRBGL/DHPRBG/LDHJRB".parse().unwrap();
    let (frame, grid) = drawn(&board);
    assert_eq!(misreadings(&frame, &grid, &board), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn real_screenshots_read_however_they_are_spoiled_and_other_games_hold_no_board() {
    let mut faults = Vec::new();
    for (index, (frame, truth)) in screenshots().into_iter().enumerate() {
        match truth {
            Some((grid, board)) => {
                assert_eq!(Grid::in_rect(&frame, grid.rect), grid);
                assert_eq!(read(&frame, &grid).board(), Some(board));
                faults.extend(misreadings(&frame, &grid, &board));
            }
            // Neighbours in the list are of one game, and a search that finds nothing is slow.
            None if index % 3 != 0 => {}
            None => faults.extend(find(&frame).map(|grid| format!("{grid:?} in another game"))),
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_board_filled_with_any_one_of_its_orbs_is_found() {
    let mut faults = Vec::new();
    for (frame, truth) in screenshots() {
        let Some((_, board)) = truth else { continue };
        // The labelled rectangles are a few pixels off, which would show in every cell.
        let grid = find(&frame).unwrap();
        for orb in Orb::KINDS {
            let on = |shade| {
                grid.size.cells().find(|&[x, y]| (x + y) % 2 == shade && board.get([x, y]) == orb)
            };
            let [Some(dark), Some(light)] = [0, 1].map(on) else { continue };
            let (frame, board) =
                rearranged(&frame, &grid, &board, grid.size, |[x, y]| [dark, light][(x + y) % 2]);
            let seen = find(&frame).map(|grid| read(&frame, &grid).seen);
            faults.extend((seen != Some(board)).then(|| format!("{seen:?} for {board}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_board_of_one_or_two_colours_is_found() {
    for kinds in [[Orb::Red; 2], [Orb::Heart; 2], [Orb::Dark, Orb::Heart], [Orb::Jammer, Orb::Blue]]
    {
        let board = Board::from_fn(Size::USUAL, |[x, y]| kinds[usize::from((x * y) % 3 == 1)]);
        let frame = drawn(&board).0;
        assert_eq!(find(&frame).map(|grid| read(&frame, &grid).seen), Some(board));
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
