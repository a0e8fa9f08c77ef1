use crate::{Home, json_lines, shared};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

fn agrees(command: &str, file: &str, fields: &[&str]) {
    let path = shared(file);
    let cases = json_lines(&std::fs::read_to_string(&path).unwrap());
    let answers = Home::new().feed(command, &[&path], "").ok().lines();
    assert_eq!(answers.len(), cases.len());
    for (case, answer) in cases.iter().zip(answers) {
        fields
            .iter()
            .for_each(|&field| assert_eq!(answer[field], case[field], "{}", case["board"]));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_chain_agrees() {
    agrees("puyo resolve --batch", "puyo/chains.jsonl", &["chain", "score", "after"]);
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_reach_agrees() {
    agrees("puyo moves --batch", "puyo/reach.jsonl", &["moves"]);
}

#[test]
fn a_chain_is_given_step_by_step_with_its_garbage() {
    let answer =
        Home::new().run("puyo resolve --json B...../GB..../RGG.../RRRGBB").ok().lines().remove(0);
    let steps = json!([
        { "pieces": 4, "colours": 1, "groups": [4], "score": 40 },
        { "pieces": 4, "colours": 1, "groups": [4], "score": 320 },
    ]);
    assert_eq!((&answer["steps"], &answer["garbage"]), (&steps, &json!(5)));
}

#[test]
fn a_board_comes_from_an_argument_a_file_or_stdin() {
    let home = Home::new();
    home.write("b.txt", "\u{feff}g . . . . .\r\nr g g g . .\r\n\r\nr r r . . .\r\n");
    let clean = home.run("puyo resolve --json G...../RGG.../RRRG..").ok().lines();
    assert_eq!((&clean[0]["chain"], &clean[0]["score"]), (&json!(2), &json!(360)));
    assert_eq!(clean[0]["after"].as_array().unwrap().len(), 13);
    home.write("c.txt", "\u{feff}g . . . . .\r\nr g g . . .\r\n\r\nr r r g . .\r\n");
    assert_eq!(home.run("puyo resolve --json c.txt").ok().lines(), clean);
    assert_eq!(home.feed("puyo resolve --json -", &[], home.read("c.txt")).ok().lines(), clean);
    home.run("puyo resolve b.txt").refused("row 2, column 4 floats");
}

#[test]
fn bad_input_gets_one_message_with_the_cause_and_the_fix() {
    let home = Home::new();
    home.write("big.txt", vec![b'.'; 2 << 20]);
    for (line, words) in [
        ("puyo resolve R...../......", "floats; fill the cell below"),
        ("puyo moves RXG...", "unknown letter 'X' in row 1; use R, G"),
        ("puyo resolve missing.txt", "can't be read"),
        ("puyo resolve big.txt", "over the limit of 1 MiB"),
        ("puyo plan ...... RGB", "`RGB` is not a pair"),
        ("puyo plan ......", "give 1 to 3"),
        (&format!("puyo plan {} RG", "..#.../".repeat(12)), "can't be placed"),
        ("puyo plan ...... RG --preset fsat", "one of classic, linear, instant, fast"),
        ("puyo plan ...... RG --evaluator best", "one of links, valley"),
        ("puyo plan ...... RG --form gtx", "one of gtr"),
    ] {
        home.run(line).refused(words);
    }
}

#[test]
fn a_batch_goes_on_past_bad_lines_in_any_encoding() {
    let text = "\u{feff}{\"board\":[\"rrrr..\"],\"note\":1}\r\n\r\nnonsense\r\n{\"board\":[\"R\"]}\r\n{\"Board\":\"GGGGG.\"}";
    for bytes in
        [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let ran = Home::new().feed("puyo resolve --batch -", &[], bytes);
        ran.refused("2 of the requests were bad");
        let lines = ran.lines();
        assert_eq!(
            (lines.len(), &lines[0]["score"], &lines[3]["score"]),
            (4, &json!(40), &json!(100))
        );
        assert!(lines[1]["error"].as_str().unwrap().starts_with("line 3: it is not JSON"));
    }
}

#[test]
fn a_batch_answers_each_line_before_the_next_is_sent() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rensaku"));
    command.args(["puyo", "plan", "--preset", "classic", "--fire-at", "40", "--batch", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for turn in 0..2 {
        writeln!(stdin, "{}", json!({ "board": ["RRR###"], "pairs": ["RG", "BB"], "turn": turn }))
            .unwrap();
        let answer = json_lines(&answers.next().unwrap().unwrap()).remove(0);
        assert!(
            answer["x"].as_u64() <= Some(3)
                && answer["fires"]["chain"] == 1
                && answer["nodes"] == 22,
            "{answer}"
        );
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_top_moves_are_ranked_with_the_plan_first() {
    let plan = Home::new()
        .run("puyo plan G...../RRGB.. YB RG --preset fast --top 3 --json")
        .ok()
        .lines()
        .remove(0);
    let top = plan["top"].as_array().unwrap();
    assert_eq!((top.len(), &top[0]["x"], &top[0]["rot"]), (3, &plan["x"], &plan["rot"]));
    assert!(
        top.iter()
            .all(|entry| entry["chain"].as_f64() > Some(10.0)
                && entry["heading_for"][12] != "......")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_link_decodes_and_survives_a_round_trip() {
    let path = shared("puyo/links.jsonl");
    let (home, cases) = (Home::new(), json_lines(&std::fs::read_to_string(path).unwrap()));
    let ask = |request: serde_json::Value| {
        home.feed("puyo link --batch -", &[], request.to_string()).ok().lines().remove(0)
    };
    for case in cases {
        let content = json!({ "board": case["board"], "moves": case["moves"] });
        let made = ask(content.clone());
        for link in [&case["link"], &made["puyop"], &made["ishikawa"]] {
            assert_eq!(ask(json!({ "link": link })), content, "{link}");
        }
    }
}

#[test]
fn a_link_stands_for_its_board_and_pairs() {
    let home = Home::new();
    let made = home.run("puyo link RRR### RG BB:0:0 --json").ok().lines().remove(0);
    let line = format!("puyo plan {} --fire-at 40 --json", made["ishikawa"].as_str().unwrap());
    assert_eq!(home.run(&line).ok().lines()[0]["fires"]["chain"], 1);
    home.write("empty.txt", "\n");
    home.run("puyo resolve empty.txt").refused("it is empty");
}

#[cfg(target_os = "linux")]
#[test]
fn a_board_is_read_from_a_pipe_that_is_given_by_name() {
    let ran = Home::new().feed("puyo resolve /dev/stdin --json", &[], "RRRR..\n");
    assert_eq!(ran.ok().lines()[0]["chain"], 1);
}
