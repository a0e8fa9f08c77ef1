//! Learns how each cell looks when it is empty, in a game whose backdrop is not the profile's.
//!
//! The classifier may miss see-through garbage on a light backdrop, or take a figure in the backdrop
//! for garbage. A comparison with the empty cell tells both. Only a cell that stands perfectly still is
//! learned, so this does nothing with a noisy source or a moving backdrop.

use super::patch::{Patch, SAMPLES, distance, patch};
use super::{Frame, Layout, Picture};
use crate::puyo::{Cell, VISIBLE, WIDTH};

/// Two looks are the same within this mean distance, in RGB.
const SAME: f32 = 2.5;
/// Garbage changes both the upper and the lower half of its cell by this much. The edge of a falling
/// pair changes only one.
const COVERED: f32 = 15.0;
/// The frames for which a cell must stand still: to be taken for garbage, and to be learned.
const AT_REST: u32 = 4;
const LEARNED_AFTER: u32 = 10;
/// On a field with no piece, this many cells of the backdrop may pass for garbage.
const MISREAD: usize = 3;
/// A falling pair may change fewer empty cells than this.
const FLOATING: usize = 3;
/// The rows by which a change of backdrop is told.
const TOP_ROWS: usize = 3;
/// Falling garbage looks like a change of backdrop, but for fewer frames than this.
const CHANGED_AFTER: u32 = 70;
/// A backdrop that has changed must stay as it is for this many frames. One that moves never does.
const TRUSTED_AFTER: u32 = 90;

#[derive(Clone)]
struct Watched {
    look: Patch,
    /// The frames for which it has had that look.
    still: u32,
    empty: Option<Patch>,
}

pub(super) struct EmptyCells {
    cells: Vec<Watched>,
    /// The frames since the backdrop last changed.
    unchanged_for: u32,
    /// It grows in each frame in which the backdrop looks changed, and shrinks half as fast in the others.
    doubt: u32,
}

impl Watched {
    fn is_bare(&self) -> bool {
        self.empty.is_some_and(|empty| distance(&self.look, &empty) < SAME)
    }

    fn is_covered(&self) -> bool {
        let half = |empty: &Patch, start: usize| {
            let samples = self.look.iter().zip(empty).skip(start).take(SAMPLES / 2);
            samples.map(|(now, &empty)| now.distance(empty)).sum::<f32>() / (SAMPLES / 2) as f32
        };
        let differs = |empty: &Patch| half(empty, 0).min(half(empty, SAMPLES / 2)) > COVERED;
        self.still >= AT_REST && self.empty.as_ref().is_some_and(differs)
    }
}

impl EmptyCells {
    pub(super) fn new() -> Self {
        let unseen = Watched { look: [Default::default(); SAMPLES], still: 0, empty: None };
        Self { cells: vec![unseen; WIDTH * VISIBLE], unchanged_for: TRUSTED_AFTER, doubt: 0 }
    }

    /// Corrects the classifier's reading of the next frame, between empty cells and garbage.
    pub(super) fn correct(&mut self, frame: &Frame, layout: &Layout, field: &mut Picture) {
        for ((x, y), cell) in Picture::places().zip(&mut self.cells) {
            let look = patch(frame, layout.cell(x, y));
            let is_still = distance(&look, &cell.look) < SAME;
            (cell.look, cell.still) =
                if is_still { (cell.look, cell.still + 1) } else { (look, 0) };
        }
        self.unchanged_for = self.unchanged_for.saturating_add(1);
        let (floats, has_new_top) = self.signs_of_change(field);
        let looks_changed = floats || has_new_top;
        if floats {
            self.unchanged_for = 0;
        }
        self.doubt = if looks_changed { self.doubt + 2 } else { self.doubt.saturating_sub(1) };
        if self.doubt >= 2 * CHANGED_AFTER {
            self.cells.iter_mut().for_each(|cell| cell.empty = None);
            (self.unchanged_for, self.doubt) = (0, 0);
        }
        let has_piece = |x: usize| field.0[x][..field.height(x)].iter().any(|it| is_piece(*it));
        let is_bare = !(0..WIDTH).any(has_piece)
            && (0..WIDTH).map(|x| field.height(x)).sum::<usize>() <= MISREAD;
        for (column, cells) in field.0.iter_mut().zip(self.cells.chunks_mut(VISIBLE)) {
            if self.unchanged_for >= TRUSTED_AFTER && !looks_changed {
                correct_column(column, cells);
            }
            if self.doubt == 0 {
                learn_column(column, cells, is_bare);
            }
        }
    }

    /// Whether something rests above cells that are as they were learned, which garbage can't. And whether
    /// most empty cells at the top have changed, which garbage does only while it falls.
    fn signs_of_change(&self, field: &Picture) -> (bool, bool) {
        let (mut at_top, mut changed_at_top, mut floating) = (0, 0, 0);
        for (column, cells) in field.0.iter().zip(self.cells.chunks(VISIBLE)) {
            let mut is_above_gap = false;
            for (y, cell) in cells.iter().enumerate().filter(|it| column[it.0] == Some(Cell::Empty))
            {
                if y >= VISIBLE - TOP_ROWS && cell.empty.is_some() {
                    (at_top, changed_at_top) =
                        (at_top + 1, changed_at_top + usize::from(!cell.is_bare()));
                }
                floating += usize::from(is_above_gap && cell.is_covered());
                is_above_gap |= cell.is_bare();
            }
        }
        (floating >= FLOATING, changed_at_top >= WIDTH && 4 * changed_at_top > 3 * at_top)
    }
}

fn is_piece(cell: Option<Cell>) -> bool {
    cell.and_then(Cell::colour).is_some()
}

fn correct_column(column: &mut [Option<Cell>; VISIBLE], cells: &[Watched]) {
    let mut is_on_stack = true;
    for (read, cell) in column.iter_mut().zip(cells) {
        if cell.is_bare() {
            *read = Some(Cell::Empty);
        } else if is_on_stack && *read == Some(Cell::Empty) && cell.is_covered() {
            *read = Some(Cell::Garbage);
        }
        is_on_stack &= *read != Some(Cell::Empty);
    }
}

/// A cell is surely empty if it is well above its stack and clear of the falling pair, or if the field is bare.
fn learn_column(column: &[Option<Cell>; VISIBLE], cells: &mut [Watched], is_bare: bool) {
    let height = column.iter().position(|&cell| cell == Some(Cell::Empty)).unwrap_or(VISIBLE);
    for (y, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| cell.still >= LEARNED_AFTER) {
        let is_by_a_piece =
            column[y.saturating_sub(1)..VISIBLE.min(y + 2)].iter().any(|it| is_piece(*it));
        if !is_by_a_piece && (y >= height + 2 || (is_bare && cell.empty.is_none())) {
            cell.empty = Some(cell.look);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::Rect;

    /// Shows a field whose `faint` cells are a little lighter than a backdrop of this shade, and which
    /// the classifier reads as `read`. Returns the two lowest rows, as corrected.
    fn watch(cells: &mut EmptyCells, shade: u8, faint: &str, read: &str, frames: u32) -> String {
        let (layout, faint) =
            (Layout::new([60, 120], Rect::whole([60, 120]), Vec::new()), Picture::from(faint));
        let frame = Frame::from_fn(60, 120, |x, y| {
            let is_faint =
                faint.get(x as usize / 10, VISIBLE - 1 - y as usize / 10) != Some(Cell::Empty);
            [shade + 30 * u8::from(is_faint), shade, x as u8, 255].into()
        });
        let mut field = Picture::default();
        for _ in 0..frames {
            field = read.into();
            cells.correct(&frame, &layout, &mut field);
        }
        field.rows()[VISIBLE - 2..].join("/")
    }

    #[test]
    fn faint_garbage_is_seen_and_a_figure_in_the_backdrop_is_not() {
        let cells = &mut EmptyCells::new();
        assert_eq!(watch(cells, 200, "......", "....#./......", 200), "....../......");
        assert_eq!(watch(cells, 200, "##...#/R#....", "....#./R.....", 200), "##..../R#....");
    }

    #[test]
    fn another_backdrop_is_no_garbage() {
        let cells = &mut EmptyCells::new();
        watch(cells, 200, "......", "......", 200);
        assert_eq!(watch(cells, 100, "R.....", "R.....", 200), "....../R.....");
    }

    #[test]
    fn garbage_that_falls_through_the_whole_field_is_no_new_backdrop() {
        let cells = &mut EmptyCells::new();
        watch(cells, 200, "......", "......", 200);
        watch(cells, 200, &["######"; VISIBLE].join("/"), "......", 30);
        assert_eq!(watch(cells, 200, "######/######", "......", 6), "######/######");
    }
}
