//! Where the solo race plays, and what the value network's opinion does in it.

use super::*;
use crate::planner::preset::EvaluatorName;
use crate::puyo::Game;

/// The solo race built these fields.
const OPENING: &str = "Y...../Y..YR./G..RGG/B..YYY/RG.BBB/GY.RRR";
pub(super) const NEARLY_FULL: &str =
    ".B..../.B.B.G/.BYYGB/.GRBRY/GRGBBG/RBGYRR/RGRBYR/GYBYRG/GRYRGG/GYBYYY/RGGBBB/GYYRRR";

pub(super) fn small_solo() -> Settings {
    Preset::from_toml(include_str!("../../../tests/fixtures/race-v5.toml")).unwrap().into()
}

fn plan(settings: Settings, position: &Position, budget: Budget) -> Plan {
    Planner::with(settings, 1).plan(position, budget).unwrap()
}

fn is_solo(settings: Settings, position: Position) -> bool {
    let without =
        Settings { preset: Preset { solo: None, ..settings.preset.clone() }, ..settings.clone() };
    plan(without, &position, Budget::nodes(2000)) != plan(settings, &position, Budget::nodes(2000))
}

#[test]
fn it_plays_the_usual_game_on_its_own_fields() {
    for board in ["......", OPENING, NEARLY_FULL] {
        assert!(is_solo(small_solo(), position(board, &["GR", "BY"])), "{board}");
    }
}

#[test]
fn it_leaves_a_persons_fields_to_the_presets_race() {
    for board in [MIDDLE_GAME, "BRG.../BBRGYB/RRGGYY", ".RGB../RGBY../RGBY../RGBY..", CROWDED] {
        assert!(!is_solo(small_solo(), position(board, &["GR", "BY"])), "{board}");
    }
}

#[test]
fn it_leaves_other_games_and_goals_to_the_presets_race() {
    let usual = || position(OPENING, &["GR", "BY"]);
    assert!(!is_solo(small_solo(), position(OPENING, &["GR", "BP"])));
    assert!(!is_solo(small_solo(), Position { garbage: 20, ..usual() }));
    let lower = Rules { death_row: 11, ..Rules::TSU };
    assert!(!is_solo(small_solo(), Position { rules: lower, ..usual() }));
    let none = Overrides::default();
    for overrides in [
        Overrides { fire_chain: Some(12), ..none },
        Overrides { fire_at: Some(100_000), ..none },
        Overrides { evaluator: Some(EvaluatorName::Long), ..none },
        Overrides { form: Some("gtr"), ..none },
    ] {
        let settings = overrides.applied_to(small_solo()).unwrap();
        assert!(!is_solo(settings, position("......", &["GR", "BY"])), "{overrides:?}");
    }
}

#[test]
fn its_limit_on_nodes_stands_in_for_the_presets_but_not_for_a_budget() {
    let nodes = |budget| plan(small_solo(), &position(OPENING, &["GR", "BY"]), budget).nodes;
    assert!(nodes(Budget::nodes(1)) < 2000);
    assert_eq!(nodes(Budget::default()), nodes(Budget::nodes(2000)));
}

#[test]
fn the_value_network_has_a_say_only_on_a_nearly_full_field() {
    let ranking = |board, value_weight| {
        let mut settings = small_solo();
        settings.preset.solo.as_mut().unwrap().value_weight = value_weight;
        plan(settings, &position(board, &["GR", "BY"]), Budget::default()).ranking
    };
    assert_eq!(ranking(OPENING, 0.1), ranking(OPENING, 10.0));
    assert_ne!(ranking(NEARLY_FULL, 0.1), ranking(NEARLY_FULL, 10.0));
}

#[test]
fn the_chain_is_fired_sooner_once_patience_has_run_out() {
    let pairs_to_fire = |patience, waited| -> usize {
        let mut settings = settings("max");
        settings.preset.solo.as_mut().unwrap().patience = patience;
        let mut planner = Planner::with(settings, 1);
        let game = |seed| {
            let mut game =
                Game::new(Rules::TSU, NEARLY_FULL.parse().unwrap(), Queue::dealt(seed, 4));
            while game.turn() < 30 && game.board().count() > 36 {
                let position = Position { waited, ..Position::new(game.board(), &game.visible(2)) };
                game.play(planner.plan(&position, Budget::nodes(20_000)).unwrap().placement);
            }
            game.turn()
        };
        (0..6).map(game).sum()
    };
    let patient = pairs_to_fire(None, 80);
    assert_eq!(pairs_to_fire(Some(45), 45), patient);
    let late = pairs_to_fire(Some(45), 80);
    assert!(late * 3 < patient * 2, "{late} {patient}");
}
