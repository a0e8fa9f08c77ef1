//! `review VIDEO`: finds the moves in a recording.

use crate::cli::failure::{Failure, Outcome};
use crate::cli::planning::Planning;
use crate::session::Log;
use std::path::Path;

/// The log of one player's moves in a video.
pub(super) struct Watched {
    pub log: Log,
    /// Why the video was not read to its end. The log holds what came before.
    pub fault: Option<Failure>,
}

#[cfg(feature = "desktop")]
pub(super) fn watch(
    path: &Path,
    profile: Option<&str>,
    side: Option<u8>,
    planning: &Planning,
) -> Outcome<Watched> {
    use crate::cli::{failure::note, stop, transcribe};
    use crate::live::transcript_log::log_of;
    use crate::tracker::transcript::{TranscriptError, own_side};
    // This lasts through the grading too, which never looks at the stop flag.
    stop::exit_on_stop("the review was stopped");
    let profile = profile.map(crate::profile::load_puyo).transpose()?;
    // Bad flags are reported now, and not after the video.
    let may_be_versus =
        planning.chosen_preset()?.map_or(profile.is_none(), |it| it.versus().is_some());
    let side = side.or(profile.as_ref().map(own_side));
    let read = transcribe::read(path, profile.as_ref(), side.filter(|_| !may_be_versus));
    stop::exit_if_stopped();
    let transcribe::Transcribed { sides, fault } = read?;
    let Some(own) = sides.iter().find(|found| side.is_none_or(|side| side == found.number)) else {
        return Err(TranscriptError::NoSuchSide { found: sides[0].number }.into());
    };
    let other = sides.iter().find(|other| other.number != own.number);
    if let (Some(other), None) = (other, side) {
        note(format!("Grading side {}; --side {} grades the other.", own.number, other.number));
    }
    if !own.transcript.unexplained.is_empty() {
        note(format!("warning: {}", transcribe::unexplained(&own.transcript)));
    }
    let opponent = other.filter(|_| may_be_versus);
    let settings = match opponent {
        Some(_) => planning.versus_settings(own.profile.colours_dealt())?,
        None => planning.settings_for(&own.profile.clone().with_versus(None))?,
    };
    Ok(Watched { log: log_of(own, opponent, settings, planning.threads(), || true), fault })
}

#[cfg(not(feature = "desktop"))]
pub(super) fn watch(_: &Path, _: Option<&str>, _: Option<u8>, _: &Planning) -> Outcome<Watched> {
    Err(crate::cli::failure::input(
        "this build has no desktop support, which videos need; give a log or a link",
    ))
}
