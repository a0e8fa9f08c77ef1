//! The profile of a field that was found in a picture, with no setup.

use super::puyo::{Profile, Sight, Timing, Turns, Variant};
use crate::puyo::steer::Kicks;
use crate::vision::turn::Signal;
use crate::vision::{Edition, FoundField, Layout};

impl Profile {
    /// A game that has a built-in profile keeps that profile's colours, keys and timings. Any other
    /// gets Tsu's rules, and is read by the learned classifier alone.
    pub(crate) fn of_found(found: &FoundField) -> Self {
        let name = match found.edition {
            Some(Edition::Amoebax) => "amoebax",
            Some(Edition::PuyoVnes) => "puyovnes-mednafen",
            Some(Edition::Practice) => "practice",
            _ => return Self::like_tsu(found),
        };
        let mut known = Self::built_in(name);
        known.screen = Layout { points: known.screen.points, ..found.layout.clone() };
        known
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
