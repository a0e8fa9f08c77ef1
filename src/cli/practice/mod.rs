//! `practice`

mod pad;

use super::failure::{self, Outcome, input, note};
use super::log_file;
use crate::base::clock::ms;
use crate::desktop::FaultyWindow;
use crate::files;
use crate::files::text;
use crate::pad::Size;
use crate::planner::{Settings, load_preset};
use crate::practice::pad::game as orbs;
use crate::practice::{
    Buttons, FRAME, Faults, Look, Options, Painter, PracticeGame, Skin, Sparring,
};
use crate::profile::puyo::GameName;
use crate::puyo::Board;
use crate::puyo::queue::Queue;
use crate::session::Log;
use clap::builder::RangedU64ValueParser as Ranged;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Args {
    /// puyo, or pad for Puzzle & Dragons
    #[arg(long, default_value = "puyo")]
    game: GameName,
    /// Play against the bot: beginner, casual, club, expert, versus, or another preset
    #[arg(long, value_name = "LEVEL", conflicts_with = "garbage")]
    versus: Option<String>,
    /// Fixes the queue, as the real game's seed does [default: by the clock]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// clean; analog, a console through a noisy capture card; or skin-N, a random game
    #[arg(long, value_name = "NAME", default_value = "clean")]
    look: Look,
    /// Write a JSON line here for each pair that locks, or route that is dragged. For tests; the bot never reads it
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Colours in the queue
    #[arg(long, alias = "colors", value_name = "3|4|5", default_value_t = 4, value_parser = Ranged::<usize>::new().range(3..=5))]
    colours: usize,
    /// Start on this field: rows from the top, joined by `/`
    #[arg(long, value_name = "ROWS")]
    board: Option<String>,
    /// Pieces of garbage that fall for each hundred pairs
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=200))]
    garbage: u32,
    /// Miss this many of each hundred key presses
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=100))]
    drop_keys: u8,
    /// Cause these at random, or all: pause, lag, speed, end, banner, dim, wash, move, resize, cover, minimise, close, focus
    #[arg(long, value_name = "LIST")]
    faults: Option<Faults>,
    /// The usual time between two faults
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..=3600))]
    fault_every: u32,
    /// Deal these pairs, over and over: RG BY ..., each with its axis first
    #[arg(long, value_name = "PAIRS", conflicts_with = "log")]
    queue: Option<String>,
    /// Deal the pairs of a logged game again, on its board
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Start at this turn of the log, counted from 0
    #[arg(long, value_name = "N", requires = "log")]
    turn: Option<usize>,
    /// Puzzle & Dragons: the board's columns and rows
    #[arg(long, value_name = "5x4|6x5|7x6", default_value = "6x5")]
    size: Size,
    /// Puzzle & Dragons: the time for a drag
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(100..=120_000))]
    drag_ms: u32,
}

/// The board to start on, and the pairs, unless they are the seed's.
fn opening(args: &Args) -> Outcome<(Board, Option<Queue>)> {
    let board: Option<Board> = args.board.as_deref().map(str::parse).transpose().map_err(input)?;
    let Some(path) = &args.log else {
        let typed = args.queue.as_deref().map(text::plain).unwrap_or_default();
        let pairs = text::words(&typed).map(str::parse).collect::<Result<_, _>>().map_err(input)?;
        return Ok((board.unwrap_or_default(), Queue::listed(0, pairs)));
    };
    let log = files::load("log", path, files::LOG, Log::parse)?;
    let (turn, count) = (args.turn.unwrap_or(0), log.turns.len());
    let Some(turns @ [first, ..]) = log.turns.get(turn..) else {
        return Err(failure::in_file(
            "log",
            path,
            format!("it has {count} turns; give a --turn below that"),
        ));
    };
    let coming =
        turns.last().into_iter().flat_map(|last| last.search.pairs.iter().skip(1).copied());
    let pairs = turns.iter().map(|turn| turn.pair).chain(coming).collect();
    Ok((board.unwrap_or(first.board), Queue::listed(0, pairs)))
}

pub(super) fn run(args: &Args) -> Outcome {
    let &Args { look, colours, garbage, fault_every, .. } = args;
    let seed = args.seed.unwrap_or_else(|| chrono::Utc::now().timestamp_millis() as u64 % 65536);
    if args.game == GameName::Pad {
        if args.versus.is_some() {
            return Err(input("--versus is for Puyo; leave it out, or leave out --game"));
        }
        let mut game = orbs::Game::new(orbs::Options {
            size: args.size,
            drag_time: ms(args.drag_ms),
            ..orbs::Options::plain(seed)
        });
        if let Some(rows) = &args.board {
            game = game.starting_on(rows.parse().map_err(input)?);
        }
        return pad::run(game, seed, args.truth.as_deref());
    }
    let level = args.versus.as_deref().map(load_preset).transpose()?;
    let skin = if level.is_some() { Skin::of(look).for_two() } else { Skin::of(look) };
    let (mut board, queue) = opening(args)?;
    let (handling, faults) = (skin.handling, args.faults.unwrap_or_default());
    board.resolve(&handling.rules());
    if handling.rules().is_dead(&board) {
        return Err(input(format!(
            "no pair can appear on that board; leave room at the top of column {}",
            handling.spawn + 1
        )));
    }
    let mut window = FaultyWindow::open(skin.size)?;
    let mut truth = TruthFile::create(args.truth.as_deref())?;
    note(format!(
        "Seed {seed}. Left and Right move, Down drops, X and Z turn, Return starts a new game, Escape quits."
    ));

    let drop_keys = f32::from(args.drop_keys) / 100.0;
    let options = Options { seed, colours, garbage, drop_keys, handling, faults, fault_every };
    let game = queue
        .map_or_else(|| PracticeGame::new(options), |queue| PracticeGame::dealing(queue, options));
    let (mut game, mut painter) = (game.starting_on(board), Painter::new(&skin, seed));
    let mut partner =
        level.map(|level| Sparring::new(&game, Settings { seed, colours, ..level.into() }));
    let (start, mut pace) = (Instant::now(), Pace::default());
    while let Some(buttons) =
        window.game.as_mut().map_or(Some(Buttons::default()), |game| game.poll())
    {
        let locked = match &mut partner {
            Some(partner) => partner.step(&mut game, start.elapsed(), buttons),
            None => game.step(start.elapsed(), buttons),
        };
        locked.iter().try_for_each(|locked| truth.write(locked))?;
        window.follow(game.fault())?;
        window
            .game
            .iter_mut()
            .try_for_each(|window| window.show(painter.paint_with(&game, partner.as_ref())))?;
        pace.wait();
    }
    Ok(())
}

/// `--truth`
struct TruthFile(Option<File>);

impl TruthFile {
    fn create(path: Option<&Path>) -> Outcome<Self> {
        let create = |path: &Path| {
            log_file::create(path).map_err(|error| {
                input(format!("{} can't be made: {error}; choose another path", files::shown(path)))
            })
        };
        path.map(create).transpose().map(Self)
    }

    fn write(&mut self, truth: &impl serde::Serialize) -> Outcome {
        let line = serde_json::json!(truth).to_string() + "\n";
        let written = self.0.iter_mut().try_for_each(|file| file.write_all(line.as_bytes()));
        written.map_err(|error| failure::run(format!("the truth file can't be written: {error}")))
    }
}

/// When the next frame is due.
#[derive(Default)]
struct Pace(Option<Instant>);

impl Pace {
    /// After a stall the game goes on from where it was; it doesn't rush to catch up.
    fn wait(&mut self) {
        let due = self.0.map_or_else(Instant::now, |last| (last + FRAME).max(Instant::now()));
        std::thread::sleep(self.0.insert(due).saturating_duration_since(Instant::now()));
    }
}
