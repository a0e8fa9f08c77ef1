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
fn version_1_results_are_compared_with() {
    let line = "puyo bench --preset fast --nodes 1 --games 2 --json --against";
    let lines = Home::new().feed(line, &[&fixture("results-v1.jsonl")], "").ok().lines();
    assert_eq!(lines[2]["against"]["summary"]["games"], 2);
}
