//! The file format of an evaluator's weights.

use super::linear::Linear;
use super::network::Layers;
use crate::files::toml::{self, FormatError};
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::sync::LazyLock;

const VERSION: i64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Weights {
    Network(Layers),
    Linear(Box<Linear>),
}

impl Weights {
    pub(crate) fn from_toml(source: &str) -> Result<Self, FormatError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            network: Option<Layers>,
            linear: Option<Box<Linear>>,
        }
        match toml::parse_body(source, VERSION)? {
            File { network: Some(layers), linear: None } => Ok(Self::Network(layers)),
            File { network: None, linear: Some(linear) } => Ok(Self::Linear(linear)),
            _ => Err(FormatError::new(
                "it must hold either `network` or [linear]; give a file from `puyo train` or `puyo tune`",
            )),
        }
    }

    pub(crate) fn to_toml(&self) -> String {
        let mut text = String::new();
        match self {
            Self::Network(Layers(layers)) => {
                text += "# Made by `rensaku puyo train`. Each layer has a row for each input, then its biases.\n";
                let _ = writeln!(text, "version = {VERSION}\nnetwork = [");
                for layer in layers {
                    let row = |row: &Vec<f32>| {
                        row.iter()
                            .map(|weight| format!("{weight:.4}"))
                            .collect::<Vec<_>>()
                            .join(",")
                    };
                    let _ = writeln!(
                        text,
                        "[\n[{}],\n],",
                        layer.iter().map(row).collect::<Vec<_>>().join("],\n[")
                    );
                }
                text += "]\n";
            }
            Self::Linear(linear) => {
                let _ = writeln!(
                    text,
                    "# Made by `rensaku puyo tune`.\nversion = {VERSION}\n\n[linear]"
                );
                text.extend(linear.runs().map(|(name, weights)| format!("{name} = {weights:?}\n")));
            }
        }
        text
    }
}

macro_rules! built_in {
    ($(#[$doc:meta])* $name:ident, $file:literal) => {
        $(#[$doc])*
        pub(crate) static $name: LazyLock<Weights> = LazyLock::new(|| {
            Weights::from_toml(include_str!(concat!("../../../config/weights/", $file))).expect("tests use all built-in weights")
        });
    };
}

built_in!(NETWORK, "network.toml");
built_in!(
    /// Trained for the length of a chain, not its score.
    LONG,
    "long.toml"
);
built_in!(LINEAR, "linear.toml");
built_in!(DIGGING, "digging.toml");
