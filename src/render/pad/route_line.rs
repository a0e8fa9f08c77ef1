//! The line of a route. Straight stretches that would lie on one another take separate lanes.

use super::figure::{Figure, HexColour};
use super::{Point, middle};
use crate::pad::route::STEPS;
use crate::pad::{Cell, Route};

/// The space between lanes, and the most that all the lanes of a line may take, in cells.
const LANE: f32 = 0.19;
const ALL_LANES: f32 = 0.72;
const OUTLINE: HexColour = 0x101018;
/// The line goes from the first colour to the last, so that its order shows where it crosses.
const INKS: [[f32; 3]; 3] = [[255.0, 255.0, 255.0], [255.0, 240.0, 130.0], [255.0, 150.0, 60.0]];

struct Stretch {
    from: Cell,
    to: Cell,
    /// The one of its two headings that comes first in [`STEPS`].
    axis: [isize; 2],
    lane: usize,
}

impl Stretch {
    fn is_in_line_with(&self, other: &Self) -> bool {
        let across = |[x, y]: Cell| x as isize * self.axis[1] - y as isize * self.axis[0];
        self.axis == other.axis && across(self.from) == across(other.from)
    }

    /// Whether the two stretches lie on one line and share a cell.
    fn overlaps(&self, other: &Self) -> bool {
        let ends = |stretch: &Self| (stretch.from.min(stretch.to), stretch.from.max(stretch.to));
        let ((first, last), (other_first, other_last)) = (ends(self), ends(other));
        self.is_in_line_with(other) && first <= other_last && other_first <= last
    }

    /// The unit vector at right angles to the stretch.
    fn normal(&self) -> Point {
        let [x, y] = self.axis.map(|part| part as f32);
        [-y / x.hypot(y), x / x.hypot(y)]
    }
}

fn stretches(route: &Route) -> Vec<Stretch> {
    let (headings, mut cells) = (route.headings().collect::<Vec<_>>(), route.cells());
    let mut all: Vec<Stretch> = Vec::new();
    for run in headings.chunk_by(|a, b| a == b) {
        let mut new =
            Stretch { from: cells[0], to: cells[run.len()], axis: STEPS[run[0] & !1], lane: 0 };
        let taken: Vec<_> =
            all.iter().filter(|old| old.overlaps(&new)).map(|old| old.lane).collect();
        new.lane = (0..taken.len()).find(|lane| !taken.contains(lane)).unwrap_or(taken.len());
        all.push(new);
        cells = &cells[run.len()..];
    }
    all
}

/// The line's corners, from its start to its end.
fn corners(route: &Route) -> Vec<Point> {
    let all = stretches(route);
    let offset = |own: &Stretch| {
        let lanes = all.iter().filter(|other| other.is_in_line_with(own)).map(|other| other.lane);
        let last = lanes.max().unwrap_or(0) as f32;
        (own.lane as f32 - last / 2.0) * LANE.min(ALL_LANES / last.max(1.0))
    };
    let beside = |own: &Stretch, cell| {
        [0, 1].map(|axis| middle(cell)[axis] + offset(own) * own.normal()[axis])
    };
    let mut corners: Vec<_> =
        all.first().map(|first| beside(first, first.from)).into_iter().collect();
    for (index, own) in all.iter().enumerate() {
        match all.get(index + 1) {
            None => corners.push(beside(own, own.to)),
            Some(back) if back.axis == own.axis => {
                corners.extend([beside(own, own.to), beside(back, own.to)]);
            }
            // Where the two lanes cross.
            Some(next) => {
                let ([a, b], [c, d], [x, y]) = (own.normal(), next.normal(), middle(own.to));
                let (first, second, area) = (offset(own), offset(next), a * d - b * c);
                corners.push([
                    x + (first * d - second * b) / area,
                    y + (second * a - first * c) / area,
                ]);
            }
        }
    }
    corners
}

fn ink(share: f32) -> HexColour {
    let (from, share) = if share < 0.5 { (0, 2.0 * share) } else { (1, 2.0 * share - 1.0) };
    let channel = |c: usize| INKS[from][c] + (INKS[from + 1][c] - INKS[from][c]) * share;
    u32::from_be_bytes([0, channel(0) as u8, channel(1) as u8, channel(2) as u8])
}

/// A ring at the start, an arrow on each stretch and a square at the end. Later stretches pass
/// over earlier ones.
pub(super) fn figures(route: &Route) -> Vec<Figure> {
    let corners = corners(route);
    let [first, .., last] = corners[..] else { return Vec::new() };
    let mut figures = vec![Figure::disc(first, 0.17, OUTLINE), Figure::disc(first, 0.14, 0x40ff90)];
    let mut before = ink(0.0);
    for (index, ends) in corners.windows(2).enumerate() {
        let ([x, y], ink) = (ends[0], ink(index as f32 / (corners.len() - 1) as f32));
        let [dx, dy] = [ends[1][0] - x, ends[1][1] - y];
        let length = dx.hypot(dy).max(1e-6);
        let at = |along: f32, aside: f32| {
            [x + (along * dx - aside * dy) / length, y + (along * dy + aside * dx) / length]
        };
        let tip = length.min(1.0) / 2.0 + 0.08;
        let arrow = [at(tip, 0.0), at(tip - 0.13, 0.07), at(tip - 0.13, -0.07)];
        let forms = if length > 0.4 {
            vec![(ends, 0.028), (&arrow[..], 0.005)]
        } else {
            vec![(ends, 0.028)]
        };
        figures
            .extend(forms.iter().map(|&(form, radius)| Figure::new(form, radius + 0.022, OUTLINE)));
        // The outline has cut the stretch before off from this one.
        let joint = corners[index.saturating_sub(1)];
        let reach = 0.06 / (joint[0] - x).hypot(joint[1] - y).max(0.06);
        figures.push(Figure::new(
            &[[x, y], [x + (joint[0] - x) * reach, y + (joint[1] - y) * reach]],
            0.028,
            before,
        ));
        figures.extend(forms.iter().map(|&(form, radius)| Figure::new(form, radius, ink)));
        before = ink;
    }
    let square = |half: f32, ink| Figure::block([-half; 2], [half; 2], 0.01, ink).moved(last);
    figures.extend([square(0.1, OUTLINE), square(0.075, 0xff4040)]);
    figures
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::pad::Size;
    use crate::pad::plain::any_route;

    #[test]
    fn a_line_that_never_meets_itself_runs_through_the_middles() {
        let route = "0,0:RRD".parse().unwrap();
        assert_eq!(corners(&route), [[0.5, 0.5], [2.5, 0.5], [2.5, 1.5]]);
    }

    #[test]
    fn no_two_stretches_lie_on_one_another() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let all = stretches(&any_route(Size::ALL[0], &mut random));
            for (index, own) in all.iter().enumerate() {
                assert!(all[..index].iter().all(|old| !old.overlaps(own) || old.lane != own.lane));
            }
        }
        let there_and_back = corners(&"0,0:RRLL".parse().unwrap());
        assert!((there_and_back[0][1] - there_and_back[3][1]).abs() > 0.9 * LANE);
    }
}
