use super::*;
use crate::base::random::Random;
use crate::planner::eval::{Classic, weights};
use crate::puyo::{Colour, Rules, VISIBLE, WIDTH, plain};
use proptest::prelude::*;
use std::collections::HashSet;

fn policy<'a>(conditions: &'a Conditions, evaluator: &'a Evaluator) -> Policy<'a> {
    Policy::plain(conditions, evaluator, 22, 2, None)
}

/// `valley`, as the design words it.
fn valley(board: &Board, rules: &Rules) -> usize {
    let rows = VISIBLE + usize::from(rules.hidden_pops);
    let same = |x: usize, y: usize| {
        let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let cell = board.get(x, y);
        around
            .iter()
            .filter(|&&(x, y)| y < rows && cell.colour().is_some() && board.get(x, y) == cell)
            .count()
    };
    let links: usize = (0..WIDTH).flat_map(|x| (0..rows).map(move |y| same(x, y).pow(2))).sum();
    let h = board.heights();
    links + 2 * (h[0] + h[5]) + h[1] + h[4]
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(60))]

    #[test]
    fn one_layer_equals_the_plain_rules_on_every_level(
        rules in plain::rules(),
        lines in prop::collection::vec((plain::boards(), 0..5usize, 0..5usize), 1..45),
    ) {
        let lines: Vec<_> = (lines.iter())
            .map(|(board, a, c)| (plain::resolve(board, &rules).after, Colour::ALL[*a], Colour::ALL[*c]))
            .filter(|(board, ..)| !rules.is_dead(board))
            .map(|(board, axis, child)| (board, Pair { axis, child }))
            .collect();
        let pairs: Vec<_> = lines.iter().map(|line| line.1).collect();
        let mut beam = Beam::new();
        for level in crate::base::simd::levels() {
            let conditions = Conditions { level, ..Conditions::new(rules, Colour::ALL.to_vec(), true) };
            beam.reset(lines.len());
            lines.iter().enumerate().for_each(|(line, (board, _))| beam.add_root(board, line, 0));
            beam.advance(&policy(&conditions, &Evaluator::Classic(Classic::Valley)), &pairs);

            for (line, (board, pair)) in lines.iter().enumerate() {
                let outcomes: Vec<_> = (rules.moves(board).iter())
                    .map(|placement| {
                        let mut placed = *board;
                        placed.place(*pair, placement);
                        plain::resolve(&placed, &rules)
                    })
                    .filter(|outcome| !rules.is_dead(&outcome.after))
                    .collect();
                let kept = outcomes.iter().filter(|outcome| outcome.chain.links <= 2);
                let expected: HashSet<_> = kept.map(|o| (o.after, valley(&o.after, &rules))).collect();
                let found: Vec<_> = (beam.entries().iter().enumerate())
                    .filter(|(_, entry)| usize::from(entry.line) == line)
                    .map(|(index, entry)| (beam.board(index), usize::from(entry.value)))
                    .collect();
                prop_assert_eq!(found.len(), expected.len(), "equal boards are merged");
                prop_assert!(found.is_sorted_by(|a, b| a.1 >= b.1));
                prop_assert_eq!(found.into_iter().collect::<HashSet<_>>(), expected);

                let longest = outcomes.iter().map(|outcome| outcome.chain.links).max().unwrap_or(0);
                prop_assert_eq!(beam.fired(line).map_or(0, |fired| fired.chain.links), longest);
                if let Some(fired) = beam.fired(line) {
                    let mut placed = fired.before;
                    placed.place(fired.pair, fired.placement);
                    let exact = plain::resolve(&placed, &rules);
                    if exact.popped.iter().all(|&pieces| pieces < 8) {
                        prop_assert_eq!(fired.chain, exact.chain);
                    }
                }
            }
        }
    }
}

#[test]
fn a_line_keeps_only_its_best_and_remembers_where_they_came_from() {
    let conditions = Conditions::new(Rules::TSU, Colour::ALL.to_vec(), false);
    let evaluator = Evaluator::Classic(Classic::Links);
    let mut beam = Beam::new();
    beam.reset(1);
    beam.add_root(&"GB....".parse().unwrap(), 0, 7);
    beam.add_root(&"R.....".parse().unwrap(), 0, 9);
    beam.advance(&Policy { width: 2, ..policy(&conditions, &evaluator) }, &["RR".parse().unwrap()]);
    let kept: Vec<_> = beam.entries().iter().map(|entry| (entry.origin, entry.value)).collect();
    assert_eq!(kept, [(9, 6), (9, 6)]);
    assert_eq!(beam.placed(), 22);
}

/// Positions from games that a wide beam played, each with the pair that came next.
fn positions(conditions: &Conditions, evaluator: &Evaluator) -> (Vec<Board>, Vec<Pair>) {
    let (mut random, mut beam, mut positions) = (Random::new(1), Beam::new(), Vec::new());
    for _ in 0..8 {
        beam.reset(1);
        beam.add_root(&Board::EMPTY, 0, 0);
        for _ in 0..34 {
            let pair = conditions.random_pair(&mut random);
            positions.extend(beam.boards(0).next().map(|board| (board, pair)));
            beam.advance(&Policy::plain(conditions, evaluator, 8, 3, None), &[pair]);
        }
    }
    positions.into_iter().unzip()
}

#[test]
fn pruning_makes_few_moves_yet_keeps_the_best_board_and_every_chain_on_every_level() {
    let evaluator = Evaluator::from(&*weights::SCORE);
    // The second game is seen in a mirror.
    for rules in [Rules::TSU, Rules { spawn: 3, ..Rules::TSU }] {
        let conditions = Conditions::new(rules, Colour::ALL[..4].to_vec(), false);
        let (boards, pairs) = positions(&conditions, &evaluator);
        let step = |level, moves| {
            let (conditions, mut beam) = (Conditions { level, ..conditions.clone() }, Beam::new());
            beam.reset(boards.len());
            boards.iter().enumerate().for_each(|(line, board)| beam.add_root(board, line, 0));
            beam.advance(
                &Policy { moves, ..Policy::plain(&conditions, &evaluator, 1, 3, None) },
                &pairs,
            );
            let best: Vec<_> = (0..boards.len()).map(|line| beam.boards(line).next()).collect();
            let links: Vec<_> =
                (0..boards.len()).map(|line| beam.fired(line).map(|it| it.chain.links)).collect();
            (best, links, beam.placed())
        };
        let (all, pruned) = (step(conditions.level, None), step(conditions.level, Some(4.0)));
        let agreed = all.0.iter().zip(&pruned.0).filter(|(a, b)| a == b).count();
        assert!(3 * pruned.2 < all.2, "{} of {} moves", pruned.2, all.2);
        assert!(3 * agreed > 2 * boards.len(), "{agreed} of {}", boards.len());
        assert!(all.1 == pruned.1 && all.1.iter().any(|&links| links > Some(3)));
        for level in crate::base::simd::levels() {
            assert!(step(level, Some(4.0)) == pruned, "{level:?}");
        }
    }
}

#[test]
fn a_beam_that_has_rated_boards_before_gives_the_values_of_a_new_one() {
    let usual = Conditions::new(Rules::TSU, Colour::ALL[..4].to_vec(), false);
    let evaluators = [&*weights::NETWORK, &*weights::LONG].map(Evaluator::from);
    let (boards, _) = positions(&usual, &evaluators[0]);
    // Every board is there twice.
    let boards = [&boards[..], &boards[..]].concat();
    let others = [
        Conditions::new(Rules { spawn: 3, ..Rules::TSU }, usual.colours.clone(), false),
        Conditions::new(Rules::TSU, Colour::ALL.to_vec(), false),
    ];
    let mut beam = Beam::new();
    for conditions in [&usual, &others[0], &others[1], &usual] {
        for evaluator in &evaluators {
            beam.reset(1);
            boards.iter().for_each(|board| beam.add_root(board, 0, 0));
            beam.rate_roots(&policy(conditions, evaluator));
            let mut plain = vec![0; beam.values.len()];
            for chunk in chunks(&beam.children) {
                evaluator.rate(conditions, &beam.children, chunk, &mut Scratch::new(), &mut plain);
            }
            assert_eq!(beam.values[..boards.len()], plain[..boards.len()]);
        }
    }
}
