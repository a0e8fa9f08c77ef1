//! Digits and the few capitals that the game shows, three dots wide and five tall.

use super::canvas::{Canvas, Ink};

/// One octal digit a row, from the top.
fn glyph(letter: char) -> u16 {
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
    match letter {
        '0'..='9' => DIGITS[letter as usize - '0' as usize],
        'A' => 0o25755,
        'B' => 0o65656,
        'C' => 0o34443,
        'E' => 0o74647,
        'G' => 0o34553,
        'H' => 0o55755,
        'I' => 0o72227,
        'M' => 0o57755,
        'N' => 0o65555,
        'O' => 0o25552,
        'R' => 0o65655,
        'S' => 0o34216,
        'T' => 0o72222,
        'V' => 0o55552,
        'X' => 0o55255,
        _ => 0,
    }
}

/// Writes text with dots of this many pixels.
pub(super) fn write(canvas: &mut Canvas, text: &str, [left, top]: [i32; 2], dot: i32, ink: Ink) {
    for (place, letter) in (0..).zip(text.chars()) {
        for index in (0..15).filter(|index| glyph(letter) >> (14 - index) & 1 == 1) {
            canvas
                .fill([left + (4 * place + index % 3) * dot, top + index / 3 * dot, dot, dot], ink);
        }
    }
}
