//! Windows that misbehave, and ways to stop.

use crate::desktop::{Desktop, wait_for};
use crate::moves;

#[test]
fn setup_finds_its_own_field_of_two_and_the_profile_plays() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 8 --look skin-8 --truth game.truth");
    desktop.rensaku("setup --window practice --yes --out p.toml").finish(0);
    let played = desktop.rensaku("play --profile p.toml --preset fast --pairs 8 --json").finish(0);
    assert_eq!(
        moves(&played)[2..],
        moves(&desktop.lines("game.truth")).last_chunk::<6>().unwrap()[..]
    );
}

#[test]
fn it_says_why_it_waits_and_carries_on_whatever_happens_to_the_window() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 5 --truth game.truth --faults move,resize,cover,minimise,close,focus --fault-every 3");
    let bot = desktop.rensaku("play --profile practice --preset fast --json --log s.jsonl");
    for why in ["covers the game", "is minimised", "was closed", "doesn't have the focus"] {
        wait_for(why, || bot.errors().contains(why).then_some(()));
    }
    let so_far = desktop.lines("s.jsonl").len();
    let in_step = || {
        let (turns, truths) = (desktop.lines("s.jsonl"), desktop.lines("game.truth"));
        let (turn, truth) = (turns[so_far..].last()?, truths.last()?);
        let same = ["pair", "x", "rot"].iter().all(|key| turn[key] == truth[key]);
        (same && turn["board"] == truth["before"]).then_some(())
    };
    wait_for("a move as planned", in_step);
}

#[test]
fn the_stop_key_ends_it_from_any_window_and_resyncs_leave_pictures() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 6 --garbage 150");
    let mut bot = desktop
        .rensaku("play --profile practice --preset fast --json --log s.jsonl --record-frames");
    wait_for("garbage", || {
        desktop.lines("s.jsonl").iter().find(|turn| turn["resync"] == "garbage").map(drop)
    });
    let _other = desktop.practice("--seed 7");
    desktop.xdotool("key F9");
    assert!(bot.finish(0).last().unwrap()["log"] == "s.jsonl" && desktop.keys_down() == 0);
    assert_eq!(desktop.rensaku("replay s.jsonl --verify --json").finish(0)[0]["whole"], true);
    let picture = std::fs::read_dir(desktop.path("s.frames"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .max()
        .unwrap();
    let read = desktop.rensaku(&format!("read --json {}", picture.display())).finish(0);
    assert!(read[0]["board"].to_string().contains('#'), "{read:?}");
}

#[test]
fn the_game_never_hears_the_stop_key() {
    let desktop = Desktop::new();
    // Escape would end the game.
    let mut game = desktop.practice("--seed 6 --truth game.truth");
    let mut bot = desktop.rensaku("play --profile practice --preset fast --stop-key Escape");
    wait_for("two pairs", || desktop.lines("game.truth").get(1).cloned());
    // It is held long enough to repeat.
    desktop.xdotool("keydown Escape sleep 1 keyup Escape");
    bot.finish(0);
    let so_far = desktop.lines("game.truth").len();
    wait_for("the game to go on", || desktop.lines("game.truth").get(so_far).cloned());
    desktop.xdotool("keydown Escape sleep 0.2 keyup Escape");
    game.finish(0);
}
