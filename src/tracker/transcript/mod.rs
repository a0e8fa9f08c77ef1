//! Finds the moves in a recording: the sequence that best explains all of its frames.
//!
//! `fields` or `profiled` reads each side's cells, and a `transcriber` follows each side. It turns
//! a frame into `evidence`, and runs a beam `search` in which each `hypothesis` is a board and the
//! `history` that led to it. `moves` makes the transcript from the best history.

mod axis;
mod deals;
mod evidence;
mod fields;
mod history;
mod hypothesis;
mod moves;
mod profiled;
mod proposals;
mod search;
mod situations;
#[cfg(test)]
mod tests;
mod transcriber;

pub(crate) use history::Start;
pub(crate) use moves::{Guess, Move, Transcript};
pub(crate) use profiled::own_side;

use crate::profile::Profile;
use crate::puyo::Rules;
use crate::vision::{Frame, LayoutError};
use fields::FoundFields;
use profiled::ProfiledField;
use std::time::Duration;
use transcriber::Transcriber;

/// One player's part of a recording.
#[derive(Debug)]
pub(crate) struct Side {
    /// 1 is the left.
    pub number: u8,
    /// Says where the field is, and by which rules the game is played.
    pub profile: Profile,
    pub transcript: Transcript,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TranscriptError {
    #[error("no Puyo field was found in the video")]
    NoField,
    #[error("the video has a field on side {found} only")]
    NoSuchSide { found: u8 },
    #[error("no move was seen in the video")]
    NoMoves,
    #[error("the profile doesn't fit the video: {0}")]
    Misfit(#[from] LayoutError),
}

/// The profile's rules, for a player who reaches every placement.
fn rules_of(profile: &Profile) -> Rules {
    let rules = profile.rules;
    let (spawn, death_row, hidden_pops) = (rules.spawn_column, rules.death_row, rules.hidden_pops);
    Rules { spawn, death_row, hidden_pops, ..Rules::TSU }
}

enum Fields {
    Found(FoundFields),
    Profiled(Vec<ProfiledField>),
}

/// Takes in a recording's frames, and gives each side's moves.
pub(crate) struct RecordingReader {
    fields: Fields,
    wanted: Option<u8>,
}

impl RecordingReader {
    /// With no profile, the fields are found in the frames. `wanted` is the only side to read.
    pub(crate) fn new(profile: Option<&Profile>, wanted: Option<u8>) -> Self {
        let fields = match profile {
            Some(profile) => Fields::Profiled(ProfiledField::both(profile)),
            None => Fields::Found(FoundFields::new(wanted)),
        };
        Self { fields, wanted }
    }

    pub(crate) fn watch(&mut self, at: Duration, frame: Frame) {
        match &mut self.fields {
            Fields::Found(fields) => fields.watch(at, frame),
            Fields::Profiled(fields) => fields
                .iter_mut()
                .filter(|field| self.wanted.is_none_or(|side| side == field.side()))
                .for_each(|field| field.watch(at, &frame)),
        }
    }

    /// The sides on which there was play, from the left. There is at least one.
    pub(crate) fn finish(self) -> Result<Vec<Side>, TranscriptError> {
        let mut sides = match self.fields {
            Fields::Found(fields) => fields.finish(),
            Fields::Profiled(fields) => {
                fields.into_iter().map(ProfiledField::finish).collect::<Result<_, _>>()?
            }
        };
        let found = sides.first().ok_or(TranscriptError::NoField)?.number;
        if self.wanted.is_some_and(|wanted| sides.iter().all(|side| side.number != wanted)) {
            return Err(TranscriptError::NoSuchSide { found });
        }
        sides.retain(|side| !side.transcript.moves.is_empty());
        if sides.is_empty() { Err(TranscriptError::NoMoves) } else { Ok(sides) }
    }
}
