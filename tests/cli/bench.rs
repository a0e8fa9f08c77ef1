//! `puyo bench`, and the time limit of `puyo plan`.

use crate::{Home, fixture};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const QUICK: &str = "puyo bench --preset fast --nodes 1 --games 4 --max-pairs 20 --json";

/// Everything about the games but their CPU time.
fn games(lines: &[Value]) -> Vec<String> {
    let games = lines.iter().filter(|line| line.get("id").is_some());
    games
        .map(|game| {
            ["id", "chain", "score", "pairs", "died", "nodes"]
                .map(|key| game[key].to_string())
                .join(" ")
        })
        .collect()
}

#[test]
fn shards_joined_and_a_cut_run_resumed_equal_one_run() {
    let home = Home::new();
    let whole = home.run(&format!("{QUICK} --threads 1")).ok().lines();
    assert_eq!((games(&whole).len(), whole[4]["summary"]["games"].as_u64()), (4, Some(4)));

    home.run(&format!("{QUICK} --shard 1/2 --results a.jsonl")).ok();
    home.run(&format!("{QUICK} --shard 2/2 --results b.jsonl")).ok();
    let joined = home.read("a.jsonl") + &home.read("b.jsonl");
    home.write("all.jsonl", &joined[..joined.len() - 30]);
    let mut resumed = games(&home.run(&format!("{QUICK} --results all.jsonl")).ok().lines());
    let mut expected = games(&whole);
    resumed.sort();
    expected.sort();
    assert_eq!(resumed, expected);
    assert!(
        home.read("all.jsonl").starts_with(&home.read("a.jsonl")),
        "finished games are not played again"
    );

    home.run(&format!("{QUICK} --visible 3 --results all.jsonl")).refused("other flags");
    assert_eq!(home.read("all.jsonl").lines().count(), 4);
}

#[test]
fn a_bench_compares_with_a_file_and_with_a_preset() {
    let home = Home::new();
    home.write("own.jsonl", home.run(QUICK).ok().out);
    let same = home.run(&format!("{QUICK} --against own.jsonl")).ok().lines().remove(4);
    assert_eq!(
        (same["against"]["score_gain"]["mean"].as_f64(), same["against"]["wins"].as_u64()),
        (Some(0.0), Some(0))
    );
    let text = home
        .run("puyo bench --preset fast --nodes 1 --games 2 --max-pairs 6 --against classic")
        .ok()
        .out;
    assert!(text.contains("classic, on the same queues") && text.contains('█'), "{text}");
}

#[test]
fn games_with_other_pairs_under_the_same_id_are_no_comparison() {
    let home = Home::new();
    home.run(&format!("{QUICK} --results four.jsonl")).ok();
    home.run(&format!("{QUICK} --against four.jsonl")).ok();
    home.run(&format!("{QUICK} --colours 5 --against four.jsonl")).refused("none of these queues");
}

#[test]
fn each_limit_ends_a_game() {
    let home = Home::new();
    home.write("q.txt", "7 RR RR GG GG\n");
    let pairs = |flags: &str| {
        home.run(&format!("puyo bench --queues q.txt --preset classic --fire-at 40 --json {flags}"))
            .ok()
            .lines()[0]["pairs"]
            .clone()
    };
    assert_eq!([pairs("--max-pairs 9"), pairs("--stop-at 40"), pairs("--stop-chain 1")], [9, 2, 2]);
    home.run("puyo bench --queues q.txt --games 2").refused("the file has 1 queues");
}

#[test]
fn version_1_results_are_resumed() {
    let (home, stored) =
        (Home::new(), std::fs::read_to_string(fixture("results-resumable-v1.jsonl")).unwrap());
    let as_utf16 = format!("\u{feff}{stored}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    home.write("fast-v1.toml", std::fs::read(fixture("fast-v1.toml")).unwrap());
    let line = QUICK.replace("fast", "fast-v1.toml");
    let fresh = games(&home.run(&line).ok().lines());
    assert_eq!(fresh[..2], games(&crate::json_lines(&stored)), "the games go as they did");
    for content in [stored.clone().into_bytes(), as_utf16] {
        home.write("old.jsonl", content);
        assert_eq!(games(&home.run(&format!("{line} --results old.jsonl")).ok().lines()), fresh);
        assert!(home.read("old.jsonl").starts_with(&stored));
        assert_eq!(home.read("old.jsonl").lines().count(), 4);
    }
}

#[test]
fn a_second_process_on_the_same_results_file_loses_no_game() {
    let home = Home::new();
    let line =
        "puyo bench --preset fast --nodes 1 --max-pairs 1 --threads 1 --json --results r.jsonl";
    // The first process stalls in mid-run, because nobody reads its output and the pipe fills.
    let mut first = start(&home, &format!("{line} --games 1200"));
    let mut output = BufReader::new(first.stdout.take().unwrap()).lines();
    output.next().unwrap().unwrap();
    home.write("q.txt", "70000 RG BB");
    home.run(&format!("{line} --queues q.txt")).ok();
    assert_eq!(output.count(), 1200);
    assert!(first.wait().unwrap().success());
    assert_eq!(crate::json_lines(&home.read("r.jsonl")).len(), 1201);
}

#[test]
fn a_bench_stops_when_its_output_closes() {
    let home = Home::new();
    let mut bench = start(
        &home,
        "puyo bench --preset fast --nodes 1 --games 2000 --max-pairs 3 --threads 2 --json --results r.jsonl",
    );
    drop(bench.stdout.take());
    assert!(bench.wait().unwrap().success());
    assert!((1..1000).contains(&home.read("r.jsonl").lines().count()));
}

fn start(home: &Home, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rensaku"));
    command.args(line.split(' ')).current_dir(home.path("")).env("HOME", home.path(""));
    command.env_remove("XDG_CONFIG_HOME").stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_plan_with_no_time_answers_and_its_nodes_repeat_it() {
    let (home, line) = (Home::new(), "puyo plan G...../RRGBYY YB RG");
    for preset in ["classic", "default"] {
        let plan = |flags: &str| {
            home.run(&format!("{line} --preset {preset} --json {flags}")).ok().lines()
        };
        let hurried = plan("--time-ms 0");
        assert_eq!(plan(&format!("--nodes {}", hurried[0]["nodes"])), hurried);
        assert_ne!(plan("--nodes 0")[0]["nodes"], hurried[0]["nodes"]);
        assert_eq!(plan("--time-ms 0 --top 2")[0]["top"][1]["games"], 0);
    }
    let text = home.run(&format!("{line} --time-ms 0 --top 2")).ok().out;
    assert!(text.contains("raise --time-ms"), "{text}");
    home.run(&format!("{line} --turn 3")).refused("--turn");
}

/// A change that only reshapes the search's code must keep these.
#[test]
fn each_preset_has_its_signature() {
    let signatures = ["instant", "fast", "default", "max"].map(|preset| {
        let line =
            format!("puyo bench --preset {preset} --nodes 2000 --games 1 --max-pairs 36 --json");
        Home::new().run(&line).ok().lines()[1]["summary"]["signature"].clone()
    });
    assert_eq!(
        signatures,
        ["d091f067c2a1eca8", "b694b97eed96d53e", "aaeb511ba258b0c6", "cb6cad1974e05aaa"]
    );
}

#[test]
fn the_sequential_test_ends_a_bench_once_it_is_clear() {
    let home = Home::new();
    home.write(
        "hasty.toml",
        include_str!("../../config/linear.toml")
            .replace("nodes = ", "fire_chain = 1\nnodes = 1 # "),
    );
    let line =
        "puyo bench --preset instant --nodes 1 --games 100 --max-pairs 45 --stop-early 20000";
    home.run(line).refused("--against");
    let ran = home.run(&format!("{line} --against hasty.toml --json")).ok();
    let last = ran.lines().pop().unwrap();
    assert!(last["against"]["verdict"] == "stronger" && last["summary"]["games"] == 20, "{last}");
    home.write("own.jsonl", ran.out);
    let same = home.run(&format!("{line} --against own.jsonl")).ok().out;
    assert!(same.contains("we don't gain 20,000 points"), "{same}");
}
