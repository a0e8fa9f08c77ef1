//! A frozen file of each version of each stored format. These files never change: what a user
//! saved must open whole in every later release.

use crate::{Home, fixture};

#[test]
fn a_version_1_profile_reads_a_picture() {
    let read = Home::new().feed(
        "read --json --profile",
        &[&fixture("profile-v1.toml"), &fixture("practice.png")],
        "",
    );
    assert_eq!(read.ok().lines()[0]["board"][11], "RRGBY#");
}

#[test]
fn a_version_1_log_opens_whole() {
    let turns = Home::new().feed("replay --json", &[&fixture("session-v1.jsonl")], "").ok().lines();
    let stored = crate::json_lines(&std::fs::read_to_string(fixture("session-v1.jsonl")).unwrap());
    assert_eq!(turns, stored[1..stored.len() - 1]);
}

#[test]
fn version_1_presets_weights_and_forms_plan() {
    let files = [
        ("preset", "vote"),
        ("preset", "race"),
        ("weights", "linear"),
        ("weights", "network"),
        ("form", "form"),
    ];
    for (flag, name) in files {
        let line = format!("puyo plan RRR### RG --fire-at 40 --json --{flag}");
        let plan =
            Home::new().feed(&line, &[&fixture(&format!("{name}-v1.toml"))], "").ok().lines();
        assert_eq!(plan[0]["fires"]["chain"], 1, "{name}");
    }
}

#[test]
fn a_version_5_preset_plays_by_its_solo_race() {
    let line = "puyo plan RG.... RG YB --json --preset";
    let plan = Home::new().feed(line, &[&fixture("race-v5.toml")], "").ok().lines();
    // The preset's own race would stop after its first pass, of at most 22 moves after each of 22.
    assert!(plan[0]["nodes"].as_u64().unwrap() >= 2000, "{}", plan[0]);
}

#[test]
fn a_version_4_preset_plays_by_the_value_network() {
    let line = "puyo plan RG.... RG YB --nodes 1 --json --preset";
    let plan = Home::new().feed(line, &[&fixture("race-v4.toml")], "").ok().lines();
    // Each of the 22 moves counts once, and each board that is rated 7 times.
    let rated = plan[0]["nodes"].as_u64().unwrap() - 22;
    assert!(rated > 7 * 22 && rated.is_multiple_of(7), "{rated}");
}

#[test]
fn a_version_3_preset_and_weights_prune_their_search() {
    let nodes = |weights| {
        let files =
            [&fixture("race-v3.toml"), std::path::Path::new("--weights"), &fixture(weights)];
        let plan =
            Home::new().feed("puyo plan RG.... RG YB --nodes 600 --json --preset", &files, "");
        plan.ok().lines()[0]["nodes"].as_u64().unwrap()
    };
    assert!(2 * nodes("train-v2.toml") < nodes("train-v1.toml"));
}

#[test]
fn version_1_results_are_compared_with() {
    let line = "puyo bench --preset fast --nodes 1 --games 2 --json --against";
    let lines = Home::new().feed(line, &[&fixture("results-v1.jsonl")], "").ok().lines();
    assert_eq!(lines[2]["against"]["summary"]["games"], 2);
}

#[test]
fn version_1_logs_of_hints_and_of_puzzle_and_dragons_open_whole() {
    for name in ["session-hint-v1.jsonl", "pad-session-v1.jsonl"] {
        let turns = Home::new().feed("replay --json", &[&fixture(name)], "").ok().lines();
        let stored = crate::json_lines(&std::fs::read_to_string(fixture(name)).unwrap());
        assert_eq!(turns, stored[1..stored.len() - 1], "{name}");
    }
}

#[test]
fn version_1_profiles_with_a_backdrop_and_of_puzzle_and_dragons_open() {
    let read = Home::new().feed(
        "read --json --profile",
        &[&fixture("profile-backdrop-v1.toml"), &fixture("backdrop.png")],
        "",
    );
    assert_eq!(
        read.ok().lines()[0]["board"].as_array().unwrap()[8..],
        ["......", "GY..B#", "RBYGYG", "YGRRRB"]
    );
    let played =
        Home::new().feed("puyo resolve shot.png --profile", &[&fixture("pad-profile-v1.toml")], "");
    played.refused("that profile is for Puzzle & Dragons");
}

#[test]
fn a_session_of_each_game_verifies_until_a_move_or_a_reading_is_altered() {
    let home = Home::new();
    home.run("demo --headless --pairs 5 --preset fast --nodes 5000 --log puyo.jsonl").ok();
    home.run("demo --game pad --headless --boards 2 --threads 1 --log pad.jsonl").ok();
    let alter = |log: &str, change: &dyn Fn(&mut serde_json::Value)| {
        home.run(&format!("replay {log} --verify")).ok();
        let mut lines = crate::json_lines(&home.read(log));
        change(&mut lines[2]);
        home.write(
            "altered.jsonl",
            lines.iter().map(|line| format!("{line}\n")).collect::<String>(),
        );
        home.run("replay altered.jsonl --verify --json").lines().remove(0)["differs"].clone()
    };
    assert_eq!(alter("pad.jsonl", &|turn| drop(turn["route"].as_array_mut().unwrap().pop())), 1);
    assert_eq!(alter("puyo.jsonl", &|turn| turn["read"][11] = "######".into()), 1);
}
