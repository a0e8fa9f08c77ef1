//! `review`

mod report;
mod video;

use super::failure::{self, Outcome, input, say};
use super::planning::Planning;
use super::replay::export;
use super::replay::turns::Turns;
use super::{show, stop};
use crate::cli::overwrite::OverwriteFlag;
use crate::files::{Format, Output};
use crate::planner::{Settings, load_preset};
use crate::puyo::url::is_url;
use crate::review::page;
use crate::review::source::{OpenedGame, is_video};
use crate::review::{self, Options};
use clap::builder::RangedU64ValueParser as Ranged;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A session log, with hints or without; a link with moves, or a file that holds one; or a video
    #[arg(value_name = "LOG|LINK|VIDEO")]
    game: PathBuf,
    /// For a video: the player to grade; 1 is the left [default: the profile's, or the first that plays]
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    side: Option<u8>,
    /// For a video: read it by this profile, and don't look for its fields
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

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let output = export::output(args.html.as_deref(), Format::Markup, &args.game, args.overwrite)?;
    args.planning.chosen_preset()?;
    let is_link = is_url(&args.game.to_string_lossy()) && !args.game.is_file();
    let is_video = is_video(&args.game) || args.profile.is_some() || args.side.is_some();
    let (game, video_fault) = if is_video && !is_link {
        let video::Watched { log, fault } =
            video::watch(&args.game, args.profile.as_deref(), args.side, &args.planning)?;
        (OpenedGame::of_log(log, &args.game), fault)
    } else {
        (OpenedGame::open(&args.game, args.visible)?, None)
    };
    let is_versus = game.turns.iter().any(|turn| turn.position.versus.is_some());
    let preset = match is_versus {
        true => args.planning.versus_preset()?,
        false => load_preset(args.planning.preset())?,
    };
    let played = game.header.as_ref().map(|header| &header.settings);
    let settings = review::settings(preset, args.planning.overrides(), played)?;
    // The moves before a damaged part of a video are graded, and the command still fails.
    let graded = grade(args, &game, settings, output, json);
    video_fault.map_or(graded, Err)
}

fn grade(
    args: &Args,
    opened: &OpenedGame,
    settings: Settings,
    output: Option<Output>,
    json: bool,
) -> Outcome {
    let chosen = args.turns.of(&opened.turns)?;
    let (game, records) =
        (&opened.turns[chosen.clone()], opened.records.get(chosen).unwrap_or_default());
    if game.iter().all(|played| played.placement.is_none()) {
        return Err(input(
            "the game has no move to grade; give one in which pairs are placed, or ask `rensaku puyo plan` about a board",
        ));
    }
    let (threads, budget) = (args.planning.threads(), args.planning.budget());
    let bar = show::progress(game.len(), 0);
    let options = Options { settings, threads, budget, worst: args.worst, stop: stop::flag() };
    let review = review::review(game, &options, || bar.inc(1));
    bar.finish_and_clear();
    let review = review.map_err(failure::run)?;
    // The page first: it is saved even if whoever reads the output has gone.
    let save_page = |output: Output| {
        export::save(
            &output,
            page::puyo::page(&opened.heading, game, records, Some(&review)).as_bytes(),
        )
    };
    let saved = output.map_or(Ok(()), save_page);
    saved.and(if json {
        review::report::json(game, &review).iter().try_for_each(say)
    } else {
        report::text(game, &review)
    })
}
