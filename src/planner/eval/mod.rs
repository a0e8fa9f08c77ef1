//! Evaluators: they rate boards, and so decide which stay in a beam.

// See `puyo::lanes` for why vector code loops by index.
#![allow(clippy::needless_range_loop)]

mod classic;
pub(super) mod describe;
pub(crate) mod features;
pub(crate) mod form_cost;
pub(crate) mod linear;
pub(crate) mod move_features;
pub(crate) mod move_policy;
pub(crate) mod network;
mod trigger;
pub(crate) mod weights;

pub(crate) use classic::Classic;

use super::children::Children;
use super::conditions::Conditions;
use crate::puyo::lanes::{BoardBatch, MAX_LANES};
use describe::Searched;
use describe::by_colour::ColourBlock;
use describe::notes::Notes;
use features::{Block, Detail};
use linear::Linear;
use move_policy::MovePolicy;
use network::Network;
use std::ops::Range;
use trigger::{CHUNK, Scope, Triggers};
use weights::Weights;

/// The points that one unit of a board's value stands for, where values are estimates of score.
pub(crate) const POINTS_PER_UNIT: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) enum Evaluator {
    Classic(Classic),
    Linear(Box<Linear>),
    /// Linear weights for surviving garbage. Their values are taken as points, so any board outranks
    /// the chains that were fired on the way to it.
    Digging(Box<Linear>),
    Network(Box<Network>),
    /// A network of detailed features, and a policy that tells which moves are worth rating.
    Guided(Box<Network>, Box<MovePolicy>),
}

impl From<&Weights> for Evaluator {
    fn from(weights: &Weights) -> Self {
        match weights {
            Weights::Network(layers) => Self::Network(Box::new(Network::new(layers))),
            Weights::Guided(guided) => Self::Guided(
                Box::new(Network::new(&guided.network)),
                Box::new(MovePolicy::new(&guided.policy)),
            ),
            Weights::Linear(linear) => Self::Linear(linear.clone()),
            // A win network rates no board by itself.
            Weights::Win(_) => Self::Network(Box::new(weights::SOLO.clone())),
        }
    }
}

/// An evaluator's working memory.
pub(crate) struct Scratch {
    triggers: Triggers,
    block: Box<Block>,
    /// On the boards that were last described in detail. It is made when it is first needed.
    pub(super) notes: Option<Notes>,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self {
            triggers: Triggers::new(),
            block: Box::new(Block([[0; MAX_LANES]; features::DETAILED])),
            notes: None,
        }
    }

    /// Hands each block of the chunk's features to `use_block`, with the index of its first board.
    pub(super) fn describe(
        &mut self,
        conditions: &Conditions,
        boards: &Children,
        chunk: Range<usize>,
        detail: Detail,
        mut use_block: impl FnMut(usize, &Block),
    ) {
        let (scope, mut notes) = match detail {
            Detail::Basic => (Scope::Latent, None),
            Detail::Full => (
                Scope::LatentOrBuried,
                Some(self.notes.get_or_insert_with(|| Notes(BoardBatch::new()))),
            ),
        };
        self.triggers.search(conditions, boards, chunk.clone(), scope);
        let searched =
            Searched { conditions, boards, triggers: &self.triggers, start: chunk.start };
        for at in chunk.step_by(MAX_LANES) {
            searched.describe(at, &mut self.block, notes.as_deref_mut());
            use_block(at, &self.block);
        }
    }

    /// Hands `use_board` each board's index, its lane, and the blocks that describe it for the value network.
    pub(super) fn describe_by_colour(
        &mut self,
        conditions: &Conditions,
        boards: &Children,
        mut use_board: impl FnMut(usize, usize, &Block, &ColourBlock),
    ) {
        let mut colours = ColourBlock { reached: [[0; _]; _], words: [[[0; _]; _]; _] };
        for chunk in chunks(boards) {
            self.triggers.search(conditions, boards, chunk.clone(), Scope::LatentOrBuried);
            let searched =
                Searched { conditions, boards, triggers: &self.triggers, start: chunk.start };
            for index in chunk {
                if index % MAX_LANES == 0 {
                    searched.describe_by_colour(index, &mut self.block, &mut colours);
                }
                use_board(index, index % MAX_LANES, &self.block, &colours);
            }
        }
    }
}

/// Divides the boards into chunks, each of which is rated in one go.
pub(super) fn chunks(boards: &Children) -> impl Iterator<Item = Range<usize>> + use<> {
    let count = boards.len;
    (0..count).step_by(CHUNK).map(move |start| start..count.min(start + CHUNK))
}

impl Evaluator {
    pub(crate) fn digging() -> Self {
        match &*weights::DIGGING {
            Weights::Linear(linear) => Self::Digging(linear.clone()),
            weights => weights.into(),
        }
    }

    /// Whether the values estimate a score. If not, they only rank boards.
    pub(crate) fn is_in_points(&self) -> bool {
        matches!(self, Self::Network(_) | Self::Guided(..) | Self::Digging(_))
    }

    pub(crate) fn move_policy(&self) -> Option<&MovePolicy> {
        match self {
            Self::Guided(_, policy) => Some(policy),
            _ => None,
        }
    }

    /// Writes the value of each board in the chunk. `values` has room for a whole vector past the last.
    pub(super) fn rate(
        &self,
        conditions: &Conditions,
        boards: &Children,
        chunk: Range<usize>,
        scratch: &mut Scratch,
        values: &mut [u16],
    ) {
        match self {
            Self::Classic(classic) => {
                if let Some(scope) = classic.scope() {
                    scratch.triggers.search(conditions, boards, chunk.clone(), scope);
                }
                classic.rate(conditions, boards, chunk, &scratch.triggers, values);
            }
            Self::Linear(linear) | Self::Digging(linear) => {
                scratch.describe(conditions, boards, chunk, Detail::Basic, |at, block| {
                    linear.rate(conditions.level, block, &mut values[at..]);
                })
            }
            Self::Network(network) | Self::Guided(network, _) => {
                scratch.describe(conditions, boards, chunk, network.detail(), |at, block| {
                    network.rate(conditions.level, block, &mut values[at..]);
                })
            }
        }
    }
}
