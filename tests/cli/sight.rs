//! `read` with no profile: finding the fields, and reading them in any skin.

use crate::{Home, fixture, json_lines, shared};
use image::imageops::{self, FilterType};
use image::{RgbImage, codecs::jpeg::JpegEncoder};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

fn numbers(rect: &Value) -> [f64; 4] {
    [0, 1, 2, 3].map(|index| rect[index].as_f64().unwrap())
}

#[test]
fn a_screenshot_needs_no_profile_wherever_a_board_is_taken() {
    let home = Home::new();
    let picture = image::open(fixture("practice.png")).unwrap().into_rgb8();
    picture.save(home.path("shot.png")).unwrap();
    let expected = home.run("read --profile practice shot.png --json").ok().lines().remove(0);

    // The game is stretched, and lies in a corner of a larger screen.
    let mut stream = RgbImage::from_pixel(1280, 720, [70, 20, 90].into());
    imageops::replace(
        &mut stream,
        &imageops::resize(&picture, 330, 380, FilterType::Triangle),
        800,
        300,
    );
    stream.save(home.path("stream.jpg")).unwrap();
    for (file, field) in
        [("shot.png", [20.0, 20.0, 240.0, 480.0]), ("stream.jpg", [816.5, 314.6, 198.0, 350.8])]
    {
        let lines = home.run(&format!("read {file} --json")).ok().lines();
        let [found] = &lines[..] else { panic!("{lines:?}") };
        assert_eq!((&found["board"], &found["pairs"]), (&expected["board"], &expected["pairs"]));
        assert_eq!((&found["side"], &found["edition"]), (&json!(1), &json!("practice")));
        assert!(
            numbers(&found["field"])
                .iter()
                .zip(field)
                .all(|(found, real)| (found - real).abs() < 6.0),
            "{found}"
        );
    }
    let link = |more: &str| home.run(&format!("puyo link {more} --json")).ok().lines();
    assert_eq!(link("stream.jpg"), link("shot.png --profile practice"));
    home.run("puyo link shot.png --side 2").refused("on side 2");
}

#[test]
fn a_picture_with_no_field_is_an_error_whatever_its_shape() {
    let home = Home::new();
    for (width, height) in [(640, 480), (240, 480), (1, 1), (3000, 2), (2, 3000)] {
        let stripes = |x: u32, y: u32| [(x / 40 * 50) as u8, (y / 90 * 30) as u8, 120].into();
        RgbImage::from_fn(width, height, stripes).save(home.path("none.png")).unwrap();
        home.run("read none.png").refused("no Puyo field was found");
    }
    home.run("puyo moves none.png").refused("no Puyo field was found");
}

/// Each labelled Puyo field, with the path of its picture.
fn labelled_fields() -> Vec<(PathBuf, Value)> {
    let of_folder = |folder: &str| {
        let path = shared(&format!("{folder}/labels.jsonl"));
        let labels = json_lines(&std::fs::read_to_string(&path).unwrap());
        labels
            .into_iter()
            .map(move |label| (path.with_file_name(label["file"].as_str().unwrap()), label))
    };
    ["editions", "pictures"]
        .into_iter()
        .flat_map(of_folder)
        .filter(|(_, label)| label["game"] != "pad")
        .collect()
}

#[derive(Debug, Default)]
struct Counts {
    /// Each of these is how many were right, and of how many.
    occupied: [usize; 2],
    empty: [usize; 2],
    exact: [usize; 2],
    next: [usize; 2],
    edition_and_side: [usize; 2],
}

fn count(counted: &mut [usize; 2], is_right: bool) {
    *counted = [counted[0] + usize::from(is_right), counted[1] + 1];
}

/// Reads every labelled field after `change`, which saves the picture under the name that it is given
/// and returns where the field then is. Run with `--nocapture` for the figures.
fn read_all(name: &str, change: impl Fn(&RgbImage, [f64; 4], &Path) -> [f64; 4]) -> Counts {
    let (home, mut counts) = (Home::new(), Counts::default());
    for (path, label) in labelled_fields() {
        let field = change(
            &image::open(&path).unwrap().into_rgb8(),
            numbers(&label["field"]),
            &home.path(name),
        );
        let lines = home.run(&format!("read {name} --json")).lines();
        let is_it = |line: &&Value| {
            numbers(&line["field"])
                .iter()
                .zip(field)
                .all(|(found, real)| (found - real).abs() < field[2] / 12.0)
        };
        let (file, side) = (
            &label["file"],
            label["side"].as_u64().unwrap_or(if field[0] > 400.0 { 2 } else { 1 }),
        );
        let read = lines
            .iter()
            .find(is_it)
            .unwrap_or_else(|| panic!("{name}: {file} {field:?} was not found: {lines:?}"));
        assert!(lines.len() <= 2, "{name}: {file}: {lines:?}");
        let cell = |board: &Value, [x, y]: [usize; 2]| board[y].as_str().unwrap().as_bytes()[x];
        let is_scored = |place: &[usize; 2]| {
            !label["falling"].as_array().is_some_and(|cells| cells.contains(&json!(place)))
        };
        let mut is_exact = true;
        for place in (0..72).map(|cell| [cell % 6, cell / 6]).filter(is_scored) {
            let (seen, truth) = (cell(&read["board"], place), cell(&label["board"], place));
            count(
                if truth == b'.' { &mut counts.empty } else { &mut counts.occupied },
                seen == truth,
            );
            if seen != truth {
                println!(
                    "{name}: {file} side {side} {place:?}: {} for {}",
                    seen as char, truth as char
                );
                is_exact = false;
            }
        }
        count(&mut counts.exact, is_exact);
        if let Some(pairs) = label.get("pairs") {
            count(&mut counts.next, read["pairs"] == *pairs);
        }
        let edition = label["game"].as_str().unwrap().trim_end_matches("-md");
        count(
            &mut counts.edition_and_side,
            read["edition"] == edition
                && label.get("side").is_none_or(|side| read["side"] == *side),
        );
    }
    println!("{name}: {counts:?}");
    let is_enough =
        |[right, all]: [usize; 2], thousandths: usize| 1000 * right >= thousandths * all;
    assert!(
        counts.exact[1] > 40
            && is_enough(counts.occupied, 995)
            && is_enough(counts.empty, 995)
            && is_enough(counts.exact, 900),
        "{name}: {counts:?}"
    );
    counts
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_field_is_found_and_read_with_its_next_and_its_edition() {
    let counts = read_all("whole.bmp", |picture, field, path| {
        picture.save(path).unwrap();
        field
    });
    assert!(
        [counts.next, counts.edition_and_side].iter().all(|[right, all]| 10 * right >= 9 * all),
        "{counts:?}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_field_is_read_at_half_size() {
    read_all("half.bmp", |picture, field, path| {
        imageops::thumbnail(picture, picture.width() / 2, picture.height() / 2).save(path).unwrap();
        field.map(|length| length / 2.0)
    });
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_field_is_read_from_a_poor_jpeg() {
    read_all("poor.jpg", |picture, field, path| {
        let mut file = Vec::new();
        JpegEncoder::new_with_quality(&mut file, 60).encode_image(picture).unwrap();
        std::fs::write(path, file).unwrap();
        field
    });
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_field_is_read_in_a_picture_cropped_to_it() {
    read_all("cropped.bmp", |picture, field, path| {
        let [x, y, w, h] = field.map(|length| length as u32);
        imageops::crop_imm(picture, x, y, w, h).to_image().save(path).unwrap();
        [0.0, 0.0, field[2], field[3]]
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_picture_of_the_other_game_is_named_as_such() {
    for name in [
        "editions/pad-bombs.jpg",
        "editions/pad-desktop.jpg",
        "pictures/pad-3.jpg",
        "pictures/pad-7.jpg",
    ] {
        Home::new().feed("read", &[&shared(name)], "").refused("--game pad");
    }
}

#[test]
#[ignore = "needs ../shared"]
#[cfg(feature = "desktop")]
fn the_moves_of_each_reference_recording_follow_by_the_rules_and_sum_to_the_shown_score() {
    use rensaku::puyo::{Board, Placement, Rules};
    let path = shared("videos/labels.jsonl");
    for label in json_lines(&std::fs::read_to_string(&path).unwrap()) {
        let file = label["file"].as_str().unwrap();
        let mut lines = Home::new()
            .feed("transcribe --side 1 --json", &[&path.with_file_name(file)], "")
            .ok()
            .lines();
        let summary = lines.pop().unwrap()["summary"].take();
        let number = |value: &Value| value.as_u64().unwrap();
        let (mut sum, mut last) = (0, Board::EMPTY);
        for line in &lines {
            let board: Board = serde_json::from_value(line["board"].clone()).unwrap();
            let (rows, before) = (board.rows().concat(), last.rows().concat());
            let follows = rows
                .chars()
                .zip(before.chars())
                .all(|(now, then)| now == then || (now, then) == ('#', '.'));
            assert!(follows || line["turn"] == 0, "{file}: {line} after {last}");
            let placement =
                Placement::new(number(&line["x"]) as usize, number(&line["rot"]) as usize).unwrap();
            last = board;
            last.place(line["pair"].as_str().unwrap().parse().unwrap(), placement);
            sum += u64::from(last.resolve(&Rules::TSU).score);
        }
        // The game adds up to 16 points a pair for soft drops.
        let shown = number(&label["shown_score"]);
        assert!(
            summary["score"] == sum && sum <= shown && shown - sum <= 16 * lines.len() as u64,
            "{file}: {summary} for {shown}"
        );
    }
}
