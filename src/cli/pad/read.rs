//! `pad read`, which is also `read --game pad`.

use super::show;
use crate::cli::failure::{Outcome, note};
use crate::cli::pictures;
use crate::files;
use crate::vision::Rect;
use crate::vision::orbs::{self, Reading};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// PNG, JPEG, BMP, GIF or WebP files
    #[arg(required = true, value_name = "IMAGE")]
    pub(super) images: Vec<PathBuf>,
    /// Where the board is [default: found]
    #[arg(long, value_name = "X,Y,W,H")]
    pub(super) field: Option<Rect>,
}

/// Prints the board of each picture.
pub(in crate::cli) fn run(images: &[PathBuf], field: Option<Rect>, json: bool) -> Outcome {
    pictures::print_each(images, json, |path| {
        let (grid, Reading { seen, dimmed }) = orbs::read_picture(path, field)?;
        if let Some(warning) = show::unread(&seen) {
            note(format!("warning: the picture {}: {warning}", files::shown(path)));
        }
        Ok(if json {
            let file = path.to_string_lossy();
            json!({ "file": file, "board": seen, "field": grid.rect, "dimmed": dimmed }).to_string()
        } else {
            let (name, rows) = (files::shown(path), show::board(&seen, |_| false).join("\n"));
            format!("{name}, at {}\n{rows}\n{seen}\n", grid.rect)
        })
    })
}
