use crate::{Home, json_lines};

fn played(home: &Home) -> String {
    let lines =
        home.run("demo --pairs 6 --preset fast --time-ms 3 --json --log s.jsonl").ok().lines();
    assert_eq!(
        (lines.len(), lines[6]["pairs"].as_u64(), lines[6]["misdrops"].as_u64()),
        (7, Some(6), Some(0))
    );
    let log = home.read("s.jsonl");
    for (printed, logged) in lines[..6].iter().zip(&json_lines(&log)[1..]) {
        assert!(
            ["pair", "x", "rot"]
                .iter()
                .all(|&key| !printed[key].is_null() && printed[key] == logged[key])
        );
    }
    log
}

#[test]
fn with_no_display_the_demo_plays_and_its_log_verifies_even_when_cut() {
    let home = Home::new();
    let log = played(&home);
    assert!(home.run("replay s.jsonl --verify").ok().out.contains("All 6 turns"));
    assert!(home.run("replay s.jsonl").ok().out.contains("as read"));
    home.write("cut.jsonl", &log[..log.rfind("\"search\"").unwrap()]);
    assert!(
        home.run("replay cut.jsonl --verify")
            .ok()
            .out
            .contains("All 5 turns come out the same. The log was cut")
    );
}

#[test]
fn an_altered_move_fails_to_verify_and_a_damaged_log_is_named() {
    let home = Home::new();
    let mut lines = json_lines(&played(&home));
    lines[3]["x"] = if lines[3]["x"] == 2 { 3 } else { 2 }.into();
    let mut lines: Vec<_> = lines.iter().map(ToString::to_string).collect();
    home.write("altered.jsonl", lines.join("\n"));
    let ran = home.run("replay altered.jsonl --verify");
    assert!(ran.status == 1 && ran.err.contains("turn 2 differs"), "{}", ran.err);
    lines[2] = "{".into();
    home.write("damaged.jsonl", lines.join("\n"));
    home.run("replay damaged.jsonl").refused("line 3 is damaged");
    home.write("other.jsonl", "{}");
    home.run("replay other.jsonl").refused("not a session log");
}

#[test]
fn an_earlier_log_is_moved_aside_and_a_full_disk_does_not_stop_play() {
    let home = Home::new();
    home.write("s.jsonl", "precious");
    played(&home);
    assert_eq!(home.read("s-2.jsonl"), "precious");
    if cfg!(target_os = "linux") {
        let ran = home.run("demo --headless --pairs 2 --preset fast --json --log /dev/full").ok();
        assert!(ran.err.contains("the log stops here") && ran.lines()[2]["pairs"] == 2);
    }
}
