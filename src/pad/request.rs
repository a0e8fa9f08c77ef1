//! What a search should find, and under which constraints. A preset file is a request in TOML.

use super::{Cell, Goal, Orb, Rules};
use crate::files::text::typed_by_name;
use crate::files::toml::{self, FormatError, require, within};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const VERSION: i64 = 1;
/// No search goes further than this many moves.
pub(crate) const MAX_MOVES: usize = 200;
pub(super) const MAX_GOALS: usize = 8;

/// What to get the most of, once the goals are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Most {
    /// Combos, each counted by its kind's priority.
    #[default]
    Combos,
    /// Orbs cleared, each counted by its kind's priority.
    Orbs,
    /// Nothing: the shortest route that meets the goals wins.
    Nothing,
}

typed_by_name!(Most, "`most` value");

/// Goals, constraints and limits. The default seeks the most combos, then the fewest moves.
///
/// Routes are ranked by how much of `want` they meet, then by `most`, then by skyfall if it is
/// asked for, and last by their moves and turns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    version: u32,
    /// Up to 8 goals.
    pub want: Vec<Goal>,
    /// Whether a goal that the board can't meet is left out, instead of being an error.
    pub if_possible: bool,
    /// What to get the most of.
    pub most: Most,
    /// What a combo or an orb of a kind counts for, from -9 to 9. Kinds not listed count 1.
    pub priority: BTreeMap<Orb, i32>,
    /// 3, 4 or 5. See [`Rules`].
    pub min_match: usize,
    /// See [`Rules`].
    pub unmatchable: Vec<Orb>,
    /// See [`Rules`].
    pub bombs: bool,
    /// Whether a step may be diagonal.
    pub diagonals: bool,
    /// The cell at which the route must begin.
    pub start: Option<Cell>,
    /// Cells that the route may not touch. Their orbs still match and fall.
    pub blocked: Vec<Cell>,
    /// The moves that one turn of the finger is as bad as, up to 9.
    pub turn_cost: usize,
    /// Samples of random skyfall, up to 100,000. With any, the route with the most expected combos
    /// wins among those that are otherwise as good.
    pub skyfall: u32,
    /// The seed of the skyfall.
    pub seed: u64,
    /// The longest route, up to 200.
    pub max_moves: Option<usize>,
    /// Whether to prove the best route.
    pub exact: bool,
    /// Boards that the beam keeps at each step. With a time limit, it is the most that it keeps.
    pub beam_width: Option<usize>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            version: VERSION as u32,
            want: Vec::new(),
            if_possible: false,
            most: Most::Combos,
            priority: BTreeMap::new(),
            min_match: 3,
            unmatchable: Vec::new(),
            bombs: true,
            diagonals: false,
            start: None,
            blocked: Vec::new(),
            turn_cost: 0,
            skyfall: 0,
            seed: 0,
            max_moves: None,
            exact: false,
            beam_width: None,
        }
    }
}

impl Request {
    /// Reads the text of a preset file.
    pub fn from_toml(source: &str) -> Result<Self, FormatError> {
        let request: Self = toml::parse(source, VERSION)?;
        request.check()?;
        Ok(request)
    }

    /// The rules under which its routes are played.
    pub fn rules(&self) -> Rules {
        Rules {
            min_match: self.min_match,
            unmatchable: self.unmatchable.clone(),
            bombs: self.bombs,
        }
    }

    /// Fails if a setting is out of range, whatever the board.
    pub(crate) fn check(&self) -> Result<(), FormatError> {
        require(self.want.len() <= MAX_GOALS, "there are over 8 goals; leave some out")?;
        require(
            self.most != Most::Nothing || !self.want.is_empty(),
            "with `most` as nothing there must be a goal; add one, such as combos:7",
        )?;
        self.priority.values().try_for_each(|&weight| within("priority", weight, -9..=9))?;
        within("min_match", self.min_match, 3..=5)?;
        within("turn_cost", self.turn_cost, 0..=9)?;
        within("skyfall", self.skyfall, 0..=100_000)?;
        within("max_moves", self.max_moves.unwrap_or(1), 1..=MAX_MOVES)?;
        within("beam_width", self.beam_width.unwrap_or(1), 1..=8_000_000)
    }

    pub(super) fn weight(&self, orb: Orb) -> i32 {
        if self.most == Most::Nothing { 0 } else { self.priority.get(&orb).copied().unwrap_or(1) }
    }
}
