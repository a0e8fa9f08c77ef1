//! Setting up a search: choosing a preset by name or file, and changing its settings.

use super::{Cell, Error, Goal, Most, Orb, Request, RequestError};
use crate::files::toml::FormatError;
use crate::files::{FileError, folders};
use serde_json::{Map, Value, json};

macro_rules! built_in {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../config/pad/", $name, ".toml")))),+]
    };
}

pub(crate) const BUILT_IN: [(&str, &str); 8] =
    built_in!("combos", "easy", "rainbow", "rows", "fours", "box", "heal", "clear");

/// The preset that is used when none is named.
pub(crate) const DEFAULT: &str = "combos";

/// Loads the user's own preset of that name, else the built-in one, else the file at that path.
pub(crate) fn load(name: &str) -> Result<Request, FileError> {
    folders::load_named("pad-preset", name, &BUILT_IN, Request::from_toml)
}

/// Changes to a request, with the meanings of [`Request`]'s fields. A list is added to the request's
/// own list, `true` turns a setting on, and any other value replaces the request's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    pub want: Vec<Goal>,
    pub if_possible: bool,
    pub most: Option<Most>,
    pub priority: Vec<(Orb, i32)>,
    pub min_match: Option<usize>,
    pub unmatchable: Vec<Orb>,
    pub bombs: bool,
    pub diagonals: bool,
    pub start: Option<Cell>,
    pub blocked: Vec<Cell>,
    pub turn_cost: Option<usize>,
    pub skyfall: Option<u32>,
    pub seed: Option<u64>,
    pub max_moves: Option<usize>,
    pub exact: bool,
    pub beam_width: Option<usize>,
}

/// A fault in the JSON fields that change a request.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FieldError {
    #[error("`{key}`: {cause}")]
    Unreadable { key: String, cause: serde_json::Error },
    #[error(transparent)]
    Setting(#[from] FormatError),
}

impl Request {
    /// The request with `changes`. Fails if a setting is then out of range.
    pub(crate) fn changed(mut self, changes: Changes) -> Result<Self, Error> {
        self.want.extend(changes.want);
        self.priority.extend(changes.priority);
        self.unmatchable.extend(changes.unmatchable);
        self.blocked.extend(changes.blocked);
        self.if_possible |= changes.if_possible;
        self.bombs |= changes.bombs;
        self.diagonals |= changes.diagonals;
        self.exact |= changes.exact;
        self.most = changes.most.unwrap_or(self.most);
        self.min_match = changes.min_match.unwrap_or(self.min_match);
        self.turn_cost = changes.turn_cost.unwrap_or(self.turn_cost);
        self.skyfall = changes.skyfall.unwrap_or(self.skyfall);
        self.seed = changes.seed.unwrap_or(self.seed);
        self.start = changes.start.or(self.start);
        self.max_moves = changes.max_moves.or(self.max_moves);
        self.beam_width = changes.beam_width.or(self.beam_width);
        self.check().map_err(RequestError::Setting)?;
        Ok(self)
    }

    /// The request with its settings replaced by JSON fields that have a preset's keys. Other
    /// fields, and null values, are ignored.
    pub(crate) fn with_fields(&self, fields: Map<String, Value>) -> Result<Self, FieldError> {
        let (mut merged, mut request) = (json!(self), self.clone());
        for (key, value) in fields {
            if merged.get(&key).is_some() && key != "version" && !value.is_null() {
                merged[&key] = value;
                // The request is read again after each field, so that an error names the right one.
                request = serde_json::from_value(merged.clone())
                    .map_err(|cause| FieldError::Unreadable { key, cause })?;
            }
        }
        request.check()?;
        Ok(request)
    }
}
