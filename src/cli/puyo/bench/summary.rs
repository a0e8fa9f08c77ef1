//! The statistics of a run, and of two runs queue by queue. Intervals are of 95% confidence.

use super::results::Game;
use crate::cli::show::number;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

const GOOD_SCORE: u32 = 100_000;
/// The width of a bin of scores.
const BIN: u32 = 10_000;
const Z: f64 = 1.96;

/// A mean, and the half-width of its interval, which one game alone doesn't give.
#[derive(Clone, Copy, Serialize)]
struct Estimate {
    mean: f64,
    margin: Option<f64>,
}

impl Estimate {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<_> = values.collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count.max(1.0);
        let margin = (values.len() > 1).then(|| {
            let variance =
                values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
            student(values.len() - 1) * (variance / count).sqrt()
        });
        Self { mean, margin }
    }

    fn show(self, format: impl Fn(f64) -> String) -> String {
        format(self.mean)
            + &self.margin.map_or(String::new(), |margin| format!(" ± {}", format(margin)))
    }
}

/// Student's t for the degrees of freedom: from the table, then by its series.
fn student(degrees: usize) -> f64 {
    let n = degrees as f64;
    [12.706, 4.303, 3.182, 2.776]
        .get(degrees - 1)
        .copied()
        .unwrap_or(Z + 2.372 / n + 2.823 / n.powi(2) + 2.556 / n.powi(3))
}

/// A share of the games, with Wilson's interval.
#[derive(Serialize)]
struct Share {
    count: usize,
    share: f64,
    low: f64,
    high: f64,
}

impl Share {
    fn of(count: usize, games: usize) -> Self {
        let n = games.max(1) as f64;
        let share = count as f64 / n;
        let (centre, scale) = (share + Z * Z / (2.0 * n), 1.0 + Z * Z / n);
        let reach = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
        Self {
            count,
            share,
            low: ((centre - reach) / scale).max(0.0),
            high: ((centre + reach) / scale).min(1.0),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [share, low, high] = [self.share, self.low, self.high].map(|share| share * 100.0);
        write!(f, "{} ({share:.1}%; {low:.1} to {high:.1})", self.count)
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    games: usize,
    score: Estimate,
    median_score: f64,
    chain: Estimate,
    pairs: Estimate,
    at_100k: Share,
    deaths: Share,
    cpu_ms_per_move: Estimate,
    nodes_per_second: f64,
    /// Games by the links of their best chain.
    chains: BTreeMap<u32, usize>,
    /// Games by their score, rounded down to a bin.
    scores: BTreeMap<u32, usize>,
}

impl Summary {
    pub(super) fn of(games: &[Game]) -> Self {
        let mean = |value: fn(&Game) -> f64| Estimate::of(games.iter().map(value));
        let share =
            |holds: fn(&&Game) -> bool| Share::of(games.iter().filter(holds).count(), games.len());
        let histogram = |bin: fn(&Game) -> u32| {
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
            chains: histogram(|game| game.chain),
            scores: histogram(|game| game.score / BIN * BIN),
        }
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        vec![
            ("games", self.games.to_string()),
            ("score", self.score.show(number)),
            ("median score", number(self.median_score)),
            ("chain", self.chain.show(hundredths)),
            ("pairs", self.pairs.show(|pairs| format!("{pairs:.1}"))),
            ("100,000 or more", self.at_100k.to_string()),
            ("deaths", self.deaths.to_string()),
            ("CPU ms a move", self.cpu_ms_per_move.show(hundredths)),
            ("nodes a second", number(self.nodes_per_second)),
        ]
    }
}

fn hundredths(value: f64) -> String {
    format!("{value:.2}")
}

fn bars(title: &str, bins: &BTreeMap<u32, usize>, step: u32) -> Vec<String> {
    let (first, last) =
        (bins.keys().next().map_or(1, |&bin| bin), bins.keys().last().map_or(0, |&bin| bin));
    let most = bins.values().max().map_or(1, |&most| most);
    let bar = |bin: u32| {
        let count = bins.get(&bin).map_or(0, |&count| count);
        format!("{:>7} {count:>5} {}", number(bin), "█".repeat((count * 22).div_ceil(most)))
    };
    [format!("{title:>7} games")]
        .into_iter()
        .chain((first..=last).step_by(step as usize).map(bar))
        .collect()
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.rows() {
            writeln!(f, "{name:<16} {value}")?;
        }
        writeln!(f, "Intervals are of 95% confidence.\n")?;
        f.write_str(&crate::cli::show::beside(&[
            bars("chain", &self.chains, 1),
            bars("score", &self.scores, BIN),
        ]))
    }
}

/// Ours against a rival's, on the queues that both played.
#[derive(Serialize)]
pub(super) struct Comparison {
    name: String,
    summary: Summary,
    score_gain: Estimate,
    chain_gain: Estimate,
    wins: usize,
    losses: usize,
}

impl Comparison {
    pub(super) fn of(name: &str, ours: &[Game], theirs: &[Game]) -> Self {
        let theirs: BTreeMap<_, _> = theirs.iter().map(|game| (game.id, *game)).collect();
        let both: Vec<_> =
            ours.iter().filter_map(|game| Some((*game, *theirs.get(&game.id)?))).collect();
        let gains = |value: fn(&Game) -> u32| {
            both.iter().map(move |(a, b)| f64::from(value(a)) - f64::from(value(b)))
        };
        Self {
            name: name.into(),
            summary: Summary::of(&both.iter().map(|pair| pair.1).collect::<Vec<_>>()),
            score_gain: Estimate::of(gains(|game| game.score)),
            chain_gain: Estimate::of(gains(|game| game.chain)),
            wins: gains(|game| game.score).filter(|&gain| gain > 0.0).count(),
            losses: gains(|game| game.score).filter(|&gain| gain < 0.0).count(),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, on the same queues:", crate::files::text::printable(&self.name))?;
        for (name, value) in self.summary.rows() {
            writeln!(f, "{name:<16} {value}")?;
        }
        let (score, chain) = (self.score_gain.show(number), self.chain_gain.show(hundredths));
        writeln!(f, "\nQueue by queue we gain {score} points and {chain} links.")?;
        write!(f, "Our score is higher on {} queues and lower on {}.", self.wins, self.losses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(id: u64, score: u32) -> Game {
        Game { id, chain: 1, score, pairs: 10, died: score == 0, nodes: 50, cpu_ms_per_move: 0.5 }
    }

    #[test]
    fn intervals_match_the_textbook() {
        let estimate = Estimate::of([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter());
        assert_eq!(estimate.mean, 5.0);
        assert!((estimate.margin.unwrap() - 1.787).abs() < 0.005);
        let share = Share::of(0, 20);
        assert!(share.low < 1e-9 && (share.high - 0.161).abs() < 0.001);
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
            Comparison::of("x", &ours, &[game(3, 20_000), game(9, 1), game(1, 110_000)]);
        assert_eq!(
            (comparison.wins, comparison.losses, comparison.score_gain.mean),
            (1, 1, 10_000.0)
        );
    }
}
