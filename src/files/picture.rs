//! Picture files: opening one within a stated size, and encoding one.

use super::read::{FileError, head};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use std::path::Path;

/// The longest side, in pixels. An 8K screen fits.
const LONGEST_SIDE: u32 = 8192;

#[derive(Debug, thiserror::Error)]
enum PictureError {
    #[error("{0}; give a whole PNG, JPEG or BMP file")]
    Damaged(#[from] ImageError),
    #[error(
        "it is {0}x{1}, over the limit of {LONGEST_SIDE} pixels a side; crop it or scale it down"
    )]
    TooLarge(u32, u32),
}

/// Whether a path names a picture, by its ending or its first bytes.
pub(crate) fn is_picture(path: &Path) -> bool {
    // Only a plain file is looked into: reading from a pipe would use its bytes up.
    let start = if path.is_file() { head("file", path, 16).ok() } else { None };
    // A board of orbs that starts with blue and mortal poison starts as a BMP file does.
    ImageFormat::from_path(path).is_ok()
        || image::guess_format(&start.unwrap_or_default())
            .is_ok_and(|format| format.reading_enabled() && format != ImageFormat::Bmp)
}

pub(crate) fn open(path: &Path) -> Result<RgbaImage, FileError> {
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let reader = reader.map_err(|cause| FileError::unreadable("picture", path, cause))?;
    let decode = || {
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > LONGEST_SIDE {
            return Err(PictureError::TooLarge(width, height));
        }
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture.into_rgba8())
    };
    decode().map_err(|cause| FileError::invalid("picture", path, cause))
}

pub(crate) fn png(picture: &RgbaImage) -> Result<Vec<u8>, ImageError> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

/// A picture as an address that a page can show or save.
pub(crate) fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}
