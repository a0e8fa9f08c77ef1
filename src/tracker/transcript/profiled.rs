//! Follows the field that a profile names, and the other player's, which mirrors it.

use super::{Side, Transcriber};
use crate::profile::Profile;
use crate::puyo::Cell;
use crate::vision::{Belief, Beliefs, Frame, FrameReader, LayoutError, Reading, Rect};
use std::time::Duration;

/// The probability that a profile's reader is right when it names a cell.
const RIGHT: f32 = 0.94;

pub(super) struct ProfiledField {
    number: u8,
    profile: Profile,
    reader: FrameReader,
    transcriber: Transcriber,
    /// Why the profile doesn't fit the frames, until it has fitted one.
    misfit: Option<LayoutError>,
    has_fitted: bool,
}

fn belief(read: Option<Cell>) -> Belief {
    let wrong = (1.0 - RIGHT) / (Cell::ALL.len() - 1) as f32;
    let of = |read| Belief(Cell::ALL.map(|cell| if cell == read { RIGHT } else { wrong }));
    read.map_or(Belief::UNKNOWN, of)
}

pub(super) fn beliefs(reading: &Reading) -> Beliefs {
    Beliefs {
        field: reading.field.0.map(|column| column.map(belief)),
        next: reading.next.iter().map(|preview| preview.map(belief)).collect(),
        fingerprint: reading.fingerprint,
    }
}

/// The side of the profile's own field. With no room for a second field, it is side 1.
pub(crate) fn own_side(profile: &Profile) -> u8 {
    let (field, width) = (profile.screen.field, profile.screen.size[0]);
    if 2 * field.x >= width { 2 } else { 1 }
}

/// The profile for the other side, if there is room for one.
fn mirrored(profile: &Profile) -> Option<Profile> {
    let (field, size) = (profile.screen.field, profile.screen.size);
    let other = Rect { x: size[0].checked_sub(field.right())?, ..field };
    let mut mirrored = profile.clone();
    mirrored.screen = profile.screen.overridden(size, Some(other), &[]).ok()?;
    (other.x.abs_diff(field.x) >= field.w).then_some(mirrored)
}

impl ProfiledField {
    /// The profile's own field, and the other one if there is room for it, from the left.
    pub(super) fn both(profile: &Profile) -> Vec<Self> {
        let mut profiles: Vec<_> = [profile.clone()].into_iter().chain(mirrored(profile)).collect();
        profiles.sort_by_key(own_side);
        profiles.into_iter().map(Self::new).collect()
    }

    fn new(profile: Profile) -> Self {
        Self {
            number: own_side(&profile),
            reader: profile.frame_reader(),
            transcriber: Transcriber::new(super::rules_of(&profile)),
            profile,
            misfit: None,
            has_fitted: false,
        }
    }

    pub(super) fn side(&self) -> u8 {
        self.number
    }

    pub(super) fn watch(&mut self, at: Duration, frame: &Frame) {
        match self.reader.watch(frame) {
            Ok(reading) => {
                self.has_fitted = true;
                self.transcriber.watch(at, &beliefs(&reading));
            }
            Err(error) => self.misfit = Some(error),
        }
    }

    pub(super) fn finish(self) -> Result<Side, LayoutError> {
        let Self { number, profile, transcriber, misfit, has_fitted, .. } = self;
        let side = || Ok(Side { number, profile, transcript: transcriber.finish() });
        misfit.filter(|_| !has_fitted).map_or_else(side, Err)
    }
}
