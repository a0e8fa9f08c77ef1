//! A log of Puzzle & Dragons, as `replay` shows it.

use super::play;
use crate::cli::files;
use crate::session::pad::{Drag, PadEnd, PadLog};
use crate::share::page::{self, Heading};
use std::path::Path;

pub(in crate::cli) fn turn(drag: &Drag) -> String {
    play::picture(drag)
}

pub(in crate::cli) fn page(path: &Path, log: &PadLog) -> String {
    let mut totals = PadEnd::default();
    log.turns.iter().for_each(|drag| totals.add(drag));
    let title = log.header.profile.window.clone().unwrap_or_else(|| "Puzzle & Dragons".into());
    let name = files::shown(path.file_name().unwrap_or_default().as_ref());
    let heading =
        Heading { title, facts: vec![name, log.header.started.clone(), play::summary(&totals)] };
    let shown = |drag: &Drag| page::pad::Drag {
        board: drag.board.rows(),
        route: drag.route.cells().to_vec(),
        combos: drag.combos as u32,
        timings: drag.timings,
    };
    page::pad::page(&heading, &log.turns.iter().map(shown).collect::<Vec<_>>())
}
