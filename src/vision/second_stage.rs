//! Lets the learned classifier correct what a profile's colours made of a frame.
//!
//! The classifier costs more than the colours do, so it is asked only about cells on the stacks that
//! stay unclear, and once a second as a check. When it finds that the profile's background no longer
//! fits, as after a change of stage, it reads every frame until the colours agree with it again.

use super::belief::Beliefs;
use super::{FieldClassifier, Frame, Layout, Picture, Reading};
use crate::puyo::{Cell, VISIBLE, WIDTH};

/// Frames between two questions: the fewest, and the most.
const SOONEST: u32 = 6;
const LATEST: u32 = 60;
/// The colours no longer fit when they fill this many cells that are empty. A falling pair between
/// two rows accounts for two.
const MISFITS: usize = 4;
/// They fit again after this many frames in a row without that.
const RECOVERY: u32 = 120;
/// The classifier overrules the colours only with this probability.
const CERTAIN: f32 = 0.9;

enum Mode {
    /// The frames since the classifier was last asked.
    Helping(u32),
    /// The frames in a row in which the colours have fitted.
    Reading(u32),
}

pub(super) struct SecondStage {
    classifier: FieldClassifier,
    mode: Mode,
    /// What the colours made of the last frame.
    before: Option<Picture>,
    /// The classifier's answers, each kept for as long as the colours say the same of its cell.
    answers: Vec<((usize, usize), Option<Cell>)>,
}

impl SecondStage {
    pub(super) fn new(layout: Layout) -> Self {
        Self {
            classifier: FieldClassifier::new(layout),
            mode: Mode::Helping(LATEST),
            before: None,
            answers: Vec::new(),
        }
    }

    /// Reads a frame with no help from colours.
    pub(super) fn read(&mut self, frame: &Frame) -> Reading {
        reading_of(&self.classifier.watch(frame))
    }

    /// Whether the colours no longer fit, so that the classifier gave this reading of a game in play.
    pub(super) fn is_reading(&self, reading: &Reading) -> bool {
        matches!(self.mode, Mode::Reading(_)) && !reading.is_blind()
    }

    pub(super) fn correct(&mut self, frame: &Frame, mut reading: Reading) -> Reading {
        let field = reading.field;
        let before = self.before.replace(field).unwrap_or(field);
        let is_steady = |&(x, y): &(usize, usize)| field.get(x, y) == before.get(x, y);
        self.answers.retain(|answer| is_steady(&answer.0));
        let stacked = (0..WIDTH).flat_map(|x| (0..field.height(x)).map(move |y| (x, y)));
        let unclear = stacked
            .filter(|&(x, y)| field.get(x, y).is_none_or(|cell| cell == Cell::Garbage))
            .filter(is_steady);
        let is_new = |place: (usize, usize)| self.answers.iter().all(|answer| answer.0 != place);
        match self.mode {
            Mode::Helping(waited)
                if waited < SOONEST
                    || (waited < LATEST
                        && !unclear.clone().any(is_new)
                        && field.filled() < before.filled() + MISFITS) =>
            {
                self.mode = Mode::Helping(waited + 1);
            }
            Mode::Helping(_) | Mode::Reading(RECOVERY..) => {
                let beliefs = self.classifier.watch(frame);
                if is_misfit(&reading, &beliefs) {
                    self.mode = Mode::Reading(0);
                    return reading_of(&beliefs);
                }
                // A menu has no cells to correct. See-through garbage is told better by the colours,
                // which know the empty cell.
                let answer = |(x, y): (usize, usize)| {
                    let belief = beliefs.field[x][y];
                    let is_sure = |cell: &Cell| belief.of(*cell) > CERTAIN && shows_next(&beliefs);
                    let may_overrule =
                        |cell: &Cell| *cell != Cell::Empty || field.get(x, y).is_none();
                    ((x, y), belief.cell().filter(is_sure).filter(may_overrule))
                };
                (self.mode, self.answers) = (Mode::Helping(0), unclear.map(answer).collect());
            }
            Mode::Reading(fitted) => {
                let beliefs = self.classifier.watch(frame);
                self.mode =
                    Mode::Reading(if is_misfit(&reading, &beliefs) { 0 } else { fitted + 1 });
                if shows_next(&beliefs) {
                    return reading_of(&beliefs);
                }
                self.answers.clear();
            }
        }
        for &((x, y), answer) in &self.answers {
            reading.field.0[x][y] = answer.or(field.get(x, y));
        }
        reading
    }
}

/// Whether NEXT holds a piece, or the game has no NEXT to go by.
fn shows_next(beliefs: &Beliefs) -> bool {
    beliefs.next.is_empty()
        || beliefs
            .next
            .iter()
            .flatten()
            .any(|belief| belief.cell().and_then(Cell::colour).is_some())
}

fn is_misfit(by_colours: &Reading, beliefs: &Beliefs) -> bool {
    let field = &by_colours.field;
    let looks_empty = |x: usize, y: usize| beliefs.field[x][y].of(Cell::Empty) > CERTAIN;
    // The classifier may miss see-through garbage, but that lies on a stack. A backdrop goes up to the top.
    let may_be_garbage = |x: usize, y: usize| {
        let reaches_top = field.height(x) == VISIBLE && looks_empty(x, VISIBLE - 1);
        field.get(x, y) == Some(Cell::Garbage) && y < field.height(x) && !reaches_top
    };
    let is_wrongly_filled = |&(x, y): &(usize, usize)| {
        field.get(x, y) != Some(Cell::Empty) && looks_empty(x, y) && !may_be_garbage(x, y)
    };
    shows_next(beliefs) && Picture::places().filter(is_wrongly_filled).count() >= MISFITS
}

/// The classifier can't tell an empty NEXT from a menu, so a frame with no piece in NEXT is blind.
fn reading_of(beliefs: &Beliefs) -> Reading {
    let mut reading = beliefs.reading();
    if !shows_next(beliefs) {
        reading.next.fill([None; 2]);
    }
    reading
}
