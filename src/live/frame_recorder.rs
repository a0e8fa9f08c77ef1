//! Keeps the last few seconds of frames, and saves those around each resync in a folder beside the log.

use super::Report;
use crate::files::{self, Format, Output, Overwrite, SaveError};
use crate::tracker::Resync;
use crate::vision::Frame;
use crossbeam_channel::{Sender, bounded};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread::JoinHandle;
use std::time::Duration;
use std::{fs, io};

/// The time between two frames that are kept.
const EVERY: Duration = Duration::from_millis(100);
/// Frames are saved from this long before the turn began.
const BEFORE: Duration = Duration::from_millis(1500);
/// The most bytes of frames in memory, and on disk.
const IN_MEMORY: usize = 64 << 20;
const ON_DISK: usize = 50_000_000;

type Frames = Vec<(Duration, Frame)>;
/// A turn's number, and the frames around it.
type Clip = (usize, Frames);

#[derive(Debug, thiserror::Error)]
pub(crate) enum FrameError {
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("a frame can't be encoded: {0}")]
    Encode(#[from] image::ImageError),
    #[error("the frames have reached the limit of {} MB", ON_DISK / 1_000_000)]
    Full,
}

/// The folder for a log's frames, which was found safe to write to.
pub(crate) struct FrameFolder {
    path: PathBuf,
    overwrite: Overwrite,
    /// The frames that an earlier session left there, and the folder that they will move to.
    earlier: Vec<PathBuf>,
    aside: PathBuf,
}

impl FrameFolder {
    /// Changes nothing. Call this before the log is created: an earlier log of that name is then
    /// renamed, and its frames take the matching name.
    pub(crate) fn beside(log: &Path, overwrite: Overwrite) -> Result<Self, SaveError> {
        let path = log.with_extension("frames");
        let mut earlier = Vec::new();
        if overwrite == Overwrite::OursOnly && !path.is_dir() && path.symlink_metadata().is_ok() {
            let refusal = if path.exists() { SaveError::NotOurs } else { SaveError::DanglingLink };
            return Err(refusal(path));
        }
        let files = fs::read_dir(&path).into_iter().flatten().flatten().map(|file| file.path());
        for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "png")) {
            match Output::new(&file, Format::Png, Overwrite::OursOnly) {
                Ok(_) => earlier.push(file),
                Err(refusal) if overwrite == Overwrite::OursOnly => return Err(refusal),
                Err(_) => {}
            }
        }
        let numbered = |number: usize| {
            let mut name = log.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}.frames"));
            log.with_file_name(name)
        };
        let is_free = |folder: &PathBuf| {
            let its_log = folder.with_extension(log.extension().unwrap_or_default());
            folder.symlink_metadata().is_err() && its_log.symlink_metadata().is_err()
        };
        let aside = (2..).map(numbered).find(is_free).expect("there is always another number");
        Ok(Self { path, overwrite, earlier, aside })
    }

    /// Makes room for a new session. Returns the folder that earlier frames moved to, if any did.
    pub(crate) fn clear(&self) -> Result<Option<&Path>, SaveError> {
        let clear = || -> io::Result<()> {
            // `beside` accepts a file or a dangling link here only if it may be overwritten.
            match self.path.read_link() {
                _ if self.path.is_dir() || self.overwrite == Overwrite::OursOnly => {}
                _ if self.path.exists() => fs::remove_file(&self.path)?,
                Ok(target) => fs::create_dir_all(self.path.with_file_name("").join(target))?,
                Err(_) => {}
            }
            self.earlier.iter().try_for_each(|frame| {
                fs::create_dir_all(&self.aside)?;
                fs::rename(frame, self.aside.join(frame.file_name().unwrap_or_default()))
            })
        };
        clear().map_err(|cause| SaveError::Failed { path: self.path.clone(), cause })?;
        Ok((!self.earlier.is_empty()).then_some(&self.aside))
    }

    /// `room` is how many more bytes may be saved.
    fn save(&self, (turn, frames): Clip, room: &mut usize) -> Result<(), FrameError> {
        for (at, mut frame) in frames {
            // The parts that weren't captured should be black, not see-through.
            frame.pixels_mut().for_each(|pixel| pixel.0[3] = 255);
            let mut png = Vec::new();
            let encoder =
                PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
            frame.write_with_encoder(encoder)?;
            *room = room.checked_sub(png.len()).ok_or(FrameError::Full)?;
            let path = self.path.join(format!("turn-{turn:05}-{:08}ms.png", at.as_millis()));
            Output::new(&path, Format::Png, self.overwrite)?.save(&png)?;
        }
        Ok(())
    }
}

pub(crate) struct FrameRecorder {
    kept: Mutex<VecDeque<(Duration, Frame)>>,
    /// Encoding takes too long for the thread that steers, so it has a thread of its own.
    writer: Option<(Sender<Clip>, JoinHandle<()>)>,
}

impl FrameRecorder {
    pub(crate) fn start(folder: FrameFolder) -> Self {
        let (sender, clips) = bounded::<Clip>(2);
        let writer = std::thread::spawn(move || {
            let mut room = ON_DISK;
            if let Err(cause) = clips.iter().try_for_each(|clip| folder.save(clip, &mut room)) {
                tracing::warn!("no more frames go to {}: {cause}", files::shown(&folder.path));
            }
        });
        Self { kept: Mutex::default(), writer: Some((sender, writer)) }
    }

    pub(crate) fn keep(&self, at: Duration, frame: &Frame) {
        let Ok(mut kept) = self.kept.lock() else { return };
        if kept.back().is_none_or(|last| at >= last.0 + EVERY) {
            kept.push_back((at, frame.clone()));
        }
        let most = (IN_MEMORY / frame.len().max(1)).clamp(1, 60);
        let excess = kept.len().saturating_sub(most);
        kept.drain(..excess);
    }

    /// Saves the frames of the turn, if the report is of a resync.
    pub(crate) fn report(&self, report: &Report) {
        let (Report::Turn(record, _), Some((sender, _)), Ok(mut kept)) =
            (report, &self.writer, self.kept.lock())
        else {
            return;
        };
        if record.resync.is_some_and(|why| why != Resync::Joined) {
            let from = Duration::from_millis(record.timings.began_ms).saturating_sub(BEFORE);
            let frames = kept.drain(..).filter(|frame| frame.0 >= from).collect();
            drop(sender.try_send((record.turn, frames)));
        }
    }
}

impl Drop for FrameRecorder {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.writer.take() {
            drop(sender);
            drop(writer.join());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: &str = "s.frames/turn-00003-00000000ms.png";

    fn record(log: &Path, overwrite: Overwrite, width: u32) -> Result<(), FrameError> {
        let folder = FrameFolder::beside(log, overwrite)?;
        folder.clear()?;
        folder.save((3, vec![(Duration::ZERO, Frame::new(width, 1))]), &mut 1000)
    }

    #[test]
    fn the_frames_of_an_earlier_session_move_aside() {
        let home = tempfile::tempdir().unwrap();
        for width in [1, 2] {
            record(&home.path().join("s.jsonl"), Overwrite::OursOnly, width).unwrap();
        }
        let width = |name: &str| image::image_dimensions(home.path().join(name)).unwrap().0;
        assert_eq!((width(&FRAME.replace("s.f", "s-2.f")), width(FRAME)), (1, 2));
    }

    #[test]
    fn what_rensaku_did_not_write_is_replaced_only_with_permission() {
        for mine in [FRAME, "s.frames"] {
            let home = tempfile::tempdir().unwrap();
            let (log, mine) = (home.path().join("s.jsonl"), home.path().join(mine));
            fs::create_dir_all(mine.parent().unwrap()).unwrap();
            fs::write(&mine, "mine").unwrap();
            let refused = record(&log, Overwrite::OursOnly, 1);
            assert!(matches!(refused, Err(FrameError::Save(SaveError::NotOurs(_)))));
            assert_eq!(fs::read(&mine).unwrap(), b"mine");
            record(&log, Overwrite::Anything, 1).unwrap();
            assert!(image::open(home.path().join(FRAME)).is_ok());
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_dangling_link_is_followed_only_with_permission() {
        let home = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("elsewhere", home.path().join("s.frames")).unwrap();
        let refused = record(&home.path().join("s.jsonl"), Overwrite::OursOnly, 1);
        assert!(matches!(refused, Err(FrameError::Save(SaveError::DanglingLink(_)))));
        record(&home.path().join("s.jsonl"), Overwrite::Anything, 1).unwrap();
        assert_eq!(fs::read_dir(home.path().join("elsewhere")).unwrap().count(), 1);
    }
}
