//! Puzzle & Dragons, with a real mouse.

use crate::desktop::{Desktop, wait_for};
use serde_json::Value;

fn routes(lines: &[Value]) -> Vec<String> {
    let turns = lines.iter().filter(|line| line.get("route").is_some());
    turns.map(|turn| format!("{} {} {}", turn["board"], turn["route"], turn["combos"])).collect()
}

#[test]
fn it_drags_as_planned_with_the_shipped_profile_or_its_own_and_the_log_verifies() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--game pad --seed 1 --truth game.truth");
    let window = desktop.window("rensaku practice");
    let mut played =
        desktop.rensaku("play --profile practice-pad --boards 2 --json --log s.jsonl").finish(0);
    desktop.xdotool(&format!("windowsize --sync {window} 700 620 windowmove {window} 300 90"));
    desktop
        .rensaku("setup --game pad --window practice --set timing.step_ms=100 --yes --out p.toml")
        .finish(0);
    played.extend(desktop.rensaku("play --profile p.toml --boards 1 --json").finish(0));
    assert_eq!(routes(&played), routes(&desktop.lines("game.truth")));
    assert_eq!((&played[2]["boards"], &played[2]["misdrops"]), (&2.into(), &0.into()));
    assert_eq!(
        desktop.rensaku("replay s.jsonl --verify --html s.html --json").finish(0)[0]["verified"],
        true
    );
}

#[test]
#[ignore = "needs ../shared"]
fn hints_are_shown_for_real_screenshots_in_a_window() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/pictures");
    let labels = std::fs::read_to_string(format!("{folder}/labels.jsonl")).unwrap();
    assert!(labels.contains("\"pad\""));
    let desktop = Desktop::new();
    for label in labels
        .lines()
        .map(|line| line.parse::<Value>().unwrap())
        .filter(|label| label["game"] == "pad")
    {
        std::fs::copy(
            format!("{folder}/{}", label["file"].as_str().unwrap()),
            desktop.path("shot.jpg"),
        )
        .unwrap();
        let _phone = desktop.start("ffplay", "-window_title phone -loglevel quiet -top 0 shot.jpg");
        desktop.window("phone");
        let hints = desktop
            .rensaku("play --game pad --window phone --hint --time-ms 30 --json --log h.jsonl");
        wait_for("the hint window", || desktop.xdotool("search --name rensaku.hint"));
        assert_eq!(desktop.lines("h.jsonl")[1]["board"], label["board"], "{}", label["file"]);
        hints.signal("INT");
    }
}
