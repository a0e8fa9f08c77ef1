//! The pages in a real browser: Chromium on the `PATH`, or the program that `CHROMIUM` names.

use super::*;
use crate::planner::{Budget, Preset};
use crate::review::{self, Options, Played};
use crate::session::pad::Drag;
use crate::session::{Log, Timings};
use serde_json::{Value, json};
use std::process::Command;

const HOSTILE: &str = "</script><!--<script><img src=x onerror=\"alert(1)\"><b>&amp; ぷよ";

/// What `probe.js` reports after these acts.
fn visit(page: &str, acts: &[&str]) -> Value {
    // Beside the test, since a browser that is a snap has a /tmp of its own.
    let folder = tempfile::tempdir_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
    let (file, probe) = (folder.path().join("page.html"), include_str!("probe.js"));
    let visitor = format!("<script type=\"module\">{probe}probe({})</script>", json!(acts));
    std::fs::write(&file, format!("{page}{visitor}")).unwrap();
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(&file);
    // Chromium won't start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let output = browser.output().expect("Chromium is needed; run scripts/test, or set CHROMIUM");
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    let report = out.split("REPORT").nth(1).and_then(|report| serde_json::from_str(report).ok());
    report.unwrap_or_else(|| panic!("the page's script failed: {err}"))
}

/// The frozen log, with a two-link chain put in at turn 1.
fn log() -> Log {
    let mut log = Log::parse(include_str!("../../../tests/fixtures/session-v1.jsonl")).unwrap();
    log.turns[1].board = "B...../GB..../GG.BB.".parse().unwrap();
    log.turns[1].search.pairs[0] = "GB".parse().unwrap();
    log.turns[2].last.as_mut().unwrap().placement = crate::puyo::Placement::new(2, 0).unwrap();
    log
}

#[test]
fn a_visitor_steps_through_a_chain_and_tries_a_candidate_under_a_hostile_title() {
    let log = log();
    let heading = Heading { title: HOSTILE.into(), facts: vec![HOSTILE.into()] };
    let page = puyo::page(&heading, &Played::from_log(&log), &log.turns, None);
    assert_eq!(page.matches("</script>").count(), 2);
    let right = "ArrowRight";
    let acts = [right, right, right, right, right, "ArrowLeft", "Home", "End", "2", "2."];
    let report = visit(&page, &acts);
    let expected = [
        "Turn 1: GB to column 3, child above | B...../GBb.../GGgBB.",
        "Turn 1: link 1 of 2 | B...../gBB.../gggBB.",
        "Turn 1: link 2 of 2 | bbbbb.",
        "Turn 1: a 2-chain for 540 points | ......",
        "Turn 2: GB to column 1, child above | b.GR../g.RR..",
        "Turn 1: a 2-chain for 540 points | ......",
        "Turn 0: RR to column 3, child right | ..rr..",
        "Turn 3: GB to column 2, child left | b...../B.GR../GgRR..",
        "Turn 2: GB to column 1, child above | b.GR../g.RR..",
        "Turn 2: trying GB to column 1, child right | ..GR../gbRR..",
    ];
    assert_eq!(report["shown"], json!(expected));
    let seen = format!("..g.../{}..GR../..RR..", "....../".repeat(9));
    assert_eq!(report["figures"], json!([seen, "..GR../..RR.."]));
    assert_eq!((&report["heading"], &report["foreign"]), (&json!(vec![HOSTILE; 3]), &json!(0)));
    let cards =
        ["Seen and predicted", "Candidate moves", "Chain potential", "Latency", "Best chains"];
    assert_eq!(report["cards"], json!(cards));
}

#[test]
fn a_long_reviewed_game_holds_only_one_turn_s_elements() {
    let fatal = crate::puyo::url::SharedGame {
        board: "..#.../".repeat(10).parse().unwrap(),
        moves: vec![serde_json::from_value(json!({ "pair": "RG", "x": 2, "rot": 0 })).unwrap()],
    };
    let quiet = Played::from_log(&log()).remove(0);
    let unseen = (0..9999).map(|turn| Played { turn, placement: None, ..quiet.clone() });
    let last = Played { turn: 9999, ..Played::from_url(&fatal, 2).remove(0) };
    let game: Vec<_> = unseen.chain([last]).collect();
    let settings = Preset::named("fast").unwrap().into();
    let options = Options {
        settings,
        threads: 1,
        budget: Budget::nodes(1),
        worst: 1,
        stop: &Default::default(),
    };
    let review = review::review(&game, &options, || {}).unwrap();
    let page = puyo::page(&Heading::default(), &game, &[], Some(&review));
    let report = visit(&page, &["5000", "Turn 9999"]);
    assert_eq!(report["shown"][0], "Turn 5000: RR; its move was not seen | ......");
    let cards = ["Review", "Chain potential", "Cost of each move", "Costliest moves"];
    assert_eq!(report["cards"], json!(cards));
    assert_eq!(report["figures"].as_array().unwrap().len(), 1);
    assert!(report["elements"].as_u64() < Some(400), "{}", report["elements"]);
}

#[test]
fn a_route_swaps_orbs_a_move_at_a_step() {
    let drag = |turn, board: &str, route: &str, combos| Drag {
        turn,
        board: board.parse().unwrap(),
        route: route.parse().unwrap(),
        combos,
        as_planned: None,
        timings: Timings::default(),
    };
    let drags =
        [drag(0, "RBGLD/HRRBG/LDHJP/BGLDH", "0,0:RD", 1), drag(1, "RBGL/GLRB/RBGL", "0,0:R", 0)];
    let page = pad::page(&Heading::default(), &drags);
    assert!(page.contains("\"route\":[[0,0],[1,0],[1,1]]") && !page.contains("\nimport "));
    let right = "ArrowRight";
    let report = visit(&page, &["Home", right, right, right, right]);
    let expected = [
        "Turn 0: move 0 of 2 | rBGLD/HRRBG/LDHJP/BGLDH",
        "Turn 0: move 1 of 2 | BrGLD/HRRBG/LDHJP/BGLDH",
        "Turn 0: 1 combo in 2 moves | BRGLD/HrRBG/LDHJP/BGLDH",
        "Turn 1: move 0 of 1 | rBGL/GLRB/RBGL",
        "Turn 1: 0 combos in 1 move | BrGL/GLRB/RBGL",
    ];
    assert_eq!(report["shown"], json!(expected));
    assert_eq!(report["cards"], json!(["Route", "Combos", "Latency"]));
}
