//! `play` with no profile: waits for the game to show a field, and takes its edition's profile.

use crate::calibrate::recognise::Recogniser;
use crate::cli::failure::{self, Outcome, input, note};
use crate::desktop::Source;
use crate::devices::keys::Keys;
use crate::devices::{DeviceError, Screen};
use crate::profile::{Profile, known};
use crate::vision::{Edition, FoundField};
use std::time::Duration;

/// The user is told what is being waited for after this long.
const TELL_AFTER: Duration = Duration::from_secs(2);
/// The time between two captures of a live game. A recording does not wait.
const PAUSE: Duration = Duration::from_millis(100);
const NOT_FOUND: &str = "no Puyo field with a NEXT box was found";

/// Fails once the game has been watched for longer than `limit`.
pub(super) fn find(
    game: &mut impl Screen,
    side: Option<u8>,
    limit: Option<Duration>,
) -> Outcome<FoundField> {
    let (mut recogniser, mut told) = (Recogniser::new(side), false);
    while limit.is_none_or(|limit| game.now() < limit) {
        let why = match game.next_frame() {
            Ok((at, frame)) => match recogniser.watch(at, frame) {
                Some(found) => {
                    let edition = found.edition.map_or("a game of unknown edition", Edition::title);
                    note(format!(
                        "Found {edition}: side {}, with its field at {}.",
                        found.side, found.layout.field
                    ));
                    return Ok(found);
                }
                None => format!("{NOT_FOUND} yet; start a game"),
            },
            Err(DeviceError::Hidden(obstacle)) => obstacle.to_string(),
            Err(DeviceError::Ended) => {
                return Err(input(format!(
                    "{NOT_FOUND} in the video; give a recording of Puyo Puyo, or its --profile"
                )));
            }
            Err(error) => return Err(error.into()),
        };
        if game.now() > TELL_AFTER && !std::mem::replace(&mut told, true) {
            note(format!("Waiting: {why}."));
        }
        game.sleep(PAUSE);
    }
    Err(failure::run(format!(
        "{NOT_FOUND}; start a game first, or make a profile with `rensaku setup`"
    )))
}

/// The profile for a game that the bot is to steer, with the usual keys of the window's emulator.
pub(super) fn steerable(found: &FoundField, source: &Source) -> Outcome<Profile> {
    if found.edition.is_none() {
        return Err(input(
            "the game is no edition that rensaku knows, so it can't tell how pairs move there; make a profile with `rensaku setup`, or add --hint",
        ));
    }
    let mut profile = Profile::of_found(found);
    let names =
        source.window().map(|window| format!("{} {}", window.first.title, window.first.program));
    if let Some((_, keys)) = names.as_deref().and_then(known::default_keys) {
        use_keys(&mut profile, keys);
    }
    Ok(profile)
}

/// A game that is restarted with its turn button still is, whichever key that button is on.
pub(super) fn use_keys(profile: &mut Profile, keys: Keys) {
    let old = std::mem::replace(&mut profile.keys, keys);
    for key in profile.restart.iter_mut().filter(|key| Some(**key) == old.cw) {
        *key = keys.cw.unwrap_or(*key);
    }
}
