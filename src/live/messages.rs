//! What the bot hears and says. Times count from the start of the session.

use crate::calibrate::keys::Button;
use crate::planner::{Budget, Plan, PlanError, Planner, Position};
use crate::puyo::Chain;
use crate::session::{End, TurnRecord};
use crate::vision::Reading;
use std::fmt;
use std::time::Duration;

/// A plan, and the chain that it is heading for.
#[derive(Clone)]
pub(crate) struct Advice {
    pub plan: Plan,
    pub expected: Chain,
}

impl Advice {
    /// Continuations behind the expected chain: a few, since it is only for show.
    const SAMPLES: usize = 3;

    pub(super) fn seek(
        planner: &mut Planner,
        position: &Position,
        budget: Budget,
        enough: &dyn Fn() -> bool,
    ) -> Result<Self, PlanError> {
        let plan = planner.plan_until(position, budget, enough)?;
        let samples = if enough() { 1 } else { Self::SAMPLES };
        let expected = planner.outlooks(position, &[plan.placement], samples)[0].rounded();
        Ok(Self { plan, expected })
    }
}

pub(crate) enum Event {
    /// A frame, read, and whether the game had the focus.
    Sight {
        reading: Reading,
        focused: bool,
    },
    /// No frame can be had, for this reason.
    Blind(String),
    Planned {
        job: u64,
        plan: Result<Advice, PlanError>,
        took: Duration,
    },
    /// When each key of a command went down. Fewer than were asked for means that the focus went.
    Pressed {
        job: u64,
        times: Vec<(Button, Duration)>,
    },
}

/// One press and release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tap {
    pub button: Button,
    /// After the release of the tap before.
    pub wait: Duration,
    pub hold: Duration,
}

#[derive(Debug)]
pub(crate) enum Command {
    Tap {
        job: u64,
        taps: Vec<Tap>,
    },
    /// Holds Down until the next command.
    Drop {
        job: u64,
    },
    Release,
}

pub(crate) enum Action {
    /// Plan this position, and give up any earlier one.
    Think {
        job: u64,
        position: Position,
    },
    /// Answer with what has been found so far.
    Hurry,
    Keys(Command),
    Report(Report),
}

/// For the log and the terminal.
pub(crate) enum Report {
    /// A pair has been steered and dropped. With it come the totals so far.
    Turn(Box<TurnRecord>, End),
    Waiting(Waiting),
}

/// Why no keys are being pressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    Pair,
    Next,
    Focus,
    Window(String),
    GameOver,
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pair => "no pair is falling; start the game, or take it off pause",
            Self::Next => {
                "no pairs show in NEXT; start the game, or check the profile with `rensaku read`"
            }
            Self::Focus => "the game's window doesn't have the focus; click it",
            Self::Window(cause) => cause,
            Self::GameOver => "the field is full; start a new game",
        })
    }
}
