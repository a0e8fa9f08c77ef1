//! The commands, as a script or a person would run them.

mod bench;
mod formats;
mod pad;
mod pad_pictures;
mod pictures;
mod released;
mod review;
mod rules;
mod sessions;
mod share;
mod sight;
mod solve;
mod training;
mod typed;
mod versus;

use assert_cmd::Command;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A folder that is both the working directory and the home of the commands run in it.
struct Home(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at its spaces; `more` are taken whole.
    fn feed(&self, line: &str, more: &[&Path], stdin: impl Into<Vec<u8>>) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rensaku"));
        command
            .args(line.split_whitespace())
            .args(more)
            .current_dir(self.0.path())
            .write_stdin(stdin);
        command
            .env("HOME", self.0.path())
            .env("APPDATA", self.0.path())
            .env_remove("DISPLAY")
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_DATA_HOME");
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    fn run(&self, line: &str) -> Ran {
        self.feed(line, &[], "")
    }
}

impl Ran {
    fn lines(&self) -> Vec<Value> {
        json_lines(&self.out)
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.err);
        self
    }

    /// Bad input: exit status 2, and one message that holds these words.
    #[track_caller]
    fn refused(&self, words: &str) {
        assert!(
            self.status == 2 && self.err.contains(words),
            "status {}: {}",
            self.status,
            self.err
        );
        assert_eq!(self.err.matches("error:").count(), 1, "{}", self.err);
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A file of the reference data beside the checkout. A test that calls this is marked
/// `#[ignore = "needs ../shared"]`, and `scripts/test` runs it when that folder is there.
fn shared(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    assert!(path.exists(), "../shared/{name} is not there");
    path
}
