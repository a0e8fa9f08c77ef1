//! Games that the bot has never seen, from setup to play.

use super::*;
use crate::base::testing::chosen_skins;
use crate::calibrate::probe::probe;
use crate::devices::keys::Keys;
use crate::puyo::Board;

/// Sets up on a skin with only the keys, and plays on in the same game. Returns how many pairs went
/// as planned, or what went wrong.
fn set_up_and_play(number: u32, board: Board, pairs: usize) -> Result<(usize, Duration), String> {
    let skin = Skin::of(if number == 0 { Look::Analog } else { Look::Skin(number) });
    let options = Options {
        handling: skin.handling,
        colours: 4 + usize::from(number.is_multiple_of(3)),
        ..Options::plain(number.into())
    };
    let mut simulated =
        SimulatedGame::new(PracticeGame::new(options).starting_on(board), &skin, number.into());
    let (profile, gaps) =
        probe(&mut simulated, None, Keys::default()).map_err(|error| error.to_string())?;
    let (took, (field, next), found) = (simulated.now, skin.rectangles(), profile.screen.field);
    let corners = [
        (found.x, field[0]),
        (found.y, field[1]),
        (found.right(), field[0] + field[2]),
        (found.bottom(), field[1] + field[3]),
    ];
    let off = corners.iter().any(|&(found, real)| (found as i32 - real).abs() * 30 > field[2]);
    if off || !gaps.is_empty() || profile.colours.pieces().count() != options.colours {
        let colours = profile.colours.pieces().count();
        return Err(format!(
            "{found} for {field:?}, {:?} for {next:?}, {colours} colours, {gaps:?}",
            profile.screen.next
        ));
    }
    tracing::debug!(?profile.turn, ?profile.timing, ?profile.rules, ?skin.handling);
    simulated.truths.clear();
    let mut game = Match::on(&profile, simulated, pairs);
    while !game.lockstep.offline.player.is_done()
        && game.lockstep.simulated.now.as_secs() < 90 + 3 * game.turns.len() as u64
    {
        game.step(|_| {});
    }
    Ok((game.as_planned(), took))
}

#[test]
fn setup_finds_and_learns_skins_and_then_they_play() {
    for number in [1, 2, 3, 4, 5, 6] {
        let (planned, _) = set_up_and_play(number, Board::EMPTY, 8)
            .unwrap_or_else(|fault| panic!("skin {number}: {fault}"));
        assert_eq!(planned, 8, "skin {number}");
    }
}

#[test]
fn setup_finds_the_floor_under_a_game_in_progress() {
    let heap = "GY..BR/RBYGYG/YGRBRB".parse().unwrap();
    for skin in [1, 2] {
        assert_eq!(set_up_and_play(skin, heap, 3).unwrap().0, 3);
    }
}

#[test]
fn setup_finds_next_though_one_half_is_dealt_the_same_colour_all_along() {
    assert_eq!(set_up_and_play(3011, Board::EMPTY, 3).unwrap().0, 3);
}

/// `SKINS=1000-1019 PAIRS=100 cargo test measure_skins -- --ignored --nocapture`. `HEAP` is a board to
/// start on.
#[test]
#[ignore = "a measurement"]
fn measure_skins() {
    let pairs: usize = std::env::var("PAIRS").unwrap().parse().unwrap();
    trace_if_asked();
    let heap = std::env::var("HEAP").map_or(Board::EMPTY, |rows| rows.parse().unwrap());
    let mut failed = Vec::new();
    for skin in chosen_skins() {
        let result = set_up_and_play(skin, heap, pairs);
        println!("skin {skin}: {result:?}");
        failed.extend(
            (!result.is_ok_and(|(planned, _)| planned * 100 >= pairs * 98)).then_some(skin),
        );
    }
    assert_eq!(failed, [0u32; 0]);
}
