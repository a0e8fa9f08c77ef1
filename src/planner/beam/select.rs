//! Picks each line's best children, merging equal boards.
//!
//! Equal boards have equal values and hashes, so ranking puts them side by side, and no
//! transposition table is needed.

use super::{Beam, Entry, PLACEMENT_BITS, Policy};
use crate::planner::children::{HASH, TAG};
use crate::puyo::Board;
use std::cmp::Reverse;

/// From the top: value, hash, tag, and the child's index. The first three settle the order, and
/// none of them depends on how wide the processor's vectors are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(Reverse<u64>);

impl Key {
    fn part(self, index: u32) -> u16 {
        (self.0.0 >> (48 - 16 * index)) as u16
    }

    fn child(self) -> usize {
        self.part(3).into()
    }

    fn looks_like(self, other: Self) -> bool {
        self.0.0 >> 32 == other.0.0 >> 32
    }
}

#[derive(Default)]
pub(super) struct Ranking {
    by_line: Vec<Vec<Key>>,
    former: Vec<Entry>,
}

impl Beam {
    pub(super) fn select(&mut self, &Policy { width, evaluator, .. }: &Policy) {
        let Ranking { by_line, former } = &mut self.ranking;
        let lines = self.fired.len();
        by_line.resize_with(lines.max(by_line.len()), Vec::new);
        by_line[..lines].iter_mut().for_each(Vec::clear);
        std::mem::swap(former, &mut self.entries);
        self.entries.clear();
        (self.parents.len, self.notes.len) = (0, 0);
        let notes = evaluator.move_policy().and(self.scratch.notes.as_ref());

        let children = &self.children;
        let rows =
            children.row(TAG)[..children.len].iter().zip(children.row(HASH)).zip(&self.values);
        for (index, ((&tag, &hash), &value)) in rows.enumerate() {
            let key = u64::from(value) << 48 | u64::from(hash) << 32 | u64::from(!tag) << 16;
            let line = former[usize::from(tag >> PLACEMENT_BITS)].line;
            by_line[usize::from(line)].push(Key(Reverse(key | index as u64)));
        }

        for keys in &mut by_line[..lines] {
            let full = self.entries.len() + width;
            let mut last: Option<(Key, Board)> = None;
            let mut rest = &mut keys[..];
            // Only as many as could be needed are put in order; more if many prove equal.
            while self.entries.len() < full && !rest.is_empty() {
                let wanted = ((full - self.entries.len()) * 3 / 2).min(rest.len());
                rest.select_nth_unstable(wanted - 1);
                let best;
                (best, rest) = rest.split_at_mut(wanted);
                best.sort_unstable();
                for &key in &*best {
                    let board = children.board(key.child());
                    let repeated =
                        last.is_some_and(|last| last.0.looks_like(key) && last.1 == board);
                    if !repeated && self.entries.len() < full {
                        let parent = former[usize::from(!key.part(2) >> PLACEMENT_BITS)];
                        self.entries.push(Entry { value: key.part(0), ..parent });
                        self.parents.push(&board);
                        if let Some(notes) = notes {
                            self.notes.push_from(&notes.0, key.child());
                        }
                    }
                    last = Some((key, board));
                }
            }
        }
    }

    /// The board at a share of the way down the last ranking of a line's children, kept or not.
    pub(crate) fn ranked_child(&mut self, line: usize, share: f32) -> Option<Board> {
        let keys = &mut self.ranking.by_line[line];
        let rank = ((keys.len() as f32 * share) as usize).min(keys.len().checked_sub(1)?);
        Some(self.children.board(keys.select_nth_unstable(rank).1.child()))
    }
}
