//! A bench's statistics as text.

use crate::arena::bench::statistics::{BIN, Comparison, Estimate, Share, Summary};
use crate::arena::sequential_test::Verdict;
use crate::cli::show::{beside, number};
use crate::files::text::printable;
use std::collections::BTreeMap;

/// The characters in a histogram's longest bar.
const LONGEST_BAR: usize = 22;

pub(super) fn summary(summary: &Summary) -> String {
    let histograms = [bars("chain", &summary.chains, 1), bars("score", &summary.scores, BIN)];
    format!("{}Intervals are of 95% confidence.\n\n{}", table(summary), beside(&histograms))
}

pub(super) fn comparison(comparison: &Comparison, test: Option<u32>) -> String {
    let Comparison { name, summary, score_gain, chain_gain, wins, losses, verdict } = comparison;
    let test = test.map_or(String::new(), |points| match verdict {
        Some(Verdict::Stronger) => "\nThe test has ended: we are stronger.".into(),
        Some(Verdict::NotStronger) => {
            format!("\nThe test has ended: we don't gain {} points.", number(points))
        }
        None => "\nThe test has not ended; raise --games.".into(),
    });
    format!(
        "{}, on the same queues:\n{}\nQueue by queue we gain {} points and {} links.\n\
         Our score is higher on {wins} queues and lower on {losses}.{test}",
        printable(name),
        table(summary),
        estimate(*score_gain, number),
        estimate(*chain_gain, hundredths)
    )
}

fn table(summary: &Summary) -> String {
    let rows = [
        ("games", summary.games.to_string()),
        ("score", estimate(summary.score, number)),
        ("median score", number(summary.median_score)),
        ("chain", estimate(summary.chain, hundredths)),
        ("pairs", estimate(summary.pairs, |pairs| format!("{pairs:.1}"))),
        ("100,000 or more", share(&summary.at_100k)),
        ("deaths", share(&summary.deaths)),
        ("CPU ms a move", estimate(summary.cpu_ms_per_move, hundredths)),
        ("nodes a second", number(summary.nodes_per_second)),
        ("signature", summary.signature.clone()),
    ];
    rows.map(|(name, value)| format!("{name:<16} {value}\n")).concat()
}

fn estimate(Estimate { mean, margin }: Estimate, format: impl Fn(f64) -> String) -> String {
    format(mean) + &margin.map_or(String::new(), |margin| format!(" ± {}", format(margin)))
}

fn share(&Share { count, share, low, high }: &Share) -> String {
    let [share, low, high] = [share, low, high].map(|share| share * 100.0);
    format!("{count} ({share:.1}%; {low:.1} to {high:.1})")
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
        format!(
            "{:>7} {count:>5} {}",
            number(bin),
            "█".repeat((count * LONGEST_BAR).div_ceil(most))
        )
    };
    [format!("{title:>7} games")]
        .into_iter()
        .chain((first..=last).step_by(step as usize).map(bar))
        .collect()
}
