//! Window titles that change. Many emulators show their frame rate or speed there.

/// Words that come and go, or that stand beside a number that does.
const CHANGING: [&str; 10] =
    ["fps", "vps", "speed", "paused", "frame", "frames", "hz", "ms", "turbo", "unthrottled"];

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric() && c != '%').to_lowercase()
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || ".,/".contains(c))
}

/// Whether a word is a whole reading, such as `60fps`, `100%` or `59/60`.
fn is_reading(word: &str) -> bool {
    let units = CHANGING.iter().chain(&["%"]);
    (is_number(word) && word.contains('/'))
        || units.into_iter().any(|unit| word.strip_suffix(unit).is_some_and(is_number))
        || word.split_once(':').is_some_and(|(unit, it)| CHANGING.contains(&unit) && is_number(it))
}

/// A title without the parts that change while a game runs.
pub(super) fn steady(title: &str) -> String {
    let words: Vec<_> = title.split_whitespace().collect();
    let bare: Vec<_> = words.iter().map(|word| bare(word)).collect();
    let is_unit = |at: usize| bare.get(at).is_some_and(|word| CHANGING.contains(&word.as_str()));
    let changes = |at: usize| {
        // The number is that of `(60 fps)` or `FPS: 60`, and not the 2 of `Puyo Puyo 2 (paused)`.
        let has_unit = (is_unit(at + 1) && words[at + 1].starts_with(char::is_alphabetic))
            || (at > 0 && is_unit(at - 1) && !words[at - 1].ends_with([')', ']']));
        is_unit(at) || is_reading(&bare[at]) || (is_number(&bare[at]) && has_unit)
    };
    let mut kept: Vec<_> = (0..words.len()).filter(|&at| !changes(at)).collect();
    // Of the dashes and bars that are left side by side, one stays.
    kept.dedup_by(|next, before| bare[*next].is_empty() && bare[*before].is_empty());
    let is_word = |at: &usize| !bare[*at].is_empty();
    match kept.iter().position(is_word).zip(kept.iter().rposition(is_word)) {
        Some((first, last)) if (0..words.len()).any(changes) => {
            kept[first..=last].iter().map(|&at| words[at]).collect::<Vec<_>>().join(" ")
        }
        _ => title.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_and_pauses_are_dropped_and_names_are_kept() {
        let titles = [
            ("mGBA - Puyo Pop (59.7 fps) - 0.10.3", "mGBA - Puyo Pop - 0.10.3"),
            ("[60/60] melonDS 0.9.5", "melonDS 0.9.5"),
            (
                "Dolphin 5.0 | OpenGL | FPS: 60 - VPS: 59 - 100% | Fever",
                "Dolphin 5.0 | OpenGL | Fever",
            ),
            ("RetroArch Nestopia 1.52 || FPS: 59.94 || Frames: 2048", "RetroArch Nestopia 1.52"),
            ("Puyo Puyo 2 (Paused) 60fps", "Puyo Puyo 2"),
            ("ぷよぷよ通 (2)  [!]", "ぷよぷよ通 (2)  [!]"),
            ("60 fps", "60 fps"),
        ];
        for (title, expected) in titles {
            assert_eq!(steady(title), expected);
            assert_eq!(steady(expected), expected);
        }
    }
}
