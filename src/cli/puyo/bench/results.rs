//! Files of results: one game a line, as `puyo bench --json` prints them.

use super::Player;
use crate::base::random;
use crate::cli::failure::{self, Outcome, run};
use crate::files;
use crate::files::text;
use crate::puyo::queue::Queue;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

const VERSION: u64 = 1;
const WHAT: &str = "results file";

/// The aliases read ama's results as well.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Game {
    #[serde(alias = "queue")]
    pub id: u64,
    pub chain: u32,
    pub score: u32,
    #[serde(default, alias = "moves_played")]
    pub pairs: usize,
    #[serde(default, alias = "dead")]
    pub died: bool,
    #[serde(default)]
    pub nodes: u64,
    #[serde(default)]
    pub cpu_ms_per_move: f64,
}

/// A game in a journal, with fingerprints of the player and of the queue's pairs.
#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    game: Game,
    version: Option<u64>,
    player: Option<String>,
    dealt: Option<String>,
}

impl Entry {
    fn may_be_on(&self, queue: &Queue) -> bool {
        self.game.id == queue.id && self.dealt.as_ref().is_none_or(|pairs| *pairs == dealt(queue))
    }
}

/// The games in a file, and whether its last line was cut short.
fn entries(path: &Path, text: &str) -> Outcome<(Vec<Entry>, bool)> {
    let text = text::plain(text);
    let mut entries = Vec::new();
    let mut lines = (1..).zip(text.lines()).filter(|line| !line.1.trim().is_empty()).peekable();
    while let Some((number, line)) = lines.next() {
        let fault = |cause: String| failure::in_file(WHAT, path, format!("line {number}: {cause}"));
        let not_a_game = |error| fault(format!("{error}; give what `puyo bench --json` prints"));
        let value: Value = match serde_json::from_str(line) {
            Err(error) if error.is_eof() && lines.peek().is_none() && line.starts_with("{\"") => {
                return Ok((entries, true));
            }
            parsed => parsed.map_err(not_a_game)?,
        };
        if value["version"].as_u64() > Some(VERSION) {
            return Err(fault("it is from a later rensaku; update rensaku".into()));
        }
        if value.get("summary").is_none() {
            entries.push(serde_json::from_value(value).map_err(not_a_game)?);
        }
    }
    Ok((entries, false))
}

/// The games on these queues. One that is known to have had other pairs under the same id is left out.
pub(super) fn read(path: &Path, queues: &[Queue]) -> Outcome<Vec<Game>> {
    let (entries, _) = entries(path, &files::read(WHAT, path, files::LARGE)?)?;
    let wanted = |entry: &&Entry| queues.iter().any(|queue| entry.may_be_on(queue));
    Ok(entries.iter().filter(wanted).map(|entry| entry.game).collect())
}

fn fingerprint(text: &str) -> String {
    format!("{:016x}", random::fingerprint(text))
}

fn dealt(queue: &Queue) -> String {
    fingerprint(&json!(queue.visible(0, 128)).to_string())
}

/// The results of one player, added to as games end. Shards' files may be joined into one.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    player: String,
    entries: Vec<Entry>,
}

impl Journal {
    pub(super) fn open(
        path: &Path,
        Player { settings, budget, protocol }: &Player,
    ) -> Outcome<Self> {
        let player = fingerprint(&json!([settings, budget, protocol]).to_string());
        let text =
            if path.exists() { files::read(WHAT, path, files::LARGE)? } else { String::new() };
        let (entries, cut) = entries(path, &text)?;
        if entries.iter().any(|entry| entry.player.as_ref() != Some(&player)) {
            let cause = "it holds games played with other flags; repeat those, or name a new file";
            return Err(failure::in_file(WHAT, path, cause));
        }
        // Saved anew as plain UTF-8 that ends in a whole line, so that lines can be added.
        let whole: Vec<_> = text.trim_end().lines().map(|line| format!("{line}\n")).collect();
        files::Output::updating(path, files::Overwrite::OursOnly)?
            .save(whole[..whole.len() - usize::from(cut)].concat().as_bytes())?;
        let file = File::options().append(true).open(path);
        let file = file.map_err(|error| files::FileError::unreadable(WHAT, path, error))?;
        Ok(Self { path: path.into(), file, player, entries })
    }

    pub(super) fn find(&self, queue: &Queue) -> Option<Game> {
        self.entries.iter().find(|entry| entry.may_be_on(queue)).map(|entry| entry.game)
    }

    pub(super) fn add(&mut self, game: &Game, queue: &Queue) -> Outcome {
        let (player, dealt) = (Some(self.player.clone()), Some(dealt(queue)));
        let line =
            format!("{}\n", json!(Entry { game: *game, version: Some(VERSION), player, dealt }));
        self.file.write_all(line.as_bytes()).map_err(|error| {
            run(format!(
                "{} can't be added to: {error}; make room and run again",
                files::shown(&self.path)
            ))
        })
    }
}
