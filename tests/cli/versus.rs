//! `puyo versus`, `puyo duel`, `puyo train-versus`, and the logs of versus games.

use crate::{Home, fixture};
use serde_json::{Value, json};
use std::path::Path;

/// Without the CPU times, which differ from run to run.
fn games(lines: &[Value]) -> Vec<Value> {
    let games = lines.iter().filter(|line| line.get("id").is_some());
    games.map(|game| json!([game["id"], game["queue"], game["winner"], game["frames"]])).collect()
}

#[test]
fn a_match_plays_each_queue_twice_and_the_higher_level_wins() {
    let lines =
        Home::new().run("puyo versus --left beginner --right expert --games 8 --json").ok().lines();
    assert_eq!(
        (&lines[0]["queue"], lines[1]["queue"] == lines[2]["queue"]),
        (&lines[1]["queue"], false)
    );
    assert!(lines[0]["cpu_ms_per_move"]["right"].as_f64().unwrap() > 0.0);
    let summary = &lines[8]["summary"];
    assert_eq!(summary["wins"], json!({ "left": 0, "right": 8 }));
    assert!(
        summary["elo"]["high"].as_f64().unwrap() < 0.0 && summary["elo"]["low"].is_null(),
        "{summary}"
    );
}

#[test]
fn shards_that_share_a_results_file_give_the_games_of_one_run() {
    let (home, line) =
        (Home::new(), "puyo versus --left casual --right club --games 6 --seed 3 --json");
    let whole = games(&home.run(&format!("{line} --threads 1")).ok().lines());
    home.run(&format!("{line} --results r.jsonl --shard 2/2")).ok();
    assert_eq!(games(&crate::json_lines(&home.read("r.jsonl"))), whole[2..4]);
    let mut joined = games(&home.run(&format!("{line} --results r.jsonl")).ok().lines());
    joined.sort_by_key(|game| game[0].as_u64());
    assert_eq!(joined, whole);
    home.run("puyo versus --left club --right club --results r.jsonl").refused("other settings");
}

#[test]
fn the_sequential_test_ends_a_match_that_is_clear() {
    let line = "puyo versus --left club --right beginner --games 400 --stop-early 200 --json";
    let summary = Home::new().run(line).ok().lines().pop().unwrap()["summary"].take();
    assert!(
        summary["verdict"] == "stronger" && summary["games"].as_u64().unwrap() < 60,
        "{summary}"
    );
}

#[test]
fn the_arena_seats_our_own_duel_client() {
    let player = format!("cmd:'{}' puyo duel --preset expert", env!("CARGO_BIN_EXE_rensaku"));
    let line = "puyo versus --right beginner --games 2 --rules puyoai --logs logs --json --left";
    let home = Home::new();
    let lines = home.feed(line, &[Path::new(&player)], "").ok().lines();
    assert_eq!(lines[2]["summary"]["wins"]["left"], 2, "{lines:?}");
    assert!(home.run("replay logs/game1.jsonl --json").ok().lines()[0].get("played").is_some());
}

#[test]
#[cfg(unix)]
fn a_program_that_exits_hangs_or_talks_nonsense_loses_and_the_match_goes_on() {
    for (script, cause) in [
        ("exit 1", "exited"),
        ("exec sleep 60", "gave no answer"),
        ("echo hello there; exec sleep 60", "broke the protocol"),
        (r#"printf "\4\0\0\0ID=9"; exec sleep 60"#, "answered frame 1 with ID=9"),
    ] {
        let timeout = if cause == "gave no answer" { 100 } else { 20_000 };
        let line =
            format!("puyo versus --left beginner --games 2 --timeout-ms {timeout} --json --right");
        let ran = Home::new().feed(&line, &[Path::new(&format!("cmd:sh -c '{script}'"))], "").ok();
        assert_eq!(ran.err.matches(cause).count(), 2, "{}", ran.err);
        let summary = &ran.lines()[2]["summary"];
        assert_eq!((&summary["wins"]["left"], &summary["forfeits"]), (&json!(2), &json!(2)));
    }
}

#[test]
fn bad_players_and_bad_requests_are_refused_with_their_cause() {
    let home = Home::new();
    home.run("puyo versus --left cmd:no-such-program").refused("can't be started");
    home.run("puyo versus --left cmd:").refused("can't be started");
    home.run("puyo versus --right exprt").refused("expert");
    home.feed("puyo versus --left-weights", &[&fixture("linear-v1.toml")], "")
        .refused("solo games");
    home.feed("puyo plan RG.... RG --weights", &[&fixture("win-v2.toml")], "")
        .refused("win network");
    home.feed("puyo duel Player1", &[], "\x04\0\0\0ID=1").refused("no valid `YF`");
    home.run("puyo duel Player2").ok();
}

#[test]
fn a_saved_game_is_replayed_with_both_fields_verified_and_reviewed_by_the_chance_of_winning() {
    let home = Home::new();
    home.run("puyo versus --left beginner --right club --games 1 --logs logs").ok();
    let shown = home.run("replay logs/game0.jsonl").ok().out;
    assert!(shown.contains("them, tray") && shown.contains("to win"), "{shown}");
    home.run("replay logs/game0.jsonl --verify").ok();
    let mut lines = home.run("review logs/game0.jsonl --nodes 3000 --json").ok().lines();
    assert!(lines.pop().unwrap()["summary"]["mean_win_chance_lost"].as_f64().unwrap() > 0.0);
    let chances: Vec<_> = lines.iter().map(|line| line["win_chance"].as_f64().unwrap()).collect();
    assert!((0.3..0.7).contains(&chances[0]) && chances[chances.len() - 1] < 0.1, "{chances:?}");
}

#[test]
fn a_review_marks_a_missed_counter_and_a_missed_kill() {
    let stairs = json!([".GBYR.", ".RGBYR", ".RGBYR", ".RGBYR"]);
    let buried = json!(["######", "######", "######", "######", "######", "RGBYRG", "GBYRGB"]);
    for (ready, opponent, missed) in [(40, json!(["......"]), "counter"), (0, buried, "kill")] {
        let mut lines =
            crate::json_lines(&std::fs::read_to_string(fixture("session-v2.jsonl")).unwrap());
        let turn = &mut lines[1];
        // The red piece would fire five links in the first column, but the pair goes to the last.
        (turn["board"], turn["pair"], turn["x"], turn["rot"]) =
            (stairs.clone(), "RG".into(), 5.into(), 2.into());
        turn["search"]["pairs"] = json!(["RG", "YB"]);
        let versus = &mut turn["search"]["versus"];
        (versus["ready"], versus["opponent"]["board"]) = (ready.into(), opponent);
        let home = Home::new();
        home.write("game.jsonl", format!("{}\n{}\n", lines[0], lines[1]));
        let graded = home.run("review game.jsonl --nodes 10000 --json").ok().lines();
        assert_eq!(graded[0]["missed"], missed, "{}", graded[0]);
    }
}

#[test]
fn training_saves_a_network_that_plays_and_is_the_same_on_any_number_of_threads() {
    let home = Home::new();
    for threads in [1, 2] {
        let line = format!(
            "puyo train-versus --generations 2 --games 4 --threads {threads} --out w{threads}.toml"
        );
        home.feed(
            &format!("{line} --from"),
            &[Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/config/weights/win.toml"))],
            "",
        )
        .ok();
    }
    assert!(home.read("w1.toml.state.json") == home.read("w2.toml.state.json"));
    home.run("puyo versus --left casual --left-weights w1.toml --right beginner --games 1").ok();
}

#[test]
fn the_frozen_files_of_versus_games_open() {
    let home = Home::new();
    let turns = home.feed("replay --json", &[&fixture("session-v2.jsonl")], "").ok().lines();
    let stored = crate::json_lines(&std::fs::read_to_string(fixture("session-v2.jsonl")).unwrap());
    assert_eq!(turns, stored[1..stored.len() - 1]);
    let read = home.feed(
        "read --json --profile",
        &[&fixture("profile-v2.toml"), &fixture("practice.png")],
        "",
    );
    assert_eq!(read.ok().lines()[0]["board"][11], "RRGBY#");

    for name in
        ["versus-v2.toml", "win-v2.toml", "versus-results-v1.jsonl", "win-v2.toml.state.json"]
    {
        home.write(name, std::fs::read(fixture(name)).unwrap());
    }
    let line = "puyo versus --left versus-v2.toml --right versus-v2.toml --left-weights win-v2.toml --games 2";
    let lines = home.run(&format!("{line} --results versus-results-v1.jsonl --json")).ok().lines();
    let stored = crate::json_lines(&home.read("versus-results-v1.jsonl"));
    assert_eq!((stored.len(), &lines[0]["cpu_ms_per_move"]), (2, &stored[0]["cpu_ms_per_move"]));
    let resumed = home.run("puyo train-versus --generations 1 --games 4 --out win-v2.toml").ok();
    assert!(resumed.err.contains("Resuming"), "{}", resumed.err);
}
