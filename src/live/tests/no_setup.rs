//! Games that are played with no profile, and backdrops that no profile has seen.

use super::*;
use crate::calibrate::recognise::Recogniser;
use crate::vision::{Edition, FoundField};

fn recognise(simulated: &mut SimulatedGame) -> FoundField {
    let mut recogniser = Recogniser::new(None);
    let mut watch = |_| {
        let frame = simulated.frame();
        recogniser.watch(simulated.now, &frame)
    };
    (0..600).find_map(&mut watch).expect("the field is found within ten seconds")
}

#[test]
fn the_practice_game_is_recognised_and_played_in_both_looks() {
    for look in [Look::Clean, Look::Analog] {
        let game = PracticeGame::new(Options::plain(41));
        let mut simulated = SimulatedGame::new(game, &Skin::of(look), 1);
        let found = recognise(&mut simulated);
        assert_eq!(found.edition, Some(Edition::Practice), "{look}");
        simulated.truths.clear();
        // A frozen preset keeps the game the same. In other games of the analog look, the classifier
        // can take an empty cell for garbage for one turn.
        let (preset, profile) = ("tests/fixtures/fast-v1.toml", Profile::of_found(&found));
        let game =
            Match::with_preset(preset, &profile, simulated, Limits::pairs(Some(15))).finish();
        assert_eq!(game.as_planned(), 15, "{look}");
    }
}

/// A commercial edition's profile has no colours, and knows only the rules of Tsu.
#[test]
fn a_game_is_played_by_the_classifier_alone() {
    let game = PracticeGame::new(Options { garbage: 30, ..Options::plain(42) });
    let mut simulated = SimulatedGame::new(game, &Skin::of(Look::Clean), 1);
    let found = FoundField { edition: Some(Edition::Champions), ..recognise(&mut simulated) };
    simulated.truths.clear();
    assert_eq!(Match::on(&Profile::of_found(&found), simulated, 25).finish().as_planned(), 25);
}

#[test]
fn play_goes_on_when_the_backdrop_changes_and_when_it_moves() {
    let mut game = Match::clean(Options::plain(43), 28);
    let background = game.lockstep.simulated.frame().get_pixel(30, 480).0;
    let repaint = |now: Duration, frame: &mut Frame| {
        let scroll = (now.as_millis() / 40) as u32;
        for (x, y, pixel) in frame.enumerate_pixels_mut().filter(|it| it.2.0 == background) {
            pixel.0 = match now.as_secs() {
                0..4 => background,
                4..10 => [150, 110, 70, 255],
                10..16 => [30 + (y / 5) as u8, 120, 60 + (x / 3) as u8, 255],
                _ if (x + y + scroll) % 90 < 45 => [60, 90, 170, 255],
                _ => [150, 160, 190, 255],
            };
        }
    };
    game.run_until(repaint, |game| game.lockstep.offline.player.is_done());
    assert!(game.lockstep.simulated.now.as_secs() > 20);
    assert_eq!(game.misdrops(), [0usize; 0]);
    assert_eq!(game.resyncs(Resync::Unexplained) + game.resyncs(Resync::Garbage), 0);
}
