//! Grows a patch of the lattice into a whole board, and fits it closely to the orbs.

use super::integral_image::IntegralImage;
use super::{CORNERS, Frame, Grid, Rect, Rgb, distance, floor, mean, quantile, read};
use crate::pad::{Orb, Size};

/// A cell that scores less than this counts against a board that takes it in.
const PLAUSIBLE: f32 = 0.4;
/// What a bare cell of the floor scores, as when orbs have just cleared.
const BARE: f32 = 0.5;
/// The least mean score, and the least sharpness, of a board.
const CLEAR: (f32, f32) = (0.6, 0.33);
/// The same for a board nearly all of whose orbs read. Hazards are not round, and fill less of a cell.
const RAGGED: (f32, f32) = (0.45, 0.15);
/// The floor's light squares are at least this many times as bright as its dark ones, and this much
/// more over the three channels. Grids of pieces in other games, and of icons, have one background.
const CHEQUERED: (f32, f32) = (1.15, 12.0);
/// The most that a cell's one side may be, as a multiple of the other.
const STRETCH: f32 = 1.2;
/// A line of cells shows the floor if its squares differ by this share of what the board's do.
const FLOORED: f32 = 0.4;
/// A line beside the board may hold orbs if it has this share of the board's mean score.
const GOES_ON: f32 = 0.5;
/// A given rectangle is kept if its edges are within this share of a cell of the fitted ones.
const NEAR_ENOUGH: f32 = 0.03;
/// Fits of a given rectangle start this far from it, in cells. One that starts astray mistakes the floor.
const STARTS: [[f32; 2]; 5] = [[0.0, 0.0], [-0.1, -0.1], [0.1, -0.1], [-0.1, 0.1], [0.1, 0.1]];
/// Points just inside a round orb's edge and just outside it, in one quarter of a cell.
const INSIDE: [[f32; 2]; 3] = [[0.38, 0.13], [0.28, 0.28], [0.13, 0.38]];
const OUTSIDE: [[f32; 2]; 3] = [[0.46, 0.34], [0.42, 0.42], [0.34, 0.46]];
/// Where the floor shows beside mortal poison, whose web reaches into the corners.
const BESIDE: [[f32; 2]; 2] = [[0.465, 0.25], [0.25, 0.465]];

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

fn quartered<const N: usize>(points: [[f32; 2]; N]) -> impl Iterator<Item = [f32; 2]> {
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
        let corner =
            corner.min(quantile(quartered(BESIDE).map(|at| self.off_floor(place, at)), 0.5));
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

    fn grid(&self, frame: &Frame, size: Size) -> Grid {
        let edges = |place| {
            let [x, y] = self
                .point(place, [-0.5; 2])
                .map(|at| (at * self.sums.shrink as f32).round() as u32);
            [x.min(frame.width()), y.min(frame.height())]
        };
        let ([x, y], [right, bottom]) =
            (edges([0, 0]), edges([size.width() as i32, size.height() as i32]));
        Grid { rect: Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y)), size }
    }

    fn line_score(&self, line: &[Place]) -> f32 {
        mean(line.iter().map(|&place| self.score(place)))
    }

    /// Whether the floor's light and dark squares go on under a line of cells.
    fn is_floored(&self, line: &[Place]) -> bool {
        let lightness = |colour: Rgb| colour.iter().sum::<f32>();
        let [even, odd] = [0, 1].map(|parity| {
            let cells = line.iter().filter(|[x, y]| (x + y) & 1 == parity);
            let corners = cells.flat_map(|&place| CORNERS.map(|at| self.colour(place, at)));
            quantile(corners.map(lightness), 0.3)
        });
        (even - odd) / (lightness(self.floor[0]) - lightness(self.floor[1])) > FLOORED
    }
}

/// The lines of cells that lie `by` outside each side of a board.
fn sides(size: Size, by: i32) -> [Vec<Place>; 4] {
    let (width, height) = (size.width() as i32, size.height() as i32);
    let [left, right] = [-by, width - 1 + by].map(|x| (0..height).map(|y| [x, y]).collect());
    let [top, bottom] = [-by, height - 1 + by].map(|y| (0..width).map(|x| [x, y]).collect());
    [left, right, top, bottom]
}

/// The board that holds a patch of five by four cells, and how good a fit it is.
pub(super) fn board(frame: &Frame, sums: &IntegralImage, patch: Lattice) -> Option<(f32, Grid)> {
    let smallest = Size::ALL[1];
    // Twice, since a patch that hangs over the board's edge has a false idea of the floor.
    let (fit, size) = Fit::new(sums, patch, smallest).sharpened(smallest).grown()?.0.grown()?;
    let (usual, sharpness) =
        (mean(places(size).map(|place| fit.score(place))), fit.sharpness(size));
    let is_filled = sides(size, 0).iter().all(|line| fit.line_score(line) > PLAUSIBLE);
    let exceeds = |(score, sharp): (f32, f32)| usual > score && sharpness > sharp;
    // Orbs go on past a side where the picture cuts a larger board off. Beside dimmed orbs the
    // health bar scores as well as they do, but it has no floor.
    let goes_on = |line: &Vec<Place>| {
        fit.line_score(line) > GOES_ON * usual && (!exceeds(CLEAR) || fit.is_floored(line))
    };
    let is_whole = !sides(size, 1).iter().any(goes_on);
    let grid = fit.grid(frame, size);
    let [even, odd] = fit.floor.map(|floor| floor.iter().sum::<f32>());
    let is_chequered = even.max(odd) > CHEQUERED.0 * even.min(odd) + CHEQUERED.1;
    let [across, down] = fit.lattice.pitch;
    let is_square = across.max(down) < STRETCH * across.min(down);
    let is_board = is_chequered && is_square && is_filled && is_whole && exceeds(RAGGED);
    let most_unsure = size.area() / if exceeds(CLEAR) { 2 } else { 10 };
    let reading = is_board.then(|| read(frame, &grid))?;
    // A side with neither a floor nor orbs is something beside a board that is cut off.
    let is_read = |place: &Place| reading.seen.get(place.map(|at| at as usize)) != Orb::Unknown;
    let belongs = |line: &Vec<Place>| fit.is_floored(line) || line.iter().all(is_read);
    (reading.unsure() <= most_unsure && sides(size, 0).iter().all(belongs))
        .then_some((sharpness, grid))
}

/// The board in or about a rectangle that a person measured.
pub(super) fn near(frame: &Frame, rect: Rect) -> Grid {
    let (sums, as_given) = (IntegralImage::new(frame), Grid { rect, size: Size::USUAL });
    if sums.width.min(sums.height) == 0 {
        return as_given;
    }
    let shrunk = |pixels: u32, parts: usize| pixels as f32 / (parts * sums.shrink) as f32;
    let fitted = |size: Size, [right, down]: [f32; 2]| {
        let pitch = [shrunk(rect.w, size.width()), shrunk(rect.h, size.height())];
        let origin = [shrunk(rect.x, 1) + right * pitch[0], shrunk(rect.y, 1) + down * pitch[1]];
        let fit = Fit::new(&sums, Lattice { origin, pitch }, size).sharpened(size).sharpened(size);
        let (sharpness, grid) = (fit.sharpness(size), fit.grid(frame, size));
        let unread = read(frame, &grid).unsure() as f32 / size.area() as f32;
        (sharpness - unread, grid)
    };
    let fits = Size::ALL[1..].iter().flat_map(|&size| STARTS.map(|start| fitted(size, start)));
    let Some((quality, moved)) = fits.max_by(|a, b| a.0.total_cmp(&b.0)) else { return as_given };
    let edges = |rect: Rect| [rect.x, rect.y, rect.right(), rect.bottom()];
    let cell = rect.w as f32 / moved.size.width() as f32;
    let is_off = |(a, b): (u32, u32)| a.abs_diff(b) as f32 > NEAR_ENOUGH * cell;
    let moves = quality > RAGGED.1 && edges(rect).into_iter().zip(edges(moved.rect)).any(is_off);
    if moves { moved } else { Grid { rect, ..moved } }
}
