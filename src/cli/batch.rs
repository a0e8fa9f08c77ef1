//! `--batch`: one JSON request a line in, one JSON answer a line out.

use super::failure::{Failure, Outcome, input, say};
use crate::files::text;
use crate::files::{FileError, Line, Lines};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::Path;

const FIX: &str = "write one JSON object a line, such as {\"board\": [\"RRG...\"]}";

/// Answers each request as it comes. A bad line gets an error, and the run fails at its end.
pub(super) fn serve<R: DeserializeOwned>(
    path: &Path,
    mut answer: impl FnMut(R) -> Outcome<Value>,
) -> Outcome {
    let unreadable = |cause| FileError::unreadable("batch file", path, cause);
    let mut lines = Lines::open(path).map_err(unreadable)?;
    let (mut number, mut bad) = (0, 0);
    while let Some(line) = lines.next_line().map_err(unreadable)? {
        number += 1;
        let request = match line {
            Line::Text(line) if text::letters(&line).next().is_none() => continue,
            Line::Text(line) => request(&text::plain(&line)),
            Line::TooLong => Err(input(format!("it is over the limit of 1 MiB; {FIX}"))),
        };
        match request.and_then(&mut answer) {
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

fn request<R: DeserializeOwned>(line: &str) -> Outcome<R> {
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

/// Puts every key in lower case, and adds the keys to `keys`.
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
