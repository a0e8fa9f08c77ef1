use super::*;
use crate::pad::Request;
use crate::practice::pad::game::{Game, Options};
use crate::practice::pad::simulated::SimulatedPad;
use crate::profile::pad::PadProfile;

fn played(options: Options, profile: PadProfile, boards: usize) -> (PadLog, SimulatedPad) {
    let mut request = Request::default();
    (request.beam_width, request.max_moves) = (Some(300), Some(profile.timing.most_moves()));
    let (header, mut game) =
        (PadHeader::new(profile, request, None, false), SimulatedPad::new(Game::new(options)));
    let mut turns = Vec::new();
    let on_report = |report: PadReport| {
        match report {
            PadReport::Turn(drag) => turns.push(drag.clone()),
            PadReport::Waiting(why) => panic!("{why}"),
            PadReport::Idle => {}
        }
        if turns.len() < boards { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    play(&mut game, &header, &Solver::new(1), on_report).unwrap();
    (PadLog { header, turns, end: None }, game)
}

#[test]
fn it_finds_each_size_of_board_and_drags_as_planned_within_the_time() {
    for (size, drag_ms) in [("6x5", 4000), ("7x6", 4000), ("5x4", 600)] {
        let options =
            Options { size: size.parse().unwrap(), drag_time: ms(drag_ms), ..Options::plain(3) };
        let mut profile = PadProfile::default();
        profile.timing.drag_ms = drag_ms;
        let (log, game) = played(options, profile, 3);
        let planned: Vec<_> = log
            .turns
            .iter()
            .map(|drag| (drag.board, &drag.route, drag.combos, drag.as_planned))
            .collect();
        let real: Vec<_> = game
            .truths
            .iter()
            .map(|truth| (truth.board, &truth.route, truth.combos, Some(!truth.timed_out)))
            .collect();
        assert_eq!(planned, real, "{size}");
    }
}

#[test]
fn a_drag_that_the_game_cuts_short_is_noticed() {
    let (log, _) =
        played(Options { drag_time: ms(300), ..Options::plain(4) }, PadProfile::practice(), 1);
    assert_eq!(log.turns[0].as_planned, Some(false));
}

#[test]
fn a_log_verifies_until_a_route_is_altered() {
    let (mut log, _) = played(Options::plain(5), PadProfile::practice(), 2);
    assert_eq!(verify(&log, &Solver::new(1), || {}), Ok(()));
    // There and back again makes the same combos.
    let mut cells = log.turns[1].route.cells().to_vec();
    cells.splice(..0, [cells[0], cells[1]]);
    log.turns[1].route = Route::new(cells).unwrap();
    assert_eq!(verify(&log, &Solver::new(1), || {}).unwrap_err().turn, 1);
}
