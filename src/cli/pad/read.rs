//! `pad read`, which is also `read --game pad`.

use super::show;
use crate::cli::failure::{self, Outcome};
use crate::cli::pictures;
use crate::files;
use crate::vision::Rect;
use crate::vision::orbs::{self, Grid, Reading};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// PNG, JPEG, BMP, GIF or WebP files
    #[arg(required = true, value_name = "IMAGE")]
    pub(super) images: Vec<PathBuf>,
    /// Where the board is [default: found]
    #[arg(long, value_name = "X,Y,W,H")]
    pub(super) field: Option<Rect>,
}

/// The board in a picture file: in `field`, or wherever it is found.
pub(in crate::cli) fn picture(path: &Path, field: Option<Rect>) -> Outcome<(Grid, Reading)> {
    let frame = files::picture::open(path)?;
    let (width, height) = frame.dimensions();
    let grid = match field {
        Some(field) if field.fits([width, height]) => Ok(Grid::in_rect(&frame, field)),
        Some(field) => Err(format!(
            "it is {width}x{height}, and the field {field} reaches outside it; give x,y,w,h in its pixels"
        )),
        None => orbs::find(&frame).ok_or_else(|| {
            "no Puzzle & Dragons board was found in it; give a screenshot that shows the whole \
             board, or say where it is with --field X,Y,W,H"
                .into()
        }),
    };
    let grid = grid.map_err(|cause| failure::in_file("picture", path, cause))?;
    Ok((grid, orbs::read(&frame, &grid)))
}

/// Prints the board of each picture.
pub(in crate::cli) fn run(images: &[PathBuf], field: Option<Rect>, json: bool) -> Outcome {
    pictures::print_each(images, json, |path| {
        let (grid, Reading { seen, dimmed }) = picture(path, field)?;
        Ok(if json {
            let file = path.to_string_lossy();
            json!({ "file": file, "board": seen, "field": grid.rect, "dimmed": dimmed }).to_string()
        } else {
            let (name, rows) = (files::shown(path), show::board(&seen, |_| false).join("\n"));
            format!("{name}, at {}\n{rows}\n{seen}\n", grid.rect)
        })
    })
}
