//! Measures the planner over many games, and compares it with another planner on the same queues.

pub(crate) mod statistics;

use super::results_file::{self, GameLine, ResultsError, ResultsFile};
use super::self_play::{self, GameOptions};
use super::series;
use crate::base::random::Random;
use crate::planner::{Budget, Planner, Preset, Settings, load_preset};
use crate::puyo::queue::Queue;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::HashSet;
use std::path::Path;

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

impl GameLine for GameResult {
    fn id(&self) -> u64 {
        self.id
    }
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
        report: impl FnMut(&GameResult) -> Result<(), E> + Send,
    ) -> Result<Vec<GameResult>, E> {
        let settings = json!([self.settings, self.budget, self.options]);
        let file = results.map(|path| ResultsFile::open(path, &settings)).transpose()?;
        let games: Vec<_> = queues.iter().map(|queue| (queue.id, queue)).collect();
        // A lone game gets all the threads.
        let search_threads = if queues.len() == 1 { threads } else { 1 };
        series::play(
            &games,
            file,
            threads,
            || Planner::with(self.settings.clone(), search_threads),
            |planner, (_, queue), abandon| self.play(planner, queue, search_threads, abandon),
            report,
        )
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
        &self,
        bench: &Bench,
        queues: &[Queue],
        threads: usize,
        report: impl FnMut(&GameResult) -> Result<(), E> + Send,
    ) -> Result<Vec<GameResult>, E> {
        match self {
            Self::Results(games) => {
                let ids: HashSet<_> = queues.iter().map(|queue| queue.id).collect();
                Ok(games.iter().filter(|game| ids.contains(&game.id)).copied().collect())
            }
            Self::Preset(preset) => {
                let Settings { seed, colours, .. } = bench.settings;
                let settings = Settings { seed, colours, ..preset.clone().into() };
                Bench { settings, budget: Budget::default(), options: bench.options }
                    .run(queues, None, threads, report)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quick_bench(max_pairs: usize) -> Bench {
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
