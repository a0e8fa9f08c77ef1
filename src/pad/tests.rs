//! The rules against their plain twin, and the text forms.

use super::plain::{self, any_board};
use super::*;
use crate::base::random::Random;
use crate::base::testing::{seeded, shared};
use proptest::prelude::*;

fn board(rows: &str) -> Board {
    rows.parse().unwrap()
}

fn sizes(rows: &str, rules: &Rules) -> Vec<Vec<usize>> {
    let waves = board(rows).resolve(rules).waves;
    waves.iter().map(|wave| wave.combos.iter().map(|combo| combo.cells.len()).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_rules_and_the_shapes_equal_their_plain_twin(
        seed: u64,
        size in 0..4usize,
        min_match in 3..=5usize,
        bombs: bool,
        unmatchable_kind in 0..30usize,
    ) {
        let size = Size::ALL[size];
        let board = any_board(size, &mut Random::new(seed));
        let unmatchable = Orb::KINDS.get(unmatchable_kind).into_iter().copied().collect();
        let rules = Rules { min_match, unmatchable, bombs };
        let (outcome, (mut expected, left)) = (board.resolve(&rules), plain::resolve(&board, &rules));
        let mut combos: Vec<_> = outcome.combos().map(|c| (c.orb, c.cells.clone())).collect();
        combos.sort();
        expected.sort();
        prop_assert_eq!((&combos, outcome.after), (&expected, left));
        for (_, cells) in &combos {
            for shape in Shape::ALL {
                let fits = shape.fits(size, size.mask(|cell| cells.contains(&cell)));
                prop_assert_eq!(fits, plain::has_shape(shape, size, cells));
            }
        }
    }

    #[test]
    fn no_text_makes_a_parser_panic(typed in "(patt=|layout=|&route=|&replay=|row|[RBGUDpy0-9:,/|é →#=`\"猛毒❤-]){0,40}") {
        if let Ok(url::RoutedBoard { board, route }) = typed.parse() {
            prop_assert!(board.dragged(&route).is_ok());
        }
        if let Ok(route) = typed.parse::<Route>() {
            prop_assert_eq!(route.to_string().parse(), Ok(route));
        }
        if let Ok(goal) = typed.parse::<Goal>() {
            prop_assert_eq!(goal.to_string().parse(), Ok(goal));
        }
    }
}

#[test]
fn touching_runs_are_one_combo_and_cascades_count() {
    let rules = Rules::default();
    assert_eq!(sizes("RRRB/GRRR/BGLD", &rules), [[6]]);
    assert_eq!(sizes("RRRB/RGLD/BGLD", &rules), [[3]]);
    assert_eq!(sizes("GLDB/JJJL/PGGD", &rules), [[3]]);
    assert_eq!(sizes("LGGB/RRRG/DLHL", &rules), [[3], [3]]);
    assert_eq!(sizes("???B/LGDG/DLHL", &rules).len(), 0);
}

#[test]
fn a_minimum_match_counts_the_cells_of_the_whole_group() {
    let five = Rules { min_match: 5, ..Rules::default() };
    assert_eq!(sizes("RGGG/RLDB/RRRB", &five), [[5]]);
    assert_eq!(sizes("RRRR/GLDB/LDBG", &five).len(), 0);
}

#[test]
fn an_unmatched_bomb_blasts_its_row_and_column_unless_that_is_turned_off() {
    let rows = board("RBGL/DXHR/BGLD");
    assert_eq!(rows.resolve(&Rules::default()).after, board("..../R.GL/B.LD"));
    assert_eq!(rows.resolve(&Rules { bombs: false, ..Rules::default() }).after, rows);
}

#[test]
fn power_and_poison_follow_the_game_s_formulas() {
    let outcome = board("RRRR/PPPP/BBBG").resolve(&Rules::default());
    assert_eq!((outcome.power(Orb::Red), outcome.power(Orb::Blue)), (1.25 * 1.5, 1.5));
    assert_eq!(outcome.poison(), 25);
}

#[test]
fn skyfall_agrees_with_its_exact_chance() {
    // Only the three new orbs can match, one time in 36, and then the same holds again.
    let expected = board("RRR?/????/????").expected_combos(&Rules::default(), 40_000, 1);
    assert!((expected - 36.0 / 35.0).abs() < 0.004, "{expected}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_s_optimal_routes_make_their_combos() {
    for line in shared("pad/optimal.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let board: Board = serde_json::from_value(case["board"].clone()).unwrap();
        let route: Route = serde_json::from_value(case["route"].clone()).unwrap();
        let outcome = board.dragged(&route).unwrap().resolve(&Rules::default());
        assert_eq!(case["combos"], outcome.combos().count(), "{board}");
    }
}

#[test]
fn routes_read_as_people_type_them() {
    let route = Route::new(vec![[2, 1], [3, 1], [3, 2]]).unwrap();
    for typed in ["2,1 3,1 3,2", "[[2,1],[3,1],[3,2]]", "2,1:rd", "2,1 →↓"] {
        assert_eq!(typed.parse().as_ref(), Ok(&route), "{typed}");
    }
    assert_eq!((route.moves(), route.turns()), (2, 1));
}

#[test]
fn every_built_in_preset_loads() {
    for (name, source) in preset::BUILT_IN {
        assert!(Request::from_toml(source).is_ok(), "{name}");
    }
}
