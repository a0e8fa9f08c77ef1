//! The real screenshots in the reference data.

use super::super::{Frame, Grid, Rect, find, read};
use super::spoiling::{jpeg, misreadings, rearranged, scaled, seen};
use crate::base::testing::shared;
use crate::pad::{Board, Orb};
use serde_json::{Value, from_value};

struct Screenshot {
    name: String,
    frame: Frame,
    rect: Rect,
    board: Board,
}

/// Each label, with its picture's path.
fn labels() -> Vec<(String, Value)> {
    let mut labels = Vec::new();
    for folder in ["editions", "pictures"] {
        for line in shared(&format!("{folder}/labels.jsonl")).lines() {
            let label: Value = serde_json::from_str(line).unwrap();
            let (root, file) = (env!("CARGO_MANIFEST_DIR"), label["file"].as_str().unwrap());
            labels.push((format!("{root}/../shared/{folder}/{file}"), label));
        }
    }
    labels
}

fn screenshots() -> impl Iterator<Item = Screenshot> {
    labels().into_iter().filter(|(_, label)| label["game"] == "pad").map(|(path, label)| {
        let name = label["file"].as_str().unwrap().to_owned();
        let mut board: Board = from_value(label["board"].clone()).unwrap();
        if name == "pad-desktop.jpg" {
            // The label has red here, where the picture plainly shows a heart.
            board.set([3, 2], Orb::Heart);
        }
        let frame = image::open(path).unwrap().into_rgba8();
        Screenshot { name, frame, rect: from_value(label["field"].clone()).unwrap(), board }
    })
}

#[test]
#[ignore = "needs ../shared"]
fn every_orb_is_right_at_half_size_and_as_a_jpeg_too() {
    for Screenshot { name, frame, board, .. } in screenshots() {
        let half = scaled(&frame, [0.5; 2]);
        for frame in [jpeg(&frame, 60), jpeg(&half, 60), half, frame] {
            assert_eq!(seen(&frame), Some(board), "{name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_rectangle_may_be_a_tenth_of_a_cell_off() {
    for Screenshot { name, frame, rect, board } in screenshots() {
        let off = rect.w / 60;
        for rect in [rect, Rect::new(rect.x + off, rect.y + off, rect.w - off, rect.h - off)] {
            assert_eq!(read(&frame, &Grid::in_rect(&frame, rect)).seen, board, "{name} at {rect}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn they_read_however_they_are_spoiled() {
    let mut faults = Vec::new();
    for Screenshot { name, frame, board, .. } in screenshots() {
        let frame = scaled(&frame, [f32::min(1.0, 600.0 / frame.width() as f32); 2]);
        let spoiled = misreadings(&frame, &find(&frame).unwrap(), &board);
        faults.extend(spoiled.iter().map(|fault| format!("{name}, {fault}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn other_games_hold_no_board() {
    let others = labels().into_iter().filter(|(_, label)| label["game"] != "pad");
    let mut paths: Vec<_> = others.map(|(path, _)| path).collect();
    paths.dedup();
    for path in paths {
        assert_eq!(find(&image::open(&path).unwrap().into_rgba8()), None, "{path}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_board_filled_with_any_one_of_its_orbs_is_found() {
    let mut faults = Vec::new();
    for Screenshot { frame, board, .. } in screenshots() {
        // The labelled rectangles are a few pixels off, which would show in every cell.
        let grid = find(&frame).unwrap();
        // A board of nothing but mortal poison hides its floor, and needs a rectangle.
        for orb in Orb::KINDS.into_iter().filter(|&orb| orb != Orb::Mortal) {
            let on = |shade| {
                grid.size.cells().find(|&[x, y]| (x + y) % 2 == shade && board.get([x, y]) == orb)
            };
            let [Some(dark), Some(light)] = [0, 1].map(on) else { continue };
            let (frame, board) =
                rearranged(&frame, &grid, &board, grid.size, |[x, y]| [dark, light][(x + y) % 2]);
            let seen = seen(&frame);
            faults.extend((seen != Some(board)).then(|| format!("{seen:?} for {board}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
