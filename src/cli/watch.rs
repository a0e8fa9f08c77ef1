//! A turn as the terminal shows it.

use super::show;
use crate::planner::placements_simulated;
use crate::puyo::versus::Opponent;
use crate::puyo::{HEIGHT, WIDTH};
use crate::session::TurnRecord;
use console::Term;

/// The board as read, the board with the move on it, and the plan in words. In a versus game the
/// opponent's board takes the place of the first.
pub(super) fn turn(record: &TurnRecord) -> String {
    let TurnRecord { board, search, timings, .. } = record;

    let hidden =
        std::iter::repeat_n(" ".repeat(2 * WIDTH), HEIGHT.saturating_sub(record.read.len()));
    let read = show::walled(hidden.chain(record.read.iter().map(|row| show::letters(row))));
    let mut placed = *board;
    placed.place(record.pair, record.placement);

    let next: Vec<_> = search.pairs.iter().skip(1).map(|&pair| show::pair(pair)).collect();
    let mut notes = vec![
        String::new(),
        format!("pair     {}   next {}", show::pair(record.pair), next.join(" ")),
        format!("move     {}", record.placement),
        format!("chain    {}", show::prospect(search.fires, search.expected)),
        format!(
            "search   {} nodes in {} ms",
            show::number(placements_simulated(search.nodes) as f64),
            timings.search_ms
        ),
        format!("signal   {}", record.signal),
    ];
    notes.extend(record.played.map(|played| format!("played   {played}")));
    notes.extend(
        record.pressed.first().map(|press| {
            format!("keys     {}, the first at {} ms", record.pressed.len(), press.ms)
        }),
    );
    notes.extend(record.resync.map(|resync| format!("resync   {resync}")));
    notes.extend(search.win_chance.map(|chance| format!("to win   {:.0}%", 100.0 * chance)));
    let plan = show::changes(board, &placed);
    let Some(situation) = &search.versus else {
        return show::beside(&[show::titled("as read", read), show::titled("plan", plan), notes]);
    };
    let Opponent { board: theirs, tray, .. } = &situation.opponent;
    show::beside(&[
        show::titled(&format!("plan, tray {}", situation.tray().total()), plan),
        show::titled(&format!("them, tray {tray}"), show::board(theirs)),
        notes,
    ])
}

/// A turn on one line, for output that is not a terminal.
pub(super) fn line(record: &TurnRecord) -> String {
    let resync = record.resync.map_or(String::new(), |resync| format!("; resync: {resync}"));
    let chain = show::prospect(record.search.fires, record.search.expected);
    format!("{:>4}  {} to {}; {chain}{resync}", record.turn, record.pair, record.placement)
}

/// Lines on the terminal that are drawn over each time.
#[derive(Default)]
pub(super) struct Panel {
    height: usize,
}

impl Panel {
    pub(super) fn show(&mut self, text: &str) {
        let term = Term::buffered_stdout();
        // A line that wrapped would throw the count off.
        let width = usize::from(term.size().1).saturating_sub(1);
        let cleared =
            term.clear_last_lines(std::mem::replace(&mut self.height, text.lines().count()));
        let written = text
            .lines()
            .try_for_each(|line| term.write_line(&console::truncate_str(line, width, "")));
        drop(cleared.and(written).and_then(|()| term.flush()));
    }
}
