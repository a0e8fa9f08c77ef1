//! `--draw`: saves the route as a picture or a film.

use crate::cli::failure::{Outcome, run};
use crate::cli::files;
use crate::pad::{Board, Route, Rules, draw};
use std::io::Cursor;
use std::path::PathBuf;

#[derive(Clone, Copy)]
enum Kind {
    Svg,
    Png,
    Gif,
}

#[derive(clap::Args)]
pub(super) struct Drawing {
    /// Save the route as FILE.svg or FILE.png, or the whole turn as FILE.gif. May be repeated
    #[arg(long, value_name = "FILE", value_parser = file, conflicts_with = "batch")]
    draw: Vec<(PathBuf, Kind)>,
}

fn file(typed: &str) -> Result<(PathBuf, Kind), &'static str> {
    let kind = match typed.to_lowercase().rsplit_once('.') {
        Some((_, "svg")) => Kind::Svg,
        Some((_, "png")) => Kind::Png,
        Some((_, "gif")) => Kind::Gif,
        _ => return Err("end the file's name with .svg, .png or .gif"),
    };
    Ok((typed.into(), kind))
}

impl Drawing {
    pub(super) fn save(&self, board: &Board, route: &Route, rules: &Rules) -> Outcome {
        for (path, kind) in &self.draw {
            let bytes = match kind {
                Kind::Svg => draw::svg(board, route).into_bytes(),
                Kind::Gif => draw::gif(board, route, rules).map_err(run)?,
                Kind::Png => {
                    let mut bytes = Cursor::new(Vec::new());
                    let picture = draw::picture(board, route);
                    picture.write_to(&mut bytes, image::ImageFormat::Png).map_err(run)?;
                    bytes.into_inner()
                }
            };
            files::save(path, &bytes)?;
        }
        Ok(())
    }
}
