//! Follows the game in a recording, as the coach would follow it live.

use super::{Coach, Offline, Player, Report, Steering};
use crate::devices::{DeviceError, Screen};
use crate::planner::{Budget, Planner, Settings};
use crate::profile::Profile;
use crate::session::{Header, Log};
use crate::vision::Frame;
use std::ops::ControlFlow;
use std::time::Duration;

/// The search for each move of a log that is made for a review. Its advice only fills the page's
/// list of candidates, since the review does its own searches.
const REVIEW_NODES: u64 = 20_000;

/// Why a recording did not give a whole game. Every move that was seen before has been reported.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordingError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("no move was seen in the video")]
    NoMoves,
}

/// Shows the coach every frame, as fast as it can take them, until the recording ends, the coach is
/// done or `on_report` breaks.
pub(crate) fn follow(
    coach: &mut Offline<Coach>,
    recording: &mut impl Screen,
    mut on_frame: impl FnMut(Duration, &Frame),
    mut on_report: impl FnMut(Report) -> ControlFlow<()>,
) -> Result<(), RecordingError> {
    let mut end = DeviceError::Ended;
    while !coach.player.is_done() {
        let Ok((at, frame)) = recording.next_frame().map_err(|error| end = error) else { break };
        on_frame(at, frame);
        coach.see(at, frame, true);
        if coach.reports.drain(..).try_for_each(&mut on_report).is_break() {
            return Ok(());
        }
    }
    let _ = coach.player.finish().into_iter().try_for_each(on_report);
    match end {
        DeviceError::Ended if coach.player.totals().pairs == 0 => Err(RecordingError::NoMoves),
        DeviceError::Ended => Ok(()),
        error => Err(error.into()),
    }
}

/// The log that hint mode would make of a recording, and the error that cut it short, if any.
pub(crate) fn to_log(
    recording: &mut impl Screen,
    profile: Profile,
    settings: Settings,
    threads: usize,
) -> (Log, Option<RecordingError>) {
    let planning = (Planner::with(settings.clone(), threads), Budget::nodes(REVIEW_NODES));
    let (mut coach, mut turns) =
        (Offline::new(Coach::new(&profile, None), &profile, planning), Vec::new());
    let keep_turn = |report| {
        if let Report::Turn(record, _) = report {
            turns.push(*record);
        }
        ControlFlow::Continue(())
    };
    let error = follow(&mut coach, recording, |_, _| {}, keep_turn).err();
    let rules = Steering::new(&profile).rules();
    let mut header = Header::new(String::new(), profile, settings, rules);
    header.hint = true;
    (Log { header, turns, end: Some(coach.player.totals()) }, error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::keys::Key;
    use crate::devices::{Keyboard, TimedFrame, Timer, VideoError, VideoFault, Wanted};
    use crate::practice::lockstep::SimulatedGame;
    use crate::practice::{Look, Options, PracticeGame, Skin};

    /// A game in which Down is held, and whose recording is damaged after three pairs.
    struct DamagedRecording(SimulatedGame);

    impl Timer for DamagedRecording {
        fn now(&self) -> Duration {
            self.0.now
        }

        fn sleep(&mut self, _: Duration) {}
    }

    impl Screen for DamagedRecording {
        fn capture(&mut self, wanted: Wanted) -> Result<TimedFrame<'_>, DeviceError> {
            if self.0.truths.len() == 3 {
                let fault = VideoFault::Damaged { at: self.now(), complaint: "cut".into() };
                return Err(VideoError { what: "video", name: "a.mkv".into(), fault }.into());
            }
            self.0.set_key(Key::Down, self.now().as_secs() % 2 == 1)?;
            self.0.capture(wanted)
        }
    }

    #[test]
    fn a_recording_that_breaks_gives_the_moves_before_and_the_error() {
        let game =
            SimulatedGame::new(PracticeGame::new(Options::plain(1)), &Skin::of(Look::Clean), 1);
        let profile = Profile::built_in("practice");
        let (log, error) = to_log(
            &mut DamagedRecording(game),
            profile,
            Settings::from(crate::planner::Preset::named("fast").unwrap()),
            1,
        );
        assert!(log.turns.iter().filter(|turn| turn.played.is_some()).count() >= 2);
        assert!(error.unwrap().to_string().starts_with("the video a.mkv is damaged at "));
    }
}
