//! A recording, read a frame at a time. It ends with `Ended` only if the whole of it was sound.

use super::ffmpeg::{self, Decoded, Detail, Event, Process};
use super::is_character_device;
use crate::devices::{DeviceError, Screen, TimedFrame, Timer, VideoError, VideoFault, Wanted};
use crate::files;
use crate::vision::Frame;
use crossbeam_channel::RecvTimeoutError;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How often the stop flag is checked while ffmpeg is silent, as it is on a pipe that has stalled.
const STOP_CHECK: Duration = Duration::from_millis(50);
/// A longer gap between frames, in a file that ffmpeg complained of, is where frames were lost.
const LONG_GAP: Duration = Duration::from_secs(1);
/// ffmpeg decodes ahead on several threads, so a complaint may come this long before its frame.
const DECODES_AHEAD: Duration = Duration::from_millis(600);
/// A recording with a variable rate holds no frames while the picture stands still, but the vote
/// needs to see that picture several times. It is repeated at this pace, at most this many times.
const REPEAT_EVERY: Duration = Duration::from_millis(33);
const MOST_REPEATS: u32 = 120;

pub(crate) struct Video<'a> {
    process: Process,
    decoded: Decoded,
    path: PathBuf,
    from: Duration,
    detail: Detail,
    /// As the container gives it. A pipe has none.
    length: Option<Duration>,
    stop: &'a AtomicBool,
    damage: DamageWatch,
    frame: Frame,
    /// The time in the file at which `frame` was last handed out.
    shown_at: Option<Duration>,
    /// The time of a frame that was announced, and whose pixels are still to be read.
    coming: Option<Duration>,
    /// The time of the first frame, which `open` reads, until that frame is handed out.
    first: Option<Duration>,
    repeats: u32,
}

/// Decides from ffmpeg's log whether the file is damaged, and where.
#[derive(Default)]
struct DamageWatch {
    /// The time of the last frame that was decoded, and the shortest gap between two so far.
    decoded_at: Option<Duration>,
    shortest_gap: Option<Duration>,
    first_long_gap: Option<Duration>,
    /// The first complaint of each origin before the first frame. Most are about the sound track, or
    /// about a stream that was cut between keyframes, and do no harm.
    early: Vec<(String, String)>,
    container: String,
    /// The first complaint about the frames, and when it came. Reading stops there.
    found: Option<(Duration, String)>,
    last_complaint_at: Duration,
}

impl DamageWatch {
    fn complain(&mut self, words: String) {
        self.last_complaint_at = self.decoded_at.unwrap_or_default();
        self.found.get_or_insert((self.last_complaint_at, words));
    }

    /// Returns the time of the frame, if the event is one that is not skipped.
    fn hear(&mut self, event: Event, from: Duration) -> Option<Duration> {
        match event {
            Event::Container(name) => self.container = name,
            Event::Length(_) => {}
            Event::CorruptFrame => self.complain("a frame is corrupt".into()),
            Event::Complaint { words, .. } if self.decoded_at.is_some() => self.complain(words),
            Event::Complaint { origin, words } => {
                if self.early.iter().all(|(known, _)| *known != origin) {
                    self.early.push((origin, words));
                }
            }
            Event::Frame { at, is_keyframe, .. } => {
                let before = self.decoded_at.unwrap_or_default();
                let gap = at.saturating_sub(before);
                if gap > LONG_GAP && at > from {
                    self.first_long_gap.get_or_insert(before);
                }
                if self.decoded_at.replace(at).is_some() {
                    self.shortest_gap = Some(self.shortest_gap.map_or(gap, |old| old.min(gap)));
                }
                // Damage in the skipped part spoils nothing after the next keyframe.
                if is_keyframe && at <= from && at >= self.last_complaint_at + DECODES_AHEAD {
                    self.found = None;
                }
                return (at >= from).then_some(at);
            }
        }
        None
    }

    /// The damage, once the log has ended. ffmpeg reads ahead when it opens a file, so an early
    /// complaint of the container's may be about any part of it.
    fn at_end(&mut self) -> Option<(Duration, String)> {
        let start_is_lost = self.first_long_gap == Some(Duration::ZERO);
        let early =
            self.early.iter().find(|(origin, _)| start_is_lost || *origin == self.container);
        self.found
            .take()
            .or(self.first_long_gap.or(self.decoded_at).zip(early.map(|early| early.1.clone())))
    }
}

fn error(path: &Path, fault: VideoFault) -> DeviceError {
    VideoError { what: "video", name: files::shown(path), fault }.into()
}

impl<'a> Video<'a> {
    /// Skips the first `from` of the recording, and counts time from there. The first frame is read
    /// at once, so a file that is no video fails here. Once `stop` is set, captures fail.
    pub(crate) fn open(
        path: &Path,
        from: Duration,
        stop: &'a AtomicBool,
    ) -> Result<Self, DeviceError> {
        Self::start(path, from, Detail::Full, stop)
    }

    /// Opens the whole recording, for a reader that needs speed more than it needs every frame.
    pub(crate) fn open_reduced(path: &Path, stop: &'a AtomicBool) -> Result<Self, DeviceError> {
        Self::start(path, Duration::ZERO, Detail::Reduced, stop)
    }

    pub(crate) fn length(&self) -> Option<Duration> {
        self.length
    }

    pub(crate) fn frame_bytes(&self) -> usize {
        self.frame.len().max(1)
    }

    fn start(
        path: &Path,
        from: Duration,
        detail: Detail,
        stop: &'a AtomicBool,
    ) -> Result<Self, DeviceError> {
        let file = path.metadata().map_err(|cause| error(path, VideoFault::Missing(cause)))?;
        if is_character_device(&file) {
            return Err(error(path, VideoFault::NotARecording));
        }
        // With this prefix, ffmpeg never takes a file's name for an address.
        let mut input = OsString::from("file:");
        input.push(path);
        let (process, decoded) =
            ffmpeg::start(&[], &input, from, detail).map_err(|fault| error(path, fault))?;
        let mut video = Self {
            process,
            decoded,
            path: path.into(),
            from,
            detail,
            length: None,
            stop,
            damage: DamageWatch::default(),
            frame: Frame::default(),
            shown_at: None,
            coming: None,
            first: None,
            repeats: 0,
        };
        video.first = Some(video.advance()?);
        Ok(video)
    }

    /// Follows the log up to the next frame that is not skipped, and returns that frame's time.
    fn announced(&mut self) -> Result<Duration, DeviceError> {
        loop {
            if self.stop.load(Ordering::Relaxed) {
                return Err(DeviceError::Stopped);
            }
            match self.decoded.event(STOP_CHECK) {
                Ok(Event::Length(length)) => self.length = Some(length),
                Ok(event) => match (self.damage.hear(event, self.from), &self.damage.found) {
                    (None, _) => {}
                    (Some(at), None) => return Ok(at),
                    (Some(_), Some((at, complaint))) => {
                        let fault = VideoFault::Damaged { at: *at, complaint: complaint.clone() };
                        return Err(error(&self.path, fault));
                    }
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self
                        .fault_at_end()
                        .map_or(DeviceError::Ended, |fault| error(&self.path, fault)));
                }
            }
        }
    }

    fn fault_at_end(&mut self) -> Option<VideoFault> {
        let (failure, any_shown) = (self.process.failure(), self.shown_at.is_some());
        let Some(last) = self.damage.decoded_at else {
            let complaint = self.damage.early.drain(..).next().map(|early| early.1).or(failure);
            let fix = if self.path.is_file() || self.path.is_dir() {
                "give a video that ffmpeg plays"
            } else {
                "give a video that ffmpeg plays from a pipe, such as MKV"
            };
            return Some(VideoFault::Unreadable {
                complaint: complaint.unwrap_or("it has no frames".into()),
                fix,
            });
        };
        match (self.damage.at_end(), failure) {
            (Some((at, complaint)), _) => Some(VideoFault::Damaged { at, complaint }),
            (None, Some(complaint)) => Some(VideoFault::DecoderFailed { at: last, complaint }),
            (None, None) if any_shown => None,
            (None, None) => Some(VideoFault::SkippedPastEnd { last, skipped: self.from }),
        }
    }

    /// Makes `frame` the next one to show, and returns its time in the file.
    fn advance(&mut self) -> Result<Duration, DeviceError> {
        loop {
            let at = self.coming.take().map_or_else(|| self.announced(), Ok)?;
            let pace = self.damage.shortest_gap.unwrap_or_default().max(REPEAT_EVERY);
            let pace = pace.max(Duration::from_secs(1) / self.detail.rate());
            let repeat_at =
                self.shown_at.map(|shown| shown + pace).filter(|&next| next + pace * 3 / 4 < at);
            if let Some(repeat_at) = repeat_at.filter(|_| self.repeats < MOST_REPEATS) {
                (self.coming, self.repeats) = (Some(at), self.repeats + 1);
                return Ok(repeat_at);
            }
            self.repeats = 0;
            // If the pixels stop short, ffmpeg has ended, and the rest of its log says why.
            if self
                .decoded
                .read_pixels(&mut self.frame)
                .map_err(|fault| error(&self.path, fault))?
            {
                return Ok(at.max(self.shown_at.unwrap_or_default()));
            }
        }
    }
}

impl Timer for Video<'_> {
    fn now(&self) -> Duration {
        self.shown_at.unwrap_or_default().saturating_sub(self.from)
    }

    /// A recording waits for its reader.
    fn sleep(&mut self, _: Duration) {}
}

impl Screen for Video<'_> {
    fn capture(&mut self, _: Wanted) -> Result<TimedFrame<'_>, DeviceError> {
        self.shown_at = Some(self.first.take().map_or_else(|| self.advance(), Ok)?);
        Ok((self.now(), &self.frame))
    }
}
