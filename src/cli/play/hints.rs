//! The hint window: where to put the pair, and the chain that is coming.

use crate::cli::failure::note;
use crate::desktop::{self, Followed, HintWindow};
use crate::live::{Hint, Report};
use crate::puyo::{Game, Rules};
use crate::render::diagram::{Painter, Scene};
use std::time::{Duration, Instant};

/// The side of a cell, in pixels.
const CELL: usize = 24;
/// Between two drawings of an unchanged hint, which keep the window answering.
const REFRESH: Duration = Duration::from_millis(100);

pub(super) struct Hints {
    window: HintWindow,
    painter: Painter,
    rules: Rules,
    drawn: Instant,
}

impl Hints {
    /// `None` if there can be no window. The terminal still shows the hints.
    pub(super) fn open(beside: Option<&Followed>, rules: Rules) -> Option<Self> {
        let mut painter = Painter::new(CELL);
        let first = painter.paint(&waiting());
        let opened = desktop::has_display().then(|| HintWindow::open(first, beside))?;
        let window = opened.inspect_err(|cause| note(format!("warning: {cause}"))).ok()?;
        Some(Self { window, painter, rules, drawn: Instant::now() })
    }

    /// Returns whether the window is still open.
    pub(super) fn show(&mut self, report: Option<&Report>) -> bool {
        let scene = match report {
            Some(Report::Hint(hint)) => scene(hint, &self.rules),
            Some(Report::Waiting(_)) => waiting(),
            _ if self.drawn.elapsed() < REFRESH => return true,
            _ => {
                self.drawn = Instant::now();
                return self.window.refresh();
            }
        };
        self.window.set(self.painter.paint(&scene));
        self.window.refresh()
    }
}

fn waiting() -> Scene {
    Scene { caption: vec!["Waiting for a pair".into()], ..Scene::default() }
}

fn scene(hint: &Hint, rules: &Rules) -> Scene {
    let &Hint { board, ref pairs, placement, fires, expected, ref alerts, .. } = hint;
    let turn = Game::with_pair(*rules, board, pairs[0]).play(placement);
    let outlook = match fires.links {
        0 => [
            format!("Building: {} chain", expected.links),
            format!("About {} points", expected.score / 1000 * 1000),
        ],
        links => [format!("Fires: {links} chain"), format!("{} points", fires.score)],
    };
    let (ghost, links) = (Some((pairs[0], placement)), turn.resolution.pop_order());
    Scene {
        board,
        ghost,
        links,
        next: pairs[1..].to_vec(),
        caption: if alerts.is_empty() { outlook.into() } else { alerts.clone() },
        ..Scene::default()
    }
}
