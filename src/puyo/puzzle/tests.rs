use super::solve::SolveError;
use super::*;
use crate::base::random::Random;
use crate::base::thread_pool::ThreadPool;
use crate::puyo::{Cell, Colour, Resolution, WIDTH};

fn solutions(puzzle: &Puzzle) -> Result<Vec<Vec<Placement>>, SolveError> {
    puzzle.solutions(&ThreadPool::new(1), &|| false)
}

/// The letter and size of each group of a step. The garbage that it clears is one more group.
type Step = Vec<(char, u32)>;

/// The goals, written plainly and from their code alone.
fn is_met(code: &str, earlier: &[Step], last: &[Step], after: &Board) -> bool {
    let [kind, target, wanted] = code.chars().collect::<Vec<_>>().try_into().unwrap();
    let target =
        ["RGBYP#", "R", "G", "B", "Y", "P", "#", "RGBYP"][target.to_digit(8).unwrap() as usize];
    let wanted = wanted.to_digit(36).unwrap();
    let enough =
        |count: u32| if "bdvxFHJR".contains(kind) { count >= wanted } else { count == wanted };
    let colours = |steps: &[Step]| {
        "RGBYP".chars().filter(|&colour| steps.concat().iter().any(|it| it.0 == colour)).count()
            as u32
    };
    let pieces = |steps: &[Step]| {
        steps.concat().iter().filter(|it| target.contains(it.0)).map(|it| it.1).sum()
    };
    let groups = |step: &Step| -> Vec<u32> {
        step.iter().filter(|it| it.0 != '#' && target.contains(it.0)).map(|it| it.1).collect()
    };
    let cleared = !after.to_string().contains(|cell| target.contains(cell));
    match kind {
        '2' => cleared,
        'a' | 'b' => enough(colours(&[earlier, last].concat())),
        'c' | 'd' => enough(pieces(&[earlier, last].concat())),
        'u' | 'v' => enough(last.len() as u32),
        'w' | 'x' => enough(last.len() as u32) && cleared,
        'E' | 'F' => last.chunks(1).any(|step| enough(colours(step))),
        'G' | 'H' => last.chunks(1).any(|step| enough(pieces(step))),
        'I' | 'J' => last.iter().any(|step| enough(groups(step).len() as u32)),
        _ => last.iter().flat_map(groups).any(enough),
    }
}

fn enumerate(code: &str, board: Board, pairs: &[Pair], earlier: &[Step]) -> Vec<Vec<Placement>> {
    let mut found = Vec::new();
    let Some((&pair, later)) = pairs.split_first() else { return found };
    for to in Rules::TSU.moves(&board).iter().filter(|to| pair.axis != pair.child || to.rot() < 2) {
        let Resolution { steps, after, .. } =
            Game::with_pair(Rules::TSU, board, pair).play(to).resolution;
        let step = |step: &crate::puyo::resolution::ChainStep| {
            let garbage = step.cleared.iter().map(|it| it.count_ones()).sum::<u32>() - step.pieces;
            step.popped.iter().map(|it| (it.0.letter(), it.1)).chain([('#', garbage)]).collect()
        };
        let last: Vec<Step> = steps.iter().map(step).collect();
        if Rules::TSU.is_dead(&after) {
            continue;
        }
        if is_met(code, earlier, &last, &after) {
            found.push(vec![to]);
        } else {
            let rests = enumerate(code, after, later, &[earlier, &last].concat());
            found.extend(rests.into_iter().map(|rest| [vec![to], rest].concat()));
        }
    }
    found
}

#[test]
fn the_solver_equals_plain_enumeration_for_every_kind_of_goal() {
    let random = &mut Random::new(5);
    for kind in "2abcduvwxEFGHIJQR".chars() {
        let mut solvable = 0;
        for case in 0..90 {
            let colours = &Colour::ALL[..2 + case % 2];
            let (mut board, tallest) = (Board::EMPTY, random.pick(&[2, 2, 4, 13]));
            for x in (0..WIDTH).flat_map(|x| vec![x; random.below(tallest + 1)]).collect::<Vec<_>>()
            {
                let is_garbage = random.chance(if tallest > 4 { 0.6 } else { 0.1 });
                board.push(
                    x,
                    if is_garbage { Cell::Garbage } else { Cell::Piece(random.pick(colours)) },
                );
            }
            let count = if case % 9 == 0 { 3 } else { 2 };
            let pairs: Vec<_> = (0..count)
                .map(|_| Pair { axis: random.pick(colours), child: random.pick(colours) })
                .collect();
            let most = if "cdGHQR".contains(kind) { 10 } else { 4 };
            let code = format!("{kind}{}{}", random.pick(&[0, 1, 2, 6, 7]), random.below(most));
            let puzzle = Puzzle { board, pairs, goal: code.parse().unwrap() };
            let expected = enumerate(&code, board, &puzzle.pairs, &[]);
            assert_eq!(solutions(&puzzle).as_ref(), Ok(&expected), "{puzzle}");
            assert_eq!(puzzle.to_string().parse().as_ref(), Ok(&puzzle));
            assert!(
                expected.iter().take(3).all(|moves| puzzle.standing(moves) == Standing::Solved)
            );
            solvable += usize::from(!expected.is_empty());
        }
        assert!((5..90).contains(&solvable), "{kind}: {solvable}");
    }
}

#[test]
fn boards_that_recur_are_skipped_without_losing_a_solution() {
    let pairs = ["RG", "RG", "GR", "RG"].map(|pair| pair.parse().unwrap()).to_vec();
    let puzzle = Puzzle { board: Board::EMPTY, pairs, goal: "w02".parse().unwrap() };
    let expected = enumerate("w02", puzzle.board, &puzzle.pairs, &[]);
    assert!(!expected.is_empty());
    assert_eq!(puzzle.solutions(&ThreadPool::new(2), &|| false), Ok(expected));
    assert_eq!(puzzle.solutions(&ThreadPool::new(1), &|| true), Err(SolveError::Stopped));
}

#[test]
fn a_search_past_the_limits_is_refused() {
    let puzzle = |count: usize, goal: &str| Puzzle {
        board: Board::EMPTY,
        pairs: vec!["RG".parse().unwrap(); count],
        goal: goal.parse().unwrap(),
    };
    assert_eq!(solutions(&puzzle(9, "200")), Err(SolveError::TooManyPairs(9)));
    assert_eq!(solutions(&puzzle(8, "v01")), Err(SolveError::TooManySolutions));
}

proptest::proptest! {
    #![proptest_config(crate::base::testing::seeded(500))]

    #[test]
    fn a_mangled_link_is_refused_or_read_back(
        link in crate::base::testing::mangled("https://ishikawapuyo.net/simu/pn.html?r4AA3r_E1E1__200")
    ) {
        if let Ok(puzzle) = link.parse::<Puzzle>() {
            proptest::prop_assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
        }
    }
}
