//! The statistics of a run, and of two runs queue by queue. Intervals are of 95% confidence.

use super::GameResult;
use crate::arena::sequential_test::Verdict;
use crate::base::random::fingerprint;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::statistics::Statistics;
use std::collections::BTreeMap;

const GOOD_SCORE: u32 = 100_000;
/// The width of a bin of scores.
pub(crate) const BIN: u32 = 10_000;
/// The sequential test needs this many games to know their spread, and is made again after as many more.
pub(crate) const GAMES_BETWEEN_TESTS: usize = 20;
/// The quantile at the upper end of a 95% interval.
const UPPER_QUANTILE: f64 = 0.975;

/// A mean, and the half-width of its interval by Student's t. One game alone gives no interval.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub margin: Option<f64>,
}

impl Estimate {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<_> = values.collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count.max(1.0);
        // The distribution exists only for two values or more.
        let margin = StudentsT::new(0.0, 1.0, count - 1.0)
            .ok()
            .map(|t| t.inverse_cdf(UPPER_QUANTILE) * values.std_dev() / count.sqrt());
        Self { mean, margin }
    }
}

/// A share of the games, with Wilson's interval.
#[derive(Serialize)]
pub(crate) struct Share {
    pub count: usize,
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    fn of(count: usize, games: usize) -> Self {
        let games = games.max(1) as f64;
        let share = count as f64 / games;
        let [low, high] = wilson_interval(share, games);
        Self { count, share, low, high }
    }
}

/// For a share of `n` independent games.
pub(crate) fn wilson_interval(share: f64, n: f64) -> [f64; 2] {
    let z = Normal::standard().inverse_cdf(UPPER_QUANTILE);
    let (centre, scale) = (share + z * z / (2.0 * n), 1.0 + z * z / n);
    let reach = z * (share * (1.0 - share) / n + z * z / (4.0 * n * n)).sqrt();
    [((centre - reach) / scale).max(0.0), ((centre + reach) / scale).min(1.0)]
}

#[derive(Serialize)]
pub(crate) struct Summary {
    pub games: usize,
    pub score: Estimate,
    pub median_score: f64,
    pub chain: Estimate,
    pub pairs: Estimate,
    pub at_100k: Share,
    pub deaths: Share,
    pub cpu_ms_per_move: Estimate,
    pub nodes_per_second: f64,
    /// A fingerprint of the games' results and node counts. Nearly any change to the search changes it.
    pub signature: String,
    /// Games by the links of their best chain.
    pub chains: BTreeMap<u32, usize>,
    /// Games by their score, rounded down to a bin.
    pub scores: BTreeMap<u32, usize>,
}

impl Summary {
    pub(crate) fn of(games: &[GameResult]) -> Self {
        let mean = |value: fn(&GameResult) -> f64| Estimate::of(games.iter().map(value));
        let share = |holds: fn(&&GameResult) -> bool| {
            Share::of(games.iter().filter(holds).count(), games.len())
        };
        let histogram = |bin: fn(&GameResult) -> u32| {
            let mut bins = BTreeMap::new();
            games.iter().for_each(|game| *bins.entry(bin(game)).or_default() += 1);
            bins
        };
        let mut scores: Vec<_> = games.iter().map(|game| game.score).collect();
        scores.sort_unstable();
        let score_at = |index: usize| scores.get(index).map_or(0.0, |&score| f64::from(score));
        let cpu_ms = mean(|game| game.cpu_ms_per_move * game.pairs as f64).mean;
        Self {
            games: games.len(),
            score: mean(|game| game.score.into()),
            median_score: (score_at(games.len() / 2) + score_at(games.len().saturating_sub(1) / 2))
                / 2.0,
            chain: mean(|game| game.chain.into()),
            pairs: mean(|game| game.pairs as f64),
            at_100k: share(|game| game.score >= GOOD_SCORE),
            deaths: share(|game| game.died),
            cpu_ms_per_move: mean(|game| game.cpu_ms_per_move),
            nodes_per_second: if cpu_ms > 0.0 {
                (mean(|game| game.nodes as f64).mean / cpu_ms * 1000.0).round()
            } else {
                0.0
            },
            signature: signature(games),
            chains: histogram(|game| game.chain),
            scores: histogram(|game| game.score / BIN * BIN),
        }
    }
}

fn signature(games: &[GameResult]) -> String {
    let mut games: Vec<_> = games
        .iter()
        .map(|game| (game.id, game.chain, game.score, game.pairs, game.nodes))
        .collect();
    games.sort_unstable();
    format!("{:016x}", fingerprint(&serde_json::json!(games).to_string()))
}

/// Whether these gains, one for each queue, have a mean of `points` or of nothing.
fn verdict(gains: &[f64], points: f64) -> Option<Verdict> {
    let evidence = gains.len() as f64 * points * (gains.mean() - points / 2.0) / gains.variance();
    Verdict::of(evidence).filter(|_| gains.len() >= GAMES_BETWEEN_TESTS)
}

/// A run against a baseline, on the queues that both played. The summary is the baseline's.
#[derive(Serialize)]
pub(crate) struct Comparison {
    pub name: String,
    pub summary: Summary,
    pub score_gain: Estimate,
    pub chain_gain: Estimate,
    pub wins: usize,
    pub losses: usize,
    /// Of the sequential test, if there was one and it has ended.
    pub verdict: Option<Verdict>,
}

impl Comparison {
    /// `test` is the gain in points that a sequential test looks for.
    pub(crate) fn of(
        name: &str,
        ours: &[GameResult],
        theirs: &[GameResult],
        test: Option<u32>,
    ) -> Self {
        let theirs: BTreeMap<_, _> = theirs.iter().map(|game| (game.id, *game)).collect();
        let both: Vec<_> =
            ours.iter().filter_map(|game| Some((*game, *theirs.get(&game.id)?))).collect();
        let gains = |value: fn(&GameResult) -> u32| {
            both.iter().map(move |(a, b)| f64::from(value(a)) - f64::from(value(b)))
        };
        Self {
            name: name.into(),
            summary: Summary::of(&both.iter().map(|pair| pair.1).collect::<Vec<_>>()),
            score_gain: Estimate::of(gains(|game| game.score)),
            chain_gain: Estimate::of(gains(|game| game.chain)),
            wins: gains(|game| game.score).filter(|&gain| gain > 0.0).count(),
            losses: gains(|game| game.score).filter(|&gain| gain < 0.0).count(),
            verdict: test.and_then(|points| {
                verdict(&gains(|game| game.score).collect::<Vec<_>>(), points.into())
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(id: u64, score: u32) -> GameResult {
        GameResult {
            id,
            chain: 1,
            score,
            pairs: 10,
            died: score == 0,
            nodes: 50,
            cpu_ms_per_move: 0.5,
        }
    }

    #[test]
    fn intervals_match_the_textbook() {
        let estimate = Estimate::of([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter());
        assert_eq!(estimate.mean, 5.0);
        assert!((estimate.margin.unwrap() - 1.787).abs() < 0.005);
        let margin = |count: usize| Estimate::of((0..count).map(|n| (n % 2) as f64)).margin;
        assert_eq!((margin(0), margin(1)), (None, None));
        assert!((margin(2).unwrap() - 12.706 / 2.0).abs() < 0.001);
        assert!((margin(65_536).unwrap() * 512.0 - 1.96).abs() < 0.001);
        let share = Share::of(0, 20);
        assert!(share.low < 1e-9 && (share.high - 0.161).abs() < 0.001);
    }

    #[test]
    fn the_signature_follows_the_search_and_not_the_time_or_the_order() {
        let (a, b) = (game(1, 100_000), game(2, 90_000));
        assert_eq!(signature(&[a, b]), signature(&[GameResult { cpu_ms_per_move: 9.0, ..b }, a]));
        assert_ne!(signature(&[a, b]), signature(&[a, GameResult { nodes: 51, ..b }]));
    }

    #[test]
    fn the_sequential_test_is_seldom_wrong() {
        let mut random = crate::base::random::Random::new(1);
        for (gain, right) in [(0.0, Verdict::NotStronger), (4000.0, Verdict::Stronger)] {
            let mut test = || {
                let mut gains = Vec::new();
                (0..).find_map(|_| {
                    let noise = |_| 60_000.0 * (f64::from(random.unit()) - 0.5);
                    gains.extend((0..GAMES_BETWEEN_TESTS).map(noise).map(|noise| gain + noise));
                    verdict(&gains, 4000.0)
                })
            };
            let wrong = (0..400).filter(|_| test() != Some(right)).count();
            assert!((1..=30).contains(&wrong), "{wrong} of 400 at {gain}");
        }
        assert_eq!(verdict(&[0.0; GAMES_BETWEEN_TESTS], 4000.0), Some(Verdict::NotStronger));
        assert_eq!(verdict(&[9000.0, 9001.0], 4000.0), None);
    }

    #[test]
    fn a_summary_counts_and_a_comparison_pairs_by_id() {
        let ours = [game(1, 100_000), game(2, 0), game(3, 50_000), game(4, 60_000)];
        let summary = Summary::of(&ours);
        assert_eq!(
            (summary.at_100k.count, summary.deaths.count, summary.median_score),
            (1, 1, 55_000.0)
        );
        assert_eq!(summary.nodes_per_second, 10_000.0);
        let comparison =
            Comparison::of("x", &ours, &[game(3, 20_000), game(9, 1), game(1, 110_000)], None);
        assert_eq!(
            (comparison.wins, comparison.losses, comparison.score_gain.mean),
            (1, 1, 10_000.0)
        );
    }
}
