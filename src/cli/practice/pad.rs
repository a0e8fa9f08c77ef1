//! `practice --game pad`

use super::{Pace, TruthFile};
use crate::cli::failure::{Outcome, note};
use crate::desktop::PracticeWindow;
use crate::practice::pad::draw::{Painter, SIZE};
use crate::practice::pad::game::Game;
use std::path::Path;
use std::time::Instant;

pub(super) fn run(mut game: Game, seed: u64, truth: Option<&Path>) -> Outcome {
    let mut window = PracticeWindow::open(SIZE)?;
    let (mut truth, mut painter) = (TruthFile::create(truth)?, Painter::new(&game));
    note(format!("Seed {seed}. Drag an orb with the mouse. Escape quits."));
    let (start, mut pace) = (Instant::now(), Pace::default());
    while window.poll().is_some() {
        game.step(start.elapsed(), window.mouse(SIZE))
            .iter()
            .try_for_each(|drag| truth.write(drag))?;
        window.show(painter.paint(&game))?;
        pace.wait();
    }
    Ok(())
}
