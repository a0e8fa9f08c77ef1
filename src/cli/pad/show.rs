//! Boards, routes and waves as people see them in a terminal.

use crate::cli::show::{beside, titled};
use crate::pad::{Board, Cell, Orb, Outcome, Route, Shape};
use crate::render::pad::{Mark, segments};
use console::{Style, Term, measure_text_width};

/// An orb's letter between two marks, on its colour where the terminal has colours.
fn orb(orb: Orb, [before, after]: [char; 2]) -> String {
    let text = format!("{before}{orb}{after}");
    let shade = match orb {
        Orb::Red => 203,
        Orb::Blue => 75,
        Orb::Green => 77,
        Orb::Light => 220,
        Orb::Dark => 135,
        Orb::Heart => 218,
        Orb::Jammer => 67,
        Orb::Poison => 255,
        Orb::Mortal => 183,
        Orb::Bomb => 244,
        Orb::Empty | Orb::Unknown => return Style::new().dim().apply_to(text).to_string(),
    };
    Style::new().color256(16).on_color256(shade).apply_to(text).to_string()
}

/// The board's lines, with the `marked` cells in brackets.
pub(in crate::cli) fn board(board: &Board, marked: impl Fn(Cell) -> bool) -> Vec<String> {
    let cell = |cell| orb(board.get(cell), if marked(cell) { ['[', ']'] } else { [' '; 2] });
    let row = |y| (0..board.size().width()).map(|x| cell([x, y])).collect();
    (0..board.size().height()).map(row).collect()
}

/// Blocks of lines, as many beside each other as the terminal is wide for.
fn flowed(blocks: &[Vec<String>]) -> String {
    let widest = blocks.iter().flatten().map(|line| measure_text_width(line)).max().unwrap_or(0);
    let columns = Term::stdout().size_checked().map_or(80, |size| usize::from(size.1));
    let rows: Vec<_> = blocks.chunks((columns / (widest + 3)).max(1)).map(beside).collect();
    rows.join("\n\n")
}

/// The route in segments, each with the held orb in brackets where it begins.
pub(in crate::cli) fn route(board: &Board, route: &Route) -> String {
    let mark = |(x, mark): (usize, &Mark)| {
        let width = if x % 2 == 0 { 3 } else { 1 };
        match *mark {
            Mark::Blank => " ".repeat(width),
            Mark::Orb(kind) => orb(kind, [' '; 2]),
            Mark::Held(kind) => orb(kind, ['[', ']']),
            Mark::Step(arrow) => {
                Style::new().bold().apply_to(format!("{arrow:^width$}")).to_string()
            }
        }
    };
    let segments = segments(board, route).into_iter().map(|segment| {
        let title = match segment.moves.into_inner() {
            (first, last) if first == last => format!("move {first}"),
            (first, last) => format!("moves {first} to {last}"),
        };
        titled(
            &title,
            segment.marks.iter().map(|row| row.iter().enumerate().map(mark).collect()).collect(),
        )
    });
    flowed(&segments.collect::<Vec<_>>())
}

pub(in crate::cli) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Which orbs of a screenshot's board could not be read, if any. Rows and columns count from 1.
pub(in crate::cli) fn unread_places(board: &Board) -> Option<String> {
    let in_row = |y: usize| {
        let columns = (0..board.size().width()).filter(|&x| board.get([x, y]) == Orb::Unknown);
        let columns: Vec<_> = columns.map(|x| (x + 1).to_string()).collect();
        match columns.split_last()? {
            (only, []) => Some(format!("row {}, column {only}", y + 1)),
            (last, rest) => Some(format!("row {}, columns {} and {last}", y + 1, rest.join(", "))),
        }
    };
    let rows: Vec<_> = (0..board.size().height()).filter_map(in_row).collect();
    let orbs = counted(board.count(Orb::Unknown), "orb");
    (!rows.is_empty()).then(|| {
        format!("{orbs} could not be read, counting from the top left: {}", rows.join("; "))
    })
}

/// The same, with how to correct them.
pub(super) fn unread(board: &Board) -> Option<String> {
    Some(format!(
        "{}. A `?` matches nothing. To correct it, give this board in place of the picture, with one \
         of RBGLDHJPMX for each `?`: \"{board}\"",
        unread_places(board)?
    ))
}

/// Each wave with what it takes in brackets and its combos below, then what is left.
pub(super) fn waves(outcome: &Outcome) -> String {
    let size = outcome.after.size();
    let mut blocks = Vec::new();
    for (number, wave) in (1..).zip(&outcome.waves) {
        let mut lines = board(&wave.board, |cell| wave.empties(cell));
        for combo in &wave.combos {
            let cells = size.mask(|cell| combo.cells.contains(&cell));
            let shapes = Shape::ALL.iter().filter(|shape| shape.fits(size, cells));
            let shapes: String = shapes.map(|shape| format!(", {shape}")).collect();
            lines.push(format!(" {} {}{shapes}", combo.cells.len(), combo.orb.name()));
        }
        lines
            .extend((!wave.blasted.is_empty()).then(|| format!(" {} blasted", wave.blasted.len())));
        blocks.push(titled(&format!("wave {number}"), lines));
    }
    blocks.push(titled("left", board(&outcome.after, |_| false)));
    flowed(&blocks)
}

/// The totals, and what they do in the game.
pub(super) fn totals(outcome: &Outcome, expected: Option<f64>) -> String {
    let combos = counted(outcome.combos().count(), "combo");
    let mut text = format!("{combos}, {} cleared", counted(outcome.cleared(), "orb"));
    text.extend(expected.map(|expected| format!("; {expected:.2} combos expected with skyfall")));
    let powers = Orb::COLOURS.iter().map(|&orb| (orb.name(), outcome.power(orb)));
    let powers =
        powers.filter(|power| power.1 > 0.0).map(|(name, power)| format!("{name} x{power:.2}"));
    let powers: Vec<_> = powers.collect();
    text.extend((!powers.is_empty()).then(|| format!(".\nPower: {}", powers.join(", "))));
    let poison = outcome.poison();
    text.extend((poison > 0).then(|| format!(".\nPoison costs {poison}% of HP")));
    text + "."
}
