//! `practice`

use super::failure::{self, Outcome, input, note};
use super::files;
use crate::calibrate::profile::GameName;
use crate::desktop::PracticeWindow;
use crate::practice::{FRAME, Game, Look, Options, Painter};
use crate::puyo::{Board, Rules};
use clap::builder::RangedU64ValueParser as Ranged;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to show
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// Fixes the queue, as the real game's seed does [default: by the clock]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// clean, or analog: a console through a noisy capture card
    #[arg(long, value_name = "NAME", default_value = "clean")]
    look: Look,
    /// Write a JSON line here for each pair that locks. For tests; the bot never reads it
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Colours in the queue
    #[arg(long, alias = "colors", value_name = "3|4|5", default_value_t = 4, value_parser = Ranged::<usize>::new().range(3..=5))]
    colours: usize,
    /// Start on this field: rows from the top, joined by `/`
    #[arg(long, value_name = "ROWS")]
    board: Option<Board>,
    /// Pieces of garbage that fall for each hundred pairs
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=200))]
    garbage: u32,
    /// Miss this many of each hundred key presses
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=100))]
    drop_keys: u8,
}

pub(super) fn run(args: &Args) -> Outcome {
    let &Args { look, colours, garbage, .. } = args;
    let seed = args.seed.unwrap_or_else(|| chrono::Utc::now().timestamp_millis() as u64 % 65536);
    let mut board = args.board.unwrap_or_default();
    board.resolve(&Rules::TSU);
    if Rules::TSU.is_dead(&board) {
        return Err(input("no pair can appear on that board; leave room at the top of column 2"));
    }
    let mut window = PracticeWindow::open().map_err(failure::run)?;
    let create = |path: &PathBuf| {
        File::create(path).map_err(|error| {
            input(format!("{} can't be made: {error}; choose another path", files::shown(path)))
        })
    };
    let mut truth = args.truth.as_ref().map(create).transpose()?;
    note(format!("Seed {seed}. Left and Right move, Down drops, X and Z turn, Escape quits."));

    let options = Options { seed, colours, garbage, drop_keys: f32::from(args.drop_keys) / 100.0 };
    let (mut game, mut painter) = (Game::new(options).starting_on(board), Painter::new(look, seed));
    let start = Instant::now();
    let mut due = start;
    while let Some(buttons) = window.poll() {
        if let (Some(locked), Some(file)) = (game.step(start.elapsed(), buttons), &mut truth) {
            let line = serde_json::json!(locked).to_string() + "\n";
            file.write_all(line.as_bytes()).map_err(|error| {
                failure::run(format!("the truth file can't be written: {error}"))
            })?;
        }
        window.show(&painter.paint(&game).pixels).map_err(failure::run)?;
        // After a stall the game goes on from where it was; it doesn't rush to catch up.
        due = (due + FRAME).max(Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}
