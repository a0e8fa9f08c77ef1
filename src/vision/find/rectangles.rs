//! Finds the rectangles that look like a Puyo field: roughly in the whole picture, and then exactly.

use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::Frame;
use crate::vision::network::{Area, EDGES, Map, PROPOSALS, probability};

/// The picture is searched with the tallest field that fits in it shrunk to each of these heights.
/// The network knows fields from 45 to 260 pixels high.
const HEIGHTS: [f32; 2] = [224.0, 448.0];
/// A very wide or tall picture is shrunk further, to this many pixels.
const MOST_PIXELS: f32 = 1000.0 * 500.0;
/// The network answers for every 16th pixel, with sizes as multiples of this one.
const STRIDE: f32 = 16.0;
const UNIT: [f32; 2] = [64.0, 128.0];
/// Proposals are cheap to refute, so even unlikely ones are kept, up to this many.
const PROPOSED: f32 = 0.15;
const MOST_PROPOSALS: usize = 6;
/// The second network sees this many cells round a rectangle, in a picture of this size.
const SURROUNDINGS: f32 = 2.0;
const CLOSE_UP: [usize; 2] = [128, 192];
/// A point of that picture has a vote on each edge within this many cells of it.
const VOTING_REACH: f32 = 3.5;
/// Edges are corrected until they move by less than this many cells, but no more than this often.
const SETTLED: f32 = 0.04;
const MOST_CORRECTIONS: usize = 6;
/// The least probability of a field.
const FOUND: f32 = 0.5;

/// Every field, the likeliest first.
pub(super) fn fields(frame: &Frame) -> Vec<Area> {
    let whole = Area { x: 0.0, y: 0.0, w: frame.width() as f32, h: frame.height() as f32 };
    let mut proposed: Vec<_> =
        HEIGHTS.iter().flat_map(|&height| proposals(frame, whole, height)).collect();
    proposed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut tried = distinct(proposed, |a, b| {
        (a.x - b.x).abs() + (a.y - b.y).abs() + (a.h - b.h).abs() < a.h / 10.0
    });
    tried.truncate(MOST_PROPOSALS);
    // A picture that was cropped to its field shows no frame to go by.
    tried.extend((1.3..3.0).contains(&(whole.h / whole.w)).then_some(whole));
    let mut found: Vec<_> = tried.into_iter().filter_map(|area| settle(frame, area)).collect();
    // An edge may settle on a banner, or between two rows. Square cells suggest where else it is.
    let squared = |Area { x, y, w, h }: Area| {
        let is_square = (h - 2.0 * w).abs() < h / 24.0;
        let tops = [y, y + h - 2.0 * w].into_iter().filter(move |_| !is_square);
        tops.map(move |y| Area { x, y, w, h: 2.0 * w })
    };
    let others: Vec<_> = best_apart(found.clone()).into_iter().flat_map(squared).collect();
    found.extend(others.into_iter().filter_map(|area| settle(frame, area)));
    best_apart(found)
}

/// The best of each group of areas that overlap.
fn best_apart(mut found: Vec<(f32, Area)>) -> Vec<Area> {
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    distinct(found, |a, b| a.overlap(b) > 0.2)
}

/// Leaves out each area that is `alike` an earlier one.
fn distinct(ranked: Vec<(f32, Area)>, alike: impl Fn(Area, Area) -> bool) -> Vec<Area> {
    let mut kept: Vec<Area> = Vec::new();
    for (_, area) in ranked {
        if !kept.iter().any(|&earlier| alike(earlier, area)) {
            kept.push(area);
        }
    }
    kept
}

/// Each point that seems to be in a field says where that is. Points that agree are averaged.
fn proposals(frame: &Frame, whole: Area, height: f32) -> Vec<(f32, Area)> {
    let scale =
        (height / whole.h.min(2.5 * whole.w)).min((MOST_PIXELS / (whole.w * whole.h)).sqrt());
    let size = [whole.w, whole.h].map(|side| ((side * scale).round() as usize).max(1));
    let answers = PROPOSALS.run(whole.sample(frame, size));
    let vote = |index: usize| {
        let (x, y) = (index % answers.width, index / answers.width);
        let [inside, across, down, width, height] = std::array::from_fn(|n| answers.at(x, y)[n]);
        let [w, h] = [UNIT[0] * width.exp(), UNIT[1] * height.exp()];
        let middle = [STRIDE * x as f32 + across * w, STRIDE * y as f32 + down * h];
        (probability(inside), Area::around(middle.map(|at| at / scale), [w / scale, h / scale]))
    };
    let mut votes: Vec<_> =
        (0..answers.width * answers.height).map(vote).filter(|vote| vote.0 > PROPOSED).collect();
    votes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut proposals = Vec::new();
    while let Some(&(likeliest, first)) = votes.first() {
        let agreeing: Vec<_> = votes.extract_if(.., |vote| vote.1.overlap(first) > 0.6).collect();
        let total: f32 = agreeing.iter().map(|vote| vote.0).sum();
        let mean = |part: fn(&Area) -> f32| {
            agreeing.iter().map(|vote| vote.0 * part(&vote.1)).sum::<f32>() / total
        };
        proposals.push((
            likeliest,
            Area { x: mean(|a| a.x), y: mean(|a| a.y), w: mean(|a| a.w), h: mean(|a| a.h) },
        ));
    }
    proposals
}

/// The field near `area`, with the logarithm of the odds that its edges are right.
pub(super) fn settle(frame: &Frame, mut area: Area) -> Option<(f32, Area)> {
    for count in 1..=MOST_CORRECTIONS {
        let correction = Correction::of(frame, area);
        area = correction.area;
        if probability(correction.logit) < FOUND / 10.0 {
            return None;
        }
        if correction.moved < SETTLED || count == MOST_CORRECTIONS {
            tracing::trace!(?area, correction.logit, correction.exact, "rectangle");
            return correction.is_field().then_some((correction.exact, area));
        }
    }
    None
}

/// What one close look at a rectangle says.
pub(super) struct Correction {
    /// The logarithms of the odds that it is a field, and that it is right to half a cell.
    logit: f32,
    exact: f32,
    area: Area,
    /// How far the furthest edge was off, in cells.
    moved: f32,
}

impl Correction {
    pub(super) fn of(frame: &Frame, area: Area) -> Self {
        let cells = [WIDTH as f32, VISIBLE as f32];
        let answer =
            EDGES.run(area.grown(cells.map(|cells| SURROUNDINGS / cells)).sample(frame, CLOSE_UP));
        let errors: [f32; 4] = std::array::from_fn(|edge| error_of_edge(&answer, edge));
        let mean = |channel: usize| answer.sum(channel) / (answer.width * answer.height) as f32;
        let ([left, top, right, bottom], [across, down]) =
            (errors, [area.w / cells[0], area.h / cells[1]]);
        Self {
            logit: mean(0),
            exact: mean(9),
            area: Area {
                x: area.x + left * across,
                y: area.y + top * down,
                w: area.w + (right - left) * across,
                h: area.h + (bottom - top) * down,
            },
            moved: errors.iter().fold(0.0, |most, error| error.abs().max(most)),
        }
    }

    pub(super) fn is_field(&self) -> bool {
        probability(self.logit) > FOUND && self.moved < 0.5
    }
}

/// How many cells the left, top, right or bottom edge has to move. Each point near the edge says how
/// far away it is, and how sure that is.
fn error_of_edge(answer: &Map, edge: usize) -> f32 {
    let (axis, mut sum, mut weights) = (edge % 2, 0.0, 0.0);
    let cells = [WIDTH, VISIBLE][axis] as f32;
    let pitch = STRIDE * (cells + 2.0 * SURROUNDINGS) / CLOSE_UP[axis] as f32;
    for (index, point) in answer.values.chunks(answer.channels).enumerate() {
        let steps = [index % answer.width, index / answer.width][axis];
        let place = steps as f32 * pitch - SURROUNDINGS - if edge < 2 { 0.0 } else { cells };
        if place.abs() < VOTING_REACH {
            let weight = (2.0 * point[5 + edge].clamp(-3.0, 4.0)).exp();
            (sum, weights) = (sum + weight * (place + point[1 + edge]), weights + weight);
        }
    }
    (sum / weights).clamp(-2.0, 2.0)
}
