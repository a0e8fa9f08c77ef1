//! Reads text a line at a time, so that a program at the other end of a pipe can hold a dialogue.

use super::read::{SMALL, open};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Bytes, Read};
use std::path::Path;

pub(crate) enum Line {
    Text(String),
    /// The line is longer than [`SMALL`], and was skipped.
    TooLong,
}

/// Lines with any line ending. Each is handed over as soon as it ends.
pub(crate) struct Lines {
    utf8: Bytes<Box<dyn BufRead>>,
    after_return: bool,
}

impl Lines {
    /// Opens a file, or stdin for `-`. The text is UTF-8 unless a byte-order mark says UTF-16.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let decoded = DecodeReaderBytesBuilder::new().build(open(path)?);
        let buffered: Box<dyn BufRead> = Box::new(BufReader::new(decoded));
        Ok(Self { utf8: buffered.bytes(), after_return: false })
    }

    /// `None` at the end of the input.
    pub(crate) fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut line = Vec::new();
        loop {
            let byte = self.utf8.next().transpose()?;
            match (std::mem::replace(&mut self.after_return, byte == Some(b'\r')), byte) {
                (true, Some(b'\n')) => {}
                (_, None) if line.is_empty() => return Ok(None),
                (_, None | Some(b'\n' | b'\r')) => break,
                (_, Some(byte)) => line.extend((line.len() as u64 <= SMALL).then_some(byte)),
            }
        }
        let fits = line.len() as u64 <= SMALL;
        Ok(Some(if fits {
            Line::Text(String::from_utf8_lossy(&line).into())
        } else {
            Line::TooLong
        }))
    }
}
