//! Files of results: one game a line, as `puyo bench --json` and `puyo versus --json` print them.
//!
//! Several processes may add to one file. Each locks the file itself for every change, so no lock file
//! is left behind.

use crate::base::random;
use crate::files::{self, FileError, Output, Overwrite, SaveError, shown, text};
use crate::puyo::queue::Queue;
use same_file::Handle;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

const VERSION: u64 = 1;
const WHAT: &str = "results file";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ResultsError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("the results file {} holds games that were played with other settings", shown(.0))]
    OtherBench(PathBuf),
    #[error("the results file {} has none of these queues", shown(.0))]
    OtherQueues(PathBuf),
    #[error("{} can't be added to: {cause}; make room and run again", shown(path))]
    Append { path: PathBuf, cause: io::Error },
}

#[derive(Debug, thiserror::Error)]
enum LineError {
    #[error("line {0}: {1}; give what this command prints as JSON")]
    NotAGame(usize, serde_json::Error),
    #[error("line {0}: it is from a later rensaku; update rensaku")]
    TooNew(usize),
}

/// How a game went.
pub(crate) trait GameLine: Clone + Send + Serialize + DeserializeOwned {
    fn id(&self) -> u64;
}

/// A game that is to be played: its id, and its pairs.
pub(super) type Scheduled<'a> = (u64, &'a Queue);

/// One line of a file.
#[derive(Serialize, Deserialize)]
struct Entry<G> {
    #[serde(flatten)]
    game: G,
    version: Option<u64>,
    /// A fingerprint of all else that decides how the game goes.
    #[serde(rename = "player")]
    bench: Option<String>,
    /// A fingerprint of the queue's pairs.
    dealt: Option<String>,
}

impl<G: GameLine> Entry<G> {
    fn may_be(&self, (id, queue): Scheduled) -> bool {
        self.game.id() == id && self.dealt.as_ref().is_none_or(|pairs| *pairs == dealt(queue))
    }
}

/// The games after the first `skip` lines, and whether the last line was cut short.
fn parse<G: GameLine>(text: &str, skip: usize) -> Result<(Vec<Entry<G>>, bool), LineError> {
    let mut entries = Vec::new();
    let lines =
        (1..).zip(text.lines()).skip(skip).map(|(number, line)| (number, text::plain(line)));
    let mut lines = lines.filter(|line| !line.1.trim().is_empty()).peekable();
    while let Some((number, line)) = lines.next() {
        let not_a_game = |error| LineError::NotAGame(number, error);
        let value: Value = match serde_json::from_str(&line) {
            Err(error) if error.is_eof() && lines.peek().is_none() && line.starts_with("{\"") => {
                return Ok((entries, true));
            }
            parsed => parsed.map_err(not_a_game)?,
        };
        if value["version"].as_u64() > Some(VERSION) {
            return Err(LineError::TooNew(number));
        }
        if value.get("summary").is_none() {
            entries.push(serde_json::from_value(value).map_err(not_a_game)?);
        }
    }
    Ok((entries, false))
}

/// The games on these queues. A game that is known to have had other pairs under the same id is left out.
pub(super) fn read<G: GameLine>(path: &Path, queues: &[Queue]) -> Result<Vec<G>, ResultsError> {
    let (entries, _) = files::load(WHAT, path, files::LARGE, |text| parse(text, 0))?;
    let wanted = |entry: &Entry<G>| queues.iter().any(|queue| entry.may_be((queue.id, queue)));
    let games: Vec<_> = entries.into_iter().filter(wanted).map(|entry| entry.game).collect();
    if games.is_empty() { Err(ResultsError::OtherQueues(path.into())) } else { Ok(games) }
}

fn fingerprint(value: &Value) -> String {
    format!("{:016x}", random::fingerprint(&value.to_string()))
}

fn dealt(queue: &Queue) -> String {
    fingerprint(&json!(queue.visible(0, 128)))
}

/// Opens or creates the file, and waits for its lock. The lock lasts until the file is dropped.
fn lock(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    loop {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        match file.lock() {
            // Some network drives have no locks. One process at a time can still use them.
            Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(file),
            locked => locked?,
        }
        // While this process waited, another may have put a new file at the path. The lock is then on
        // the old file, and what was added to that would be lost.
        match Handle::from_path(path) {
            Ok(current) if current == Handle::from_file(file.try_clone()?)? => return Ok(file),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
}

/// The results of one series of games, which grow as games end. The files of shards may be joined into one.
pub(super) struct ResultsFile<G> {
    output: Output,
    /// The fingerprint that every entry has.
    bench: String,
    /// What the file held when it was last locked, and the entries in that text.
    text: String,
    entries: Vec<Entry<G>>,
}

impl<G: GameLine> ResultsFile<G> {
    /// `settings` hold everything, besides its id and its queue, that decides how a game goes.
    pub(super) fn open(path: &Path, settings: &Value) -> Result<Self, ResultsError> {
        let mut file = Self {
            output: Output::updating(path, Overwrite::OursOnly)?,
            bench: fingerprint(settings),
            text: String::new(),
            entries: Vec::new(),
        };
        file.lock_and_catch_up()?;
        Ok(file)
    }

    pub(super) fn find(&self, game: Scheduled) -> Option<G> {
        self.entries.iter().find(|entry| entry.may_be(game)).map(|entry| entry.game.clone())
    }

    /// Adds the game, unless another process has added it.
    pub(super) fn add(&mut self, game: &G, queue: &Queue) -> Result<(), ResultsError> {
        let mut file = self.lock_and_catch_up()?;
        if self.find((game.id(), queue)).is_none() {
            let (bench, dealt) = (Some(self.bench.clone()), Some(dealt(queue)));
            let entry = Entry { game: game.clone(), version: Some(VERSION), bench, dealt };
            let line = format!("{}\n", json!(entry));
            file.write_all(line.as_bytes())
                .map_err(|cause| ResultsError::Append { path: self.output.path().into(), cause })?;
            self.text += &line;
            self.entries.push(entry);
        }
        Ok(())
    }

    /// Locks the file, and reads what other processes have added. The file is then plain UTF-8 that
    /// ends in a whole line, so a line can be added to it.
    fn lock_and_catch_up(&mut self) -> Result<File, ResultsError> {
        let path = self.output.path().to_owned();
        let unreadable = |cause| FileError::unreadable(WHAT, &path, cause);
        loop {
            let mut file =
                lock(&path).map_err(|cause| SaveError::Failed { path: path.clone(), cause })?;
            let length = file.metadata().map_err(unreadable)?.len();
            if length == self.text.len() as u64 {
                return Ok(file);
            } else if length > files::LARGE {
                return Err(FileError::TooLarge { what: WHAT, path, limit: files::LARGE }.into());
            }
            // On Windows a locked file can be read only through the handle that holds the lock.
            let mut bytes = Vec::new();
            (&mut file).take(length).read_to_end(&mut bytes).map_err(unreadable)?;
            self.take_in(&text::decode(&bytes))?;
            if self.text.as_bytes() == bytes {
                return Ok(file);
            }
            // Windows can't replace a file that is open. Elsewhere the lock is kept until that is done.
            let _held = (!cfg!(windows)).then_some(file);
            self.output.save(self.text.as_bytes())?;
        }
    }

    /// Makes `text` the known content, without a last line that was cut short.
    fn take_in(&mut self, text: &str) -> Result<(), ResultsError> {
        let path = self.output.path();
        if !text.starts_with(&self.text) {
            (self.text, self.entries) = (String::new(), Vec::new());
        }
        let (entries, cut) = parse(text, self.text.lines().count())
            .map_err(|cause| FileError::invalid(WHAT, path, cause))?;
        if entries.iter().any(|entry| entry.bench.as_ref() != Some(&self.bench)) {
            return Err(ResultsError::OtherBench(path.into()));
        }
        self.entries.extend(entries);
        let lines: Vec<_> = text.trim_end().lines().collect();
        self.text =
            lines[..lines.len() - usize::from(cut)].iter().flat_map(|line| [line, "\n"]).collect();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::bench::GameResult;

    fn add(file: &mut ResultsFile<GameResult>, id: u16) -> Result<(), ResultsError> {
        let game = serde_json::from_value(json!({ "id": id, "chain": 1, "score": 40 })).unwrap();
        file.add(&game, &Queue::dealt(id, 4))
    }

    fn ids(path: &Path) -> Vec<u64> {
        let (entries, cut) = parse::<GameResult>(&fs::read_to_string(path).unwrap(), 0).unwrap();
        assert!(!cut);
        entries.iter().map(|entry| entry.game.id).collect()
    }

    #[test]
    fn two_writers_lose_no_game_and_repeat_none_even_when_the_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/results.jsonl");
        let open = || ResultsFile::open(&path, &json!(1)).unwrap();
        let cut_a_line = || lock(&path).unwrap().write_all(b"{\"id\":9,\"cha").unwrap();
        let mut first = open();
        add(&mut first, 1).unwrap();
        cut_a_line();
        let mut second = open();
        add(&mut first, 2).unwrap();
        cut_a_line();
        add(&mut second, 3).unwrap();
        add(&mut second, 2).unwrap();
        add(&mut first, 4).unwrap();
        assert_eq!(ids(&path), [1, 2, 3, 4]);
        assert_eq!(
            fs::read_dir(path.parent().unwrap()).unwrap().count(),
            1,
            "no lock file is left"
        );
    }

    #[test]
    #[cfg(unix)]
    fn writers_that_wait_for_the_lock_of_a_replaced_file_lose_no_game() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("results.jsonl");
        crate::base::thread_pool::ThreadPool::new(4).map(
            0..4,
            || (),
            |(), writer| {
                let mut file = ResultsFile::open(path, &json!(1)).unwrap();
                for id in (writer..40).step_by(4) {
                    // A blank line makes the next writer replace the file.
                    lock(path).unwrap().write_all(b"\n").unwrap();
                    add(&mut file, id).unwrap();
                }
            },
        );
        let mut ids = ids(path);
        ids.sort_unstable();
        assert_eq!(ids, (0..40).collect::<Vec<_>>());
    }

    #[test]
    fn two_benches_that_start_on_one_empty_file_do_not_mix_their_games() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        let [mut first, mut second] =
            [1, 2].map(|pairs| ResultsFile::open(&path, &json!(pairs)).unwrap());
        add(&mut first, 1).unwrap();
        assert!(matches!(add(&mut second, 2), Err(ResultsError::OtherBench(_))));
        assert_eq!(ids(&path), [1]);
    }
}
