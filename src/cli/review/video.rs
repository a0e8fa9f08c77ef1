//! `review VIDEO`: finds the moves in a recording.

use crate::cli::failure::{Failure, Outcome, input};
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
    use crate::cli::{play, read};
    use crate::live::{Player, Report, Steering};
    use crate::planner::{Budget, Planner};
    /// The advice only fills the page's list of candidates; the review thinks for itself.
    const NODES: u64 = 20_000;
    let profile = read::playable(read::load_profile(profile)?)?;
    let mut video = crate::desktop::video::Video::open(path, Default::default()).map_err(input)?;
    let settings = planning.settings_for(&profile)?;
    let mut coach = play::coach(
        &profile,
        None,
        (Planner::with(settings.clone(), planning.threads()), Budget::nodes(NODES)),
    );
    let mut turns = Vec::new();
    play::watch_video(&mut coach, std::iter::from_fn(|| video.frame().transpose()), |report| {
        if let Report::Turn(record, _) = report {
            turns.push(*record);
        }
        Ok(())
    })?;
    let rules = Steering::new(&profile).rules();
    let mut header = crate::session::Header::new(String::new(), profile, settings, rules);
    header.hint = true;
    Ok(Watched { log: Log { header, turns, end: Some(coach.player.totals()) }, fault: None })
}

#[cfg(not(feature = "desktop"))]
pub(super) fn watch(_: &Path, _: &str, _: &Planning) -> Outcome<Watched> {
    Err(input("this build has no desktop support, which videos need; give a log or a link"))
}
