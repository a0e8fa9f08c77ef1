//! The page that `doctor --report` saves.

use super::Findings;
use crate::cli::failure::{self, Outcome};
use crate::files::picture;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

fn system() -> [(&'static str, String); 3] {
    let machine =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = machine.cpus().first().map_or("", |cpu| cpu.brand());
    let name = System::long_os_version().unwrap_or(std::env::consts::OS.into());
    [
        ("rensaku", env!("CARGO_PKG_VERSION").into()),
        (
            "system",
            format!("{name}, {}, {}", System::kernel_long_version(), std::env::consts::ARCH),
        ),
        ("processor", format!("{brand}, {} threads", machine.cpus().len())),
    ]
}

/// The home folder is written as `~`, since its path holds the user's name.
fn row(name: &str, value: &str) -> String {
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    let value = home.map_or(value.into(), |home| value.replace(&*home.to_string_lossy(), "~"));
    format!("<tr><th>{name}<td>{}\n", html_escape::encode_text(&value))
}

pub(super) fn page(findings: &Findings) -> Outcome<String> {
    let system = system();
    let details = system.iter().chain(&findings.details).map(|(name, value)| row(name, value));
    let checks = findings.checks.iter().map(|(name, verdict)| {
        let (status, text) = verdict.parts();
        row(name, &format!("{status}: {text}"))
    });
    let rows: String = details.chain(checks).collect();
    let picture = match &findings.frame {
        Some(frame) => format!(
            "<img alt=\"The window\" src=\"{}\">",
            picture::data_url("png", &picture::png(frame).map_err(failure::run)?)
        ),
        None => "There is no picture. For one, name the game with --window, and leave all of it in view.".into(),
    };
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>rensaku doctor</title>\n\
         <style>body {{ font-family: sans-serif }} th {{ text-align: left; padding-right: 1em }}</style>\n\
         <h1>rensaku doctor</h1>\n<table>\n{rows}</table>\n<p>{picture}\n"
    ))
}
