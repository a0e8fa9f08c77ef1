//! Finds a profile by its name or path, and loads it.

use super::pad::{self, PadProfile};
use super::puyo::{self, GameName, Profile};
use crate::files::{FileError, folders};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProfileError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("that profile is for Puzzle & Dragons; give a profile for Puyo")]
    NotForPuyo,
    #[error("the profile has no NEXT box, and following a game needs one")]
    NoNextBox,
}

pub(crate) enum AnyProfile {
    Puyo(Box<Profile>),
    Pad(PadProfile),
}

/// Loads the user's profile of that name, or else the built-in one, or else the file at that path.
pub(crate) fn load(name: &str) -> Result<AnyProfile, ProfileError> {
    let parse = |source: &str| match GameName::of_profile(source) {
        GameName::Puyo => Profile::from_toml(source).map(Box::new).map(AnyProfile::Puyo),
        GameName::Pad => PadProfile::from_toml(source).map(AnyProfile::Pad),
    };
    let built_in = [&puyo::BUILT_IN[..], &[pad::BUILT_IN]].concat();
    Ok(folders::load_named("profile", name, &built_in, parse)?)
}

/// As [`load`], where only a profile for Puyo will do.
pub(crate) fn load_puyo(name: &str) -> Result<Profile, ProfileError> {
    match load(name)? {
        AnyProfile::Puyo(profile) => Ok(*profile),
        AnyProfile::Pad(_) => Err(ProfileError::NotForPuyo),
    }
}

/// Checks that the profile has all that is needed to follow a game, and not only to read a picture.
pub(crate) fn playable(profile: Profile) -> Result<Profile, ProfileError> {
    if profile.screen.next.is_empty() { Err(ProfileError::NoNextBox) } else { Ok(profile) }
}
