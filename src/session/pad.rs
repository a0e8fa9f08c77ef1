//! The lines of a log of Puzzle & Dragons.

use super::record::FORMAT;
use super::store::LogHeader;
use super::{LogOf, Timings};
use crate::FormatError;
use crate::pad::{Board, Request, Route};
use crate::profile::pad::PadProfile;
use crate::profile::puyo::GameName;
use serde::{Deserialize, Serialize};

/// It is raised whenever the solver comes to choose other routes.
const SOLVER: u32 = 3;

pub(crate) type PadLog = LogOf<PadHeader>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PadHeader {
    format: String,
    version: u32,
    game: GameName,
    /// The version of the program that played.
    rensaku: String,
    /// Logs of the first solver don't have this key.
    solver: Option<u32>,
    /// RFC 3339.
    pub started: String,
    pub profile: PadProfile,
    pub request: Request,
    /// With a time limit, a search can't be repeated.
    pub time_ms: Option<u64>,
    /// The routes were only shown.
    pub hint: bool,
}

impl PadHeader {
    pub(crate) fn new(
        profile: PadProfile,
        request: Request,
        time_ms: Option<u64>,
        hint: bool,
    ) -> Self {
        let (format, rensaku) = (FORMAT.into(), env!("CARGO_PKG_VERSION").into());
        Self {
            format,
            version: 1,
            game: GameName::Pad,
            rensaku,
            solver: Some(SOLVER),
            started: String::new(),
            profile,
            request,
            time_ms,
            hint,
        }
    }

    /// Whether the solver would choose the logged routes again.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.time_ms.is_none() && self.solver == Some(SOLVER)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drag {
    /// Counts from 0.
    pub turn: usize,
    pub board: Board,
    pub route: Route,
    /// Without skyfall.
    pub combos: usize,
    /// Whether the board was the planned one as the orb was let go. `None` for a hint.
    pub as_planned: Option<bool>,
    pub timings: Timings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PadEnd {
    pub boards: usize,
    pub combos: usize,
    pub max_combos: usize,
    /// Drags that didn't go as planned.
    pub misdrops: usize,
}

impl PadEnd {
    pub(crate) fn add(&mut self, drag: &Drag) {
        self.boards += 1;
        self.combos = self.combos.saturating_add(drag.combos);
        self.max_combos = self.max_combos.max(drag.combos);
        self.misdrops += usize::from(drag.as_planned == Some(false));
    }
}

impl PadLog {
    /// The totals are added up from the turns, so that a log that was cut short has them too.
    pub(crate) fn totals(&self) -> PadEnd {
        let mut totals = PadEnd::default();
        self.turns.iter().for_each(|drag| totals.add(drag));
        totals
    }
}

impl LogHeader for PadHeader {
    const GAME: GameName = GameName::Pad;
    type Turn = Drag;
    type End = PadEnd;

    fn check(&self) -> Result<(), FormatError> {
        self.request.check()
    }

    fn check_turn(drag: &Drag) -> Result<(), FormatError> {
        drag.board
            .dragged(&drag.route)
            .map(drop)
            .map_err(|error| FormatError::new(error.to_string()))
    }
}

impl std::fmt::Display for PadEnd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let &Self { boards, combos, max_combos, misdrops } = self;
        let mean = combos as f64 / boards.max(1) as f64;
        write!(
            f,
            "boards {boards}, mean combos {mean:.2}, most combos {max_combos}, drags not as planned {misdrops}"
        )
    }
}
