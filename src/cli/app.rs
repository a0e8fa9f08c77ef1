//! `app`

use super::failure::{self, Outcome, input, note, say};
use crate::app::{AppError, Server};
use serde_json::json;
use std::io::IsTerminal;
use std::time::Duration;

/// Bookmarks and OBS's address keep working while the port stays the same.
const USUAL_PORT: u16 = 7613;
/// An open page asks something every minute, so this long with no request means that none is open.
const UNUSED: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port to listen on; 0 takes a free one [default: 7613, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and don't open the browser
    #[arg(long)]
    no_open: bool,
    /// Used after a double click, when there may be no terminal to stop the app in
    #[arg(long, hide = true)]
    stop_when_unused: bool,
}

pub(super) fn has_terminal() -> bool {
    use std::io::{stderr, stdin, stdout};
    stdin().is_terminal() || stdout().is_terminal() || stderr().is_terminal()
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let server = match args.port {
        Some(port) => Server::bind(port),
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0)),
    };
    let server = server.map_err(|error| match error {
        AppError::Port { .. } => {
            input(format!("{error}; choose another with --port, or 0 for any"))
        }
        _ => failure::run(error),
    })?;
    if json {
        say(json!({ "url": server.url() }))?;
    } else {
        say(format!(
            "The app is at {}\nKeep that address to yourself. Ctrl-C stops the app.",
            server.url()
        ))?;
    }
    if !args.no_open
        && let Err(cause) = open::that_detached(server.launch_url().map_err(failure::run)?)
    {
        note(format!("warning: the browser can't be started ({cause}); open the address yourself"));
    }
    server.serve((args.stop_when_unused && !has_terminal()).then_some(UNUSED)).map_err(failure::run)
}
