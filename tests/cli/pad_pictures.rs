//! What the commands say about a Puzzle & Dragons screenshot whose orbs don't all read.

use crate::Home;

/// Our drawing shows an orb that matches nothing as a grey ball, which is no kind that can be read.
const BOARD: &str = "RB?LD?/BGLDHR/GLDHRB/?DHRBG/DHRBGL";
const PLACES: &str =
    "3 orbs could not be read, counting from the top left: row 1, columns 3 and 6; row 4, column 1";

fn with_picture(board: &str) -> Home {
    let home = Home::new();
    home.run(&format!("pad resolve {board} --draw board.png")).ok();
    home
}

#[test]
fn every_command_says_which_orbs_are_unread_and_how_to_correct_them() {
    let home = with_picture(BOARD);
    for command in [
        "pad read",
        "pad read --json",
        "read --game pad",
        "pad solve --max-moves 3",
        "pad resolve",
        "pad link",
    ] {
        let said = home.run(&format!("{command} board.png")).ok().err;
        assert!(said.contains(PLACES), "{command}: {said}");
        assert!(said.contains("in place of the picture") && said.contains(BOARD), "{said}");
    }
    let setup = home.run("setup --game pad --image board.png --yes --json").ok();
    assert!(setup.err.contains(PLACES) && setup.err.contains("--field"), "{}", setup.err);
    assert_eq!(setup.lines()[0]["warnings"].as_array().map(Vec::len), Some(1));
}

#[test]
fn a_picture_that_reads_and_a_typed_unknown_orb_bring_no_warning() {
    let home = with_picture(&BOARD.replace('?', "J"));
    for line in ["pad read board.png", "pad link board.png", &format!("pad link {BOARD}")] {
        assert_eq!(home.run(line).ok().err, "", "{line}");
    }
}
