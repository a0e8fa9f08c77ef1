//! Changes to a picture such as the game, screens and chat programs make.

use super::super::{Frame, Grid, Rect, Rgb, find, read};
use crate::base::random::Random;
use crate::pad::{Board, Cell, Size};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba};

/// The board that is found and read in a picture.
pub(super) fn seen(frame: &Frame) -> Option<Board> {
    find(frame).map(|grid| read(frame, &grid).seen)
}

pub(super) fn scaled(frame: &Frame, [across, down]: [f32; 2]) -> Frame {
    let (width, height) = (frame.width() as f32 * across, frame.height() as f32 * down);
    imageops::resize(frame, width as u32, height as u32, FilterType::Triangle)
}

pub(super) fn jpeg(frame: &Frame, quality: u8) -> Frame {
    let (mut bytes, rgb) = (Vec::new(), DynamicImage::from(frame.clone()).into_rgb8());
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&rgb).unwrap();
    image::load_from_memory(&bytes).unwrap().into_rgba8()
}

pub(super) fn toned(frame: &Frame, mut change: impl FnMut(f32, usize) -> f32) -> Frame {
    let mut frame = frame.clone();
    for pixel in frame.pixels_mut() {
        (0..3).for_each(|channel| pixel[channel] = change(pixel[channel].into(), channel) as u8);
    }
    frame
}

/// With borders to its left, top, right and bottom.
pub(super) fn framed(frame: &Frame, [left, top, right, bottom]: [u32; 4], grey: u8) -> Frame {
    let (width, height) = (left + frame.width() + right, top + frame.height() + bottom);
    let mut whole = Frame::from_pixel(width, height, Rgba([grey, grey, grey, 255]));
    imageops::replace(&mut whole, frame, left.into(), top.into());
    whole
}

/// With a block of one colour on each of these cells. `part` is its x, y, w and h in hundredths of a cell.
pub(super) fn stamped(
    frame: &Frame,
    grid: &Grid,
    cells: impl IntoIterator<Item = Cell>,
    part: [u32; 4],
    [red, green, blue]: [u8; 3],
) -> Frame {
    let mut frame = frame.clone();
    for Rect { x, y, w, .. } in cells.into_iter().map(|cell| grid.cell(cell)) {
        let [left, top, across, down] = part.map(|length| length * w / 100);
        let block = Frame::from_pixel(across, down, Rgba([red, green, blue, 255]));
        imageops::replace(&mut frame, &block, (x + left).into(), (y + top).into());
    }
    frame
}

/// With a lock at the top left of each orb, and a plus at its bottom right.
pub(super) fn marked(frame: &Frame, grid: &Grid) -> Frame {
    let (brass, yellow) = ([150, 130, 30], [255, 240, 40]);
    let marks = [
        ([7, 20, 30, 26], brass),
        ([12, 7, 20, 14], brass),
        ([64, 73, 28, 10], yellow),
        ([73, 64, 10, 28], yellow),
    ];
    marks.into_iter().fold(frame.clone(), |frame, (part, ink)| {
        stamped(&frame, grid, grid.size.cells(), part, ink)
    })
}

/// With each colour in a cell changed.
pub(super) fn repainted(frame: &Frame, grid: &Grid, change: impl Fn(Cell, Rgb) -> Rgb) -> Frame {
    let mut frame = frame.clone();
    for cell in grid.size.cells() {
        let rect = grid.cell(cell);
        for (x, y) in
            (rect.y..rect.bottom()).flat_map(|y| (rect.x..rect.right()).map(move |x| (x, y)))
        {
            if let Some(pixel) = frame.get_pixel_mut_checked(x, y) {
                let [red, green, blue] = change(cell, [0, 1, 2].map(|c| pixel[c].into()));
                *pixel = Rgba([red as u8, green as u8, blue as u8, 255]);
            }
        }
    }
    frame
}

/// Dimmed as the game does it, with the orbs a quarter opaque on the game's floor.
pub(super) fn faded(frame: &Frame, grid: &Grid) -> Frame {
    let floor = [[51.0, 34.0, 34.0], [94.0, 57.0, 46.0]];
    repainted(frame, grid, |[x, y], colour| {
        [0, 1, 2].map(|c| 0.25 * colour[c] + 0.75 * floor[(x + y) % 2][c])
    })
}

/// Another board, each of whose cells is cut from a `source` in this one.
pub(super) fn rearranged(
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
pub(super) fn misreadings(frame: &Frame, grid: &Grid, board: &Board) -> Vec<String> {
    let (mut random, Rect { x, y, w, h }) = (Random::new(1), grid.rect);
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
        ("darker", toned(frame, |value, _| 255.0 * (value / 255.0).powf(1.2))),
        ("cropped", imageops::crop_imm(frame, x, y, w, h).to_image()),
        ("letterboxed", framed(frame, [500, 0, 500, 0], 0)),
        ("in a window", framed(&framed(frame, [3, 28, 3, 3], 225), [310, 40, 90, 70], 90)),
    ];
    let others = [Size::ALL[1], Size::ALL[3]].map(|size| {
        ("rearranged", rearranged(frame, grid, board, size, |cell| cell.map(|at| at % 4 + 1)))
    });
    // A dimmed board's marks would be dimmed with it.
    let lit = (!read(frame, grid).dimmed).then(|| {
        let marked = marked(frame, grid);
        [
            ("faded", faded(frame, grid)),
            ("marked and faded", faded(&marked, grid)),
            ("marked", marked),
        ]
    });
    let cases = same
        .into_iter()
        .chain(lit.into_iter().flatten())
        .map(|(name, frame)| (name, (frame, *board)))
        .chain(others);
    let fault = |(name, (frame, board)): (&str, (Frame, Board))| {
        let seen = seen(&frame);
        (seen != Some(board)).then(|| format!("{name}: {seen:?} for {board}"))
    };
    cases.filter_map(fault).collect()
}
