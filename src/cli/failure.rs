//! How a command fails: one message, and an exit status.

use std::fmt::Display;
use std::io;

#[derive(Debug)]
pub(super) enum Failure {
    /// Bad usage or input: exit status 2.
    Input(String),
    /// Something went wrong while running: exit status 1.
    Run(String),
    /// Whoever read the output has gone, as with `| head`.
    Closed,
}

pub(super) type Outcome<T = ()> = Result<T, Failure>;

pub(super) fn input(cause: impl Display) -> Failure {
    Failure::Input(cause.to_string())
}

pub(super) fn run(cause: impl Display) -> Failure {
    Failure::Run(cause.to_string())
}

/// Prints a line on stdout at once.
pub(super) fn say(line: impl Display) -> Outcome {
    use io::Write;
    let mut out = io::stdout().lock();
    writeln!(out, "{line}").and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Closed,
        _ => run(format!("the output can't be written: {error}")),
    })
}

/// Prints a line on stderr, if anyone is there to read it.
pub(super) fn note(line: impl Display) {
    use io::Write;
    let _ = writeln!(io::stderr(), "{line}");
}
