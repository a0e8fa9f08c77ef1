//! The coach, watching someone who takes no advice.

use super::*;
use crate::puyo::Board;

/// The fields before and after a move, without the hidden row, into which garbage falls unseen.
fn in_sight(before: Board, after: Board) -> [Picture; 2] {
    [Picture::from(&before), Picture::from(&after)]
}

/// The one who plays is the bot, which is quicker than any person. The coach gets every `nth` frame.
/// Returns the rate of garbage that the last hint was planned for.
fn assert_followed(game: PracticeGame, look: Look, pairs: usize, nth: usize) -> u32 {
    let profile = profile(look);
    let planning = (Planner::new(Preset::named("classic").unwrap(), 1), Budget::nodes(500));
    let mut coach = Offline::new(Coach::new(&profile, Limits::default()), &profile, planning);
    let (mut game, mut frames) = (Match::kept_low(&profile, game, look, pairs), 0);
    let watch = |at, frame: &mut Frame| {
        frames += 1;
        if frames % nth == 0 {
            coach.see(at, frame, true);
        }
    };
    game.run_until(watch, |game| game.lockstep.offline.player.is_done());
    // The bot is done two frames after its last pair, and the coach may have seen only one of them.
    for _ in 0..4 {
        game.lockstep.simulated.tick();
        coach.see(game.lockstep.simulated.now, &game.lockstep.simulated.frame(), true);
    }
    let last = coach.player.finish();
    let (mut seen, mut hints, mut turns) = (Vec::new(), 0, Vec::new());
    for report in coach.reports.into_iter().chain(last) {
        match report {
            Report::Turn(turn, _) => {
                turns.push(*turn.clone());
                seen.push(turn.played.map(|played| {
                    in_sight(turn.board, turn.board.after(turn.pair, played, &Rules::TSU).0)
                }));
            }
            Report::Hint(_) => hints += 1,
            Report::Waiting(why) => panic!("{why}"),
        }
    }
    let truths: Vec<_> = game
        .lockstep
        .simulated
        .truths
        .iter()
        .map(|truth| Some(in_sight(truth.before, truth.board)))
        .collect();
    let wrong = seen.iter().zip(&truths).position(|(seen, truth)| seen != truth);
    assert_eq!(
        (wrong, seen.len()),
        (None, truths.len()),
        "{look}: {:?}",
        wrong.map(|turn| (seen[turn], truths[turn]))
    );
    assert!(hints >= pairs && coach.commands.is_empty());
    let garbage = turns[turns.len() - 1].search.garbage;
    let mut header = game.header;
    header.settings = Preset::named("classic").unwrap().into();
    assert_eq!(verify(&Log { header, turns, end: None }, 1, || {}), Ok(()));
    garbage
}

#[test]
fn it_recovers_every_move_and_plans_for_the_garbage_that_has_fallen() {
    let with_garbage = PracticeGame::new(Options { garbage: 20, ..Options::plain(11) });
    let expected_garbage = assert_followed(with_garbage, Look::Clean, 50, 2);
    assert!((5..60).contains(&expected_garbage), "{expected_garbage}");
    assert_eq!(assert_followed(repetitive(), Look::Clean, 16, 1), 0);
    assert_followed(PracticeGame::new(Options::plain(12)), Look::Analog, 14, 1);
}
