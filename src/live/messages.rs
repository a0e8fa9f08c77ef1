//! The events that the bot and the coach take in, and the actions that they ask for. Times count
//! from the start of the session.

use crate::devices::keys::Button;
use crate::planner::{Budget, Plan, PlanError, Planner, Position};
use crate::puyo::{Board, Chain, Pair, Placement};
use crate::session::{End, Search, Timings, TurnRecord};
use crate::tracker::Cause;
use crate::tracker::Finding;
use crate::tracker::Loss;
use crate::vision::{Reading, VersusReading};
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

/// When a session is over. With neither limit, it goes on until it is stopped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub pairs: Option<usize>,
    pub rounds: Option<usize>,
}

impl Limits {
    pub(crate) fn pairs(pairs: Option<usize>) -> Self {
        Self { pairs, rounds: None }
    }

    pub(super) fn are_reached_by(self, totals: &End) -> bool {
        let rounds = totals.rounds.map_or(0, |rounds| rounds.wins + rounds.losses);
        self.pairs.is_some_and(|limit| totals.pairs >= limit)
            || self.rounds.is_some_and(|limit| rounds >= limit)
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
        // Against an opponent, no one knows how long a chain there will be time for.
        let top = usize::from(position.versus.is_none());
        let (plan, outlooks) =
            planner.plan_with_outlooks(position, budget, enough, top, Self::SAMPLES)?;
        let expected = outlooks.first().map(|outlook| outlook.rounded());
        Ok(Self::of(position, plan, expected))
    }

    /// With no `expected` chain, it is the longest that lies ready after the move.
    pub(super) fn of(position: &Position, plan: Plan, expected: Option<Chain>) -> Self {
        let Position { board, pairs, rules, .. } = position;
        let ready = || board.after(pairs[0], plan.placement, rules).0.potential(rules);
        Self { expected: expected.unwrap_or_else(ready), plan, took: Duration::ZERO }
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
        let Self {
            plan: Plan { placement, nodes, fires, mut ranking, win_chances },
            expected,
            took,
        } = self;
        ranking.truncate(RANKS_LOGGED);
        let Position { pairs, allowed, garbage, waited, versus, .. } = position;
        let win_chance = win_chances.first().copied();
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
            search: Search {
                pairs,
                allowed,
                nodes,
                garbage,
                waited,
                fires,
                expected,
                ranking,
                versus,
                win_chance,
            },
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
        versus: Option<Box<VersusReading>>,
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
    /// In a versus game, what matters most, in a few words each.
    pub alerts: Vec<String>,
    pub win_chance: Option<f32>,
    /// The garbage over the player's field.
    pub incoming: u32,
}

impl Hint {
    /// The move of a turn that the bot has played.
    #[cfg(feature = "desktop")]
    pub(crate) fn of(&TurnRecord { board, placement, ref search, .. }: &TurnRecord) -> Self {
        let &Search { fires, expected, win_chance, .. } = search;
        let incoming = search.versus.as_ref().map_or(0, |situation| situation.tray().total());
        let (pairs, alerts) = (search.pairs.clone(), Vec::new());
        Self { board, pairs, placement, fires, expected, alerts, win_chance, incoming }
    }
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
    /// The opponent has just lost. With that come the totals so far.
    Won(End),
    GameOver,
    Restarting,
}

impl Waiting {
    /// With no loss, the game was won.
    pub(super) fn game_ended(loss: Option<Loss>, totals: End) -> Self {
        loss.map_or(Self::Won(totals), |loss| Self::Lost(loss, totals))
    }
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
            Self::Won(_) => "the round is won; start the next one",
            Self::GameOver => "the field is full; start a new game",
            Self::Restarting => "the next game is being started",
        })
    }
}
