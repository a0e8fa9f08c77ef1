//! Presets: how the planner searches, as a TOML file.

use super::Reward;
use super::children::MAX_BOARDS;
use crate::files::text::typed_by_name;
use crate::files::toml::{self, FormatError, require, within};
use serde::{Deserialize, Serialize};

/// Version 2 added the `[versus]` table, 3 added `moves` and the evaluator `score`, 4 added `value_cost`,
/// and 5 added `[solo]` and the evaluator `length`. A preset is stored as the first version that holds it.
const VERSION: i64 = 5;
/// The widest beam of a versus search.
const WIDEST_VERSUS: usize = 64;

pub(crate) const BUILT_IN: [(&str, &str); 11] = [
    ("classic", include_str!("../../config/classic.toml")),
    ("linear", include_str!("../../config/linear.toml")),
    ("instant", include_str!("../../config/instant.toml")),
    ("fast", include_str!("../../config/fast.toml")),
    ("default", include_str!("../../config/default.toml")),
    ("max", include_str!("../../config/max.toml")),
    ("versus", include_str!("../../config/versus.toml")),
    ("beginner", include_str!("../../config/levels/beginner.toml")),
    ("casual", include_str!("../../config/levels/casual.toml")),
    ("club", include_str!("../../config/levels/club.toml")),
    ("expert", include_str!("../../config/levels/expert.toml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum EvaluatorName {
    Links,
    Valley,
    Trigger,
    Tidy,
    Linear,
    Network,
    /// The network as trained for the length of a chain, not its score.
    Long,
    /// The network of detailed features, with its move policy.
    Score,
    /// As `Score`, but trained for the length of a chain.
    Length,
}

typed_by_name!(EvaluatorName, "evaluator");

/// How the planner searches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredPreset", into = "StoredPreset")]
pub struct Preset {
    pub(crate) evaluator: EvaluatorName,
    /// A chain worth this many points is fired at once.
    pub(crate) fire_at: u32,
    /// A chain of this many links is fired at once too.
    pub(crate) fire_chain: Option<u32>,
    /// Boards kept at each step of a beam.
    pub(super) width: usize,
    /// The moves that are made for each board kept, if the evaluator has a move policy to choose them.
    pub(super) moves: Option<f32>,
    /// Chains this short may be spent on tidying the field.
    pub(super) tidy_links: u32,
    /// Placements to simulate for a move, where no other limit is given.
    pub(super) nodes: Option<u64>,
    /// With this, the value network plays the games that it knows. Each board that it rates counts as this many nodes.
    pub(super) value_cost: Option<u64>,
    pub(super) solo: Option<SoloRace>,
    pub(super) method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Vote(Vote),
    Race(Race),
    Versus(VersusSearch),
}

/// A preset as files and logs hold it, unchecked. Results files hold a fingerprint of this form as
/// JSON, so its keys, their order and its nulls must stay.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPreset {
    version: i64,
    evaluator: EvaluatorName,
    fire_at: u32,
    fire_chain: Option<u32>,
    width: usize,
    tidy_links: u32,
    nodes: Option<u64>,
    vote: Option<Vote>,
    race: Option<Race>,
    #[serde(skip_serializing_if = "Option::is_none")]
    versus: Option<VersusSearch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solo: Option<SoloRace>,
}

/// The classic method: each continuation votes for the first move of its longest chain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vote {
    pub continuations: usize,
}

/// Candidate moves are played out on the same continuations, and drop out as they fall behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Race {
    pub candidates: usize,
    /// Sampled pairs in a continuation.
    pub depth: usize,
    /// Rollouts in each round, shared by the candidates still running.
    pub round: usize,
    /// A candidate drops out when it trails by this many standard errors.
    pub margin: f32,
    /// See [`Reward`].
    discount: f32,
    #[serde(default)]
    favour_length: f32,
    #[serde(default)]
    aim: u32,
    /// The points taken off a candidate, times its chance of losing within the next few pairs.
    #[serde(default)]
    pub death_cost: f32,
}

/// The race for the usual solo game. Its keys stand in for those of the preset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SoloRace {
    pub evaluator: EvaluatorName,
    pub width: usize,
    pub moves: Option<f32>,
    pub nodes: u64,
    /// On a nearly full field, this share of a move's worth in the value search is added to its worth in the race.
    #[serde(default)]
    pub value_weight: f32,
    /// After this many turns on a field that is at least half full, each further turn makes waiting cost more.
    pub patience: Option<u32>,
    pub race: Race,
}

impl SoloRace {
    fn check(self) -> Result<(), FormatError> {
        check_beam(self.width, self.moves)?;
        within("value_weight", self.value_weight, 0.0..=10.0)?;
        self.race.check()
    }
}

fn check_beam(width: usize, moves: Option<f32>) -> Result<(), FormatError> {
    within("width", width, 1..=MAX_BOARDS)?;
    within("moves", moves.unwrap_or(1.0), 1.0..=22.0)
}

/// Moves are ranked by their chance of beating an opponent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VersusSearch {
    pub candidates: usize,
    /// The pairs in a line, the known ones included.
    pub depth: usize,
    /// How many pairs the opponent is taken to plan with.
    pub opponent_depth: usize,
    /// As in a race.
    pub margin: f32,
    /// The share of a move's worth that comes from the sampled continuations. The rest is from the
    /// known pairs alone.
    pub hindsight: f32,
    /// Above 0 the player attacks more readily than the network advises, and below 0 less.
    #[serde(default)]
    pub aggression: f32,
    /// The frames that the player waits before each pair's first key.
    #[serde(default)]
    pub pause_frames: u32,
    /// The player sees the tray, but never looks at the other field.
    #[serde(default)]
    pub ignores_opponent: bool,
}

impl VersusSearch {
    fn check(self) -> Result<(), FormatError> {
        within("candidates", self.candidates, 1..=22)?;
        within("depth", self.depth, 1..=12)?;
        within("opponent_depth", self.opponent_depth, 1..=12)?;
        within("margin", self.margin, 0.0..=100.0)?;
        within("hindsight", self.hindsight, 0.0..=1.0)?;
        within("aggression", self.aggression, -2.0..=2.0)?;
        within("pause_frames", self.pause_frames, 0..=120)
    }
}

impl Race {
    /// The risk of death is worked out as if no garbage fell, so it is not used while garbage falls.
    pub(crate) fn under_garbage(self, rate: u32) -> Self {
        Self { death_cost: if rate == 0 { self.death_cost } else { 0.0 }, ..self }
    }

    pub(super) fn with_discount_at_most(self, discount: f32) -> Self {
        Self { discount: self.discount.min(discount), ..self }
    }

    pub(crate) fn reward(self) -> Reward {
        Reward { discount: self.discount, favour_length: self.favour_length, aim: self.aim }
    }

    /// Searches as before, for the chains that `other` values, and with no more fear of death.
    pub(super) fn with_objective_of(self, other: Self) -> Self {
        let Self { discount, favour_length, aim, death_cost, .. } = other;
        Self { discount, favour_length, aim, death_cost: death_cost.min(self.death_cost), ..self }
    }

    fn check(self) -> Result<(), FormatError> {
        within("candidates", self.candidates, 1..=22)?;
        within("depth", self.depth, 1..=64)?;
        within("round", self.round, 1..=4096)?;
        within("margin", self.margin, 0.0..=100.0)?;
        within("death_cost", self.death_cost, 0.0..=1e9)?;
        self.reward().check()
    }
}

impl Preset {
    /// `classic`, `linear`, `instant`, `fast`, `default` or `max`; or `versus` or one of its levels.
    pub fn named(name: &str) -> Option<Self> {
        let (_, source) = BUILT_IN.iter().find(|preset| preset.0.eq_ignore_ascii_case(name))?;
        Some(Self::from_toml(source).expect("a test parses every built-in preset"))
    }

    /// Reads the text of a preset file.
    pub fn from_toml(source: &str) -> Result<Self, FormatError> {
        toml::parse::<StoredPreset>(source, VERSION)?.try_into()
    }

    /// `None` if the method is another.
    pub(super) fn race(&self) -> Option<Race> {
        match self.method {
            Method::Race(race) => Some(race),
            Method::Vote(_) | Method::Versus(_) => None,
        }
    }

    /// `None` for a preset that is made for solo games.
    pub(crate) fn versus(&self) -> Option<VersusSearch> {
        match self.method {
            Method::Versus(search) => Some(search),
            Method::Vote(_) | Method::Race(_) => None,
        }
    }

    pub(crate) fn pause_frames(&self) -> u32 {
        self.versus().map_or(0, |search| search.pause_frames)
    }
}

impl TryFrom<StoredPreset> for Preset {
    type Error = FormatError;

    fn try_from(stored: StoredPreset) -> Result<Self, FormatError> {
        let StoredPreset {
            evaluator,
            fire_at,
            fire_chain,
            width,
            moves,
            tidy_links,
            nodes,
            value_cost,
            solo,
            ..
        } = stored;
        within("version", stored.version, 1..=VERSION)?;
        check_beam(width, moves)?;
        solo.map_or(Ok(()), SoloRace::check)?;
        within("fire_chain", fire_chain.unwrap_or(1), 1..=19)?;
        within("tidy_links", tidy_links, 0..=19)?;
        within("value_cost", value_cost.unwrap_or(1), 1..=1_000_000)?;
        let method = match (stored.vote, stored.race, stored.versus) {
            (Some(vote), None, None) => {
                within("continuations", vote.continuations, 1..=64)?;
                Method::Vote(vote)
            }
            (None, Some(race), None) => {
                require(nodes.is_some(), "a race needs a limit; add one, as in `nodes = 400000`")?;
                race.check()?;
                Method::Race(race)
            }
            (None, None, Some(search)) => {
                require(nodes.is_some(), "[versus] needs a limit; add one, as in `nodes = 60000`")?;
                within("width", width, 1..=WIDEST_VERSUS)?;
                search.check()?;
                Method::Versus(search)
            }
            _ => {
                return Err(FormatError::new(
                    "give either a [vote] or a [race] table, or else [versus]",
                ));
            }
        };
        let is_race = matches!(method, Method::Race(_));
        require(is_race || value_cost.is_none(), "only a [race] can have `value_cost`; remove it")?;
        require(is_race || solo.is_none(), "only a [race] can have [solo]; remove it")?;
        Ok(Self {
            evaluator,
            fire_at,
            fire_chain,
            width,
            moves,
            tidy_links,
            nodes,
            value_cost,
            solo,
            method,
        })
    }
}

impl From<Preset> for StoredPreset {
    fn from(preset: Preset) -> Self {
        let Preset {
            evaluator,
            fire_at,
            fire_chain,
            width,
            moves,
            tidy_links,
            nodes,
            value_cost,
            solo,
            method,
        } = preset;
        let (vote, race, versus) = match method {
            Method::Vote(vote) => (Some(vote), None, None),
            Method::Race(race) => (None, Some(race), None),
            Method::Versus(search) => (None, None, Some(search)),
        };
        let version = match (evaluator, moves, versus) {
            _ if solo.is_some() || evaluator == EvaluatorName::Length => 5,
            _ if value_cost.is_some() => 4,
            (EvaluatorName::Score, ..) | (_, Some(_), _) => 3,
            (.., Some(_)) => 2,
            _ => 1,
        };
        Self {
            version,
            evaluator,
            fire_at,
            fire_chain,
            width,
            tidy_links,
            nodes,
            vote,
            race,
            versus,
            moves,
            value_cost,
            solo,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::Settings;
    use serde_json::{Value, json};

    #[test]
    fn a_preset_is_stored_as_it_always_was() {
        let stored = concat!(
            r#"{"version":1,"evaluator":"trigger","fire_at":45000,"fire_chain":null,"width":50,"#,
            r#""tidy_links":2,"nodes":null,"vote":{"continuations":5},"race":null}"#
        );
        assert_eq!(json!(Preset::named("classic")).to_string(), stored);
        for (name, _) in BUILT_IN {
            let preset = Preset::named(name).unwrap();
            assert_eq!(serde_json::from_value::<Preset>(json!(preset)).unwrap(), preset);
        }
    }

    #[test]
    fn settings_and_presets_are_checked_however_they_are_deserialised() {
        for (key, value, words) in [
            ("/preset/race", Value::Null, "either a [vote] or a [race]"),
            ("/preset/vote", json!({ "continuations": 1 }), "either a [vote] or a [race]"),
            ("/preset/width", json!(0), "`width` is 0"),
            ("/preset/nodes", Value::Null, "a race needs a limit"),
            ("/preset/race/discount", json!(7), "`discount` is 7"),
            ("/preset/value_cost", json!(0), "`value_cost` is 0"),
            ("/preset/solo/width", json!(0), "`width` is 0"),
            ("/preset/solo/value_weight", json!(-1), "`value_weight` is -1"),
            ("/preset/solo/race/depth", json!(0), "`depth` is 0"),
            ("/colours", json!(9), "`colours` is 9"),
        ] {
            let mut stored = json!(Settings::from(Preset::named("default").unwrap()));
            *stored.pointer_mut(key).unwrap() = value;
            let error = serde_json::from_value::<Settings>(stored).unwrap_err().to_string();
            assert!(error.contains(words), "{key}: {error}");
        }
    }

    #[test]
    fn a_fault_in_a_file_keeps_its_line() {
        let error = Preset::from_toml("version = 1\n\n[race]\ndepht = 3").unwrap_err();
        assert_eq!(error.to_string(), "line 4: unknown key `depht`; did you mean `depth`?");
    }
}
