//! The events that the bot and the coach take in, and the actions that they ask for. Times count
//! from the start of the session.

use crate::devices::keys::Button;
use crate::planner::{Budget, Plan, PlanError, Planner, Position};
use crate::puyo::{Board, Chain, Pair, Placement};
use crate::session::{End, Search, Timings, TurnRecord};
use crate::tracker::Cause;
use crate::tracker::Finding;
use crate::tracker::Loss;
use crate::vision::Reading;
use std::fmt;
use std::time::Duration;

/// The pairs that the planner is shown. A third is known only after NEXT has moved, which is too late
/// to think ahead.
pub(super) const PAIRS_SHOWN: usize = 2;
/// How many of the planner's best moves go in the log.
const RANKS_LOGGED: usize = 5;

/// The bot or the coach: takes in what is seen, and decides what to do.
pub(crate) trait Player {
    /// Takes in something that happened at `at`, and says what to do.
    fn handle(&mut self, at: Duration, event: Event) -> Vec<Action>;
    fn is_done(&self) -> bool;
    fn totals(&self) -> End;
    /// Reports what it has held back, as the session ends.
    fn finish(&mut self) -> Vec<Report> {
        Vec::new()
    }
}

/// A plan, and the chain that it is heading for.
#[derive(Clone)]
pub(crate) struct Advice {
    pub plan: Plan,
    pub expected: Chain,
    /// How long the search ran.
    pub took: Duration,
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
        let (plan, outlooks) =
            planner.plan_with_outlooks(position, budget, enough, 1, Self::SAMPLES)?;
        Ok(Self { plan, expected: outlooks[0].rounded(), took: Duration::ZERO })
    }

    /// A turn's line of the log, as far as it is known once the move is chosen. The turn `began`,
    /// the vote on its board began when it was `noticed`, and it is `now`.
    pub(super) fn record(
        self,
        position: Position,
        finding: Finding,
        signal: Cause,
        [began, noticed, now]: [Duration; 3],
    ) -> TurnRecord {
        let since_began = |at: Duration| at.saturating_sub(began).as_millis() as u64;
        let Self { plan: Plan { placement, nodes, fires, mut ranking }, expected, took } = self;
        ranking.truncate(RANKS_LOGGED);
        let Position { pairs, allowed, garbage, .. } = position;
        TurnRecord {
            turn: 0,
            pair: pairs[0],
            placement,
            played: None,
            signal,
            last: finding.last,
            read: finding.read.rows(),
            predicted: finding.predicted,
            resync: finding.resync,
            board: finding.board,
            search: Search { pairs, allowed, nodes, garbage, fires, expected, ranking },
            pressed: Vec::new(),
            timings: Timings {
                began_ms: began.as_millis() as u64,
                read_ms: since_began(noticed) + finding.watched_ms,
                planned_ms: since_began(now),
                search_ms: took.as_millis() as u64,
            },
            observations: Vec::new(),
            waits: Vec::new(),
        }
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
    /// The pause after the previous tap's release.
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
    /// Presses the keys that start the next game.
    Restart,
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
    Hint(Box<Hint>),
}

/// Where to put the falling pair.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hint {
    pub board: Board,
    /// The falling pair first.
    pub pairs: Vec<Pair>,
    pub placement: Placement,
    pub fires: Chain,
    pub expected: Chain,
}

/// Why no keys are being pressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    Pair,
    Next,
    Focus,
    Window(String),
    /// The game that was being played has just been lost. With the loss come the totals so far.
    Lost(Loss, End),
    GameOver,
    Restarting,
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
            Self::Lost(loss, _) => return write!(f, "the game is lost: {loss}"),
            Self::GameOver => "the field is full; start a new game",
            Self::Restarting => "the next game is being started",
        })
    }
}
