//! `--record-frames`: keeps the last few seconds of pictures, and saves those round each resync.

use crate::cli::failure::note;
use crate::files;
use crate::live::Report;
use crate::tracker::Resync;
use crate::vision::Frame;
use crossbeam_channel::{Sender, bounded};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Mutex;
use std::thread::JoinHandle;
use std::time::Duration;

/// Between two frames that are kept.
const EVERY: Duration = Duration::from_millis(100);
/// They are saved from this long before the turn began.
const BEFORE: Duration = Duration::from_millis(1500);
/// The most bytes in memory, and on disk.
const IN_MEMORY: usize = 64 << 20;
const ON_DISK: usize = 50_000_000;

type Frames = Vec<(Duration, Frame)>;
/// A turn's number, and the frames round it.
type Clip = (usize, Frames);

pub(super) struct RecentFrames {
    kept: Mutex<VecDeque<(Duration, Frame)>>,
    /// Encoding takes too long for the thread that steers.
    writer: Option<(Sender<Clip>, JoinHandle<()>)>,
}

impl RecentFrames {
    pub(super) fn beside(log: &Path) -> Self {
        let (sender, turns) = bounded::<Clip>(2);
        let folder = log.with_extension("frames");
        let writer = std::thread::spawn(move || {
            let mut room = ON_DISK;
            if let Err(cause) =
                turns.iter().try_for_each(|(turn, frames)| save(&folder, turn, frames, &mut room))
            {
                note(format!("warning: no more frames go to {}: {cause}", files::shown(&folder)));
            }
        });
        Self { kept: Mutex::default(), writer: Some((sender, writer)) }
    }

    pub(super) fn saw(&self, at: Duration, frame: &Frame) {
        let Ok(mut kept) = self.kept.lock() else { return };
        if kept.back().is_none_or(|last| at >= last.0 + EVERY) {
            kept.push_back((at, frame.clone()));
        }
        let most = (IN_MEMORY / frame.len().max(1)).clamp(1, 60);
        let excess = kept.len().saturating_sub(most);
        kept.drain(..excess);
    }

    pub(super) fn report(&self, report: &Report) {
        let (Report::Turn(record, _), Some((sender, _)), Ok(mut kept)) =
            (report, &self.writer, self.kept.lock())
        else {
            return;
        };
        if record.resync.is_some_and(|why| why != Resync::Joined) {
            let from = Duration::from_millis(record.timings.began_ms).saturating_sub(BEFORE);
            drop(
                sender.try_send((
                    record.turn,
                    kept.drain(..).filter(|frame| frame.0 >= from).collect(),
                )),
            );
        }
    }
}

impl Drop for RecentFrames {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.writer.take() {
            drop(sender);
            drop(writer.join());
        }
    }
}

fn save(folder: &Path, turn: usize, frames: Frames, room: &mut usize) -> Result<(), String> {
    std::fs::create_dir_all(folder).map_err(|error| error.to_string())?;
    for (at, mut frame) in frames {
        // What wasn't captured is black, not see-through.
        frame.pixels_mut().for_each(|pixel| pixel.0[3] = 255);
        let mut png = Vec::new();
        let encoder =
            PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
        frame.write_with_encoder(encoder).map_err(|error| error.to_string())?;
        *room = room
            .checked_sub(png.len())
            .ok_or(format!("they have reached the limit of {} MB", ON_DISK / 1_000_000))?;
        let path = folder.join(format!("turn-{turn:05}-{:08}ms.png", at.as_millis()));
        std::fs::write(path, png).map_err(|error| error.to_string())?;
    }
    Ok(())
}
