//! `play` with no profile: waits for the game to show a field, and takes its edition's profile.

use crate::calibrate::recognise::{Recogniser, opponent_among};
use crate::cli::failure::{self, Outcome, input, note};
use crate::desktop::Source;
use crate::devices::keys::Keys;
use crate::devices::{DeviceError, Screen};
use crate::profile::known::Emulator;
use crate::profile::{Profile, VersusScreen};
use crate::vision::{Edition, FoundField, Frame, find_fields};
use std::time::Duration;

/// The user is told what is being waited for after this long.
const TELL_AFTER: Duration = Duration::from_secs(2);
/// The time between two captures of a live game. A recording does not wait.
const PAUSE: Duration = Duration::from_millis(100);
const NOT_FOUND: &str = "no Puyo field with a NEXT box was found";
const NO_OPPONENT: &str = "no opponent's field was found";

/// Shows `search` each frame until it finds something. Fails once the game has been watched for longer
/// than `limit`, with `missing` as the cause.
fn watch_for<T>(
    game: &mut impl Screen,
    limit: Option<Duration>,
    missing: &str,
    mut search: impl FnMut(Duration, &Frame) -> Option<T>,
) -> Outcome<T> {
    let mut told = false;
    while limit.is_none_or(|limit| game.now() < limit) {
        let why = match game.next_frame().map(|(at, frame)| search(at, frame)) {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => format!("{missing} yet; start a game"),
            Err(DeviceError::Hidden(obstacle)) => obstacle.to_string(),
            Err(DeviceError::Ended) => {
                return Err(input(format!(
                    "{missing} in the video; give a recording of Puyo Puyo, or its --profile"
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
        "{missing}; start a game first, or make a profile with `rensaku setup`"
    )))
}

/// The player's field, and the profile for it. For a `versus` game the opponent's must show too.
pub(super) fn find(
    game: &mut impl Screen,
    side: Option<u8>,
    versus: bool,
    limit: Option<Duration>,
) -> Outcome<(FoundField, Profile)> {
    let mut recogniser = Recogniser::new(side);
    let (found, profile) =
        watch_for(game, limit, if versus { NO_OPPONENT } else { NOT_FOUND }, |at, frame| {
            let found = recogniser.watch(at, frame)?;
            let profile = match versus {
                true => Profile::of_found_versus(&found, recogniser.opponent.as_ref()?).in_versus(),
                false => Profile::of_found(&found),
            };
            Some((found, profile))
        })?;
    let edition = found.edition.map_or("a game of unknown edition", Edition::title);
    note(format!(
        "Found {edition}: side {}, with its field at {}.",
        found.side, found.layout.field
    ));
    Ok((found, profile))
}

/// Adds the opponent's field to a profile that has none.
pub(super) fn with_opponent(
    profile: Profile,
    game: &mut impl Screen,
    limit: Option<Duration>,
) -> Outcome<Profile> {
    watch_for(game, limit, NO_OPPONENT, |_, frame| {
        let screen = profile.screen.resized(frame.dimensions().into()).ok()?;
        let opponent = opponent_among(find_fields(frame), screen.field)?;
        note(format!("Found the opponent's field at {}.", opponent.layout.field));
        let mut profile =
            profile.clone().with_versus(Some(VersusScreen::of(&opponent.layout, None)));
        profile.screen = screen;
        Some(profile)
    })
}

/// The profile for a game that the bot is to steer, with the usual keys of the window's emulator
/// unless the user `has_keys` of their own.
pub(super) fn steerable(
    found: &FoundField,
    mut profile: Profile,
    source: &Source,
    has_keys: bool,
) -> Outcome<Profile> {
    if found.edition.is_none() {
        return Err(input(
            "the game is no edition that rensaku knows, so it can't tell how pairs move there; make a profile with `rensaku setup`, or add --hint",
        ));
    }
    let window = source.window().map(|window| &window.first).filter(|_| !has_keys);
    if let Some(emulator) = window.and_then(|it| Emulator::of_window(&it.title, &it.program)) {
        // A guess at the keys could press anything in the game.
        use_keys(&mut profile, emulator.keys().ok_or_else(|| input(emulator.introduction()))?);
        note(emulator.introduction());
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
