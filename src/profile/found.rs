//! The profile of a field that was found in a picture, with no setup.

use super::VersusScreen;
use super::puyo::{Profile, Sight, Timing, Turns, Variant};
use crate::puyo::steer::Kicks;
use crate::vision::turn::Signal;
use crate::vision::{Edition, FoundField, Layout};

fn built_in_name(found: &FoundField) -> Option<&'static str> {
    match found.edition? {
        Edition::Amoebax => Some("amoebax"),
        Edition::PuyoVnes => Some("puyovnes-mednafen"),
        Edition::Practice => Some("practice"),
        _ => None,
    }
}

impl Profile {
    /// A game that has a built-in profile keeps that profile's colours, keys and timings. Any other
    /// gets Tsu's rules, and is read by the learned classifier alone.
    pub(crate) fn of_found(found: &FoundField) -> Self {
        let Some(name) = built_in_name(found) else { return Self::like_tsu(found) };
        let mut known = Self::built_in(name);
        known.screen = Layout { points: known.screen.points, ..found.layout.clone() };
        known.with_versus(None)
    }

    /// The same, for a versus game in which `opponent` was found too.
    pub(crate) fn of_found_versus(found: &FoundField, opponent: &FoundField) -> Self {
        let known = built_in_name(found).and_then(|name| Self::built_in(name).versus);
        Self::of_found(found).with_versus(Some(VersusScreen::of(&opponent.layout, known.as_ref())))
    }

    fn like_tsu(found: &FoundField) -> Self {
        // A log's profile must hold colours, though nothing will be read by these.
        let mut profile = Self::new(found.layout.clone(), Self::built_in("practice").colours);
        profile.sight = Sight::Learned;
        profile.turn =
            Turns { signals: vec![Signal::Change, Signal::Spawn], slide_ms: 300, ready_ms: 150 };
        // In Tsu a pair falls a row in 16 frames, and may rest for 32.
        profile.timing = Timing { row_ms: 266, lock_ms: 500, ..Timing::default() };
        // The first Puyo Puyo, which Mean Bean Machine is, can't flip a wedged pair.
        let flip_presses = if found.edition == Some(Edition::MeanBean) { 0 } else { 2 };
        if found.edition.is_some() {
            profile.rules = Variant {
                colours: Some(4),
                kicks: Kicks { wall: true, floor: true, flip_presses },
                ..Variant::default()
            };
        }
        profile
    }
}
