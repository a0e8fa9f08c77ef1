mod solo_race;
mod time_limits;
mod versus;

use super::*;
use crate::arena::self_play::{self, GameOptions, play};
use crate::puyo::queue::Queue;
use crate::puyo::{Cell, plain};
use proptest::prelude::*;

const USUAL_GAME: GameOptions =
    GameOptions { visible: 2, max_pairs: 100, stop_at: 80_000, stop_chain: None, garbage: 0 };

const MIDDLE_GAME: &str = "G...../RG..Y./RRGBYY/GGBRBB";
/// Full enough that the risk of death is measured.
const CROWDED: &str = "RG..YB/GBYRGR/BYRGBY/YRGBYR/RGBYRG/BYRGBY/RGBYRG/BYRGBY/RGBYRG/BYRGBY";

fn settings(preset: &str) -> Settings {
    Preset::named(preset).unwrap().into()
}

/// `instant`, for tests that play whole games. `more` adds keys to its race.
fn quick(more: &str) -> Settings {
    Preset::from_toml(&(include_str!("../../../tests/fixtures/race-v3.toml").to_owned() + more))
        .unwrap()
        .into()
}

/// A preset as release 0.1.0 had it.
fn released(preset: &str) -> Settings {
    let source = match preset {
        "fast" => include_str!("../../../tests/fixtures/fast-v1.toml"),
        "default" => include_str!("../../../tests/fixtures/default-v1.toml"),
        "max" => include_str!("../../../tests/fixtures/max-v1.toml"),
        _ => return settings(preset),
    };
    Preset::from_toml(source).unwrap().into()
}

const QUICK_NODES: u64 = 6000;

fn position(board: &str, pairs: &[&str]) -> Position {
    Position::new(
        board.parse().unwrap(),
        &pairs.iter().map(|pair| pair.parse().unwrap()).collect::<Vec<_>>(),
    )
}

fn middle_game() -> Position {
    position(MIDDLE_GAME, &["YB", "RG"])
}

fn best_chains(
    settings: Settings,
    options: GameOptions,
    nodes: u64,
    games: u16,
) -> Vec<self_play::Outcome> {
    let (colours, mut planner) = (settings.colours, Planner::with(settings, 1));
    (0..games)
        .map(|seed| {
            play(
                &mut planner,
                &Queue::dealt(seed, colours),
                &options,
                Budget::nodes(nodes),
                &|| false,
            )
            .unwrap()
        })
        .collect()
}

#[test]
fn every_preset_plans_alike_on_any_number_of_threads() {
    for (name, _) in preset::BUILT_IN {
        let plan = |threads| {
            Planner::with(settings(name), threads).plan(&middle_game(), Budget::nodes(60_000))
        };
        assert_eq!(plan(1), plan(3), "{name}");
    }
}

#[test]
fn the_planner_fires_at_the_threshold_and_builds_on_below_it() {
    let ready = position(".RGB../RGBY../RGBY../RGBY..", &["YY", "BG"]);
    for name in ["classic", "fast"] {
        let links = |fire_at| {
            let mut settings = settings(name);
            settings.preset.fire_at = fire_at;
            Planner::with(settings, 1).plan(&ready, Budget::default()).unwrap().fires.links
        };
        assert_eq!((links(2000), links(90_000)), (4, 0), "{name}");
    }
}

#[test]
fn a_lost_game_and_a_wrong_number_of_pairs_are_errors() {
    let mut planner = Planner::with(settings("fast"), 1);
    let full = position(&"..#.../".repeat(12), &["RG"]);
    assert_eq!(planner.plan(&full, Budget::default()), Err(PlanError::NoRoom(2)));
    assert!(PlanError::NoRoom(2).to_string().contains("column 3 is filled"));
    assert_eq!(planner.plan(&position("", &[]), Budget::default()), Err(PlanError::PairCount(0)));
}

#[test]
fn each_classic_evaluator_builds_chains() {
    for (evaluator, least) in [("links", 6), ("valley", 6), ("trigger", 8), ("tidy", 8)] {
        let mut settings = settings("classic");
        settings.preset.evaluator = evaluator.parse().unwrap();
        let options = GameOptions { max_pairs: 50, stop_chain: Some(7), ..USUAL_GAME };
        let links: u32 =
            best_chains(settings, options, u64::MAX, 4).iter().map(|game| game.best.links).sum();
        assert!(links >= 4 * least, "{evaluator}: {links} links in 4 games");
    }
}

#[test]
fn the_network_builds_long_chains_in_every_kind_of_game() {
    for (colours, visible, least) in [(4, 2, 12), (4, 3, 12), (3, 2, 10), (5, 2, 10), (4, 1, 10)] {
        // With no NEXT to see, the smaller search is too weak.
        let (settings, nodes) =
            if visible == 1 { (settings("fast"), 30_000) } else { (quick(""), QUICK_NODES) };
        let options = GameOptions { visible, stop_chain: Some(least), ..USUAL_GAME };
        let games = best_chains(Settings { colours, ..settings }, options, nodes, 3);
        let links: u32 = games.iter().map(|game| game.best.links).sum();
        assert!(
            links >= 3 * least,
            "{colours} colours, {visible} visible: {links} links in 3 games"
        );
    }
}

#[test]
fn an_aim_applies_only_in_the_standard_game() {
    let games = |aim: u32, colours, options| {
        let settings = Settings { colours, ..quick(&format!("aim = {aim}\n")) };
        best_chains(settings, options, QUICK_NODES, 3)
    };
    // By this many pairs, the aim has made a standard game wait longer.
    let short = GameOptions { max_pairs: 60, ..USUAL_GAME };
    let pairs = |aim| games(aim, 4, short).iter().map(|game| game.pairs).sum::<usize>();
    assert!(pairs(16) > pairs(0));
    assert_eq!(games(16, 5, short), games(0, 5, short));
    let under_garbage = GameOptions { garbage: 10, ..short };
    assert_eq!(games(16, 4, under_garbage), games(0, 4, under_garbage));
}

#[test]
fn under_garbage_the_plain_network_searches_in_place_of_the_one_with_a_policy() {
    let text = include_str!("../../../config/instant.toml").replace("\"score\"", "\"network\"");
    let text = text
        .replace("nodes = 2000", "nodes = 8000")
        .replace("0.995", "0.975")
        .replace("moves =", "# ");
    let plans = |garbage| {
        [settings("instant"), Preset::from_toml(&text).unwrap().into()].map(|settings| {
            let position = Position { garbage, ..middle_game() };
            let plan = Planner::with(settings, 1).plan(&position, Budget::default()).unwrap();
            (plan.ranking, plan.nodes)
        })
    };
    let ([dry, plain_dry], [wet, plain_wet]) = (plans(0), plans(20));
    assert!(dry != plain_dry && wet == plain_wet);
}

#[test]
fn the_planner_outlasts_steady_garbage() {
    let options = GameOptions { garbage: 30, stop_at: u32::MAX, ..USUAL_GAME };
    let games = best_chains(quick(""), options, QUICK_NODES, 4);
    assert!(games.iter().all(|game| !game.died && game.best.links >= 5), "{games:?}");
}

#[test]
fn a_form_is_built_only_when_it_is_asked_for() {
    for (name, source) in form::BUILT_IN {
        let form = form::Form::from_toml(source).unwrap();
        let built = |wanted: bool| {
            let mut planner =
                Planner::with(Settings { form: wanted.then(|| form.clone()), ..quick("") }, 1);
            let mut game = |seed: &u16| {
                let (queue, mut board) = (Queue::dealt(*seed, 4), Board::EMPTY);
                (0..26).any(|turn| {
                    let plan = planner.plan(
                        &Position::new(board, &queue.visible(turn, 2)),
                        Budget::nodes(QUICK_NODES),
                    );
                    board = board.after(queue.get(turn), plan.unwrap().placement, &Rules::TSU).0;
                    form.missing(&board) == Some(0)
                })
            };
            (0..10).filter(&mut game).count()
        };
        let (with, without) = (built(true), built(false));
        assert!(with >= 8 && without <= 1, "{name}: {with} with it, {without} without");
    }
}

#[test]
fn the_field_of_an_outlook_grows_from_the_board_and_fires() {
    let (position, mut planner) = (middle_game(), Planner::with(settings("fast"), 1));
    let plan = planner.plan(&position, Budget::default()).unwrap();
    let mut outlook = planner.outlooks(&position, &[plan.placement], 8)[0];
    assert!(outlook.chain > 10.0 && outlook.heading_for.count() > position.board.count());
    assert!(outlook.heading_for.resolve(&Rules::TSU).links >= 10);
}

/// Logs are verified by their nodes, so these answers of version 0.1.0 must never change.
#[test]
fn small_node_budgets_give_the_released_moves_and_counts() {
    for (name, board, pairs, nodes, answer) in [
        ("classic", MIDDLE_GAME, "YB RG", 0, (3, 2, 16_192)),
        ("classic", MIDDLE_GAME, "YB", 20000, (3, 2, 34_126)),
        ("linear", MIDDLE_GAME, "YB RG BB", 1, (3, 1, 2_442)),
        ("fast", MIDDLE_GAME, "YB", 0, (5, 2, 22)),
        ("fast", MIDDLE_GAME, "YB RG", 506, (2, 1, 506)),
        ("fast", MIDDLE_GAME, "YB RG", 507, (5, 2, 50_654)),
        ("fast", CROWDED, "YB RG", 1, (5, 2, 458)),
        ("default", CROWDED, "GG", 30, (0, 0, 92_116)),
        ("max", MIDDLE_GAME, "YB RG BB", 100, (2, 1, 3_410)),
    ] {
        let position = position(board, &pairs.split(' ').collect::<Vec<_>>());
        let plan = Planner::with(released(name), 1).plan(&position, Budget::nodes(nodes)).unwrap();
        assert_eq!(
            (plan.placement.x(), plan.placement.rot(), plan.nodes),
            answer,
            "{name} {nodes}"
        );
    }
}

#[test]
fn another_games_objective_brings_its_reward_network_and_firing_rule() {
    let (judge, max) = (settings("fast").with_objective_of(&settings("max")), settings("max"));
    let reward = |settings: &Settings| settings.preset.race().unwrap().reward();
    assert_eq!((reward(&judge), judge.preset.evaluator), (reward(&max), max.preset.evaluator));
    assert_eq!(
        (judge.preset.fire_at, judge.preset.nodes),
        (200_000, settings("fast").preset.nodes)
    );
    let judge_of_classic = settings("fast").with_objective_of(&settings("classic"));
    let mut expected = settings("fast");
    expected.preset.fire_at = 45_000;
    assert_eq!(judge_of_classic, expected);
}

#[test]
fn a_moves_worth_is_what_the_objective_values() {
    // Both pairs fire four links. The second pops a fifth piece too, and scores more.
    let ready = ["YR", "YY"].map(|pair| position(".RGB../RGBY../RGBY../RGBY..", &[pair]));
    let moves = [Placement::new(4, 0).unwrap()];
    let worths = |settings: Settings| {
        let mut planner = Planner::with(settings, 1);
        ready.each_ref().map(|ready| planner.worths(ready, &moves, 0..1)[0][0])
    };
    let [plain, larger] = worths(settings("fast"));
    assert!(plain == 2280.0 && larger > plain);
    let [plain, larger] = worths(settings("fast").with_objective_of(&settings("max")));
    assert_eq!(plain, larger);
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(150))]

    #[test]
    fn a_move_is_always_reachable_and_never_fatal_by_choice(
        (rules, mut board) in plain::settled(),
        name in prop::sample::select(&["classic", "linear", "fast"][..]),
        garbage in prop::sample::select(&[0, 0, 80, u32::MAX][..]),
        seed: u16,
        visible in 1..=3usize,
    ) {
        while board.height(rules.spawn()) < 10 {
            board.push(rules.spawn(), Cell::Garbage);
        }
        prop_assume!(!rules.moves(&board).is_empty());
        let pairs = Queue::dealt(seed, 5).visible(9, visible);
        let position = Position { garbage, ..Position::under(rules, board, &pairs) };
        let plan = Planner::with(settings(name), 1).plan(&position, Budget::nodes(2000)).unwrap();
        let fatal = |placement| rules.is_dead(&board.after(pairs[0], placement, &rules).0);
        prop_assert!(position.allowed.contains(plan.placement));
        prop_assert!(!fatal(plan.placement) || position.allowed.iter().all(fatal));
    }
}
