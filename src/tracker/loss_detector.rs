//! Sees that a game is lost: the spawn column has filled to the top, and then nothing more happens.
//!
//! No game's "Game Over" screen is known by sight. A full spawn column alone is no proof either,
//! since a chain may still clear it, and in some games the pair appears above it.

use crate::puyo::{Board, Cell, VISIBLE, WIDTH};
use crate::vision::Picture;
use std::fmt;
use std::time::Duration;

/// A full column that shows this long is no flicker. Many games clear the field soon afterwards.
const STEADY: Duration = Duration::from_millis(300);
/// A game that goes on deals a pair, or pops something, within this long.
pub(super) const QUIET: Duration = Duration::from_millis(2400);
/// The same while a chain is known to run, whose steps may be slow.
const QUIET_IN_CHAIN: Duration = Duration::from_millis(3500);
/// A pop changes at least four cells, and noise seldom as many as three.
const CHANGED_CELLS: usize = 3;
/// A capture card loses fewer frames in a row than this.
const CHANGED_FRAMES: u32 = 3;
/// Garbage in this many of the spawn column's top cells is blamed for filling it.
const TOP_CELLS: usize = 4;
/// So is this much anywhere on the field, which buries the chain that would have made room.
const BURYING_GARBAGE: usize = WIDTH;

/// How a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Loss {
    /// The spawn column, from 0.
    pub column: usize,
    pub by_garbage: bool,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if self.by_garbage { "garbage buried the field, and " } else { "" };
        write!(f, "{cause}column {} is full to the top", self.column + 1)
    }
}

struct FullColumn {
    since: Duration,
    /// The picture still showed the tracked board, so it was no menu or pause screen.
    is_our_field: bool,
    by_garbage: bool,
}

pub(crate) struct LossDetector {
    spawn: usize,
    full: Option<FullColumn>,
    /// When the game last showed that it goes on, and how many cells were filled then.
    alive: (Duration, usize),
    /// Since when, and for how many frames, another number of cells has been filled.
    change: Option<(Duration, u32)>,
    /// The last move filled the spawn column with a chain that has not been seen to clear it yet.
    chain_may_clear: bool,
    /// The field with the last pair on it. If that pair went astray, its chain never ran.
    landed: Option<Board>,
}

impl LossDetector {
    pub(crate) fn new(spawn: usize) -> Self {
        Self {
            spawn,
            full: None,
            alive: (Duration::ZERO, 0),
            change: None,
            chain_may_clear: false,
            landed: None,
        }
    }

    /// A pair was dealt, or the game can't be seen. Either way, the wait starts again.
    pub(crate) fn restart_wait(&mut self, at: Duration) {
        self.alive.0 = at;
    }

    /// A move is being made. `landed` is the field with its pair on it, before anything pops.
    pub(crate) fn moved(&mut self, at: Duration, landed: &Board, fires: bool) {
        (self.full, self.alive.0, self.landed) = (None, at, Some(*landed));
        self.chain_may_clear = fires && landed.height(self.spawn) >= VISIBLE;
    }

    /// `expected` is the board by the rules.
    pub(crate) fn watch(&mut self, at: Duration, field: &Picture, expected: &Board) {
        let is_changed = field.filled().abs_diff(self.alive.1) >= CHANGED_CELLS;
        self.change =
            is_changed.then(|| self.change.map_or((at, 1), |(since, frames)| (since, frames + 1)));
        if let Some((since, _)) = self.change.take_if(|change| change.1 >= CHANGED_FRAMES) {
            self.alive = (since.max(self.alive.0), field.filled());
        }
        if self.shows_full_column(field, expected) {
            let full = self.full.get_or_insert(FullColumn {
                since: at,
                is_our_field: false,
                by_garbage: false,
            });
            full.is_our_field |=
                self.landed.iter().chain([expected]).any(|it| mostly_shows(field, it));
            // A banner that comes later may be read as garbage.
            if at <= full.since + STEADY {
                let is_garbage = |y| field.get(self.spawn, y) == Some(Cell::Garbage);
                let lowest = expected.height(self.spawn).min(VISIBLE - TOP_CELLS);
                let garbage = field.0.iter().flatten().filter(|&&cell| cell == Some(Cell::Garbage));
                full.by_garbage |=
                    (lowest..VISIBLE).any(is_garbage) || garbage.count() >= BURYING_GARBAGE;
            }
        } else if let Some(FullColumn { since, .. }) = self.full {
            let steady = at >= since + STEADY;
            if !steady || std::mem::take(&mut self.chain_may_clear) {
                self.full = None;
            }
        }
    }

    fn shows_full_column(&self, field: &Picture, expected: &Board) -> bool {
        let known = (0..VISIBLE).filter(|&y| field.get(self.spawn, y).is_some()).count();
        // A screen that hides a paused game may read as garbage, but not as pieces of two colours.
        let colours = field.0.iter().flatten().filter_map(|cell| cell.as_ref()?.colour());
        let has_two_colours = colours.clone().any(|colour| Some(colour) != colours.clone().next());
        let was_empty = expected.count() < 4 && known == VISIBLE;
        field.height(self.spawn) == VISIBLE && known > VISIBLE / 2 && (has_two_colours || was_empty)
    }

    /// Whether the screen shows a game that is over, which may not be the game that was tracked.
    pub(crate) fn shows_game_over(&self, now: Duration) -> bool {
        self.full.as_ref().is_some_and(|full| now > full.since + self.quiet()) && self.is_quiet(now)
    }

    /// Whether no pair has been dealt, and nothing has popped, for longer than a game ever waits.
    pub(crate) fn is_quiet(&self, now: Duration) -> bool {
        self.quiet_for(now) > self.quiet()
    }

    /// How long it has been since a pair was dealt, or anything popped.
    pub(crate) fn quiet_for(&self, now: Duration) -> Duration {
        now.saturating_sub(self.alive.0)
    }

    fn quiet(&self) -> Duration {
        if self.chain_may_clear { QUIET_IN_CHAIN } else { QUIET }
    }

    /// How the tracked game was lost, if it was.
    pub(crate) fn loss(&self, now: Duration) -> Option<Loss> {
        let full =
            self.full.as_ref().filter(|full| full.is_our_field && self.shows_game_over(now))?;
        Some(Loss { column: self.spawn, by_garbage: full.by_garbage })
    }
}

/// Whether at least half of the board's pieces are in the picture. A banner may cover the rest.
pub(super) fn mostly_shows(field: &Picture, board: &Board) -> bool {
    let shown =
        |&(x, y): &(usize, usize)| y < board.height(x) && field.get(x, y) == Some(board.get(x, y));
    2 * Picture::places().filter(shown).count() >= board.count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOW: &str = "RGBY../GRYB..";

    fn tower(cell: char, on: &str) -> String {
        format!("..{cell}.../").repeat(VISIBLE - 2) + on
    }

    /// Shows each picture for its tenths of a second, after a move that landed as `landed`. Returns
    /// the tenth in which a loss is first reported.
    fn first_loss(landed: &str, fires: bool, frames: &[(&str, u64)]) -> Option<(u64, Loss)> {
        let (mut detector, expected) = (LossDetector::new(2), LOW.parse().unwrap());
        detector.moved(Duration::ZERO, &landed.parse().unwrap(), fires);
        let frames = frames.iter().flat_map(|&(picture, tenths)| (0..tenths).map(move |_| picture));
        (0..).zip(frames).find_map(|(tenth, picture)| {
            let at = Duration::from_millis(100 * tenth);
            detector.watch(at, &picture.into(), &expected);
            Some((tenth, detector.loss(at)?))
        })
    }

    #[test]
    fn a_full_column_is_a_loss_within_three_seconds_and_its_cause_is_named() {
        for (cell, by_garbage) in [('#', true), ('R', false)] {
            let loss = first_loss(LOW, false, &[(LOW, 10), (&tower(cell, LOW), 30)]);
            assert_eq!(loss, Some((35, Loss { column: 2, by_garbage })));
        }
    }

    #[test]
    fn a_loss_is_seen_when_the_chain_that_was_to_clear_the_field_never_ran() {
        let full = tower('R', "YBGRYB/BYGBRG");
        assert!(first_loss(&full, true, &[(&full, 50)]).is_some());
    }

    #[test]
    fn lost_frames_do_not_put_the_report_off() {
        let full = tower('#', LOW);
        assert!(first_loss(LOW, false, &[(&full[..], 9), ("......", 1)].repeat(4)).is_some());
    }

    #[test]
    fn garbage_that_lies_beside_the_spawn_column_is_blamed_too() {
        let buried = "..R.../".repeat(VISIBLE - 4) + "##R###/##R###/" + LOW;
        assert!(first_loss(LOW, false, &[(&buried, 30)]).unwrap().1.by_garbage);
    }

    #[test]
    fn a_game_that_clears_its_field_afterwards_is_lost_too() {
        assert!(first_loss(LOW, false, &[(&tower('#', LOW), 5), ("......", 30)]).is_some());
    }

    #[test]
    fn a_flicker_a_menu_and_a_pause_after_a_saving_chain_are_no_loss() {
        let full = tower('R', LOW);
        assert_eq!(first_loss(LOW, false, &[(&full, 2), (LOW, 100)]), None);
        assert_eq!(first_loss(LOW, false, &[(&tower('P', "PPPPPB/PPPPPB"), 100)]), None);
        assert_eq!(first_loss(&full, true, &[(&full, 30), (LOW, 100)]), None);
    }
}
