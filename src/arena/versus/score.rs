//! One player's results against another: the win rate, the Elo difference and the sequential test.

use crate::arena::bench::statistics::wilson_interval;
use crate::arena::sequential_test::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A figure, and its interval of 95% confidence.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// A win is 1 point, and a draw is half.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    /// For each queue, the games on it and their points.
    by_queue: BTreeMap<u64, [f64; 2]>,
}

fn expected_share(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl Score {
    pub(crate) fn add(&mut self, queue: u64, points: f64) {
        let [games, sum] = self.by_queue.entry(queue).or_default();
        (*games, *sum) = (*games + 1.0, *sum + points);
    }

    pub(crate) fn games(&self) -> f64 {
        self.by_queue.values().map(|queue| queue[0]).sum()
    }

    pub(crate) fn share(&self) -> f64 {
        self.by_queue.values().map(|queue| queue[1]).sum::<f64>() / self.games().max(1.0)
    }

    /// The two games on a queue often end alike, and then they say less than two independent games.
    fn independent_games(&self) -> f64 {
        let (games, share) = (self.games(), self.share());
        let spread = self.by_queue.values().map(|[games, points]| (points - share * games).powi(2));
        match spread.sum::<f64>() {
            0.0 if share == 0.0 || share == 1.0 => self.by_queue.len() as f64,
            spread => (share * (1.0 - share) * games * games / spread).min(games),
        }
    }

    pub(crate) fn win_rate(&self) -> Interval {
        let [low, high] = wilson_interval(self.share(), self.independent_games().max(1.0));
        Interval { value: self.share(), low, high }
    }

    /// With no loss or no win, the difference is infinite, which JSON writes as null.
    pub(crate) fn elo(&self) -> Interval {
        let elo = |share: f64| {
            let share = (share * 1e9).round() / 1e9;
            400.0 * (share / (1.0 - share)).log10()
        };
        let Interval { value, low, high } = self.win_rate();
        Interval { value: elo(value), low: elo(low), high: elo(high) }
    }

    /// Wald's test of whether the player is `elo` stronger, or not stronger at all. `None` while
    /// the games so far can't tell.
    pub(crate) fn verdict(&self, elo: f64) -> Option<Verdict> {
        let (share, stronger) = (self.share(), expected_share(elo));
        let each = share * (2.0 * stronger).ln() + (1.0 - share) * (2.0 * (1.0 - stronger)).ln();
        Verdict::of(self.independent_games() * each)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn three_wins_in_four_are_191_elo_and_repeating_each_game_adds_nothing() {
        let mut score = Score::default();
        let mut play = || {
            (0..100).for_each(|queue| score.add(queue, f64::from(queue % 4 > 0)));
            (score.win_rate(), score.elo())
        };
        for (rate, elo) in [play(), play()] {
            assert!((rate.low - 0.657).abs() < 0.001 && (rate.high - 0.825).abs() < 0.001);
            assert_eq!(elo.value.round(), 191.0);
        }
    }

    #[test]
    fn the_sequential_test_is_seldom_wrong() {
        let mut random = Random::new(1);
        for (elo, right) in [(0.0, Verdict::NotStronger), (100.0, Verdict::Stronger)] {
            let mut test = || {
                let mut score = Score::default();
                (0..).find_map(|queue| {
                    score.add(queue, f64::from(random.chance(expected_share(elo) as f32)));
                    score.verdict(100.0)
                })
            };
            let wrong = (0..400).filter(|_| test() != Some(right)).count();
            assert!((1..=30).contains(&wrong), "{wrong} of 400 at {elo}");
        }
    }
}
