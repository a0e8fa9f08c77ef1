//! The real thing: windows on an X server of each test's own, real capture and real keys.
//!
//! These need Debian's xvfb, openbox, xdotool, ffmpeg and amoebax; `scripts/test` installs them.

#![cfg(all(target_os = "linux", feature = "desktop"))]

mod desk;
mod pad;
mod questions;
mod sources;
mod trouble;

use desk::{Desk, wait_for};
use serde_json::Value;

fn moves(lines: &[Value]) -> Vec<String> {
    let turns = lines.iter().filter(|line| line.get("rot").is_some());
    turns.map(|turn| format!("{} {} {}", turn["pair"], turn["x"], turn["rot"])).collect()
}

/// The bot's moves are the game's last ones: it may have come too late for the first pair.
fn assert_as_planned(played: &[Value], truth: &[Value], pairs: usize) {
    let (played, truth) = (moves(played), moves(truth));
    assert_eq!(played.len(), pairs);
    assert_eq!(played, truth[truth.len() - pairs..]);
}

#[test]
fn it_plays_both_looks_as_planned_by_the_background_alone_and_the_log_verifies() {
    let desk = Desk::new();
    for (look, profile) in [("clean", "practice"), ("analog", "practice-analog")] {
        let _game = desk.practice(&format!("--seed 21 --look {look} --truth {look}.truth"));
        let played = desk.rensaku(&format!("play --profile {profile} --preset fast --signals background --pairs 25 --json --log {look}.jsonl")).finish(0);
        assert_as_planned(&played, &desk.lines(&format!("{look}.truth")), 25);
        assert_eq!(played[25]["resyncs"], 0);
        assert_eq!(
            desk.rensaku(&format!("replay {look}.jsonl --verify --json")).finish(0)[0]["turns"],
            25
        );
    }
}

#[test]
fn the_demo_opens_its_own_game_and_closes_it() {
    let desk = Desk::new();
    let mut demo = desk.rensaku("demo --pairs 4 --json");
    desk.window("rensaku practice");
    assert_eq!(demo.finish(0)[4]["pairs"], 4);
    wait_for("the window to close", || {
        desk.xdotool("search --name rensaku").is_none().then_some(())
    });
}

#[test]
fn keys_go_only_to_the_focused_game() {
    let desk = Desk::new();
    let _game = desk.practice("--seed 1 --truth game.truth");
    let game = desk.window("rensaku practice");
    let mut bot =
        desk.rensaku("play --profile practice --preset fast --pairs 7 --json --log s.jsonl");
    wait_for("two pairs", || (desk.lines("game.truth").len() >= 2).then_some(()));
    desk.xdotool(&format!("windowmove {game} 0 40"));

    // A second game, which would record any key that went astray.
    let _other =
        desk.practice("--seed 2 --truth other.truth --board ..#.../..#.../..#.../..#.../..#...");
    let other = wait_for("the other window", || {
        desk.xdotool("getactivewindow").filter(|window| *window != game)
    });
    desk.xdotool(&format!("windowmove {other} 600 40"));
    let second = wait_for("two pairs to fall there", || desk.lines("other.truth").get(1).cloned());
    assert!(second["first_key_ms"].is_null(), "{second}");

    desk.xdotool(&format!("windowactivate {game}"));
    let played = bot.finish(0);
    assert_eq!(
        moves(&played)[4..],
        moves(&desk.lines("game.truth")).last_chunk::<3>().unwrap()[..]
    );
    assert!(bot.errors().contains("doesn't have the focus"));
}

#[test]
fn a_signal_releases_the_keys_and_a_kill_leaves_a_log() {
    let desk = Desk::new();
    for (signal, whole) in [("INT", true), ("TERM", true), ("KILL", false)] {
        let _game = desk.practice(&format!("--seed 3 --truth {signal}.truth"));
        let bot =
            desk.rensaku(&format!("play --profile practice --preset fast --log {signal}.jsonl"));
        // A turn is logged as Down is pressed, so the key is down now.
        wait_for("a turn", || desk.lines(&format!("{signal}.jsonl")).get(2).cloned());
        bot.signal(signal);
        let verdict =
            desk.rensaku(&format!("replay {signal}.jsonl --verify --json")).finish(0).remove(0);
        assert!(verdict["turns"].as_u64() >= Some(2) && verdict["whole"] == whole, "{verdict}");
        wait_for("the keys to come up", || (desk.keys_down() == 0).then_some(()));
    }
}

#[test]
fn a_missing_window_is_bad_input_and_a_closed_one_a_failure() {
    let desk = Desk::new();
    let game = desk.practice("--seed 4");
    let mut wrong = desk.rensaku("play --profile amoebax");
    wrong.finish(2);
    assert!(
        wrong.errors().contains("no window has `Amoebax` in its title")
            && wrong.errors().contains("`rensaku practice`")
    );
    let mut bot = desk.rensaku("play --profile practice --preset fast --json --log s.jsonl");
    wait_for("a turn", || desk.lines("s.jsonl").get(1).cloned());
    drop(game);
    assert!(bot.finish(1).last().unwrap()["pairs"].as_u64() >= Some(1));
    assert!(bot.errors().contains("was closed") && desk.keys_down() == 0);
}

#[test]
fn setup_learns_amoebax_and_then_it_and_the_shipped_profile_play() {
    let desk = Desk::new();
    let game = desk.amoebax();
    desk.rensaku("setup --window Amoebax --yes --json --out a.toml").finish(0);
    assert!(desk.read("a.toml").contains("spawn_column = 3"), "{}", desk.read("a.toml"));
    let check = |profile: &str, pairs: usize| {
        let end = desk
            .rensaku(&format!("play --profile {profile} --preset fast --pairs {pairs} --json"))
            .finish(0)
            .remove(pairs);
        let astray = end["misdrops"].as_u64().unwrap() + end["unexplained"].as_u64().unwrap();
        assert!(end["pairs"] == pairs && astray <= 2, "{end}");
    };
    check("a.toml", 8);
    drop(game);
    let _game = desk.amoebax();
    check("amoebax", 15);
}
