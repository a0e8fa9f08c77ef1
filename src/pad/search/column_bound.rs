//! A bound for the exact search, from the columns that orbs are in.
//!
//! Falling keeps an orb in its column, and every combo holds three orbs of one column or one of each
//! of three columns in a row. So a kind's counts by column say how many sideways steps its orbs need
//! before it can make all its combos. Each move shifts only one orb beside the held one.

use super::board_batch::{BoardBatch, ROOM, Word};
use super::problem::Problem;
use crate::pad::bits::{self, Planes};
use crate::pad::{Most, Size};
use fearless_simd::dispatch;
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::time::Duration;

/// With fewer moves to go the bound costs more than it saves, and with more it seldom cuts.
const WORTHWHILE: RangeInclusive<usize> = 4..=7;

/// A generous allowance for building one entry of the table. A 7x6 board has 823,543 entries.
const ENTRY_TIME: Duration = Duration::from_micros(1);

struct ColumnBound {
    /// The sideways steps needed, by the counts as digits of a number in base height + 1.
    steps: Vec<u8>,
    /// What the pattern of each pair of columns adds to that number.
    digits: Vec<[u32; 1 << 12]>,
}

impl ColumnBound {
    /// The table for the problem's size of board, which is built on first use. `None` if building
    /// it could overrun the time limit; the search is then slower, and still right.
    fn of(problem: &Problem) -> Option<&'static Self> {
        static READY: [OnceLock<ColumnBound>; 4] = [const { OnceLock::new() }; 4];
        let (size, ready) = (problem.size, &READY[problem.size.index()]);
        ready.get().or_else(|| {
            let entries = (size.height() as u32 + 1).pow(size.width() as u32);
            let has_time = problem.deadline.left().is_none_or(|left| left > ENTRY_TIME * entries);
            has_time.then(|| ready.get_or_init(|| Self::new(size)))
        })
    }

    fn new(size: Size) -> Self {
        let (width, height) = (size.width(), size.height());
        let unit: Vec<_> = (0..=width as u32 + 1).map(|x| (height + 1).pow(x)).collect();
        let counts = |number: usize| -> [usize; 7] {
            std::array::from_fn(|x| if x < width { number / unit[x] % (height + 1) } else { 0 })
        };
        let (mut combos, mut steps) = (vec![0u8; unit[width]], vec![u8::MAX; unit[width]]);
        let mut queue = VecDeque::new();
        for number in 0..unit[width] {
            let count = counts(number);
            let tall = (0..width).filter(|&x| count[x] >= 3).map(|x| 3 * unit[x]);
            let wide = (0..width - 2).filter(|&x| !count[x..x + 3].contains(&0));
            let taken = tall.chain(wide.map(|x| unit[x] + unit[x + 1] + unit[x + 2]));
            combos[number] = taken.map(|taken| 1 + combos[number - taken]).max().unwrap_or(0);
            if usize::from(combos[number]) == count.iter().sum::<usize>() / 3 {
                steps[number] = 0;
                queue.push_back(number);
            }
        }
        while let Some(number) = queue.pop_front() {
            let count = counts(number);
            for (from, to) in (1..width).flat_map(|x| [(x - 1, x), (x, x - 1)]) {
                if count[from] > 0
                    && count[to] < height
                    && steps[number + unit[to] - unit[from]] == u8::MAX
                {
                    steps[number + unit[to] - unit[from]] = steps[number] + 1;
                    queue.push_back(number + unit[to] - unit[from]);
                }
            }
        }
        let pair = |x: usize| {
            std::array::from_fn(|pattern| {
                let orbs = |column: usize| {
                    (pattern >> (column * height) & ((1 << height) - 1)).count_ones()
                };
                orbs(0) * unit[x] as u32 + orbs(1) * unit[x + 1] as u32
            })
        };
        Self { steps, digits: (0..width).step_by(2).map(pair).collect() }
    }

    /// The fewest moves after which every kind could make all its combos.
    #[inline(always)]
    fn moves(&self, problem: &Problem, planes: &Planes, at: u8) -> usize {
        let span = 2 * problem.masks.height;
        let mut total = 0;
        for &(orb, _) in &problem.counts.kinds {
            let (own, mut number) = (bits::holding(planes, orb), 0);
            for (pair, digits) in (0..).zip(&self.digits) {
                number +=
                    digits[(own >> (pair * span) & ((1 << span) - 1)) as usize % digits.len()];
            }
            total += usize::from(self.steps[number as usize]) * (!own >> at & 1) as usize;
        }
        total
    }
}

/// If `least_score` needs every possible combo, drops the nodes that can't make them all within
/// `moves` more moves.
pub(super) fn prune<W: Word>(
    problem: &Problem,
    batch: &mut BoardBatch<W>,
    least_score: i32,
    moves: usize,
) {
    let applies = problem.is_plain && problem.request.most == Most::Combos;
    if !applies || least_score < problem.upper_bound || !WORTHWHILE.contains(&moves) {
        return;
    }
    let Some(bound) = ColumnBound::of(problem) else { return };
    let mut keep = [false; ROOM];
    dispatch!(problem.level, _ => {
        for (index, keep) in keep[..batch.len].iter_mut().enumerate() {
            let node = batch.node(index);
            *keep = bound.moves(problem, &node.board(), node.at) <= moves;
        }
    });
    batch.retain(&keep);
}
