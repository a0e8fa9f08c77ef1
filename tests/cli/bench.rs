use crate::Home;
use serde_json::Value;

const QUICK: &str = "puyo bench --preset fast --nodes 1 --games 4 --json";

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
fn it_compares_with_a_file_and_with_a_preset() {
    let home = Home::new();
    home.write("own.jsonl", home.run(QUICK).ok().out);
    let same = home.run(&format!("{QUICK} --against own.jsonl")).ok().lines().remove(4);
    assert_eq!(
        (same["against"]["score_gain"]["mean"].as_f64(), same["against"]["wins"].as_u64()),
        (Some(0.0), Some(0))
    );
    let text =
        home.run("puyo bench --preset fast --games 2 --max-pairs 20 --against classic").ok().out;
    assert!(text.contains("classic, on the same queues") && text.contains('█'), "{text}");
}

#[test]
fn games_with_other_pairs_under_the_same_id_are_no_comparison() {
    let home = Home::new();
    home.run(&format!("{QUICK} --max-pairs 2 --results four.jsonl")).ok();
    home.run(&format!("{QUICK} --max-pairs 2 --against four.jsonl")).ok();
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
fn tuning_and_training_save_weights_that_plan_and_never_overwrite() {
    let home = Home::new();
    for command in
        ["tune --steps 1 --out w.toml", "train --generations 1 --samples 1 --depth 1 --out n.toml"]
    {
        let out = command.rsplit(' ').next().unwrap();
        assert_eq!(home.run(&format!("puyo {command} --json")).ok().lines().len(), 1);
        let weights = home.read(out);
        assert!(home.run(&format!("puyo {command}")).ok().err.contains("Resuming"));
        home.run(&format!("puyo {command} --seed 9")).refused("other flags");
        home.run(&format!("puyo {command} --from {out}")).refused("other flags");
        assert_eq!(home.read(out), weights);
        assert!(
            home.run(&format!("puyo plan ...... RG --nodes 1 --json --weights {out}")).ok().lines()
                [0]["x"]
                .is_u64()
        );
    }
}

#[test]
fn training_widens_a_network_and_never_narrows_one() {
    let (home, line) = (Home::new(), "puyo train --generations 1 --samples 1 --depth 1 --width 1");
    home.run(&format!("{line} --out narrow.toml")).ok();
    home.run(&format!("{line} --out wide.toml --from narrow.toml --units 96")).ok();
    let units = |file| home.read(file).lines().nth(4).unwrap().split_terminator(',').count();
    assert_eq!([units("narrow.toml"), units("wide.toml")], [48, 96]);
    home.run("puyo plan ...... RG --nodes 1 --weights wide.toml").ok();

    home.run(&format!("{line} --out wide.toml --from narrow.toml --units 144"))
        .refused("other flags");
    home.run(&format!("{line} --out n.toml --from wide.toml --units 48")).refused("only grow");
    for units in [0, 50, 48_000_000] {
        home.run(&format!("{line} --out n.toml --units {units}")).refused("multiple of 48");
    }
}
