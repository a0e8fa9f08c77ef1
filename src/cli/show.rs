//! Boards, numbers and progress as people see them in a terminal.

use crate::puyo::{Board, Cell, Chain, Colour, HEIGHT, Pair, WIDTH};
use crate::vision::Reading;
use console::{Style, colors_enabled};
use indicatif::{ProgressBar, ProgressStyle};

/// A cell's letter, on its colour where the terminal has colours. Two characters wide.
pub(super) fn cell(letter: char, marked: bool) -> String {
    let shade = match Cell::from_letter(letter) {
        Some(Cell::Piece(Colour::Red)) => 203,
        Some(Cell::Piece(Colour::Green)) => 77,
        Some(Cell::Piece(Colour::Blue)) => 69,
        Some(Cell::Piece(Colour::Yellow)) => 220,
        Some(Cell::Piece(Colour::Purple)) => 171,
        Some(Cell::Garbage) => 250,
        _ => return Style::new().dim().apply_to(format!("{letter} ")).to_string(),
    };
    let style = if marked {
        Style::new().color256(shade).bold()
    } else {
        Style::new().color256(16).on_color256(shade)
    };
    style.apply_to(format!("{letter}{}", if marked { '*' } else { ' ' })).to_string()
}

pub(super) fn pair(pair: Pair) -> String {
    if !colors_enabled() {
        return pair.to_string();
    }
    pair.colours().map(|colour| cell(colour.letter(), false)).concat()
}

/// A row of cells, or a pair.
pub(super) fn letters(row: &str) -> String {
    row.chars()
        .map(|letter| cell(if letter.is_ascii_graphic() { letter } else { '?' }, false))
        .collect()
}

/// The visible field, with NEXT beside it.
pub(super) fn reading(reading: &Reading) -> String {
    let next = reading.pairs().into_iter().map(|pair| format!("next {}", letters(&pair)));
    beside(&[walled(reading.field.rows().iter().map(|row| letters(row))), next.collect()])
}

/// What a move fires, or else what it is building toward.
pub(super) fn prospect(fires: Chain, expected: Chain) -> String {
    match (fires.links, expected.links) {
        (0, 0) => "building".into(),
        (0, links) => {
            format!("expects {links} links, {} points", number(expected.score / 100 * 100))
        }
        (links, _) => format!("fires a {links}-chain for {} points", number(fires.score)),
    }
}

/// Rows of letters between walls, over the columns' numbers.
pub(super) fn walled(rows: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = rows.map(|row| format!("| {row}|")).collect();
    lines.push("+-1-2-3-4-5-6-+".into());
    lines
}

/// `board`, with a `*` on what it holds beyond `before`.
pub(super) fn changes(before: &Board, board: &Board) -> Vec<String> {
    let at = |x, y| cell(board.get(x, y).letter(), y >= before.height(x));
    walled((0..HEIGHT).rev().map(|y| (0..WIDTH).map(|x| at(x, y)).collect()))
}

pub(super) fn board(board: &Board) -> Vec<String> {
    changes(board, board)
}

pub(super) fn titled(title: &str, lines: Vec<String>) -> Vec<String> {
    [vec![format!("  {title}")], lines].concat()
}

/// Blocks of lines, next to each other.
pub(super) fn beside(blocks: &[Vec<String>]) -> String {
    let widths =
        blocks.iter().map(|block| block.iter().map(|line| console::measure_text_width(line)).max());
    let widths: Vec<_> = widths.map(|width| width.unwrap_or(0) + 3).collect();
    let line = |row: usize| {
        let parts = blocks.iter().zip(&widths).map(|(block, &width)| {
            let text = block.get(row).map_or("", String::as_str);
            console::pad_str(text, width, console::Alignment::Left, None).into_owned()
        });
        parts.collect::<String>().trim_end().to_string()
    };
    (0..blocks.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect::<Vec<_>>().join("\n")
}

/// A whole number with commas between the thousands.
pub(super) fn number(value: impl Into<f64>) -> String {
    let value = value.into().round();
    format!("{}{}", if value < 0.0 { "-" } else { "" }, indicatif::HumanCount(value.abs() as u64))
}

/// A progress bar on stderr, which shows only on a terminal.
pub(super) fn progress(total: usize, done: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {msg}");
    let bar = ProgressBar::new(total as u64).with_position(done as u64);
    bar.with_style(style.expect("the template is fixed"))
}
