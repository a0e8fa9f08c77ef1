//! Grows a patch of the lattice into a whole board, and fits it closely to the orbs.

use super::integral_image::IntegralImage;
use super::{CORNERS, Frame, Grid, Rect, Rgb, distance, floor, mean, quantile, read};
use crate::pad::Size;

/// A cell that scores less than this counts against a board that takes it in.
const PLAUSIBLE: f32 = 0.4;
/// What a bare cell of the floor scores, as when orbs have just cleared.
const BARE: f32 = 0.5;
/// The least mean score, and the least sharpness, of a board.
const CLEAR: (f32, f32) = (0.6, 0.33);
/// The floor's light squares are at least this many times as bright as its dark ones. Grids of
/// pieces in other games, and of icons, have one background.
const CHEQUERED: f32 = 1.15;
/// Points just inside a round orb's edge and just outside it, in one quarter of a cell.
const INSIDE: [[f32; 2]; 3] = [[0.38, 0.13], [0.28, 0.28], [0.13, 0.38]];
const OUTSIDE: [[f32; 2]; 3] = [[0.46, 0.34], [0.42, 0.42], [0.34, 0.46]];

/// Cells without end, in the pixels of [`IntegralImage`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    /// The top left of cell 0,0.
    pub origin: [f32; 2],
    pub pitch: [f32; 2],
}

type Place = [i32; 2];

fn places(size: Size) -> impl Iterator<Item = Place> {
    size.cells().map(|cell| cell.map(|at| at as i32))
}

fn quartered(points: [[f32; 2]; 3]) -> impl Iterator<Item = [f32; 2]> {
    points.into_iter().flat_map(|[x, y]| [[x, y], [-x, y], [x, -y], [-x, -y]])
}

/// A lattice on a picture, with what the floor looks like there.
#[derive(Clone, Copy)]
struct Fit<'a> {
    sums: &'a IntegralImage,
    lattice: Lattice,
    floor: [Rgb; 2],
    /// How far a usual orb's colour is from the floor's.
    contrast: f32,
}

impl<'a> Fit<'a> {
    fn new(sums: &'a IntegralImage, lattice: Lattice, size: Size) -> Self {
        let mut fit = Self { sums, lattice, floor: [[0.0; 3]; 2], contrast: 0.0 };
        fit.floor = floor(size, |cell, at| fit.colour(cell.map(|at| at as i32), at));
        fit.contrast = quantile(places(size).map(|place| fit.body(place)), 0.5).max(10.0);
        fit
    }

    fn point(&self, place: Place, at: [f32; 2]) -> [f32; 2] {
        let Lattice { origin, pitch } = self.lattice;
        [0, 1].map(|axis| origin[axis] + (place[axis] as f32 + 0.5 + at[axis]) * pitch[axis])
    }

    fn colour(&self, place: Place, at: [f32; 2]) -> Rgb {
        self.sums.around(self.point(place, at), 0.04 * self.lattice.pitch[0])
    }

    fn off_floor(&self, place: Place, at: [f32; 2]) -> f32 {
        distance(self.colour(place, at), self.floor[((place[0] + place[1]) & 1) as usize])
    }

    /// How far a cell's middle is from the floor's colour.
    fn body(&self, place: Place) -> f32 {
        mean(quartered([[0.1, 0.1], [0.28, 0.1], [0.1, 0.28]]).map(|at| self.off_floor(place, at)))
    }

    /// Near 1 for an orb on the floor, and 0 or less for what is no part of the board.
    fn score(&self, place: Place) -> f32 {
        let ([left, top], [right, bottom]) =
            (self.point(place, [-0.4; 2]), self.point(place, [0.4; 2]));
        if left.min(top) < 0.0 || right > self.sums.width as f32 || bottom > self.sums.height as f32
        {
            return -2.0;
        }
        // Marks and locks cover a corner or two, but a cell beside the board can share two with it.
        let corners = CORNERS.map(|at| self.off_floor(place, at));
        let corner = (quantile(corners, 0.4) + quantile(corners, 0.6)) / 2.0;
        let body = self.body(place);
        if body.max(corner) < 0.4 * distance(self.floor[0], self.floor[1]) {
            return BARE;
        }
        (body - corner) / (body + corner + 0.1 * self.contrast)
    }

    /// Greatest where the orbs' edges lie evenly within the cells.
    fn sharpness(&self, size: Size) -> f32 {
        let filled = |place, points| {
            mean(quartered(points).map(|at| (self.off_floor(place, at) / self.contrast).min(1.0)))
        };
        mean(places(size).map(|place| filled(place, INSIDE) - filled(place, OUTSIDE)))
    }

    /// Moves and stretches the lattice for as long as that sharpens it, by ever smaller steps.
    fn sharpened(mut self, size: Size) -> Self {
        let (mut best, middle) =
            (self.sharpness(size), [size.width(), size.height()].map(|n| n as f32 / 2.0));
        for step in [0.06, 0.06, 0.03, 0.03, 0.015, 0.015, 0.008] {
            for (axis, stretches) in [(0, false), (1, false), (0, true), (1, true)] {
                for by in [step, -step].map(|step| step * self.lattice.pitch[axis]) {
                    let mut other = self;
                    other.lattice.origin[axis] -= by;
                    other.lattice.pitch[axis] += if stretches { by / middle[axis] } else { 0.0 };
                    let sharpness = other.sharpness(size);
                    if sharpness > best {
                        (self, best) = (other, sharpness);
                        break;
                    }
                }
            }
        }
        Self::new(self.sums, self.lattice, size)
    }

    /// The best board on this lattice that overlaps the present one.
    fn grown(&self) -> Option<(Self, Size)> {
        let scores: [[f32; 11]; 10] = std::array::from_fn(|y| {
            std::array::from_fn(|x| self.score([x as i32 - 3, y as i32 - 3]))
        });
        let boards =
            Size::ALL[1..].iter().flat_map(|&size| (0..25).map(move |at| (size, [at % 5, at / 5])));
        let quality = |&(size, [left, top]): &(Size, [usize; 2])| {
            size.cells().map(|[x, y]| scores[top + y][left + x] - PLAUSIBLE).sum::<f32>()
        };
        let (size, corner) = boards.max_by(|a, b| quality(a).total_cmp(&quality(b)))?;
        let origin = self.point(corner.map(|at| at as i32 - 3), [-0.5; 2]);
        Some((Self::new(self.sums, Lattice { origin, ..self.lattice }, size).sharpened(size), size))
    }

    /// The mean scores of the lines of cells that lie `by` outside each side.
    fn sides(&self, size: Size, by: i32) -> [f32; 4] {
        let (width, height) = (size.width() as i32, size.height() as i32);
        let [left, right] =
            [-by, width - 1 + by].map(|x| mean((0..height).map(|y| self.score([x, y]))));
        let [top, bottom] =
            [-by, height - 1 + by].map(|y| mean((0..width).map(|x| self.score([x, y]))));
        [left, right, top, bottom]
    }
}

/// The board that holds a patch of five by four cells, and how good a fit it is.
pub(super) fn board(frame: &Frame, sums: &IntegralImage, patch: Lattice) -> Option<(f32, Grid)> {
    let smallest = Size::ALL[1];
    // Twice, since a patch that hangs over the board's edge has a false idea of the floor.
    let (fit, size) = Fit::new(sums, patch, smallest).sharpened(smallest).grown()?.0.grown()?;
    let (usual, sharpness) =
        (mean(places(size).map(|place| fit.score(place))), fit.sharpness(size));
    let is_filled = fit.sides(size, 0).iter().all(|&side| side > PLAUSIBLE);
    // Orbs go on past a side where the picture cuts a larger board off.
    let is_whole = fit.sides(size, 1).iter().all(|&side| side < 0.8 * usual);
    let edges = |place| {
        let [x, y] = fit.point(place, [-0.5; 2]).map(|at| (at * sums.shrink as f32).round() as u32);
        [x.min(frame.width()), y.min(frame.height())]
    };
    let ([x, y], [right, bottom]) =
        (edges([0, 0]), edges([size.width() as i32, size.height() as i32]));
    let grid = Grid { rect: Rect::new(x, y, right - x, bottom - y), size };
    let [even, odd] = fit.floor.map(|floor| floor.iter().sum::<f32>() + 10.0);
    let is_chequered = even.max(odd) > CHEQUERED * even.min(odd);
    let is_board = is_chequered && is_filled && is_whole && usual > CLEAR.0 && sharpness > CLEAR.1;
    (is_board && 2 * read(frame, &grid).unsure() <= size.area()).then_some((sharpness, grid))
}

/// How well a grid's cells frame the orbs in a picture.
pub(super) fn clarity(frame: &Frame, &Grid { rect, size }: &Grid) -> f32 {
    let sums = IntegralImage::new(frame);
    if sums.width.min(sums.height) == 0 {
        return 0.0;
    }
    let shrunk = |pixels: u32, parts: usize| pixels as f32 / (parts * sums.shrink) as f32;
    let origin = [shrunk(rect.x, 1), shrunk(rect.y, 1)];
    let pitch = [shrunk(rect.w, size.width()), shrunk(rect.h, size.height())];
    Fit::new(&sums, Lattice { origin, pitch }, size).sharpness(size)
}
