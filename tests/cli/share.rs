//! Pages, GIFs, screenshots and links as boards, the list of sessions, and the shell's helpers.

use crate::{Home, fixture};
use image::AnimationDecoder;
use serde_json::json;

fn home_with_log() -> Home {
    let home = Home::new();
    std::fs::copy(fixture("session-v1.jsonl"), home.path("s.jsonl")).unwrap();
    home
}

fn frames(home: &Home, name: &str) -> usize {
    let file = std::io::Cursor::new(std::fs::read(home.path(name)).unwrap());
    image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().map(Result::unwrap).count()
}

#[test]
fn a_page_stands_alone_and_keeps_a_hostile_title_as_text() {
    let home = home_with_log();
    home.write("s.jsonl", home.read("s.jsonl").replace("rensaku practice", "</script><b>"));
    let said = home.run("replay s.jsonl --html out/page.html --json").ok().lines();
    assert_eq!(said, [json!({ "turns": 4, "html": "out/page.html", "gif": null })]);
    let page = home.read("out/page.html");
    assert!(page.contains("\\u003c/script>\\u003cb>") && !page.contains("<b>"));
    assert!(["src=", "href=", "url(", "@import"].iter().all(|fetch| !page.contains(fetch)));
}

#[test]
fn an_export_never_replaces_its_input_and_can_be_written_again() {
    let home = home_with_log();
    let log = home.read("s.jsonl");
    home.run("replay s.jsonl --html ./s.jsonl --overwrite").refused("is the input");
    home.run("review s.jsonl --html s.jsonl").refused("is the input");
    home.run("replay s.jsonl --gif both --html both").refused("give each its own");
    home.run("puyo resolve RRRR.. --gif .").refused("is not a file");
    assert_eq!(home.read("s.jsonl"), log);
    for turns in ["0-3", "2"] {
        home.run(&format!("replay s.jsonl --html a.html --gif a.gif --turns {turns}")).ok();
    }
    assert_eq!((frames(&home, "a.gif"), home.read("a.html").matches("{\"turn\":").count()), (2, 1));
}

#[test]
fn a_user_s_page_gif_or_man_page_is_replaced_only_with_overwrite() {
    let home = home_with_log();
    std::fs::create_dir(home.path("man")).unwrap();
    for (line, name, theirs) in [
        ("replay s.jsonl --html a.html", "a.html", "<!doctype html><p>My homepage"),
        ("review s.jsonl --nodes 1 --turns 0 --html b.html", "b.html", "<!DOCTYPE html>"),
        ("replay s.jsonl --gif a.gif", "a.gif", "GIF89a of my cat"),
        ("puyo resolve RRRR.. --gif b.gif", "b.gif", "GIF89a"),
        ("puyo link RRR... RG:3:0 --gif c.gif", "c.gif", "GIF87a"),
        ("man man", "man/rensaku-puyo.1", ".TH my notes"),
    ] {
        home.write(name, theirs);
        home.run(line).refused("add --overwrite");
        assert_eq!(home.read(name), theirs);
        home.run(&format!("{line} --overwrite")).ok();
        assert_ne!(std::fs::read(home.path(name)).unwrap(), theirs.as_bytes());
        home.run(line).ok();
    }
    home.write("a.html", home.read("a.html").replace("<h1", "<p>My notes<h1"));
    home.run("replay s.jsonl --html a.html").refused("add --overwrite");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_never_replaced() {
    let home = Home::new();
    std::os::unix::fs::symlink("chain.gif", home.path("link.gif")).unwrap();
    let line = "puyo resolve RRRR.. --gif link.gif";
    home.run(line).refused("add --overwrite");
    assert!(!home.path("chain.gif").exists());
    home.run(&format!("{line} --overwrite")).ok();
    home.run(line).ok();
    assert!(home.path("link.gif").is_symlink() && frames(&home, "chain.gif") > 1);
}

#[test]
fn a_chain_and_a_game_become_gifs_within_a_limit() {
    let home = Home::new();
    let answer = home.run("puyo resolve G...../RGG.../RRRG.. --gif chain.gif --json").ok().lines();
    assert_eq!((&answer[0]["chain"], frames(&home, "chain.gif")), (&json!(2), 7));
    home.run("puyo link RRR... BB:5:0 RG:3:0 YY --gif game.gif").ok();
    // Two moves, a link in two frames, its result, and the end.
    assert_eq!(frames(&home, "game.gif"), 6);
    home.run("puyo link RRR... YY --gif none.gif").refused("no move to show");
    let long = format!("puyo link puyop.com/s/_{} --gif long.gif", "08".repeat(1001));
    home.run(&long).refused("over a GIF's limit of 1000");
    home.run(&format!("{long} --turns 1000")).ok();
}

#[test]
fn a_link_is_a_board_in_a_batch_and_can_be_played_forward() {
    let home = Home::new();
    // RRR on the floor; RG goes to column 3; BB is not placed.
    let link = "https://www.puyop.com/s/980_1wc0";
    let ask = |command: &str| {
        let request = json!({ "board": link }).to_string();
        home.feed(&format!("puyo {command} --batch -"), &[], request).ok().lines().remove(0)
    };
    assert_eq!(ask("resolve")["after"][12], "RRR...");
    assert_eq!(ask("plan --fire-at 40")["fires"]["chain"], 1);
    assert_eq!(ask("link")["puyop"], link);
    let later = home.run(&format!("puyo link {link} --after 1 --json")).ok().lines().remove(0);
    assert_eq!((&later["board"][12], &later["moves"][0]["pair"]), (&json!("...G.."), &json!("BB")));
    home.run(&format!("puyo moves {link} --after 2")).refused("1 placed moves");
}

#[test]
fn a_screenshot_is_a_board_when_its_profile_is_named() {
    let (home, picture) = (Home::new(), fixture("practice.png"));
    let made = home.feed("puyo link --json --profile practice", &[&picture], "").ok().lines();
    let link = made[0]["puyop"].as_str().unwrap();
    assert_eq!(
        home.run(&format!("puyo link {link} --json")).ok().lines()[0]["board"][12],
        "RRGBY#"
    );
}

#[test]
fn sessions_of_both_games_are_listed_past_damaged_and_foreign_files() {
    let home = home_with_log();
    assert!(home.run("sessions").ok().out.contains("no sessions"));
    let log = home.read("s.jsonl");
    // Turn 1 puts its R in column 3, on three more.
    let fired =
        log.replace("\"..RR..\"],\"search\"", "\"..RRR.\"],\"search\"").replace("10:26", "11:00");
    home.write("fired.jsonl", &fired[..fired.len() - 9]);
    let pad = std::fs::read_to_string(crate::fixture("pad-session-v1.jsonl")).unwrap();
    let pad = pad.replace("2026-12-25", "2020-01-01");
    home.write("pad-cut.jsonl", &pad[..pad.find("\"turn\":1").unwrap()]);
    home.write("pad.jsonl", pad);
    home.write("damaged.jsonl", log.replace("\"turn\":1,", ""));
    home.write("foreign.jsonl", b"\xff\x00\x01");
    home.write("notes.txt", "");

    let lines = home.run("sessions . --json --best").ok().lines();
    let told = |line: &serde_json::Value| {
        let name = line["log"].as_str().unwrap()[2..].replace(".jsonl", "");
        format!(
            "{name} {} {} {} {}",
            line["max_chain"], line["turn"], line["max_combos"], line["whole"]
        )
    };
    let expected = [
        "fired 1 1 null false",
        "s 0 null null true",
        "pad null null 8 true",
        "pad-cut null null 7 false",
    ];
    assert_eq!(lines[..4].iter().map(told).collect::<Vec<_>>(), expected);
    assert!(lines.len() == 6 && lines[4]["error"].as_str().unwrap().contains("line 3 is damaged"));
    let ran = home.run("sessions .").ok();
    assert!(ran.out.lines().last().unwrap().contains("1-chain, 40 at turn 1"), "{}", ran.out);
    assert_eq!(ran.err.lines().count(), 2);
    home.run("sessions nowhere").refused("can't be read");
}

#[test]
fn completions_and_man_pages_know_every_command() {
    let home = Home::new();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = home.run(&format!("completions {shell}")).ok().out;
        assert!(script.contains("review") && script.contains("fire-at"), "{shell}");
    }
    home.run("completions dos").refused("bash");
    let main = home.run("man").ok().out;
    home.run("man pages").ok();
    assert!(home.read("pages/rensaku.1").starts_with(main.trim_end()));
    assert!(
        main.contains(".TH rensaku 1") && home.read("pages/rensaku-puyo-plan.1").contains("preset")
    );
}
