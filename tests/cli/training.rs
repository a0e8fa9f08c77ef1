//! `puyo tune` and `puyo train`: their outputs, and resuming them.

use crate::{Home, fixture};

/// The commands that made the fixtures, which were stopped after their first step.
const TUNE: &str = "puyo tune --steps 2 --json --out tune-v1.toml";
const TRAIN: &str =
    "puyo train --generations 2 --samples 1 --depth 1 --width 1 --json --out train-v1.toml";

/// The weights file of one of those commands, and its state file.
fn files(command: &str) -> [String; 2] {
    ["", ".state.json"].map(|ending| format!("{}{ending}", command.rsplit(' ').next().unwrap()))
}

fn with_released_run(command: &str) -> Home {
    let home = Home::new();
    files(command).iter().for_each(|name| home.write(name, std::fs::read(fixture(name)).unwrap()));
    home
}

/// The checksum that a weights file's last line gives for the rest of the file.
fn checksum(home: &Home, command: &str) -> u32 {
    let text = home.read(&files(command)[0]);
    u32::from_str_radix(text.trim_end().rsplit(' ').next().unwrap(), 16).unwrap()
}

#[test]
fn a_version_1_run_resumes_with_no_flag() {
    for (command, expected) in [(TUNE, 0xf58f_8c17), (TRAIN, 0xa9f0_8903)] {
        let home = with_released_run(command);
        let steps = home.run(command).ok().lines();
        assert!(steps.len() == 1 && steps[0]["step"] == 2, "{steps:?}");
        assert_eq!(checksum(&home, command), expected, "{command}");
    }
}

#[test]
fn a_version_2_run_resumes_with_its_policy() {
    let command =
        "puyo train --generations 4 --depth 1 --width 1 --optimism 1.4 --json --out train-v2.toml";
    let steps = with_released_run(command).run(command).ok().lines();
    assert!(steps.len() == 3 && steps[0]["step"] == 2, "{steps:?}");
    assert!(steps[2]["policy_error"].as_f64() < steps[0]["policy_error"].as_f64(), "{steps:?}");
}

#[test]
fn a_new_run_always_gives_the_same_weights_which_plan() {
    for (command, expected) in [(TUNE, 0xf58f_8c17), (TRAIN, 0x0e98_6ea8)] {
        let command = &command.replace(" 2 ", " 1 ");
        let (home, [out, _]) = (Home::new(), files(command));
        assert_eq!(home.run(command).ok().lines().len(), 1);
        assert!(home.run(command).ok().err.contains("Resuming"));
        home.run(&format!("{command} --seed 9")).refused("other flags");
        home.run(&format!("{command} --from {out}")).refused("other flags");
        assert_eq!(checksum(&home, command), expected, "{command}");
        let plan = home.run(&format!("puyo plan ...... RG --nodes 1 --json --weights {out}"));
        assert!(plan.ok().lines()[0]["x"].is_u64());
    }
}

#[test]
fn a_resumed_run_keeps_a_file_that_is_not_its_own() {
    for command in [TUNE, TRAIN] {
        let (home, [out, state]) = (with_released_run(command), files(command));
        let edited = home.read(&out) + "# my notes\n";
        home.write(&out, &edited);
        home.run(command).refused("--overwrite");
        assert_eq!(home.read(&out), edited);
        assert_eq!(home.read(&state).as_bytes(), std::fs::read(fixture(&state)).unwrap());
        // The two commands share this code, and a step of training is slow.
        if command == TUNE {
            home.run(&format!("{command} --overwrite")).ok();
            assert!(!home.read(&out).contains("my notes"));
        }
    }
}

#[test]
fn a_new_run_keeps_earlier_weights_and_never_replaces_its_input() {
    let (home, line) = (Home::new(), "puyo tune --steps 1 --out w.toml");
    home.write("w.toml", "mine");
    home.run(line).refused("--overwrite");
    home.run(&format!("{line} --overwrite")).ok();
    let weights = home.read("w.toml");
    std::fs::remove_file(home.path("w.toml.state.json")).unwrap();
    home.run(&format!("{line} --seed 1")).refused("--overwrite");
    home.run(&format!("{line} --from w.toml --overwrite")).refused("is the input");
    assert_eq!(home.read("w.toml"), weights);
}

#[test]
fn a_damaged_state_is_refused() {
    for (command, sound, damaged) in [
        (TUNE, r#""weights":["#, r#""weights":[1,"#),
        (TUNE, r#""step":1"#, r#""step":3"#),
        (TUNE, r#""version":1"#, r#""version":2"#),
        (TRAIN, r#""mean":["#, r#""mean":[1,"#),
        (TRAIN, r#""generation":1"#, r#""generation":3"#),
        (TRAIN, r#""samples":1"#, r#""samples":0"#),
    ] {
        let (home, [_, state]) = (with_released_run(command), files(command));
        home.write(&state, home.read(&state).replace(sound, damaged));
        home.run(command).refused("is damaged");
    }
}

#[test]
fn training_widens_a_network_and_never_narrows_one() {
    let (home, line) = (Home::new(), "puyo train --generations 1 --samples 1 --depth 1 --width 1");
    home.write("narrow.toml", std::fs::read(fixture("train-v1.toml")).unwrap());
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
