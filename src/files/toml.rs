//! Reads the TOML files that users edit (profiles, presets, weights, forms), and says what is
//! wrong with one in terms of its lines.

use crate::files::text;
use serde::de::DeserializeOwned;
use std::ops::Range;
use toml_edit::{Document, Item};
use toml_parser::lexer::{Token, TokenKind};

/// A fault in a stored file, with the way to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct FormatError {
    line: Option<usize>,
    message: String,
}

impl FormatError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    /// For text that the user never saw as a file.
    pub(crate) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    fn at(source: &str, span: Option<Range<usize>>, message: &str) -> Self {
        let before = span.filter(|span| span.end > 0).and_then(|span| source.get(..span.start));
        Self { line: before.map(|text| text.matches('\n').count() + 1), message: explain(message) }
    }
}

/// Fails with `message` unless `holds`.
pub(crate) fn require(holds: bool, message: &str) -> Result<(), FormatError> {
    if holds { Ok(()) } else { Err(FormatError::new(message)) }
}

/// Fails unless `value` is in `range`.
pub(crate) fn within<T: PartialOrd + std::fmt::Display>(
    key: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), FormatError> {
    let (low, high) = (range.start(), range.end());
    require(range.contains(&value), &format!("`{key}` is {value}; set it from {low} to {high}"))
}

/// Parses a file whose `version` may be at most `newest`, into a type that keeps that key.
pub(crate) fn parse<T: DeserializeOwned>(source: &str, newest: i64) -> Result<T, FormatError> {
    let source = normalised(source);
    version(&source, newest)?;
    deserialised(&source)
}

/// As [`parse`], into a type that has no use for the `version`.
pub(crate) fn parse_body<T: DeserializeOwned>(source: &str, newest: i64) -> Result<T, FormatError> {
    let mut source = normalised(source);
    source.replace_range(version(&source, newest)?, "");
    deserialised(&source)
}

fn deserialised<T: DeserializeOwned>(source: &str) -> Result<T, FormatError> {
    toml_edit::de::from_str(source)
        .map_err(|error| FormatError::at(source, error.span(), error.message()))
}

/// Checks the syntax and the `version`, and returns where that key and its value are.
fn version(source: &str, newest: i64) -> Result<Range<usize>, FormatError> {
    let document = Document::parse(source).map_err(|error| {
        let message = format!("{}; mend the line (text goes in double quotes)", error.message());
        FormatError::at(source, error.span(), &message)
    })?;
    let span = |name: &str| {
        let (key, value) = document.get_key_value(name)?;
        Some(key.span()?.start..value.span()?.end)
    };
    let slip =
        document.iter().map(|(key, _)| key).find(|key| strsim::osa_distance(key, "version") <= 2);
    match (document.get("version").map(Item::as_integer), slip) {
        (Some(Some(version)), _) if (1..=newest).contains(&version) => {
            Ok(span("version").unwrap_or_default())
        }
        (Some(Some(version)), _) if version > newest => Err(FormatError::new(format!(
            "it has format version {version}, and this rensaku reads up to {newest}; update rensaku"
        ))),
        (Some(_), _) => {
            let message =
                format!("that is no format version; write `version = {newest}`, with no quotes");
            Err(FormatError::at(source, span("version"), &message))
        }
        (None, Some(key)) => Err(FormatError::at(
            source,
            span(key),
            &format!("unknown field `{key}`, expected `version`"),
        )),
        _ => Err(FormatError::new(format!(
            "it has no format version; start it with the line `version = {newest}`"
        ))),
    }
}

/// What word processors and Japanese keyboards put in place of a straight double quote.
const OTHER_QUOTES: [char; 3] = ['“', '”', '＂'];

/// The TOML tokens of `source`, each with its text.
fn tokens(source: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    let text = |token: Token| (token.kind(), &source[token.span().start()..token.span().end()]);
    toml_parser::Source::new(source).lex().map(text)
}

/// With keys, numbers and booleans in plain lower case, and straight quotes round text. The text
/// itself, such as a window's title, is left alone, as are comments. Lines keep their numbers.
pub(crate) fn normalised(source: &str) -> String {
    let requoted = |line: &str| {
        let unquoted =
            |(kind, text): (_, &str)| kind == TokenKind::Atom && text.contains(OTHER_QUOTES);
        (if tokens(line).any(unquoted) { line.replace(OTHER_QUOTES, "\"") } else { line.into() })
            + "\n"
    };
    let plain = |(kind, text): (TokenKind, &str)| match kind {
        TokenKind::Atom => text::plain(text).to_lowercase(),
        TokenKind::Comment => text.replace(|c: char| c.is_control() && c != '\t', ""),
        _ => text.into(),
    };
    tokens(&source.lines().map(requoted).collect::<String>()).map(plain).collect()
}

/// Adds the fix to a message of serde's.
fn explain(message: &str) -> String {
    let message = message.trim();
    let mut quoted = message.split('`').skip(1).step_by(2);
    if let (true, Some(key)) = (message.starts_with("unknown field"), quoted.next()) {
        let key = text::excerpt(key);
        return match text::nearest(&key, quoted.clone()) {
            Some(meant) => format!("unknown key `{key}`; did you mean `{meant}`?"),
            None => format!(
                "unknown key `{key}`; the keys here are {}",
                quoted.collect::<Vec<_>>().join(", ")
            ),
        };
    }
    match message.strip_prefix("missing field ") {
        Some(key) => format!("the key {key} is missing; add it"),
        None => text::printable(&message.replace('\n', " ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        version: u32,
        title: String,
        width: u32,
    }

    fn fault(source: &str) -> String {
        parse::<Sample>(source, 1).unwrap_err().to_string()
    }

    #[test]
    fn a_file_reads_as_people_type_it_but_quoted_text_is_kept() {
        let typed = "\u{feff}Version = 1\n\nTITLE　＝ “Ｐuyo # \\\"2” # it's\nwidth = ５０";
        let title = "Ｐuyo # \"2".into();
        assert_eq!(parse(typed, 1), Ok(Sample { version: 1, title, width: 50 }));
    }

    #[test]
    fn faults_name_the_line_and_the_fix() {
        let misspelt = fault("version = 1\ntitle = 'a'\nwidht = 5");
        assert_eq!(misspelt, "line 3: unknown key `widht`; did you mean `width`?");
        assert!(fault("version = 1\ntitle = a b").starts_with("line 2: "));
        assert!(fault("version = 1\ntitle = 'a'").contains("`width` is missing"));
        assert!(fault("version = 2\nnovel = 1").contains("update rensaku"));
        assert!(fault("\nversion = \"1\"").starts_with("line 2: that is no format version"));
        assert!(fault("").contains("version = 1"));
        assert_eq!(
            fault("\nverison = 1"),
            "line 2: unknown key `verison`; did you mean `version`?"
        );
    }

    #[test]
    fn a_body_is_read_without_its_version_and_keeps_its_line_numbers() {
        type Body = std::collections::BTreeMap<String, u32>;
        assert_eq!(parse_body("a = 5\nversion = 1 # one", 1), Ok(Body::from([("a".into(), 5)])));
        let fault = parse_body::<Body>("version = 1\na = true", 1).unwrap_err();
        assert_eq!(fault.line, Some(2));
    }

    proptest::proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn a_mangled_file_is_read_or_gets_a_message_of_one_line(
            preset in crate::base::testing::mangled(include_str!("../../tests/fixtures/race-v1.toml")),
            profile in crate::base::testing::mangled(include_str!("../../tests/fixtures/profile-v1.toml")),
            form in crate::base::testing::mangled(include_str!("../../tests/fixtures/form-v1.toml")),
        ) {
            let faults = [
                crate::planner::Preset::from_toml(&preset).err(),
                crate::profile::Profile::from_toml(&profile).err(),
                crate::planner::form::Form::from_toml(&form).err(),
            ];
            for fault in faults.into_iter().flatten() {
                proptest::prop_assert!(!fault.to_string().contains(char::is_control), "{fault:?}");
            }
        }
    }
}
