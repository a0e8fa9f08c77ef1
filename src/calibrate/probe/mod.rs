//! Learns a running game by playing a few pairs of it.
//!
//! Unless it is told where the field and NEXT are, it first finds them by what the keys move. It
//! drops pairs blind, until it has seen every colour and how NEXT moves. Then, able to read, it
//! lets a pair fall, turns it and nudges it, to learn where pairs appear, how fast they fall and what
//! the keys do.

mod find;
mod motion;
mod next;
mod survey;

use super::LearnError;
use crate::base::clock::ms;
use crate::devices::keys::{Button, Keys};
use crate::profile::Profile;
use crate::profile::puyo::Timing;
use crate::puyo::Colour;
use crate::vision::colour::Palette;
use crate::vision::{Frame, Layout, LayoutError};
use std::time::Duration;
use survey::Survey;

/// A running game: a real window, or a simulated one in tests.
pub(crate) trait Console {
    /// Waits for the next frame. Returns it with the time at which it was taken.
    fn look(&mut self) -> Result<(Duration, Frame), ProbeError>;
    /// Presses or releases a key. It does nothing while the game doesn't have the focus.
    fn set(&mut self, button: Button, down: bool);
    /// Holds a key for this long, and lets as long go by after it.
    fn tap(&mut self, button: Button, hold: Duration);
    /// Tells the user how it is going.
    fn say(&mut self, news: &str);
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProbeError {
    #[error("{0}")]
    Window(String),
    /// A recording has no more frames.
    #[error("the video is too short to learn from; give one with a dozen pairs or more")]
    Ended,
    #[error(
        "nothing in the window answered the keys; start a game, take it off pause, and check --keys. \
         If an emulator ignores sent keys, change its input driver (RetroArch: sdl2 or x)"
    )]
    NoAnswer,
    #[error(
        "the {0} could not be found; start a new game and try again, or give --field and --next"
    )]
    NotFound(&'static str),
    #[error(transparent)]
    Learn(#[from] LearnError),
}

impl From<LayoutError> for ProbeError {
    fn from(error: LayoutError) -> Self {
        Self::Learn(error.into())
    }
}

/// A profile, and what could not be learned and so has its default.
pub(crate) type Probed = (Profile, Vec<String>);

/// Plays the game. Without a layout it finds one, and so it does NEXT for a layout that has none.
pub(crate) fn probe(
    console: &mut impl Console,
    given: Option<&Layout>,
    keys: Keys,
) -> Result<Probed, ProbeError> {
    let (mut survey, hold) = match given.filter(|layout| !layout.next.is_empty()) {
        Some(layout) => (Survey::new(layout.clone()), ms(Timing::default().hold_ms)),
        None => {
            let found = find::find(console, keys.turner())?;
            let field = given.map_or(found.layout.field, |layout| layout.field);
            (
                Survey::after(Layout { field, ..found.layout }, &found.frames, found.pairs)?,
                found.hold,
            )
        }
    };
    console.say("Dropping a few pairs, to see the colours");
    survey.play(console, hold)?;
    let (mut profile, moves) = conclude(&survey)?;
    profile.keys = keys;
    if !moves {
        let unseen = "NEXT never changed, so the timings and rules are defaults; start the game, click \
                      its window, check the keys, and run setup again";
        return Ok((profile, vec![unseen.into()]));
    }
    console.say("Watching a pair fall and turn");
    let gaps = motion::learn(console, &mut survey, &mut profile, hold)?;
    // A colour may have been dealt only now. Under noise, so few looks at it would be no proof.
    if !profile.vote.is_noisy() && profile.colours.pieces().count() < Colour::ALL.len() {
        let later = super::learn(&survey.layout, &survey.seen)?.colours;
        if later.pieces().count() > profile.colours.pieces().count() {
            profile.colours = Palette { next_background: profile.colours.next_background, ..later };
        }
    }
    Ok((profile, gaps))
}

/// Presses nothing: someone else plays. That is enough for hints.
pub(crate) fn watch(console: &mut impl Console, layout: &Layout) -> Result<Probed, ProbeError> {
    console.say("Watching a dozen pairs being played");
    let mut survey = Survey::new(layout.clone());
    survey.look_on(console)?;
    let (profile, moves) = conclude(&survey)?;
    let unseen = "NEXT never changed, so its timings are defaults; play while setup watches";
    Ok((profile, (!moves).then(|| unseen.into()).into_iter().collect()))
}

/// Returns too whether NEXT was seen to move.
fn conclude(survey: &Survey) -> Result<(Profile, bool), ProbeError> {
    let mut profile = super::learn(&survey.layout, &survey.seen)?;
    if survey.seen.hue_noise >= super::pieces::NOISY {
        profile.vote.lead = 4;
    }
    let moves = next::learn(&mut profile, &survey.previews);
    Ok((profile, moves))
}
