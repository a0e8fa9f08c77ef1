//! Turns the errors of devices and recordings into failures, with advice about flags.

use crate::cli::failure::{self, Failure, input};
use crate::devices::{DeviceError, VideoError, VideoFault};
use crate::live::recording::RecordingError;

fn is_wayland() -> bool {
    #[cfg(feature = "desktop")]
    return crate::desktop::is_wayland();
    #[cfg(not(feature = "desktop"))]
    false
}

/// The error's message, with any flag that would help.
pub(in crate::cli) fn with_advice(error: &DeviceError) -> String {
    let advice = match error {
        DeviceError::NoDisplay | DeviceError::NoSuchWindow { .. } if is_wayland() => {
            ". On Wayland, only windows under XWayland are listed and take keys; for hints on any other, use --hint --device screen-cast"
        }
        DeviceError::NoDisplay | DeviceError::WindowNotOpened(_) => {
            ", or try `rensaku demo --headless`"
        }
        DeviceError::NoSuchWindow { .. } => ", or name its window with --window",
        DeviceError::NoWindowForInput => "; add --hint, or name the game's window with --window",
        DeviceError::KeyNotWatched(_) => "; choose another with --stop-key",
        DeviceError::Video(VideoError { fault: VideoFault::SkippedPastEnd { .. }, .. }) => {
            "; give a smaller --from"
        }
        _ => "",
    };
    format!("{error}{advice}")
}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        match &error {
            DeviceError::Video(VideoError { fault: VideoFault::DecoderFailed { .. }, .. }) => {
                failure::run(error)
            }
            DeviceError::Video(
                VideoError { what: "video", .. }
                | VideoError { fault: VideoFault::NoSuchMode { .. }, .. },
            )
            | DeviceError::NoWindowForInput => input(with_advice(&error)),
            _ => failure::run(with_advice(&error)),
        }
    }
}

impl From<RecordingError> for Failure {
    fn from(error: RecordingError) -> Self {
        match error {
            RecordingError::Device(error) => error.into(),
            RecordingError::NoMoves => {
                failure::run(format!("{error}; make a profile for it with `rensaku setup --video`"))
            }
        }
    }
}
