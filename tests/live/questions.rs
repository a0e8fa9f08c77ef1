//! Setup with someone at the terminal.

use crate::desktop::Desktop;

const WATCH: &str = "setup --window 'rensaku practice' --watch --field 20,20,240,480 --out w.toml";
const CTRL_C: &str = "\x03";

fn picture(desktop: &Desktop, what: &str) -> String {
    desktop.window(&format!("{what}: click two opposite corners, or press Escape"))
}

#[test]
fn it_takes_the_next_boxes_from_clicks_and_learns_by_watching() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 31");
    let game = desktop.window("rensaku practice");
    let mut setup = desktop.at_terminal(WATCH);
    let (click, space) = ("mousedown 1 sleep 0.3 mouseup 1", "keydown space sleep 0.3 keyup space");
    for (what, corners, press) in [
        ("The coming pair's NEXT box", ["324 132", "284 52"], space),
        ("The NEXT box after that", ["376 92", "336 172"], click),
    ] {
        let window = picture(&desktop, what);
        for corner in corners {
            desktop.xdotool(&format!("mousemove --window {window} {corner} sleep 0.3 {press}"));
        }
    }
    desktop.xdotool(&format!("windowactivate --sync {game}"));
    let _player = desktop.rensaku("play --profile practice --preset classic");
    setup.answer("Save it as w.toml?", "y\n");
    setup.finish(0);
    let profile = desktop.read("w.toml");
    assert!(profile.contains(r#"field = "20,20,240,480""#), "{profile}");
    assert!(profile.contains(r#"next = ["284,52,40,80", "336,92,40,80"]"#), "{profile}");
}

#[test]
fn a_stop_ends_it_while_it_waits_for_an_answer() {
    let desktop = Desktop::new();
    let _game = desktop.practice("--seed 31");
    desktop.window("rensaku practice");

    // A library's destructor must not run while another thread may be using that library.
    let source = "#include <stdlib.h>\n__attribute__((destructor)) void end(void) { abort(); }";
    std::fs::write(desktop.path("aborts.c"), source).unwrap();
    desktop.start("cc", "-shared -fPIC aborts.c -o aborts.so").finish(0);
    let mut clicking = desktop.at_terminal_with("LD_PRELOAD=./aborts.so", WATCH);
    clicking.answer("click two opposite corners", CTRL_C);
    clicking.finish(1);

    desktop.window("rensaku practice");
    image::GrayImage::new(400, 300).save(desktop.path("blank.png")).unwrap();
    let mut typing = desktop.at_terminal("setup --image blank.png --out w.toml");
    picture(&desktop, "The field's 6 by 12 cells");
    desktop.xdotool("keydown Escape sleep 0.3 keyup Escape");
    typing.answer("as x,y,w,h", "");
    desktop.xdotool("keydown F9 sleep 0.3 keyup F9");
    typing.finish(1);
    assert!(!desktop.path("w.toml").exists());
}
