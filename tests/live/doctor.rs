//! `doctor` and its report.

use crate::desktop::Desktop;
use base64::prelude::{BASE64_STANDARD, Engine};

#[test]
fn the_doctor_passes_a_game_and_names_a_black_window() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 1");
    desktop.wait_until_drawn("rensaku practice");
    let checks = desktop.rensaku("doctor --window practice --json").finish(0);
    let status =
        |name: &str| checks.iter().find(|check| check["check"] == name).unwrap()["status"].clone();
    assert_eq!([status("input"), status("ffmpeg"), status("wayland")], ["ok", "ok", "warning"]);

    let _black = desktop.black_window("drawn-by-the-gpu");
    let checks = desktop.rensaku("doctor --window drawn-by --json").finish(1);
    assert!(
        checks
            .iter()
            .any(|check| check["fix"].to_string().contains("--region") && check["ok"] == false),
        "{checks:?}"
    );
}

fn picture_in(report: &str) -> Option<image::DynamicImage> {
    let encoded = report.split_once("base64,")?.1.split_once('"')?.0;
    Some(image::load_from_memory(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap())
}

#[test]
fn a_report_shows_the_named_window_and_nothing_of_any_other() {
    let desktop = Desktop::new();
    let _private = desktop.black_window("my-diary");
    let diary = desktop.window("my-diary");
    desktop.xdotool(&format!("windowmove --sync {diary} 1050 650"));
    let _game = desktop.practice("--seed 1");
    desktop.wait_until_drawn("rensaku practice");
    let [x, y, width, height] = desktop.region(&desktop.window("rensaku practice"));

    desktop.rensaku("doctor --window practice --report").finish(0);
    let report = desktop.read("rensaku-report.html");
    let picture = picture_in(&report).unwrap();
    assert_eq!([picture.width(), picture.height()], [width, height]);
    for fact in ["1280,900, scaled to 100%", "whole captures<td>median", "processor<td>"] {
        assert!(report.contains(fact), "{fact}: {report:.2000}");
    }
    assert!(!report.contains("diary") && !report.contains(desktop.path("").to_str().unwrap()));

    desktop.xdotool(&format!("windowmove --sync {diary} {x} {y} windowactivate --sync {diary}"));
    for (flags, status) in [("", 0), (" --window nowhere", 1), (" --window practice", 1)] {
        desktop.rensaku(&format!("doctor --report{flags}")).finish(status);
        let report = desktop.read("rensaku-report.html");
        assert!(picture_in(&report).is_none() && !report.contains("diary"), "{report:.2000}");
    }

    std::fs::write(desktop.path("notes.html"), "mine").unwrap();
    desktop.rensaku("doctor --report notes.html").finish(2);
    assert_eq!(desktop.read("notes.html"), "mine");
}
