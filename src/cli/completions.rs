//! `completions`

use super::failure::{Outcome, say};
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc:  source <(rensaku completions bash)")]
pub(super) struct Args {
    /// The shell that the script is for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Outcome {
    // Into memory, since the generator panics if its reader goes away.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "rensaku", &mut script);
    say(String::from_utf8_lossy(&script).trim_end())
}
