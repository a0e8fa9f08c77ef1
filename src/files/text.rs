//! Text as people really save and type it: any usual encoding, line ending and letter width.

use unicode_normalization::UnicodeNormalization;

/// A file's text with `\n` line ends. It is UTF-8 unless a byte-order mark says UTF-16. Bytes that
/// aren't valid become U+FFFD, so that a comment in a legacy encoding does no harm.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Marks that editors, web pages and emoji keyboards leave in text, and that nobody sees.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}'
    )
}

/// With full-width letters and odd spaces made plain, and invisible marks dropped.
pub(crate) fn plain(text: &str) -> String {
    text.nfkc().filter(|&c| !is_invisible(c)).collect()
}

/// The characters that count, with full-width letters made plain and spacing left out.
pub(crate) fn letters(text: &str) -> impl Iterator<Item = char> + '_ {
    text.nfkc().filter(|&c| !c.is_whitespace() && !is_invisible(c))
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

/// A word that is none of an enum's names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} `{typed}`; use one of {choices}")]
pub struct UnknownName {
    what: &'static str,
    typed: String,
    choices: String,
}

/// The variant that someone named, in any letter case and width.
pub(crate) fn variant_named<T>(what: &'static str, typed: &str) -> Result<T, UnknownName>
where
    T: strum::VariantArray + std::fmt::Display + Copy,
{
    let (wanted, names) =
        (plain(typed).trim().to_lowercase(), T::VARIANTS.iter().map(T::to_string));
    match names.clone().position(|name| name == wanted) {
        Some(index) => Ok(T::VARIANTS[index]),
        None => Err(UnknownName {
            what,
            typed: excerpt(typed),
            choices: names.collect::<Vec<_>>().join(", "),
        }),
    }
}

/// Lets people type, and files store, an enum that derives strum's `Display` and `VariantArray`.
macro_rules! typed_by_name {
    ($type:ty, $what:literal) => {
        impl std::str::FromStr for $type {
            type Err = $crate::files::text::UnknownName;

            fn from_str(typed: &str) -> Result<Self, Self::Err> {
                $crate::files::text::variant_named($what, typed)
            }
        }

        $crate::files::text::serde_as_text!($type);
    };
}
pub(crate) use typed_by_name;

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
