//! Video files and capture cards, through ffmpeg.

mod capture_card;
mod ffmpeg;
mod file;
mod modes;
#[cfg(test)]
mod tests;

pub(super) use capture_card::CaptureCard;
pub(crate) use ffmpeg::{INSTALL, version};
pub(crate) use file::Video;

/// Whether a file is a terminal, a capture card or the like.
fn is_character_device(file: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_char_device(&file.file_type());
    #[cfg(not(unix))]
    {
        let _ = file;
        false
    }
}
