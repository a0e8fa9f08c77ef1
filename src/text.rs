//! Text as people really save and type it: any usual encoding, line ending and letter width.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// The encoding that a file's first bytes show: by its BOM, or by the zero bytes of UTF-16.
pub(crate) fn encoding(start: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(start), start) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ => UTF_8,
    }
}

/// A file's text with `\n` line ends. Bytes that aren't valid become U+FFFD, so that a comment in
/// a legacy encoding does no harm.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding(bytes).decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Marks that editors and web pages leave in text, and that nobody sees.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}')
}

/// With full-width letters and odd spaces made plain, and invisible marks dropped.
pub(crate) fn plain(text: &str) -> String {
    text.nfkc().filter(|&c| !is_invisible(c)).collect()
}

/// The items of a list that is separated by spaces, commas or semicolons.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty())
}

/// Someone's text with control characters spelt out, so that it can't drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// The start of someone's text, short and safe enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(60) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// The choice that `typed` most likely is a slip for.
pub(crate) fn nearest<'a>(
    typed: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = excerpt(typed).to_lowercase();
    let likeness = |choice: &str| strsim::jaro_winkler(&typed, &choice.to_lowercase());
    let best = choices.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.filter(|choice| likeness(choice) > 0.7)
}

/// Stores a type as the text that its `Display` writes and its `FromStr` reads.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(source)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;

/// Gives the variants of a plain enum names that are typed in any letter case, and stored.
macro_rules! named {
    ($type:ty, $what:literal, $($variant:ident = $name:literal),+ $(,)?) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(typed: &str) -> Result<Self, String> {
                match $crate::text::plain(typed).trim().to_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(format!(
                        "unknown {} `{}`; use one of {}",
                        $what,
                        $crate::text::excerpt(typed),
                        [$($name),+].join(", "),
                    )),
                }
            }
        }

        $crate::text::serde_as_text!($type);
    };
}
pub(crate) use named;

/// `sample` after a few slips of the hand or the disk: stretches dropped, doubled or overwritten
/// with something awkward. `PROPTEST_CASES` turns a test that uses it into a longer fuzzing run.
#[cfg(test)]
pub(crate) fn mangled(sample: &'static str) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::{collection::vec, prelude::*, sample::Index, sample::select};
    const AWKWARD: [&str; 30] = [
        "",
        "0",
        "-1",
        "7",
        "Z",
        "r",
        "#",
        ".",
        "/",
        "_",
        "~",
        "=",
        "?",
        "%",
        "\"",
        "'",
        "\\",
        "[",
        " ",
        "\n",
        "\r",
        "\0",
        "\u{feff}",
        "İ",
        "Ｒ",
        "連",
        "…",
        "nan",
        "1e99",
        "18446744073709551616",
    ];
    vec((any::<Index>(), 0..4usize, 0..4u8, select(&AWKWARD[..])), 1..5).prop_map(move |slips| {
        let mut letters: Vec<_> = sample.chars().collect();
        for (place, length, kind, awkward) in slips {
            let start = place.index(letters.len() + 1);
            let stretch = start..letters.len().min(start + length);
            let doubled = letters[stretch.clone()].repeat(2);
            letters.splice(stretch, if kind == 0 { doubled } else { awkward.chars().collect() });
        }
        letters.into_iter().collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let wide = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            b"\xEF\xBB\xBFa\r\nb".to_vec(),
            b"a\rb".to_vec(),
            wide("\u{feff}a\r\nb", u16::to_le_bytes),
            wide("\u{feff}a\nb", u16::to_be_bytes),
            wide("a\nb", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes), "a\nb");
        }
    }

    #[test]
    fn quoted_text_is_short_and_cannot_drive_a_terminal() {
        assert_eq!(excerpt("a\x1b[2J"), "a\\u{1b}[2J");
        assert_eq!(excerpt(&"é".repeat(500)).chars().count(), 63);
    }
}
