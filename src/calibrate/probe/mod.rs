//! Learns a running game by playing a few pairs of it.
//!
//! 1. Unless the field and NEXT are given, `find` finds them by what the keys move.
//! 2. `survey` drops pairs without reading them, until every colour and NEXT's slide have been seen.
//! 3. Now that cells can be read, `motion` lets a pair fall, turns it and moves it. That shows where
//!    pairs appear, how fast they fall and what the keys do.

mod find;
mod motion;
mod next;
mod prober;
mod survey;
mod turn_keys;

use super::LearnError;
use crate::base::clock::ms;
use crate::devices::keys::Keys;
use crate::devices::{DeviceError, Keyboard};
use crate::profile::Profile;
use crate::profile::puyo::Timing;
use crate::puyo::Colour;
use crate::vision::colour::Palette;
use crate::vision::{Layout, LayoutError};
use survey::Survey;

pub(crate) use prober::Prober;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProbeError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("the window changed size; leave it as it is, and run setup again")]
    Resized,
    /// A recording has no more frames.
    #[error("the video is too short to learn from; give one with a dozen pairs or more")]
    Ended,
    #[error(
        "nothing in the window answered the keys; start a game, and take it off pause. If an emulator \
         ignores sent keys, change its input driver (RetroArch: sdl2 or x)"
    )]
    NoAnswer,
    #[error("the {0} could not be found; start a new game and try again")]
    NotFound(&'static str),
    #[error(transparent)]
    Learn(#[from] LearnError),
}

impl From<LayoutError> for ProbeError {
    fn from(error: LayoutError) -> Self {
        Self::Learn(error.into())
    }
}

/// A profile, and a warning for each value that could not be learned and so has its default.
pub(crate) type Probed = (Profile, Vec<String>);

/// As [`play`], with no word on how it is going.
pub(crate) fn probe(
    game: &mut impl Keyboard,
    given: Option<&Layout>,
    keys: Keys,
) -> Result<Probed, ProbeError> {
    play(&mut Prober::playing(game, keys, |_| {}), given, keys)
}

/// Learns a game by playing it. Whatever `given` lacks, the field or NEXT, is found first.
pub(crate) fn play(
    prober: &mut Prober,
    given: Option<&Layout>,
    keys: Keys,
) -> Result<Probed, ProbeError> {
    let (mut survey, hold) = match given.filter(|layout| !layout.next.is_empty()) {
        Some(layout) => (Survey::new(layout.clone()), ms(Timing::default().hold_ms)),
        None => {
            let found = find::find(prober, keys.rotation_button())?;
            let field = given.map_or(found.layout.field, |layout| layout.field);
            (
                Survey::after(Layout { field, ..found.layout }, &found.frames, found.pairs)?,
                found.hold,
            )
        }
    };
    prober.say("Dropping a few pairs, to see the colours");
    survey.play(prober, hold)?;
    let (mut profile, moves) = conclude(&survey)?;
    profile.keys = keys;
    if !moves {
        let unseen = "NEXT never changed, so the timings and rules are defaults; start the game, click \
                      its window, check the keys, and run setup again";
        return Ok((profile, vec![unseen.into()]));
    }
    prober.say("Watching a pair fall and turn");
    let gaps = motion::learn(prober, &mut survey, &mut profile, hold)?;
    // A colour may have been dealt only now. Under noise, so few looks at it would be no proof.
    if !profile.vote.is_noisy() && profile.colours.pieces().count() < Colour::ALL.len() {
        let later = super::learn(&survey.layout, &survey.seen)?.colours;
        if later.pieces().count() > profile.colours.pieces().count() {
            profile.colours = Palette { next_background: profile.colours.next_background, ..later };
        }
    }
    Ok((profile, gaps))
}

/// Learns a game while someone else plays it, and presses nothing. That is enough for hints.
pub(crate) fn watch(prober: &mut Prober, layout: &Layout) -> Result<Probed, ProbeError> {
    prober.say("Watching a dozen pairs being played");
    let mut survey = Survey::new(layout.clone());
    survey.watch_player(prober)?;
    let (profile, moves) = conclude(&survey)?;
    let unseen = "NEXT never changed, so its timings are defaults; play while setup watches";
    Ok((profile, (!moves).then(|| unseen.into()).into_iter().collect()))
}

/// The profile that the survey leads to, and whether NEXT was seen to move.
fn conclude(survey: &Survey) -> Result<(Profile, bool), ProbeError> {
    let mut profile = super::learn(&survey.layout, &survey.seen)?;
    if survey.seen.hue_noise >= super::pieces::NOISY {
        profile.vote.lead = 4;
    }
    let moves = next::learn(&mut profile, &survey.previews);
    Ok((profile, moves))
}
