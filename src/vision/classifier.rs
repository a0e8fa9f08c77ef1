//! The learned classifier, which reads a field and its NEXT in any skin and needs no colours.
//!
//! Its first layers describe each cell with a quarter of a cell round it. Those descriptions are kept
//! while the cell looks the same, since they are most of the work. The last layers then judge every
//! cell beside its neighbours and the field as a whole, which tells a backdrop from a piece.

use super::belief::{Belief, Beliefs};
use super::network::{Area, CELLS, Map, PIECES};
use super::{Frame, Layout, Rect};
use crate::puyo::{Cell, VISIBLE, WIDTH};

/// A cell is this many points wide and high, and its window has a margin of this share of it.
const CELL: usize = 16;
const MARGIN: f32 = 0.25;
const WINDOW: usize = 24;
/// The layers of the network that see one window alone.
const WINDOW_LAYERS: usize = 4;
/// A cell has changed when its channels have moved by this much on average. The noise of an analog
/// capture card moves them by 2 to 4.
const CHANGED: f32 = 5.0;

/// The window that was last shown to a network, and what that made of it.
struct Seen {
    window: Map,
    answer: Map,
}

impl Seen {
    /// Asks again if `window` differs from the one in `seen`, and says whether it did.
    fn update(seen: &mut Option<Self>, window: Map, ask: impl Fn(Map) -> Map) -> bool {
        let changed = seen.as_ref().is_none_or(|seen| change(&seen.window, &window) > CHANGED);
        if changed {
            *seen = Some(Self { answer: ask(window.clone()), window });
        }
        changed
    }
}

/// The mean difference between the colours of two windows' cells, without the margins.
fn change(old: &Map, new: &Map) -> f32 {
    let (margin, mut sums) = ((WINDOW - CELL) / 2, [0.0; 4 * CELL]);
    for y in margin..margin + CELL {
        let levels = old.run([margin, y], CELL).iter().zip(new.run([margin, y], CELL));
        sums.iter_mut().zip(levels).for_each(|(sum, (old, new))| *sum += (old - new).abs());
    }
    sums.iter().sum::<f32>() / (3 * CELL * CELL) as f32
}

pub(crate) struct FieldClassifier {
    layout: Layout,
    /// Row by row from the top.
    cells: Vec<Option<Seen>>,
    field: [[Belief; VISIBLE]; WIDTH],
    next: Vec<[Option<Seen>; 2]>,
}

impl FieldClassifier {
    pub(crate) fn new(layout: Layout) -> Self {
        Self {
            cells: std::iter::repeat_with(|| None).take(WIDTH * VISIBLE).collect(),
            field: [[Belief::UNKNOWN; VISIBLE]; WIDTH],
            next: layout.next.iter().map(|_| [None, None]).collect(),
            layout,
        }
    }

    /// The parts of a frame that are looked at.
    pub(super) fn wanted(layout: &Layout) -> Vec<Rect> {
        let boxes = layout.next.iter().map(|&rect| Area::from(rect).grown([MARGIN; 2]));
        let areas = [with_margin(layout.field)].into_iter().chain(boxes);
        areas
            .map(|area| Area::around(area.middle(), [area.w + 4.0, area.h + 4.0]).rect(layout.size))
            .collect()
    }

    /// Reads the next frame of a game.
    pub(crate) fn watch(&mut self, frame: &Frame) -> Beliefs {
        let size = [WIDTH, VISIBLE].map(|cells| (cells - 1) * CELL + WINDOW);
        let picture = with_margin(self.layout.field).sample(frame, size);
        let mut changed = false;
        for (index, seen) in self.cells.iter_mut().enumerate() {
            let window = picture.window([index % WIDTH * CELL, index / WIDTH * CELL], WINDOW);
            changed |= Seen::update(seen, window, |window| CELLS.run_until(WINDOW_LAYERS, window));
        }
        if changed {
            let described: Vec<_> =
                self.cells.iter().flatten().map(|seen| &seen.answer.values[..]).collect();
            let channels = described[0].len();
            let described =
                Map { width: WIDTH, height: VISIBLE, channels, values: described.concat() };
            let answers = CELLS.run_from(WINDOW_LAYERS, described);
            self.field = std::array::from_fn(|x| {
                std::array::from_fn(|y| belief(answers.at(x, VISIBLE - 1 - y)))
            });
        }
        let next = self.layout.previews().zip(&mut self.next).map(|(halves, seen)| {
            [0, 1].map(|half| {
                Seen::update(&mut seen[half], window_on(frame, halves[half].into()), |window| {
                    PIECES.run(window)
                });
                seen[half].as_ref().map_or(Belief::UNKNOWN, |seen| lone_piece(&seen.answer))
            })
        });
        let mix = |sum: u64, &level: &f32| sum.wrapping_mul(257) ^ level as u64;
        let fingerprint = picture.values.iter().step_by(101).fold(0, mix);
        Beliefs { field: self.field, next: next.collect(), fingerprint }
    }
}

fn with_margin(field: Rect) -> Area {
    Area::from(field).grown([MARGIN / WIDTH as f32, MARGIN / VISIBLE as f32])
}

fn window_on(frame: &Frame, cell: Area) -> Map {
    cell.grown([MARGIN; 2]).sample(frame, [WINDOW; 2])
}

/// `answers` starts with the logarithm of each kind's odds.
fn belief(answers: &[f32]) -> Belief {
    let most = answers[..Cell::ALL.len()].iter().copied().fold(f32::MIN, f32::max);
    Belief::from_odds(std::array::from_fn(|kind| (answers[kind] - most).exp()))
}

/// NEXT holds no garbage, so whatever looks like it is no piece.
fn lone_piece(answer: &Map) -> Belief {
    let Belief(mut kinds) = belief(&answer.values);
    kinds[usize::from(Cell::Empty.code())] +=
        std::mem::take(&mut kinds[usize::from(Cell::Garbage.code())]);
    Belief(kinds)
}

/// The probability that a coloured piece lies on `cell` or near it, and where exactly it would be.
pub(super) fn piece_near(frame: &Frame, cell: Area) -> (f32, Area) {
    // The network has never been shown a cell that lies beyond the frame.
    if !cell.is_mostly_in(frame) {
        return (0.0, cell);
    }
    let answer = PIECES.run(window_on(frame, cell));
    let [across, down, growth] =
        std::array::from_fn(|index| answer.values[Cell::ALL.len() + index]);
    let ([x, y], scale) = (cell.middle(), growth.clamp(-0.5, 0.5).exp());
    let piece =
        Area::around([x + across * cell.w, y + down * cell.h], [cell.w * scale, cell.h * scale]);
    (1.0 - lone_piece(&answer).of(Cell::Empty), piece)
}
