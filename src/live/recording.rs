//! Follows the game in a recording, as the coach would follow it live.

use super::{Coach, Offline, Player, Report};
use crate::devices::{DeviceError, Screen};
use crate::vision::Frame;
use std::ops::ControlFlow;
use std::time::Duration;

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
