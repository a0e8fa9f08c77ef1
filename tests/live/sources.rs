//! Hints, and pictures from elsewhere than a window.

use crate::desktop::{Desktop, wait_for};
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

#[track_caller]
fn assert_followed(hints: &[Value], truth: &[Value], pairs: usize) {
    let is_missed = |line: &Value| line.get("played").is_some_and(Value::is_null);
    assert!(!hints.iter().any(is_missed), "{}", Value::from(hints));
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
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 9 --truth game.truth");
    let game = desktop.window("rensaku practice");
    let [x, y, w, h] = desktop.region(&game);
    let grab = format!(
        "-f x11grab -draw_mouse 0 -framerate 30 -video_size {w}x{h} -i {}+{x},{y}",
        desktop.display()
    );
    let recorder =
        desktop.start("ffmpeg", &format!("{grab} -pix_fmt yuv420p -preset ultrafast game.mkv"));
    let mut hints = desktop.rensaku(
        "play --profile practice --hint --preset classic --pairs 8 --json --log hints.jsonl",
    );
    wait_for("the hint window", || desktop.xdotool("search --name rensaku.hint"));
    wait_for("the log", || desktop.lines("hints.jsonl").pop());
    let alone = wait_for("a pair to fall by itself", || desktop.lines("game.truth").pop());
    assert!(alone["first_key_ms"].is_null(), "hint mode pressed a key");

    // The player here is the bot, through a region, and it needs the focus that the hints gave back.
    let played = desktop
        .rensaku(&format!(
            "play --profile practice --region {x},{y},{w},{h} --preset fast --pairs 12 --json"
        ))
        .finish(0);
    let truth = desktop.lines("game.truth");
    assert_as_planned(&played, &truth, 12);
    recorder.signal("INT");
    assert_followed(&hints.finish(0), &truth, 8);
    desktop.rensaku("replay hints.jsonl --verify").finish(0);

    let boxes = "--field 20,20,240,480 --next 284,52,40,80 --next 336,92,40,80";
    desktop.rensaku("setup --video game.mkv --yes --out v.toml").finish(0);
    let seen = desktop
        .rensaku("play --profile v.toml --hint --video game.mkv --preset classic --json")
        .finish(0);
    assert_followed(&seen, &truth, moves(&played).len());
    let listed = moves(&desktop.rensaku("transcribe game.mkv --json --log t.jsonl").finish(0));
    assert!(
        listed.len() >= 12
            && moves(&truth).windows(11).any(|run| listed.windows(11).any(|same| same == run)),
        "{listed:?}"
    );
    desktop.rensaku("replay t.jsonl --verify").finish(0);
    let graded = desktop.rensaku("review game.mkv --preset fast --nodes 3000 --json").finish(0);
    assert!(graded.len() > 12, "{graded:?}");
    let seen = desktop
        .rensaku("play --profile v.toml --hint --device game.mkv --preset classic --pairs 3 --json")
        .finish(0);
    assert_followed(&seen, &truth, 3);

    // What comes before any damage is kept, and the command still fails.
    let whole = std::fs::read(desktop.path("game.mkv")).unwrap();
    std::fs::write(desktop.path("cut.mkv"), &whole[..whole.len() * 3 / 4]).unwrap();
    let mut play = desktop
        .rensaku("play --profile v.toml --video cut.mkv --preset classic --json --log cut.jsonl");
    let mut setup = desktop.rensaku(&format!("setup --video cut.mkv {boxes} --yes --out cut.toml"));
    assert_followed(&play.finish(2), &truth, 5);
    setup.finish(2);
    assert!(desktop.lines("cut.jsonl").len() > 5 && desktop.read("cut.toml").contains("[colours]"));
    for errors in [play.errors(), setup.errors()] {
        assert!(errors.contains("the video cut.mkv is damaged at "), "{errors}");
    }
}
