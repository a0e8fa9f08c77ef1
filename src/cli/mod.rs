//! The command line: one file a command. Not part of the library's stable interface.

mod app;
mod batch;
mod completions;
mod demo;
mod doctor;
mod draw_scenes;
mod failure;
mod log_file;
mod manual;
pub mod measure;
mod overwrite;
mod pad;
mod pictures;
mod planning;
#[cfg(feature = "desktop")]
mod play;
#[cfg(feature = "desktop")]
mod practice;
mod puyo;
mod read;
mod recorder;
mod replay;
mod review;
mod sessions;
mod setup;
mod show;
mod source;
mod stop;
#[cfg(feature = "desktop")]
mod transcribe;
mod watch;

use clap::{Parser, Subcommand};
use failure::{Failure, note};
use std::process::ExitCode;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Plays Puyo Puyo and Puzzle & Dragons by looking at the screen and using the keys and the mouse.
#[derive(Parser)]
#[command(version, after_help = "Start with `rensaku app`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    /// Trace the threads on stderr; twice for every frame
    #[arg(short, long, global = true, action = clap::ArgAction::Count, help_heading = "Output")]
    verbose: u8,
    /// Used by the app, whose sessions end when it closes their stdin
    #[arg(long, global = true, hide = true)]
    stop_with_stdin: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open the app in the browser: analyse, train, review, solve puzzles and stream
    App(app::Args),
    /// Start the practice game and play it through the screen
    Demo(demo::Args),
    /// Make a profile for a game, from its window or from pictures
    Setup(setup::Args),
    /// Play a game in its window
    #[cfg(feature = "desktop")]
    Play(Box<play::Args>),
    /// Open the practice game, for you or the bot to play
    #[cfg(feature = "desktop")]
    Practice(practice::Args),
    /// Read the board in pictures
    Read(read::Args),
    /// List both players' moves in a video
    #[cfg(feature = "desktop")]
    Transcribe(transcribe::Args),
    /// Show a session log, or check it against today's code
    Replay(replay::Args),
    /// Grade each move of a game against the planner's
    Review(review::Args),
    /// List past games with their best chains
    Sessions(sessions::Args),
    /// Puyo Puyo: rules, planning and benchmarks, with no screen
    #[command(subcommand)]
    Puyo(puyo::Command),
    /// Puzzle & Dragons: rules, routes and links, with no screen
    #[command(subcommand)]
    Pad(pad::Command),
    /// Check capture, input, permissions and ffmpeg, and say how to fix each
    Doctor(doctor::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
    /// Write the man pages
    Man(manual::Args),
    /// Used by scripts/train-sight, to draw the scenes that it trains on
    #[command(hide = true)]
    DrawScenes(draw_scenes::Args),
    /// Used by rensaku itself, to let go of a key if it is killed
    #[cfg(feature = "desktop")]
    #[command(hide = true)]
    ReleaseKeys,
}

/// Whether the program was started with no arguments, and not from a shell in a terminal.
fn is_double_click() -> bool {
    #[cfg(feature = "desktop")]
    let is_own_terminal = crate::desktop::terminal_is_from_a_click;
    #[cfg(not(feature = "desktop"))]
    let is_own_terminal = || false;
    std::env::args_os().len() <= 1 && (!app::has_terminal() || is_own_terminal())
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let clicked = || Cli::parse_from(["rensaku", "app", "--stop-when-unused"]);
    let Cli { command, json, verbose, stop_with_stdin } =
        if is_double_click() { clicked() } else { Cli::parse() };
    let level = [tracing::Level::WARN, tracing::Level::DEBUG, tracing::Level::TRACE];
    let level = level[usize::from(verbose).min(2)];
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(std::io::stderr)
        .with_ansi(console::colors_enabled_stderr())
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_target(false)
        .with_thread_names(verbose > 0)
        .finish()
        // What the libraries trace would mean nothing to a player.
        .with(Targets::new().with_target("rensaku", level))
        .init();
    if stop_with_stdin {
        stop::at_end_of_stdin();
    }
    let outcome = match command {
        Command::App(args) => app::run(&args, json),
        Command::Demo(args) => demo::run(&args, json),
        Command::Setup(args) => setup::run(&args, json),
        #[cfg(feature = "desktop")]
        Command::Play(args) => play::run(&args, json),
        #[cfg(feature = "desktop")]
        Command::Practice(args) => practice::run(&args),
        Command::Read(args) => read::run(&args, json),
        #[cfg(feature = "desktop")]
        Command::Transcribe(args) => transcribe::run(&args, json),
        Command::Replay(args) => replay::run(&args, json),
        Command::Review(args) => review::run(&args, json),
        Command::Sessions(args) => sessions::run(&args, json),
        Command::Puyo(command) => command.run(json),
        Command::Pad(command) => command.run(json),
        Command::Doctor(args) => doctor::run(&args, json),
        Command::Completions(args) => completions::run(&args),
        Command::Man(args) => manual::run(&args),
        Command::DrawScenes(args) => draw_scenes::run(&args),
        #[cfg(feature = "desktop")]
        Command::ReleaseKeys => {
            crate::desktop::release_keys_if_abandoned();
            Ok(())
        }
    };
    #[cfg(feature = "desktop")]
    crate::desktop::wait_until_stop_key_is_up();
    let (status, cause) = match outcome {
        Ok(()) | Err(Failure::Closed) => return ExitCode::SUCCESS,
        Err(Failure::Run(cause)) => (1, cause),
        Err(Failure::Input(cause)) => (2, cause),
    };
    note(format!("error: {cause}"));
    ExitCode::from(status)
}
