//! The bot and the coach against the practice game's sparring partner.

use super::*;
use crate::planner::Position;
use crate::puyo::Board;
use crate::puyo::versus::Situation;

fn profile_for_two() -> Profile {
    Profile::built_in("practice").in_versus()
}

fn sparring(profile: &Profile, [own, partner]: [&str; 2], seed: u64, rounds: usize) -> Match {
    let game = SimulatedGame::new(
        PracticeGame::new(Options::plain(seed)),
        &Skin::of(Look::Clean).for_two(),
        1,
    );
    let game = game.against(Preset::named(partner).unwrap().into());
    Match::with_preset(own, profile, game, Limits { pairs: None, rounds: Some(rounds) })
}

/// Plays to the end. Returns, for each turn, the garbage that the bot expected and the garbage that was
/// in its tray just after.
fn expected_and_true_garbage(game: &mut Match) -> Vec<(Situation, u32)> {
    let mut turns = Vec::new();
    while !game.lockstep.offline.player.is_done() {
        assert!(
            game.lockstep.simulated.now.as_secs() < 600,
            "stalled after {} pairs",
            game.turns.len()
        );
        game.step(|_| {});
        let ready = game.lockstep.simulated.partner.as_ref().unwrap().trays.over[0].ready;
        let new = game.turns[turns.len()..].iter();
        turns.extend(
            new.map(|turn| (turn.search.versus.clone().unwrap(), ready)).collect::<Vec<_>>(),
        );
    }
    turns
}

fn assert_rounds_counted(game: &Match) {
    let counted = game.lockstep.offline.player.totals().rounds.unwrap();
    let wins = game.lockstep.simulated.partner.as_ref().unwrap().wins;
    assert_eq!([counted.wins as u32, counted.losses as u32], wins);
}

#[test]
fn it_beats_a_casual_player_counts_the_rounds_and_its_log_verifies() {
    let mut game = sparring(&profile_for_two(), ["versus", "casual"], 1, 2);
    expected_and_true_garbage(&mut game);
    assert_rounds_counted(&game);
    assert_eq!(game.lockstep.offline.player.totals().rounds.unwrap().wins, 2);
    assert_eq!(game.verified(), Ok(()));
}

/// The bot plays as a beginner here, so that it is attacked often and loses.
#[test]
fn it_knows_the_garbage_that_is_about_to_fall_with_the_trays_and_without() {
    for reads_trays in [true, false] {
        let mut profile = profile_for_two();
        profile.versus.as_mut().unwrap().reads_trays = reads_trays;
        let mut game = sparring(&profile, ["beginner", "club"], 2, 2);
        let turns = expected_and_true_garbage(&mut game);
        assert_rounds_counted(&game);
        let threats: Vec<_> = turns.iter().filter(|turn| turn.1 >= 6).collect();
        let knew = |(seen, ready): &&&(Situation, u32)| seen.tray().total() * 4 >= 3 * ready;
        assert!(
            threats.len() >= 2 && threats.iter().all(|turn| knew(&turn)),
            "{reads_trays}: {threats:?}"
        );
        let imagined: Vec<_> =
            turns.iter().filter(|(seen, ready)| seen.ready > ready + 6).collect();
        assert!(imagined.len() <= 1, "{reads_trays}: this garbage was not there: {imagined:?}");
    }
}

#[test]
fn it_answers_the_opponents_chain_with_its_next_pair() {
    let stairs = ".GBYR./.RGBYR/.RGBYR/.RGBYR".parse().unwrap();
    let on_stairs = |pairs: &str| {
        let queue = Queue::parse_all(pairs).unwrap().remove(0);
        PracticeGame::dealing(queue, Options::plain(0)).starting_on(stairs)
    };
    let own = on_stairs("0 BY GY BY RR RG RB RY GB BY GY");
    let mut game = SimulatedGame::new(own, &Skin::of(Look::Clean).for_two(), 1)
        .against(Preset::named("casual").unwrap().into());
    // The partner fires its five links with its first pair.
    game.partner.as_mut().unwrap().game = on_stairs("0 RR GB YB GY BB YG");
    let mut game = Match::with_preset("versus", &profile_for_two(), game, Limits::pairs(Some(9)));
    let has_popped =
        |game: &Match| game.lockstep.simulated.partner.as_ref().unwrap().trays.over[0].total() > 0;
    game.run_until(|_, _| {}, has_popped);
    let popped_at = game.lockstep.simulated.now.as_millis() as u64;
    let game = game.finish();
    let next = game.turns.iter().position(|turn| turn.timings.began_ms > popped_at).unwrap();
    let situation = game.turns[next].search.versus.as_ref().unwrap();
    assert!(situation.coming >= 69, "the whole chain is known at its start: {situation:?}");
    let counter = game.turns.iter().position(|turn| turn.search.fires.links >= 5).unwrap();
    let is_clean = |turn: &TurnRecord| turn.board.count() == turn.board.colours().count();
    assert!(counter >= next && game.turns.iter().all(is_clean), "{counter} {next}");
}

#[test]
fn in_a_clean_picture_the_first_key_follows_the_pair_within_two_frames() {
    let game = Match::clean(Options::plain(4), 21).finish();
    let mut delays: Vec<_> =
        game.lockstep.simulated.truths.iter().filter_map(|it| it.first_key_ms).collect();
    delays.sort_unstable();
    assert!(delays[delays.len() / 2] <= 34, "{delays:?}");
}

#[test]
fn the_coach_warns_of_garbage_and_of_the_opponents_chain_and_counts_the_round() {
    let profile = profile_for_two();
    let planning = (Planner::new(Preset::named("versus").unwrap(), 1), Budget::nodes(1));
    let mut coach = Offline::new(Coach::new(&profile, Limits::default()), &profile, planning);
    let mut game = sparring(&profile, ["beginner", "club"], 2, 1);
    game.run_until(
        |at, frame| coach.see(at, frame, true),
        |game| game.lockstep.offline.player.is_done(),
    );
    (0..40).for_each(|_| {
        coach.see(game.lockstep.simulated.now, &game.lockstep.simulated.frame(), true)
    });
    let hints = coach
        .reports
        .iter()
        .filter_map(|it| if let Report::Hint(hint) = it { Some(hint) } else { None });
    let alerts: Vec<_> = hints.flat_map(|hint| &hint.alerts).collect();
    for words in [" coming", " links ready", "% to win"] {
        assert!(alerts.iter().any(|alert| alert.ends_with(words)), "{words}: {alerts:?}");
    }
    assert_eq!(coach.player.totals().rounds, game.lockstep.offline.player.totals().rounds);
}

#[test]
fn a_hint_says_to_fire_when_a_chain_answers_the_garbage() {
    let (board, pairs) = (".GBYR./.RGBYR/.RGBYR/.RGBYR".parse().unwrap(), ["RG".parse().unwrap()]);
    let situation = Situation { ready: 40, ..Situation::even(Board::EMPTY, &pairs) };
    let position = Position { versus: Some(situation), ..Position::new(board, &pairs) };
    let plan = Planner::new(Preset::named("versus").unwrap(), 1).plan(&position, Budget::nodes(1));
    let alerts = crate::live::versus::alerts(&position, &plan.unwrap());
    assert_eq!(alerts[..2], ["Fire now", "40 coming"]);
}
