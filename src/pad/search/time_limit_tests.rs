//! Time limits, on a clock that moves on by a millisecond each time that it is read.

use super::expander::{Expander, GROUP};
use super::goal_heuristic::GoalHeuristic;
use super::tests::{dealt, request};
use super::*;
use crate::base::clock::{TickingClock, ms};
use crate::pad::Size;
use board_batch::{CAPACITY, Node};

fn timed(size: usize, toml: &str, limit: u32) -> (Solution, Duration) {
    let (clock, board) = (TickingClock::default(), dealt(Size::ALL[size], 1));
    let best = Solver::new(1).solve_by(&clock, &board, &request(toml), Some(ms(limit))).unwrap();
    let outcome = board.dragged(&best.route).unwrap().resolve(&request(toml).rules());
    assert_eq!(outcome.combos().count(), best.combos, "{toml}");
    (best, clock.now())
}

#[test]
fn every_search_stops_soon_after_its_limit_and_still_answers() {
    for toml in [
        "",
        "exact = true",
        "exact = true\nmax_moves = 14\nskyfall = 500",
        "skyfall = 100000",
        "beam_width = 8000000\ndiagonals = true",
        "want = ['four:2']\nif_possible = true",
    ] {
        for (size, limit) in [(2, 0), (3, 5), (3, 400)] {
            let (best, spent) = timed(size, toml, limit);
            assert!(best.combos > 0 && !best.proven, "{toml} in {limit}: {best:?}");
            // Each job that was still waiting reads the clock once, and does nothing else.
            assert!(spent < ms(limit + 200), "{toml} in {limit}: {spent:?}");
            let most = 2 * beam::LEAST_NODES + u64::from(limit) * 3 * CAPACITY as u64;
            assert!(best.nodes <= most, "{toml} in {limit}: {}", best.nodes);
        }
    }
}

#[test]
fn the_skyfall_estimate_stops_at_the_limit_and_says_how_many_samples_it_took() {
    let (cut, _) = timed(2, "skyfall = 100000", 50);
    assert!(cut.skyfall_samples.is_some_and(|taken| taken <= 50 * SAMPLES_AT_ONCE), "{cut:?}");
    assert!(cut.expected_combos >= Some(cut.combos as f64));
    let (whole, _) = timed(0, "skyfall = 100\nmax_moves = 3", 100_000);
    assert!(whole.skyfall_samples.is_none() && whole.expected_combos.is_some());
}

#[test]
fn a_search_that_fits_its_limit_is_proven() {
    let toml = "exact = true\nmax_moves = 8";
    let untimed = Solver::new(1).solve(&dealt(Size::ALL[1], 1), &request(toml), None).unwrap();
    let (best, _) = timed(1, toml, 1_000_000);
    assert!(best.proven);
    assert_eq!((best.combos, best.route.moves()), (untimed.combos, untimed.route.moves()));
}

/// Calls `check` with a problem whose deadline passes at this reading of the clock.
fn with_problem<T>(toml: &str, reading: u32, check: impl Fn(&Problem) -> T) -> T {
    let (clock, request) = (TickingClock::default(), request(toml));
    let (deadline, level) =
        (Deadline::after(&clock, Some(ms(reading))), crate::base::simd::level());
    check(&Problem::new(&dealt(Size::USUAL, 1), &request, level, deadline).unwrap())
}

#[test]
fn a_job_of_the_beam_stops_between_its_groups() {
    let finishes = |problem: &Problem| {
        let (heuristic, parents) =
            (GoalHeuristic::new(problem), [Node::<u32>::start(problem, 0); 3 * GROUP]);
        let (mut ratings, mut hashes) = ([0; 12 * GROUP], [0; 12 * GROUP]);
        let mut expander = Expander::new(Network::built_in(problem.size), &heuristic);
        expander
            .rate(&heuristic, problem.deadline, &parents, &mut ratings, &mut hashes, 0)
            .is_some()
    };
    assert_eq!([3, 4].map(|reading| with_problem("", reading, finishes)), [false, true]);
}

#[test]
fn after_the_deadline_no_route_is_trimmed_or_ranked_by_skyfall() {
    let trimmed_moves = |problem: &Problem| {
        let mut best = problem.ranked(vec![0, 1, 0, 1, 0, 1]);
        passes::trim(problem, &mut best);
        best.rank.moves.0
    };
    assert_eq!([0, 1000].map(|reading| with_problem("", reading, trimmed_moves)), [5, 1]);

    let path = Solver::new(1)
        .solve(&dealt(Size::USUAL, 1), &request("max_moves = 5"), None)
        .unwrap()
        .route;
    let is_sampled = |problem: &Problem| {
        let path = path.cells().iter().map(|&cell| problem.size.bit(cell)).collect();
        problem.ranked(path).rank.skyfall_combos > 0
    };
    assert_eq!(
        [0, 1000].map(|reading| with_problem("skyfall = 9", reading, is_sampled)),
        [false, true]
    );
}
