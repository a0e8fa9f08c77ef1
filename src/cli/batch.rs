//! `--batch`: one JSON request a line in, one JSON answer a line out.

use super::failure::{Failure, Outcome, input, say};
use super::files::{self, SMALL};
use crate::text;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// Answers each request as it comes. A bad line gets an error, and the run fails at its end.
pub(super) fn serve<R: DeserializeOwned>(
    path: &Path,
    mut answer: impl FnMut(R) -> Outcome<Value>,
) -> Outcome {
    let unreadable = |error| files::unreadable("batch file", path, &error);
    let mut lines = Lines::new(files::open(path).map_err(unreadable)?).map_err(unreadable)?;
    let (mut number, mut bad) = (0, 0);
    while let Some(line) = lines.next().map_err(unreadable)? {
        number += 1;
        let line = line.map(|line| text::plain(&line));
        if line.as_ref().is_some_and(|line| line.trim().is_empty()) {
            continue;
        }
        match request(line.as_deref()).and_then(&mut answer) {
            Ok(answer) => say(answer)?,
            Err(Failure::Input(cause)) => {
                bad += 1;
                say(json!({ "error": format!("line {number}: {cause}") }))?;
            }
            Err(failure) => return Err(failure),
        }
    }
    if bad > 0 {
        Err(input(format!("{bad} of the requests were bad; their answers say why")))
    } else {
        Ok(())
    }
}

fn request<R: DeserializeOwned>(line: Option<&str>) -> Outcome<R> {
    const FIX: &str = "write one JSON object a line, such as {\"board\": [\"RRG...\"]}";
    let line = line.ok_or_else(|| input(format!("it is over the limit of 1 MiB; {FIX}")))?;
    match serde_json::from_str(line) {
        Ok(object @ Value::Object(_)) => {
            let mut keys = Vec::new();
            let object = lower_keys(object, &mut keys);
            serde_json::from_value(object).map_err(|error| input(explain(&error, &keys)))
        }
        Ok(_) => Err(input(format!("it is not an object; {FIX}"))),
        Err(error) => Err(input(format!("it is not JSON (at column {}); {FIX}", error.column()))),
    }
}

/// With every key in lower case. They are added to `keys`.
fn lower_keys(value: Value, keys: &mut Vec<String>) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(|item| lower_keys(item, keys)).collect(),
        Value::Object(fields) => {
            let field = |(key, value): (String, Value)| {
                keys.push(key.to_lowercase());
                (key.to_lowercase(), lower_keys(value, keys))
            };
            fields.into_iter().map(field).collect()
        }
        other => other,
    }
}

/// Unknown keys are ignored, so a misspelt one shows only by the key that is then missing.
fn explain(error: &serde_json::Error, keys: &[String]) -> String {
    let message = error.to_string();
    let Some(missing) =
        message.strip_prefix("missing field `").and_then(|key| key.strip_suffix('`'))
    else {
        return message;
    };
    match keys.iter().find(|key| (1..=2).contains(&strsim::osa_distance(key, missing))) {
        Some(key) => format!("unknown key `{}`; did you mean `{missing}`?", text::excerpt(key)),
        None => format!("{message}; add it"),
    }
}

/// Lines in any usual encoding and line ending, each handed over as soon as it ends.
struct Lines {
    source: BufReader<Box<dyn Read>>,
    encoding: &'static encoding_rs::Encoding,
    after_return: bool,
}

impl Lines {
    fn new(source: Box<dyn Read>) -> io::Result<Self> {
        let mut source = BufReader::new(source);
        let encoding = text::encoding(source.fill_buf()?);
        Ok(Self { source, encoding, after_return: false })
    }

    /// `None` at the end of the input; `Some(None)` for a line over the limit.
    fn next(&mut self) -> io::Result<Option<Option<String>>> {
        let size = if self.encoding == encoding_rs::UTF_8 { 1 } else { 2 };
        let (mut line, mut length) = (Vec::new(), 0);
        loop {
            let mut unit = [0; 2];
            match self.source.read_exact(&mut unit[..size]) {
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
                Err(_) if length == 0 => return Ok(None),
                Err(_) => break,
                Ok(()) => {}
            }
            let big = self.encoding == encoding_rs::UTF_16BE;
            let code = if big { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) };
            match (std::mem::replace(&mut self.after_return, code == 13), code) {
                (true, 10) => continue,
                (_, 10 | 13) => break,
                _ => length += size as u64,
            }
            if length <= SMALL {
                line.extend(&unit[..size]);
            }
        }
        Ok(Some(
            (length <= SMALL).then(|| self.encoding.decode_without_bom_handling(&line).0.into()),
        ))
    }
}
