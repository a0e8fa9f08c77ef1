//! Recordings that are read with no profile.

use super::*;
use crate::base::testing::chosen_skins;
use crate::vision::Rect;

/// The moves on the side that has the skin's own field.
fn own_moves(reader: RecordingReader, look: Look) -> Option<Transcript> {
    let [x, _, width, _] = Skin::of(look).rectangles().0;
    let is_own = |field: Rect| field.x.abs_diff(x as u32) < width as u32 / 2;
    let mut sides = reader.finish().ok()?.into_iter();
    sides.find(|side| is_own(side.profile.screen.field)).map(|side| side.transcript)
}

fn read_unaided(recording: Recording) -> (Transcript, Vec<Truth>) {
    let mut reader = RecordingReader::new(None, None);
    let truths = recording.play(3, |at, frame, _| {
        reader.watch(at, frame);
        true
    });
    (own_moves(reader, recording.look).unwrap_or_default(), truths)
}

#[test]
fn the_field_is_found_and_no_move_is_lost_meanwhile() {
    for look in [Look::Clean, Look::Skin(1), Look::Skin(2)] {
        assert_explained(&read_unaided(Recording::of(look, 9, 12)));
    }
}

#[test]
fn a_menu_may_hide_the_field_and_the_game_may_come_back_elsewhere() {
    let (mut reader, mut menu_frames) = (RecordingReader::new(None, None), 0);
    let truths = Recording::of(Look::Clean, 10, 16).play(3, |at, frame, truths| {
        let mut scene = Frame::from_pixel(560, 540, [20, 30, 60, 255].into());
        menu_frames += usize::from(truths.len() >= 8);
        let is_menu = (8..130).contains(&menu_frames);
        if !is_menu {
            image::imageops::replace(&mut scene, &frame, if menu_frames < 8 { 0 } else { 70 }, 10);
        }
        reader.watch(at, scene);
        !is_menu
    });
    let transcript = reader.finish().unwrap().remove(0).transcript;
    assert!(transcript.moves.iter().all(|it| it.round == 0));
    assert_explained(&(transcript, truths));
}

#[test]
fn frames_with_no_field_are_an_error() {
    let mut reader = RecordingReader::new(None, None);
    let frame = Frame::from_fn(320, 240, |x, y| [x as u8, y as u8, 90, 255].into());
    (0..20).for_each(|number| reader.watch(FRAME * 6 * number, frame.clone()));
    assert!(matches!(reader.finish(), Err(TranscriptError::NoField)));
}

/// How many of the true moves were found, in their order.
fn moves_in_common(moves: &[Move], truths: &[Truth]) -> usize {
    let mut longest = vec![0; truths.len() + 1];
    for found in moves {
        let before = longest.clone();
        for (index, truth) in truths.iter().enumerate() {
            let with_both = before[index] + usize::from(is_same(found, truth));
            longest[index + 1] = with_both.max(before[index + 1]).max(longest[index]);
        }
    }
    longest[truths.len()]
}

/// `SKINS=FIRST-LAST` chooses the skins.
#[test]
#[ignore = "a measurement"]
fn measure_moves_in_skins() {
    let (mut played, mut right, mut wrong) = (0, 0, 0);
    for number in chosen_skins() {
        let mut recording = Recording::of(Look::Skin(number), number.into(), 60);
        recording.options.colours = 4 + usize::from(number.is_multiple_of(3));
        recording.links = 3 + number % 7;
        let (transcript, truths) = read_unaided(recording.with_garbage(number % 2 * 30));
        let (same, listed) = (moves_in_common(&transcript.moves, &truths), transcript.moves.len());
        let unexplained = transcript.unexplained.len();
        println!(
            "skin-{number}: {same} of {}, {listed} listed, {unexplained} unexplained",
            truths.len()
        );
        let both = transcript.moves.iter().zip(&truths);
        for (found, truth) in both.filter(|(found, truth)| !is_same(found, truth)).take(4) {
            let Move { at, turn, guess, next, .. } = found;
            let (pair, placement, before) = (turn.pair, turn.placement, turn.before);
            println!(
                "  {at:?}: {pair} {placement:?} on {before}, {guess:?}, {next:?}\n  {truth:?}"
            );
        }
        (played, right, wrong) = (played + truths.len(), right + same, wrong + listed - same);
    }
    println!("{right} of {played} moves were found, and {wrong} others were listed");
    assert!(100 * right >= 99 * played && 100 * wrong <= played);
}
