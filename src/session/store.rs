//! Writing a log as it happens, and reading one that may have been cut short.

use super::record::{End, FORMAT, Header, TurnRecord, VERSION};
use crate::files::toml::{FormatError, require};
use crate::profile::puyo::GameName;
use crate::puyo::versus::Situation;
use crate::puyo::{HEIGHT, WIDTH};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::io::{self, Write};

pub(crate) struct LogWriter {
    /// `None` once writing has failed.
    sink: Option<Box<dyn Write>>,
}

impl LogWriter {
    pub(crate) fn new(sink: Box<dyn Write>, header: &impl Serialize) -> Self {
        let mut writer = Self { sink: Some(sink) };
        writer.line(header);
        writer
    }

    pub(crate) fn turn(&mut self, record: &impl Serialize) {
        self.line(record);
    }

    pub(crate) fn end(&mut self, end: &impl Serialize) {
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
    #[error("it is a log of `{0}`; give a log of Puyo")]
    OtherGame(String),
    #[error("it has format version {0}, and this rensaku reads up to {VERSION}; update rensaku")]
    Newer(u64),
    #[error("line {line} is damaged ({cause}); delete it and the lines after it to keep the rest")]
    Damaged { line: usize, cause: String },
}

/// A log's first line. Each game has its own, which names the types of the other lines.
pub(crate) trait LogHeader: DeserializeOwned {
    const GAME: GameName;
    type Turn: DeserializeOwned;
    type End: DeserializeOwned;

    /// Checks whatever deserialising has not checked.
    fn check(&self) -> Result<(), FormatError>;
    fn check_turn(turn: &Self::Turn) -> Result<(), FormatError>;
}

#[derive(Debug, PartialEq)]
pub(crate) struct LogOf<H: LogHeader> {
    pub header: H,
    pub turns: Vec<H::Turn>,
    /// `None` if the session was cut short.
    pub end: Option<H::End>,
}

pub(crate) type Log = LogOf<Header>;

impl Log {
    /// Writes a log that is already whole.
    pub(crate) fn write(&self, mut sink: impl Write) -> io::Result<()> {
        let lines =
            [json!(self.header)].into_iter().chain(self.turns.iter().map(|turn| json!(turn)));
        let lines = lines.chain(self.end.map(|end| json!({ "end": end })));
        sink.write_all(lines.map(|line| format!("{line}\n")).collect::<String>().as_bytes())
    }
}

/// The game that a log's header names.
pub(super) fn game_of(text: &str) -> GameName {
    let header = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .and_then(|line| line.parse::<Value>().ok());
    header.and_then(|header| header["game"].as_str()?.parse().ok()).unwrap_or_default()
}

impl<H: LogHeader> LogOf<H> {
    /// A last line that was cut off is left out.
    pub(crate) fn parse(text: &str) -> Result<Self, LogError> {
        let mut lines = (1..).zip(text.lines()).filter(|line| !line.1.trim().is_empty()).peekable();
        let damaged = |line, cause: &dyn ToString| LogError::Damaged {
            line,
            cause: crate::files::text::excerpt(&cause.to_string()),
        };
        let (number, first) = lines.next().ok_or(LogError::NotALog)?;
        let first: Value = serde_json::from_str(first).map_err(|_| LogError::NotALog)?;
        match first["version"].as_u64().filter(|_| first["format"] == FORMAT) {
            None => return Err(LogError::NotALog),
            Some(version) if version > VERSION.into() => return Err(LogError::Newer(version)),
            Some(_) => {}
        }
        let game = first["game"].as_str().unwrap_or("puyo");
        if game.parse() != Ok(H::GAME) {
            return Err(LogError::OtherGame(crate::files::text::excerpt(game)));
        }
        let header: H = serde_json::from_value(first).map_err(|error| damaged(number, &error))?;
        header.check().map_err(|error| damaged(number, &error))?;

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
            log.turns
                .last()
                .map_or(Ok(()), H::check_turn)
                .map_err(|error| damaged(number, &error))?;
        }
        Ok(log)
    }
}

impl LogHeader for Header {
    const GAME: GameName = GameName::Puyo;
    type Turn = TurnRecord;
    type End = End;

    fn check(&self) -> Result<(), FormatError> {
        self.rules.check()
    }

    fn check_turn(record: &TurnRecord) -> Result<(), FormatError> {
        require((1..=3).contains(&record.search.pairs.len()), "its search must have 1 to 3 pairs")?;
        record.search.versus.iter().try_for_each(Situation::check)?;
        let is_field =
            record.read.len() <= HEIGHT && record.read.iter().all(|row| row.len() == WIDTH);
        require(is_field, "what was read must be rows of 6 cells")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::{Budget, Planner};
    use crate::review::Played;
    use crate::review::page;
    use proptest::{prelude::*, sample::Index, sample::select};

    const FROZEN: &str = include_str!("../../tests/fixtures/session-v1.jsonl");

    #[test]
    fn a_log_that_is_cut_anywhere_opens_up_to_its_last_whole_turn() {
        let whole = Log::parse(FROZEN).unwrap();
        for end in (FROZEN.find('\n').unwrap()..FROZEN.len()).step_by(13) {
            let turns = FROZEN[..=end].matches('\n').count().saturating_sub(1).min(4);
            assert_eq!(Log::parse(&FROZEN[..end]).unwrap().turns, whole.turns[..turns], "{end}");
        }
    }

    #[test]
    fn a_turn_with_no_pair_to_place_is_damage() {
        let fault = Log::parse(&FROZEN.replace(r#""pairs":["GR","GB"]"#, r#""pairs":[]"#));
        assert!(matches!(fault, Err(LogError::Damaged { line: 3, .. })), "{fault:?}");
    }

    /// The JSON pointer of each value in `value`.
    fn pointers(value: &Value, own: String) -> Vec<String> {
        let inner: Vec<_> = match value {
            Value::Object(fields) => {
                fields.iter().map(|(key, value)| (key.clone(), value)).collect()
            }
            Value::Array(items) => (0..2).map(|at| at.to_string()).zip(items).collect(),
            _ => Vec::new(),
        };
        let inner =
            inner.into_iter().flat_map(|(key, value)| pointers(value, format!("{own}/{key}")));
        inner.chain([own.clone()]).collect()
    }

    /// The frozen log, still JSON, with a few of its values replaced.
    fn altered() -> impl Strategy<Value = String> {
        let values = json!([
            null,
            true,
            0,
            1,
            5,
            12,
            13,
            -1,
            0.5,
            u32::MAX,
            u64::MAX,
            "",
            "PP",
            "連鎖",
            "RRRRRR",
            [],
            {},
            ["RRRRRR"],
            vec!["#GGGR#"; 13],
            vec!["......"; 14]
        ]);
        let values = select(values.as_array().unwrap().clone());
        prop::collection::vec((0..6usize, any::<Index>(), values), 1..3).prop_map(|changes| {
            let mut lines: Vec<Value> = FROZEN.lines().map(|line| line.parse().unwrap()).collect();
            for (line, place, value) in changes {
                let pointer = place.get(&pointers(&lines[line], String::new())).clone();
                *lines[line].pointer_mut(&pointer).unwrap() = value;
            }
            lines.iter().map(|line| format!("{line}\n")).collect()
        })
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(400))]

        #[test]
        fn any_log_that_opens_can_be_shown_and_planned_on(
            text in prop_oneof![altered(), crate::base::testing::mangled(FROZEN)],
        ) {
            let Ok(log) = Log::parse(&text) else { return Ok(()) };
            let game = Played::from_log(&log);
            let page = page::puyo::page(&page::Heading::default(), &game, &log.turns, None);
            prop_assert_eq!(page.matches("{\"turn\":").count(), log.turns.len());
            let mut planner = Planner::with(log.header.settings, 1);
            // Planning is slow, so it is kept for a turn that the damage has changed.
            let sound = Played::from_log(&Log::parse(FROZEN).unwrap());
            if let Some(Played { position, .. }) = game.iter().find(|turn| !sound.contains(turn))
                && let Ok(plan) = planner.plan(position, Budget::nodes(1))
            {
                prop_assert!(position.allowed.contains(plan.placement));
            }
        }
    }
}
