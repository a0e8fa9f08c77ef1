//! What `play` and `demo` do with the bot's reports: log them, and show them.

use super::failure::{Outcome, input, note, say};
use super::{files, watch};
use crate::calibrate::Profile;
use crate::live::{Report, Steering};
use crate::planner::Settings;
use crate::session::{End, Header, LogWriter};
use serde_json::json;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

pub(super) struct Recorder {
    log: LogWriter,
    path: PathBuf,
    json: bool,
    /// On a terminal, with the text of the last turn.
    panel: Option<(watch::Panel, String)>,
}

/// A new file beside `path`'s namesakes: `game.jsonl`, then `game-2.jsonl`, and so on.
fn create_unused(path: &Path) -> io::Result<(File, PathBuf)> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut candidate = path.to_path_buf();
    for number in 2.. {
        match File::create_new(&candidate) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, candidate)),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = path.extension() {
            name.extend([".".as_ref(), extension]);
        }
        candidate = path.with_file_name(name);
    }
    unreachable!("there is always another number")
}

/// Opens the log that was asked for. A file that is already there is moved aside, not lost.
fn create(path: &Path) -> io::Result<File> {
    if path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        let (_, aside) = create_unused(path)?;
        fs::rename(path, &aside)?;
        note(format!("The earlier {} is now {}.", files::shown(path), files::shown(&aside)));
    }
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    File::create(path)
}

impl Recorder {
    pub(super) fn start(
        log: Option<&Path>,
        profile: &Profile,
        settings: &Settings,
        json: bool,
    ) -> Outcome<Self> {
        let now = chrono::Local::now();
        let usual =
            files::sessions_folder().join(format!("{}.jsonl", now.format("%Y-%m-%d-%H%M%S")));
        let created =
            log.map_or_else(|| create_unused(&usual), |path| Ok((create(path)?, path.into())));
        let (file, path) = created.map_err(|error| {
            input(format!(
                "the log {} can't be made: {error}; name another with --log",
                files::shown(log.unwrap_or(&usual))
            ))
        })?;
        let started = now.format("%Y-%m-%dT%H:%M:%S%:z").to_string();
        let header =
            Header::new(started, profile.clone(), settings.clone(), Steering::new(profile).rules());
        let panel = (!json && io::stdout().is_terminal()).then(Default::default);
        Ok(Self { log: LogWriter::new(Box::new(file), &header), path, json, panel })
    }

    /// Whether someone is watching a terminal.
    pub(super) fn is_watched(&self) -> bool {
        self.panel.is_some()
    }

    pub(super) fn report(&mut self, report: &Report) -> Outcome {
        if let Report::Turn(record, _) = report {
            self.log.turn(record);
        }
        match (report, &mut self.panel) {
            (Report::Turn(record, totals), Some((panel, text))) => {
                *text = format!("{}\n{}\n", watch::turn(record), watch::totals(totals));
                panel.show(&format!("{text}Ctrl-C stops."));
            }
            (Report::Waiting(why), Some((panel, text))) => {
                panel.show(&format!("{text}Waiting: {why}."))
            }
            (Report::Waiting(why), None) => note(format!("Waiting: {why}.")),
            (Report::Turn(record, _), None) if self.json => {
                let (placement, expected) = (record.placement, record.search.expected);
                say(
                    json!({ "turn": record.turn, "pair": record.pair, "x": placement.x(), "rot": placement.rot(), "expected": expected }),
                )?;
            }
            (Report::Turn(record, _), None) => say(watch::line(record))?,
        }
        Ok(())
    }

    pub(super) fn finish(mut self, totals: End) -> Outcome {
        self.log.end(&totals);
        if self.json {
            let mut last = json!(totals);
            last["log"] = self.path.to_string_lossy().into();
            return say(last);
        }
        if let Some((panel, text)) = &mut self.panel {
            panel.show(
                &text
                    .lines()
                    .rev()
                    .skip(1)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
        }
        say(format!("Done: {}.\nThe log is {}", watch::totals(&totals), files::shown(&self.path)))
    }
}
