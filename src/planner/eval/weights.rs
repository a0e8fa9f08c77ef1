//! The file format of an evaluator's weights.

use super::network::Weights;
use crate::stored::{self, FormatError};
use serde::Deserialize;
use std::fmt::Write;
use std::sync::LazyLock;

const VERSION: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    network: Weights,
}

pub(crate) fn parse(source: &str) -> Result<Weights, FormatError> {
    Ok(stored::parse::<File>(source, VERSION)?.network)
}

pub(crate) fn to_toml(weights: &Weights) -> String {
    let mut text = format!(
        "# Made by `rensaku puyo train`. Each layer has a row for each input, then its biases.\n\
         version = {VERSION}\nnetwork = [\n"
    );
    for layer in &weights.0 {
        text += "[\n";
        for row in layer {
            let numbers: Vec<_> = row.iter().map(|weight| format!("{weight:.4}")).collect();
            let _ = writeln!(text, "[{}],", numbers.join(","));
        }
        text += "],\n";
    }
    text + "]\n"
}

pub(crate) fn built_in_network() -> &'static Weights {
    static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
        parse(include_str!("../../../config/network.toml")).expect("tests use the built-in network")
    });
    &WEIGHTS
}
