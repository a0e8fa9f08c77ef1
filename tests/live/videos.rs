//! Videos that are bad, damaged, piped or stopped. Each test makes its own.

use crate::desktop::Desktop;
use std::fs;

/// Makes `game.mkv`, which shows no game, and returns its bytes. They are more than a pipe holds.
fn make_video(desktop: &Desktop) -> Vec<u8> {
    desktop
        .start("ffmpeg", "-f lavfi -i testsrc=s=200x260:r=10:d=8 -c:v mjpeg -q 2 game.mkv")
        .finish(0);
    let bytes = fs::read(desktop.path("game.mkv")).unwrap();
    assert!(bytes.len() > 1 << 18);
    bytes
}

#[test]
fn a_bad_video_or_card_is_named() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("notes.mp4"), "no video").unwrap();
    desktop.start("ffmpeg", "-f lavfi -i color=s=5000x16 -frames 1 wide.mkv").finish(0);
    make_video(&desktop);
    for (flags, status, words) in [
        ("--video notes.mp4", 2, "give a video that ffmpeg plays"),
        ("--video none.mp4", 2, "check the path"),
        ("--video wide.mkv", 2, "over the limit of 4096"),
        ("--video /dev/null", 2, "not a recording"),
        (
            "--video game.mkv --from 9",
            2,
            "ends at 7.9 s, so nothing is left after skipping 9 s; give a smaller --from",
        ),
        ("--device notes.mp4", 2, "add --hint"),
        ("--device notes.mp4 --hint", 1, "can't be read"),
    ] {
        let mut ran = desktop.rensaku(&format!("play --profile practice {flags}"));
        ran.finish(status);
        assert!(ran.errors().contains(words), "{flags}: {}", ran.errors());
    }
}

#[test]
fn a_video_with_no_field_is_refused_by_every_command_that_looks_for_one() {
    let desktop = Desktop::new();
    make_video(&desktop);
    for line in ["transcribe game.mkv", "review game.mkv", "play --video game.mkv"] {
        let mut ran = desktop.rensaku(line);
        ran.finish(2);
        assert!(ran.errors().contains("no Puyo field"), "{line}: {}", ran.errors());
    }
}

#[test]
fn every_command_names_a_damaged_video_and_the_time() {
    let desktop = Desktop::new();
    let whole = make_video(&desktop);
    fs::write(desktop.path("cut.mkv"), &whole[..whole.len() * 7 / 16]).unwrap();
    for line in [
        "play --profile practice --video cut.mkv",
        "setup --video cut.mkv --field 10,10,120,240 --next 142,26,20,40 --yes",
        "review cut.mkv --profile practice",
        "transcribe cut.mkv",
    ] {
        let mut ran = desktop.rensaku(line);
        ran.finish(2);
        assert!(
            ran.errors().contains("the video cut.mkv is damaged at 3."),
            "{line}: {}",
            ran.errors()
        );
    }
}

#[test]
fn a_video_on_stdin_is_read_to_its_end() {
    let desktop = Desktop::new();
    let mut play = desktop.on_pipe("play --profile practice --video /dev/stdin");
    play.feed(&make_video(&desktop));
    play.finish(1);
    assert!(play.errors().contains("no move was seen"), "{}", play.errors());
}

#[test]
fn ctrl_c_ends_a_review_that_is_waiting_for_frames() {
    let desktop = Desktop::new();
    let mut review = desktop.on_pipe("review /dev/stdin --profile practice");
    // Once this much has gone through the pipe, ffmpeg is running. The open pipe then stalls it.
    let _pipe = review.feed(&make_video(&desktop));
    review.send_signal("INT");
    review.finish(1);
    assert_eq!(review.errors().trim(), "error: the review was stopped");
}

#[test]
fn a_folder_of_other_frames_is_refused_before_the_log_is_touched() {
    let desktop = Desktop::new();
    make_video(&desktop);
    fs::create_dir(desktop.path("s.frames")).unwrap();
    for mine in ["s.frames/turn-00001-00000100ms.png", "s.jsonl"] {
        fs::write(desktop.path(mine), "mine").unwrap();
    }
    let mut play =
        desktop.rensaku("play --profile practice --video game.mkv --log s.jsonl --record-frames");
    play.finish(2);
    assert!(play.errors().contains("--overwrite") && desktop.read("s.jsonl") == "mine");
}
