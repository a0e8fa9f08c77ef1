//! The classic planner's four evaluators.

use super::trigger::{Scope, Triggers};
use crate::planner::children::Children;
use crate::planner::conditions::Conditions;
use crate::puyo::WIDTH;
use crate::puyo::lanes::{self, Fields, Lanes};
use fearless_simd::{Simd, dispatch, prelude::*};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Classic {
    /// The sum over pieces of their same-coloured neighbours, squared.
    Links,
    /// `Connections`, plus twice the heights of the outer columns and once those next to them.
    Valley,
    /// `Valley`, plus 10 for each link of the longest chain that one more piece sets off.
    Trigger,
    /// As `Trigger`, counting only chains whose pops are all of 4 or 5 pieces.
    Tidy,
}

impl Classic {
    pub(super) fn scope(self) -> Option<Scope> {
        match self {
            Self::Links | Self::Valley => None,
            Self::Trigger => Some(Scope::OnePiece),
            Self::Tidy => Some(Scope::OnePieceTidy),
        }
    }

    pub(super) fn rate(
        self,
        conditions: &Conditions,
        boards: &Children,
        chunk: Range<usize>,
        triggers: &Triggers,
        values: &mut [u16],
    ) {
        dispatch!(conditions.level, simd => self.rate_with(simd, conditions, boards, chunk, triggers, values));
    }

    #[inline(always)]
    fn rate_with<S: Simd>(
        self,
        simd: S,
        conditions: &Conditions,
        boards: &Children,
        chunk: Range<usize>,
        triggers: &Triggers,
        values: &mut [u16],
    ) {
        for at in chunk.clone().step_by(lanes::count::<S>()) {
            let fields = boards.fields(simd, at);
            let mut value = squared_neighbours(&fields, conditions.physics.pop_rows);
            if self != Self::Links {
                value +=
                    (fields.height(0) + fields.height(5)) * 2 + fields.height(1) + fields.height(4);
            }
            if self.scope().is_some() {
                let mut longest = lanes::splat(simd, 0);
                for x in 0..WIDTH {
                    longest = longest.max(triggers.get(simd, x, 1, at - chunk.start)[0]);
                }
                value += longest * 10;
            }
            lanes::store::<S>(value, values, at);
        }
    }
}

/// Nothing pops on these boards, so a piece has at most two equal neighbours. One counts 1, and
/// two count 4.
#[inline(always)]
fn squared_neighbours<S: Simd>(fields: &Fields<S>, pop_rows: u16) -> Lanes<S> {
    let connections = fields.connections(pop_rows);
    let mut sum = lanes::total::<S>(&connections.degrees().0) * 3;
    for x in 0..WIDTH {
        sum += connections.connected(x).count_ones();
    }
    sum
}
