//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Settings under which a property test tries the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A file of the reference data beside the checkout. Without it the test says that it is skipped.
pub(crate) fn shared(name: &str) -> Option<String> {
    let text = std::fs::read_to_string(format!("{}/../shared/{name}", env!("CARGO_MANIFEST_DIR")));
    if text.is_err() {
        // Written past the test harness, which hides what a passing test prints.
        let note = format!("skipped: ../shared/{name} is not there\n");
        let _ = std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes());
    }
    text.ok()
}
