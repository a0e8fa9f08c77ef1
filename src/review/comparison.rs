//! Compares a played move with the planner's best, on the same sampled continuations. More are added
//! only while the answer is in doubt.

use crate::planner::{Planner, Position};
use crate::puyo::Placement;

/// A loss is a share of at least this many points, even if the best move promises fewer.
const LEAST_STAKE: f32 = 2000.0;
/// A loss is taken to lie within this many standard errors of its mean.
const MARGIN: f32 = 2.0;

pub(super) struct Comparison {
    /// The played move, and then its rivals.
    moves: Vec<Placement>,
    /// For each move, its worth in points on each continuation.
    worths: Vec<Vec<f32>>,
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

impl Comparison {
    pub(super) fn new(played: Placement, rivals: &[Placement]) -> Self {
        Self { moves: [&[played], rivals].concat(), worths: vec![Vec::new(); 1 + rivals.len()] }
    }

    pub(super) fn samples(&self) -> usize {
        self.worths[0].len()
    }

    /// Goes on until there are this many continuations.
    pub(super) fn extend_to(&mut self, samples: usize, planner: &mut Planner, position: &Position) {
        let more = planner.worths(position, &self.moves, self.samples()..samples);
        self.worths.iter_mut().zip(more).for_each(|(worths, more)| worths.extend(more));
    }

    fn best_index(&self) -> usize {
        let by_mean =
            |a: &usize, b: &usize| mean(&self.worths[*a]).total_cmp(&mean(&self.worths[*b]));
        (1..self.moves.len()).rev().max_by(by_mean).expect("there is a rival")
    }

    /// The best of the rivals.
    pub(super) fn best(&self) -> Placement {
        self.moves[self.best_index()]
    }

    /// What the best rival is worth.
    pub(super) fn stake(&self) -> f32 {
        mean(&self.worths[self.best_index()]).max(LEAST_STAKE)
    }

    /// The least that the loss can be, its mean, and the most, in points.
    pub(super) fn loss(&self) -> [f32; 3] {
        let both = self.worths[self.best_index()].iter().zip(&self.worths[0]);
        let gaps: Vec<_> = both.map(|(best, played)| best - played).collect();
        let (loss, count) = (mean(&gaps), gaps.len() as f32);
        let squares: f32 = gaps.iter().map(|gap| (gap - loss).powi(2)).sum();
        let doubt = MARGIN * (squares / (count * (count - 1.0))).sqrt();
        [loss - doubt, loss, loss + doubt]
    }
}
