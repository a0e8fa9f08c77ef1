//! Runs ffmpeg, of any version from 4.4 on. Pixels come on its stdout. Its log gives each
//! frame's own time, in order with any complaints, so a variable frame rate loses nothing.

use crate::desktop::pixels::set_size;
use crate::devices::VideoFault;
use crate::files::text;
use crate::vision::Frame;
use crossbeam_channel::{Receiver, RecvTimeoutError, unbounded};
use ffmpeg_sidecar::command::FfmpegCommand;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

/// The longest side of a frame, in pixels. 4K fits.
const LONGEST_SIDE: u32 = 4096;
/// Errors that ffmpeg logs for sound files: after a cut, for a webcam's JPEGs, for equal times, and
/// in place of a repeated line.
const HARMLESS: [&str; 4] = [
    "mmco: unref short failure",
    "unable to decode APP fields",
    "monotonic",
    "Last message repeated",
];

pub(crate) const INSTALL: &str = if cfg!(windows) {
    "install ffmpeg with `winget install ffmpeg`, and then start rensaku again"
} else if cfg!(target_os = "macos") {
    "install ffmpeg with `brew install ffmpeg`"
} else {
    "install ffmpeg, as with `sudo apt install ffmpeg`"
};

/// ffmpeg's version, if it is installed.
pub(crate) fn version() -> Option<String> {
    ffmpeg_sidecar::version::ffmpeg_version().ok()
}

/// What ffmpeg logs when it is run with these arguments. It is empty if ffmpeg can't start.
pub(super) fn log_of(arguments: &[&str]) -> String {
    let output = FfmpegCommand::new().as_inner_mut().arg("-nostdin").args(arguments).output();
    output.map(|output| text::decode(&output.stderr)).unwrap_or_default()
}

/// Whether the first line of the log is that of a version before 5.1.
fn lacks_fps_mode(banner: &str) -> bool {
    let version =
        banner.split_once("ffmpeg version ").map_or("", |it| it.1.trim_start_matches('n'));
    ["2.", "3.", "4.", "5.0"].iter().any(|old| version.starts_with(old))
}

/// How much of a video is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    /// Fewer frames, and colour at half the width, as most videos store it anyway. Converting 4:4:4
    /// video exactly takes ffmpeg three times as long as decoding it.
    Reduced,
}

impl Detail {
    /// At most one frame is kept in each of this many parts of a second. MKV rounds times to whole
    /// milliseconds, so the frames of a 60 fps file may be only 16 ms apart, and none of them may go.
    pub(super) fn rate(self) -> u32 {
        match self {
            Self::Full => 63,
            Self::Reduced => 20,
        }
    }
}

/// A line of ffmpeg's log that matters.
pub(super) enum Event {
    /// A frame was decoded. Unless it is skipped, its pixels follow on stdout.
    Frame { at: Duration, size: [u32; 2], is_keyframe: bool },
    /// The input was opened. This is ffmpeg's name for its container, such as `matroska,webm`.
    Container(String),
    /// How long the container says that it is.
    Length(Duration),
    /// An error. `origin` names the container or the codec that logged it, if either did.
    Complaint { origin: String, words: String },
    /// The frame that comes next was decoded with parts missing.
    CorruptFrame,
}

impl Event {
    /// A line is `[origin @ address] [level] words`, and may lack the origin.
    fn parse(line: &str) -> Option<Self> {
        // Several threads log, so a frame's line may start in the middle of another line.
        if line.contains(" pts_time:") && line.contains(" iskey:") {
            let field = |name: &str| line.split_once(name)?.1.split_whitespace().next();
            let (width, height) = field(" s:")?.split_once('x')?;
            return Some(Self::Frame {
                // A frame from before the start, or with no time, counts as at the start.
                at: Duration::from_micros(field(" pts:")?.parse().unwrap_or(0)),
                size: [width.parse().ok()?, height.parse().ok()?],
                is_keyframe: field(" iskey:") == Some("1"),
            });
        }
        let levels = ["[info] ", "[warning] ", "[error] ", "[fatal] "].into_iter();
        let (start, level) = levels.filter_map(|level| Some((line.find(level)?, level))).min()?;
        let words = &line[start + level.len()..];
        let origin = line[..start].trim_start_matches('[').split(" @").next()?;
        match level {
            "[info] " if words.starts_with("  Duration: ") => {
                let mut parts = words.split([' ', ',']).nth(3)?.split(':');
                let seconds =
                    parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?));
                Duration::try_from_secs_f64(seconds?).ok().map(Self::Length)
            }
            "[info] " => Some(Self::Container(
                words.strip_prefix("Input #0, ")?.split_once(", from")?.0.into(),
            )),
            "[warning] " => words.contains("corrupt decoded frame").then_some(Self::CorruptFrame),
            _ if HARMLESS.iter().any(|harmless| words.contains(harmless)) => None,
            _ => {
                let words = text::excerpt(words.rsplit(": ").next()?);
                Some(Self::Complaint { origin: origin.into(), words })
            }
        }
    }
}

/// The ffmpeg process, which is ended when this is dropped.
pub(super) struct Process(Child);

impl Process {
    /// Waits for ffmpeg to end. Returns how it ended, unless it succeeded.
    pub(super) fn failure(&mut self) -> Option<String> {
        match self.0.wait() {
            Ok(status) => (!status.success()).then(|| status.to_string()),
            Err(error) => Some(error.to_string()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

/// What ffmpeg writes.
pub(super) struct Decoded {
    events: Receiver<Event>,
    pixels: ChildStdout,
    /// The first frame's size. ffmpeg scales every later frame to it.
    size: Option<[u32; 2]>,
}

/// Starts to decode `input`, which `options` describe. Frames before `from` send no pixels.
pub(super) fn start(
    options: &[String],
    input: &OsStr,
    from: Duration,
    detail: Detail,
) -> Result<(Process, Decoded), VideoFault> {
    // Seeking gives corrupt frames in some files, so the skipped part is decoded too.
    let skip = match from.as_micros().min(i64::MAX as u128 / 2) {
        0 => String::new(),
        start => format!(",trim=start_pts={start}"),
    };
    let rate = detail.rate();
    let limit = format!("select='not(eq(floor({rate}*t),floor({rate}*prev_selected_t)))'");
    let convert = if detail == Detail::Reduced { ",scale=flags=fast_bilinear" } else { "" };
    let filters = format!("settb=1/1000000,{limit},showinfo=checksum=0{skip}{convert}");
    let spawn = |rate_option: &str| {
        let mut ffmpeg = FfmpegCommand::new();
        let command = ffmpeg.as_inner_mut();
        // The whitelist keeps a playlist from sending ffmpeg to the network.
        command.args(["-nostdin", "-nostats", "-protocol_whitelist", "file"]).args(options);
        command.arg("-i").arg(input).args(["-map", "0:v:0", "-vf", &filters]);
        command.args([rate_option, "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
        // The input may be /dev/stdin, and colours in the log would hide its levels.
        command.stdin(Stdio::inherit()).env("AV_LOG_FORCE_NOCOLOR", "1");
        // Ctrl-C is for rensaku to handle. If ffmpeg got it too, that would look like a broken video.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut child =
            command.spawn().map_err(|cause| VideoFault::NoFfmpeg { cause, fix: INSTALL })?;
        let (pixels, log) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let lines = BufReader::new(log).split(b'\n').map_while(Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).trim_end().to_string());
        Ok((Process(child), pixels, lines.peekable()))
    };
    // This option was renamed in 5.1, and its old name is gone from 9. An old ffmpeg gives its version
    // and stops before it reads any input.
    let (mut process, mut pixels, mut lines) = spawn("-fps_mode")?;
    if lines.peek().is_some_and(|banner| lacks_fps_mode(banner)) {
        (process, pixels, lines) = spawn("-vsync")?;
    }
    let (sender, events) = unbounded();
    std::thread::spawn(move || {
        let mut events = lines.filter_map(|line| Event::parse(&line));
        drop(events.try_for_each(|event| sender.send(event)));
    });
    Ok((process, Decoded { events, pixels, size: None }))
}

impl Decoded {
    /// Waits up to `limit` for the next event. The channel disconnects when ffmpeg ends.
    pub(super) fn event(&mut self, limit: Duration) -> Result<Event, RecvTimeoutError> {
        let event = self.events.recv_timeout(limit)?;
        if let Event::Frame { size, .. } = event {
            self.size.get_or_insert(size);
        }
        Ok(event)
    }

    /// Reads the pixels of the frame that was just announced. Returns whether all of them came.
    pub(super) fn read_pixels(&mut self, frame: &mut Frame) -> Result<bool, VideoFault> {
        let size @ [width, height] = self.size.unwrap_or_default();
        if width.max(height) > LONGEST_SIDE {
            return Err(VideoFault::TooLarge { size, limit: LONGEST_SIDE });
        }
        set_size(frame, size);
        Ok(self.pixels.read_exact(frame).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_versions_before_5_1_get_the_old_option() {
        let is_old =
            |version: &str| lacks_fps_mode(&format!("[info] ffmpeg version {version} Copy"));
        assert!(["4.4.2-0ubuntu0.22.04.1", "n4.4", "5.0.1"].into_iter().all(is_old));
        assert!(
            !["5.1.6", "n7.0", "9.0.2", "N-117000-g1", "2025-01-05-git"].into_iter().any(is_old)
        );
    }
}
