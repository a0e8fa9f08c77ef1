//! Finds the rows. Pairs come to rest a whole number of rows apart, which gives their height to a
//! pixel or so. Over twelve rows that error grows, so the field's own edges settle it.

use super::drops::{Dropper, Fall};
use super::still::{Still, gap};
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::Rect;
use crate::vision::colour::Rgb;
use crate::vision::patch::patch;
use std::ops::Range;

const ROWS: f32 = VISIBLE as f32;

/// The floor's place, and the height of a row.
#[derive(Clone, Copy, Debug)]
struct RowGrid {
    floor: f32,
    pitch: f32,
}

pub(super) fn field(dropper: &Dropper) -> Option<Rect> {
    let falls: Vec<&Fall> = dropper.falls.iter().flatten().collect();
    let mut heights: Vec<_> = falls.iter().map(|fall| fall.height).collect();
    heights.sort_by(f32::total_cmp);
    let height = *heights.get(heights.len() / 2)?;
    // The middle of each pair. Its foot is less sure than its head, since it may join what is below.
    let middle = |rest: &Range<u32>| {
        let clean = (rest.len() as f32 - height).abs() < 0.06 * height;
        rest.start as f32 + if clean { rest.len() as f32 } else { height } / 2.0
    };
    let middles: Vec<f32> = dropper.rests.iter().map(middle).collect();
    let (highest, lowest) =
        middles.iter().fold((f32::MAX, 0.0f32), |(high, low), &y| (high.min(y), low.max(y)));
    if middles.len() < 3 || lowest - highest < 0.9 * height {
        return None;
    }

    let (still, across) = (&dropper.first, dropper.columns.pitch);
    let left = dropper.columns.left.round().max(0.0) as u32;
    let width = ((WIDTH as f32 * across).round() as u32).min(still.0.width().checked_sub(left)?);
    let edges = edges(|x, y| still.at(x, y), left..left + width, still.0.height());
    let edge = |y: f32| {
        if y < -0.6 { -1.0 } else { edges.get(y.round() as usize).copied().unwrap_or(-1.0) }
    };
    let bell = |error: f32| (-0.5 * error * error).exp();
    let on_grid = |RowGrid { floor, pitch }: RowGrid| {
        let off = |middle: &f32| ((floor - middle) / pitch + 0.5).rem_euclid(1.0) - 0.5;
        middles.iter().map(|middle| bell(off(middle) * pitch / (0.5 + 0.035 * pitch))).sum::<f32>()
            / middles.len() as f32
    };
    // With this many rows under the lowest pair.
    let best = |under: usize| {
        let pitches = (0..=600).map(|step| height / 2.0 * (0.96 + step as f32 / 1500.0));
        let grids = pitches.flat_map(|pitch| {
            (-12..=12).map(move |step| RowGrid {
                floor: lowest + pitch * (1.0 + under as f32 + step as f32 / 80.0),
                pitch,
            })
        });
        let score = |grid @ RowGrid { floor, pitch }: RowGrid| {
            let square = bell((pitch - across) / (0.004 * across));
            3.0 * on_grid(grid)
                + 0.7 * edge(floor - ROWS * pitch)
                + 0.4 * edge(floor)
                + 0.4 * square
        };
        grids.map(|grid| (score(grid), grid)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    };

    // If the walls' columns weren't empty, the floor is further down than any pair went.
    let shades: Vec<Rgb> = falls.iter().flat_map(|fall| fall.shades).collect();
    let grid = (0..VISIBLE).filter_map(best).find(|&RowGrid { floor, pitch }| {
        let unused = dropper.appears.is_some_and(|y| y as f32 > floor - (ROWS - 1.6) * pitch);
        let below = Rect::new(left, floor as u32, width, pitch as u32);
        !(below.bottom() <= still.0.height() && (unused || is_row_of_pieces(still, below, &shades)))
    })?;
    tracing::debug!(?middles, height, ?grid, appears = dropper.appears, "rows");
    let top = (grid.floor - ROWS * grid.pitch).round().max(0.0) as u32;
    let floor = (grid.floor.round() as u32).min(still.0.height());
    Some(with_true_sides(still, Rect::new(left, top, width, floor.checked_sub(top)?)))
}

/// For each line between two rows of pixels, and the picture's own two ends: how much of an edge it
/// is, from 0 to 1, along `span`. `pixel` takes the place along a row, then the row.
fn edges(pixel: impl Fn(u32, u32) -> Rgb, span: Range<u32>, rows: u32) -> Vec<f32> {
    let edge = |y: u32| {
        if y < 2 || y + 2 > rows {
            return 0.8;
        }
        // Two rows on each side, so that scanlines are no edge.
        let side = |x: u32, y: u32| Rgb::mean([pixel(x, y), pixel(x, y + 1)]);
        let steps = span.clone().map(|x| f32::from(gap(side(x, y - 2), side(x, y))));
        steps.map(|step| step / (step + 20.0)).sum::<f32>() / span.len() as f32
    };
    (0..=rows).map(edge).collect()
}

/// Pieces aren't quite symmetric, so each side moves to a clear edge, if one lies very near.
fn with_true_sides(still: &Still, field: Rect) -> Rect {
    let edges = edges(|y, x| still.at(x, y), field.y..field.bottom(), still.0.width());
    let reach = field.w / (12 * WIDTH as u32);
    let [left, right] = [field.x, field.right()].map(|side| {
        let near = side.saturating_sub(reach)..=(side + reach).min(still.0.width());
        let strength = |&x: &u32| edges[x as usize] - 0.03 * x.abs_diff(side) as f32;
        near.max_by(|a, b| strength(a).total_cmp(&strength(b))).unwrap_or(side)
    });
    Rect { x: left, w: right - left, ..field }
}

/// A floor may be in a piece's colour, but not in those of several, cell by cell.
fn is_row_of_pieces(still: &Still, row: Rect, shades: &[Rgb]) -> bool {
    let piece = |x: usize| {
        let cell = patch(&still.0, row.part([x, 0], [WIDTH, 1]));
        shades.iter().find(|shade| {
            cell.iter().filter(|sample| sample.distance(**shade) < 45.0).count() >= 16
        })
    };
    let pieces: Vec<_> = (0..WIDTH).filter_map(piece).collect();
    pieces.len() >= 4 && pieces.iter().any(|shade| shade.distance(*pieces[0]) > 70.0)
}
