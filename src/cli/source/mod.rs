//! The flags that say where a game's pictures come from.

mod advice;

pub(super) use advice::with_advice;

use crate::devices::{Region, VideoMode};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Source")]
pub(super) struct SourceFlags {
    /// The game window's title, or a part of it [default: the profile's]
    #[arg(long, value_name = "TITLE")]
    pub window: Option<String>,
    /// A part of the desktop, for a window that captures as black
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    pub region: Option<Region>,
    /// A capture card, such as /dev/video0, which needs ffmpeg; or `screen-cast` on Wayland. It takes no input
    #[arg(long, value_name = "NAME", conflicts_with_all = ["window", "region"])]
    pub device: Option<String>,
    /// The capture card's size and rate, such as 1280x720@60 [default: one with 60 frames a second]
    #[arg(long, value_name = "WxH@FPS", conflicts_with_all = ["window", "region", "video"])]
    pub device_mode: Option<VideoMode>,
    /// A recording. It needs ffmpeg
    #[arg(long, value_name = "FILE", conflicts_with_all = ["window", "region", "device"])]
    pub video: Option<PathBuf>,
    /// Skip this much of the recording
    #[arg(long, value_name = "SECONDS", requires = "video", value_parser = seconds)]
    pub from: Option<Duration>,
}

#[derive(Debug, thiserror::Error)]
#[error("write a number of seconds, such as 12.5")]
struct NotSeconds;

fn seconds(typed: &str) -> Result<Duration, NotSeconds> {
    let seconds = crate::files::text::plain(typed)
        .trim()
        .parse()
        .ok()
        .and_then(|number| Duration::try_from_secs_f64(number).ok());
    seconds.ok_or(NotSeconds)
}

#[cfg(feature = "desktop")]
pub(super) use live::ProfileSource;

#[cfg(feature = "desktop")]
mod live {
    use super::*;
    use crate::cli::failure::{Outcome, input};
    use crate::cli::stop;
    use crate::desktop::{self, Card, Followed, Source, video::Video};
    use std::io::IsTerminal;

    /// With nobody at the terminal, a closed window gets this long to open again.
    const REOPENING: Duration = Duration::from_secs(8);

    /// A profile's own source, and the size of its pictures.
    #[derive(Default)]
    pub(in crate::cli) struct ProfileSource {
        pub window: Option<String>,
        pub region: Option<Region>,
        pub device: Option<String>,
        pub device_mode: Option<VideoMode>,
        pub size: Option<[u32; 2]>,
    }

    impl SourceFlags {
        pub(in crate::cli) fn video(&self) -> Outcome<Option<Video<'static>>> {
            let open =
                |path: &PathBuf| Video::open(path, self.from.unwrap_or_default(), stop::flag());
            Ok(self.video.as_ref().map(open).transpose()?)
        }

        /// What the flags name, or else the profile. `None` if neither names a source.
        pub(in crate::cli) fn live(&self, usual: ProfileSource) -> Outcome<Option<Source>> {
            let named = self.window.is_some() || self.region.is_some() || self.device.is_some();
            let (window, region, device) = if named {
                (self.window.clone(), self.region, self.device.clone())
            } else {
                (usual.window, usual.region, usual.device)
            };
            if let Some(name) = device {
                let mode = self.device_mode.or(usual.device_mode.filter(|_| !named));
                return Ok(Some(Source::Device(Card { name, mode, size: usual.size })));
            }
            if self.device_mode.is_some() {
                return Err(input("--device-mode is for a capture card; name one with --device"));
            }
            let window = match (window, region) {
                (Some(title), _) => desktop::find_soon(&title, usual.size).map(Some),
                (None, Some(region)) => desktop::window_at(region.centre()),
                (None, None) => Ok(None),
            };
            let reopen_limit =
                if std::io::stderr().is_terminal() { Duration::MAX } else { REOPENING };
            let window = window
                .map_err(|error| input(with_advice(&error)))?
                .map(|window| Followed::new(window, reopen_limit));
            Ok(match region {
                Some(region) => Some(Source::Region(region, window)),
                None => window.map(Source::Window),
            })
        }
    }
}
