//! The versus preset in positions where a player knows what to do.

use super::*;
use crate::puyo::versus::{Opponent, Situation};

/// A red piece in the first column fires five links.
const FIVE_LINKS: &str = ".GBYR./.RGBYR/.RGBYR/.RGBYR";

fn plan(board: &str, pairs: &[&str], situation: Situation) -> Plan {
    let position = Position { versus: Some(situation), ..position(board, pairs) };
    Planner::with(settings("versus"), 1).plan(&position, Budget::nodes(10_000)).unwrap()
}

fn against(board: &str) -> Situation {
    let pairs = ["GB", "YB"].map(|pair| pair.parse().unwrap()).into();
    let opponent = Opponent { board: board.parse().unwrap(), pairs, ..Opponent::default() };
    Situation { opponent, ..Situation::default() }
}

#[test]
fn it_builds_on_against_a_longer_chain_and_counters_once_garbage_is_about_to_fall() {
    let longer = "G...../GBYRGB/RRGBYG/RGBYRB/GRGBYR/RBGBYR/RGBYGR";
    assert!(plan(FIVE_LINKS, &["RR", "GB"], against(longer)).fires.links < 4);
    let attacked = Situation { ready: 40, ..against("......") };
    assert_eq!(plan(FIVE_LINKS, &["RR", "GB"], attacked).fires.links, 5);
}

#[test]
fn it_fires_at_an_opponent_who_is_buried() {
    let buried = against(&("######/".repeat(5) + "RGBYRG/GBYRGB"));
    let plan = plan(FIVE_LINKS, &["RR", "GB"], buried);
    assert!(plan.fires.links == 5 && plan.win_chances[0] > 0.85, "{plan:?}");
}

#[test]
fn it_sees_that_a_long_chain_against_an_empty_field_is_a_loss() {
    let doomed = Situation { coming: 600, coming_in: 200, ..against("......") };
    assert!(plan("RG....", &["BY", "GB"], doomed).win_chances[0] < 0.05);
}

#[test]
fn a_level_fires_as_soon_as_its_chain_is_long_enough_and_never_looks_across() {
    let mut planner = Planner::with(settings("casual"), 1);
    let mut plan = |board, opponent| {
        let position =
            Position { versus: Some(against(opponent)), ..position(board, &["RR", "GB"]) };
        planner.plan(&position, Budget::default()).unwrap()
    };
    assert_eq!(plan(FIVE_LINKS, FIVE_LINKS).fires.links, 5);
    assert_eq!(plan(MIDDLE_GAME, FIVE_LINKS), plan(MIDDLE_GAME, "######"));
}

#[test]
fn room_is_left_in_the_spawn_column_where_garbage_falls_without_waiting() {
    use crate::puyo::versus::VersusRules;
    let mut position = position(&"..#.../".repeat(9), &["RG", "BY"]);
    let mut touches_spawn = |rules: VersusRules| {
        position.versus =
            Some(Situation { rules, ..Situation::even(Board::EMPTY, &position.pairs) });
        let plan = Planner::with(settings("versus"), 1).plan(&position, Budget::nodes(1)).unwrap();
        plan.ranking.iter().any(|to| to.x() == 2 || to.child_x() == 2)
    };
    assert_eq!([VersusRules::Tsu, VersusRules::Amoebax].map(&mut touches_spawn), [true, false]);
}
