//! A chain step by step, for whoever shows or explains it. Searches need only the totals, which
//! [`Board::resolve`] gives much faster.

use super::score::{colour_bonus, group_bonus, step_points};
use super::{Board, Cell, CellSet, Chain, HEIGHT, Rules, WIDTH};
use serde::Serialize;
use std::collections::BTreeSet;

/// A number for each cell, by column and then row.
pub(crate) type CellNumbers = [[u8; HEIGHT]; WIDTH];

/// One step of a chain: groups pop, and what was above them falls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ChainStep {
    /// The field before the pop.
    #[serde(skip)]
    pub before: Board,
    /// The groups that pop, and the garbage beside them.
    #[serde(skip)]
    pub cleared: CellSet,
    /// The field after the fall.
    #[serde(skip)]
    pub after: Board,
    /// The coloured pieces that pop.
    pub pieces: u32,
    /// How many colours they have.
    pub colours: u32,
    /// The size of each group, the largest first.
    pub groups: Vec<u32>,
    /// The colour and size of each group.
    #[serde(skip)]
    pub popped: Vec<(Cell, u32)>,
    pub score: u32,
}

/// All that happens on a field until it is at rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resolution {
    pub before: Board,
    /// Empty if nothing pops.
    pub steps: Vec<ChainStep>,
    pub after: Board,
}

impl Resolution {
    pub(crate) fn of(before: Board, rules: &Rules) -> Self {
        let mut resolution = Self { before, steps: Vec::new(), after: before };
        while let Some(step) =
            ChainStep::on(resolution.after, resolution.steps.len() as u32 + 1, rules)
        {
            resolution.after = step.after;
            resolution.steps.push(step);
        }
        resolution
    }

    pub(crate) fn chain(&self) -> Chain {
        Chain {
            links: self.steps.len() as u32,
            score: self.steps.iter().map(|step| step.score).sum(),
        }
    }

    pub(crate) fn is_all_clear(&self) -> bool {
        !self.steps.is_empty() && self.after == Board::EMPTY
    }

    /// The step, from 1, at which each piece of the first field pops; 0 if the piece stays.
    pub(crate) fn pop_order(&self) -> CellNumbers {
        let mut order = CellNumbers::default();
        for (number, step) in (1..).zip(&self.steps) {
            for (column, cleared) in order.iter_mut().zip(step.cleared) {
                let left = column.iter_mut().filter(|number| **number == 0).enumerate();
                left.filter(|(y, _)| cleared >> y & 1 == 1).for_each(|(_, cell)| *cell = number);
            }
        }
        order
    }
}

impl ChainStep {
    /// `None` if nothing pops. `number` is the step's place in its chain, from 1.
    fn on(before: Board, number: u32, rules: &Rules) -> Option<Self> {
        let cleared = Some(before.popping(rules)).filter(|cells| *cells != CellSet::default())?;
        let (mut after, mut uncounted) = (Board::EMPTY, cleared);
        let (mut popped, mut colours) = (Vec::new(), BTreeSet::new());
        for x in 0..WIDTH {
            for (y, cell) in before.column(x).enumerate() {
                if cleared[x] >> y & 1 == 0 {
                    after.push(x, cell);
                } else if cell != Cell::Garbage && uncounted[x] >> y & 1 == 1 {
                    popped.push((cell, take_group(&before, &mut uncounted, cell, [x, y])));
                    colours.insert(cell);
                }
            }
        }
        let mut groups: Vec<u32> = popped.iter().map(|group| group.1).collect();
        groups.sort_unstable_by(|a, b| b.cmp(a));
        let (pieces, colours) = (groups.iter().sum(), colours.len() as u32);
        let bonus = colour_bonus(colours) + groups.iter().copied().map(group_bonus).sum::<u32>();
        Some(Self {
            before,
            cleared,
            after,
            pieces,
            colours,
            groups,
            popped,
            score: step_points(number, pieces, bonus),
        })
    }

    /// For each piece of `after`, the rows that it has just fallen.
    pub(crate) fn falls(&self) -> CellNumbers {
        let mut falls = CellNumbers::default();
        for (x, column) in falls.iter_mut().enumerate() {
            let kept = (0..self.before.height(x)).filter(|y| self.cleared[x] >> y & 1 == 0);
            kept.enumerate().for_each(|(to, from)| column[to] = (from - to) as u8);
        }
        falls
    }
}

/// Removes from `cells` the group of `colour` that includes this cell, and returns its size.
fn take_group(board: &Board, cells: &mut CellSet, colour: Cell, [x, y]: [usize; 2]) -> u32 {
    if board.get(x, y) != colour || cells[x] >> y & 1 == 0 {
        return 0;
    }
    cells[x] &= !(1 << y);
    let neighbours = [[x.wrapping_sub(1), y], [x + 1, y], [x, y.wrapping_sub(1)], [x, y + 1]];
    1 + neighbours.into_iter().map(|at| take_group(board, cells, colour, at)).sum::<u32>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::plain;
    use proptest::prelude::*;

    fn resolution(board: &str) -> Resolution {
        Resolution::of(board.parse().unwrap(), &Rules::TSU)
    }

    #[test]
    fn a_step_counts_groups_and_colours_but_not_garbage() {
        let step = resolution("B...../GGGG#./RRRRR#").steps.remove(0);
        assert_eq!(
            (step.pieces, step.colours, &step.groups[..], step.score),
            (9, 2, &[5, 4][..], 450)
        );
        assert_eq!((step.after.to_string(), step.falls()[0][0]), ("B.....".into(), 2));
    }

    #[test]
    fn pieces_are_numbered_where_they_are_before_the_chain() {
        let order = resolution("B...../G...../RGG.../RRRG..").pop_order();
        assert_eq!((&order[0][..4], &order[3][..2]), (&[1, 1, 2, 0][..], &[2, 0][..]));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(1000))]

        #[test]
        fn the_steps_add_up_to_what_the_fast_code_and_the_plain_rules_give(
            board in plain::boards(),
            rules in plain::rules(),
        ) {
            let (resolution, mut after) = (Resolution::of(board, &rules), board);
            prop_assert_eq!((resolution.chain(), resolution.after), (after.resolve(&rules), after));
            let pieces: Vec<_> = resolution.steps.iter().map(|step| step.pieces as usize).collect();
            prop_assert_eq!(pieces, plain::resolve(&board, &rules).popped);
            let numbered = resolution.pop_order().concat().iter().filter(|&&step| step > 0).count();
            prop_assert_eq!(numbered, board.count() - after.count());
        }
    }
}
