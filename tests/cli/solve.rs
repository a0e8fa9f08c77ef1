//! `puyo solve`. The app has its own tests, in scripts/web/app-tests.

use crate::{Home, json_lines, shared};
use serde_json::json;

const LINK: &str = "https://ishikawapuyo.net/simu/pn.html?r4AA3r_E1E1__200";

#[test]
fn a_puzzle_is_solved_from_its_link_or_from_a_file() {
    let home = Home::new();
    let solutions = json!({ "solutions": [[{ "x": 3, "rot": 3 }, { "x": 2, "rot": 2 }]] });
    assert_eq!(home.run(&format!("puyo solve {LINK} --json")).ok().lines(), [solutions]);
    home.write("puzzle.txt", format!("\u{feff}<{LINK}>\r\n"));
    let text = home.run("puyo solve puzzle.txt").ok().out;
    assert!(
        text.contains("Clear all pieces") && text.contains("to column 4, child left;"),
        "{text}"
    );
}

#[test]
fn a_link_that_is_no_puzzle_or_too_long_a_one_is_refused() {
    let home = Home::new();
    for (from, to, cause) in [
        ("__200", "", "not a puzzle's link"),
        ("200", "z00", "goal `z00`"),
        ("E1E1", "", "no pairs"),
        ("E1E1", &"E1".repeat(9), "up to 8"),
    ] {
        home.run(&format!("puyo solve {}", LINK.replace(from, to))).refused(cause);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_puzzle_gets_exactly_its_solutions() {
    let path = shared("puyo/puzzles.jsonl");
    let answers = Home::new().feed("puyo solve --batch", &[&path], "").ok().lines();
    let puzzles = json_lines(&std::fs::read_to_string(path).unwrap());
    assert_eq!(answers.len(), puzzles.len());
    for (answer, puzzle) in answers.iter().zip(puzzles) {
        assert_eq!(answer["solutions"], puzzle["solutions"], "{}", puzzle["link"]);
    }
}
