//! Setup's questions, asked on stderr and answered on stdin.

use crate::cli::failure::{Outcome, input, note};
use crate::cli::stop;
use std::io::{self, BufRead, Read, Write};

/// The longest answer, in bytes.
const LONGEST: u64 = 4096;

#[derive(Debug, thiserror::Error)]
#[error("answer y or n")]
struct NotYesOrNo;

pub(super) struct Asker {
    /// `--yes`
    quiet: bool,
}

impl Asker {
    pub(super) fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    pub(super) fn may_ask(&self) -> bool {
        !self.quiet
    }

    /// Whether someone is there, with a desktop, to click on a picture.
    pub(super) fn may_click(&self) -> bool {
        #[cfg(feature = "desktop")]
        return !self.quiet
            && io::IsTerminal::is_terminal(&io::stdin())
            && crate::desktop::has_display();
        #[cfg(not(feature = "desktop"))]
        false
    }

    /// Fails and names the flag, if setup may not ask for its value.
    pub(super) fn needs(&self, flag: &str) -> Outcome {
        if self.quiet {
            Err(input(format!("setup needs {flag}; give it, or leave out --yes to be asked")))
        } else {
            Ok(())
        }
    }

    /// Asks until `parse` takes the answer.
    pub(super) fn ask<T, E: std::fmt::Display>(
        &self,
        question: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Outcome<T> {
        loop {
            drop(write!(io::stderr(), "{question}: "));
            let mut answer = Vec::new();
            let read = || io::stdin().lock().take(LONGEST).read_until(b'\n', &mut answer);
            if stop::asking(read).unwrap_or(0) == 0 {
                note("");
                return Err(input(
                    "the input ended before setup had its answers; give them as flags, with --yes",
                ));
            }
            match parse(crate::files::text::plain(&String::from_utf8_lossy(&answer)).trim()) {
                Ok(value) => return Ok(value),
                Err(cause) => note(cause),
            }
        }
    }

    pub(super) fn confirm(&self, question: &str) -> Outcome<bool> {
        if self.quiet {
            return Ok(true);
        }
        self.ask(&format!("{question} [Y/n]"), |answer| match answer.to_lowercase().as_str() {
            "" | "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => Err(NotYesOrNo),
        })
    }
}
