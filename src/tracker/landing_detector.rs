//! Sees where a person puts the pair: two more pieces on the stacks, and nothing else changed.
//!
//! The board that a chain leaves may not tell which move fired it, so the landing itself is watched.

use crate::puyo::{Board, Cell, Pair, Placement, VISIBLE, WIDTH};
use crate::vision::Picture;

/// Frames in a row that must show a landing.
const FRAMES: usize = 2;

#[derive(Clone)]
pub(super) struct LandingDetector {
    /// The field that the pair falls on.
    pub board: Board,
    /// The falling pair, if it is known.
    pair: Option<Pair>,
    /// What the latest frames show, and how many do.
    showing: Option<((Pair, Placement), usize)>,
    /// The last that was seen for long enough: a pair may rest, and then slide on.
    pub landed: Option<(Pair, Placement)>,
}

impl LandingDetector {
    pub(super) fn new(board: Board, pair: Option<Pair>) -> Self {
        Self { board, pair, showing: None, landed: None }
    }

    pub(super) fn expect(&mut self, pair: Option<Pair>) {
        self.pair = pair;
    }

    pub(super) fn watch(&mut self, picture: &Picture) {
        let frames = |seen| {
            self.showing.filter(|showing| showing.0 == seen).map_or(1, |showing| showing.1 + 1)
        };
        self.showing = self.landing(picture).map(|seen| (seen, frames(seen)));
        if let Some((seen, FRAMES..)) = self.showing {
            self.landed = Some(seen);
        }
    }

    fn landing(&self, picture: &Picture) -> Option<(Pair, Placement)> {
        let (mut new, mut changed) = (Vec::new(), 0);
        for x in 0..WIDTH {
            let height = self.board.height(x).min(VISIBLE);
            changed += (0..height)
                .filter(|&y| picture.get(x, y).is_some_and(|cell| cell != self.board.get(x, y)))
                .count();
            for y in height..picture.height(x) {
                new.push((x, picture.get(x, y).and_then(Cell::colour)?));
            }
        }
        // Noise may turn a cell or so.
        let (&[(x, first), (other_x, second)], ..=1) = (&new[..], changed) else {
            return None;
        };
        let placement = Placement::new(x, other_x - x).ok().filter(|_| other_x - x <= 1)?;
        let seen = Pair { axis: first, child: second };
        match self.pair {
            Some(pair) if pair == seen => Some((pair, placement)),
            Some(pair) => {
                (pair == Pair { axis: second, child: first }).then(|| (pair, placement.swapped()))
            }
            None => Some((seen, placement)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn landed(pair: &str, frames: &[&str]) -> Option<(usize, usize)> {
        let mut detector = LandingDetector::new("BB..Y.".parse().unwrap(), pair.parse().ok());
        frames.iter().for_each(|&frame| detector.watch(&frame.into()));
        detector.landed.map(|(_, placement)| (placement.x(), placement.rot()))
    }

    #[test]
    fn the_last_steady_landing_counts() {
        let (rested, slid) = ("...R../BB.GY.", ".R..../BBG.Y.");
        assert_eq!(landed("RG", &[rested]), None);
        assert_eq!(landed("RG", &[rested, rested, slid]), Some((3, 2)));
        assert_eq!(landed("RG", &[rested, rested, slid, slid, "......"]), Some((1, 1)));
        assert_eq!(landed("RY", &[rested, rested]), None);
        assert_eq!(landed("", &[rested, rested]), Some((3, 0)));
    }
}
