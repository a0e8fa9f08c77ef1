//! Finds NEXT in a game whose layout is not known: pairs of pieces beside the top of a field.

use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::Frame;
use crate::vision::classifier::piece_near;
use crate::vision::network::Area;

/// Pieces are looked for up to this many cells from the field's sides, and down to this row.
const REACH: f32 = 4.0;
const LOWEST_ROW: f32 = 7.0;
/// The search's steps, in cells. The network sees a piece that is a third of its window away.
const STEP: f32 = 0.5;
/// The sizes of window, in cells. The second box often has smaller pieces.
const SIZES: [f32; 2] = [1.0, 0.72];
/// The coming pair is at most this many cells from its field.
const FURTHEST_FIRST: f32 = 2.0;
/// Letters and scenery seldom reach this probability.
pub(super) const SURE: f32 = 0.985;

/// The coming pair's box, and then the one after it. `fields` are all those in the picture.
pub(super) fn beside(frame: &Frame, field: Area, fields: &[Area]) -> Vec<Area> {
    let cell = [field.w / WIDTH as f32, field.h / VISIBLE as f32];
    let gap = |area: Area, field: Area| {
        ((area.middle()[0] - field.middle()[0]).abs() - (area.w + field.w) / 2.0) / cell[0]
    };
    let mut pieces = pieces(frame, field, cell);
    pieces.retain(|&(_, piece)| {
        fields.iter().all(|&other| {
            other.overlap(piece) < 0.3 && gap(piece, field) <= gap(piece, other) + 0.1
        })
    });
    pieces.sort_by(|(_, a), (_, b)| (a.y + a.x / 8.0).total_cmp(&(b.y + b.x / 8.0)));
    // The word NEXT may pass for a piece, and would then be paired with the true piece under it.
    let [all, sure] = [0.0, SURE].map(|least| {
        let mut pieces = pieces.iter().filter(|it| it.0 > least).map(|it| it.1).collect();
        [take_pairs(&mut pieces, 1), take_pairs(&mut pieces, 0)].concat()
    });
    let mut pairs = if sure.len() >= all.len().min(2) { sure } else { all };
    let remoteness = |pair: &Area| gap(*pair, field) + (pair.y - field.y) / cell[1] / 2.0;
    pairs.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let Some(&first) = pairs.first().filter(|&&first| gap(first, field) < FURTHEST_FIRST) else {
        return Vec::new();
    };
    pairs.retain(|pair| (pair.x < field.x) == (first.x < field.x));
    pairs.truncate(2);
    pairs
}

/// Every piece on both sides of the field, with its probability.
fn pieces(frame: &Frame, field: Area, cell: [f32; 2]) -> Vec<(f32, Area)> {
    let steps = |from: f32, to: f32| {
        (0..=((to - from) / STEP) as usize).map(move |step| from + step as f32 * STEP)
    };
    let columns = steps(0.5, REACH)
        .flat_map(|gap| [field.x - gap * cell[0], field.x + field.w + gap * cell[0]]);
    let middles =
        columns.flat_map(|x| steps(0.0, LOWEST_ROW).map(move |row| [x, field.y + row * cell[1]]));
    let mut pieces: Vec<(f32, Area)> = Vec::new();
    for (middle, size) in middles.flat_map(|middle| SIZES.map(|size| (middle, size))) {
        let window = Area::around(middle, cell.map(|side| side * size));
        let is_new = |area: Area| pieces.iter().all(|piece| piece.1.overlap(area) < 0.45);
        // Each look moves the window closer, and must find the piece again.
        let look = |(_, area): (f32, Area), least: f32| {
            let (probability, piece) = is_new(area).then(|| piece_near(frame, area))?;
            (probability > least && (0.5..1.3).contains(&(piece.h / cell[1])))
                .then_some((probability, piece))
        };
        let piece = [0.5, 0.8, 0.9].into_iter().try_fold((0.0, window), look);
        let piece = piece.filter(|piece| is_new(piece.1));
        pieces.extend(piece.map(|(_, piece)| (piece_near(frame, piece).0, piece)));
    }
    pieces
}

/// Takes out the pieces that lie side by side along this axis, and returns a box round each two.
fn take_pairs(pieces: &mut Vec<Area>, axis: usize) -> Vec<Area> {
    let (mut pairs, mut index) = (Vec::new(), 0);
    while let Some(&first) = pieces.get(index) {
        let size = [first.w, first.h];
        let offset =
            |other: &Area, axis: usize| (other.middle()[axis] - first.middle()[axis]) / size[axis];
        let is_partner = |other: &Area| {
            (0.7..1.35).contains(&offset(other, axis)) && offset(other, 1 - axis).abs() < 0.2
        };
        let Some(partner) = pieces.iter().copied().find(is_partner) else {
            index += 1;
            continue;
        };
        let mut size = size.map(|side| side * offset(&partner, axis));
        size[axis] *= 2.0;
        pairs.push(Area::around(
            [0, 1].map(|axis| (first.middle()[axis] + partner.middle()[axis]) / 2.0),
            size,
        ));
        pieces.retain(|&piece| piece != first && piece != partner);
    }
    pairs
}
