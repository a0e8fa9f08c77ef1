//! Video files and capture cards, through ffmpeg.

use crate::devices::traits::{CaptureError, Screen, Wanted};
use crate::files::text;
use crate::vision::Frame;
use crossbeam_channel::{Receiver, RecvTimeoutError, TrySendError, bounded};
use ffmpeg_sidecar::child::FfmpegChild;
use ffmpeg_sidecar::command::FfmpegCommand;
use ffmpeg_sidecar::event::{FfmpegEvent, LogLevel};
use ffmpeg_sidecar::iter::FfmpegIterator;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// The longest side of a frame, in pixels. 4K fits.
const LONGEST_SIDE: u32 = 4096;
/// A card that sends no frame for this long has lost its signal.
const SILENCE: Duration = Duration::from_secs(1);

pub(crate) const INSTALL: &str =
    "install ffmpeg (apt install ffmpeg, winget install ffmpeg or brew install ffmpeg)";

/// ffmpeg's version.
pub(crate) fn version() -> Option<String> {
    ffmpeg_sidecar::version::ffmpeg_version().ok()
}

/// ffmpeg, which ends when this is dropped.
struct Process(FfmpegChild);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

struct Frames {
    events: FfmpegIterator,
    /// What is being read, and what to do if it can't be.
    subject: String,
    fix: &'static str,
    /// The first error, which is the cause of the rest.
    complaint: Option<String>,
    any: bool,
}

impl Frames {
    fn start(
        mut command: FfmpegCommand,
        subject: String,
        fix: &'static str,
    ) -> Result<(Process, Self), String> {
        // An even rate gives each frame its time.
        command.args([
            "-map",
            "0:v:0",
            "-vf",
            "fps='min(60,source_fps)'",
            "-f",
            "rawvideo",
            "-pix_fmt",
            "rgba",
            "-",
        ]);
        let mut process = Process(
            command.spawn().map_err(|error| format!("ffmpeg can't start ({error}); {INSTALL}"))?,
        );
        let events = process.0.iter().map_err(|error| format!("ffmpeg can't be heard: {error}"))?;
        Ok((process, Self { events, subject, fix, complaint: None, any: false }))
    }

    fn next(&mut self) -> Result<Option<(Duration, Frame)>, String> {
        for event in &mut self.events {
            match event {
                FfmpegEvent::ParsedInputStream(stream) => {
                    if let Some(video) = stream
                        .video_data()
                        .filter(|video| video.width.max(video.height) > LONGEST_SIDE)
                    {
                        let (subject, width, height) = (&self.subject, video.width, video.height);
                        return Err(format!(
                            "{subject} is {width}x{height}, over the limit of {LONGEST_SIDE} pixels a side; scale it down"
                        ));
                    }
                }
                FfmpegEvent::OutputFrame(frame) => {
                    self.any = true;
                    let at = Duration::try_from_secs_f32(frame.timestamp).unwrap_or_default();
                    return Ok(Frame::from_raw(frame.width, frame.height, frame.data)
                        .map(|frame| (at, frame)));
                }
                FfmpegEvent::Log(LogLevel::Error | LogLevel::Fatal, line) => {
                    self.complaint
                        .get_or_insert(line.rsplit([']', ':']).next().unwrap_or_default().into());
                }
                _ => {}
            }
        }
        let cause = text::excerpt(self.complaint.as_deref().unwrap_or("it has no frames"));
        if self.any {
            Ok(None)
        } else {
            Err(format!("{} can't be read: {cause}; {}", self.subject, self.fix))
        }
    }
}

pub(crate) struct Video {
    _process: Process,
    frames: Frames,
}

impl Video {
    /// Starts `from` this far into it.
    pub(crate) fn open(path: &Path, from: Duration) -> Result<Self, String> {
        let subject = format!("the video {}", text::printable(&path.display().to_string()));
        path.metadata()
            .map_err(|error| format!("{subject} can't be read: {error}; check the path"))?;
        // A name is only ever a file's, and a playlist can't send ffmpeg to the network.
        let mut input = OsString::from("file:");
        input.push(path);
        let mut command = FfmpegCommand::new();
        command
            .args(["-protocol_whitelist", "file", "-ss", &from.as_secs_f64().to_string()])
            .input(input);
        let (_process, frames) = Frames::start(command, subject, "give a video that ffmpeg plays")?;
        Ok(Self { _process, frames })
    }

    /// The next frame and its time, until the end.
    pub(crate) fn frame(&mut self) -> Result<Option<(Duration, Frame)>, String> {
        self.frames.next()
    }
}

pub(super) struct Card {
    _process: Process,
    /// Holds the newest only.
    frames: Receiver<Result<Frame, String>>,
    frame: Frame,
}

impl Card {
    pub(super) fn open(name: &str) -> Result<Self, String> {
        let mut command = FfmpegCommand::new();
        command.args(["-fflags", "nobuffer", "-protocol_whitelist", "file"]);
        let fix = if Path::new(name).metadata().is_ok_and(|file| !is_character_device(&file)) {
            // A pipe from another program, or a file that stands in for a card, at its own pace.
            command.realtime().input(format!("file:{name}"));
            "give a capture card, or a pipe with video in it"
        } else if cfg!(windows) {
            command.format("dshow").input(format!("video={name}"));
            "`ffmpeg -list_devices true -f dshow -i none` lists the names"
        } else if cfg!(target_os = "macos") {
            command.format("avfoundation").input(name);
            "`ffmpeg -list_devices true -f avfoundation -i none` lists the names"
        } else {
            command.format("v4l2").input(name);
            "give a device such as /dev/video0; `rensaku doctor` lists them"
        };
        let (_process, mut source) =
            Frames::start(command, format!("the device {}", text::excerpt(name)), fix)?;
        let (sender, frames) = bounded(1);
        let stale = frames.clone();
        std::thread::spawn(move || {
            loop {
                let frame = source.next();
                let ended = || format!("{} has stopped; check its cable", source.subject);
                let frame = frame.and_then(|frame| frame.map(|frame| frame.1).ok_or_else(ended));
                let last = frame.is_err();
                if let Err(TrySendError::Full(newest)) = sender.try_send(frame) {
                    drop(stale.try_recv());
                    drop(sender.try_send(newest));
                }
                if last {
                    break;
                }
            }
        });
        Ok(Self { _process, frames, frame: Frame::default() })
    }
}

#[cfg(unix)]
fn is_character_device(file: &std::fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_char_device(&file.file_type())
}

#[cfg(not(unix))]
fn is_character_device(_: &std::fs::Metadata) -> bool {
    false
}

impl Screen for Card {
    fn capture(&mut self, _: Wanted) -> Result<&Frame, CaptureError> {
        self.frame = match self.frames.recv_timeout(SILENCE) {
            Ok(frame) => frame.map_err(CaptureError::Gone)?,
            Err(RecvTimeoutError::Timeout) => {
                return Err(CaptureError::Hidden(
                    "the capture card sends no picture; turn the console on".into(),
                ));
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(CaptureError::Gone("the capture card has stopped".into()));
            }
        };
        Ok(&self.frame)
    }

    fn is_focused(&self) -> bool {
        true
    }
}
