//! The lines of a log.

use crate::devices::keys::Button;
use crate::files::is_zero;
use crate::planner::{Position, Settings};
use crate::profile::Profile;
use crate::puyo::versus::Situation;
use crate::puyo::{Board, Chain, Moves, Pair, Placement, Rules};
use crate::tracker::Cause;
use crate::tracker::Finding;
use crate::tracker::{Landing, Loss, Observation, Resync};
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};
use std::fmt;

pub(super) const FORMAT: &str = "rensaku session";
/// Version 2 added the opponent. A solo game's log is still written as version 1.
pub(super) const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    /// The version of the program that played.
    pub rensaku: String,
    /// RFC 3339.
    pub started: String,
    pub profile: Profile,
    pub settings: Settings,
    /// The rules that the planner was given, as worked out from the profile.
    #[serde(with = "crate::puyo::StoredRules")]
    pub rules: Rules,
    /// A person played, and the logged moves were only advice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hint: bool,
}

impl Header {
    pub(crate) fn new(started: String, profile: Profile, settings: Settings, rules: Rules) -> Self {
        let rensaku = env!("CARGO_PKG_VERSION").into();
        let (format, version) = (FORMAT.into(), if profile.versus.is_some() { VERSION } else { 1 });
        Self { format, version, rensaku, started, profile, settings, rules, hint: false }
    }
}

/// What the planner was asked, and how much search it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Search {
    /// The falling pair first.
    pub pairs: Vec<Pair>,
    pub allowed: Moves,
    /// As a node budget, this repeats the search.
    pub nodes: u64,
    /// The pieces of garbage that it expected for each hundred pairs.
    pub garbage: u32,
    /// The latest turns in a row that started on a field at least half full.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub waited: u32,
    /// The chain that the move fires.
    pub fires: Chain,
    /// The chain that the board was heading for.
    pub expected: Chain,
    /// The best few moves, best first.
    pub ranking: Vec<Placement>,
    /// In a versus game, the opponent and the trays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versus: Option<Situation>,
    /// With a versus preset, the chance of winning after the move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Press {
    pub key: Button,
    /// After the turn began.
    pub ms: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timings {
    /// When the turn began, after the session did.
    pub began_ms: u64,
    /// When the board was known, after the turn began.
    pub read_ms: u64,
    /// When the move was known, after the turn began.
    pub planned_ms: u64,
    /// How long the search ran, most of it usually before the turn.
    pub search_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TurnRecord {
    /// Counts from 0.
    pub turn: usize,
    pub pair: Pair,
    /// As planned.
    #[serde(flatten)]
    pub placement: Placement,
    /// In a session of hints, where the player put the pair, if that was seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<Placement>,
    pub signal: Cause,
    /// What became of the pair before.
    pub last: Option<Landing>,
    /// The visible rows as voted, with `?` where unsure. The falling pair may be among them.
    pub read: Vec<String>,
    pub predicted: Option<Board>,
    pub resync: Option<Resync>,
    /// The board that was planned on.
    pub board: Board,
    pub search: Search,
    pub pressed: Vec<Press>,
    pub timings: Timings,
    /// What the tracker was given since the previous turn. The last is this turn's, and any others
    /// are of pairs that weren't played.
    #[serde(rename = "glances", default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<Observation>,
    /// Why play stood still since the turn before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<String>,
}

impl TurnRecord {
    /// The last observation's rows are this turn's `read`, so they are not stored twice.
    pub(crate) fn set_observations(&mut self, observations: Vec<Observation>) {
        self.observations = observations;
        self.observations.last_mut().into_iter().for_each(|last| last.read = None);
    }

    pub(crate) fn position(&self, rules: Rules) -> Position {
        let Search { pairs, allowed, garbage, waited, versus, .. } = &self.search;
        Position {
            allowed: *allowed,
            garbage: *garbage,
            waited: *waited,
            versus: versus.clone(),
            ..Position::under(rules.surviving(&self.board), self.board, pairs)
        }
    }
}

/// A session's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct End {
    pub pairs: usize,
    pub misdrops: usize,
    /// Turns on which the board differed from a prediction, misdrops and garbage included.
    pub resyncs: usize,
    /// Of those, the ones that nothing explains. A misdrop may hide among them.
    pub unexplained: usize,
    pub max_chain: u32,
    /// By Tsu's scoring, whatever the game shows.
    pub score: u64,
    /// The last game was lost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lost: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub killed_by_garbage: bool,
    /// In a versus session.
    #[serde(flatten)]
    pub rounds: Option<Rounds>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rounds {
    pub wins: usize,
    pub losses: usize,
}

impl End {
    /// Before the first turn of a session with this profile.
    pub(crate) fn at_start(profile: &Profile) -> Self {
        Self { rounds: profile.versus.as_ref().map(|_| Rounds::default()), ..Self::default() }
    }

    /// Adds what the tracker found at the start of a turn.
    pub(crate) fn count(&mut self, finding: &Finding) {
        if let Some(resync) = finding.resync {
            tracing::debug!(%resync, read = finding.read.rows().join("/"), predicted = ?finding.predicted, "resync");
            self.resyncs += usize::from(resync != Resync::Joined);
            self.misdrops += usize::from(resync == Resync::Misdrop);
            self.unexplained += usize::from(resync == Resync::Unexplained);
        }
        finding.last.inspect(|last| self.add(last.chain));
    }

    /// With no loss, the game was won.
    pub(crate) fn end_game(&mut self, loss: Option<Loss>) {
        (self.lost, self.killed_by_garbage) =
            (loss.is_some(), loss.is_some_and(|it| it.by_garbage));
        if let Some(Rounds { wins, losses }) = &mut self.rounds {
            *if self.lost { losses } else { wins } += 1;
        }
    }

    pub(crate) fn add(&mut self, chain: Chain) {
        self.max_chain = self.max_chain.max(chain.links);
        self.score += u64::from(chain.score);
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pairs, misdrops, resyncs, max_chain, score, .. } = self;
        write!(
            f,
            "pairs {pairs}, misdrops {misdrops}, resyncs {resyncs}, longest chain {max_chain}, "
        )?;
        write!(f, "score {} by Tsu's rules", HumanCount(*score))?;
        self.rounds.map_or(Ok(()), |it| write!(f, ", wins {}, losses {}", it.wins, it.losses))
    }
}
