//! Setup with someone at the terminal.

use crate::desk::Desk;

const WATCH: &str = "setup --window 'rensaku practice' --watch --out w.toml";
const CTRL_C: &str = "\x03";

fn picture(desk: &Desk, what: &str) -> String {
    desk.window(&format!("{what}: click two opposite corners, or press Escape"))
}

#[test]
fn it_takes_the_rectangles_from_clicks_and_learns_by_watching() {
    let desk = Desk::new();
    let _game = desk.practice("--seed 31");
    let game = desk.window("rensaku practice");
    let mut setup = desk.at_terminal(WATCH);
    let (click, space) = ("mousedown 1 sleep 0.3 mouseup 1", "keydown space sleep 0.3 keyup space");
    for (what, corners, press) in [
        ("The field's 6 by 12 cells", ["20 20", "260 500"], click),
        ("The coming pair's NEXT box", ["324 132", "284 52"], space),
        ("The NEXT box after that", ["376 92", "336 172"], click),
    ] {
        let window = picture(&desk, what);
        for corner in corners {
            desk.xdotool(&format!("mousemove --window {window} {corner} sleep 0.3 {press}"));
        }
    }
    desk.xdotool(&format!("windowactivate --sync {game}"));
    let _player = desk.rensaku("play --profile practice --preset classic");
    setup.answer("Save it as w.toml?", "y\n");
    setup.finish(0);
    let profile = desk.read("w.toml");
    assert!(profile.contains(r#"field = "20,20,240,480""#), "{profile}");
    assert!(profile.contains(r#"next = ["284,52,40,80", "336,92,40,80"]"#), "{profile}");
}

#[test]
fn a_stop_ends_it_while_it_waits_for_an_answer() {
    let desk = Desk::new();
    let _game = desk.practice("--seed 31");
    desk.window("rensaku practice");

    let mut clicking = desk.at_terminal(WATCH);
    clicking.answer("click two opposite corners", CTRL_C);
    clicking.finish(1);

    desk.window("rensaku practice");
    let mut typing = desk.at_terminal(WATCH);
    picture(&desk, "The field's 6 by 12 cells");
    desk.xdotool("keydown Escape sleep 0.3 keyup Escape");
    typing.answer("as x,y,w,h", "");
    desk.xdotool("keydown F9 sleep 0.3 keyup F9");
    typing.finish(1);
    assert!(!desk.path("w.toml").exists());
}
