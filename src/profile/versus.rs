//! The part of a profile that a versus game adds: where the opponent is, and how garbage works.

use crate::devices::keys::Key;
use crate::files::toml::{FormatError, require};
use crate::puyo::versus::VersusRules;
use crate::vision::{Layout, Rect};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VersusScreen {
    #[serde(default)]
    pub garbage: VersusRules,
    pub opponent_field: Rect,
    #[serde(default)]
    pub opponent_next: Vec<Rect>,
    #[serde(default)]
    pub reads_trays: bool,
    /// These three replace those of `[screen]`, in a game that looks different for two players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Vec<Rect>>,
    /// In place of the profile's `restart`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub next_round: Vec<Key>,
}

impl VersusScreen {
    /// For an opponent who was found in the same picture as the player. What no picture shows is
    /// kept from `known`.
    pub(crate) fn of(opponent: &Layout, known: Option<&Self>) -> Self {
        Self {
            garbage: known.map_or_else(VersusRules::default, |known| known.garbage),
            opponent_field: opponent.field,
            opponent_next: opponent.next.clone(),
            reads_trays: known.is_some_and(|known| known.reads_trays),
            size: None,
            field: None,
            next: None,
            next_round: known.map(|known| known.next_round.clone()).unwrap_or_default(),
        }
    }

    /// The player's layout and the opponent's. `solo` is the profile's `[screen]`.
    pub(crate) fn layouts(&self, solo: &Layout) -> [Layout; 2] {
        let size = self.size.unwrap_or(solo.size);
        let next = self.next.clone().unwrap_or_else(|| solo.next.clone());
        [
            (self.field.unwrap_or(solo.field), next),
            (self.opponent_field, self.opponent_next.clone()),
        ]
        .map(|(field, next)| Layout { size, field, next, ..*solo })
    }

    pub(super) fn check(&self, solo: &Layout) -> Result<(), FormatError> {
        let [own, opponent] = self.layouts(solo);
        require(
            !own.next.is_empty() || solo.next.is_empty(),
            "`next` is empty; give the NEXT box",
        )?;
        require(
            own.field != opponent.field,
            "`opponent_field` is the player's own; give the other",
        )?;
        require(self.next_round.len() <= 16, "`next_round` has more than 16 keys; shorten it")
    }
}
