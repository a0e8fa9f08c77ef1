//! `puyo versus`: plays a match, and reports on it.

use super::series::SeriesFlags;
use crate::arena::bench::dealt_queues;
use crate::arena::duel::program::Program;
use crate::arena::sequential_test::Verdict;
use crate::arena::versus::score::Interval;
use crate::arena::versus::{
    Entrant, Match, PlayedGame, Summary, VersusResult, Winner, first_entrants_side,
};
use crate::base::thread_pool::all_cores;
use crate::cli::failure::{self, Outcome, input, note, say};
use crate::cli::show;
use crate::files::{self, text::printable};
use crate::live::match_log;
use crate::planner::{Budget, Overrides, Settings, load_preset};
use crate::puyo::versus::{VersusRules, timing};
use crate::session::Log;
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The first player: a preset, a preset file, or cmd:PROGRAM for a client of puyoai's duel protocol
    #[arg(long, value_name = "PLAYER", default_value = "versus")]
    left: String,
    /// The second player
    #[arg(long, value_name = "PLAYER", default_value = "versus")]
    right: String,
    /// Games to play. Each queue is played twice, with the sides changed
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = Ranged::<usize>::new().range(1..=65536))]
    games: usize,
    /// Seed for the queues and for the planners
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Whose rules for garbage: tsu, puyoai, puyovnes or amoebax
    #[arg(long, value_name = "NAME", default_value_t)]
    rules: VersusRules,
    /// Colours in the game
    #[arg(long, alias = "colors", value_name = "3|4|5", default_value_t = 4, value_parser = Ranged::<usize>::new().range(3..=5))]
    colours: usize,
    /// End the match once it is clear whether the first player is this many Elo stronger, or no stronger
    #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(u32).range(1..=1000))]
    stop_early: Option<u32>,
    /// Weights for the first player's preset, from `puyo train-versus`
    #[arg(long, value_name = "FILE")]
    left_weights: Option<PathBuf>,
    /// Weights for the second player's preset
    #[arg(long, value_name = "FILE")]
    right_weights: Option<PathBuf>,
    /// Save each game in this folder, as a session log of the first player
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
    /// An outside program that takes longer over one answer loses the game
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..=3_600_000))]
    timeout_ms: u64,
    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
    #[command(flatten)]
    series: SeriesFlags,
}

impl Args {
    fn entrant(&self, number: usize) -> Outcome<Entrant> {
        let (name, weights) =
            [(&self.left, &self.left_weights), (&self.right, &self.right_weights)][number];
        let Some(command) = name.strip_prefix("cmd:") else {
            // With one seed, two equal planners would mirror each other to the end.
            let (seed, colours) = (Some(self.seed.wrapping_add(number as u64)), Some(self.colours));
            let overrides =
                Overrides { weights: weights.as_deref(), seed, colours, ..Default::default() };
            let settings = overrides.applied_to(load_preset(name)?.into())?;
            return Ok(Entrant::Preset(Box::new(settings), Budget::default()));
        };
        if self.colours > 4 {
            return Err(input("the duel protocol has four colours; lower --colours"));
        }
        if weights.is_some() {
            return Err(input("an outside program takes no weights; leave out that flag"));
        }
        Program::start(command, number)
            .map_err(|error| input(format!("{error}; give the program's path after `cmd:`")))?;
        Ok(Entrant::Program(command.into()))
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let contest = Match {
        entrants: [args.entrant(0)?, args.entrant(1)?],
        rules: args.rules,
        timeout: Duration::from_millis(args.timeout_ms),
        test: args.stop_early.map(f64::from),
    };
    let queues = dealt_queues(args.seed, args.games.div_ceil(2), args.colours);
    let ids: Vec<_> = (0..args.games as u64).collect();
    let ids: Vec<_> = args.series.share(ids.chunks(2)).flatten().copied().collect();
    let bar = show::progress(ids.len(), 0);
    let report = |game: &VersusResult| {
        bar.inc(1);
        if let Some(cause) = &game.forfeit {
            let loser =
                printable(if game.winner == Winner::Left { &args.right } else { &args.left });
            bar.suspend(|| note(format!("{loser} loses game {}: {}.", game.id, printable(cause))));
        }
        if json { bar.suspend(|| say(json!(game))) } else { Ok(()) }
    };
    let (results, threads) =
        (args.series.results.as_deref(), args.threads.unwrap_or_else(all_cores));
    let logged = match &contest.entrants[0] {
        Entrant::Preset(settings, _) => Settings::clone(settings),
        Entrant::Program(_) => load_preset("versus")?.into(),
    };
    let keep = |id: u64, game: &PlayedGame| {
        let log = || match_log::log_of(game, first_entrants_side(id), logged.clone());
        args.logs
            .as_ref()
            .map_or(Ok(()), |folder| save(&folder.join(format!("game{id}.jsonl")), &log()))
    };
    let summary = contest.run((&ids, &queues), results, threads, keep, report)?;
    bar.finish_and_clear();
    if json { say(json!({ "summary": summary })) } else { say(described(args, &summary)) }
}

/// An earlier log of that name is kept, and the new one gets a number.
fn save(path: &Path, log: &Log) -> Outcome {
    let saved = files::log_file::create_unused(path).and_then(|(file, _)| log.write(file));
    saved.map_err(|error| {
        failure::run(format!(
            "the log {} can't be saved: {error}; choose another --logs",
            files::shown(path)
        ))
    })
}

fn described(args: &Args, summary: &Summary) -> String {
    let Summary { games, wins, draws, win_rate, elo, mean_frames, cpu_ms_per_move: cpu, .. } =
        summary;
    let [left, right] = [&args.left, &args.right].map(|name| printable(name));
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let signed = |elo: f64| if elo.is_finite() { format!("{elo:+.0}") } else { "no limit".into() };
    let interval = |it: &Interval, shown: &dyn Fn(f64) -> String| {
        format!("{} ({} to {})", shown(it.value), shown(it.low), shown(it.high))
    };
    let mut lines = vec![
        format!("{left} against {right}"),
        format!("games          {games}"),
        format!("results        {} won, {draws} drawn, {} lost", wins.left, wins.right),
        format!("win rate       {}", interval(win_rate, &percent)),
        format!("Elo            {}", interval(elo, &signed)),
        format!("mean length    {:.0} s", mean_frames / f64::from(timing::FRAMES_PER_SECOND)),
        format!("CPU ms a move  {:.1} against {:.1}", cpu.left, cpu.right),
        "Intervals are of 95% confidence. A draw counts as half a win.".into(),
    ];
    lines.extend(args.stop_early.map(|elo| match summary.verdict {
        Some(Verdict::Stronger) => format!("The test has ended: {left} is stronger."),
        Some(Verdict::NotStronger) => {
            format!("The test has ended: {left} is not {elo} Elo stronger.")
        }
        None => "The test has not ended; raise --games.".into(),
    }));
    lines.join("\n")
}
