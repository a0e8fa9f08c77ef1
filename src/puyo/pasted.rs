//! Reads a board in the forms that people type and paste: with other marks for garbage, spaces for
//! empty cells, rows quoted or run together, and digits, kanji or emoji for the pieces.

use super::{Cell, Colour, Error, WIDTH};
use crate::files::text;

/// Every mark for each kind of cell, once the text is plain and in upper case.
const MARKS: [(Cell, &str); 7] = [
    (Cell::Empty, "._-・·。□空⬛◼◾▪"),
    (Cell::Garbage, "#O@邪お⚪🤍🔘"),
    (Cell::Piece(Colour::Red), "R赤🔴🟥❤"),
    (Cell::Piece(Colour::Green), "G緑🟢🟩💚"),
    (Cell::Piece(Colour::Blue), "B青🔵🟦💙"),
    (Cell::Piece(Colour::Yellow), "Y黄🟡🟨💛"),
    (Cell::Piece(Colour::Purple), "P紫🟣🟪💜"),
];
/// Some people use these for the background, and others for garbage.
const EMPTY_OR_GARBAGE: &str = "⬜⚫🖤◻◽▫";
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];
/// What may stand between cells or round rows, besides white space.
const PUNCTUATION: [char; 7] = [',', ';', '、', '|', '[', ']', '>'];

/// A cell as Puyo Nexus, inosendo and puyoai's tests number them.
pub(super) fn cell_of_digit(digit: char) -> Option<Cell> {
    Cell::from_letter(".#??RBYGP".chars().nth(digit.to_digit(10)? as usize)?)
}

fn cell_of_mark(mark: char) -> Option<Cell> {
    MARKS.iter().find(|(_, marks)| marks.contains(mark.to_ascii_uppercase())).map(|kind| kind.0)
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace() || PUNCTUATION.contains(&c)
}

fn marks(row: &str) -> impl Iterator<Item = char> + '_ {
    row.chars().filter(|&c| !is_spacing(c))
}

/// Cuts a text into rows, and leaves out any source code or frame round them.
pub(super) fn rows_of(text: &str) -> Vec<String> {
    let text = text::plain(text).replace("\\n", "\n");
    // The fence of a code block, and the floor under a board that rensaku printed.
    let is_frame = |line: &str| {
        let line = line.trim();
        line.starts_with("+-")
            || line.strip_prefix("```").is_some_and(|rest| marks(rest).count() < WIDTH)
    };
    let text =
        text.split(['\n', '\r']).filter(|line| !is_frame(line)).collect::<Vec<_>>().join("\n");
    let parts: Vec<_> = text.split(QUOTES).collect();
    let has_quoted_rows = parts.len() > 1 && parts.len() % 2 == 1;
    let mut rows = Vec::new();
    for (index, part) in parts.into_iter().enumerate() {
        let is_code = |row: &&str| {
            let is_cell = |mark| cell_of_mark(mark).or(cell_of_digit(mark)).is_some();
            has_quoted_rows
                && index % 2 == 0
                && marks(row).filter(|&mark| is_cell(mark)).count() * 2
                    <= marks(row).count().max(WIDTH)
        };
        rows.extend(part.split(['/', '\n']).filter(|row| !is_code(row)).map(String::from));
    }
    rows
}

/// The cells of each row, from the top. Blank rows are left out.
pub(super) fn cells(rows: &[&str]) -> Result<Vec<[Cell; WIDTH]>, Error> {
    let rows: Vec<_> = rows.iter().map(|row| text::plain(row)).collect();
    let rows = with_spaces_as_cells(&rows).unwrap_or_else(|| with_spaces_ignored(&rows));
    let all = || rows.iter().flat_map(|row| marks(row));
    let is_empty = |mark| cell_of_mark(mark) == Some(Cell::Empty);
    // Among letters a digit is more likely a slip, such as a zero for the O of garbage.
    let in_digits = all().all(|mark| mark.is_ascii_digit() || is_empty(mark));
    let background =
        all().find(|&mark| EMPTY_OR_GARBAGE.contains(mark)).filter(|_| !all().any(is_empty));
    let cell = |mark: char, row: usize| match cell_of_mark(mark) {
        Some(cell) => Ok(cell),
        None if in_digits => cell_of_digit(mark).ok_or(Error::UnknownDigit { digit: mark, row }),
        None if Some(mark) == background => Ok(Cell::Empty),
        None if EMPTY_OR_GARBAGE.contains(mark) => Err(Error::AmbiguousMark { mark, row }),
        None => Err(Error::UnknownLetter { letter: mark, row }),
    };
    let row_of_cells = |(row, text): (usize, &String)| {
        let cells = marks(text).map(|mark| cell(mark, row)).collect::<Result<Vec<_>, _>>()?;
        cells.try_into().map_err(|cells: Vec<_>| Error::RowLength {
            row,
            text: text::excerpt(text),
            cells: cells.len(),
        })
    };
    (1..).zip(&rows).map(row_of_cells).collect()
}

/// The rows with `.` for each space, if that is what their spaces mean. An editor may have removed
/// the spaces at a row's end.
fn with_spaces_as_cells(rows: &[String]) -> Option<Vec<String>> {
    let length = |row: &str| row.chars().count();
    let rows = rows.iter().map(|row| row.trim_matches('|'));
    let rows: Vec<_> = rows.filter(|row| marks(row).next().is_some() || *row == "      ").collect();
    let pieces_and_spaces = |row: &&str| {
        let is_empty_mark = |mark| mark == '0' || cell_of_mark(mark) == Some(Cell::Empty);
        length(row.trim_end()) <= WIDTH
            && !row.chars().any(|c| c != ' ' && (is_spacing(c) || is_empty_mark(c)))
    };
    let shows_a_gap = |row: &&str| {
        (length(row) == WIDTH && row.contains(' '))
            || (rows.len() > 1 && row.trim_end().contains(' '))
    };
    let filled = |row: &&str| format!("{:.<WIDTH$}", row.trim_end().replace(' ', "."));
    (rows.iter().all(pieces_and_spaces) && rows.iter().any(shows_a_gap))
        .then(|| rows.iter().map(filled).collect())
}

/// One string for each row, where a line may hold several.
fn with_spaces_ignored(lines: &[String]) -> Vec<String> {
    let lines: Vec<_> = lines.iter().filter(|line| marks(line).next().is_some()).collect();
    let rows_in = |line: &&String| -> Vec<String> {
        let (cells, words): (Vec<_>, _) = (marks(line).collect(), line.split(is_spacing));
        let whole_words = words.into_iter().all(|word| [0, WIDTH].contains(&word.chars().count()));
        if cells.len().is_multiple_of(WIDTH) && (lines.len() == 1 || whole_words) {
            cells.chunks(WIDTH).map(String::from_iter).collect()
        } else {
            vec![line.to_string()]
        }
    };
    lines.iter().flat_map(rows_in).collect()
}

#[cfg(test)]
mod tests {
    use crate::puyo::{Board, Error};

    #[test]
    fn every_usual_form_gives_the_same_board() {
        let clean: Board = ".Y..../RG#..P/BBR#.G".parse().unwrap();
        for pasted in [
            ".y..../rgo..p/bbr@.g",
            "_Y____\nRG#--P\nBBR#-G",
            " Y    \nRG#  P\nBBR# G\n",
            "      \r\n Y\r\nRG#  P\r\nBBR# G",
            "| Y    |\n|RG#  P|\n|BBR# G|",
            ".Y....RG#..PBBR#.G",
            ".Y...., RG#..P, BBR#.G",
            "[\".Y....\", \"RG#..P\", \"BBR#.G\"]",
            "board = [\n  ' Y    ',\n  'RG#  P',\n  'BBR# G',\n]",
            "CoreField f(\".Y....\" // 3\n\"RG@..P\"\n\"BBR@.G\");",
            "\".Y....\\nRG#..P\\nBBR#.G\"",
            "```text\n.Y....\nRG#..P\nBBR#.G\n```",
            "| . Y . . . . |\n| R G # . . P |\n| B B R # . G |\n+-1-2-3-4-5-6-+",
            "060000 471008 554107",
            "０６００００４７１００８５５４１０７",
            "　黄\n赤緑邪　　紫\n青青赤邪　緑",
            "・黄・・・・/赤緑お・・紫/青青赤お・緑",
            "⬛\u{fe0f}🟨⬛⬛⬛⬛\n🟥🟩⚪\u{fe0f}⬛⬛🟪\n🟦🟦❤\u{fe0f}⚪⬛💚",
            "⬜🟡⬜⬜⬜⬜\n🔴🟢⚪⬜⬜🟣\n🔵🔵🔴⚪⬜🟢",
        ] {
            assert_eq!(pasted.parse(), Ok(clean), "{pasted:?}");
        }
        assert_eq!(Board::from_rows([" Y    ", "RGO  P", "BBRO G"]), Ok(clean));
    }

    #[test]
    fn a_form_that_could_mean_two_boards_is_refused() {
        let fault = |text: &str| text.parse::<Board>().unwrap_err();
        assert_eq!(fault("⬛⬛⬛⬜🔴🔴"), Error::AmbiguousMark { mark: '⬜', row: 1 });
        assert_eq!(fault("112233"), Error::UnknownDigit { digit: '2', row: 1 });
        assert_eq!(fault("RRGB0Y"), Error::UnknownLetter { letter: '0', row: 1 });
        for short in ["R G B", "RG/RRGBYY", "R G\nR R G B Y Y", "R.....RRGBY", "RRGBY \"R.....\""] {
            assert!(matches!(fault(short), Error::RowLength { row: 1, .. }), "{short}");
        }
    }
}
