//! `--draw`: saves the route as a picture or a film.

use super::source::Source;
use crate::cli::failure::{Outcome, run};
use crate::cli::overwrite::OverwriteFlag;
use crate::files;
use crate::files::{Format, Output};
use crate::pad::{Board, Route, Rules};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
enum Kind {
    Svg,
    Png,
    Gif,
}

impl Kind {
    fn format(self) -> Format {
        match self {
            Self::Svg => Format::Markup,
            Self::Png => Format::Png,
            Self::Gif => Format::Gif,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Drawing {
    /// Save the route as FILE.svg or FILE.png, or the whole turn as FILE.gif. May be repeated
    #[arg(long, value_name = "FILE", value_parser = file, conflicts_with = "batch")]
    draw: Vec<(PathBuf, Kind)>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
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
    /// Fails if a drawing would replace the input, or a file that rensaku did not write.
    pub(super) fn check(&self, source: &Source) -> Outcome {
        let source = Path::new(source.board.as_deref().unwrap_or_default());
        for (path, kind) in &self.draw {
            Output::apart_from(source, path, kind.format(), self.overwrite.get())?;
        }
        Ok(())
    }

    pub(super) fn save(&self, board: &Board, route: &Route, rules: &Rules) -> Outcome {
        for (path, kind) in &self.draw {
            let bytes = match kind {
                Kind::Svg => crate::render::pad::svg(board, route).into_bytes(),
                Kind::Gif => crate::render::pad::gif(board, route, rules).map_err(run)?,
                Kind::Png => {
                    files::picture::png(&crate::render::pad::picture(board, route)).map_err(run)?
                }
            };
            Output::new(path, kind.format(), self.overwrite.get())?.save(&bytes)?;
        }
        Ok(())
    }
}
