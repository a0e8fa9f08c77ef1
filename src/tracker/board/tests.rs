use super::*;
use crate::vision::vote::{FieldVote, Voting};
use std::time::Duration;

/// A tracker on `board` that has sent RG upright to column 0.
fn tracker(board: &str) -> Tracker {
    let mut tracker = Tracker {
        board: board.parse().ok(),
        before_garbage: board.parse().unwrap(),
        ..Tracker::new(Rules::TSU)
    };
    tracker.expect_move("RG".parse().unwrap(), Some(Placement::new(0, 0).unwrap()));
    tracker
}

/// Shows frames 20 ms apart, the last for as long as it takes. The answer is late at 1 s.
fn watch(tracker: &mut Tracker, frames: &[&str]) -> (String, Option<Resync>, u64) {
    let mut vote = FieldVote::new(Voting::default());
    let frames = frames.iter().chain(std::iter::repeat_n(&frames[frames.len() - 1], 60));
    let mut look = |(frame, picture): (u64, &&str)| {
        let watched = Duration::from_millis(20 * frame);
        vote.cast(watched, &Picture::from(*picture));
        let found = tracker.settle(
            &vote.tally(),
            Look {
                watched_ms: 20 * frame,
                late: frame >= 50,
                pair_columns: [2; 2],
                pair_floor: 10,
            },
        )?;
        Some((found.board.to_string(), found.resync, 20 * frame))
    };
    (0..).zip(frames).find_map(&mut look).unwrap()
}

#[test]
fn a_picture_as_predicted_takes_two_frames_and_a_flicker_changes_nothing() {
    let right = "G...../RBB...";
    assert_eq!(watch(&mut tracker(".BB..."), &[right]), (right.into(), None, 20));
    let (board, resync, _) =
        watch(&mut tracker(".BB..."), &["Y...../RBB...", "Y...../RB....", "YG..../R#B...", right]);
    assert_eq!((board.as_str(), resync), (right, None));
}

#[test]
fn a_misdrop_and_garbage_are_told_apart() {
    assert_eq!(watch(&mut tracker(".BB..."), &[".G..../RBB..."]).1, Some(Resync::Misdrop));
    let buried = "#...../G.#.../RBB..#";
    assert_eq!(
        watch(&mut tracker(".BB..."), &[buried]),
        (buried.into(), Some(Resync::Garbage), 100)
    );
}

#[test]
fn a_banner_is_ignored_in_the_air_and_outwaited_over_the_stack() {
    let right = "G...../RBB...";
    assert_eq!(
        watch(&mut tracker(".BB..."), &["YYYYYY/....../G...../RBB..."]),
        (right.into(), None, 20)
    );
    let frames = [&["GYYYY./RBB..."; 25][..], &[right]].concat();
    let (board, resync, _) = watch(&mut tracker(".BB..."), &frames);
    assert_eq!((board.as_str(), resync), (right, None));
}

#[test]
fn text_that_passed_for_garbage_is_forgotten_a_turn_later() {
    let mut tracker = tracker(".BB...");
    assert_eq!(watch(&mut tracker, &["G...../RBB.##"]).1, Some(Resync::Garbage));
    tracker.expect_move("YY".parse().unwrap(), Some(Placement::new(4, 0).unwrap()));
    assert_eq!(
        watch(&mut tracker, &["G...Y./RBB.Y#"]),
        ("G...Y./RBB.Y#".into(), Some(Resync::Garbage), 100)
    );
}

#[test]
fn a_new_game_is_believed_once_it_has_lasted() {
    assert_eq!(
        watch(&mut tracker("BYBYBY/YBYBYB"), &["......"]),
        ("......".into(), Some(Resync::Unexplained), 700)
    );
}

#[test]
fn the_hidden_row_is_known_by_prediction_and_suspected_after_garbage() {
    let tower = |rows: usize| {
        "B....Y/Y....B/".repeat(6)[(12 - rows) * 7..].trim_end_matches('/').to_string()
    };
    let mut after_garbage = tracker(&tower(11));
    let (board, resync, _) = watch(&mut after_garbage, &[&format!("R....#/{}", tower(11))]);
    assert_eq!(
        (board.as_str(), resync),
        (&*format!("G...../R....#/{}", tower(11)), Some(Resync::Garbage))
    );
    assert_eq!(after_garbage.heights(&board.parse().unwrap()), [13, 0, 0, 0, 0, 13]);
}

#[test]
fn a_piece_that_comes_down_from_the_hidden_row_is_believed_at_once() {
    let wall = |top: &str, rows| format!("{top}{}", "/.....B/.....Y".repeat(rows));
    let mut tracker = tracker(&format!("{}/.....G/RRR.GG", wall(".....B/.....Y", 4)));
    tracker.expect_move("GP".parse().unwrap(), Placement::new(3, 0).ok());
    tracker.suspect[5] = true;
    let after = format!("{}/.....B/RRRP.Y", wall(".....P", 4));
    assert_eq!(watch(&mut tracker, &[&after]), (after, Some(Resync::Unexplained), 100));
}
