use crate::{Home, fixture, json_lines, shared};
use serde_json::{Value, json};

const BOXES: &str = "--field 20,20,240,480 --next 284,52,40,80 --next 336,92,40,80";

fn with_picture() -> Home {
    let home = Home::new();
    std::fs::copy(fixture("practice.png"), home.path("shot.png")).unwrap();
    home
}

#[test]
fn setup_from_a_picture_reads_it_as_the_built_in_profile_does() {
    let home = with_picture();
    let built_in = home.run("read --profile practice shot.png --json").ok().lines();
    assert_eq!(
        (&built_in[0]["board"][11], &built_in[0]["pairs"]),
        (&json!("RRGBY#"), &json!(["RR", "GR"]))
    );
    assert!(
        home.run(&format!("setup --image shot.png {BOXES} --yes"))
            .ok()
            .out
            .contains("--profile shot")
    );
    assert_eq!(home.run("read --profile shot shot.png --json").ok().lines(), built_in);
}

#[test]
fn setup_finds_the_rectangles_in_a_picture() {
    let home = with_picture();
    home.run("setup --image shot.png --yes").ok();
    let read =
        |profile: &str| home.run(&format!("read --profile {profile} shot.png --json")).ok().lines();
    assert_eq!(read("shot"), read("practice"));
}

#[test]
fn setup_asks_for_what_flags_leave_out_and_asks_again_after_a_slip() {
    let home = with_picture();
    let line = "setup --image shot.png --field 20,20,240,480 --out p.toml";
    let ran = home.feed(line, &[], "284,52\n284 52 40 80\r\n\ny\n").ok();
    assert!(ran.err.contains("not a rectangle"));
    assert!(
        home.read("p.toml")
            .contains("# The NEXT boxes, the coming pair's first.\nnext = [\"284,52,40,80\"]")
    );
}

#[test]
fn bad_pictures_rectangles_and_profiles_are_refused_and_nothing_is_lost() {
    let home = with_picture();
    home.write("broken.toml", "version = 1\nwindow = my game");
    home.write("text.png", "not a picture");
    image::GrayImage::new(400, 300).save(home.path("blank.png")).unwrap();
    image::GrayImage::new(9000, 1).save(home.path("wide.png")).unwrap();
    for (line, words) in [
        (
            "setup --image shot.png --field 300,20,240,480 --yes",
            "outside the picture, which is 400x520",
        ),
        ("setup --image blank.png --yes", "needs --field"),
        (&format!("setup --image shot.png {BOXES} --yes --out broken.toml"), "line 2"),
        (
            &format!("setup --image shot.png {BOXES} --yes --set timing.hold=5"),
            "did you mean `hold_ms`?",
        ),
        ("read --profile broken.toml shot.png", "line 2"),
        ("read --profile amoebax shot.png", "made for another shape"),
        ("read --field 0,0,999,999 shot.png", "outside the picture"),
        ("read text.png", "give a whole PNG"),
        ("read wide.png", "over the limit of 8192"),
    ] {
        home.run(line).refused(words);
    }
    assert_eq!(home.read("broken.toml"), "version = 1\nwindow = my game");
}

#[test]
#[ignore = "needs ../shared"]
fn the_shipped_profiles_read_the_reference_pictures() {
    let labels = shared("pictures/labels.jsonl");
    let (mut cells, mut wrong) = (0, Vec::new());
    for label in json_lines(&std::fs::read_to_string(&labels).unwrap()) {
        let profile = match label["game"].as_str() {
            Some("amoebax") => "amoebax",
            Some("puyovnes") => "puyovnes-mednafen",
            _ => continue,
        };
        let (file, field) = (label["file"].as_str().unwrap(), label["field"].to_string());
        let line =
            format!("read --json --profile {profile} --field {}", field.trim_matches(['[', ']']));
        let read =
            Home::new().feed(&line, &[&labels.with_file_name(file)], "").ok().lines().remove(0);
        assert_eq!(read["pairs"], label["pairs"], "{file}");
        let cell = |board: &Value, x: usize, y: usize| board[y].as_str().unwrap().as_bytes()[x];
        for (x, y) in (0..72).map(|cell| (cell % 6, cell / 6)) {
            if !label["falling"].as_array().unwrap().contains(&json!([x, y])) {
                cells += 1;
                wrong.extend(
                    (cell(&read["board"], x, y) != cell(&label["board"], x, y))
                        .then(|| format!("{file} {x},{y}")),
                );
            }
        }
    }
    assert!(cells > 800 && wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_games_read_the_same_under_a_title_bar_and_between_bars() {
    let path = shared("pictures/labels.jsonl");
    let home = Home::new();
    for (game, profile) in [("amoebax", "amoebax"), ("puyovnes", "puyovnes-mednafen")] {
        let read = |picture: &image::RgbImage| {
            picture.save(home.path("shot.bmp")).unwrap();
            home.run(&format!("read --profile {profile} shot.bmp --json")).ok().lines()
        };
        for name in (1..=6).map(|number| format!("{game}-{number}.png")) {
            let picture = image::open(path.with_file_name(&name)).unwrap().into_rgb8();
            let plain = read(&picture);
            for [side, top, bottom] in [[1, 31, 1], [1, 51, 1], [0, 28, 0], [125, 0, 0]] {
                let (w, h) = (picture.width() + 2 * side, picture.height() + top + bottom);
                let mut window = image::RgbImage::from_pixel(w, h, [240; 3].into());
                image::imageops::replace(&mut window, &picture, side.into(), top.into());
                assert_eq!(read(&window), plain, "{name} in {w}x{h}");
            }
        }
    }
}

/// Each picture is read with a profile made, with no labels, from its game's others of that size.
/// Run with `--nocapture` for the figures.
#[test]
#[ignore = "needs ../shared"]
fn setup_learns_each_reference_picture_from_the_others() {
    let path = shared("pictures/labels.jsonl");
    let mut labels = json_lines(&std::fs::read_to_string(&path).unwrap());
    labels.retain(|label| label["game"] != "pad");
    let file = |label: &Value| path.with_file_name(label["file"].as_str().unwrap());
    let kind =
        |label: &Value| (label["game"].to_string(), image::image_dimensions(file(label)).unwrap());
    let rect = |rect: &Value| rect.to_string().replace(['[', ']'], "");
    let mut counts = std::collections::BTreeMap::<_, [usize; 2]>::new();
    for label in &labels {
        let own =
            |other: &Value| other["file"] == label["file"] && other["file"] != "puyovnes-6.png";
        let others: Vec<_> =
            labels.iter().filter(|other| kind(other) == kind(label) && !own(other)).collect();
        // The rectangles of the side that most of the others were labelled on.
        let like =
            |one: &&&Value| others.iter().filter(|other| other["field"] == one["field"]).count();
        let usual = others.iter().max_by_key(like).unwrap();
        let (home, mut files) =
            (Home::new(), others.iter().map(|other| file(other)).collect::<Vec<_>>());
        files.dedup();
        let boxes = format!(
            "--field {} --next {} --next {}",
            rect(&usual["field"]),
            rect(&usual["next"][0]),
            rect(&usual["next"][1])
        );
        let files: Vec<_> = files.iter().map(|file| file.as_path()).collect();
        home.feed(&format!("setup --yes --out p.toml {boxes} --image"), &files, "").ok();
        let line = format!("read --json --profile p.toml --field {}", rect(&label["field"]));
        let read = home.feed(&line, &[&file(label)], "").ok().lines().remove(0);
        let cell = |board: &Value, x: usize, y: usize| board[y].as_str().unwrap().as_bytes()[x];
        for (x, y) in (0..72).map(|cell| (cell % 6, cell / 6)) {
            if !label["falling"].as_array().is_some_and(|cells| cells.contains(&json!([x, y]))) {
                let (seen, truth) = (cell(&read["board"], x, y), cell(&label["board"], x, y));
                let count = counts.entry((kind(label).0, truth == b'.')).or_default();
                *count = [count[0] + usize::from(seen == truth), count[1] + 1];
                if seen != truth {
                    println!("{} {x},{y}: {} for {}", label["file"], seen as char, truth as char);
                }
            }
        }
    }
    println!("game, empty: right, all: {counts:?}");
    for ((game, _), [right, all]) in counts {
        assert!(1000 * right >= all * if game.contains("tsu") { 980 } else { 995 }, "{game}");
    }
}

#[test]
fn a_value_that_is_set_by_a_flag_replaces_the_user_s_own() {
    let home = with_picture();
    let line = format!("setup --image shot.png {BOXES} --yes --out p.toml --set");
    home.run(&format!("{line} fire_chain=5")).ok();
    home.write("p.toml", home.read("p.toml").replace("fire_chain = 5", "fire_chain = 6"));
    home.run(&format!("{line} fire_chain=7")).ok();
    assert!(home.read("p.toml").contains("fire_chain = 7"));
}

#[cfg(unix)]
#[test]
fn setup_follows_a_dangling_link_or_replaces_another_file_only_with_overwrite() {
    let home = with_picture();
    std::os::unix::fs::symlink("target.toml", home.path("link.toml")).unwrap();
    home.write("notes.toml", "my notes");
    for (out, written) in [("link.toml", "target.toml"), ("notes.toml", "notes.toml")] {
        let line = format!("setup --image shot.png {BOXES} --yes --out {out}");
        let before = std::fs::read(home.path(written)).ok();
        home.run(&line).refused("--overwrite");
        assert_eq!(std::fs::read(home.path(written)).ok(), before);
        home.run(&format!("{line} --overwrite")).ok();
        assert!(home.read(written).contains("[colours]"));
    }
    assert!(home.path("link.toml").is_symlink());
}

#[test]
fn an_edit_that_is_made_while_setup_runs_is_kept() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    let home = with_picture();
    let line = format!("setup --image shot.png {BOXES} --out p.toml");
    home.run(&format!("{line} --yes")).ok();
    let mut setup = Command::new(env!("CARGO_BIN_EXE_rensaku"));
    setup.args(line.split(' ')).current_dir(home.path(""));
    let mut setup =
        setup.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The preview comes after setup has read the profile, and before it asks whether to save.
    let mut preview = BufReader::new(setup.stdout.take().unwrap());
    preview.read_line(&mut String::new()).unwrap();
    home.write("p.toml", home.read("p.toml").replace("hold_ms = 42", "hold_ms = 77 # mine"));
    setup.stdin.take().unwrap().write_all(b"y\n").unwrap();
    assert!(setup.wait().unwrap().success());
    assert!(home.read("p.toml").contains("hold_ms = 77 # mine"));
}
