//! Tests with windows on an X server of each test's own, real capture and real keys.
//!
//! These need Debian's xvfb, openbox, xdotool, ffmpeg and amoebax; `scripts/test` installs them.
//!
//! Games run in real time, and a test mostly waits for its game, so the tests run side by side.

#![cfg(all(target_os = "linux", feature = "desktop"))]

mod desktop;
mod doctor;
mod faults;
mod pad;
mod questions;
mod sources;
mod videos;

use desktop::{Desktop, wait_for};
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

fn plays_as_planned_by_the_background_alone_and_the_log_verifies(look: &str, profile: &str) {
    let desktop = Desktop::new();
    let _game = desktop.practice(&format!("--seed 21 --look {look} --truth game.truth"));
    let flags = "--preset fast --signals background --pairs 25 --json --log s.jsonl";
    let played = desktop.rensaku(&format!("play --profile {profile} {flags}")).finish(0);
    assert_as_planned(&played, &desktop.lines("game.truth"), 25);
    assert_eq!(played[25]["resyncs"], 0);
    assert_eq!(desktop.rensaku("replay s.jsonl --verify --json").finish(0)[0]["turns"], 25);
}

#[test]
fn it_plays_the_clean_look_as_planned() {
    plays_as_planned_by_the_background_alone_and_the_log_verifies("clean", "practice");
}

#[test]
fn it_plays_the_analog_look_as_planned() {
    plays_as_planned_by_the_background_alone_and_the_log_verifies("analog", "practice-analog");
}

#[test]
fn it_beats_a_beginner_in_the_practice_window_and_the_log_verifies() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 3 --versus beginner");
    let flags = "--versus --rounds 1 --nodes 10000 --json --log s.jsonl";
    let played = desktop.rensaku(&format!("play --profile practice {flags}")).finish(0);
    let totals = played.last().unwrap();
    assert_eq!((&totals["wins"], &totals["losses"]), (&1.into(), &0.into()), "{totals}");
    assert_eq!(desktop.rensaku("replay s.jsonl --verify --json").finish(0)[0]["verified"], true);
}

#[test]
fn the_demo_opens_its_own_game_and_closes_it() {
    let desktop = Desktop::new();
    let mut demo = desktop.rensaku("demo --pairs 4 --json");
    desktop.window("rensaku practice");
    assert_eq!(demo.finish(0)[4]["pairs"], 4);
    wait_for("the window to close", || {
        desktop.xdotool("search --name rensaku").is_none().then_some(())
    });
}

#[test]
fn with_no_arguments_it_opens_the_app_unless_it_is_at_a_terminal() {
    let desktop = Desktop::new();
    let _app = desktop.double_click();
    let address =
        wait_for("the browser", || Some(desktop.read("opened")).filter(|it| it.contains('\n')));
    assert!(address.starts_with("http://127.0.0.1:") && address.contains("launch="), "{address}");
    desktop.at_terminal("").finish(2);
}

#[test]
fn keys_go_only_to_the_focused_game() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 1 --truth game.truth");
    let game = desktop.window("rensaku practice");
    let mut bot =
        desktop.rensaku("play --profile practice --preset fast --pairs 7 --json --log s.jsonl");
    wait_for("two pairs", || (desktop.lines("game.truth").len() >= 2).then_some(()));
    desktop.xdotool(&format!("windowmove {game} 0 40"));

    // A second game, which would record any key that went astray.
    let _other =
        desktop.practice("--seed 2 --truth other.truth --board ..#.../..#.../..#.../..#.../..#...");
    let other = wait_for("the other window", || {
        desktop.xdotool("getactivewindow").filter(|window| *window != game)
    });
    desktop.xdotool(&format!("windowmove {other} 600 40"));
    let second =
        wait_for("two pairs to fall there", || desktop.lines("other.truth").get(1).cloned());
    assert!(second["first_key_ms"].is_null(), "{second}");

    desktop.xdotool(&format!("windowactivate {game}"));
    let played = bot.finish(0);
    assert_eq!(
        moves(&played)[4..],
        moves(&desktop.lines("game.truth")).last_chunk::<3>().unwrap()[..]
    );
    assert!(bot.errors().contains("doesn't have the focus"));
}

#[test]
fn a_signal_releases_the_keys_and_a_kill_leaves_a_log() {
    let desktop = Desktop::new();
    for (signal, whole) in [("INT", true), ("TERM", true), ("KILL", false)] {
        let _game = desktop.practice(&format!("--seed 3 --truth {signal}.truth"));
        let bot =
            desktop.rensaku(&format!("play --profile practice --preset fast --log {signal}.jsonl"));
        // A turn is logged as Down is pressed, so the key is down now.
        wait_for("a turn", || desktop.lines(&format!("{signal}.jsonl")).get(2).cloned());
        bot.signal(signal);
        let verdict =
            desktop.rensaku(&format!("replay {signal}.jsonl --verify --json")).finish(0).remove(0);
        assert!(verdict["turns"].as_u64() >= Some(2) && verdict["whole"] == whole, "{verdict}");
        wait_for("the keys to come up", || (desktop.keys_down() == 0).then_some(()));
    }
}

#[test]
fn a_missing_window_is_bad_input_and_a_closed_one_a_failure() {
    let desktop = Desktop::new();
    let game = desktop.practice("--seed 4");
    let mut wrong = desktop.rensaku("play --profile amoebax");
    wrong.finish(2);
    assert!(
        wrong.errors().contains("no window has `Amoebax` in its title")
            && wrong.errors().contains("`rensaku practice`")
    );
    let mut bot = desktop.rensaku("play --profile practice --preset fast --json --log s.jsonl");
    wait_for("a turn", || desktop.lines("s.jsonl").get(1).cloned());
    drop(game);
    assert!(bot.finish(1).last().unwrap()["pairs"].as_u64() >= Some(1));
    assert!(bot.errors().contains("was closed") && desktop.keys_down() == 0);
}

fn assert_plays_amoebax(desktop: &Desktop, game: &str, pairs: usize) {
    let line = format!("play {game} --preset fast --pairs {pairs} --json");
    let end = desktop.rensaku(&line).finish(0).remove(pairs);
    let astray = end["misdrops"].as_u64().unwrap() + end["unexplained"].as_u64().unwrap();
    assert!(end["pairs"] == pairs && astray <= 2, "{end}");
}

#[test]
fn amoebax_is_learned_by_setup_and_played_with_that_profile() {
    let desktop = Desktop::new();
    let _game = desktop.amoebax();
    desktop.rensaku("setup --window Amoebax --yes --json --out a.toml").finish(0);
    assert!(desktop.read("a.toml").contains("spawn_column = 3"), "{}", desktop.read("a.toml"));
    assert_plays_amoebax(&desktop, "--profile a.toml", 8);
}

#[test]
fn amoebax_is_recognised_and_played_with_no_setup() {
    let desktop = Desktop::new();
    let _game = desktop.amoebax();
    assert_plays_amoebax(&desktop, "--window Amoebax", 15);
}
