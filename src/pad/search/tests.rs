//! Both searches against brute force, under every goal and constraint.

use super::board_batch::{BoardBatch, Node, ROOM, Settled};
use super::network::Features;
use super::*;
use crate::base::random::Random;
use crate::base::testing::{seeded, shared};
use crate::pad::plain::{self, any_board, any_cell};
use crate::pad::{Most, Orb, Size};
use proptest::prelude::*;

const GOALS: [&str; 19] = [
    "row",
    "row:R",
    "row:all",
    "column",
    "column:B:2",
    "four",
    "four:R:all",
    "l",
    "t:R",
    "cross",
    "box",
    "connected:6",
    "combos:3",
    "combos:B:2",
    "exactly:2",
    "exactly:0",
    "colours:RBG:2",
    "left:4",
    "clear",
];

pub(super) fn request(toml: &str) -> Request {
    Request::from_toml(&format!("version = 1\n{toml}")).unwrap()
}

pub(super) fn dealt(size: Size, seed: u64) -> Board {
    Board::dealt(size, &mut Random::new(seed))
}

/// A small board with orbs enough for shapes, and a few constraints.
fn any_case(random: &mut Random) -> (Board, Request) {
    let size = Size::ALL[usize::from(random.chance(0.25))];
    let kinds = [Orb::Red, Orb::Red, Orb::Blue, Orb::Green, Orb::Red, Orb::Bomb, Orb::Blue];
    let kinds = &kinds[..3 + random.below(5)];
    let board = match random.chance(0.2) {
        true => any_board(size, random),
        false => Board::from_fn(size, |_| random.pick(kinds)),
    };
    let mut request = Request::default();
    request.if_possible = random.chance(0.7);
    for _ in 0..random.below(4) {
        match random.below(10) {
            0 => request.most = Most::Orbs,
            1 => drop(request.priority.insert(random.pick(kinds), random.below(9) as i32 - 4)),
            2 => request.min_match = 4 + random.below(2),
            3 => request.diagonals = true,
            4 => request.start = Some(any_cell(size, random)),
            5 => request.blocked = (0..3).map(|_| any_cell(size, random)).collect(),
            6 => request.turn_cost = 1 + random.below(3),
            7 => request.unmatchable = vec![random.pick(kinds)],
            8 => request.bombs = false,
            _ => request.skyfall = 2,
        }
    }
    let longest = if request.diagonals { 3 } else { 8 - size.height() };
    request.max_moves = Some(longest - random.below(2));
    (board, request)
}

fn agrees_with_brute_force(board: &Board, request: &Request, table: usize) {
    let routes = plain::routes(board, request);
    let unmet = |route: &Route| -> Vec<Goal> {
        let (combos, left) = plain::resolve(&board.dragged(route).unwrap(), &request.rules());
        let parts = |goal: &Goal| plain::parts(&goal.0, &combos, &left);
        let falls_short = |goal: &&Goal| parts(goal).0 < parts(goal).1.unwrap_or(1);
        request.want.iter().filter(falls_short).cloned().collect()
    };
    let best = routes.iter().map(|route| plain::rank(board, request, route)).max();
    let case = format!("{board} {request:?}");
    for exact in [true, false] {
        let mut request = request.clone();
        request.exact = exact;
        match (Solver { table, ..Solver::new(1) }).solve(board, &request, None) {
            Ok(found) => {
                assert!(routes.contains(&found.route) && found.proven == exact, "{case}");
                assert!(
                    unmet(&found.route).iter().all(|goal| found.unmet.contains(goal)),
                    "{case}"
                );
                let (rank, best) = (plain::rank(board, &request, &found.route), best.unwrap());
                // The beam holds every position here, but samples skyfall for only a few.
                let is_whole = exact || request.skyfall == 0;
                assert_eq!((rank.0, rank.1), (best.0, best.1), "{case}");
                assert!(!is_whole || rank == best, "{rank:?} {best:?} {case}");
            }
            Err(Error::Unreachable { .. }) => {
                assert!(routes.iter().all(|route| !unmet(route).is_empty()), "{case}");
            }
            Err(_) => assert!(routes.is_empty(), "{case}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn constraints_agree_with_brute_force(seed: u64, table in 0..400usize) {
        let (board, request) = any_case(&mut Random::new(seed));
        agrees_with_brute_force(&board, &request, table);
    }

    #[test]
    fn goals_agree_with_brute_force(
        seed: u64,
        goals in prop::collection::vec(0..GOALS.len(), 1..3),
        only_goals in prop::bool::weighted(0.2),
    ) {
        let (board, mut request) = any_case(&mut Random::new(seed));
        request.want = goals.iter().map(|&goal| GOALS[goal].parse().unwrap()).collect();
        request.most = if only_goals { Most::Nothing } else { request.most };
        agrees_with_brute_force(&board, &request, 100);
    }
}

/// The exact search, with no route from the beam to fall back on.
fn exact_alone(board: &Board, request: &Request, table: usize) -> problem::Rank {
    let problem =
        Problem::new(board, request, crate::base::simd::level(), Deadline::NEVER).unwrap();
    let (mut best, alone) = (problem.first_answer(), ThreadPool::new(1));
    Exact::<u64>::new(&problem, &alone).search(table, &mut best).unwrap();
    best.rank
}

#[test]
fn the_bounds_and_the_table_cut_off_no_better_route() {
    for seed in 0..24 {
        let board = dealt(Size::ALL[seed as usize % 4], seed);
        let moves = format!("max_moves = {}\n", 13 - board.size().height());
        // A kind that isn't on the board changes no result, but turns off vectors and bounds.
        let slow = exact_alone(&board, &request(&format!("{moves}unmatchable = ['J']")), 0);
        for table in [0, 5000] {
            assert_eq!(exact_alone(&board, &request(&moves), table), slow, "{board}");
        }
    }
}

#[test]
fn the_column_bound_keeps_the_shortest_route_to_every_combo() {
    let mut complete = 0;
    for board in (0..12).map(|seed| dealt(Size::ALL[1], seed)) {
        let slow = exact_alone(&board, &request("max_moves = 10\nunmatchable = ['J']"), 0);
        assert_eq!(exact_alone(&board, &request("max_moves = 10"), 0), slow, "{board}");
        let all: usize = Orb::COLOURS.iter().map(|&orb| board.count(orb) / 3).sum();
        complete += usize::from(slow.score == all as i32);
    }
    assert!(complete >= 3, "{complete}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_exact_search_matches_every_reference_optimum() {
    for line in shared("pad/optimal.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let board: Board = serde_json::from_value(case["board"].clone()).unwrap();
        let mut goals = vec![("combos", "combos", "moves")];
        if case["max_moves"].as_u64() < Some(14) {
            goals.push(("orbs", "max_cleared", "max_cleared_moves"));
        }
        for (most, count, moves) in goals {
            let toml = format!("exact = true\nmost = '{most}'\nmax_moves = {}", case["max_moves"]);
            let best = Solver::new(1).solve(&board, &request(&toml), None).unwrap();
            let made = if most == "orbs" { best.cleared } else { best.combos };
            assert!(best.proven && case[count] == made, "{board}");
            assert_eq!(case[moves], best.route.moves(), "{board}");
        }
    }
}

#[test]
fn vectors_settle_and_rate_as_their_plain_twins_do() {
    // The plain twin serves training, whose boards have no bombs.
    let (mut random, mut request) = (Random::new(1), Request::default());
    request.bombs = false;
    // The first has a combo that rings another.
    let mut boards = vec!["RRRRR/RBBBR/RRRRR/GLGLG".parse().unwrap()];
    boards.extend((0..300).map(|case| any_board(Size::ALL[case % 4], &mut random)));
    // Whole steps need no rounding, and so few never fill a byte.
    let networks = Size::ALL.map(|size| {
        let row = |_| std::array::from_fn(|_| (random.below(3) as i16 - 1) * network::STEP as i16);
        let rows: Vec<[i16; network::UNITS]> =
            (0..network::Inputs(size).count()).map(row).collect();
        let plain = train::Weights::from_file(size, &network_file::encode(size, &rows)).unwrap();
        (Network::new(size, &rows), plain)
    });
    for (board, level) in boards.iter().zip(crate::base::simd::levels().into_iter().cycle()) {
        let Ok(problem) = Problem::new(board, &request, level, Deadline::NEVER) else { continue };
        let at = problem.starts.trailing_zeros() as u8;
        let (mut batch, mut settled, mut rated) =
            (BoardBatch::<u64>::new(), Settled::new(), [0; ROOM]);
        batch.fill(&[Node::start(&problem, at)]);
        settled.settle(&problem, &batch);
        assert_eq!(settled.score[0] as usize, board.resolve(&problem.rules).combos().count());

        let (network, plain) = &networks[board.size().index()];
        network::Rater::new(network, &problem.counts.kinds, problem.counts.combos(None, 3))
            .rate(&problem, &batch, &settled, &mut rated);
        let kinds: Vec<_> = problem.counts.kinds.iter().map(|kind| kind.0).collect();
        let position = Features::new(&problem, board.planes, at);
        let twin = plain.rate(&position, &kinds, &mut Vec::new());
        assert_eq!(rated[0], (twin * network::ONE as f32) as i32, "{board}");
    }
}

#[test]
fn the_answer_is_the_same_on_any_threads_and_vectors() {
    for (size, toml) in
        [(2, "beam_width = 1500"), (3, "beam_width = 100"), (2, "exact = true\nmax_moves = 10")]
    {
        let solve = |(threads, level)| {
            let solver = Solver { level, ..Solver::new(threads) };
            solver.solve(&dealt(Size::ALL[size], 1), &request(toml), None).unwrap()
        };
        let answers: Vec<_> = (1..).zip(crate::base::simd::levels()).map(solve).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{toml}");
    }
}

#[test]
fn a_narrow_beam_makes_nearly_every_combo_by_short_routes() {
    for (size, most_moves) in [(1, 17), (2, 29), (3, 60)] {
        let (mut missed, mut moves) = (0, 0);
        for board in (0..10).map(|seed| dealt(Size::ALL[size], seed)) {
            let found = Solver::new(1).solve(&board, &request("beam_width = 500"), None).unwrap();
            missed +=
                Orb::COLOURS.iter().map(|&orb| board.count(orb) / 3).sum::<usize>() - found.combos;
            moves += found.route.moves();
        }
        assert!(missed <= 2 && moves <= 10 * most_moves, "{size}: {missed} {moves}");
    }
}

#[test]
fn the_beam_builds_each_shape_on_a_whole_board() {
    let board = "RBGRLD/HRDBRG/BLRHGR/RGDRBL/DRHLRB".parse().unwrap();
    for goal in ["row:R", "column:R", "four:R:2", "l:R", "t:B", "cross:R", "box:R", "connected:R:8"]
    {
        let request = request(&format!("want = ['{goal}']\nbeam_width = 300"));
        let found = Solver::new(1).solve(&board, &request, None).unwrap();
        assert!(found.unmet.is_empty() && found.combos >= 5, "{goal}: {found:?}");
    }
}

#[test]
fn a_search_with_no_time_still_answers_and_one_too_large_is_refused() {
    let (board, exact) = (dealt(Size::ALL[3], 1), request("exact = true\nbeam_width = 64"));
    let timed = Solver::new(1).solve(&board, &exact, Some(Duration::ZERO)).unwrap();
    assert!(!timed.proven && timed.combos > 0);
    let refusal = Solver { table: 1000, ..Solver::new(1) }.solve(&board, &exact, None);
    assert!(matches!(refusal, Err(Error::TooLarge { .. })), "{refusal:?}");
}

#[test]
fn training_beats_guessing_and_is_the_same_on_any_threads() {
    let size = Size::ALL[0];
    let settings =
        |threads| train::Settings { size, boards: 640, width: 8, rate: 0.004, seed: 1, threads };
    let mut losses = Vec::new();
    let file = train::run(&settings(1), None, |progress| losses.push(progress.loss)).unwrap();
    assert!(losses.iter().all(|&loss| loss < 16f64.ln()), "{losses:?}");
    assert!(
        train::Weights::from_file(size, &file).is_ok()
            && train::Weights::from_file(Size::USUAL, &file).is_err()
    );
    assert!(file == train::run(&settings(2), None, drop).unwrap());
}

#[test]
fn a_network_loads_on_a_small_stack() {
    let load = || {
        drop(Network::new(
            Size::ALL[0],
            &vec![[0; network::UNITS]; network::Inputs(Size::ALL[0]).count()],
        ))
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(load).unwrap().join().unwrap();
}
