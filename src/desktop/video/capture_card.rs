//! A capture card, or a file or a pipe that stands in for one. Only its newest frame is kept.

use super::ffmpeg::{self, Decoded, Detail, Event, Process};
use super::{is_character_device, modes};
use crate::devices::{DeviceError, Obstacle, VideoError, VideoFault, VideoMode};
use crate::files::text;
use crate::vision::Frame;
use crossbeam_channel::{Receiver, RecvTimeoutError, TrySendError, bounded};
use std::path::Path;
use std::time::Duration;

/// A card that sends no frame for this long has lost its signal.
const SILENCE: Duration = Duration::from_secs(1);

pub(in crate::desktop) struct CaptureCard {
    _process: Process,
    name: String,
    frames: Receiver<Result<Frame, VideoFault>>,
    frame: Frame,
}

/// How ffmpeg is to open a device.
pub(super) struct Input {
    pub options: Vec<String>,
    /// ffmpeg's name for the device.
    pub name: String,
    /// What to do if the device can't be read.
    pub fix: &'static str,
}

/// `mode` is the one that the user named, and `size` that of the profile's pictures.
pub(super) fn input_of(
    name: &str,
    mode: Option<VideoMode>,
    size: Option<[u32; 2]>,
) -> Result<Input, VideoFault> {
    if Path::new(name).metadata().is_ok_and(|file| !is_character_device(&file)) {
        let fix = "give a capture card, or a pipe with video in it";
        return Ok(Input { options: vec!["-re".into()], name: format!("file:{name}"), fix });
    }
    let (format, name, offers, fix) = if cfg!(windows) {
        let name = format!("video={name}");
        let log = ffmpeg::log_of(&["-f", "dshow", "-list_options", "true", "-i", &name]);
        let fix = "`ffmpeg -list_devices true -f dshow -i none` lists the names";
        ("dshow", name, modes::of_directshow(&log), fix)
    } else if cfg!(target_os = "macos") {
        // The modes are listed only in answer to a rate that no card has.
        let log = ffmpeg::log_of(&["-f", "avfoundation", "-framerate", "997", "-i", name]);
        let fix = "`ffmpeg -list_devices true -f avfoundation -i none` lists the names";
        ("avfoundation", name.into(), modes::of_avfoundation(&log), fix)
    } else {
        let fix = "give a device such as /dev/video0; `rensaku doctor` lists them";
        ("v4l2", name.into(), modes::of_v4l2(name), fix)
    };
    let offer = modes::choose(offers, mode, size)?;
    tracing::debug!(?offer, "the capture card's mode");
    // `nobuffer` drops the frames that ffmpeg reads while it probes. For a card that cuts the delay,
    // but a file would lose its first keyframe, and every frame up to the next one.
    let options = ["-fflags", "nobuffer", "-f", format].map(String::from).into_iter();
    let options = options.chain(offer.iter().flat_map(modes::Offer::options)).collect();
    Ok(Input { options, name, fix })
}

fn error(name: &str, fault: VideoFault) -> DeviceError {
    VideoError { what: "device", name: text::excerpt(name), fault }.into()
}

impl CaptureCard {
    pub(in crate::desktop) fn open(
        name: &str,
        mode: Option<VideoMode>,
        size: Option<[u32; 2]>,
    ) -> Result<Self, DeviceError> {
        let Input { options, name: input, fix } =
            input_of(name, mode, size).map_err(|fault| error(name, fault))?;
        let (_process, decoded) =
            ffmpeg::start(&options, input.as_ref(), Duration::ZERO, Detail::Full)
                .map_err(|fault| error(name, fault))?;
        let (sender, frames) = bounded(1);
        let stale = frames.clone();
        let send = move |frame| {
            if let Err(TrySendError::Full(newest)) = sender.try_send(frame) {
                drop(stale.try_recv());
                drop(sender.try_send(newest));
            }
        };
        std::thread::spawn(move || send(Err(each_frame(decoded, fix, |frame| send(Ok(frame))))));
        Ok(Self { _process, name: name.into(), frames, frame: Frame::default() })
    }

    pub(in crate::desktop) fn newest_frame(&mut self) -> Result<&Frame, DeviceError> {
        let frame = match self.frames.recv_timeout(SILENCE) {
            Ok(frame) => frame,
            Err(RecvTimeoutError::Timeout) => return Err(Obstacle::NoSignal.into()),
            Err(RecvTimeoutError::Disconnected) => Err(VideoFault::Disconnected),
        };
        self.frame = frame.map_err(|fault| error(&self.name, fault))?;
        Ok(&self.frame)
    }
}

/// Hands over frames until there are no more, and returns why. A live picture has glitches, which
/// the vote absorbs, so a complaint matters only if no frame comes at all.
pub(super) fn each_frame(
    mut decoded: Decoded,
    fix: &'static str,
    mut take: impl FnMut(Frame),
) -> VideoFault {
    let (mut complaint, mut any_frame) = (None, false);
    while let Ok(event) = decoded.event(Duration::MAX) {
        match event {
            Event::Frame { .. } => {
                let mut frame = Frame::default();
                match decoded.read_pixels(&mut frame) {
                    Ok(true) => take(frame),
                    Ok(false) => continue,
                    Err(fault) => return fault,
                }
                any_frame = true;
            }
            Event::Complaint { words, .. } => complaint = complaint.or(Some(words)),
            Event::Container(_) | Event::Length(_) | Event::CorruptFrame => {}
        }
    }
    if any_frame {
        return VideoFault::Disconnected;
    }
    VideoFault::Unreadable { complaint: complaint.unwrap_or("it has no frames".into()), fix }
}
