//! Evaluators: they rate boards, and so decide which stay in a beam.

// See `puyo::lanes` for why vector code loops by index.
#![allow(clippy::needless_range_loop)]

mod classic;
pub(crate) mod features;
pub(crate) mod likeness;
pub(crate) mod linear;
pub(crate) mod network;
mod trigger;
pub(crate) mod weights;

pub(crate) use classic::Classic;

use super::beam::Children;
use super::setting::Setting;
use crate::puyo::lanes::MAX_LANES;
use features::Block;
use linear::Linear;
use network::Network;
use trigger::{CHUNK, Scope, Triggers};
use weights::Weights;

/// The points that one unit of a board's value stands for, where values are estimates of score.
pub(crate) const POINTS_PER_UNIT: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) enum Evaluator {
    Classic(Classic),
    Linear(Box<Linear>),
    /// Linear too, but any board that it rates outranks the chains fired on the way there.
    Digging(Box<Linear>),
    Network(Box<Network>),
}

impl From<&Weights> for Evaluator {
    fn from(weights: &Weights) -> Self {
        match weights {
            Weights::Network(layers) => Self::Network(Box::new(Network::new(layers))),
            Weights::Linear(linear) => Self::Linear(linear.clone()),
        }
    }
}

/// An evaluator's working memory.
pub(crate) struct Scratch {
    triggers: Triggers,
    block: Box<Block>,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self {
            triggers: Triggers::new(),
            block: Box::new(Block([[0; MAX_LANES]; features::COUNT])),
        }
    }

    /// Hands each block of features to `use_block`, with the index of its first board.
    pub(crate) fn describe(
        &mut self,
        setting: &Setting,
        boards: &Children,
        mut use_block: impl FnMut(usize, &Block),
    ) {
        for chunk in chunks(boards) {
            self.triggers.search(setting, boards, chunk.clone(), Scope::Latent);
            for at in chunk.clone().step_by(MAX_LANES) {
                self.block.describe(setting, boards, &self.triggers, at, at - chunk.start);
                use_block(at, &self.block);
            }
        }
    }
}

fn chunks(boards: &Children) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..boards.len).step_by(CHUNK).map(|start| start..boards.len.min(start + CHUNK))
}

impl Evaluator {
    pub(crate) fn digging() -> Self {
        match &*weights::DIGGING {
            Weights::Linear(linear) => Self::Digging(linear.clone()),
            weights => weights.into(),
        }
    }

    /// Whether its values estimate a score. The others only rank boards.
    pub(crate) fn is_in_points(&self) -> bool {
        matches!(self, Self::Network(_) | Self::Digging(_))
    }

    /// Writes each board's value. `values` has room for a whole vector past the last.
    pub(crate) fn rate(
        &self,
        setting: &Setting,
        boards: &Children,
        scratch: &mut Scratch,
        values: &mut [u16],
    ) {
        match self {
            Self::Classic(classic) => {
                for chunk in chunks(boards) {
                    if let Some(scope) = classic.scope() {
                        scratch.triggers.search(setting, boards, chunk.clone(), scope);
                    }
                    classic.rate(setting, boards, chunk, &scratch.triggers, values);
                }
            }
            Self::Linear(linear) | Self::Digging(linear) => {
                scratch.describe(setting, boards, |at, block| {
                    linear.rate(setting.level, block, &mut values[at..]);
                })
            }
            Self::Network(network) => scratch.describe(setting, boards, |at, block| {
                network.rate(setting.level, block, &mut values[at..]);
            }),
        }
    }
}
