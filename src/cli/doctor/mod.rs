//! `doctor`

#[cfg(feature = "desktop")]
mod desktop;
mod report;

use super::failure::{self, Outcome, note, say};
use super::overwrite::OverwriteFlag;
use crate::files::{self, Format, Output};
use crate::vision::Frame;
use console::style;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Check that this window can be captured too
    #[arg(long, value_name = "TITLE")]
    window: Option<String>,
    /// Save the findings as a page for a bug report, with a picture of --window and of nothing else
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "rensaku-report.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

/// What was found, and what to do about it.
enum Verdict {
    Fine(String),
    /// Some uses won't work.
    Warning(String),
    /// Playing won't work.
    Fault(String),
}

use Verdict::{Fault, Fine, Warning};

impl Verdict {
    /// Its status, and its text.
    fn parts(&self) -> (&'static str, &str) {
        match self {
            Fine(text) => ("ok", text),
            Warning(text) => ("warning", text),
            Fault(text) => ("failed", text),
        }
    }
}

#[derive(Default)]
struct Findings {
    checks: Vec<(&'static str, Verdict)>,
    /// What only a report holds: a name and a value for each measurement, and the window's picture.
    details: Vec<(&'static str, String)>,
    frame: Option<Frame>,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let open = |path: &PathBuf| Output::new(path, Format::Markup, args.overwrite.get());
    let output = args.report.as_ref().map(open).transpose()?;
    #[cfg(feature = "desktop")]
    let mut findings = desktop::examine(args.window.as_deref(), output.is_some());
    #[cfg(not(feature = "desktop"))]
    let mut findings = {
        let fault = "this build has no desktop support; install it with the default features";
        Findings { checks: vec![("display", Fault(fault.into()))], ..Findings::default() }
    };
    findings.checks.push(("folders", folders()));
    findings.checks.iter().try_for_each(|(check, verdict)| print(check, verdict, json))?;
    if let Some(output) = output {
        output.save(report::page(&findings)?.as_bytes())?;
        note(format!(
            "The report is {}. Look through it before you share it.",
            files::shown(output.path())
        ));
    }
    match findings.checks.iter().filter(|check| matches!(check.1, Fault(_))).count() {
        0 => Ok(()),
        faults => Err(failure::run(format!(
            "{faults} of the checks failed, so playing through the screen won't work yet"
        ))),
    }
}

fn print(check: &str, verdict: &Verdict, json: bool) -> Outcome {
    let (status, text) = verdict.parts();
    // A fault's text is its cause, a semicolon and its fix.
    let parts = text.split_once("; ").filter(|_| !matches!(verdict, Fine(_)));
    let (found, fix) = parts.map_or((text, None), |(found, fix)| (found, Some(fix)));
    if json {
        let ok = !matches!(verdict, Fault(_));
        return say(
            json!({ "check": check, "ok": ok, "status": status, "found": found, "fix": fix }),
        );
    }
    let status = match verdict {
        Fine(_) => style(status).green(),
        Warning(_) => style(status).yellow(),
        Fault(_) => style(status).red(),
    };
    say(format!("{status:<8}{check:<13}{found}"))?;
    fix.iter().try_for_each(|fix| say(format!("{:21}To fix it: {fix}", "")))
}

fn folders() -> Verdict {
    let (profiles, sessions) = (files::folders::config("profiles"), files::folders::sessions());
    for folder in [&profiles, &sessions] {
        let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(".".as_ref());
        if let Err(error) = tempfile::tempfile_in(existing) {
            let folder = files::shown(folder);
            return Warning(format!(
                "{folder} can't be written ({error}); change its permissions, or use --out and --log"
            ));
        }
    }
    Fine(format!("profiles in {}, logs in {}", files::shown(&profiles), files::shown(&sessions)))
}
