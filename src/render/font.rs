//! Capitals, digits and punctuation, three dots wide and five tall.

use super::canvas::{Canvas, Ink};

/// One octal digit a row, from the top.
fn glyph(letter: char) -> u16 {
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
    const CAPITALS: [u16; 26] = [
        0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
        0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
        0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
    ];
    match letter.to_ascii_uppercase() {
        digit @ '0'..='9' => DIGITS[digit as usize - '0' as usize],
        capital @ 'A'..='Z' => CAPITALS[capital as usize - 'A' as usize],
        ' ' => 0,
        '.' => 0o00002,
        ',' => 0o00024,
        ':' => 0o02020,
        ';' => 0o02024,
        '!' => 0o22202,
        '\'' => 0o22000,
        '"' => 0o55000,
        '-' => 0o00700,
        '+' => 0o02720,
        '=' => 0o07070,
        '*' => 0o52500,
        '/' => 0o11244,
        '%' => 0o51245,
        '#' => 0o57575,
        '_' => 0o00007,
        '(' | '[' => 0o12221,
        ')' | ']' => 0o42224,
        '<' => 0o12421,
        '>' => 0o42124,
        // A question mark, which also stands for any letter that the font lacks.
        _ => 0o61202,
    }
}

/// Writes text with dots of this many pixels. A letter takes four dots of the line, in either case.
pub(crate) fn write(canvas: &mut Canvas, text: &str, [left, top]: [i32; 2], dot: i32, ink: Ink) {
    for (place, letter) in (0..).zip(text.chars()) {
        for index in (0..15).filter(|index| glyph(letter) >> (14 - index) & 1 == 1) {
            canvas
                .fill([left + (4 * place + index % 3) * dot, top + index / 3 * dot, dot, dot], ink);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_characters_look_alike() {
        let all: Vec<_> =
            ('A'..='Z').chain('0'..='9').chain(" .,:;!?'\"-+=*/%#_()<>".chars()).collect();
        let glyphs: std::collections::HashSet<_> =
            all.iter().map(|&letter| glyph(letter)).collect();
        assert_eq!(glyphs.len(), all.len());
        assert_eq!((glyph('q'), glyph('連')), (glyph('Q'), glyph('?')));
    }
}
