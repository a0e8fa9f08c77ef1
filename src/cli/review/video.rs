//! `review VIDEO`: finds the moves in a recording.

use crate::cli::failure::{Failure, Outcome};
use crate::cli::planning::Planning;
use crate::session::Log;
use std::path::Path;

/// The log that hint mode would make of a video.
pub(super) struct Watched {
    pub log: Log,
    /// Why the video was not read to its end. The log holds what came before.
    pub fault: Option<Failure>,
}

#[cfg(feature = "desktop")]
pub(super) fn watch(path: &Path, profile: &str, planning: &Planning) -> Outcome<Watched> {
    use crate::cli::stop;
    use crate::desktop::video::Video;
    use crate::live::recording;
    use crate::profile;
    // This lasts through the grading too, which never looks at the stop flag.
    stop::exit_on_stop("the review was stopped");
    let profile = profile::playable(profile::load_puyo(profile)?)?;
    let settings = planning.settings_for(&profile)?;
    let opened = Video::open(path, Default::default(), stop::flag());
    let watched = opened
        .map(|mut video| recording::to_log(&mut video, profile, settings, planning.threads()));
    stop::exit_if_stopped();
    match watched? {
        // With no move to grade, the error is all that there is to report.
        (log, Some(error)) if log.turns.iter().all(|turn| turn.played.is_none()) => {
            Err(error.into())
        }
        (log, error) => Ok(Watched { log, fault: error.map(Failure::from) }),
    }
}

#[cfg(not(feature = "desktop"))]
pub(super) fn watch(_: &Path, _: &str, _: &Planning) -> Outcome<Watched> {
    Err(crate::cli::failure::input(
        "this build has no desktop support, which videos need; give a log or a link",
    ))
}
