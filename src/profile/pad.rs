//! The profile format of Puzzle & Dragons. Orbs need no calibration, so it holds only where the game
//! is and how fast to drag.

use super::document::{editable, replace};
use super::puyo::GameName;
use crate::base::clock::ms;
use crate::devices::{Region, VideoMode};
use crate::files::toml::{self, FormatError, require, within};
use crate::pad::{MAX_MOVES, Route, Size};
use crate::vision::Rect;
use crate::vision::orbs::Grid;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A profile is written with the lowest version that can hold it.
const VERSION: u32 = 2;
/// A new profile is this one with its own values.
pub(crate) const BUILT_IN: (&str, &str) =
    ("practice-pad", include_str!("../../calibration/practice-pad.toml"));
/// The percentage of the game's time that a drag may plan to use.
const USED: u32 = 85;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PadProfile {
    version: u32,
    game: GameName,
    pub window: Option<String>,
    pub region: Option<Region>,
    pub device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_mode: Option<VideoMode>,
    pub screen: Option<Place>,
    #[serde(default)]
    pub timing: DragTiming,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    pub size: [u32; 2],
    pub field: Rect,
    pub board: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct DragTiming {
    pub drag_ms: u32,
    pub step_ms: u32,
    pub settle_ms: u32,
}

/// The real game gives four seconds before any team's bonus.
impl Default for DragTiming {
    fn default() -> Self {
        Self { drag_ms: 4000, step_ms: 80, settle_ms: 200 }
    }
}

impl DragTiming {
    /// The longest route that fits the game's time, at the quickest pace.
    pub(crate) fn most_moves(self) -> usize {
        ((self.drag_ms * USED / 100 / self.step_ms.div_ceil(2)) as usize).clamp(1, MAX_MOVES)
    }

    pub(crate) fn step(self, route: &Route) -> Duration {
        ms(self.step_ms).min(ms(self.drag_ms * USED / 100) / route.moves().max(1) as u32)
    }
}

impl Place {
    pub(crate) fn grid(self) -> Grid {
        Grid { rect: self.field, size: self.board }
    }
}

impl Default for PadProfile {
    fn default() -> Self {
        let timing = DragTiming::default();
        Self {
            version: 1,
            game: GameName::Pad,
            window: None,
            region: None,
            device: None,
            device_mode: None,
            screen: None,
            timing,
        }
    }
}

impl PadProfile {
    pub(crate) fn from_toml(source: &str) -> Result<Self, FormatError> {
        let other = "it is for Puyo; give a profile of Puzzle & Dragons";
        let profile: Result<Self, _> = toml::parse(source, VERSION.into());
        require(super::Profile::from_toml(source).is_err(), other)?;
        profile.and_then(|profile| profile.check().map(|()| profile))
    }

    pub(crate) fn practice() -> Self {
        Self::from_toml(BUILT_IN.1).expect("a test parses it")
    }

    pub(crate) fn check(&self) -> Result<(), FormatError> {
        require(self.game == GameName::Pad, "`game` must be \"pad\" here")?;
        let readable =
            |place: Place| place.field.fits(place.size) && place.field.w.min(place.field.h) >= 42;
        require(
            self.screen.is_none_or(readable),
            "`field` must lie inside `size`, and be 42 pixels or more each way",
        )?;
        within("drag_ms", self.timing.drag_ms, 100..=120_000)?;
        within("step_ms", self.timing.step_ms, 2..=2000)?;
        within("settle_ms", self.timing.settle_ms, 0..=10_000)
    }

    /// Sets one timing, as in `timing.step_ms=100`. The table's name may be left out.
    pub(crate) fn set(&mut self, setting: &str) -> Result<(), FormatError> {
        let unknown = || {
            let shown = crate::files::text::excerpt(setting);
            FormatError::new(format!(
                "`{shown}` can't be set; give timing.drag_ms, timing.step_ms or timing.settle_ms, and a whole number"
            ))
        };
        let plain = setting.to_lowercase().replace(' ', "");
        let (key, value) =
            plain.trim_start_matches("timing.").split_once('=').ok_or_else(unknown)?;
        let slot = match key {
            "drag_ms" => &mut self.timing.drag_ms,
            "step_ms" => &mut self.timing.step_ms,
            "settle_ms" => &mut self.timing.settle_ms,
            _ => return Err(unknown()),
        };
        *slot = value.parse().map_err(|_| unknown())?;
        Ok(())
    }

    /// As TOML: the text of the profile that was there, or a new one, with this one's values.
    pub(crate) fn render(&self, existing: Option<&str>) -> String {
        let needs_2 = self.device_mode.is_some() || self.region.is_some_and(Region::is_negative);
        let profile = Self { version: if needs_2 { VERSION } else { 1 }, ..self.clone() };
        let fresh = toml_edit::ser::to_document(&profile).expect("a profile is plain data");
        let mut target = editable(existing.unwrap_or(BUILT_IN.1), &fresh);
        for key in ["window", "region", "device", "device_mode"]
            .into_iter()
            .filter(|key| !fresh.contains_key(key))
        {
            target.remove(key);
        }
        for (key, item) in fresh.iter() {
            match item.as_table_like() {
                Some(table) => {
                    let section = target.entry(key).or_insert(toml_edit::table());
                    table.iter().for_each(|(key, item)| replace(&mut section[key], item));
                }
                None => replace(&mut target[key], item),
            }
        }
        target.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_it_again_keeps_comments() {
        let mine = BUILT_IN.1.replace("step_ms = 80", "step_ms = 120 # scrcpy lags");
        let moved = PadProfile {
            window: None,
            region: "1,2,460,520".parse().ok(),
            ..PadProfile::from_toml(&mine).unwrap()
        };
        let text = moved.render(Some(&mine));
        assert!(text.contains("step_ms = 120 # scrcpy lags"), "{text}");
        assert_eq!(PadProfile::from_toml(&text), Ok(moved));
        assert_eq!(PadProfile::practice().render(None), BUILT_IN.1);
    }

    #[test]
    fn a_version_2_profile_keeps_its_place_on_a_monitor_to_the_left() {
        let stored = include_str!("../../tests/fixtures/pad-profile-v2.toml");
        let profile = PadProfile::from_toml(stored).unwrap();
        assert_eq!(profile.region, Some(Region::new(-1920, -40, 460, 520)));
        assert!(profile.render(None).contains("version = 2"));
    }

    #[test]
    fn a_section_that_is_written_as_a_list_is_written_again() {
        let mine = "version = 1\ngame = 'pad'\ntiming = [3000, 60, 100]";
        let profile = PadProfile::from_toml(mine).unwrap();
        assert_eq!(PadProfile::from_toml(&profile.render(Some(mine))), Ok(profile));
    }

    #[test]
    fn the_longest_route_fits_the_time() {
        let timing = DragTiming::default();
        let route =
            Route::new((0..=timing.most_moves()).map(|step| [step % 2, 0]).collect()).unwrap();
        assert!(timing.step(&route) * (route.moves() as u32) < ms(timing.drag_ms));
        assert!(timing.step(&route) >= ms(timing.step_ms / 2));
    }
}
