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
    use crate::tracker::transcript::own_side;
    // This lasts through the grading too, which never looks at the stop flag.
    stop::exit_on_stop("the review was stopped");
    let profile = profile.map(crate::profile::load_puyo).transpose()?;
    // Bad flags are reported now, and not after the video.
    planning.settings()?;
    let read = transcribe::read(path, profile.as_ref(), side.or(profile.as_ref().map(own_side)));
    stop::exit_if_stopped();
    let transcribe::Transcribed { sides, fault } = read?;
    let side = &sides[0];
    if let Some(other) = sides.get(1) {
        note(format!("Grading side {}; --side {} grades the other.", side.number, other.number));
    }
    if !side.transcript.unexplained.is_empty() {
        note(format!("warning: {}", transcribe::unexplained(&side.transcript)));
    }
    let settings = planning.settings_for(&side.profile)?;
    Ok(Watched { log: log_of(side, settings, planning.threads(), || true), fault })
}

#[cfg(not(feature = "desktop"))]
pub(super) fn watch(_: &Path, _: Option<&str>, _: Option<u8>, _: &Planning) -> Outcome<Watched> {
    Err(crate::cli::failure::input(
        "this build has no desktop support, which videos need; give a log or a link",
    ))
}
