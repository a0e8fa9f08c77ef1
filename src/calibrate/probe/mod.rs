//! Learns a running game by playing a few pairs of it.
//!
//! First it drops pairs blind, until it has seen every colour and how NEXT moves. Then, able to
//! read, it lets a pair fall and turns it, to learn where pairs appear, how fast they fall and
//! what the keys do.

mod motion;
mod next;
mod survey;

use super::keys::{Button, Keys};
use super::{LearnError, Profile};
use crate::vision::{Frame, Layout, LayoutError};
use std::time::Duration;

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
    #[error(transparent)]
    Learn(#[from] LearnError),
}

impl From<LayoutError> for ProbeError {
    fn from(error: LayoutError) -> Self {
        Self::Learn(error.into())
    }
}

/// A profile, and what could not be learned and so has its default.
pub(crate) fn probe(
    console: &mut impl Console,
    layout: &Layout,
    keys: Keys,
) -> Result<(Profile, Vec<String>), ProbeError> {
    console.say("Dropping a few pairs, to see the colours");
    let survey = survey::run(console, layout)?;
    let mut profile = super::learn(layout, &survey.shots, survey.hue_noise)?;
    profile.keys = keys;
    if survey.hue_noise >= super::pieces::NOISY {
        profile.vote.lead = 4;
    }
    if !next::learn(&mut profile, &survey.previews) {
        let unseen = "NEXT never changed, so the timings and rules are defaults; start the game, click \
                      its window, check the keys, and run setup again";
        return Ok((profile, vec![unseen.into()]));
    }
    console.say("Watching a pair fall and turn");
    let gaps = motion::learn(console, &mut profile)?;
    Ok((profile, gaps))
}
