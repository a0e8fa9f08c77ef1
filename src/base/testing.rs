//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Settings under which a property test tries the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The text of a file of the reference data beside the checkout. A test that calls this is marked
/// `#[ignore = "needs ../shared"]`, and `scripts/test` runs it when that folder is there.
pub(crate) fn shared(name: &str) -> String {
    let path = format!("{}/../shared/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// `sample` after a few slips of the hand or the disk: stretches dropped, doubled or overwritten
/// with something awkward. `PROPTEST_CASES` turns a test that uses it into a longer fuzzing run.
pub(crate) fn mangled(sample: &str) -> impl proptest::strategy::Strategy<Value = String> + use<> {
    let sample = sample.to_owned();
    use proptest::{collection::vec, prelude::*, sample::Index, sample::select};
    const AWKWARD: [&str; 30] = [
        "",
        "0",
        "-1",
        "7",
        "Z",
        "r",
        "#",
        ".",
        "/",
        "_",
        "~",
        "=",
        "?",
        "%",
        "\"",
        "'",
        "\\",
        "[",
        " ",
        "\n",
        "\r",
        "\0",
        "\u{feff}",
        "İ",
        "Ｒ",
        "連",
        "…",
        "nan",
        "1e99",
        "18446744073709551616",
    ];
    vec((any::<Index>(), 0..4usize, 0..4u8, select(&AWKWARD[..])), 1..5).prop_map(move |slips| {
        let mut letters: Vec<_> = sample.chars().collect();
        for (place, length, kind, awkward) in slips {
            let start = place.index(letters.len() + 1);
            let stretch = start..letters.len().min(start + length);
            let doubled = letters[stretch.clone()].repeat(2);
            letters.splice(stretch, if kind == 0 { doubled } else { awkward.chars().collect() });
        }
        letters.into_iter().collect()
    })
}

/// The skins that a measurement is asked for, as in `SKINS=3,10-19`.
pub(crate) fn chosen_skins() -> Vec<u32> {
    let skins = std::env::var("SKINS").unwrap();
    let number = |text: &str| text.parse::<u32>().unwrap();
    let ranges = skins.split(',').map(|range| range.split_once('-').unwrap_or((range, range)));
    ranges.flat_map(|(first, last)| number(first)..=number(last)).collect()
}
