//! `--draw`: saves the route as a picture or a film.

use super::source::Source;
use crate::cli::failure::{Outcome, input, run};
use crate::cli::{files, pictures};
use crate::pad::{Board, Route, Rules, draw};
use std::path::{Path, PathBuf};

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
    /// Fails if a drawing would replace the file that the board is read from.
    pub(super) fn check(&self, source: &Source) -> Outcome {
        let source = Path::new(source.board.as_deref().unwrap_or_default());
        match self.draw.iter().find(|(path, _)| files::is_same(path, source)) {
            Some((path, _)) => Err(input(format!(
                "{} is the input, which would be lost; give --draw the name of a new file",
                files::shown(path)
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn save(&self, board: &Board, route: &Route, rules: &Rules) -> Outcome {
        for (path, kind) in &self.draw {
            let bytes = match kind {
                Kind::Svg => draw::svg(board, route).into_bytes(),
                Kind::Gif => draw::gif(board, route, rules).map_err(run)?,
                Kind::Png => pictures::png(&draw::picture(board, route))?,
            };
            files::save(path, &bytes)?;
        }
        Ok(())
    }
}
