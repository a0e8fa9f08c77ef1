//! The `pad` commands.

use crate::{Home, fixture, shared};
use serde_json::{Value, json};

const SMALL: &str = "BLGB/BGBG/LBLB";
const USUAL: &str = "RBGRLD/HRDBRG/BLRHGR/RGDRBL/DRHLRB";

fn answer(line: &str) -> Value {
    Home::new().run(&format!("pad {line} --json")).ok().lines().remove(0)
}

#[test]
fn a_proven_route_replays_through_resolve_and_through_a_link() {
    let best = answer(&format!("solve {SMALL} --exact --max-moves 10"));
    assert_eq!([&best["combos"], &best["moves"], &best["cleared"]], [4, 8, 12]);
    assert_eq!(best["proven"], true);
    let played = answer(&format!("resolve {SMALL} {}", best["route"]));
    assert_eq!(played["after"], json!(["....", "....", "...."]));
    let links = answer(&format!("link {SMALL} --route {}", best["route"]));
    assert_eq!(answer(&format!("resolve {}", links["dawnglare"].as_str().unwrap())), played);
}

/// A change that only reshapes the beam's code must keep these combos, moves, turns and nodes.
#[test]
fn the_beam_has_its_signature_on_each_size_of_board() {
    for (request, signature) in [
        (SMALL, [4, 8, 6, 2679]),
        ("RBGRL/HRDBR/BLRHG/RGDRB", [4, 15, 9, 11_192]),
        (USUAL, [8, 25, 18, 19_344]),
        ("RBGRLDH/HRDBRGL/BLRHGRD/RGDRBLH/DRHLRBG/GHBDLGB", [13, 53, 37, 55_918]),
        (&format!("{USUAL} --want row:R"), [7, 36, 23, 29_489]),
        (&format!("{USUAL} --skyfall 20"), [8, 30, 23, 23_433]),
    ] {
        let best = answer(&format!("solve {request} --beam-width 200"));
        assert_eq!(
            ["combos", "moves", "turns", "nodes"].map(|key| &best[key]),
            signature,
            "{request}"
        );
    }
}

#[test]
fn people_are_shown_the_route_and_each_wave() {
    let shown = Home::new().run("pad resolve LGGB/RRDG/DLRL 2,2:U").ok().out;
    for part in ["move 1", "↑", "[R][R][R] G", "wave 2", "3 green", "2 combos, 6 orbs cleared"] {
        assert!(shown.contains(part), "{part}:\n{shown}");
    }
}

#[test]
fn goals_and_constraints_come_from_flags_presets_and_batch_lines() {
    let flags = "--want row:R --start 5,4 --blocked 0,0 --max-moves 40 --beam-width 200";
    let best = answer(&format!("solve {USUAL} {flags}"));
    let route = best["route"].as_array().unwrap();
    assert!(
        route[0] == json!([5, 4]) && !route.contains(&json!([0, 0])) && best["unmet"].is_null()
    );
    assert!(
        Home::new()
            .run(&format!("pad resolve {USUAL} {}", best["route"]))
            .ok()
            .out
            .contains("red, row")
    );

    let line = json!({ "board": USUAL, "want": ["row:R"], "start": [5, 4], "blocked": [[0, 0]], "max_moves": 40, "id": 7 });
    let batch = Home::new().feed("pad solve --beam-width 200 --batch -", &[], line.to_string());
    assert_eq!(batch.ok().lines(), [best]);
    assert!(
        answer(&format!("solve {USUAL} --preset easy --beam-width 50"))["moves"].as_u64()
            <= Some(24)
    );
}

#[test]
fn a_batch_goes_on_after_a_bad_line() {
    let lines = [
        json!({ "board": ["RRRB", "GLDH", "GLDH"] }),
        json!({ "board": SMALL, "route": [[0, 0], [2, 0]] }),
        json!({ "board": SMALL, "min_match": "four" }),
        json!({ "board": SMALL, "route": [[2, 2], [2, 1], [2, 0]], "combos": 0 }),
    ];
    let ran = Home::new().feed(
        "pad resolve --batch -",
        &[],
        lines.map(|line| line.to_string()).join("\n"),
    );
    let answers = ran.lines();
    assert_eq!([&answers[0]["combos"], &answers[3]["combos"]], [1, 3]);
    assert!(answers[1]["error"].as_str().unwrap().contains("jumps"));
    assert!(answers[2]["error"].as_str().unwrap().contains("`min_match`"));
    ran.refused("2 of the requests were bad");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (line, cause) in [
        ("solve RBGLDH".into(), "has 6 cells"),
        ("solve RBGL/RBG/RBGL".into(), "row 2 has 3 cells"),
        ("solve RBGL/RBQL/RBGL".into(), "unknown letter 'Q' in row 2"),
        ("solve missing.txt".into(), "can't be read"),
        ("solve missing.png".into(), "can't be read"),
        ("solve https://pad.dawnglare.com/?s=abc".into(), "short link"),
        (format!("resolve {SMALL} 0,0 2,0"), "jumps from 0,0 to 2,0"),
        (format!("resolve {SMALL} 3,0:R"), "off the 4x3 board"),
        (format!("resolve {SMALL} 0,0:U"), "leaves the board"),
        (format!("resolve {SMALL} 0,0 1,1"), "--diagonals"),
        (format!("solve {SMALL} --want box"), "fewer than 9"),
        (format!("solve {SMALL} --want box"), "add --if-possible"),
        (format!("solve {SMALL} --field 0,0,9,9"), "leave out --field"),
        ("solve rbgp/phrb/grph".into(), "dark or poison"),
        ("solve problem1.txt".into(), "can't be read"),
        (format!("solve {USUAL} --want box:R,row:R"), "together"),
        (format!("solve {SMALL} --want circle"), "not a goal"),
        (format!("solve {SMALL} --start 0,0 --blocked 0,0"), "no route can start"),
        (format!("solve {SMALL} --min-match 6"), "from 3 to 5"),
        (format!("solve {SMALL} --preset none"), "rainbow"),
        (format!("solve {SMALL} --draw route.jpg"), ".svg, .png or .gif"),
        (format!("solve {USUAL} --exact --beam-width 8"), "--max-moves"),
    ] {
        Home::new().run(&format!("pad {line}")).refused(cause);
    }
}

#[test]
fn a_drawn_board_is_solved_as_a_screenshot_and_other_pictures_are_refused() {
    let home = Home::new();
    home.run(&format!("pad resolve {USUAL} --draw board.png")).ok();
    let line = "pad solve board.png --max-moves 5 --json --draw r.svg --draw r.gif";
    assert_eq!(
        home.run(line).ok().lines()[0]["board"],
        json!(USUAL.split('/').collect::<Vec<_>>())
    );
    assert!(home.read("r.svg").starts_with("<svg") && home.read("r.svg").contains("</svg>\n"));
    assert_eq!(image::open(home.path("r.gif")).unwrap().width(), 6 * 64);
    home.feed("pad solve", &[&fixture("practice.png")], "").refused("no Puzzle & Dragons board");
    home.run("pad read board.png --field 1,0,600,500").refused("reaches outside");
}

#[test]
#[ignore = "needs ../shared"]
fn real_screenshots_are_read_with_no_rectangle() {
    let labels = shared("pictures/labels.jsonl");
    let all = crate::json_lines(&std::fs::read_to_string(&labels).unwrap());
    for label in all.iter().filter(|label| label["game"] == "pad") {
        let file = labels.with_file_name(label["file"].as_str().unwrap());
        assert_eq!(
            Home::new().feed("pad read --json", &[&file], "").ok().lines()[0]["board"],
            label["board"]
        );
    }
}

#[test]
fn a_version_1_preset_and_network_open() {
    let (home, line) = (Home::new(), format!("pad solve {USUAL} --json --preset"));
    let best = home.feed(&line, &[&fixture("pad-preset-v1.toml")], "").ok().lines().remove(0);
    assert!(best["route"][0] == json!([1, 1]) && best["expected_combos"].is_number());

    // With no learning, the weights come through unchanged.
    let (network, line) =
        (fixture("pad-network-v1.bin"), "pad train --boards 1 --rate 0 --out n.bin");
    home.feed(&format!("{line} --size 4x3 --from"), &[&network], "").ok();
    assert!(std::fs::read(home.path("n.bin")).unwrap() == std::fs::read(&network).unwrap());
    home.feed(&format!("{line} --from"), &[&network], "").refused("not for 6x5");
}

#[test]
fn training_replaces_a_network_and_nothing_else() {
    let (home, line) = (Home::new(), "pad train --size 4x3 --boards 1 --out");
    home.write("notes.txt", "precious");
    home.run(&format!("{line} notes.txt")).refused("--overwrite");
    assert_eq!(home.read("notes.txt"), "precious");
    home.run(&format!("{line} n.bin")).ok();
    home.run(&format!("{line} n.bin --from n.bin")).ok();
    home.run(&format!("{line} notes.txt --from notes.txt --overwrite")).refused("not a network");
    assert_eq!(home.read("notes.txt"), "precious");
    home.run(&format!("{line} notes.txt --overwrite")).ok();
}

#[test]
fn a_screenshot_is_not_drawn_over() {
    let home = Home::new();
    home.run(&format!("pad resolve {USUAL} --draw board.png")).ok();
    let before = std::fs::read(home.path("board.png")).unwrap();
    home.run("pad solve board.png --draw ./board.png").refused("is the input");
    home.run("pad resolve board.png 0,0:R --draw board.png").refused("is the input");
    home.run("pad solve board.png --draw board.png --overwrite").refused("is the input");
    assert!(std::fs::read(home.path("board.png")).unwrap() == before);
}

#[test]
fn rows_that_end_as_a_picture_s_name_does_are_a_board() {
    assert_eq!(answer("resolve ..../..../.HDR")["after"], json!(["....", "....", ".HDR"]));
}

#[test]
fn a_user_s_picture_is_replaced_only_with_overwrite_and_our_own_freely() {
    for (command, name) in [
        ("solve", "photo.png"),
        ("solve", "photo.svg"),
        ("resolve", "photo.gif"),
        ("resolve", "photo.png"),
    ] {
        let (home, line) = (Home::new(), format!("pad {command} RRBR/GLDH/GLDB --draw {name}"));
        match name {
            "photo.svg" => home.write(name, "<svg xmlns=\"http://www.w3.org/2000/svg\"></svg>\n"),
            _ => image::RgbaImage::new(2, 2).save(home.path(name)).unwrap(),
        }
        let content = || std::fs::read(home.path(name)).unwrap();
        let (theirs, refused) = (content(), home.run(&line));
        refused.refused("--overwrite");
        assert!(refused.out.is_empty() && content() == theirs, "{name}");
        home.run(&format!("{line} --overwrite")).ok();
        let ours = content();
        home.run(&line.replace("RRBR", "BBRB")).ok();
        assert!(ours != theirs && content() != ours, "{name}");
    }
}

/// What `pad link` makes of the text as an argument, a file, stdin and a batch line.
fn in_every_place(text: &str) -> [crate::Ran; 4] {
    // The file's name is itself twelve letters of orbs.
    let (home, file) = (Home::new(), "problem1.txt");
    home.write(file, text);
    [
        home.feed("pad link --json", &[text.as_ref()], ""),
        home.run(&format!("pad link --json {file}")),
        home.feed("pad link --json -", &[], text),
        home.feed("pad link --batch -", &[], json!({ "board": text }).to_string()),
    ]
}

#[test]
fn a_pasted_board_reads_wherever_a_board_is_taken() {
    for text in ["🟥💧木光\n🌙❤\u{fe0f}爆猛毒\nZ邪毒回", "rows = ['RBGL', 'DHOM',\n  '?JPH']"]
    {
        for ran in in_every_place(text) {
            assert_eq!(ran.ok().lines()[0]["letters"], "RBGLDHXM?JPH", "{text}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_form_that_players_exchange_reads_wherever_a_board_is_taken() {
    let all = crate::json_lines(&std::fs::read_to_string(shared("typed.jsonl")).unwrap());
    let cases: Vec<_> = all.iter().filter(|case| case["game"] == "pad").collect();
    assert!(!cases.is_empty());
    for case in cases {
        for ran in in_every_place(case["text"].as_str().unwrap()) {
            if case["board"].is_null() {
                assert!(ran.status == 2 && (ran.out + &ran.err).contains(" may mean "), "{case}");
            } else {
                assert_eq!(ran.ok().lines()[0]["board"], case["board"], "{case}");
            }
        }
    }
}

#[test]
fn an_estimate_that_the_time_limit_cut_short_says_so() {
    let best = answer(&format!("solve {USUAL} --skyfall 100000 --time-ms 0"));
    assert!(
        best["expected_combos"].is_number() && best["skyfall_samples"].as_u64().unwrap() < 100_000
    );
}
