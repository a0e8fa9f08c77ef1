//! Writing a log as it happens, and reading one that may have been cut short.

use super::record::{End, FORMAT, Header, TurnRecord, VERSION};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::Write;

pub(crate) struct LogWriter {
    /// `None` once writing has failed.
    sink: Option<Box<dyn Write>>,
}

impl LogWriter {
    pub(crate) fn new(sink: Box<dyn Write>, header: &Header) -> Self {
        let mut writer = Self { sink: Some(sink) };
        writer.line(header);
        writer
    }

    pub(crate) fn turn(&mut self, record: &TurnRecord) {
        self.line(record);
    }

    pub(crate) fn end(&mut self, end: &End) {
        self.line(&json!({ "end": end }));
    }

    /// One write for each line, so that a kill can cut only the last. A full disk ends the log,
    /// not the game.
    fn line(&mut self, value: &impl Serialize) {
        let Some(sink) = &mut self.sink else { return };
        let line = serde_json::to_string(value).expect("records are plain data") + "\n";
        if let Err(error) = sink.write_all(line.as_bytes()).and_then(|()| sink.flush()) {
            tracing::warn!("the log stops here: {error}; play goes on");
            self.sink = None;
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LogError {
    #[error("it is not a session log; give a .jsonl file that `rensaku play` wrote")]
    NotALog,
    #[error("it has format version {0}, and this rensaku reads up to {VERSION}; update rensaku")]
    Newer(u64),
    #[error("line {line} is damaged ({cause}); delete it and the lines after it to keep the rest")]
    Damaged { line: usize, cause: String },
}

#[derive(Debug, PartialEq)]
pub(crate) struct Log {
    pub header: Header,
    pub turns: Vec<TurnRecord>,
    /// `None` if the session was cut short.
    pub end: Option<End>,
}

impl Log {
    /// A last line that was cut off is left out.
    pub(crate) fn parse(text: &str) -> Result<Self, LogError> {
        let mut lines = (1..).zip(text.lines()).filter(|line| !line.1.trim().is_empty()).peekable();
        let damaged = |line, cause: &dyn ToString| LogError::Damaged {
            line,
            cause: crate::text::excerpt(&cause.to_string()),
        };
        let (number, first) = lines.next().ok_or(LogError::NotALog)?;
        let first: Value = serde_json::from_str(first).map_err(|_| LogError::NotALog)?;
        match first["version"].as_u64().filter(|_| first["format"] == FORMAT) {
            None => return Err(LogError::NotALog),
            Some(version) if version > VERSION.into() => return Err(LogError::Newer(version)),
            Some(_) => {}
        }
        let header: Header =
            serde_json::from_value(first).map_err(|error| damaged(number, &error))?;
        header
            .settings
            .check()
            .and(header.rules.check())
            .map_err(|error| damaged(number, &error))?;

        let mut log = Self { header, turns: Vec::new(), end: None };
        while let Some((number, line)) = lines.next() {
            let mut value: Value = match serde_json::from_str(line) {
                Err(_) if lines.peek().is_none() => break,
                parsed => parsed.map_err(|error| damaged(number, &error))?,
            };
            let read = match value.get_mut("end") {
                Some(end) => serde_json::from_value(end.take()).map(|end| log.end = Some(end)),
                None => serde_json::from_value(value).map(|turn| log.turns.push(turn)),
            };
            read.map_err(|error| damaged(number, &error))?;
        }
        Ok(log)
    }
}
