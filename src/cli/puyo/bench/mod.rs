//! `puyo bench`: plays whole games, and reports on them.

mod results;
mod summary;

use crate::arena::self_play::{self, Protocol};
use crate::base::random::Random;
use crate::cli::failure::{self, Outcome, input, say};
use crate::cli::planning::Planning;
use crate::cli::show;
use crate::files;
use crate::planner::{Budget, Planner, Preset, Settings};
use crate::puyo::queue::Queue;
use clap::builder::RangedU64ValueParser as Ranged;
use results::{Game, Journal};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use summary::{Comparison, Summary};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// One queue a line: an id, then pairs [default: dealt as the real game does, from --seed]
    #[arg(long, value_name = "FILE")]
    queues: Option<PathBuf>,
    /// Games to play [default: every queue in the file, or 20]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=65536))]
    games: Option<usize>,
    /// Pairs that the planner sees, the falling one included
    #[arg(long, value_name = "2|3", default_value_t = 2, value_parser = Ranged::<usize>::new().range(1..=3))]
    visible: usize,
    /// End a game after this many pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = Ranged::<usize>::new().range(1..))]
    max_pairs: usize,
    /// End a game with the first chain worth this much
    #[arg(long, value_name = "POINTS", default_value_t = 80_000, value_parser = clap::value_parser!(u32).range(1..))]
    stop_at: u32,
    /// End a game with the first chain this long
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    stop_chain: Option<u32>,
    /// Pieces of garbage that fall for each hundred pairs
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=200))]
    garbage: u32,
    /// Compare queue by queue with another preset, or with a file of results (.jsonl)
    #[arg(long, alias = "compare", value_name = "PRESET|FILE")]
    against: Option<String>,
    /// Keep each game in this file as it ends, and skip the games already there
    #[arg(long, alias = "resume", value_name = "FILE")]
    results: Option<PathBuf>,
    /// Play only the Kth of N equal shares of the games, counting from 1
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    planning: Planning,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(k, n)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?)));
    numbers
        .filter(|&(k, n)| (1..=n).contains(&k))
        .ok_or("write K/N with K from 1 to N, such as 2/4".into())
}

/// Everything that decides how a game goes.
struct Player {
    settings: Settings,
    budget: Budget,
    protocol: Protocol,
}

enum Rival {
    Preset(Preset),
    Results(Vec<Game>),
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let &Args { visible, max_pairs, stop_at, stop_chain, garbage, .. } = args;
    let protocol = Protocol { visible, max_pairs, stop_at, stop_chain, garbage };
    let player =
        Player { settings: args.planning.settings()?, budget: args.planning.budget(), protocol };
    let queues = queues(args, player.settings.colours)?;
    let rival = args.against.as_deref().map(|name| rival(name, &queues)).transpose()?;
    let mut journal =
        args.results.as_deref().map(|path| Journal::open(path, &player)).transpose()?;

    let mut games: Vec<_> =
        queues.iter().filter_map(|queue| journal.as_ref()?.find(queue)).collect();
    let todo: Vec<_> =
        queues.iter().filter(|queue| games.iter().all(|game| game.id != queue.id)).collect();
    let print = |game: &Game| if json { say(json!(game)) } else { Ok(()) };
    games.iter().try_for_each(print)?;
    let threads = args.planning.threads();
    games.extend(play_all(&player, &todo, threads, |game, queue| {
        journal.as_mut().map_or(Ok(()), |journal| journal.add(game, queue))?;
        print(game)
    })?);

    let theirs = match rival {
        None => None,
        Some(Rival::Results(games)) => Some(games),
        Some(Rival::Preset(preset)) => {
            let Settings { seed, colours, .. } = player.settings;
            let settings = Settings { seed, colours, ..preset.into() };
            let player = Player { settings, budget: Budget::default(), protocol };
            Some(play_all(&player, &queues.iter().collect::<Vec<_>>(), threads, |_, _| Ok(()))?)
        }
    };
    let summary = Summary::of(&games);
    let comparison = args
        .against
        .as_deref()
        .zip(theirs)
        .map(|(name, theirs)| Comparison::of(name, &games, &theirs));
    match (json, comparison) {
        (true, None) => say(json!({ "summary": summary })),
        (true, Some(comparison)) => say(json!({ "summary": summary, "against": comparison })),
        (false, None) => say(summary),
        (false, Some(comparison)) => say(format!("{summary}\n\n{comparison}")),
    }
}

fn queues(args: &Args, colours: usize) -> Outcome<Vec<Queue>> {
    let mut queues = match &args.queues {
        Some(path) => {
            let text = files::read("queue file", path, files::LARGE)?;
            Queue::parse_all(&text).map_err(|error| failure::in_file("queue file", path, error))?
        }
        None => {
            let mut seeds: Vec<u16> = (0..=u16::MAX).collect();
            Random::new(args.planning.seed).shuffle(&mut seeds);
            seeds[..args.games.unwrap_or(20)]
                .iter()
                .map(|&seed| Queue::dealt(seed, colours))
                .collect()
        }
    };
    let (wanted, present) = (args.games.unwrap_or(queues.len()), queues.len());
    if wanted > present {
        return Err(input(format!(
            "--games is {wanted}, but the file has {present} queues; lower it or add queues"
        )));
    }
    queues.truncate(wanted);
    let (share, shares) = args.shard.unwrap_or((1, 1));
    Ok(queues.into_iter().skip(share - 1).step_by(shares).collect())
}

fn rival(name: &str, queues: &[Queue]) -> Outcome<Rival> {
    let path = Path::new(name);
    if !path.is_file() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    {
        return Ok(Rival::Preset(crate::planner::load_preset(name)?));
    }
    let games = results::read(path, queues)?;
    if games.is_empty() {
        return Err(failure::in_file(
            "results file",
            path,
            "it has none of these queues; give the same --queues and --colours",
        ));
    }
    Ok(Rival::Results(games))
}

/// Plays a game on each thread, and reports the games in the queues' order.
fn play_all(
    player: &Player,
    queues: &[&Queue],
    threads: usize,
    mut report: impl FnMut(&Game, &Queue) -> Outcome,
) -> Outcome<Vec<Game>> {
    let bar = show::progress(queues.len(), 0);
    let next = AtomicUsize::new(0);
    // A lone game has all the threads to itself, and so the whole process's CPU time.
    let (tables, search_threads) = if queues.len() == 1 { (1, threads) } else { (threads, 1) };
    let mut games: Vec<Option<Game>> = vec![None; queues.len()];
    std::thread::scope(|scope| -> Outcome {
        let (sender, ended) = crossbeam_channel::bounded(tables);
        for _ in 0..tables.min(queues.len()) {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || {
                let mut planner = Planner::with(player.settings.clone(), search_threads);
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(queue) = queues.get(index) else { break };
                    if sender
                        .send((index, play(&mut planner, player, queue, search_threads)))
                        .is_err()
                    {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut reported = 0;
        for (index, game) in ended {
            games[index] = Some(game);
            bar.inc(1);
            while let Some(Some(game)) = games.get(reported) {
                bar.suspend(|| report(game, queues[reported]))?;
                reported += 1;
            }
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    Ok(games.into_iter().flatten().collect())
}

fn play(planner: &mut Planner, player: &Player, queue: &Queue, threads: usize) -> Game {
    let cpu = || match threads {
        1 => cpu_time::ThreadTime::now().as_duration(),
        _ => cpu_time::ProcessTime::now().as_duration(),
    };
    let began = cpu();
    let outcome = self_play::play(planner, queue, &player.protocol, player.budget);
    let micros = (cpu() - began).as_micros() as usize / outcome.pairs.max(1);
    Game {
        id: queue.id,
        chain: outcome.best.links,
        score: outcome.best.score,
        pairs: outcome.pairs,
        died: outcome.died,
        nodes: outcome.nodes,
        cpu_ms_per_move: micros as f64 / 1000.0,
    }
}
