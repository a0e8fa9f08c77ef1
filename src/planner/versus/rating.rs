//! Rates the nodes of a versus search with the win network.

#![allow(clippy::needless_range_loop)]

use super::inputs::{self, Context, Horizons, INPUTS, LINKS, NODE_INPUTS, Prospects, SCORE};
use super::network::{FIRST, Row, WinNetwork};
use super::node::Node;
use crate::planner::beam::Beam;
use crate::planner::conditions::Conditions;
use crate::planner::eval::POINTS_PER_UNIT;
use crate::planner::eval::features::{self, Block, COUNT, Features};
use crate::planner::eval::network::Network;
use crate::puyo::Board;
use crate::puyo::lanes::MAX_LANES;
use crate::puyo::versus::{Situation, VersusRules};
use fearless_simd::dispatch;

/// The networks that a versus search runs.
#[derive(Clone, Copy)]
pub(crate) struct Networks<'a> {
    /// Its estimate for each field is one of the win network's inputs.
    pub solo: &'a Network,
    pub win: &'a WinNetwork,
}

/// All that the win network is given for one node.
#[derive(Clone)]
pub(crate) struct Inputs {
    pub values: [f32; INPUTS],
    /// It is added to the network's output.
    pub prior: f32,
}

/// Rates nodes in one situation.
pub(crate) struct Rater<'a> {
    pub(super) conditions: &'a Conditions,
    pub(super) context: Context<'a>,
    pub(super) horizons: Horizons,
    networks: Networks<'a>,
    shared_sums: [f32; FIRST],
    scales: [f32; COUNT],
}

#[inline(always)]
fn prospects(block: &Block, solo: &[u16], lane: usize, rules: VersusRules) -> Prospects {
    let points = f32::from(solo[lane]) * POINTS_PER_UNIT;
    Prospects::new(points, block.0[LINKS][lane], block.0[SCORE][lane], rules)
}

fn describe(
    board: &Board,
    solo: &Network,
    rules: VersusRules,
    conditions: &Conditions,
    beam: &mut Beam,
) -> (Features, Prospects) {
    let mut described = None;
    beam.describe_boards(conditions, solo, [board], |_, block, solo| {
        described = Some((block.of(0), prospects(block, solo, 0, rules)));
    });
    described.expect("one board makes one block")
}

impl<'a> Rater<'a> {
    pub(crate) fn new(
        networks: Networks<'a>,
        conditions: &'a Conditions,
        situation: &'a Situation,
        horizons: Horizons,
        beam: &mut Beam,
    ) -> Self {
        let (features, prospects) =
            describe(&situation.opponent.board, networks.solo, situation.rules, conditions, beam);
        let context = Context::new(situation, &conditions.rules, features, prospects);
        let shared_sums = networks.win.shared_sums(context.inputs(horizons));
        let mut scales = [0.0; COUNT];
        scales.iter_mut().zip(features::typical()).for_each(|(scale, size)| *scale = size.recip());
        Self { conditions, context, horizons, networks, shared_sums, scales }
    }

    /// The network's output for each node.
    pub(super) fn rate(&self, nodes: &[Node], beam: &mut Beam) -> Vec<f32> {
        let mut outputs = Vec::with_capacity(nodes.len());
        let mut rows: [Row; NODE_INPUTS] = [[0.0; MAX_LANES]; NODE_INPUTS];
        let (boards, rules) = (nodes.iter().map(|node| &node.board), self.context.situation.rules);
        beam.describe_boards(self.conditions, self.networks.solo, boards, |at, block, solo| {
            let nodes = &nodes[at..nodes.len().min(at + MAX_LANES)];
            let mut values: Row = [0.0; MAX_LANES];
            dispatch!(self.conditions.level, simd => {
                for feature in 0..COUNT {
                    for lane in 0..MAX_LANES {
                        rows[feature][lane] = inputs::scaled(block.0[feature][lane], self.scales[feature]);
                    }
                }
                for lane in 0..nodes.len() {
                    let (facts, prior) = self.context.facts(&nodes[lane], prospects(block, solo, lane, rules));
                    for fact in 0..facts.len() {
                        rows[COUNT + fact][lane] = facts[fact];
                    }
                    values[lane] = prior;
                }
                self.networks.win.add_outputs(simd, &self.shared_sums, &rows, nodes.len(), &mut values);
            });
            outputs.extend(&values[..nodes.len()]);
        });
        outputs
    }

    /// What `rate` gives the network for this node.
    pub(super) fn inputs(&self, node: &Node, beam: &mut Beam) -> Inputs {
        let (features, own) = describe(
            &node.board,
            self.networks.solo,
            self.context.situation.rules,
            self.conditions,
            beam,
        );
        let (facts, prior) = self.context.facts(node, own);
        let all = inputs::scaled_features(&features).chain(facts);
        let mut values = [0.0; INPUTS];
        let all = all.chain(self.context.inputs(self.horizons));
        values.iter_mut().zip(all).for_each(|(value, input)| *value = input);
        Inputs { values, prior }
    }
}
