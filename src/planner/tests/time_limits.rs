//! Time limits, on a clock that ticks each time that it is read. A limit of `n` ticks ends a search at
//! its `n`th look at the clock, so trying each `n` cuts the search at every possible point.

use super::*;
use crate::base::clock::{TickingClock, ms};
use crate::planner::budget::FirstPassCut;
use std::collections::BTreeMap;

/// Presets with short rounds, so that there are few points to cut at.
const SMALL_RACE: &str = "evaluator = 'network'\nnodes = 1\n[race]\ncandidates = 3\ndepth = 3\nround = 9\n\
                          margin = 9.0\ndiscount = 0.975\ndeath_cost = 500000.0";
const SMALL_VOTE: &str = "evaluator = 'trigger'\n[vote]\ncontinuations = 2";

fn small(method: &str) -> Settings {
    let source = format!("version = 1\nfire_at = 150000\nwidth = 2\ntidy_links = 3\n{method}");
    Preset::from_toml(&source).unwrap().into()
}

/// A plan with its outlooks, and the looks at the clock that came after the limit.
fn timed(
    planner: &mut Planner,
    position: &Position,
    ticks: u32,
    top: usize,
) -> (Plan, Vec<Outlook>, u128) {
    let (clock, budget) = (TickingClock::default(), Budget::time(ms(ticks)));
    let (plan, outlooks) =
        planner.plan_on_clock(&clock, position, budget, &|| false, top, 3).unwrap();
    (plan, outlooks, clock.now().saturating_sub(ms(ticks)).as_millis())
}

/// Cuts a search at each point until it has reached `rounds` whole rounds, and checks that the nodes
/// repeat each cut. Returns how many different cuts fell in the first pass.
fn cut_everywhere(settings: &Settings, position: &Position, rounds: usize) -> usize {
    let mut planners = [1, 3].map(|threads| Planner::with(settings.clone(), threads));
    let mut repeated = BTreeMap::new();
    for ticks in 0..2000 {
        // On several threads the point of a cut is a matter of chance, so a few cuts are enough.
        for planner in 0..if ticks % 8 == 0 { 2 } else { 1 } {
            let (plan, ..) = timed(&mut planners[planner], position, ticks, 0);
            let again = repeated.entry(plan.nodes).or_insert_with(|| {
                planners
                    .each_mut()
                    .map(|planner| planner.plan(position, Budget::nodes(plan.nodes)).unwrap())
            });
            assert_eq!(*again, [plan.clone(), plan], "after {ticks} ticks");
        }
        let cuts =
            repeated.keys().filter(|&&nodes| FirstPassCut::from_nodes(nodes).is_some()).count();
        if repeated.len() - cuts > rounds {
            return cuts;
        }
    }
    panic!("the search never reached {rounds} rounds");
}

#[test]
fn a_cut_in_a_versus_search_is_repeated_from_its_nodes() {
    let method = "evaluator = 'network'\nnodes = 1\n[versus]\ncandidates = 3\ndepth = 3\n\
                  opponent_depth = 3\nmargin = 100.0\nhindsight = 0.7";
    assert_eq!(cut_everywhere(&small(method), &middle_game(), 2), 1);
}

#[test]
fn a_cut_at_any_point_is_repeated_from_its_nodes_on_any_number_of_threads() {
    for method in [SMALL_RACE, SMALL_VOTE] {
        for visible in 1..=3 {
            let position = position(MIDDLE_GAME, &["YB", "RG", "BB"][..visible]);
            // With one pair, the race's first pass has nothing to place, and is never cut.
            let cuts = usize::from(method == SMALL_VOTE || visible > 1);
            assert_eq!(cut_everywhere(&small(method), &position, 2), cuts, "{method} {visible}");
        }
    }
}

#[test]
fn a_cut_in_the_value_search_is_repeated_from_its_nodes() {
    for visible in 1..=3 {
        let position = position("RG..../RRGG..", &["YB", "RG", "BB"][..visible]);
        assert_eq!(cut_everywhere(&settings("fast"), &position, 3), 1, "{visible}");
    }
}

#[test]
fn a_cut_in_the_solo_race_or_its_second_opinion_is_repeated_from_its_nodes() {
    let position = position(solo_race::NEARLY_FULL, &["GR", "BY"]);
    assert!(cut_everywhere(&solo_race::small_solo(), &position, 2) >= 1);
}

#[test]
fn a_cut_while_risks_are_measured_is_repeated_from_its_nodes() {
    let nearly_lost = position(&format!("#..###/#..###{}", "/######".repeat(10)), &["YB"]);
    assert!(cut_everywhere(&small(SMALL_RACE), &nearly_lost, 1) >= 4);
}

#[test]
fn every_preset_answers_with_little_work_after_its_deadline() {
    /// The most boards that one step of a beam places before it looks at the clock again.
    const STEP: u64 = 160 * 22;
    for (name, _) in preset::BUILT_IN {
        for (board, visible) in [(MIDDLE_GAME, 1), (MIDDLE_GAME, 3), (CROWDED, 2)] {
            let position = position(board, &["YB", "RG", "BB"][..visible]);
            let mut planner = Planner::with(settings(name), 1);
            for (ticks, top) in [(0, 0), (3, 0), (12, 0), (0, 22), (30, 3)] {
                let (plan, outlooks, late_looks) = timed(&mut planner, &position, ticks, top);
                let case = format!("{name}, {board}, {visible} pairs, {ticks} ticks");
                assert!(position.allowed.contains(plan.placement), "{case}");
                assert_eq!(outlooks.len(), top.min(plan.ranking.len()), "{case}");
                assert!(outlooks.iter().all(|outlook| outlook.games == 0), "{case}");
                // Each job that was still waiting looks once, and gives up.
                assert!(late_looks <= 16, "{case}: {late_looks} looks after the deadline");
                // The clock is read at least once for each 512 boards that are rated.
                let most = 600 * u64::from(ticks) * planner.settings.preset.value_cost.unwrap_or(1);
                assert!(placements_simulated(plan.nodes) <= 22 + most, "{case}");
                let in_beam = planner.workers.beams(1)[0].placed();
                assert!(
                    in_beam <= (600 * u64::from(ticks) + STEP) * u64::from(ticks > 0),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn outlooks_use_the_games_that_every_move_finished_in_time() {
    let (position, mut planner) = (middle_game(), Planner::with(settings("fast"), 1));
    let moves = [0, 5].map(|x| Placement::new(x, 0).unwrap());
    let mut games = Vec::new();
    for ticks in [120, 400, 100_000] {
        let clock = TickingClock::default();
        let outlooks =
            planner.outlooks_before(&position, &moves, 3, Deadline::after(&clock, Some(ms(ticks))));
        games.push(outlooks[0].games);
        match outlooks[0].games {
            0 => assert!(outlooks.iter().any(|rough| rough.chain >= 5.0), "{outlooks:?}"),
            games => assert_eq!(
                outlooks,
                planner.outlooks_before(&position, &moves, games, Deadline::NEVER)
            ),
        }
    }
    assert_eq!(games, [0, 1, 3]);
}

#[test]
fn a_search_that_was_told_to_end_is_repeated_from_its_nodes() {
    for method in [SMALL_RACE, SMALL_VOTE] {
        let (mut planner, mut counts) = (Planner::with(small(method), 2), Vec::new());
        for rounds in 0..3 {
            let asked = std::cell::Cell::new(0);
            let enough = || asked.replace(asked.get() + 1) >= rounds;
            let (plan, outlooks) = planner
                .plan_with_outlooks(&middle_game(), Budget::nodes(u64::MAX), &enough, 1, 8)
                .unwrap();
            assert_eq!(planner.plan(&middle_game(), Budget::nodes(plan.nodes)).unwrap(), plan);
            assert_eq!(outlooks[0].games, 1);
            counts.push(plan.nodes);
        }
        assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
    }
}
