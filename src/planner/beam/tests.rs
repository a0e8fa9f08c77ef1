use super::*;
use crate::planner::eval::Classic;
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
