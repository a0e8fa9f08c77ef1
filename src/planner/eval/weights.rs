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

    /// Training states hold a fingerprint of this text, so it must stay as it is.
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
                text.extend(
                    linear.groups().map(|(name, weights)| format!("{name} = {weights:?}\n")),
                );
            }
        }
        text
    }
}

const NETWORK_FILE: &str = include_str!("../../../config/weights/network.toml");
const LONG_FILE: &str = include_str!("../../../config/weights/long.toml");

pub(crate) static NETWORK: LazyLock<Weights> = LazyLock::new(|| built_in_network(NETWORK_FILE));
/// The network that was trained for the length of a chain, not its score.
pub(crate) static LONG: LazyLock<Weights> = LazyLock::new(|| built_in_network(LONG_FILE));
pub(crate) static LINEAR: LazyLock<Weights> =
    LazyLock::new(|| built_in_linear(include_str!("../../../config/weights/linear.toml")));
pub(crate) static DIGGING: LazyLock<Weights> =
    LazyLock::new(|| built_in_linear(include_str!("../../../config/weights/digging.toml")));

fn built_in_linear(file: &str) -> Weights {
    Weights::from_toml(file).expect("tests use all built-in weights")
}

/// The TOML reader would take longer over a network than a short search does. The array that `to_toml`
/// writes is JSON apart from its trailing commas, and reading JSON is many times faster.
fn built_in_network(file: &str) -> Weights {
    let array = file.find('[').zip(file.rfind(']')).map(|(start, end)| &file[start..=end]);
    let json = array.unwrap_or_default().lines().collect::<String>().replace(",]", "]");
    Weights::Network(serde_json::from_str(&json).expect("tests use all built-in weights"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_networks_equal_what_the_toml_reader_gives() {
        assert!(*NETWORK == Weights::from_toml(NETWORK_FILE).unwrap());
        assert!(*LONG == Weights::from_toml(LONG_FILE).unwrap());
    }

    #[test]
    fn faulty_weights_are_refused_with_their_line() {
        let fault = |source| Weights::from_toml(source).unwrap_err().to_string();
        let misspelt = fault("version = 1\n[linear]\nhieght = [1]");
        assert_eq!(misspelt, "line 2: unknown feature `hieght`; did you mean `height`?");
        assert!(
            fault("version = 1\nnetwork = [[], [], []]").starts_with("line 2: the first layer")
        );
        assert!(serde_json::from_str::<Weights>(r#"{"network": [[[0.5]], [], []]}"#).is_err());
    }
}
