//! `--draw`: saves the route as a picture or an animation.

use super::source::Source;
use crate::cli::failure::{Outcome, run};
use crate::cli::overwrite::OverwriteFlag;
use crate::files::{Format, Output};
use crate::pad::{Board, Route, Rules};
use crate::{files, render};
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

#[derive(Debug, thiserror::Error)]
#[error("end the file's name with .svg, .png or .gif")]
struct UnknownEnding;

fn file(typed: &str) -> Result<(PathBuf, Kind), UnknownEnding> {
    let kind = match typed.to_lowercase().rsplit_once('.') {
        Some((_, "svg")) => Kind::Svg,
        Some((_, "png")) => Kind::Png,
        Some((_, "gif")) => Kind::Gif,
        _ => return Err(UnknownEnding),
    };
    Ok((typed.into(), kind))
}

/// The files to draw in, each of which was found safe to write.
pub(super) struct Outputs(Vec<(Output, Kind)>);

impl Drawing {
    /// Fails if a drawing would replace the input, or a file that rensaku did not write.
    pub(super) fn outputs(&self, source: &Source) -> Outcome<Outputs> {
        let input = Path::new(source.board.as_deref().unwrap_or_default());
        let output = |(path, kind): &(PathBuf, Kind)| {
            Ok((Output::apart_from(input, path, kind.format(), self.overwrite.get())?, *kind))
        };
        self.draw.iter().map(output).collect::<Outcome<_>>().map(Outputs)
    }
}

impl Outputs {
    pub(super) fn save(&self, board: &Board, route: &Route, rules: &Rules) -> Outcome {
        for (output, kind) in &self.0 {
            output.save(&match kind {
                Kind::Svg => render::pad::svg(board, route).into_bytes(),
                Kind::Gif => render::pad::gif(board, route, rules),
                Kind::Png => {
                    files::picture::png(&render::pad::picture(board, route)).map_err(run)?
                }
            })?;
        }
        Ok(())
    }
}
