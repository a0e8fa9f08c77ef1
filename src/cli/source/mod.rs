//! The flags that say where a game's pictures come from.

mod advice;

pub(super) use advice::with_advice;

use crate::vision::Rect;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Source")]
pub(super) struct SourceFlags {
    /// The game window's title, or a part of it [default: the profile's]
    #[arg(long, value_name = "TITLE")]
    pub window: Option<String>,
    /// A part of the desktop, for a window that captures as black
    #[arg(long, value_name = "X,Y,W,H")]
    pub region: Option<Rect>,
    /// A capture card, such as /dev/video0. It needs ffmpeg, and takes no input
    #[arg(long, value_name = "NAME", conflicts_with_all = ["window", "region"])]
    pub device: Option<String>,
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
    use crate::desktop::{self, Followed, Source, video::Video};
    use std::io::IsTerminal;

    /// A window that is just opening gets this long to show.
    const OPENING: Duration = Duration::from_secs(2);
    /// With nobody at the terminal, a closed window gets this long to open again.
    const REOPENING: Duration = Duration::from_secs(8);

    /// A profile's own source, and the size of its pictures.
    #[derive(Default)]
    pub(in crate::cli) struct ProfileSource {
        pub window: Option<String>,
        pub region: Option<Rect>,
        pub device: Option<String>,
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
            if let Some(device) = device {
                return Ok(Some(Source::Device(device)));
            }
            let window = match (window, region) {
                (Some(title), _) => {
                    desktop::retry(OPENING, || desktop::find(&title, usual.size)).map(Some)
                }
                (None, Some(Rect { x, y, w, h })) => {
                    desktop::window_at([x + w / 2, y + h / 2].map(|at| at as i32))
                }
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
