//! Hints, and pictures from elsewhere than a window.

use crate::desk::{Desk, wait_for};
use crate::{assert_as_planned, moves};
use serde_json::Value;

/// Each pair, where it went and the board that it fell on. A pair of one colour looks the same
/// either way round.
fn placed(pair: &Value, placement: &Value, board: &Value) -> String {
    let (pair, x, rot) = (
        pair.as_str().unwrap().as_bytes(),
        placement["x"].as_i64().unwrap(),
        placement["rot"].as_i64().unwrap(),
    );
    let child = [(x, 1), (x + 1, 0), (x, -1), (x - 1, 0)][rot as usize];
    let mut halves = [((x, 0), pair[0] as char), (child, pair[1] as char)];
    halves.sort();
    format!("{:?} on {board}", halves.map(|((x, _), colour)| (x, colour)))
}

fn assert_followed(hints: &[Value], truth: &[Value], pairs: usize) {
    let seen = hints.iter().filter(|line| line.get("played").is_some());
    let seen: Vec<_> =
        seen.map(|turn| placed(&turn["pair"], &turn["played"], &turn["board"])).collect();
    let truth: Vec<_> =
        truth.iter().map(|truth| placed(&truth["pair"], truth, &truth["before"])).collect();
    assert!(
        seen.len() >= pairs && truth.windows(seen.len()).any(|run| run == seen),
        "{seen:#?}\n{truth:#?}"
    );
}

#[test]
fn hints_follow_a_game_live_on_video_and_through_a_card() {
    let desk = Desk::new();
    let _game = desk.practice("--seed 9 --truth game.truth");
    let game = desk.window("rensaku practice");
    let [x, y, w, h] = desk.region(&game);
    let grab = format!(
        "-f x11grab -draw_mouse 0 -framerate 30 -video_size {w}x{h} -i {}+{x},{y}",
        desk.display()
    );
    let recorder =
        desk.start("ffmpeg", &format!("{grab} -pix_fmt yuv420p -preset ultrafast game.mkv"));
    let mut hints = desk.rensaku(
        "play --profile practice --hint --preset classic --pairs 8 --json --log hints.jsonl",
    );
    wait_for("the hint window", || desk.xdotool("search --name rensaku.hint"));
    wait_for("the log", || desk.lines("hints.jsonl").pop());
    let alone = wait_for("a pair to fall by itself", || desk.lines("game.truth").pop());
    assert!(alone["first_key_ms"].is_null(), "hint mode pressed a key");

    // The player here is the bot, through a region, and it needs the focus that the hints gave back.
    let played = desk
        .rensaku(&format!(
            "play --profile practice --region {x},{y},{w},{h} --preset fast --pairs 12 --json"
        ))
        .finish(0);
    let truth = desk.lines("game.truth");
    assert_as_planned(&played, &truth, 12);
    recorder.signal("INT");
    assert_followed(&hints.finish(0), &truth, 8);
    desk.rensaku("replay hints.jsonl --verify").finish(0);

    let boxes = "--field 20,20,240,480 --next 284,52,40,80 --next 336,92,40,80";
    desk.rensaku(&format!("setup --video game.mkv {boxes} --yes --out v.toml")).finish(0);
    let seen = desk
        .rensaku("play --profile v.toml --hint --video game.mkv --preset classic --json")
        .finish(0);
    assert_followed(&seen, &truth, moves(&played).len());
    let graded = desk
        .rensaku("review game.mkv --profile v.toml --preset fast --nodes 3000 --json")
        .finish(0);
    assert!(graded.len() > 12, "{graded:?}");
    let seen = desk
        .rensaku("play --profile v.toml --hint --device game.mkv --preset classic --pairs 3 --json")
        .finish(0);
    assert_followed(&seen, &truth, 3);
}

#[test]
fn a_bad_video_or_card_is_named() {
    let desk = Desk::new();
    std::fs::write(desk.path("notes.mp4"), "no video").unwrap();
    desk.start("ffmpeg", "-f lavfi -i color=s=5000x16 -frames 1 wide.mkv").finish(0);
    for (flags, status, words) in [
        ("--video notes.mp4", 2, "give a video that ffmpeg plays"),
        ("--video none.mp4", 2, "check the path"),
        ("--video wide.mkv", 2, "over the limit of 4096"),
        ("--device notes.mp4", 2, "add --hint"),
        ("--device notes.mp4 --hint", 1, "can't be read"),
    ] {
        let mut ran = desk.rensaku(&format!("play --profile practice {flags}"));
        ran.finish(status);
        assert!(ran.errors().contains(words), "{flags}: {}", ran.errors());
    }
}
