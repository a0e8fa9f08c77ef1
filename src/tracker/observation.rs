//! What the tracker is given and what it concludes, in the form that logs store.

use crate::files::text::typed_by_name;
use crate::puyo::Cell;
use crate::puyo::{Chain, Pair, Placement};
use crate::vision::Picture;
use crate::vision::turn::Signal;
use serde::{Deserialize, Serialize};

/// Why the board was not as predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Resync {
    /// The last pair came down somewhere else.
    Misdrop,
    Garbage,
    /// There was no prediction: play began here, or someone else placed the last pair.
    Joined,
    /// The picture steadily showed something that no placement or garbage explains.
    Unexplained,
}

typed_by_name!(Resync, "resync");

/// Where a pair was found to have come down, and the chain that it fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Landing {
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub chain: Chain,
}

/// What is known, besides the picture, when the tracker looks at the field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Look {
    /// How long the vote has run.
    pub watched_ms: u64,
    /// An answer is needed now.
    pub late: bool,
    /// The first and last column that the falling pair may be in, and the lowest row.
    pub pair_columns: [usize; 2],
    pub pair_floor: usize,
}

impl Look {
    /// Whether this cell may hold the falling pair. The pair's lower edge may be read as garbage, but
    /// only with the pair above it.
    pub(super) fn may_show_pair(&self, picture: &Picture, x: usize, y: usize) -> bool {
        let garbage = picture.get(x, y) == Some(Cell::Garbage)
            && matches!(picture.get(x, y + 1), Some(Cell::Empty | Cell::Garbage))
            && y <= picture.height(x);
        (self.pair_columns[0]..=self.pair_columns[1]).contains(&x)
            && y >= self.pair_floor
            && !garbage
    }
}

/// All that the tracker was given when it settled on a board, so that it can be run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Observation {
    /// Nothing was known of the board.
    #[serde(rename = "afresh", default, skip_serializing_if = "std::ops::Not::not")]
    pub first: bool,
    /// The pair that had fallen since the observation before, and where it was meant to go.
    #[serde(rename = "flight")]
    pub last_move: Option<(Pair, Option<Placement>)>,
    #[serde(flatten)]
    pub look: Look,
    pub frames: usize,
    /// The rows as voted. A log leaves them out where they are the turn's `read`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<Vec<String>>,
    /// The same rows with `?` where the vote was close, if there is such a cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub safe: Option<Vec<String>>,
}

/// How a pair was noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Cause {
    Background,
    Change,
    Spawn,
    /// It was already falling.
    Sighted,
}

typed_by_name!(Cause, "signal");

impl From<Signal> for Cause {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::Background => Self::Background,
            Signal::Change => Self::Change,
            Signal::Spawn => Self::Spawn,
        }
    }
}
