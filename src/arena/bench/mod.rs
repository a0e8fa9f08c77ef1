//! Measures the planner over many games, and compares it with another planner on the same queues.

mod results_file;
pub(crate) mod statistics;

pub(crate) use results_file::ResultsError;

use super::self_play::{self, GameOptions};
use crate::base::random::Random;
use crate::base::thread_pool::ThreadPool;
use crate::planner::{Budget, Planner, Preset, Settings, load_preset};
use crate::puyo::queue::Queue;
use results_file::ResultsFile;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

/// How one game went. The aliases let ama's results be read as well.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameResult {
    /// The id of the queue.
    #[serde(alias = "queue")]
    pub id: u64,
    /// The links and the score of the chain with the highest score.
    pub chain: u32,
    pub score: u32,
    #[serde(default, alias = "moves_played")]
    pub pairs: usize,
    #[serde(default, alias = "dead")]
    pub died: bool,
    #[serde(default)]
    pub nodes: u64,
    #[serde(default)]
    pub cpu_ms_per_move: f64,
}

/// Everything, besides its queue, that decides how a game goes.
pub(crate) struct Bench {
    pub settings: Settings,
    pub budget: Budget,
    pub options: GameOptions,
}

/// Different queues, dealt as the real game deals them. There are at most 65,536.
pub(crate) fn dealt_queues(seed: u64, count: usize, colours: usize) -> Vec<Queue> {
    let mut ids: Vec<u16> = (0..=u16::MAX).collect();
    Random::new(seed).shuffle(&mut ids);
    ids.into_iter().take(count).map(|id| Queue::dealt(id, colours)).collect()
}

impl Bench {
    /// Plays a game on each queue, and gives each result to `report`, in the order of the queues. An
    /// error from `report` ends every game at its next move.
    ///
    /// With a `results` file, the games that it holds are reported first and not played again, and each
    /// new game is added to it.
    pub(crate) fn run<E: From<ResultsError> + Send>(
        &self,
        queues: &[Queue],
        results: Option<&Path>,
        threads: usize,
        mut report: impl FnMut(&GameResult) -> Result<(), E> + Send,
    ) -> Result<Vec<GameResult>, E> {
        let mut file = results.map(|path| ResultsFile::open(path, self)).transpose()?;
        let (mut games, mut missing) = (Vec::new(), Vec::new());
        for queue in queues {
            match file.as_ref().and_then(|file| file.find(queue)) {
                Some(game) => games.push(game),
                None => missing.push(queue),
            }
        }
        games.iter().try_for_each(&mut report)?;
        self.play_all(&missing, threads, |queue, game| {
            file.as_mut().map_or(Ok(()), |file| file.add(&game, queue))?;
            games.push(game);
            report(&game)
        })?;
        Ok(games)
    }

    /// Plays one game at a time on each thread. A lone game gets all the threads.
    fn play_all<E: Send>(
        &self,
        queues: &[&Queue],
        threads: usize,
        report: impl FnMut(&Queue, GameResult) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let search_threads = if queues.len() == 1 { threads } else { 1 };
        let shared =
            Mutex::new(InOrder { report, next: 0, waiting: BTreeMap::new(), status: Ok(()) });
        let in_order = || shared.lock().expect("nothing panics while it holds the lock");
        ThreadPool::new(threads.min(queues.len())).map(
            queues.iter().enumerate(),
            || Planner::with(self.settings.clone(), search_threads),
            |planner, (index, queue)| {
                let abandon = || in_order().status.is_err();
                if let Some(game) = self.play(planner, queue, search_threads, &abandon) {
                    in_order().add(index, game, queues);
                }
            },
        );
        std::mem::replace(&mut in_order().status, Ok(()))
    }

    fn play(
        &self,
        planner: &mut Planner,
        queue: &Queue,
        search_threads: usize,
        abandon: &dyn Fn() -> bool,
    ) -> Option<GameResult> {
        // A game that searches on several threads is the only one, so the process's CPU time is its own.
        let cpu = || match search_threads {
            1 => cpu_time::ThreadTime::now().as_duration(),
            _ => cpu_time::ProcessTime::now().as_duration(),
        };
        let began = cpu();
        let outcome = self_play::play(planner, queue, &self.options, self.budget, abandon)?;
        let micros = (cpu() - began).as_micros() as usize / outcome.pairs.max(1);
        Some(GameResult {
            id: queue.id,
            chain: outcome.best.links,
            score: outcome.best.score,
            pairs: outcome.pairs,
            died: outcome.died,
            nodes: outcome.nodes,
            cpu_ms_per_move: micros as f64 / 1000.0,
        })
    }
}

/// Holds each finished game back until the games before it have been reported.
struct InOrder<F, E> {
    report: F,
    /// The index of the game to report next.
    next: usize,
    waiting: BTreeMap<usize, GameResult>,
    status: Result<(), E>,
}

impl<F: FnMut(&Queue, GameResult) -> Result<(), E>, E> InOrder<F, E> {
    fn add(&mut self, index: usize, game: GameResult, queues: &[&Queue]) {
        self.waiting.insert(index, game);
        while self.status.is_ok()
            && let Some(game) = self.waiting.remove(&self.next)
        {
            self.status = (self.report)(queues[self.next], game);
            self.next += 1;
        }
    }
}

/// What a bench is compared with.
pub(crate) enum Baseline {
    /// A preset, whose games are still to be played.
    Preset(Preset),
    Results(Vec<GameResult>),
}

impl Baseline {
    /// `name` is a preset, a preset file, or a results file with games on some of these queues.
    pub(crate) fn open(name: &str, queues: &[Queue]) -> Result<Self, ResultsError> {
        let path = Path::new(name);
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        if path.is_file() && !is_toml {
            results_file::read(path, queues).map(Self::Results)
        } else {
            Ok(Self::Preset(load_preset(name)?))
        }
    }

    /// A preset plays the same kind of game as `bench`, on its own budget. `report` hears of each game
    /// that is played.
    pub(crate) fn games<E: From<ResultsError> + Send>(
        self,
        bench: &Bench,
        queues: &[Queue],
        threads: usize,
        report: impl FnMut(&GameResult) -> Result<(), E> + Send,
    ) -> Result<Vec<GameResult>, E> {
        match self {
            Self::Results(games) => Ok(games),
            Self::Preset(preset) => {
                let Settings { seed, colours, .. } = bench.settings;
                let settings = Settings { seed, colours, ..preset.into() };
                Bench { settings, budget: Budget::default(), options: bench.options }
                    .run(queues, None, threads, report)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn quick_bench(max_pairs: usize) -> Bench {
        let options =
            GameOptions { visible: 2, max_pairs, stop_at: 80_000, stop_chain: None, garbage: 0 };
        Bench { settings: Preset::named("fast").unwrap().into(), budget: Budget::nodes(1), options }
    }

    #[test]
    fn games_are_reported_in_order_with_their_cpu_time_until_a_report_fails() {
        let (queues, mut reported) = (dealt_queues(0, 50, 4), Vec::new());
        let ran = quick_bench(5).run(&queues, None, 3, |game| {
            assert!(game.cpu_ms_per_move > 0.0 || cfg!(windows));
            reported.push(game.id);
            if reported.len() < 4 { Ok(()) } else { Err(ResultsError::OtherBench("stop".into())) }
        });
        assert!(ran.is_err());
        assert_eq!(reported, queues[..4].iter().map(|queue| queue.id).collect::<Vec<_>>());
    }

    #[test]
    fn a_game_that_is_abandoned_ends_at_its_next_move() {
        let (bench, asked) = (quick_bench(usize::MAX), std::cell::Cell::new(0));
        let mut planner = Planner::with(bench.settings.clone(), 1);
        let abandon = || asked.replace(asked.get() + 1) == 2;
        assert_eq!(bench.play(&mut planner, &Queue::dealt(1, 4), 1, &abandon), None);
        assert_eq!(asked.get(), 3);
    }
}
