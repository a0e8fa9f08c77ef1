//! What release 0.1.0 promised: its examples, and its commands' answers.

use crate::{Home, fixture, json_lines};
use serde_json::Value;

/// Fields that measure time, or name a file.
const VARYING: [&str; 3] = ["cpu_ms_per_move", "nodes_per_second", "log"];
/// The fields of `review` that follow from a move's loss, which is now measured anew. They must still
/// be there. CHANGELOG.md has the upgrade step.
const REGRADED: [&str; 10] = [
    "loss",
    "grade",
    "measured",
    "expected",
    "best_expected",
    "worst",
    "line",
    "link",
    "grades",
    "mean_loss",
];

/// The fields that follow from which route is found on a board larger than 4x3, whose network has been trained further.
const REROUTED: [&str; 5] = ["route", "moves", "turns", "cleared", "expected_combos"];

/// The fields of `demo` that follow from its plans, which now count on climbs. CHANGELOG.md has the upgrade step.
const REPLANNED: [&str; 3] = ["x", "rot", "expected"];

/// `scripts/test` compiles and runs the examples. To change one, first keep the released text as
/// another example.
#[test]
fn the_released_examples_are_unchanged() {
    let checksum = |source: &str| crc32fast::hash(source.replace("\r\n", "\n").as_bytes());
    assert_eq!(checksum(include_str!("../../examples/resolve.rs")), 0xC854_DA1F);
    assert_eq!(checksum(include_str!("../../examples/selfplay.rs")), 0xFBB0_2CF6);
}

/// An answer may have gained fields, but must have lost or changed none.
fn assert_holds(answer: &Value, released: &Value, place: &str) {
    match (released, answer) {
        (Value::Object(fields), _) => {
            let rows = released["board"].as_array().map_or(0, Vec::len);
            let is_solved = place.starts_with("pad solve");
            let is_rerouted = is_solved && rows > 3;
            for (key, value) in fields {
                let own = answer.get(key).unwrap_or_else(|| panic!("{place} lacks `{key}`"));
                let may_differ = VARYING.contains(&key.as_str())
                    || place.starts_with("review") && REGRADED.contains(&key.as_str())
                    || place.starts_with("demo") && REPLANNED.contains(&key.as_str())
                    || is_rerouted && REROUTED.contains(&key.as_str())
                    // The beam rounds its ratings more coarsely, so it visits other positions.
                    || is_solved && key == "nodes";
                if is_rerouted && key == "combos" {
                    assert!(
                        own.as_u64() >= value.as_u64(),
                        "{place}: {own} combos, and was {value}"
                    );
                } else if !may_differ {
                    assert_holds(own, value, &format!("{place}.{key}"));
                }
            }
        }
        (Value::Array(items), Value::Array(own)) if items.len() == own.len() => {
            for (index, (own, item)) in own.iter().zip(items).enumerate() {
                assert_holds(own, item, &format!("{place}[{index}]"));
            }
        }
        // Intervals once came from rounded constants.
        (Value::Number(old), Value::Number(new))
            if ["margin", "low", "high"].iter().any(|key| place.ends_with(key)) =>
        {
            let [old, new] = [old, new].map(|number| number.as_f64().unwrap());
            assert!((old - new).abs() <= 1e-3 * old.abs() + 1e-9, "{place}: {new}, and was {old}");
        }
        _ => assert_eq!(answer, released, "{place}"),
    }
}

/// Each line of the fixture has a `command`, its `stdin`, and the `status` and `lines` that release
/// 0.1.0 answered with. Their `nodes` make these a signature of the Puyo search.
fn assert_answers_as_released(wanted: impl Fn(&str) -> bool) {
    let home = Home::new();
    let fixtures = std::fs::read_dir(fixture("")).unwrap().map(Result::unwrap);
    for file in fixtures.filter(|file| file.path().is_file()) {
        std::fs::copy(file.path(), home.0.path().join(file.file_name())).unwrap();
    }
    let mut cases = json_lines(&home.read("answers-v1.jsonl"));
    cases.retain(|case| wanted(case["command"].as_str().unwrap()));
    assert!(cases.len() >= 10);
    for case in cases {
        let command = case["command"].as_str().unwrap();
        // `fast`, `default` and `max` have changed. CHANGELOG.md has this upgrade step.
        let mut upgraded = command
            .replace("--preset fast", "--preset fast-v1.toml")
            .replace("--preset default", "--preset default-v1.toml")
            .replace("--preset max", "--preset max-v1.toml");
        if command.starts_with("review") && !command.contains("--preset") {
            upgraded += " --preset default-v1.toml";
        }
        let ran = home.feed(&upgraded, &[], case["stdin"].as_str().unwrap());
        assert_eq!(ran.status, case["status"], "{command}: {}", ran.err);
        assert_holds(&ran.lines().into(), &case["lines"], command);
    }
}

#[test]
fn the_puyo_commands_answer_as_released() {
    assert_answers_as_released(|command| command.starts_with("puyo"));
}

#[test]
fn the_other_commands_answer_as_released() {
    assert_answers_as_released(|command| !command.starts_with("puyo"));
}
