//! How badly a board fits one frame. A misfit is a negative log-probability, summed over the cells.

use crate::puyo::{Board, Cell, CellSet, Colour, VISIBLE, WIDTH};
use crate::vision::{Belief, Beliefs, Picture};
use std::time::Duration;

/// Frames this far apart count as independent looks. Closer ones share one look's weight, so the
/// frame rate changes nothing.
pub(super) const LOOK: Duration = Duration::from_millis(100);
/// How often a cell shows something else than it holds. A cell that is plainly wrong costs 3.
const MISREAD: f32 = 0.05;
/// The same for an empty cell, through which pairs fall and sparks fly.
const MISREAD_EMPTY: f32 = 0.12;
/// A piece that is misread stays misread, so the longer it has looked the same, the less another
/// look says. The weight halves in this time, and falls no further than `STALE_WEIGHT`.
const STALE_AFTER: Duration = Duration::from_millis(500);
const STALE_WEIGHT: f32 = 0.04;
/// A kind of cell with this probability is worth a hypothesis.
const PLAUSIBLE: f32 = 0.2;

type Grid<T> = [[T; VISIBLE]; WIDTH];

/// One frame, ready to be compared with many boards.
pub(super) struct Evidence {
    pub at: Duration,
    /// The frame's share of one look.
    pub weight: f32,
    pub picture: Picture,
    /// What the frame before showed.
    pub earlier: Picture,
    /// The visible board that fits best, whatever the rules say, and its misfit.
    pub likeliest: (Board, f32),
    beliefs: Grid<Belief>,
    misfits: Grid<[f32; Cell::ALL.len()]>,
    /// The misfit of each column being empty from each row up.
    empty_from: [[f32; VISIBLE + 1]; WIDTH],
}

/// Turns frames into evidence. It remembers how long each piece has looked the same.
#[derive(Default)]
pub(super) struct Weigher {
    last: Option<Duration>,
    picture: Picture,
    steady: Grid<Steady>,
}

/// What a cell has shown lately.
#[derive(Clone, Copy, Default)]
struct Steady {
    cell: Option<Cell>,
    age: Duration,
    /// For how long it has shown something else. A flicker doesn't make a piece new.
    differed: Duration,
}

impl Steady {
    /// Returns the weight of this look at the cell.
    fn watch(&mut self, shown: Cell, passed: Duration) -> f32 {
        if self.cell != Some(shown) {
            self.differed += passed;
            if self.differed > LOOK * 2 {
                *self = Self { cell: Some(shown), ..Self::default() };
            }
            return 1.0;
        }
        (self.age, self.differed) = (self.age + passed, Duration::ZERO);
        STALE_AFTER.div_duration_f32(STALE_AFTER + self.age).max(STALE_WEIGHT)
    }
}

fn likeliest(belief: Belief, kinds: &[Cell]) -> Cell {
    let best = kinds.iter().max_by(|&&a, &&b| belief.of(a).total_cmp(&belief.of(b)));
    best.copied().unwrap_or(Cell::Empty)
}

impl Weigher {
    pub(super) fn weigh(&mut self, at: Duration, beliefs: &Beliefs) -> Evidence {
        let passed = self.last.replace(at).map_or(LOOK, |last| at.saturating_sub(last)).min(LOOK);
        let picture = beliefs.picture();
        let mut evidence = Evidence {
            at,
            weight: passed.div_duration_f32(LOOK),
            picture,
            earlier: std::mem::replace(&mut self.picture, picture),
            likeliest: (Board::EMPTY, 0.0),
            beliefs: beliefs.field,
            misfits: Grid::default(),
            empty_from: Default::default(),
        };
        for (x, y) in Picture::places() {
            let belief = beliefs.field[x][y];
            let shown = likeliest(belief, &Cell::ALL);
            let weight = self.steady[x][y].watch(shown, passed);
            let misfit = |cell| {
                let misread = if cell == Cell::Empty { MISREAD_EMPTY } else { MISREAD };
                let misfit = ((belief.of(shown) + misread) / (belief.of(cell) + misread)).ln();
                // Whether there is a piece at all is seldom misread for long.
                if cell == Cell::Empty || shown == Cell::Empty { misfit } else { misfit * weight }
            };
            evidence.misfits[x][y] = Cell::ALL.map(misfit);
        }
        (0..WIDTH).for_each(|x| evidence.sum_up_column(x));
        evidence
    }
}

impl Evidence {
    fn sum_up_column(&mut self, x: usize) {
        for y in (0..VISIBLE).rev() {
            self.empty_from[x][y] = self.empty_from[x][y + 1] + self.of(x, y, Cell::Empty);
        }
        let pieces = self.beliefs[x].map(|belief| likeliest(belief, &Cell::ALL[1..]));
        let (mut stacked, mut best) = (0.0, (0, self.empty_from[x][0]));
        for (y, piece) in pieces.into_iter().enumerate() {
            stacked += self.of(x, y, piece);
            if stacked + self.empty_from[x][y + 1] < best.1 {
                best = (y + 1, stacked + self.empty_from[x][y + 1]);
            }
        }
        pieces[..best.0].iter().for_each(|&piece| self.likeliest.0.push(x, piece));
        self.likeliest.1 += best.1;
    }

    fn of(&self, x: usize, y: usize, cell: Cell) -> f32 {
        self.misfits[x][y][usize::from(cell.code())]
    }

    /// The misfit of a board at rest.
    pub(super) fn misfit(&self, board: &Board) -> f32 {
        let column = |x: usize| {
            let height = board.height(x).min(VISIBLE);
            let stack = (0..height).map(|y| self.of(x, y, board.get(x, y)));
            stack.sum::<f32>() + self.empty_from[x][height]
        };
        (0..WIDTH).map(column).sum()
    }

    /// The misfit of a board whose `moving` cells flash or fall. None of them costs more than `most`.
    pub(super) fn misfit_in_motion(&self, board: &Board, moving: &CellSet, most: f32) -> f32 {
        let rows = |x: usize| (0..VISIBLE).filter(move |y| moving[x] >> y & 1 == 1);
        let cells = (0..WIDTH).flat_map(|x| rows(x).map(move |y| (x, y)));
        let excess = cells.map(|(x, y)| (self.of(x, y, board.get(x, y)) - most).max(0.0));
        self.misfit(board) - excess.sum::<f32>()
    }

    /// Whether the frame may show this in a cell. It shows nothing of the hidden row.
    pub(super) fn may_show(&self, x: usize, y: usize, cell: Cell) -> bool {
        y < VISIBLE && self.beliefs[x][y].of(cell) >= PLAUSIBLE
    }

    /// Whether this frame or the one before shows this colour in a cell, or anywhere above it.
    pub(super) fn shows_falling(&self, (x, y): (usize, usize), colour: Colour) -> bool {
        let shows = |picture: &Picture| {
            (y..VISIBLE).any(|row| picture.get(x, row) == Some(Cell::Piece(colour)))
        };
        shows(&self.picture) || shows(&self.earlier)
    }

    pub(super) fn colours_at(&self, x: usize, y: usize) -> impl Iterator<Item = Colour> + Clone {
        Colour::ALL.into_iter().filter(move |&colour| self.may_show(x, y, Cell::Piece(colour)))
    }
}
