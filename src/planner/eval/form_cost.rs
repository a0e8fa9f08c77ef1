//! `Form::missing` on a vector of boards, as a cost in an evaluator's units.

use super::Evaluator;
use crate::planner::children::Children;
use crate::planner::form::Form;
use crate::puyo::WIDTH;
use crate::puyo::lanes::{self, Fields, Lanes, nonzero, only, splat};
use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// For a board that departs from the form. An unfinished form never costs this much.
const BROKEN: u16 = 12_000;
/// For each cell of the form that is still empty.
const MISSING: u16 = 400;
/// The same for networks with a move policy, which would often put the form off for too long at the usual cost.
const MISSING_WITH_POLICY: u16 = 600;
/// Further empty cells cost nothing more.
const MOST_MISSING: u16 = 15;

/// Marks boards down by how far they are from the form. Values that are not points have no zero
/// to keep, so there the best are marked up instead.
pub(crate) fn apply(
    level: Level,
    form: &Form,
    boards: &Children,
    evaluator: &Evaluator,
    values: &mut [u16],
) {
    let lift = if evaluator.is_in_points() { 0 } else { BROKEN };
    let per_cell = if evaluator.move_policy().is_some() { MISSING_WITH_POLICY } else { MISSING };
    dispatch!(level, simd => apply_with(simd, form, boards, lift, per_cell, values));
}

#[inline(always)]
fn apply_with<S: Simd>(
    simd: S,
    form: &Form,
    boards: &Children,
    lift: u16,
    per_cell: u16,
    values: &mut [u16],
) {
    for at in (0..boards.len).step_by(lanes::count::<S>()) {
        let value = lanes::load(simd, values, at).saturating_add(lift);
        lanes::store::<S>(
            value.saturating_sub(cost(&boards.fields(simd, at), form, per_cell)).max(1),
            values,
            at,
        );
    }
}

#[inline(always)]
fn cost<S: Simd>(fields: &Fields<S>, form: &Form, per_cell: u16) -> Lanes<S> {
    let (simd, zero) = (fields.simd, splat(fields.simd, 0));
    let (mut missing, mut faults, mut codes) = (zero, zero, [zero; 12]);
    for (group, code) in form.groups.iter().zip(&mut codes) {
        for x in 0..WIDTH {
            missing += (!fields.occupied(x) & group[x]).count_ones();
            faults |= fields.garbage(x) & group[x];
        }
        for bit in 0..3 {
            let (mut ones, mut zeros) = (zero, zero);
            for x in 0..WIDTH {
                ones |= fields.planes[bit][x] & group[x];
                zeros |= !fields.planes[bit][x] & fields.occupied(x) & group[x];
            }
            faults |= ones.min(zeros);
            *code |= ones.min(1) << bit as u32;
        }
    }
    for &(a, b) in &form.touching {
        faults |= only(simd, codes[a].simd_eq(codes[b]), codes[a]);
    }
    nonzero::<S>(faults).select(splat(simd, BROKEN), missing.min(MOST_MISSING) * per_cell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::planner::form::BUILT_IN;
    use crate::puyo::{Board, Cell};

    #[test]
    fn every_level_equals_the_plain_count() {
        let (mut random, mut batch) = (Random::new(1), Children::new());
        for _ in 0..3000 {
            let mut board = Board::EMPTY;
            (0..random.below(9))
                .for_each(|_| board.push(random.below(WIDTH), random.pick(&Cell::ALL[1..])));
            batch.push(&board);
        }
        for (level, (_, source)) in crate::base::simd::levels()
            .into_iter()
            .flat_map(|level| BUILT_IN.map(|form| (level, form)))
        {
            let (form, mut values) = (Form::from_toml(source).unwrap(), vec![20_000; 3100]);
            apply(level, &form, &batch, &Evaluator::digging(), &mut values);
            for index in 0..batch.len {
                let cost = form
                    .missing(&batch.board(index))
                    .map_or(BROKEN, |cells| (cells as u16).min(MOST_MISSING) * MISSING);
                assert_eq!(values[index], 20_000 - cost, "{}", batch.board(index));
            }
        }
    }
}
