//! The profile format of Puyo, and the built-in profiles.

use super::versus::VersusScreen;
use crate::base::clock::ms;
use crate::devices::keys::{Key, Keys};
use crate::devices::{Region, VideoMode};
use crate::files::text::typed_by_name;
use crate::files::toml::{self, FormatError, require, within};
use crate::puyo::steer::{Kicks, Pose};
use crate::vision::colour::Palette;
use crate::vision::turn::{Signal, TurnDetector};
use crate::vision::vote::Voting;
use crate::vision::{FrameReader, GameReader, Layout};
use serde::{Deserialize, Serialize};

/// A profile is written with the lowest version that can hold it.
const VERSION: u32 = 2;

pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    ("practice", include_str!("../../calibration/practice.toml")),
    ("practice-analog", include_str!("../../calibration/practice-analog.toml")),
    ("amoebax", include_str!("../../calibration/amoebax.toml")),
    ("puyovnes-mednafen", include_str!("../../calibration/puyovnes-mednafen.toml")),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum GameName {
    #[default]
    Puyo,
    Pad,
}

typed_by_name!(GameName, "game");

impl GameName {
    /// The game that a profile's text is for. Any fault in the text is left to that game's parser.
    pub(crate) fn of_profile(source: &str) -> Self {
        #[derive(Deserialize)]
        struct Head {
            game: GameName,
        }
        toml::parse::<Head>(source, i64::MAX).map_or(Self::Puyo, |head| head.game)
    }
}

/// Everything that differs between games of Puyo. `document` has a comment on each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Profile {
    version: u32,
    #[serde(default)]
    pub game: GameName,
    pub window: Option<String>,
    /// A part of the desktop, in place of a window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// A capture card, in place of a window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_mode: Option<VideoMode>,
    pub fire_chain: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub restart: Vec<Key>,
    /// Marks of the values that `setup` wrote, by which it knows the user's edits.
    #[serde(default, skip_serializing)]
    pub learned: String,
    #[serde(skip)]
    pub sight: Sight,
    pub screen: Layout,
    pub colours: Palette,
    #[serde(default)]
    pub vote: Voting,
    #[serde(default)]
    pub turn: Turns,
    #[serde(default)]
    pub keys: Keys,
    #[serde(default)]
    pub timing: Timing,
    #[serde(default)]
    pub rules: Variant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versus: Option<VersusScreen>,
}

/// What reads the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sight {
    /// The profile's colours, and then the learned classifier. Every stored profile is read so.
    #[default]
    Calibrated,
    /// The classifier alone, in a game whose colours were never learned.
    Learned,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Turns {
    pub signals: Vec<Signal>,
    pub slide_ms: u32,
    pub ready_ms: u32,
}

impl Default for Turns {
    fn default() -> Self {
        Self { signals: vec![Signal::Change, Signal::Spawn], slide_ms: 350, ready_ms: 350 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Timing {
    pub frame_ms: u32,
    pub hold_ms: u32,
    pub gap_ms: u32,
    pub turn_gap_ms: u32,
    pub row_ms: u32,
    pub lock_ms: u32,
}

impl Default for Timing {
    fn default() -> Self {
        Self { frame_ms: 16, hold_ms: 42, gap_ms: 40, turn_gap_ms: 0, row_ms: 500, lock_ms: 0 }
    }
}

/// The game's variant of the rules. The defaults are safe in any game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Variant {
    /// How many colours are dealt, if not all that the profile knows.
    pub colours: Option<usize>,
    pub spawn_column: u8,
    pub spawn_row: u8,
    pub spawn_rot: u8,
    pub death_row: u8,
    pub hidden_pops: bool,
    pub overflow: bool,
    pub whole_rows: bool,
    pub kicks: Kicks,
}

impl Default for Variant {
    fn default() -> Self {
        Self {
            colours: None,
            spawn_column: 2,
            spawn_row: 12,
            spawn_rot: 0,
            death_row: 12,
            hidden_pops: false,
            overflow: false,
            whole_rows: false,
            kicks: Kicks::default(),
        }
    }
}

impl Variant {
    pub(crate) fn spawn(&self) -> Pose {
        Pose { x: self.spawn_column.into(), y: i32::from(self.spawn_row) - 1, rot: self.spawn_rot }
    }
}

impl Profile {
    pub(crate) fn new(screen: Layout, colours: Palette) -> Self {
        Self {
            version: 1,
            game: GameName::Puyo,
            window: None,
            region: None,
            device: None,
            device_mode: None,
            fire_chain: None,
            restart: Vec::new(),
            learned: String::new(),
            sight: Sight::Calibrated,
            screen,
            colours,
            vote: Voting::default(),
            turn: Turns::default(),
            keys: Keys::default(),
            timing: Timing::default(),
            rules: Variant::default(),
            versus: None,
        }
    }

    pub(crate) fn from_toml(source: &str) -> Result<Self, FormatError> {
        let other = "it is for Puzzle & Dragons; give a profile of Puyo";
        require(GameName::of_profile(source) == GameName::Puyo, other)?;
        let profile: Self = toml::parse(source, VERSION.into())?;
        profile.check()?;
        Ok(profile)
    }

    pub(crate) fn built_in(name: &str) -> Self {
        let (_, source) =
            BUILT_IN.iter().find(|profile| profile.0 == name).expect("the name is a built-in one");
        Self::from_toml(source).expect("a test parses every built-in profile")
    }

    pub(crate) fn check(&self) -> Result<(), FormatError> {
        let Self { screen, colours, vote, turn, timing, rules, .. } = self;
        let in_versus = self.versus.iter().flat_map(|versus| versus.layouts(screen));
        for screen in [screen.clone()].into_iter().chain(in_versus) {
            screen.size.iter().try_for_each(|&side| within("size", side, 1..=16384))?;
            screen.check().map_err(|error| FormatError::new(error.to_string()))?;
            require(screen.next.len() <= 2, "`next` has more than two boxes; keep the first two")?;
        }
        self.versus.iter().try_for_each(|versus| versus.check(screen))?;
        screen
            .points
            .as_flattened()
            .iter()
            .try_for_each(|&place| within("points", place, 0..=7))?;
        require(
            colours.pieces().next().is_some(),
            "[colours] has no piece colour; run `rensaku setup` again",
        )?;
        let shades = [colours.background.len(), colours.next_background.len().max(1)];
        require(
            shades.iter().all(|count| (1..=64).contains(count)),
            "a background takes 1 to 64 shades; run `rensaku setup` again",
        )?;
        within("fire_chain", self.fire_chain.unwrap_or(1), 1..=19)?;
        require(self.restart.len() <= 16, "`restart` has more than 16 keys; shorten it")?;
        within("lead", vote.lead, 1..=30)?;
        within("window_ms", vote.window_ms, 100..=60_000)?;
        require(!turn.signals.is_empty(), "`signals` is empty; list background, change or spawn")?;
        within("slide_ms", turn.slide_ms, 0..=5000)?;
        within("ready_ms", turn.ready_ms, 0..=5000)?;
        self.keys.check().map_err(|error| FormatError::new(error.to_string()))?;
        within("frame_ms", timing.frame_ms, 1..=200)?;
        within("hold_ms", timing.hold_ms, 1..=1000)?;
        within("gap_ms", timing.gap_ms, 1..=1000)?;
        within("turn_gap_ms", timing.turn_gap_ms, 0..=1000)?;
        within("row_ms", timing.row_ms, 16..=60_000)?;
        within("lock_ms", timing.lock_ms, 0..=60_000)?;
        within("colours", rules.colours.unwrap_or(4), 3..=5)?;
        within("spawn_column", rules.spawn_column, 0..=5)?;
        within("spawn_row", rules.spawn_row, 10..=15)?;
        within("spawn_rot", rules.spawn_rot, 0..=3)?;
        require(
            rules.spawn().fits(&[0; 6]),
            "a new pair's child would be in the wall; correct `spawn_column` or `spawn_rot`",
        )?;
        within("death_row", rules.death_row, 10..=13)?;
        within("flip_presses", rules.kicks.flip_presses, 0..=2)
    }

    /// Keeps the values of an earlier profile that no game shows: the restart keys and `fire_chain`.
    pub(crate) fn keep_choices_of(&mut self, earlier: &Self) {
        self.fire_chain = earlier.fire_chain.or(self.fire_chain);
        if !earlier.restart.is_empty() {
            self.restart.clone_from(&earlier.restart);
        }
    }

    /// Keeps the values of an earlier profile that only pressing keys can show.
    pub(crate) fn keep_handling_of(&mut self, earlier: &Self) {
        (self.keys, self.timing, self.rules) = (earlier.keys, earlier.timing, earlier.rules);
    }

    /// This profile with the rectangles and colours of one that was learned from pictures. Pictures
    /// show nothing of how a game moves, so the rest stays.
    pub(crate) fn with_look_of(&self, learned: Self) -> Self {
        let screen = Layout { axis_above: self.screen.axis_above, ..learned.screen };
        let colours =
            Palette { next_background: self.colours.next_background.clone(), ..learned.colours };
        Self { screen, colours, ..self.clone() }
    }

    pub(crate) fn colours_dealt(&self) -> usize {
        self.rules.colours.unwrap_or(self.colours.pieces().count().clamp(3, 5))
    }

    /// With `None`, the profile is for a solo game.
    pub(crate) fn with_versus(self, versus: Option<VersusScreen>) -> Self {
        Self { versus, ..self }.with_lowest_version()
    }

    pub(super) fn with_lowest_version(self) -> Self {
        let needs_2 = self.versus.is_some()
            || self.device_mode.is_some()
            || self.region.is_some_and(Region::is_negative)
            || self.keys.all().chain(self.restart.clone()).any(|key| matches!(key, Key::Place(_)));
        Self { version: if needs_2 { VERSION } else { 1 }, ..self }
    }

    /// The profile as a versus session uses it, with the layout and the keys of `[versus]`.
    pub(crate) fn in_versus(mut self) -> Self {
        if let Some(versus) = &self.versus {
            [self.screen, _] = versus.layouts(&self.screen);
            if !versus.next_round.is_empty() {
                self.restart.clone_from(&versus.next_round);
            }
        }
        self
    }

    pub(crate) fn frame_reader(&self) -> FrameReader {
        self.reader_of(self.screen.clone())
    }

    fn reader_of(&self, layout: Layout) -> FrameReader {
        FrameReader::new(layout, (self.sight == Sight::Calibrated).then_some(&self.colours))
    }

    /// For a live session. It reads the opponent too, if the profile has `[versus]`.
    pub(crate) fn game_reader(&self) -> GameReader {
        let opponent = self.versus.as_ref().map(|versus| {
            let [_, layout] = versus.layouts(&self.screen);
            self.reader_of(layout)
        });
        let reads_trays = self.versus.as_ref().is_some_and(|versus| versus.reads_trays);
        GameReader::new(self.frame_reader(), opponent, reads_trays)
    }

    pub(crate) fn turn_detector(&self) -> TurnDetector {
        TurnDetector::new(
            &self.turn.signals,
            ms(self.turn.slide_ms),
            self.rules.spawn_column.into(),
            self.vote,
        )
    }
}
