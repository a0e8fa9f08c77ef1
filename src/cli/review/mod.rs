//! `review`

mod report;
mod video;

use super::failure::{self, Outcome, input};
use super::planning::Planning;
use super::replay::export;
use super::replay::turns::Turns;
use super::show;
use crate::cli::overwrite::OverwriteFlag;
use crate::files;
use crate::files::{Format, Output};
use crate::planner::Settings;
use crate::puyo::link::{Shared, is_link};
use crate::review::page::{self, Heading};
use crate::review::{self, Options, Played};
use crate::session::{Log, TurnRecord};
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A session log, with hints or without; a link with moves, or a file that holds one; or a video
    #[arg(value_name = "LOG|LINK|VIDEO")]
    game: PathBuf,
    /// The game is a video of the game that this profile is for
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// How many of the costliest moves to mark, each with a better line
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(0..=100))]
    worst: usize,
    #[command(flatten)]
    turns: Turns,
    /// Save the game with its grades as one web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// For a link: the pairs that the player saw, the falling one included
    #[arg(long, value_name = "1|2|3", default_value_t = 2, value_parser = Ranged::<usize>::new().range(1..=3))]
    visible: usize,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    planning: Planning,
}

/// A game to review, whatever it came from.
struct Subject {
    game: Vec<Played>,
    /// One for each turn, or none.
    records: Vec<TurnRecord>,
    heading: Heading,
    settings: Settings,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let target = export::output(args.html.as_deref(), Format::Markup, &args.game, args.overwrite)?;
    let Subject { game, records, heading, settings } = load(args)?;
    let chosen = args.turns.of(&game)?;
    let (game, records) = (&game[chosen.clone()], records.get(chosen).unwrap_or_default());
    if game.iter().all(|played| played.placement.is_none()) {
        return Err(input(
            "the game has no move to grade; give one in which pairs are placed, or ask `rensaku puyo plan` about a board",
        ));
    }
    let (threads, budget) = (args.planning.threads(), args.planning.budget());
    let bar = show::progress(game.len(), 0);
    let options = Options { settings, threads, budget, worst: args.worst };
    let review = review::review(game, &options, || bar.inc(1));
    bar.finish_and_clear();
    // The page first: it is saved even if whoever reads the output has gone.
    let page = |target: Output| {
        export::save(&target, page::puyo::page(&heading, game, records, Some(&review)).as_bytes())
    };
    let saved = target.map_or(Ok(()), page);
    saved.and(if json { report::json(game, &review) } else { report::text(game, &review) })
}

fn load(args: &Args) -> Outcome<Subject> {
    let (path, settings) = (args.game.as_path(), args.planning.settings()?);
    let given = path.to_string_lossy();
    if is_link(&given) && !path.is_file() {
        return Ok(linked(&Shared::from_link(&given).map_err(input)?, args, settings));
    }
    if let Some(profile) = &args.profile {
        return Ok(logged(
            video::watch(path, profile, &args.planning)?.log,
            path,
            &args.planning,
            settings,
        ));
    }
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ["mp4", "mkv", "webm", "mov", "avi", "flv", "ts"].contains(&ending.as_str()) {
        return Err(failure::in_file(
            "video",
            path,
            "name its game's profile, as in --profile practice",
        ));
    }
    let text = files::read("log", path, files::LOG)?;
    if text.trim().lines().nth(1).is_none() && !text.contains('{') && is_link(&text) {
        let shared =
            Shared::from_link(&text).map_err(|error| failure::in_file("file", path, error))?;
        return Ok(linked(&shared, args, settings));
    }
    let log = Log::parse(&text).map_err(|error| failure::in_file("log", path, error))?;
    Ok(logged(log, path, &args.planning, settings))
}

fn linked(shared: &Shared, args: &Args, settings: Settings) -> Subject {
    let game = Played::from_link(shared, args.visible);
    let heading =
        Heading { title: "A shared game".into(), facts: vec![format!("pairs {}", game.len())] };
    Subject { game, records: Vec::new(), heading, settings }
}

/// Unless flags say otherwise, the game is judged by the aim that it was played with.
fn logged(log: Log, path: &Path, planning: &Planning, mut settings: Settings) -> Subject {
    let own = &log.header.settings;
    settings.colours = planning.colours.unwrap_or(own.colours);
    settings.form = settings.form.or_else(|| own.form.clone());
    if planning.fire_at.is_none() && settings.preset.fire_chain.is_none() {
        settings.preset.fire_at = own.preset.fire_at;
        settings.preset.fire_chain = own.preset.fire_chain;
    }
    let (game, heading) = (Played::from_log(&log), export::heading(path, &log));
    Subject { game, records: log.turns, heading, settings }
}
