use crate::{Home, fixture, json_lines};
use serde_json::json;

const QUICK: &str = "--preset fast --nodes 20000 --threads 1";

/// Moves on a field whose spawn column has room for one piece.
fn link(home: &Home, moves: &str) -> String {
    let line = format!("puyo link {}RG#BY. {moves} --json", "..#.../".repeat(9));
    home.run(&line).ok().lines()[0]["ishikawa"].as_str().unwrap().into()
}

#[test]
fn the_fatal_move_of_a_link_is_the_worst_and_its_better_line_is_a_link() {
    let home = Home::new();
    let link = link(&home, "RR:0:0 GB:2:0 YY");
    let lines = home.run(&format!("review {link} {QUICK} --worst 1 --json")).ok().lines();
    assert_eq!((lines.len(), &lines[2]["summary"]["worst"]), (3, &json!([1])));
    let fatal = &lines[1];
    assert_eq!(
        (&fatal["grade"], &fatal["x"], &fatal["worst"]),
        (&json!("blunder"), &json!(2), &json!(1))
    );
    let line =
        home.run(&format!("puyo link {} --json", fatal["link"].as_str().unwrap())).ok().lines();
    assert_eq!((&line[0]["moves"], &fatal["line"][0]["x"]), (&fatal["line"], &fatal["best"]["x"]));
    assert_eq!(fatal["line"][1]["pair"], "YY");

    home.write("game.txt", format!("\u{feff}{link}\r\n"));
    let text = home.run(&format!("review game.txt {QUICK} --turns 1 --html page.html")).ok().out;
    assert!(
        text.contains("1. Turn 1 (blunder) lost the game") && text.contains("its line"),
        "{text}"
    );
    assert!(home.read("page.html").contains("\"mark\":\"blunder\""));
}

#[test]
fn a_hint_session_grades_the_person_s_moves_and_skips_those_not_seen() {
    let home = Home::new();
    let mut log = json_lines(&std::fs::read_to_string(fixture("session-v1.jsonl")).unwrap());
    log[0]["hint"] = true.into();
    let save = |log: &[serde_json::Value]| {
        home.write("hint.jsonl", log.iter().map(|line| format!("{line}\n")).collect::<String>());
    };
    save(&log);
    home.run("review hint.jsonl").refused("no move to grade");
    log[2]["played"] = json!({ "x": 5, "rot": 2 });
    save(&log);
    let lines = home.run(&format!("review hint.jsonl {QUICK} --worst 0 --json")).ok().lines();
    assert_eq!((&lines[1]["x"], &lines[1]["rot"]), (&json!(5), &json!(2)));
    assert!(
        lines[1]["grade"].is_string() && lines[0]["grade"].is_null() && lines[0]["x"].is_null()
    );
    assert_eq!(lines[4]["summary"]["graded"], 1);
}

#[test]
fn what_cannot_be_reviewed_is_named() {
    let home = Home::new();
    home.write("notes.txt", "hello");
    home.write("pad.jsonl", r#"{"format":"rensaku session","version":1,"game":"pad"}"#);
    for (line, words) in [
        ("review missing.jsonl", "can't be read"),
        ("review notes.txt", "not a session log"),
        ("review pad.jsonl", "a log of `pad`; give a log of Puyo"),
        ("review https://example.com/s/1", "give one from puyop.com"),
        ("review puyop.com/s/9a", "no move to grade"),
        ("review puyop.com/s/_1w --turns 5-", "the game has 1 turns"),
        ("review puyop.com/s/_1w --turns 5-2", "as in 20-45"),
    ] {
        home.run(line).refused(words);
    }
}

#[test]
fn a_game_that_was_played_for_length_is_graded_by_length() {
    let home = Home::new();
    let for_length = include_str!("../../config/fast.toml")
        .replace("\"network\"", "\"long\"")
        .replace("favour_length = 0.0", "favour_length = 1.0\naim = 16");
    home.write("long.toml", for_length);
    home.run("demo --headless --pairs 8 --preset long.toml --nodes 3000 --log long.jsonl").ok();
    let best_moves = |flags: &str| {
        let line = format!("review long.jsonl --preset fast --nodes 3000 --worst 0 --json {flags}");
        home.run(&line).ok().lines()[8]["summary"]["grades"]["best"].as_u64().unwrap()
    };
    assert_eq!(best_moves(""), 8);
    assert!(best_moves("--evaluator network") < 8);
}
