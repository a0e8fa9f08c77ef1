//! Waits for a board that stands still and is the player's to move.

use crate::base::clock::ms;
use crate::profile::pad::PadProfile;

use crate::pad::{Board, Orb, Rules};
use crate::vision::orbs::{self, Grid, Reading};
use crate::vision::{Frame, Rect};
use std::time::Duration;

/// While nothing reads, the board is looked for this often.
const FIND_EVERY: Duration = Duration::from_millis(1500);
/// A board with a match on it is usually between two waves, and a dim one takes no input. Either is
/// believed once it has stood for this long.
const LASTING: Duration = Duration::from_millis(1500);
/// A person who has moved orbs about, and popped none, is still dragging for up to this long.
const DRAGGING: Duration = Duration::from_secs(8);

pub(super) struct BoardWatcher {
    /// The size of the frames, and the board's place in them.
    place: Option<([u32; 2], Grid)>,
    settle: Duration,
    hint: bool,
    /// When the board last read, or was looked for.
    tried: Option<Duration>,
    steady: Option<(Duration, Reading)>,
    /// The board that a hint is being shown for.
    advised: Option<Board>,
}

impl BoardWatcher {
    pub(super) fn new(profile: &PadProfile, hint: bool) -> Self {
        let (place, settle) =
            (profile.screen.map(|place| (place.size, place.grid())), ms(profile.timing.settle_ms));
        Self { place, settle, hint, tried: None, steady: None, advised: None }
    }

    pub(super) fn wanted(&self, at: Duration, size: [u32; 2]) -> Vec<Rect> {
        let sure = !self.hint && self.tried.is_some_and(|tried| at < tried + FIND_EVERY / 2);
        vec![
            self.place
                .filter(|place| sure && place.0 == size)
                .map_or(Rect::whole(size), |place| place.1.rect),
        ]
    }

    /// A board to move on, where it is, and since when it has stood.
    pub(super) fn watch(&mut self, at: Duration, frame: &Frame) -> Option<(Board, Grid, Duration)> {
        let size = frame.dimensions().into();
        let grid = self.place.filter(|place| place.0 == size).map(|place| place.1);
        let Some((grid, reading)) =
            grid.map(|grid| (grid, orbs::read(frame, &grid))).filter(|read| read.1.unsure() == 0)
        else {
            self.steady = None;
            if self.tried.is_none_or(|tried| at >= tried + FIND_EVERY) {
                self.tried = Some(at);
                self.place = orbs::find(frame).map(|grid| (size, grid)).or(self.place);
            }
            return None;
        };
        self.tried = Some(at);
        let (since, _) = *self
            .steady
            .insert(self.steady.filter(|steady| steady.1 == reading).unwrap_or((at, reading)));
        let board = reading.seen;
        let counts = |board: Board| Orb::COLOURS.map(|orb| board.count(orb));
        let wait = match self.advised {
            Some(advised) if advised == board => return None,
            Some(advised) if counts(advised) == counts(board) => DRAGGING,
            _ if reading.dimmed && !self.hint => 4 * LASTING,
            _ if reading.dimmed || board.wave(&Rules::default(), false).is_some() => LASTING,
            _ => Duration::ZERO,
        };
        if at < since + wait.max(self.settle) {
            return None;
        }
        self.steady = None;
        // A person may have gone on to another screen, on which the old place happens to read.
        let moved = |found: &Grid| {
            found.size != grid.size
                || [[0, 0], [4, 3]].iter().any(|&cell| {
                    found
                        .centre(cell)
                        .iter()
                        .zip(grid.centre(cell))
                        .any(|(a, b)| 8 * a.abs_diff(b) > grid.cell(cell).w)
                })
        };
        if let Some(found) = self.hint.then(|| orbs::find(frame)).flatten().filter(moved) {
            self.place = Some((size, found));
            return None;
        }
        self.advised = self.hint.then_some(board);
        Some((board, grid, since))
    }
}
