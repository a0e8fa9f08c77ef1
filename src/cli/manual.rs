//! `man`

use super::failure::{Outcome, note, say};
use crate::cli::overwrite::OverwriteFlag;
use crate::files;
use crate::files::{Format, Output};
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "To install them:  rensaku man ~/.local/share/man/man1")]
pub(super) struct Args {
    /// Gets a page for each command. Without it, the main page is printed
    folder: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

/// The file name and text of a command's page, then those of the commands under it.
fn pages(command: &Command) -> Vec<(String, Vec<u8>)> {
    let man = Man::new(command.clone()).source(concat!("rensaku ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    man.render(&mut text).expect("memory takes any write");
    let listed = command.get_subcommands().filter(|command| !command.is_hide_set());
    [(man.get_filename(), text)].into_iter().chain(listed.flat_map(pages)).collect()
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut command = super::Cli::command().disable_help_subcommand(true);
    command.build();
    let pages = pages(&command);
    let Some(folder) = &args.folder else {
        return say(String::from_utf8_lossy(&pages[0].1).trim_end());
    };
    // Every path is checked first, so that a refusal leaves no half-updated manual.
    let output = |(name, _): &(String, _)| {
        Output::new(&folder.join(name), Format::ManPage, args.overwrite.get())
    };
    let outputs = pages.iter().map(output).collect::<Result<Vec<_>, _>>()?;
    outputs.iter().zip(&pages).try_for_each(|(output, (_, text))| output.save(text))?;
    note(format!("Saved {} pages in {}.", pages.len(), files::shown(folder)));
    Ok(())
}
