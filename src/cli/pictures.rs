//! Picture files: opening them within a stated size, going through several, and encoding one.

use super::failure::{Failure, Outcome, input, note, run, say};
use super::files;
use crate::vision::Frame;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use serde_json::json;
use std::io::Cursor;
use std::path::{Path, PathBuf};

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

/// Prints the `answer` for each picture. Among several, a bad one doesn't stop the rest.
pub(super) fn print_each(
    paths: &[PathBuf],
    json: bool,
    answer: impl Fn(&Path) -> Outcome<String>,
) -> Outcome {
    let mut bad = 0;
    for path in paths {
        match answer(path) {
            Ok(text) => say(text)?,
            Err(Failure::Input(cause)) if paths.len() > 1 => {
                bad += 1;
                if json {
                    say(json!({ "file": path.to_string_lossy(), "error": cause }))?;
                } else {
                    note(format!("error: {cause}"));
                }
            }
            Err(failure) => return Err(failure),
        }
    }
    match bad {
        0 => Ok(()),
        _ => Err(input(format!("{bad} of the {} pictures could not be read", paths.len()))),
    }
}

pub(super) fn png(frame: &Frame) -> Outcome<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    frame.write_to(&mut bytes, ImageFormat::Png).map_err(run)?;
    Ok(bytes.into_inner())
}
