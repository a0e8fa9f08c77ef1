//! Puzzle & Dragons, with a real mouse.

use crate::desk::{Desk, wait_for};
use serde_json::Value;

fn routes(lines: &[Value]) -> Vec<String> {
    let turns = lines.iter().filter(|line| line.get("route").is_some());
    turns.map(|turn| format!("{} {} {}", turn["board"], turn["route"], turn["combos"])).collect()
}

#[test]
fn it_drags_as_planned_with_the_shipped_profile_or_its_own_and_the_log_verifies() {
    let desk = Desk::new();
    let _game = desk.practice("--game pad --seed 1 --truth game.truth");
    let window = desk.window("rensaku practice");
    let mut played =
        desk.rensaku("play --profile practice-pad --boards 2 --json --log s.jsonl").finish(0);
    desk.xdotool(&format!("windowsize --sync {window} 700 620 windowmove {window} 300 90"));
    desk.rensaku("setup --game pad --window practice --set timing.step_ms=100 --yes --out p.toml")
        .finish(0);
    played.extend(desk.rensaku("play --profile p.toml --boards 1 --json").finish(0));
    assert_eq!(routes(&played), routes(&desk.lines("game.truth")));
    assert_eq!((&played[2]["boards"], &played[2]["misdrops"]), (&2.into(), &0.into()));
    assert_eq!(
        desk.rensaku("replay s.jsonl --verify --html s.html --json").finish(0)[0]["verified"],
        true
    );
}

#[test]
fn hints_are_shown_for_real_screenshots_in_a_window() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/pictures");
    let Ok(labels) = std::fs::read_to_string(format!("{folder}/labels.jsonl")) else {
        let note = b"skipped: ../shared/pictures is not there\n";
        return drop(std::io::Write::write_all(&mut std::io::stderr(), note));
    };
    let desk = Desk::new();
    for label in labels
        .lines()
        .map(|line| line.parse::<Value>().unwrap())
        .filter(|label| label["game"] == "pad")
    {
        std::fs::copy(
            format!("{folder}/{}", label["file"].as_str().unwrap()),
            desk.path("shot.jpg"),
        )
        .unwrap();
        let _phone = desk.start("ffplay", "-window_title phone -loglevel quiet -top 0 shot.jpg");
        desk.window("phone");
        let hints =
            desk.rensaku("play --game pad --window phone --hint --time-ms 30 --json --log h.jsonl");
        wait_for("the hint window", || desk.xdotool("search --name rensaku.hint"));
        assert_eq!(desk.lines("h.jsonl")[1]["board"], label["board"], "{}", label["file"]);
        hints.signal("INT");
    }
}
