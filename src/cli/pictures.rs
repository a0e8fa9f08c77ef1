//! Opens picture files, within a stated size.

use super::failure::Outcome;
use super::files;
use crate::vision::Frame;
use image::{DynamicImage, ImageDecoder, ImageReader};
use std::path::Path;

/// The longest side, in pixels. An 8K screen fits.
const LONGEST_SIDE: u32 = 8192;

pub(super) fn open(path: &Path) -> Outcome<Frame> {
    let unreadable = |error| files::unreadable("picture", path, &error);
    let damaged = |error| {
        files::fault("picture", path, format!("{error}; give a whole PNG, JPEG or BMP file"))
    };
    let reader =
        ImageReader::open(path).and_then(ImageReader::with_guessed_format).map_err(unreadable)?;
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > LONGEST_SIDE {
        let cause = format!(
            "it is {width}x{height}, over the limit of {LONGEST_SIDE} pixels a side; crop it or scale it down"
        );
        return Err(files::fault("picture", path, cause));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}
