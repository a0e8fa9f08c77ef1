//! The file format of an evaluator's weights.

use super::features::DETAILED;
use super::linear::Linear;
use super::move_policy::PolicyLayers;
use super::network::{Layer, Layers, Network};
use crate::files::toml::{self, FormatError};
use crate::planner::versus::network::WinNetwork;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::sync::LazyLock;

/// Version 2 added the win network, and 3 the policy. Weights are written as the first version that holds them.
const VERSION: i64 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Weights {
    Network(Layers),
    Linear(Box<Linear>),
    Win(WinNetwork),
    Guided(Guided),
}

/// A network of detailed features, and the move policy that was trained with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Layers, PolicyLayers)", into = "(Layers, PolicyLayers)")]
pub(crate) struct Guided {
    pub network: Layers,
    pub policy: PolicyLayers,
}

impl TryFrom<(Layers, PolicyLayers)> for Guided {
    type Error = FormatError;

    fn try_from((network, policy): (Layers, PolicyLayers)) -> Result<Self, FormatError> {
        toml::require(
            network.inputs() == DETAILED,
            "the `policy` was not made for this `network`; make the file again with `rensaku puyo train`",
        )?;
        Ok(Self { network, policy })
    }
}

impl From<Guided> for (Layers, PolicyLayers) {
    fn from(guided: Guided) -> Self {
        (guided.network, guided.policy)
    }
}

impl Weights {
    pub(crate) fn from_toml(source: &str) -> Result<Self, FormatError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            network: Option<Layers>,
            linear: Option<Box<Linear>>,
            win: Option<WinNetwork>,
            policy: Option<PolicyLayers>,
        }
        match toml::parse_body(source, VERSION)? {
            File { network: Some(layers), linear: None, win: None, policy: Some(policy) } => {
                (layers, policy).try_into().map(Self::Guided)
            }
            File { network: Some(layers), linear: None, win: None, policy: None } => {
                Ok(Self::Network(layers))
            }
            File { network: None, linear: Some(linear), win: None, policy: None } => {
                Ok(Self::Linear(linear))
            }
            File { network: None, linear: None, win: Some(network), policy: None } => {
                Ok(Self::Win(network))
            }
            _ => Err(FormatError::new(
                "it must hold one of `network`, [linear] and `win`; give a file from `puyo train`, `puyo tune` or `puyo train-versus`",
            )),
        }
    }

    /// Training states hold a fingerprint of this text, so it must stay as it is.
    pub(crate) fn to_toml(&self) -> String {
        match self {
            Self::Network(Layers(layers)) => layers_as_toml("train", 1, "network", layers),
            Self::Guided(Guided { network, policy }) => {
                layers_as_toml("train", 3, "network", &network.0)
                    + &array_as_toml("policy", &policy.0)
            }
            Self::Win(network) => layers_as_toml("train-versus", 2, "win", &network.clone().into()),
            Self::Linear(linear) => {
                let groups =
                    linear.groups().map(|(name, weights)| format!("{name} = {weights:?}\n"));
                let groups: String = groups.collect();
                format!("# Made by `rensaku puyo tune`.\nversion = 1\n\n[linear]\n{groups}")
            }
        }
    }
}

fn layers_as_toml(command: &str, version: i64, key: &str, layers: &[Layer; 3]) -> String {
    format!(
        "# Made by `rensaku puyo {command}`. Each layer has a row for each input, then its biases.\n\
         version = {version}\n{}",
        array_as_toml(key, layers)
    )
}

fn array_as_toml(key: &str, layers: &[Layer]) -> String {
    let mut text = format!("{key} = [\n");
    let row = |row: &Vec<f32>| {
        row.iter().map(|weight| format!("{weight:.4}")).collect::<Vec<_>>().join(",")
    };
    for layer in layers {
        let _ =
            writeln!(text, "[\n[{}],\n],", layer.iter().map(row).collect::<Vec<_>>().join("],\n["));
    }
    text + "]\n"
}

const NETWORK_FILE: &str = include_str!("../../../config/weights/network.toml");
const LONG_FILE: &str = include_str!("../../../config/weights/long.toml");
const SCORE_FILE: &str = include_str!("../../../config/weights/score.toml");
const LENGTH_FILE: &str = include_str!("../../../config/weights/length.toml");
const WIN_FILE: &str = include_str!("../../../config/weights/win.toml");

pub(crate) static NETWORK: LazyLock<Weights> =
    LazyLock::new(|| Weights::Network(built_in_network(NETWORK_FILE)));
/// The network that was trained for the length of a chain, not its score.
pub(crate) static LONG: LazyLock<Weights> =
    LazyLock::new(|| Weights::Network(built_in_network(LONG_FILE)));
pub(crate) static SCORE: LazyLock<Weights> = LazyLock::new(|| built_in_guided(SCORE_FILE));
pub(crate) static LENGTH: LazyLock<Weights> = LazyLock::new(|| built_in_guided(LENGTH_FILE));
pub(crate) static WIN: LazyLock<WinNetwork> = LazyLock::new(|| built_in_network(WIN_FILE));
/// The network whose estimates the win network takes as inputs.
pub(crate) static SOLO: LazyLock<Network> =
    LazyLock::new(|| Network::new(&built_in_network(NETWORK_FILE)));
pub(crate) static LINEAR: LazyLock<Weights> =
    LazyLock::new(|| built_in_linear(include_str!("../../../config/weights/linear.toml")));
pub(crate) static DIGGING: LazyLock<Weights> =
    LazyLock::new(|| built_in_linear(include_str!("../../../config/weights/digging.toml")));

fn built_in_linear(file: &str) -> Weights {
    Weights::from_toml(file).expect("tests use all built-in weights")
}

fn built_in_guided(file: &str) -> Weights {
    let (network, policy) = file.split_once("policy =").expect("tests use all built-in weights");
    Weights::Guided(Guided { network: built_in_network(network), policy: built_in_network(policy) })
}

/// The TOML reader would take longer over a network than a short search does. The array that `to_toml`
/// writes is JSON apart from its trailing commas, and reading JSON is many times faster.
fn built_in_network<T: DeserializeOwned>(file: &str) -> T {
    let array = file.find('[').zip(file.rfind(']')).map(|(start, end)| &file[start..=end]);
    let json = array.unwrap_or_default().lines().collect::<String>().replace(",]", "]");
    serde_json::from_str(&json).expect("tests use all built-in weights")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_networks_equal_what_the_toml_reader_gives() {
        assert!(*NETWORK == Weights::from_toml(NETWORK_FILE).unwrap());
        assert!(*LONG == Weights::from_toml(LONG_FILE).unwrap());
        assert!(*SCORE == Weights::from_toml(SCORE_FILE).unwrap());
        assert!(*LENGTH == Weights::from_toml(LENGTH_FILE).unwrap());
        assert!(Weights::Win(WIN.clone()) == Weights::from_toml(WIN_FILE).unwrap());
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
